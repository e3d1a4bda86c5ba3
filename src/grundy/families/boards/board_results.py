"""Solving a board, and putting what is known into words."""

from collections.abc import Iterator
from dataclasses import replace

from grundy.errors import counted
from grundy.families.boards.board_setup import BoardSetup
from grundy.families.boards.forced_wins import Engine, Knowledge, decide_winner, openings_of
from grundy.families.boards.position import BLACK, NAMES, WHITE
from grundy.families.boards.qbf import Quantified
from grundy.families.boards.symmetry import Symmetry, symmetry_of
from grundy.families.boards.win_search import Search
from grundy.limits.budget import Budget
from grundy.results.outcome import Outcome
from grundy.results.result import Result
from grundy.results.standing import Standing
from grundy.rules.instances import Question

__all__ = ["solve_board"]


def solve_board(board: BoardSetup, question: Question, budget: Budget) -> Iterator[Result]:
    position = board._position()
    symmetry = symmetry_of(position)
    openings = openings_of(position, symmetry)
    engine: Engine = (
        Quantified(position, openings, budget)
        if question.method == "qbf"
        else Search(position, symmetry, openings)
    )
    blank = Result(question.name, Standing.COMPUTED, engine.name, _scope(board), kind="winner")
    for owner in (BLACK, WHITE):
        if 0 in position.sets[owner]:
            over = Knowledge(winner=1 - owner if position.is_avoidance else owner, within=0)
            yield _result(blank, board, over, symmetry)
            return
    # Until a move is shown to matter, the opponent has no win to escape from, so any will do.
    any_move = openings[0] if position.turns else None
    for known in decide_winner(position, engine, budget):
        result = _result(blank, board, known, symmetry)
        cell = any_move if known.move is None else known.move
        if cell is not None and result.outcome in (Outcome.WIN, Outcome.DRAW):
            move = position.cells[cell]
            purpose = "wins" if result.outcome is Outcome.WIN else "holds the draw"
            line = f"{NAMES[board._starter]} {purpose} by starting with {move}"
            result = replace(result, move=move, _lines=(line, *result._lines))
        yield result


def _scope(board: BoardSetup) -> str:
    goal = "path" if board._neighbours else "set"
    stones, openings = sum(board._stones).bit_count(), board._first_moves
    parts = [
        counted(len(board._cells), "cell"),
        counted(len({*board._sets[BLACK], *board._sets[WHITE]}), goal),
    ]
    if stones:
        parts.append(counted(stones, "stone"))
    if openings != board._free:
        parts.append(counted(openings.bit_count(), "first move"))
    return f"{board._rule} with {', '.join(parts)} and {counted(len(board._turns), 'turn')}"


def _result(blank: Result, board: BoardSetup, known: Knowledge, symmetry: Symmetry) -> Result:
    if not known.is_complete:
        safe = known.earliest[0] - 1
    else:
        safe = len(board._turns) if known.within is None else max(known.within - 1, 0)
    details = {
        "depth": known.within if known.is_complete else None,
        "safe_turns": safe,
        "symmetries": symmetry.order,
        "transitive": symmetry.is_transitive,
    }
    is_notable = board._rule == "avoidance" and symmetry.is_transitive
    lines = ["the game is transitive: a symmetry takes any free cell to any other"]
    result = replace(blank, details=details, _lines=tuple(lines if is_notable else ()))
    too_soon = f"nobody can force a win within {counted(safe, 'turn')}"
    if known.winner is None and not known.is_complete:
        headline = f"the winner is not known; {too_soon}"
        for player in (BLACK, WHITE):
            if board._rule != "maker-breaker" and not known.open_limits[player]:
                headline += f", and {NAMES[player]} not at all"
        unknown = replace(result, standing=Standing.BOUNDED, outcome=Outcome.UNKNOWN)
        return replace(unknown, reason="the time ran out", _headline=headline)
    in_time = f" in {counted(safe, 'turn')}" if len(board._turns) < board._free.bit_count() else ""
    if known.winner is None and board._rule != "maker-breaker":
        headline = f"a draw; neither player can force a win{in_time}"
        return replace(result, value="draw", outcome=Outcome.DRAW, _headline=headline)

    winner = WHITE if known.winner is None else known.winner
    is_first = winner == board._starter
    who = f"{NAMES[winner]}, the {'first' if is_first else 'second'} player,"
    if known.within is None:
        goal = "join the borders" if board._neighbours else "complete a set"
        headline = f"{who} wins: Black cannot {goal}{in_time}"
    elif known.within == 0:
        headline = f"{NAMES[winner]} has already won"
    elif known.is_complete:
        headline = f"{who} wins in {counted(known.within, 'turn')}, and no sooner"
    else:
        headline = f"{who} wins within {counted(known.within, 'turn')}"
        result = replace(result, reason=f"the time ran out before the least depth; {too_soon}")
    outcome = Outcome.WIN if is_first else Outcome.LOSS
    return replace(result, value=NAMES[winner].lower(), outcome=outcome, _headline=headline)
