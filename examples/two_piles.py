"""Standing: proved. Moves that take any amount."""

from grundy import game


@game
def two_piles(a, b):
    """Take any number of coins from one pile, or exactly one from each. Who cannot move loses."""
    for left in range(a):
        yield left, b
    for left in range(b):
        yield a, left
    if a and b:
        yield a - 1, b - 1
