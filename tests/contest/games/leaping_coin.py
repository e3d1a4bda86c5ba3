from grundy import game

LEAPS = ((-2, 1), (-2, -1), (1, -2), (-1, -2))


def on_board(x, y):
    return x >= 1 and y >= 1


@game
def leaping_coin(x, y):
    """A coin on a quarter-infinite board, numbered from 1, makes one of the four knight's leaps
    that bring it nearer the corner. Whoever cannot move loses."""
    for dx, dy in LEAPS:
        if on_board(x + dx, y + dy):
            yield x + dx, y + dy
