"""A proof, written for another tool."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grundy.results.printed import Printed

__all__ = ["Export"]


@dataclass(frozen=True, repr=False)
class Export(Printed):
    """A proof for another tool: the text of each file by its path, or the `reason` for none."""

    game: str
    to: str
    files: Mapping[str, str]
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.reason is None

    def __str__(self) -> str:
        if self.reason is not None:
            return f"{self.game}: nothing to export: {self.reason}"
        return "\n".join(
            [f"{self.game}: files for {self.to}:", *(f"  {path}" for path in self.files)]
        )

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "files": dict(self.files)}
