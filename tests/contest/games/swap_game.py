from grundy import game


@game
def swap_game(front, b, c):
    """Lower the front number by one, then swap it with one of the other two.
    Whoever finds a zero in front loses."""
    if not front:
        return
    front -= 1
    yield b, front, c
    yield c, b, front
