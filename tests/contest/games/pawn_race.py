from grundy import WIN, game


@game
def pawn_race(px, py, vx, vy, polycarp: bool = True):
    """Two pawns race to (0, 0) and may not share a cell. Polycarp (first) steps left or down;
    Vasiliy may also step diagonally. Either may skip a turn."""
    steps = [(0, 0), (1, 0), (0, 1)]
    if polycarp:
        me, other = (px, py), (vx, vy)
    else:
        me, other = (vx, vy), (px, py)
        steps.append((1, 1))
    for dx, dy in steps:
        to = (me[0] - dx, me[1] - dy)
        if min(to) < 0 or to == other:
            continue
        if to == (0, 0):
            yield WIN
        elif polycarp:
            yield (*to, *other, False)
        else:
            yield (*other, *to, True)
