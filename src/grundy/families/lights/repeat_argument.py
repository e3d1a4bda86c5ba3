"""The argument for the scores of the lights. It shares no code with the sweep that finds it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from grundy.errors import GrundyError, NoProofError, read_whole
from grundy.families.lights.claims import LightsProblem, differs_from, statement
from grundy.families.lights.growth import MAX_BLOCK, METHOD, Growth
from grundy.kernel.argument import Entailment, Formulas, GameArgument, Obligation, Witness
from grundy.kernel.domains import Domain
from grundy.kernel.envelope import FORMAT
from grundy.kernel.lifted_game import Claim, LiftedGame
from grundy.kernel.scope import scope_of, with_constants
from grundy.kernel.trust import LIFTER, rely_on
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, among, any_of, ge, gt, negate
from grundy.logic.evaluation import Point
from grundy.logic.terms import is_linear, var
from grundy.model.json_parts import MalformedError
from grundy.results.standing import Certificate
from grundy.rules.vocabulary import State

__all__ = ["RepeatArgument"]

MAX_STEPS = 2_000
MAX_FORMULA = 10_000
KEYS = ("format", "version", "family", "p", "value", "repeat")
SWEEP = "the reduction of the lights to a sweep"


@dataclass
class RepeatArgument(GameArgument):
    """The values of all windows after `step + period` steps are those after `step`, plus `rise`.

    Each step follows from the last by one rule, which keeps a constant that is added. So this fixes
    the score for every n, which is then compared with the `formula`.
    """

    p: int
    formula: str
    step: int
    period: int
    rise: int
    _swept: tuple[Growth, bool] | None = field(default=None, init=False, compare=False)
    domain = Domain.SCORE
    failures: ClassVar[Mapping[str, str]] = {
        "repeat": "the later step of the sweep is not the earlier one plus the rise",
        "early-scores": "the formula is not the score",
        "linear-formula": "the formula must be linear in n and its remainders",
        "late-scores": "the formula is not the score",
    }

    def write(self) -> Certificate:
        repeat = {"step": self.step, "period": self.period, "rise": self.rise}
        return dict(zip(KEYS, (FORMAT, 1, "lights", self.p, self.formula, repeat), strict=True))

    @classmethod
    def read(cls, certificate: Certificate) -> Self:
        try:
            p, formula, repeat = _read(certificate)
        except GrundyError as error:
            raise MalformedError(str(error)) from None
        return cls(p, formula, *repeat)

    def obligations(self, budget: Budget) -> Iterator[Obligation]:
        """Raises GrundyError if the formula is no expression, or fails at a small n."""
        rely_on(LIFTER, SWEEP)
        growth, does_repeat = self._sweep(budget)
        if not does_repeat:
            steps = {"earlier": self.step, "later": self.step + self.period}
            yield Obligation("repeat", lambda: steps)
        stated = statement(self.formula, self.p)
        wrong = (n for n, score in enumerate(growth.values, 1) if stated.value([n]) != score)
        yield Obligation("early-scores", lambda: next(({"n": n} for n in wrong), None))
        differs = differs_from(stated, growth, len(growth.values) + 1)
        if differs is None or not is_linear(differs):
            yield Obligation("linear-formula", True)
        else:
            yield Obligation("late-scores", differs)

    def _sweep(self, budget: Budget) -> tuple[Growth, bool]:
        """Return the scores as they are if the sweep repeats, and whether it does."""
        if self._swept is None:
            last = self.step + self.period
            scores = [sum(range(n + 1)) - n for n in range(1, self.p)]  # no block fits
            for k, values in enumerate(islice(_steps(self.p), last + 1)):
                budget.tick("checking the sweep", k, last)
                scores.append(int(values.flat[0]))
                if k == self.step:
                    earlier = values
            growth = Growth(tuple(scores[:-1]), self.period, self.rise)
            self._swept = growth, np.array_equal(values, earlier + self.rise)
        return self._swept

    def place(self, point: Point, mode: int) -> Witness:
        return {"n": point["n"]} if "n" in point else {}

    @property
    def method(self) -> str:
        return METHOD

    @property
    def scope(self) -> str:
        return f"all n >= 1, at p={self.p}"

    @property
    def heading(self) -> str:
        return "lights"

    @property
    def position(self) -> tuple[str, ...]:
        return ("n",)

    @property
    def formulas(self) -> Formulas:
        return Formulas(self.formula, None, None)

    def value_at(self, state: State, budget: Budget) -> int | None:
        return self._sweep(budget)[0].at(state[0]) if state[0] >= 1 else None

    def mismatch(self, game: LiftedGame) -> str | None:
        if not isinstance(game, LightsProblem):
            return "the certificate is about the lights, but the rules are not"
        if game.p != self.p:
            return f"the certificate is for p={self.p}, but the rules have {game.p}"
        return None

    def gap(self, game: LiftedGame, budget: Budget) -> str | None:
        return None

    def entailment(
        self, claim: Claim, game: LiftedGame, exceptions: Sequence[State], budget: Budget
    ) -> Entailment:
        """Until the scores repeat, or if the claim has no lifted form, only exceptions count."""
        if not claim.is_number:
            raise NoProofError("only the score is proved")
        n, growth, excepted = var("n"), self._sweep(budget)[0], {size for (size,) in exceptions}
        first = next(size for size in count(growth.start) if size not in excepted)
        differs = differs_from(claim, growth, first)
        is_suspect = differs is None or any_of((gt(first, n), differs))
        violation = all_of((ge(n), game.starts, negate(among(n, excepted)), is_suspect))
        scope = with_constants(scope_of(self.position, game.starts), game.constants_text)
        return Entailment(scope, violation)


def _read(certificate: Mapping[str, Any]) -> tuple[int, str, tuple[int, int, int]]:
    version = certificate.get("version")
    if certificate.get("format") != FORMAT or repr(version) != "1":
        raise GrundyError("this is not a certificate for the lights in version 1")
    if certificate.keys() != {*KEYS}:
        raise GrundyError(f"the certificate must have exactly the keys {', '.join(KEYS)}")
    formula, repeat = certificate["value"], certificate["repeat"]
    if not isinstance(formula, str) or len(formula) > MAX_FORMULA:
        raise GrundyError(f'"value" must be a formula of at most {MAX_FORMULA:,} characters')
    if not isinstance(repeat, Mapping) or repeat.keys() != {"step", "period", "rise"}:
        raise GrundyError('"repeat" must have exactly the keys step, period, rise')
    step, period, rise = (
        read_whole(repeat[key], f'"{key}"', least, MAX_STEPS)
        for key, least in (("step", 0), ("period", 1), ("rise", 0))
    )
    return read_whole(certificate["p"], '"p"', 1, MAX_BLOCK), formula, (step, period, rise)


def _steps(p: int) -> Iterator[NDArray[Any]]:
    """Yield, for k = 0, 1, ..., the most that lights 1..p+k and blocks 1..k+1 can add.

    The array has an axis for each of the blocks k+2..k+p, which says whether Bob toggles it.
    """
    bits = np.indices((2,) * p, dtype=np.int32, sparse=True)
    lit = sum(light * on for light, on in enumerate(bits, 1))
    best = np.minimum(lit, 1 + sum(range(1, p + 1)) - lit)  # Bob leaves block 1, or toggles it
    for axis in range(p):
        best = np.maximum(best, np.flip(best, axis) - 1)  # Alice leaves this light, or pays
    # Of the blocks 2..p, those up to i cover light i.
    values = best[tuple(sum(bits[1:i], 0 * bits[0][0]) % 2 for i in range(1, p + 1))]
    values = np.reshape(values, (2,) * (p - 1))
    # Alice pays for the next light if an odd number of the p blocks over it are toggled.
    gains = bits[0] - sum(bits) % 2
    while True:
        yield values
        values = (gains + values[..., np.newaxis]).max(axis=0)
