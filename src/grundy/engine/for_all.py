"""Constants as inputs: one proof for all their values, or else one for each of a few."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from grundy.automata.numeration import Numeration
from grundy.engine.asked import Asked, read_question
from grundy.engine.findings import Finding
from grundy.engine.side_by_side import proved_values, sum_by_values
from grundy.engine.solve import answers, solve_game
from grundy.errors import GrundyError
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.portfolio.evidence import NOTHING
from grundy.portfolio.scheduler import LONG_SHOTS_LEFT
from grundy.results.answer import Answer
from grundy.results.outcome import Outcome
from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.definition import Game
from grundy.rules.instances import Question
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import State, Sum
from grundy.solver.tabulator import Tabulator
from grundy.solver.turns import measure

__all__ = ["solve_for_all", "with_named_constants"]

GENERAL_SHARE = 0.55
MAX_MEMBERS = 8
MEMBER_SECONDS = 8.0
MAX_FAILURES = 2


def with_named_constants(game: Game, question: Question) -> tuple[Game, Question]:
    """Leave unknown each constant that some position names, as in n=10,k=3."""

    def parts(at: Any) -> Sequence[Any]:
        return at.parts if isinstance(at, Sum) else [at]

    keys = (key for at in question.at for it in parts(at) if isinstance(it, dict) for key in it)
    declared = game.declared_constants
    names = [key for key in dict.fromkeys(keys) if key in declared and key not in game.free]
    if not names:
        return game, question
    wider, usual = game.for_all(*names), {**declared, **game.settings}
    if any(not isinstance(it, dict) for at in question.at for it in parts(at)):
        raise GrundyError(f"one position names {names[0]}, so each must name its coordinates")
    given = {name: usual[name] for name in names if type(usual[name]) is int}
    filled = [
        Sum(*(given | it for it in at.parts)) if isinstance(at, Sum) else given | at
        for at in question.at
    ]
    return wider, replace(question, at=filled)


def solve_for_all(
    game: Game, question: Question, budget: Budget, numeration: Numeration | None
) -> Iterator[Finding]:
    """Yield ever better findings for a game with `free` constants."""
    problem, latest = Problem(game, budget), None
    with suppress(OutOfTimeError):
        general = budget.within(budget.seconds * GENERAL_SHARE)
        for latest in solve_game(game, question, general, numeration):
            yield latest
    if latest is None:
        raise OutOfTimeError("the time ran out")
    known, own = [*latest.solution.positions], _OwnConstants(problem, question)
    waiting = {
        i: read_question(problem, given)
        for i, given in enumerate(question.at)
        if known[i].outcome is Outcome.UNKNOWN or known[i].standing is Standing.CONJECTURED
    }
    for done, i in enumerate(sorted(waiting, key=lambda i: measure(game, waiting[i].at))):
        share = budget.within(0.9 * budget.seconds / (len(waiting) - done))
        with suppress(OutOfTimeError):
            if found := own.answer(waiting[i], known[i], share):
                known[i] = found
                latest = latest._replace(solution=replace(latest.solution, positions=tuple(known)))
                yield latest
    if latest.solution.standing is not Standing.PROVED and not question.at:
        for members in _members(problem, question, budget, numeration):
            yield latest._replace(solution=_with_members(latest.solution, members))


class _OwnConstants:
    """Answers at positions from a proof for just their constants."""

    def __init__(self, problem: Problem, question: Question) -> None:
        self.problem, self.game, self.question = problem, problem.game, question
        self._own = len(self.game.position) - len(self.game.free)
        self._findings: dict[tuple[State, bool], Finding | None] = {}

    def answer(self, asked: Asked, general: Answer, budget: Budget) -> Answer | None:
        if isinstance(asked.at, Sum):
            found = self._of_sum(asked.at.parts, budget)
            if found and (self.question.moves or self.question.length):
                note = "moves are not counted where each part has a proof of its own"
                return replace(found, note="; ".join(filter(None, (found.note, note))))
            return found
        free, state = self._split(asked.at)
        if (finding := self._finding(free, self.question.values, budget)) is None:
            return None
        member = Tabulator(Problem(self._member(free), budget))
        *_, (found,) = answers(member, finding, [asked._replace(at=state)], self.question, budget)
        if found.standing is not Standing.PROVED:
            return None
        moves = found.moves and tuple(self._widened(move, free) for move in found.moves)
        move = self._widened(found.move, free)
        return replace(
            found, position=general.position, _place=general._place, move=move, moves=moves
        )

    def _widened(self, move: Any, free: State) -> Any:
        """Put the constants into a move that is written for a game that has them fixed."""
        if isinstance(move, dict):
            [(word, inner)] = move.items()
            parts = tuple(self._widened(it, free) for it in (inner if word == "sum" else [inner]))
            return {word: parts if word == "sum" else parts[0]}
        if not isinstance(move, tuple):
            return move
        is_bare = self._own == 1 and not (self.game.is_numeric or self.game.extras)
        return (move, *free) if is_bare else (*move[: self._own], *free, *move[self._own :])

    def _member(self, free: State) -> Game:
        return _fixed(self.game, dict(zip(self.game.free, free, strict=True)))

    def _of_sum(self, parts: Sequence[State], budget: Budget) -> Answer | None:
        proofs, split = [], [*map(self._split, parts)]
        for i, (free, _) in enumerate(split):
            share = budget.within(2 * budget.seconds / (len(parts) - i + 1))
            if (finding := self._finding(free, True, share)) is None or finding.proof is None:
                return None
            proofs.append(finding.proof)
        if not proofs or (values := proved_values(proofs, [it for _, it in split], budget)) is None:
            return None

        def lowered(place: int, value: int) -> Any:
            free, state = split[place]
            return self.problem.runner.with_free(proofs[place].lowered(state, value, budget), free)

        return sum_by_values(self.game, parts, values, proofs[0].theorem.standing, lowered)

    def _split(self, state: State) -> tuple[State, State]:
        size = len(self.game.position)
        return state[self._own : size], make_state([*state[: self._own], *state[size:]])

    def _finding(self, free: State, has_values: bool, budget: Budget) -> Finding | None:
        if (key := (free, has_values)) not in self._findings:
            self._findings[key] = None
            with suppress(GrundyError):
                question = Question(self.game.name, values=has_values)
                found = solve_game(self._member(free), question, budget)
                self._findings[key] = next((it for it in found if it.proof), None)
        return self._findings[key]


def _fixed(game: Game, constants: dict[str, int]) -> Game:
    return replace(game, free=()).using(**constants)


def _members(
    problem: Problem, question: Question, budget: Budget, numeration: Numeration | None
) -> Iterator[tuple[Result, ...]]:
    game, failures = problem.game, 0
    found: list[Result] = []
    values = sorted(itertools.product(range(1, 3 * MAX_MEMBERS), repeat=len(game.free)), key=sum)
    for chosen in values:
        if len(found) == MAX_MEMBERS or failures == MAX_FAILURES or budget.seconds < 1:
            return
        constants, member = dict(zip(game.free, chosen, strict=True)), None
        with suppress(GrundyError):  # these values are refused, or leave no start
            allowed = budget.within(min(MEMBER_SECONDS, 0.9 * budget.seconds))
            for member in solve_game(_fixed(game, constants), question, allowed, numeration):
                if member.proof:
                    break
        if member and member.solution.scope != NOTHING:
            failures = 0 if member.proof else failures + 1
            found.append(
                replace(member.solution, constants=constants, certificate=None, strategy=())
            )
            yield tuple(found)


def _with_members(general: Result, members: tuple[Result, ...]) -> Result:
    def named(it: Result) -> str:
        values = [*map(str, (it.constants or {}).values())]
        return values[0] if len(values) == 1 else f"({', '.join(values)})"

    names = ", ".join(members[0].constants or ())
    proved = ", ".join(named(it) for it in members if it.standing is Standing.PROVED)
    why = str(general.reason).replace(LONG_SHOTS_LEFT, "`check` can try a formula of your own")
    reason = f"{why}; taken one at a time, it is proved " + (
        f"for {names} = {proved}" if proved else f"for no {names} that was tried"
    )
    return replace(general, members=members, reason=reason)
