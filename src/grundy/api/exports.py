"""`export`: a proved answer as a program, or as files for another tool."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from grundy.api import family_jobs as posing
from grundy.api import jobs
from grundy.api.game_names import GameLike, load
from grundy.errors import GrundyError, TooLargeError, shorten
from grundy.limits.budget import Budget
from grundy.limits.worker import supervise
from grundy.results.export import Export
from grundy.rules.definition import Game, Where
from grundy.rules.instances import Question
from grundy.rules.watchdog import watching

if TYPE_CHECKING:
    from grundy.kernel.arguments.scores.score_proof import ScoreProof
    from grundy.kernel.certificate import AnyProof

__all__ = ["export", "exporting"]

LANGUAGES = ("python", "cpp")


def export(
    game: GameLike,
    to: str,
    *,
    where: Where | None = None,
    timeout: float | None = 60,
    numeration: jobs.Named = None,
    words: str | Sequence[str] | None = None,
) -> Export:
    """Prove who wins, and return a solution in "python" or "cpp", the proof as files for "walnut",
    or its automaton for "dot".

    A solution prints one of `words` for a win, a loss and a draw: by default First, Second, Draw.
    Without a proof the result is false, and has the `reason`.

    >>> list(export("subtract:1,2", "cpp", words=("Alice", "Bob")).files)
    ['solution.cpp']
    """
    chosen = load(game).starting_where(where)
    return supervise(partial(exporting, chosen, to, numeration, words), timeout)


def exporting(
    game: Game, to: str, numeration: jobs.Named, words: str | Sequence[str] | None, budget: Budget
) -> Iterator[Export]:
    is_program = to in LANGUAGES
    if words is not None and not is_program:
        raise GrundyError(f"--words applies to {' and '.join(LANGUAGES)}, not to {shorten(to)}")
    if jobs.is_of_family(game, numeration) and game.family != "scores":
        yield from posing.exporting(game, to, budget)
    elif is_program:
        yield from _programs(game, to, numeration, words, budget)
    else:
        yield from _for_tools(game, to, numeration, budget)


def _for_tools(game: Game, to: str, numeration: jobs.Named, budget: Budget) -> Iterator[Export]:
    from grundy.induction.tool_files import FORMATS, exported
    from grundy.kernel.arguments.scores.score_proof import ScoreProof

    *others, last = LANGUAGES if game.family else [*LANGUAGES, *FORMATS]
    if game.family or to not in FORMATS:
        raise GrundyError(
            f"{game.name} is exported to {', '.join(others)} or {last}, not {shorten(to)}"
        )
    for proof, reason in _proofs(game, numeration, budget):
        yield Export(game.heading, to, {}, reason)
        if proof and not isinstance(proof, ScoreProof):
            yield (files := exported(proof, game.heading, to, budget))
            if files:
                return


def _programs(
    game: Game, to: str, numeration: jobs.Named, words: str | Sequence[str] | None, budget: Budget
) -> Iterator[Export]:
    """A program that runs an automaton stands until a later proof gives a formula."""
    from grundy.programs import plan_of, program_files, read_words

    printed, best = read_words(words), None
    for proof, reason in _proofs(game, numeration, budget):
        if proof is None:
            yield best or Export(game.heading, to, {}, reason)
            continue
        try:
            files = program_files(game, plan := plan_of(proof), to, printed)
        except TooLargeError as error:
            yield best or Export(game.heading, to, {}, f"it is proved, but {error}")
            continue
        yield (best := Export(game.heading, to, files))
        if not plan.automata:
            return


def _proofs(
    game: Game, numeration: jobs.Named, budget: Budget
) -> Iterator[tuple["AnyProof | ScoreProof | None", str]]:
    """Yield each proof as it is found, and meanwhile why there is none."""
    from grundy.engine.solve import solve_game
    from grundy.kernel.arguments.scores.score_proof import read_proof

    question = Question(game.name)
    if game.family:
        for result in posing.solving(game, question, budget):
            proof = read_proof(result.certificate) if result.certificate else None
            yield proof, result.reason or "its scores are only searched, one position at a time"
        return
    with watching(budget):
        for finding in solve_game(game, question, budget, jobs.system_of(numeration)):
            yield finding.proof, finding.solution.reason or "the time ran out"
