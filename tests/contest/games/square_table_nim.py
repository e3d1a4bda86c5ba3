from grundy import game


@game
def square_table_nim(north, east, south, west):
    """Four piles lie round a table. Choose two neighbouring piles and take at least one token from
    them in all. Whoever takes the last token wins."""
    ring = [north, east, south, west]
    for i in range(4):
        j = (i + 1) % 4
        for x in range(ring[i] + 1):
            for y in range(ring[j] + 1):
                if x + y > 0:
                    new = ring.copy()
                    new[i] -= x
                    new[j] -= y
                    yield tuple(new)
