"""`verify` for the lights. It shares no code with the sweep that found the proof.

A certificate says that the values of all windows after `step + period` steps are those after `step`
steps plus `rise`. That is recomputed here. It fixes the score for every n, which is then compared
with the certificate's formula.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.errors import GrundyError, read_whole
from grundy.families.lights.claims import differs_from, statement
from grundy.families.lights.growth import MAX_BLOCK, Growth
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.logic.periods import least_solution
from grundy.logic.terms import is_linear
from grundy.results.verification import Verification

__all__ = ["verify_lights"]

MAX_STEPS = 2_000
MAX_FORMULA = 10_000
KEYS = ("format", "version", "family", "p", "value", "repeat")


def verify_lights(
    certificate: Mapping[str, Any], rules_p: int | None, has_rules: bool, budget: Budget
) -> Verification:
    """Check the certificate; `rules_p` is the p of the given rules, if they are the lights."""
    try:
        p, formula, repeat = _read(certificate)
        if has_rules:
            if rules_p is None:
                raise GrundyError("the certificate is about the lights, but the rules are not")
            if rules_p != p:
                raise GrundyError(f"the certificate is for p={p}, but the rules have {rules_p}")
        _compare(formula, p, _confirmed(p, *repeat, budget))
    except OutOfTimeError:
        raise
    except GrundyError as error:
        return Verification(False, str(error))
    scope = f"all n >= 1, at p={p}"
    return Verification(True, None, "lights", scope, None, None, has_rules, "score", formula)


def _read(certificate: Mapping[str, Any]) -> tuple[int, str, tuple[int, int, int]]:
    version = certificate.get("version")
    if certificate.get("format") != "grundy certificate" or repr(version) != "1":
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


def _confirmed(p: int, step: int, period: int, rise: int, budget: Budget) -> Growth:
    scores = [sum(range(n + 1)) - n for n in range(1, p)]  # no block fits, so all lights stay on
    for k, values in enumerate(islice(_steps(p), step + period + 1)):
        budget.tick("checking the sweep", k, step + period)
        scores.append(int(values.flat[0]))
        if k == step:
            earlier = values
    if not np.array_equal(values, earlier + rise):
        raise GrundyError(f"step {step + period} of the sweep is not step {step} plus {rise}")
    return Growth(tuple(scores[:-1]), period, rise)


def _compare(formula: str, p: int, growth: Growth) -> None:
    claim = statement(formula, p)
    for n, score in enumerate(growth.values, 1):
        if claim.value([n]) != score:
            raise GrundyError(f"the formula fails at n={n}, where the score is {score}")
    differs = differs_from(claim, growth, len(growth.values) + 1)
    if differs is None or not is_linear(differs):
        raise GrundyError("the formula must be linear in n and its remainders")
    if (late := least_solution(differs, "n")) is not None:
        raise GrundyError(f"the formula fails at n={late}, where the score is {growth.at(late)}")
