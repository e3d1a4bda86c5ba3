"""From a game to the instance of its family, and the jobs on such instances."""

from collections.abc import Iterator, Mapping
from typing import Any

from grundy.errors import GrundyError, RulesError, read_whole, shorten
from grundy.limits.budget import Budget
from grundy.results.claim_check import Check
from grundy.results.export import Export
from grundy.results.result import Result
from grundy.results.verification import Verification
from grundy.rules.definition import Game, Where, suggest
from grundy.rules.instances import Instance, Question
from grundy.rules.runner import error_place
from grundy.rules.watchdog import watching

__all__ = [
    "checking",
    "exporting",
    "instance_of",
    "refuse_options",
    "solving",
    "verifying",
]

MAX_RUNS = 10**10


def refuse_options(game: Game, question: Question, allowed: tuple[str, ...]) -> None:
    asked = {
        "at": bool(question.at),
        "values": question.values,
        "method": question.method is not None,
        "runs": question.runs is not None,
        "seed": question.seed is not None,
        "moves": question.moves,
        "length": question.length,
        "where": bool(game.wheres),
    }
    for option, is_given in asked.items():
        if is_given and option not in allowed:
            raise GrundyError(f"--{option} does not apply to {game.name}")


def _posed(game: Game) -> Instance:
    if game.family == "chance":
        from grundy.families.chance.chance_rules import ChanceRules

        return ChanceRules(game)
    code, constants = game.function.__code__, game.constants
    try:
        instance = game.function(**constants)
    except (Exception, SystemExit) as error:
        place = error_place(error, code.co_filename, code.co_firstlineno)
        if not isinstance(error, GrundyError):
            if game.is_built_in:
                raise
            raise RulesError(f"{place}: the rules raised {type(error).__name__}: {error}") from None
        raise error if game.is_built_in else RulesError(f"{place}: {error}") from None
    if not isinstance(instance, Instance):
        raise RulesError(
            f"{game.place}: {game.name} has no position, so it must return a game of "
            f"grundy.families, not {shorten(instance)}"
        )
    return instance


def instance_of(game: Game, question: Question) -> Instance:
    instance = _posed(game)
    allowed = (*instance._options, "method") if instance._methods else instance._options
    refuse_options(game, question, allowed)
    if (method := question.method) not in (None, *instance._methods):
        raise GrundyError(
            f"the method for {game.name} is {' or '.join(instance._methods)}, "
            f"not {shorten(method)}{suggest(str(method), instance._methods)}"
        )
    for name, least, most in (("runs", 2, MAX_RUNS), ("seed", 0, 2**63 - 1)):
        if (value := getattr(question, name)) is not None:
            read_whole(value, f"--{name}", least, most)
    return instance


def solving(game: Game, question: Question, budget: Budget) -> Iterator[Result]:
    with watching(budget):
        yield from instance_of(game, question)._solve(question, budget)


def checking(game: Game, claim: Where, is_value: bool, budget: Budget) -> Iterator[Check]:
    with watching(budget):
        yield from instance_of(game, question := Question(game.name))._check(
            question, claim, is_value, budget
        )


def exporting(game: Game, to: str, budget: Budget) -> Iterator[Export]:
    with watching(budget):
        yield from instance_of(game, question := Question(game.name))._export(question, to, budget)


def verifying(
    certificate: Mapping[str, Any], rules: Game | None, budget: Budget
) -> Iterator[Verification]:
    """Check a certificate that names its `family`."""
    if certificate["family"] == "lights":
        from grundy.families.lights import Lights
        from grundy.families.lights.lights_verifier import verify_lights

        instance = None if rules is None or rules.family != "posed" else _posed(rules)
        p = instance.p if isinstance(instance, Lights) else None
        yield verify_lights(certificate, p, rules is not None, budget)
    else:
        raise GrundyError(
            f"the certificate is of the family {shorten(certificate['family'])}, "
            "which this version of grundy does not know"
        )
