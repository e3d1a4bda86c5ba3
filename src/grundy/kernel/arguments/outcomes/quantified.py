"""What must be impossible for a proof over automata to be right.

It names no moves: the obligations say that good ones exist. The mover *forces* a condition if some
option meets it whatever the opponent forbids. From a win the mover forces a loss at a lower rank.
From a loss the mover cannot force anything but a win at a lower rank. From a draw the mover cannot
force a loss, but can force something other than a win. With the invariant, that suffices as it
does where the moves are named.
"""

from collections.abc import Callable, Iterator

from grundy.kernel.argument import Obligation
from grundy.kernel.arguments.outcomes.equations import falls, leads_to, of_closure, of_starts
from grundy.kernel.arguments.outcomes.outcome_proof import OutcomeProof
from grundy.logic.conditions import all_of, any_of, disjuncts, eq, ge, negate
from grundy.logic.quantifiers import exists
from grundy.logic.terms import Expr, var
from grundy.model.ir import Fault, Goto, Move, Target
from grundy.results.outcome import Outcome

__all__ = ["equations", "is_good", "quantified_obligations"]


def quantified_obligations(proof: OutcomeProof) -> Iterator[Obligation]:
    natural = all_of(ge(var(name)) for name in proof.ir.variables)
    if min(proof.ir.initial.values(), default=0) < 0:
        yield Obligation("natural-extras", True)
    for number, move in proof.ir.moves():
        inside = _inside(proof, number)
        yield Obligation(
            "natural-closure", all_of((inside, of_closure(proof, move, natural))), number
        )
        if not proof.ranks_every_move:
            continue
        for outcome in (Outcome.WIN, Outcome.LOSS):
            stalls = negate(falls(proof, proof.modes[number], move.target, outcome))
            yield Obligation("every-move-ranked", all_of((inside, move.is_legal, stalls)), number)
    yield from equations(proof)
    yield from of_starts(proof)


def _inside(proof: OutcomeProof, mode: int) -> Expr:
    return all_of((*(ge(var(name)) for name in proof.ir.variables), proof.modes[mode].invariant))


def is_good(proof: OutcomeProof, mode: int, target: Target, outcome: Outcome) -> Expr:
    """Return the condition that an option keeps `outcome` for whoever has it, with progress."""
    if outcome is Outcome.DRAW:
        return negate(leads_to(proof, target, Outcome.WIN))
    left = leads_to(proof, target, Outcome.LOSS if outcome is Outcome.WIN else Outcome.WIN)
    return all_of(
        (left, proof.ranks_every_move or falls(proof, proof.modes[mode], target, outcome))
    )


def equations(proof: OutcomeProof) -> Iterator[Obligation]:
    """Yield the obligations that tie the pattern to the moves."""
    for number in range(len(proof.modes)):
        for name, outcome, violation in _of_mode(proof, number):
            here = all_of((_inside(proof, number), proof.modes[number].pattern.where(outcome)))
            for part in disjuncts(violation):
                yield Obligation(name, all_of((here, part)), number)


def _of_mode(proof: OutcomeProof, mode: int) -> Iterator[tuple[str, Outcome, Expr]]:
    def forces(test: Callable[[Target], Expr]) -> Expr:
        return _forces(proof, mode, test)

    escapes = forces(lambda target: negate(is_good(proof, mode, target, Outcome.LOSS)))
    yield "loss-forced", Outcome.LOSS, escapes
    wins = forces(lambda target: is_good(proof, mode, target, Outcome.WIN))
    yield "win-forced", Outcome.WIN, negate(wins)
    if proof.modes[mode].pattern.draws is not False:
        beats = forces(lambda target: leads_to(proof, target, Outcome.LOSS))
        yield "draw-not-won", Outcome.DRAW, beats
        holds = forces(lambda target: is_good(proof, mode, target, Outcome.DRAW))
        yield "draw-held", Outcome.DRAW, negate(holds)


def _forces(proof: OutcomeProof, mode: int, test: Callable[[Target], Expr]) -> Expr:
    """Enough options pass the test; or, under misère, no option is left that does not."""
    ir = proof.ir
    moves = [move for move in ir.modes[mode].moves if not isinstance(move.target, Fault)]
    if ir.blocking == 1:
        enough = any_of(_some(move, test(move.target)) for move in moves)
        others = (_some(move, True) for move in moves)
    else:
        enough = _counted(proof, moves, test)
        others = (_some(move, negate(test(move.target))) for move in moves)
    return any_of((enough, ir.misere and negate(any_of(others))))


def _some(move: Move, condition: Expr) -> Expr:
    return exists((counter for counter, _ in move.loops), all_of((move.is_legal, condition)))


def _counted(proof: OutcomeProof, moves: list[Move], test: Callable[[Target], Expr]) -> Expr:
    """An option is its values and its kind, so one that two moves make counts once."""
    *values, kind = (var(f"_loop_to{i}") for i in range(len(proof.ir.variables) + 1))
    ways: dict[Target, list[Expr]] = {}
    for move in moves:
        if isinstance(target := move.target, Goto):
            reaches = all_of(map(eq, values, target.values))
            ways.setdefault(Goto(target.mode, tuple(values)), []).append(_some(move, reaches))
        else:
            ways.setdefault(target, []).append(all_of((_some(move, True), *map(eq, values))))
    body = any_of(
        all_of((len(ways) == 1 or eq(kind, number), any_of(made), test(target)))
        for number, (target, made) in enumerate(ways.items())
    )
    unknowns = [*values, kind] if len(ways) > 1 else values
    return exists(map(str, unknowns), body, proof.ir.blocking)
