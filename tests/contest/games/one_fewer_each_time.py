from grundy import game


@game
def one_fewer_each_time(n, due=10):
    """The first move takes exactly 10 stones and each later move exactly one fewer than the move
    before. Taking none is not a move. Whoever cannot move loses."""
    if 1 <= due <= n:
        yield n - due, due - 1
