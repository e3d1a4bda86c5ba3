from grundy import game


@game(where=lambda a, b, c: 1 <= a < b < c)
def three_chessmen(a, b, c):
    """Three men stand on cells a < b < c of a strip numbered from 1. Slide one any distance to the
    left without reaching or passing another. Whoever cannot move loses."""
    men = (a, b, c)
    for i, (wall, man) in enumerate(zip((0,) + men, men, strict=False)):
        for cell in range(man - 1, wall, -1):
            yield tuple(cell if j == i else m for j, m in enumerate(men))
