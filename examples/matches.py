"""Standing: proved. A subtraction game under misère play."""

from grundy import game


@game(misere=True)
def matches(n):
    """Take 1, 3 or 4 matches. Whoever takes the last one loses."""
    for taken in (1, 3, 4):
        if taken <= n:
            yield n - taken
