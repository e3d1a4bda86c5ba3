"""How far an answer or a claim can be trusted."""

import enum
from collections.abc import Mapping
from typing import Any

__all__ = ["Certificate", "Standing", "Verdict"]

Certificate = Mapping[str, Any]


class _Word(enum.StrEnum):
    def __repr__(self) -> str:
        return repr(self.value)


class Standing(_Word):
    """How much an answer can be trusted."""

    PROVED = "proved"  # for all sizes
    CONJECTURED = "conjectured"  # fits all that was computed
    COMPUTED = "computed"  # exact, on a stated range
    BOUNDED = "bounded"  # certainly between two numbers
    SIMULATED = "simulated"  # estimated from random plays


class Verdict(_Word):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
