"""Printing a solution whose answers may still be on their way."""

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grundy.api.abridged import restored
from grundy.api.batches import Batch
from grundy.errors import GrundyError, counted
from grundy.results.result import Result

__all__ = ["AnswerList", "json_text"]


def json_text(result: Any) -> str:
    return json.dumps(result.to_json())


class AnswerList:
    """Keeps the latest solution. Once batches come, it is printed with its list left open.

    The batches go on from the first listed position, which follows `typed` others.
    """

    def __init__(self, typed: int, *, is_json: bool) -> None:
        self.solution: Result | None = None
        self.why = "the time ran out"  # if the last batch never comes
        self.is_begun = False
        self._typed, self._is_json = typed, is_json
        self._format = json_text if is_json else str
        self._separator = ", " if is_json else "\n"
        self._has_batches = self._is_whole = False
        self._listed = 0

    def take(self, result: Result | Batch) -> None:
        if isinstance(result, Result):
            self.solution = restored(result, self.solution)
            return
        self._has_batches, self._is_whole = True, result.is_last
        if result.lines:
            self._add(result.lines)
            self._listed += len(result.lines)

    def close(self) -> None:
        if not self._has_batches:
            print(self._format(self.solution))
        elif self._is_whole:
            self._end()
        else:
            self._begin()
            remark = (
                f"{self.why}: only the first {counted(self._listed, 'position')} of --at-file "
                "were answered, and all later ones are unknown"
            )
            self._end(cut_off=remark)
            if not self._is_json:
                print(remark)
            if self._is_json or not sys.stdout.isatty():
                print(f"grundy: {remark}", file=sys.stderr)

    def fail(self, error: GrundyError) -> None:
        self._end(error=str(error))
        print(f"grundy: {error}", file=sys.stderr)

    def _begin(self) -> None:
        if self.is_begun:
            return
        assert self.solution
        self.is_begun, self._listed = True, 1
        first = replace(self.solution, positions=self.solution.positions[: self._typed + 1])
        if self._is_json:
            fields = first.to_json()
            fields["positions"] = fields.pop("positions")  # now the last key
            sys.stdout.write(json.dumps(fields).removesuffix("]}"))
        else:
            sys.stdout.write(str(first))

    def _add(self, lines: Sequence[str]) -> None:
        self._begin()
        if lines:
            sys.stdout.write(self._separator + self._separator.join(lines))
            sys.stdout.flush()

    def _end(self, **keys: str) -> None:
        assert self.solution
        self._add([*map(self._format, self.solution.positions[self._typed + 1 :])])
        if self._is_json:
            sys.stdout.write("]" + (", " + json.dumps(keys)[1:] if keys else "}"))
        print()
