"""The argument that carries a proved pattern over to another game, which has no proof."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from grundy.errors import NoProofError
from grundy.kernel.argument import Argument, GameArgument, Obligation, Witness
from grundy.kernel.arguments.outcomes.equations import of_closure
from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, OutcomeProof, Pattern, Ranks
from grundy.kernel.arguments.outcomes.quantified import equations
from grundy.kernel.envelope import AUTOMATA
from grundy.kernel.induction_steps import descends
from grundy.kernel.least import comes_before
from grundy.kernel.theorem import Theorem
from grundy.kernel.trust import LIFTER, rely_on
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import add
from grundy.logic.conditions import all_of, any_of, eq, negate
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, var
from grundy.model.ir import IR, Goto
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import DRAW, State

__all__ = ["TransferArgument"]


@dataclass(frozen=True)
class TransferArgument(Argument):
    """Each move of `ir` stays within the theorem's invariant, and leads to a lesser position.

    So by induction the pattern is right for `ir` up to the first position at which it does not
    follow from the pattern at the options, and is wrong there. That is `first_difference`; with
    None there is none, and the games agree at all the `starts`, which are in the names of `ir`.
    """

    theorem: Theorem[GameArgument]
    ir: IR
    starts: Expr = True
    first_difference: State | None = None
    failures: ClassVar[Mapping[str, str]] = {
        "plain-play": "the moves have extra state, or split",
        "decisive": "one of the games may have a draw",
        "covered": "a start is outside the invariant",
        "closure": "a move is an error or leaves the invariant",
        "ranked": "a move leads to no lesser position",
        "agrees": "the pattern does not follow from that at the options",
        "differs": "the pattern is right at the position that is named",
    }

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        """Raises NoProofError if the theorem is not about a few numbers."""
        rely_on(LIFTER, *self.theorem.trusts)
        ir, mode = self.ir, self._candidate.modes[0]
        inside = all_of((ir.naturals, mode.invariant))
        yield Obligation("plain-play", bool(ir.extras) or ir.splits)
        yield Obligation("decisive", mode.pattern.draws is not False)
        yield Obligation("covered", all_of((ir.naturals, self.starts, negate(mode.invariant))))
        order = [add(*map(var, ir.position)), *map(var, ir.position)]
        for _, move in ir.moves():
            here = all_of((inside, move.is_legal))
            yield Obligation("decisive", move.target is DRAW and here)
            leaves = of_closure(self._candidate, move, ir.naturals)
            yield Obligation("closure", all_of((inside, leaves)))
            if isinstance(move.target, Goto):
                falls = descends(order, [ir.after(term, move.target) for term in order])
                yield Obligation("ranked", all_of((here, negate(falls))))
        first = self.first_difference
        is_earlier = first is None or comes_before(ir.position, first)
        for violation in self.violations:
            yield Obligation("agrees", all_of((violation, is_earlier)))
        if first is not None:
            yield Obligation("differs", lambda: self._unless_violated(first, budget))

    def _unless_violated(self, position: State, budget: Budget) -> Witness | None:
        named = dict(zip(self.ir.position, position, strict=True))
        is_there = all_of(eq(var(name), value) for name, value in named.items())
        found = self.solve(all_of((is_there, any_of(self.violations))), budget)
        return named if found is None else None

    @cached_property
    def violations(self) -> list[Expr]:
        """Conditions under which the pattern does not follow from that at the options."""
        return [obligation.condition for obligation in equations(self._candidate)]

    @cached_property
    def _candidate(self) -> OutcomeProof:
        if (terms := self.theorem.argument.terms) is None:
            raise NoProofError("its pattern is not one of a few numbers")
        names = dict(zip(terms.position, map(var, self.ir.position), strict=True))
        covered, wins, draws = (
            substitute(condition, names)
            for condition in (terms.covered, *map(terms.derived, (Outcome.WIN, Outcome.DRAW)))
        )
        mode = ModeProof(covered, Pattern(wins, draws), Ranks((), ()), {})
        modes = (mode,) * len(self.ir.modes)
        return OutcomeProof("", {}, self.ir, True, mode.pattern, AUTOMATA, modes, None, True)
