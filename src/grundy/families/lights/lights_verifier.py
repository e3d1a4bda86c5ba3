"""`verify` for the lights."""

from collections.abc import Mapping
from typing import Any

from grundy.errors import GrundyError
from grundy.families.lights.claims import LightsProblem
from grundy.families.lights.repeat_argument import RepeatArgument
from grundy.kernel.theorem import Flaw, check
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.results.verification import Verification

__all__ = ["verify_lights"]


def verify_lights(
    certificate: Mapping[str, Any], rules_p: int | None, has_rules: bool, budget: Budget
) -> Verification:
    """Check the certificate; `rules_p` is the p of the given rules, if they are the lights."""
    try:
        argument = RepeatArgument.read(certificate)
        if has_rules and rules_p is None:
            raise GrundyError("the certificate is about the lights, but the rules are not")
        theorem = check(argument, budget, LightsProblem(rules_p, budget) if rules_p else None)
    except OutOfTimeError:
        raise
    except GrundyError as error:
        return Verification(False, str(error))
    if isinstance(theorem, Flaw):
        return Verification(False, str(theorem))
    return Verification(
        valid=True,
        game=argument.heading,
        scope=argument.scope,
        rules_compared=has_rules,
        kind="score",
        value=argument.formula,
        trusts=theorem.trusts,
    )
