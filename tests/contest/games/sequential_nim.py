from grundy import game


@game
def sequential_nim(a, b, c, d):
    """Four piles in a row. Take any positive number of stones from the first pile that is not
    empty. Whoever cannot move loses."""
    piles = [a, b, c, d]
    for i in range(len(piles)):
        if piles[i] > 0:
            for left in range(piles[i]):
                after = list(piles)
                after[i] = left
                yield tuple(after)
            break
