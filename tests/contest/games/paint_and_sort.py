from grundy import WIN, game


@game
def paint_and_sort(mine, theirs, both):
    """Some red cells are needed only by the mover, some only by the opponent and some by both.
    Paint one cell blue, skip, or, if all that you need are blue, sort them and win."""
    if mine + both == 0:
        yield WIN
    red = {"mine": mine, "theirs": theirs, "both": both}
    yield theirs, mine, both
    for kind, count in red.items():
        if count > 0:
            after = dict(red)
            after[kind] -= 1
            yield after["theirs"], after["mine"], after["both"]
