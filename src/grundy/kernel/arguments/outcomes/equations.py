"""The obligations of a proof that names the winner's moves. None of them has a quantifier."""

from collections.abc import Iterator, Sequence

from grundy.kernel.argument import Obligation
from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, OutcomeProof, summed
from grundy.kernel.induction_steps import descends, unplayed
from grundy.logic.conditions import all_of, differ, negate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr
from grundy.model.ir import Fault, Goto, Move, Split, Target
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import LEFT_BY

__all__ = ["falls", "leads_to", "obligations", "of_closure", "of_starts"]


def obligations(proof: OutcomeProof) -> Iterator[Obligation]:
    yield from of_starts(proof)
    for number, mode in enumerate(proof.modes):
        inside = all_of((proof.ir.naturals, mode.invariant))
        moves = proof.ir.modes[number].moves
        for name, violation in (*_of_moves(proof, mode, moves), *_of_strategy(proof, mode, moves)):
            yield Obligation(name, all_of((inside, violation)), number)


def of_starts(proof: OutcomeProof) -> Iterator[Obligation]:
    first, stated = proof.modes[0], proof.pattern
    for name, violation in (
        ("starts-inside", negate(first.invariant)),
        ("stated-wins", differ(stated.wins, first.pattern.wins)),
        ("stated-draws", differ(stated.draws, first.pattern.where(Outcome.DRAW))),
    ):
        at_start = substitute(violation, proof.ir.initial)
        yield Obligation(name, all_of((proof.ir.naturals, proof.starts, at_start)))


def of_closure(proof: OutcomeProof, move: Move, naturals: Expr) -> Expr:
    """Return where a move is an error, or leaves the invariant."""
    stays: Expr = not isinstance(target := move.target, Fault)
    if isinstance(target, Goto):
        stays = proof.ir.after(all_of((naturals, proof.modes[target.mode].invariant)), target)
    return all_of((move.is_legal, negate(stays)))


def _of_moves(
    proof: OutcomeProof, mode: ModeProof, moves: Sequence[Move]
) -> Iterator[tuple[str, Expr]]:
    lost, drawn = mode.pattern.where(Outcome.LOSS), mode.pattern.where(Outcome.DRAW)
    for move in moves:
        legal, target = move.is_legal, move.target
        yield "closure", of_closure(proof, move, proof.ir.naturals)
        yield "loss-options", all_of((lost, legal, negate(leads_to(proof, target, Outcome.WIN))))
        stalls = negate(falls(proof, mode, target, Outcome.LOSS))
        yield "loss-ranked", all_of((lost, legal, stalls))
        yield "draw-options", all_of((drawn, legal, leads_to(proof, target, Outcome.LOSS)))


def _of_strategy(
    proof: OutcomeProof, mode: ModeProof, moves: Sequence[Move]
) -> Iterator[tuple[str, Expr]]:
    for outcome in (Outcome.WIN, Outcome.DRAW, Outcome.LOSS):
        here, plays = mode.pattern.where(outcome), mode.strategy.get(outcome, ())
        for play in plays:
            move = moves[play.move].choosing(play.counters)
            needs = {"play-applies": here, "play-legal": move.guard}
            if outcome is Outcome.WIN:
                needs["play-wins"] = leads_to(proof, move.target, Outcome.LOSS)
                needs["play-ranked"] = falls(proof, mode, move.target, Outcome.WIN)
            elif outcome is Outcome.DRAW:
                needs["play-draws"] = leads_to(proof, move.target, Outcome.DRAW)
            for name, need in needs.items():
                yield name, all_of((play.when, negate(need)))
        has_no_play = all_of((here, unplayed(plays)))
        if outcome is Outcome.DRAW:
            yield "draw-played", has_no_play
        elif outcome is Outcome.LOSS:
            yield "misere-loss-played", proof.ir.misere and has_no_play
        elif proof.ir.misere:  # having no option at all wins too
            for move in moves:
                yield "misere-win-played", all_of((has_no_play, move.is_legal))
        else:
            yield "win-played", has_no_play


def leads_to(proof: OutcomeProof, target: Target, outcome: Outcome) -> Expr:
    if isinstance(target, Goto):
        return proof.ir.after(proof.modes[target.mode].pattern.where(outcome), target)
    if isinstance(target, Split):
        return summed(proof.ir, [mode.pattern for mode in proof.modes], target, outcome)
    return LEFT_BY.get(target) is outcome


def falls(proof: OutcomeProof, mode: ModeProof, target: Target, outcome: Outcome) -> Expr:
    if not isinstance(target, Goto):
        return True
    reached = proof.modes[target.mode].ranks
    before, after = (
        (mode.ranks.win, reached.loss) if outcome is Outcome.WIN else (mode.ranks.loss, reached.win)
    )
    return descends(before, [proof.ir.after(rank, target) for rank in after])
