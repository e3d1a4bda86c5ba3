from grundy import LOSS, game


@game
def no_equal_piles(a, b, c):
    """Take one stone from one of three piles. You lose if you cannot, or if your move leaves two
    piles of the same size (two empty piles count)."""
    for after in ([a - 1, b, c], [a, b - 1, c], [a, b, c - 1]):
        low, mid, high = sorted(after)
        if low < 0:
            continue
        yield LOSS if low == mid or mid == high else (low, mid, high)
