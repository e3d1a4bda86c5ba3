from grundy import game


@game(misere=True)
def take_or_halve(n):
    """Take one match, two matches, or half of the matches rounded up.
    Whoever takes the last match loses."""
    for take in {1, 2, (n + 1) // 2}:
        if 0 < take <= n:
            yield n - take
