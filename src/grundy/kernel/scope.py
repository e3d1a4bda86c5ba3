"""Words for the positions that a theorem covers."""

import re
from collections.abc import Mapping

from grundy.logic.term_printer import show
from grundy.logic.terms import Expr

__all__ = ["scope_of", "with_constants"]


def scope_of(position: tuple[str, ...], starts: Expr) -> str:
    names, text = ", ".join(position), show(starts)
    if starts is True:
        return f"all {names} >= 0"
    return f"all {text}" if re.fullmatch(rf"{names} >= \d+", text) else f"all {names} with {text}"


def with_constants(scope: str, constants: Mapping[str, str]) -> str:
    settings = ", ".join(f"{name}={value}" for name, value in constants.items())
    return f"{scope}, at {settings}" if settings else scope
