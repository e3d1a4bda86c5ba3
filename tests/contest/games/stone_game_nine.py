from grundy import LOSS, WIN, game


@game
def stone_game_nine(zeros, ones, twos, total=0, alice=True):
    """Stones are counted by their value modulo 3. Remove one; you lose if the removed values then
    add up to a multiple of 3. If the stones run out first, Alice (who starts) loses."""
    counts = [zeros, ones, twos]
    if sum(counts) == 0:
        yield LOSS if alice else WIN
        return
    for value, count in enumerate(counts):
        if count == 0:
            continue
        if (total + value) % 3 == 0:
            yield LOSS
        else:
            rest = counts[:]
            rest[value] -= 1
            yield rest[0], rest[1], rest[2], (total + value) % 3, not alice
