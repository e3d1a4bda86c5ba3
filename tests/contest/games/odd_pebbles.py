from grundy import LOSS, WIN, game


@game
def odd_pebbles(n, mine_odd: bool = False, theirs_odd: bool = False):
    """From an odd number of pebbles take one, two or three and keep them.
    When none are left, the player who holds an odd number wins."""
    for take in range(1, min(3, n) + 1):
        odd = mine_odd != (take % 2 == 1)
        if take < n:
            yield n - take, theirs_odd, odd
        else:
            yield WIN if odd else LOSS
