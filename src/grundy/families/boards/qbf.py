"""Deciding the encoding: with DepQBF if it is on the PATH, and otherwise with Z3."""

import math
import shutil
import subprocess
from collections.abc import Sequence

from grundy.errors import GrundyError
from grundy.families.boards.encoding import Formula, encoded, require_no_avoidance
from grundy.families.boards.position import Position, Reply
from grundy.limits.budget import Budget, OutOfTimeError

__all__ = ["Quantified"]

TRUE, FALSE = 10, 20  # the exit codes of QDIMACS solvers


class Quantified:
    """Answers `forces` with one formula for each first move that it has to try."""

    def __init__(self, position: Position, openings: Sequence[int], budget: Budget) -> None:
        require_no_avoidance(position)
        self._position, self._openings, self._budget = position, openings, budget
        self._program = shutil.which("depqbf")
        self.name = f"QBF with {'DepQBF' if self._program else 'Z3'}"

    def allow(self, work: int) -> None:
        """A solver cannot resume, so each question runs to its end."""

    def forces(self, attacker: int, limit: int) -> Reply:
        is_ours = self._position.turns[0] == attacker
        for cell in self._openings:
            self._budget.check()
            formula = encoded(self._position, attacker, limit, 1 << cell)
            if self._is_true(formula) == is_ours:
                return Reply(is_ours, cell)
        return Reply(not is_ours)

    def _is_true(self, formula: Formula) -> bool:
        seconds = None if math.isinf(self._budget.seconds) else max(self._budget.seconds, 0.001)
        if self._program:
            return _by_program(self._program, formula, seconds)
        return _by_z3(formula, seconds)


def _by_program(program: str, formula: Formula, seconds: float | None) -> bool:
    try:
        ended = subprocess.run(
            [program], input=formula.qdimacs().encode(), capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise OutOfTimeError("the time ran out") from None
    except OSError as error:
        raise GrundyError(f"{program} cannot be run: {error.strerror}") from None
    if ended.returncode not in (TRUE, FALSE):
        said = ended.stderr.decode(errors="replace").strip()[:200]
        raise GrundyError(f"{program} gave no answer (exit code {ended.returncode}): {said}")
    return ended.returncode == TRUE


def _by_z3(formula: Formula, seconds: float | None) -> bool:
    import z3

    def either(clause: tuple[int, ...]) -> str:
        return f"(or {' '.join(f'v{n}' if n > 0 else f'(not v{-n})' for n in clause)})"

    prefix = "".join(
        f"({'exists' if kind == 'e' else 'forall'} ({''.join(f'(v{n} Bool)' for n in block)}) "
        for kind, block in formula.blocks
    )
    matrix = f"(and {' '.join(map(either, formula.clauses))})"
    solver = z3.Tactic("qsat").solver()
    if seconds is not None:
        solver.set(timeout=min(math.ceil(1000 * seconds), 2**31 - 1))
    solver.from_string(f"(assert {prefix}{matrix}{')' * len(formula.blocks)})")
    if (verdict := solver.check()) == z3.unknown:
        if (reason := solver.reason_unknown()) in ("timeout", "canceled"):
            raise OutOfTimeError("the time ran out")
        raise GrundyError(f"Z3 gave no answer ({reason}); install DepQBF, or solve by search")
    return bool(verdict == z3.sat)
