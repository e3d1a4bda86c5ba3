"""The one reader of what is typed as a value: in an option, a notation, a move or a cell."""

import ast
import re
import unicodedata
import warnings
from typing import Any

from grundy.errors import GrundyError, TooLargeError, shorten
from grundy.readers.brackets import mask_groups, mask_quotes, split_outside
from grundy.readers.calculator import Calculator, LimitError

__all__ = ["in_ascii", "read_coordinates", "read_integer", "read_value"]

_SIGNS = {
    **dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\uff0d", "-"),
    **dict.fromkeys("\u00d7\u00b7\u22c5", "*"),
    **dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060", ""),
    "\uff0c": ",",
    "\uff08": "(",
    "\uff09": ")",
    "\uff0b": "+",
    "\u2019": "'",
}
_NATURAL = re.compile(r"0|[1-9][0-9]{0,999}")
_NATURALS = re.compile(r"(\()?(?:N)(?:, ?(?:N))++(?(1)\))".replace("N", _NATURAL.pattern))
_THIN_GAP = re.compile(r"\d[\u00a0\u2009\u202f]\d{3}(?!\d)")
_POWER = re.compile(r"[\^\u00b2\u00b3\u00b9\u2070-\u207b]")
_WHOLE_WITH_EXPONENT = re.compile(r"(?<![\w.])[\d.]+[eE]\+?\d")
_LEADING_ZERO = re.compile(r"(?<![\w.])(?<![eE][-+])0\d")
_SIGN_AFTER_GAP = re.compile(r"[\d)]\s+[-+]\d")
_GAP = re.compile(r"(?<=[\d_])\s+(?=[\d_])")
_NAME = re.compile(r"(?:^\s*|[,;]\s*|(?<![\s,;])\s+)([^\W\d]\w*)\s*=(?!=)")


def in_ascii(text: str) -> str:
    """Return the text with the digits and signs of other scripts and of typeset text in ASCII."""
    if text.isascii():
        return text
    return "".join(
        letter if masked == "_" else _SIGNS.get(letter, str(unicodedata.decimal(letter, letter)))
        for letter, masked in zip(text, mask_quotes(text), strict=True)
    )


def _source(text: str, label: str, is_exact: bool) -> str:
    """Return the text as one line of Python, unless Python would read it unlike a person."""
    source = in_ascii(text).strip()
    bare = mask_quotes(source)
    if _POWER.search(bare) or (_WHOLE_WITH_EXPONENT.search(bare) and not is_exact):
        raise GrundyError(f"{label}: write powers with **, as in 10**18")
    if _LEADING_ZERO.search(bare):
        raise GrundyError(
            f"{label}: no number starts with 0, and commas part coordinates and members; "
            "write 1000 or 10**3"
        )
    if _THIN_GAP.search(bare):
        raise GrundyError(f"{label} may be one number or several; write 1000, or use commas")
    if "#" in bare:
        raise GrundyError(f"{label}: # is no part of a number")
    for gap in re.finditer(r"[^\S ]", bare):
        source = f"{source[: gap.start()]} {source[gap.end() :]}"
    return source


def _evaluated(source: str, label: str, is_exact: bool) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's advice is for programs
            tree = ast.parse(source, mode="eval").body
        return Calculator(source, is_exact).value(tree, {})
    except LimitError as error:
        raise TooLargeError(f"{label} is too large: {error}") from None
    except SyntaxError:
        number = "3/2" if is_exact else "10**18"
        raise GrundyError(
            f"{label} is not a number such as {number}, or a list such as (0,1),(2,3)"
        ) from None
    except NameError as error:
        raise GrundyError(f"{label} uses the unknown name {error}") from None
    except ZeroDivisionError:
        raise GrundyError(f"{label} divides by zero") from None
    except (RecursionError, MemoryError):
        raise GrundyError(f"{label} is too deeply nested") from None
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise GrundyError(f"{label} is not a number or a list: {error}") from None


def read_value(text: str, what: str, *, is_exact: bool = False) -> Any:
    """Return the value of a constant expression; `what` names it in messages.

    If it `is_exact`, then 3/2 and 0.1 are Fractions, and bare words are text.

    >>> read_value("3, 10**18", "--at")
    (3, 1000000000000000000)
    >>> read_value("(1/2, 0.1), (10**3, a1)", "--set", is_exact=True)
    ((Fraction(1, 2), Fraction(1, 10)), (1000, 'a1'))
    """
    if _NATURAL.fullmatch(text):
        return int(text)
    label = f"{what} {shorten(text)}"
    return _evaluated(_source(text, label, is_exact), label, is_exact)


def read_integer(text: str, what: str) -> int:
    value = read_value(text, what)
    if type(value) is not int:
        raise GrundyError(f"{what} {shorten(text)} is not a whole number such as 1000 or 10**3")
    return value


def read_coordinates(text: str, what: str, *, is_exact: bool = False) -> tuple[Any, dict[str, Any]]:
    """Return the unnamed part of a position, or (), and the values that are named.

    Spaces and semicolons may stand for commas, and sets are frozen.

    >>> read_coordinates("3 10**2, used={0}", "--at")
    ((3, 100), {'used': frozenset({0})})
    """
    if _NATURALS.fullmatch(text):  # by far the most usual, and it may be long
        return tuple(map(int, text.strip("()").split(","))), {}
    label = f"{what} {shorten(text)}"
    source = _source(text, label, is_exact)
    if re.match(r"\(\s*\w+\s*=", source) and not mask_groups(source).strip("_"):
        source = source[1:-1]  # as the parts of a sum are printed
    if _SIGN_AFTER_GAP.search(mask_quotes(source)):
        raise GrundyError(
            f"{label} may be a calculation or numbers with signs; "
            "write it without the space, or with a comma"
        )

    def value_of(part: str) -> Any:
        members = split_outside(part.strip(), r"\s*[,;]\s*")
        if all(map(_NATURAL.fullmatch, members)) and len(members) > 1:
            return tuple(map(int, members))
        spaced = (one for member in members for one in _spaced(member))
        return _frozen(_evaluated(",".join(spaced), label, is_exact))

    unnamed, *rest = split_outside(source, _NAME) if "=" in source else [source]
    names = [unicodedata.normalize("NFKC", name) for name in rest[::2]]  # as Python does
    if len({*names}) < len(names):
        raise GrundyError(f"{label} gives a name twice")
    named = dict(zip(names, map(value_of, rest[1::2]), strict=True))
    return (value_of(unnamed) if unnamed.strip() else ()), named


def _spaced(text: str) -> list[str]:
    """Split "3 10**2", and also "[3 4]", as NumPy prints it."""
    if re.fullmatch(r"[(\[{][\d\s]+[)\]}]", text):
        return _GAP.split(text)
    return split_outside(text, _GAP) if " " in text else [text]


def _frozen(value: Any) -> Any:
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, tuple | list):
        return type(value)(map(_frozen, value))
    return value
