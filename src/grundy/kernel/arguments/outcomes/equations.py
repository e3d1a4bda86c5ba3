"""What must be impossible for a proof to be right.

Why this suffices: the invariant holds at the starts and after every move, so it covers all play.
From a win the strategy reaches a loss, from a loss every move reaches a win, and the ranking falls
at both, so the winner does win in finitely many moves. From a draw neither player can reach a loss,
and each can stay among the draws.

Where moves split, `checking.find_flaw` adds that the invariant holds of every part, and that the
ranking falls to every part on every move. So the pattern is right for the parts by induction.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, Proof, summed
from grundy.logic.conditions import all_of, any_of, differ, ge, gt, negate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr
from grundy.model.ir import Fault, Goto, Move, Split, Target
from grundy.results.outcome import Outcome
from grundy.rules.states import LEFT_BY

__all__ = ["Obligation", "descends", "falls", "leads_to", "obligations", "of_closure", "of_starts"]


class Obligation(NamedTuple):
    """`violation` must have no solution; `failure` says what a solution would show."""

    failure: str
    violation: Expr
    mode: int


def obligations(proof: Proof) -> Iterator[Obligation]:
    yield from of_starts(proof)
    for number, mode in enumerate(proof.modes):
        inside = all_of((proof.ir.naturals, mode.invariant))
        moves = proof.ir.modes[number].moves
        for failure, violation in (
            *_of_moves(proof, mode, moves),
            *_of_strategy(proof, mode, moves),
        ):
            yield Obligation(failure, all_of((inside, violation)), number)


def of_starts(proof: Proof) -> Iterator[Obligation]:
    first, stated = proof.modes[0], proof.pattern
    for failure, violation in (
        ("a start is outside the invariant", negate(first.invariant)),
        ("the stated wins are not those proved", differ(stated.wins, first.pattern.wins)),
        (
            "the stated draws are not those proved",
            differ(stated.draws, first.pattern.where(Outcome.DRAW)),
        ),
    ):
        at_start = substitute(violation, proof.ir.initial)
        yield Obligation(failure, all_of((proof.ir.naturals, proof.starts, at_start)), 0)


def of_closure(proof: Proof, move: Move, naturals: Expr) -> tuple[str, Expr]:
    stays: Expr = not isinstance(target := move.target, Fault)
    if isinstance(target, Goto):
        stays = proof.ir.after(all_of((naturals, proof.modes[target.mode].invariant)), target)
    return "a move is an error or leaves the invariant", all_of((move.is_legal, negate(stays)))


def _of_moves(proof: Proof, mode: ModeProof, moves: Sequence[Move]) -> Iterator[tuple[str, Expr]]:
    lost, drawn = mode.pattern.where(Outcome.LOSS), mode.pattern.where(Outcome.DRAW)
    for move in moves:
        legal, target = move.is_legal, move.target
        yield of_closure(proof, move, proof.ir.naturals)
        escapes = negate(leads_to(proof, target, Outcome.WIN))
        yield "a loss has an option that is not a win", all_of((lost, legal, escapes))
        stalls = negate(falls(proof, mode, target, Outcome.LOSS))
        yield "the ranking does not fall on a move from a loss", all_of((lost, legal, stalls))
        yield (
            "a draw has a winning move",
            all_of((drawn, legal, leads_to(proof, target, Outcome.LOSS))),
        )


def _of_strategy(
    proof: Proof, mode: ModeProof, moves: Sequence[Move]
) -> Iterator[tuple[str, Expr]]:
    for outcome in (Outcome.WIN, Outcome.DRAW, Outcome.LOSS):
        here, plays = mode.pattern.where(outcome), mode.strategy.get(outcome, ())
        for play in plays:
            move = moves[play.move].choosing(play.counters)
            needs = [here, move.guard]
            if outcome is Outcome.WIN:
                needs.append(leads_to(proof, move.target, Outcome.LOSS))
                needs.append(falls(proof, mode, move.target, Outcome.WIN))
            elif outcome is Outcome.DRAW:
                needs.append(leads_to(proof, move.target, Outcome.DRAW))
            for need in needs:
                yield (
                    f"the strategy's move for a {outcome} fails",
                    all_of((play.when, negate(need))),
                )
        unplayed = all_of((here, negate(any_of(play.when for play in plays))))
        failure = f"the strategy has no move for a {outcome}"
        if outcome is Outcome.WIN and proof.ir.misere:  # having no option at all wins too
            yield from ((failure, all_of((unplayed, move.is_legal))) for move in moves)
        elif outcome is not Outcome.LOSS or proof.ir.misere:
            yield failure, unplayed


def leads_to(proof: Proof, target: Target, outcome: Outcome) -> Expr:
    if isinstance(target, Goto):
        return proof.ir.after(proof.modes[target.mode].pattern.where(outcome), target)
    if isinstance(target, Split):
        return summed(proof.ir, [mode.pattern for mode in proof.modes], target, outcome)
    return LEFT_BY.get(target) is outcome


def falls(proof: Proof, mode: ModeProof, target: Target, outcome: Outcome) -> Expr:
    if not isinstance(target, Goto):
        return True
    reached = proof.modes[target.mode].ranks
    before, after = (
        (mode.ranks.win, reached.loss) if outcome is Outcome.WIN else (mode.ranks.loss, reached.win)
    )
    return descends(before, [proof.ir.after(rank, target) for rank in after])


def descends(before: Sequence[Expr], after: Sequence[Expr]) -> Expr:
    """Some place of the tuple is natural and falls, and none to its left rises.

    No endless play can do so at each move: the leftmost place that falls endlessly would run out.
    """
    pairs = list(zip(before, after, strict=True))
    return any_of(
        all_of((ge(old), gt(old, new), *(ge(*pair) for pair in pairs[:place])))
        for place, (old, new) in enumerate(pairs)
    )
