"""Any game in which a leader chooses bits and a follower replies with bits, by search."""

import math
import numbers
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, product
from typing import Any, NamedTuple, TypeAlias

from grundy.errors import GrundyError, RulesError, TooLargeError, shorten
from grundy.limits.budget import Budget
from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.instances import Instance, Question
from grundy.rules.runner import error_place

__all__ = ["METHOD", "LeaderFollower", "Line", "improvements"]

Bits: TypeAlias = tuple[int, ...]
MAX_BITS = 24
KEPT_REPLIES = 32
METHOD = "search with cut-offs"


class Line(NamedTuple):
    """A choice of the leader's, a best reply to it, and their score."""

    value: Any
    leader: Bits
    follower: Bits


@dataclass(frozen=True)
class LeaderFollower(Instance):
    """The leader chooses `leader` bits; the follower sees them and chooses `follower` bits.

    The leader maximises `score(first, second)` of the two tuples, and the follower minimises it.

    >>> import grundy
    >>> grundy.solve(LeaderFollower(lambda a, b: 3 * sum(a) - 4 * a[0] * b[0], 2, 1)).value
    3
    """

    score: Callable[[Bits, Bits], Any]
    leader: int
    follower: int

    def __post_init__(self) -> None:
        if not callable(self.score):
            raise GrundyError(
                f"the score must be a function of two tuples, not {shorten(self.score)}"
            )
        for who, bits in (("leader", self.leader), ("follower", self.follower)):
            if type(bits) is not int or bits < 0:
                raise GrundyError(f"{who} must be a number of bits, not {shorten(bits)}")
            if bits > MAX_BITS:
                raise TooLargeError(f"the search takes up to {MAX_BITS} bits a player, not {bits}")

    def _solve(self, question: Question, budget: Budget) -> Iterator[Result]:
        def result(line: Line, standing: Standing, headline: str, **found: Any) -> Result:
            return Result(
                question.name,
                standing,
                METHOD,
                f"{self.leader} bits against {self.follower}",
                kind="score",
                move=line.leader,
                details={"leader": line.leader, "follower": line.follower},
                _headline=f"{headline} {line.value}",
                _lines=(
                    f"the leader chooses {line.leader}",
                    f"the follower replies {line.follower}",
                ),
                **found,
            )

        for line in improvements(self, budget):
            reason = "the time ran out before all of the leader's choices were tried"
            yield result(
                line, Standing.BOUNDED, "the score is at least", lower=line.value, reason=reason
            )
        yield result(line, Standing.COMPUTED, "the score is", value=line.value)

    def _scored(self, first: Bits, second: Bits) -> Any:
        try:
            value = self.score(first, second)
        except (Exception, SystemExit) as error:
            raise self._fault(
                first, second, f"raised {type(error).__name__}: {error}", error
            ) from None
        if type(value) is int or isinstance(value, Fraction):
            return value
        if isinstance(value, numbers.Integral):
            return int(value)
        if isinstance(value, numbers.Real) and math.isfinite(value):
            return float(value)
        raise self._fault(first, second, f"returned {shorten(value)}, not a finite number", None)

    def _fault(
        self, first: Bits, second: Bits, problem: str, error: BaseException | None
    ) -> RulesError:
        code = getattr(self.score, "__code__", None)
        place = code and error_place(error or Exception(), code.co_filename, code.co_firstlineno)
        message = f"at {first}, {second} the score {problem}"
        return RulesError(f"{place}: {message}" if place else message)


def improvements(game: LeaderFollower, budget: Budget) -> Iterator[Line]:
    """Yield ever better choices of the leader's, at least one; the last is the best.

    A choice is dropped at the first reply that holds it to the best score so far, and the replies
    that did so lately are tried first. A choice that is yielded has met every reply.
    """
    best: Line | None = None
    recent: list[Bits] = []
    scored, calls = game._scored, 0
    for done, first in enumerate(product((0, 1), repeat=game.leader)):
        least: Any = math.inf
        for second in chain(recent, product((0, 1), repeat=game.follower)):
            if (calls := calls + 1) % 1024 == 0:
                budget.tick("searching", done, 1 << game.leader)
            if (value := scored(first, second)) < least:
                least, reply = value, second
                if best and least <= best.value:
                    break
        else:
            yield (best := Line(least, first, reply))
        if recent[:1] != [reply]:
            recent = [reply, *(other for other in recent if other != reply)][:KEPT_REPLIES]
