"""Standing: proved. Extra state, a constant, and moves that end the game."""

from grundy import LOSS, WIN, game


@game(where=lambda n: n >= 1)
def no_repeats(n, last=None, *, most=4):
    """Count down by 1 to `most`, but not as the opponent just did. Reach 0; do not pass it."""
    for step in range(1, most + 1):
        if step != last:
            yield WIN if step == n else LOSS if step > n else (n - step, step)
