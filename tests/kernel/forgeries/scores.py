from kernel.forgeries.parts import Forgery, envelope, move, play, rules

from grundy.kernel.envelope import INDUCTION


def scored(game, score, *plays, invariant="True"):
    mode = {"invariant": invariant, "value": score, "ranking": ["n"], "strategy": [*plays]}
    return envelope(game, INDUCTION, version=1, family="scores", value=score, proof=[mode])


def by_parity(*further, invariant="True", **options):
    game = rules(move("n > 0", "n - 1", points="1"), *further, **options)
    return scored(game, "n % 2", play("n > 0"), invariant=invariant)


PRIZE = move("n == 1000", "DRAW", points="9")

SOUND = [by_parity()]

FORGED = [
    Forgery("plain-play", by_parity(misere=True)),
    Forgery("plain-play", by_parity(blocking=2)),
    Forgery("some-start", by_parity() | {"starts": "n < 0"}),
    Forgery("starts-inside", by_parity(PRIZE, invariant="n < 1000")),
    Forgery("stated-score", by_parity() | {"value": "9 if n == 1000 else n % 2"}),
    Forgery(
        "parts-inside", scored(rules(move("True", "n - 1", points="1")), "n % 2", play("True"))
    ),
    Forgery("parts-ranked", scored(rules(move("True", "n")), "0", play("True"))),
    Forgery("stuck-score", scored(rules(), "5")),
    Forgery("no-error", by_parity(move("n == 1001", "ERROR"))),
    Forgery("no-error", by_parity(move("n == 1001", "WIN"))),
    Forgery("no-better", by_parity(PRIZE)),
    Forgery("played", scored(rules(move("True", "DRAW", points="-1")), "0")),
    Forgery("play-legal", scored(rules(PRIZE), "9", play("True"))),
    Forgery("play-reaches", scored(rules(move("True", "DRAW", points="1")), "2", play("True"))),
]
