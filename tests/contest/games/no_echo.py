from grundy import game


@game
def no_echo(n, last=None, *, most=5):
    """Take 1 to 5 counters, but not the number that the opponent has just taken.
    Whoever cannot move loses."""
    allowed = [k for k in range(1, most + 1) if k != last]
    for k in allowed:
        if k > n:
            break
        yield n - k, k
