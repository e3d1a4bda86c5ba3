from grundy import game


@game
def unequal_hands(n, mine, theirs):
    """The player to move may take from 1 to `mine` stones and the other from 1 to `theirs`.
    Whoever takes the last stone wins."""
    for left in range(max(0, n - mine), n):
        yield left, theirs, mine
