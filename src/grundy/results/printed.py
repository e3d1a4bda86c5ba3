"""What the text and the JSON of all results have in common."""

from collections.abc import Mapping
from typing import Any

from grundy.long_numbers import any_digits

__all__ = ["SHOWN_LINES", "Printed", "exact_json", "jsonable"]

SHOWN_LINES = 40  # of a list of cases or moves; the JSON has them all


class Printed:
    """A result that shows as its text at the prompt and in a notebook."""

    def __init_subclass__(cls) -> None:
        """Let each kind of result write out its numbers, however long they are."""
        for name in ("__str__", "to_json"):
            if name in vars(cls):
                setattr(cls, name, any_digits(vars(cls)[name]))

    def __repr__(self) -> str:
        return str(self)


def jsonable(value: Any) -> Any:
    """Return `value` as JSON holds it: fractions as text such as "5/8", collections as lists."""
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, tuple | list | range):
        return [jsonable(part) for part in value]
    if isinstance(value, Mapping):
        return {str(key): jsonable(part) for key, part in value.items()}
    if isinstance(value, set | frozenset):
        try:
            return jsonable(sorted(value))
        except TypeError:
            return jsonable(sorted(value, key=repr))
    return str(value)


def exact_json(value: Any) -> Any:
    """Return a value that may be a fraction as JSON holds it: an integer is then text too."""
    return str(value) if type(value) is int else jsonable(value)
