"""Guessing patterns that have products, or remainders by unknowns."""

from collections.abc import Sequence

from grundy.guesser.derived import curves, remainders
from grundy.kernel.arguments.outcomes.outcome_proof import Pattern
from grundy.limits.budget import Budget
from grundy.logic.arrays import values
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, is_linear
from grundy.portfolio.evidence import Samples

__all__ = ["DERIVED_LENGTH", "SIDES", "derived_guess"]

SIDES = {1: 1_024, 2: 96, 3: 44, 4: 20}
DERIVED_LENGTH = 45.0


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
