"""Proofs of scores: by induction over the rules, and by the repeat in the lights' sweep."""

from collections.abc import Iterator

from grundy.kernel.arguments.scores.score_proof import ScoreProof
from grundy.logic.conditions import all_of
from grundy.logic.terms import Expr, is_linear
from grundy.model.ir import Goto, Move, mapped
from grundy.prose.blocks import Block, Heading, Items, bare, code
from grundy.prose.deciders_text import of_products
from grundy.prose.phrases import (
    capped,
    choice_of,
    formula,
    mode_label,
    own_modes,
    spelled_at,
    target_text,
    through_pass,
)
from grundy.prose.reasoner import Reasoner
from grundy.prose.termination import why_play_ends
from grundy.results.standing import Certificate

__all__ = ["of_lights", "of_scores"]


def of_scores(proof: ScoreProof, reasoner: Reasoner) -> Iterator[Block]:
    ir, modes = proof.ir, own_modes(proof.ir)

    def action(move: Move, known: Expr = True) -> str:
        target = mapped(move.target, lambda value: reasoner.straight(value, known))
        return target_text(ir, target) if isinstance(target, Goto) else "end the game"

    def worth_text(move: Move) -> str:
        if not isinstance(move.target, Goto):
            return formula(move.points)
        after = through_pass(ir, move.target)
        sign = "+" if ir.is_pass(move.target.mode) else "-"
        later = spelled_at(proof.terms[after.mode], ir.variables, after.values)
        points, rest = (bare(text) for text in (formula(move.points), later))
        return code(f"{f'({points})' if ' ' in points else points} {sign} ({rest})")

    yield Heading("Strategy")
    yield (
        "The score of a position is how many more points the mover gets than the opponent, from "
        "there on. A move is worth its points, less the score that it leaves the opponent."
        + " If you move again, that score is yours, and is added."
        * (len(modes) < len(ir.modes))
    )
    reached = {mode: reasoner.shortened(proof.invariants[mode]) for mode in modes}
    rows = [
        [mode_label(ir, m), formula(proof.terms[m]), formula(reached[m]) * (reached[m] is not True)]
        for m in modes
    ]
    yield from capped(["with", "the stated score", "play reaches only"], rows)
    yield "Use any case that applies:"
    rows = []
    for mode in modes:
        for play in proof.plays[mode]:
            move = ir.modes[mode].moves[play.move].choosing(play.counters)
            known = all_of((proof.invariants[mode], play.when))
            points = formula(reasoner.straight(move.points, known))
            when = formula(reasoner.shortened(play.when, proof.invariants[mode]))
            rows.append([mode_label(ir, mode), when, action(move, known), points])
    yield from capped(["with", "if", "move", "points"], rows)
    yield Heading("Proof")
    first, *others = why_play_ends(ir, proof.invariants, proof.ranks, reasoner)
    yield f"Step 1: induction. {first} Assume that the scores of all later positions are right."
    yield from others
    yield "Step 2: the mover can get no more. Each move is worth at most the stated score:"
    rows = [
        [mode_label(ir, mode), action(it.move), it.allowed, worth_text(it.move)]
        for mode in modes
        for move in ir.modes[mode].moves
        if (it := choice_of(ir, move, proof.invariants[mode], reasoner, proof.constants))
    ]
    yield from capped(["with", "move", "allowed if", "is worth"], rows)
    yield (
        "Step 3: the mover can get that much. If there is a move, some case of the strategy "
        "applies, and its move is worth exactly the stated score. If there is none, that is 0."
    )
    if not is_linear(*ir.terms, *proof.terms):
        yield from of_products(ir, proof.terms, proof.constants)


def of_lights(certificate: Certificate) -> Iterator[Block]:
    p, repeat = certificate["p"], certificate["repeat"]
    step, period, rise = repeat["step"], repeat["period"], repeat["rise"]
    change = (
        f"changes his mind about the blocks that start at i - {p} and i - {p - 1}. That toggles "
        f"only the lights i - {p} and i, costs at most 2, and saves at least {p}"
        if p > 1
        else "changes his mind about block i, which costs at most 1 and saves i"
    )
    yield Heading("Strategy")
    yield (
        f"Bob works from the right, and turns off every light above {p}; only the first block is a "
        "real choice. Alice knows this, so her lights decide which of the others he toggles."
    )
    yield Heading("Proof")
    yield Items(
        [
            f"Some best reply leaves no light i > {p} on. If one is on, Bob {change}.",
            f"That forces every block but the first. Going from the right, light j + {p - 1} is "
            "under block j and blocks that are already fixed, so Alice can force either choice.",
            f"So Alice plays alone, and needs to remember only the last {p - 1} forced choices: "
            f"one of {2 ** (p - 1):,} windows w. Let V(k, w) be the most that she gets from the "
            f"first k + {p} lights. V(k + 1) follows from V(k) by a rule that is the same for "
            "each k, and adding a constant to V(k) adds it to V(k + 1).",
            f"Computing V gives {code(f'V({step + period}, w) == V({step}, w) + {rise}')} for "
            f"every window. By induction, from n = {step + p} on, {period} more lights score "
            f"{rise} more. The smaller n were computed, and all agree with the formula.",
        ],
        is_numbered=True,
    )
