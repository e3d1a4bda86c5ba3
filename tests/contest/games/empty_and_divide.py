from grundy import game


@game(where=lambda m, n: m >= 1 and n >= 1)
def empty_and_divide(m, n):
    """Empty one of two boxes and share the chips of the other between both, at least one in each.
    Whoever cannot move loses."""
    for kept in (m, n):
        first = 1
        while first < kept:
            yield first, kept - first
            first += 1
