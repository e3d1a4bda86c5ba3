from grundy import game


@game
def slippery_ladder(rung):
    """A token goes down a ladder by 2 or 5 rungs, not below rung 0. From a rung that is a
    positive multiple of 3 it may instead climb up 2. Whoever cannot move loses."""
    if rung >= 2:
        yield rung - 2
    if rung >= 5:
        yield rung - 5
    if rung and not rung % 3:
        yield rung + 2
