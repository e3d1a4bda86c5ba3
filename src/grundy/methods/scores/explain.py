"""A proof of scores in words."""

from collections.abc import Iterator

from grundy.kernel.arguments.scores.score_proof import ScoreProof
from grundy.logic.conditions import all_of
from grundy.logic.terms import Expr, is_linear
from grundy.model.ir import Goto, Move, mapped
from grundy.prose.blocks import Block, Heading, bare, code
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

__all__ = ["of_scores"]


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
        + (
            " If you move again, that score is yours, and is added."
            if len(modes) < len(ir.modes)
            else ""
        )
    )
    reached = {mode: reasoner.shortened(proof.invariants[mode]) for mode in modes}
    rows = [
        [
            mode_label(ir, m),
            formula(proof.terms[m]),
            (formula(reached[m]) if reached[m] is not True else ""),
        ]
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
