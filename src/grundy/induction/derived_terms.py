"""Induction where the rules or the pattern have products, or remainders by unknowns."""

from collections.abc import Sequence

from grundy.guesser.derived import curves, remainders
from grundy.induction.pattern_search import Induction
from grundy.induction.reachable import NoPatternError, Reachable
from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, Pattern
from grundy.limits.budget import Budget
from grundy.logic.arrays import values
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, is_linear
from grundy.model.ir import IR
from grundy.portfolio.evidence import Samples
from grundy.solver.sweep import Box
from grundy.solver.tabulator import Tabulator

__all__ = [
    "DERIVED_LENGTH",
    "SIDES",
    "NonlinearInduction",
    "derived_guess",
    "has_variable_period",
    "kept_coordinates",
]

SIDES = {1: 1_024, 2: 96, 3: 44, 4: 20}
MAX_ROUNDS = 3
DERIVED_LENGTH = 45.0


def _box(ir: IR) -> Box:
    side = SIDES.get(len(ir.variables), 6 if len(ir.variables) < 7 else 3)
    extras = (range(min(value, 0), max(value + 2, side)) for value in ir.initial.values())
    return (*[range(side)] * len(ir.position), *extras)


def kept_coordinates(ir: IR) -> list[str]:
    """Return those that every move leaves as they are, or swaps with each other."""
    return [
        name
        for i, name in enumerate(ir.position)
        if all(str(goto.values[i]) in ir.position for goto in ir.gotos)
    ]


def has_variable_period(tabulator: Tabulator, ir: IR, budget: Budget) -> bool:
    """Tell whether the starts repeat with a period that some unchanging coordinates give."""
    if not kept_coordinates(ir) or not 1 < len(ir.position) <= max(SIDES) or ir.blocking > 1:
        return False
    box = (range(SIDES[len(ir.position)]),) * len(ir.position)
    samples = Samples.of(ir.position, box, tabulator.starts(box, budget))
    return bool(len(samples.codes) and remainders(samples.columns, samples.codes))


def derived_guess(
    samples: Samples, hints: Sequence[Expr], budget: Budget, limit: float
) -> Pattern | None:
    """Fit a pattern with terms that are not linear as further coordinates."""
    if not len(samples.codes):
        return None
    for derive in (remainders, curves):
        terms = dict(
            zip(("_d0", "_d1", "_d2"), derive(samples.columns, samples.codes), strict=False)
        )
        more = {name: values(term, samples.columns) for name, term in terms.items()}
        widened = Samples({**samples.columns, **more}, samples.codes)
        linear = [hint for hint in hints if is_linear(hint)]
        if terms and (found := widened.guess(linear, budget, None, limit)):
            return Pattern(*(substitute(part, terms) for part in found))
    return None


class NonlinearInduction(Induction):
    def __init__(self, reachable: Reachable, claim: Expr | None) -> None:
        super().__init__(reachable, claim)
        self.hints = [hint for hint in self.hints if is_linear(hint)]

    def proof(self) -> list[ModeProof]:
        """Raises NoProofError if there is none."""
        while not self.is_spent and self.rounds < MAX_ROUNDS:
            if modes := self.advance():
                return modes
            self.is_spent |= isinstance(self.failure, NoPatternError) and None in self._patterns
        raise self.failure

    def _first_box(self) -> Box:
        return _box(self.ir)

    def _is_trusted(self, guessed: Sequence[Pattern]) -> bool:
        return True

    def _fitted(
        self, sample: Samples, hints: Sequence[Expr], offered: Expr | None, limit: float
    ) -> Pattern | None:
        budget, hints = self.oracle.budget, [hint for hint in hints if is_linear(hint)]
        if offered is not None and not self.ir.initial and sample.wins_are(offered):
            return sample.with_wins(offered, hints, budget, limit)
        return derived_guess(sample, hints, budget, DERIVED_LENGTH) or sample.guess(
            hints, budget, None, DERIVED_LENGTH
        )
