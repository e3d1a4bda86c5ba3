"""A minority game as users pose it, and the wording of its answer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from grundy.families.minority.coins import chance_of_winning
from grundy.families.minority.estimates import CONFIDENCE, Estimate, Sample, samples
from grundy.families.minority.minority_constants import Rules
from grundy.families.minority.minority_picture import draw
from grundy.families.minority.rooms import ring_of
from grundy.limits.budget import Budget
from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.instances import Instance, Question

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Minority"]

DEFAULT_RUNS = 20
KIND = "variance ratio"
MOST_COUNTED = 1_000  # agents, for the exact chance of a coin tosser
MOST_COUNTED_ASIDE = 400  # the same, where it only stands beside a simulation


@dataclass(frozen=True, kw_only=True)
class Minority(Rules, Instance):
    """Each turn, `agents` pick among `choices` rooms, and the emptiest occupied room wins.

    Each agent holds so many random `strategies`, which map the last `memory` winning rooms to a
    room, and follows the one that was right most often. With none, agents toss coins. A strategy's
    `form` is "linear", after Chow and Chau's "Multiple Choice Minority Game", or any "table". With
    `empty_wins`, a room with nobody in it can win. The `turns` after a `warmup` are measured.

    The value is the variance of a room's attendance, over that of coin tossing.

    >>> import grundy
    >>> grundy.solve(Minority(agents=5, choices=2, strategies=0)).details["coin_success"]
    Fraction(3, 8)
    """

    _options: ClassVar[tuple[str, ...]] = ("runs", "seed")

    def _solve(self, question: Question, budget: Budget) -> Iterator[Result]:
        if self.strategies:
            runs, seed = question.runs or DEFAULT_RUNS, question.seed or 0
            chance = self._coin_success(MOST_COUNTED_ASIDE, budget)
            for sample in samples(self, runs, seed, budget):
                result = self._simulated(question.name, sample, seed, chance)
                cut = f"the time ran out after {sample.runs:,} of {runs:,} runs"
                yield replace(result, reason=cut) if sample.runs < runs else result
        else:
            yield replace(self._tossed(question.name, None), reason="the time ran out")
            yield self._tossed(question.name, self._coin_success(MOST_COUNTED, budget))

    def _draw(self, question: Question, figure: "Figure", budget: Budget) -> None:
        draw(self, question.runs or DEFAULT_RUNS, question.seed or 0, figure, budget)

    def _coin_success(self, most: int, budget: Budget) -> Fraction | None:
        if self.agents > most:
            return None
        return chance_of_winning(self.agents, self.choices, self.empty_wins, budget)

    def _scope(self, *names: str) -> str:
        shown = ["agents", "choices", *names]
        if self.empty_wins:
            shown.append("empty_wins")
        return ", ".join(f"{name}={getattr(self, name)}" for name in shown)

    def _details(self, chance: Fraction | None, **found: Any) -> dict[str, Any]:
        keys = dict.fromkeys(("alpha", "variance", "success", "runs", "seed", "confidence"))
        return keys | found | {"coin_variance": self._coin_variance, "coin_success": chance}

    def _tossed(self, name: str, chance: Fraction | None) -> Result:
        mean = Fraction(self.agents, self.choices)
        is_short = chance is not None and chance.denominator < 10**12
        shown = chance if is_short else f"about {float(chance or 0):.10f}; --json has the fraction"
        return Result(
            name,
            Standing.COMPUTED,
            "counting",
            self._scope("strategies"),
            kind=KIND,
            value=1,
            details=self._details(chance),
            _headline=(
                f"with coin tossing, a room's attendance has mean {mean} "
                f"and variance {self._coin_variance}"
            ),
            _lines=() if chance is None else (f"an agent wins a turn with chance {shown}",),
        )

    def _simulated(self, name: str, sample: Sample, seed: int, chance: Fraction | None) -> Result:
        ratio, coins = sample.ratio, float(self._coin_variance)
        variance = Estimate(*(part * coins for part in ratio))
        lines = [
            f"alpha = {self._alpha:.4g}",
            f"variance of a room's attendance: {_text(variance)}; coin tossing: {coins:.4g}",
            f"share of turns that an agent wins: {_text(sample.success)}"
            + ("" if chance is None else f"; coin tossing: {float(chance):.4g}"),
        ]
        if self.form == "linear" and len(orders := ring_of(self.choices).orders) > 1:
            fields = " x ".join(f"GF({order})" for order in orders)
            lines += [
                f"no field has {self.choices} elements, so strategies are linear over {fields}"
            ]
        return Result(
            name,
            Standing.SIMULATED,
            f"{sample.runs:,} runs from seed {seed}, with {CONFIDENCE:.0%} intervals",
            self._scope("memory", "strategies", "form", "turns", "warmup"),
            kind=KIND,
            value=ratio.value,
            lower=ratio.lower,
            upper=ratio.upper,
            details=self._details(
                chance,
                alpha=self._alpha,
                variance=variance._asdict(),
                success=sample.success._asdict(),
                runs=sample.runs,
                seed=seed,
                confidence=CONFIDENCE,
            ),
            _headline=f"attendance has {_text(ratio)} times the variance of coin tossing",
            _lines=tuple(lines),
        )


def _text(estimate: Estimate) -> str:
    return "{:.4g} ({:.4g} to {:.4g})".format(*estimate)
