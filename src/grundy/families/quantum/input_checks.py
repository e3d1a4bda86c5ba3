"""Checking what users give: numbers, strategies and a state."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from numbers import Complex, Integral, Rational
from typing import Any, NamedTuple

import numpy as np

from grundy.errors import GrundyError, TooLargeError, shorten
from grundy.families.quantum.amplitudes import Array, Exact, Numbers
from grundy.rules.definition import suggest

__all__ = [
    "MAX_OUTCOMES",
    "State",
    "is_list",
    "read_numbers",
    "read_outcome",
    "read_state",
    "read_strategies",
    "shared_phase",
]

MAX_OUTCOMES = 1 << 20  # where each has to be listed
MOST_EXACT_AMPLITUDES = 4_096
EXACT_DECIMALS = 6
LARGEST = 1e100
UNITARY_WITHIN = 1e-4
NAMES = ("fourier", "identity")


class State(NamedTuple):
    """A sum of basis states: a row of `outcomes` for each of the `amplitudes`."""

    outcomes: Array
    amplitudes: Numbers


def is_list(value: Any) -> bool:
    is_array = isinstance(value, np.ndarray) and value.ndim > 0
    return is_array or (isinstance(value, Sequence) and not isinstance(value, str | bytes))


def _rational(value: Any) -> Fraction | None:
    """A float with few decimals means what it shows. Any other stands for an unknown number."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    shown = float(value)
    return Fraction(repr(shown)) if round(shown, EXACT_DECIMALS) == shown else None


def _exactly(entries: Array) -> tuple[Exact, ...] | None:
    exact = []
    for entry in entries.flat:
        if (real := _rational(entry.real)) is None or (imaginary := _rational(entry.imag)) is None:
            return None
        exact.append(Exact(real, imaginary))
    return tuple(exact)


def read_numbers(given: Any, what: str, *, is_real: bool = False) -> Numbers:
    if isinstance(given, np.ndarray) and given.dtype.kind in "iufc":
        entries = np.asarray(given)
    else:
        try:
            entries = np.array(given, object)
        except ValueError:
            raise GrundyError(f"{what} has rows of different lengths") from None
        for entry in (entry for entry in entries.flat if not isinstance(entry, Complex | np.bool_)):
            problem = "rows of different lengths" if is_list(entry) else shorten(entry)
            raise GrundyError(f"{what} must hold numbers, but has {problem}")
    with np.errstate(invalid="ignore"):
        if not np.all(abs(entries) < LARGEST):
            raise GrundyError(f"{what} must hold finite numbers, below {LARGEST:g} in size")
    floats = entries.astype(complex)
    if is_real and floats.imag.any():
        raise GrundyError(f"{what} must hold real numbers")
    if ((abs(floats) < 1 / LARGEST) & (entries != 0)).any():
        raise GrundyError(f"{what} has a number below {1 / LARGEST:g} in size that is not 0")
    exact = _exactly(entries) if is_real or floats.size <= MOST_EXACT_AMPLITUDES else None
    return Numbers(floats.real if is_real else floats, exact)


def _roots(powers: Array, order: int) -> Numbers:
    """Return these powers of the root of unity, over the square root of `order`."""
    turns = (Fraction(int(power) % order, order) for power in powers.flat)
    return Numbers(
        np.exp(2j * np.pi * (powers % order) / order) / order**0.5,
        tuple(Exact(Fraction(1), turn=turn) for turn in turns),
        Fraction(1, order),
    )


def _is_exactly_unitary(exact: Sequence[Exact], size: int) -> bool:
    real, imaginary, _ = np.array(exact, object).T.reshape(3, size, size)
    is_orthonormal = (real.T @ real + imaginary.T @ imaginary == np.eye(size, dtype=int)).all()
    return bool(is_orthonormal and (real.T @ imaginary == imaginary.T @ real).all())


def _strategy(given: Any, choices: int, what: str) -> Numbers:
    if isinstance(given, str):
        if given not in NAMES:
            raise GrundyError(
                f"{what} is {', '.join(NAMES)} or a matrix, not {shorten(given)}"
                + suggest(given, NAMES)
            )
        if given == "fourier":
            return _roots(np.outer(range(choices), range(choices)), choices)
        given = np.eye(choices, dtype=int)
    matrix = read_numbers(given, what)
    if (shape := matrix.floats.shape) != (choices, choices):
        found = " by ".join(map(str, shape)) if len(shape) > 1 else shorten(given)
        raise GrundyError(
            f"{what} must be a {choices} by {choices} matrix, as there are {choices} choices, "
            f"not {found}"
        )
    products = matrix.floats.conj().T @ matrix.floats
    errors = abs(products - np.eye(choices))
    if errors.max() > UNITARY_WITHIN:
        a, b = np.unravel_index(errors.argmax(), errors.shape)
        problem = (
            f"column {a + 1} has length {abs(products[a, a]) ** 0.5:.6g}, not 1"
            if a == b
            else f"columns {a + 1} and {b + 1} have a product of size {errors[a, b]:.6g}, not 0"
        )
        raise GrundyError(f"{what} is not unitary: {problem}")
    if matrix.exact and _is_exactly_unitary(matrix.exact, choices):
        return matrix
    left, _, right = np.linalg.svd(matrix.floats)
    return Numbers(left @ right)  # the nearest unitary


def read_strategies(given: Any, players: int, choices: int) -> list[Numbers]:
    """Read one strategy for all, or one for each player. Equal ones become the same object."""

    def is_strategy(part: Any) -> bool:
        return isinstance(part, str) or (is_list(part) and any(map(is_list, part)))

    if not (is_list(given) and any(map(is_strategy, given))):
        return [_strategy(given, choices, "the strategy")] * players
    if len(given) != players:
        raise GrundyError(f"there are {players} players, but strategies for {len(given)}")
    known: dict[Any, Numbers] = {}
    read = (
        _strategy(part, choices, f"the strategy of player {number}")
        for number, part in enumerate(given, 1)
    )
    return [known.setdefault(one.exact or one.floats.tobytes(), one) for one in read]


def read_outcome(given: Any, players: int, choices: int) -> tuple[int, ...]:
    is_listed = is_list(given) and len(given) == players
    if not (is_listed and all(isinstance(c, Integral) and 0 <= int(c) < choices for c in given)):
        raise GrundyError(
            f"an outcome has a choice from 0 to {choices - 1} for each of the {players} players, "
            f"not {shorten(given)}"
        )
    return tuple(map(int, given))


def shared_phase(phase: int, players: int, choices: int) -> State:
    """Return the sum of w^(k phase) |k k ... k>, where w is the root of unity."""
    each = np.arange(choices)
    return State(np.repeat(each[:, None], players, 1), _roots(each * (phase % choices), choices))


def read_state(given: Any, players: int, choices: int) -> State:
    """Read a dict from outcomes to amplitudes, or an array of all, and scale it to length 1."""
    if isinstance(given, Mapping):
        outcomes = np.array([read_outcome(key, players, choices) for key in given], int)
        floats, exact, _ = read_numbers([*given.values()], "the state")
        if floats.ndim != 1:
            raise GrundyError("the state must have one number for each outcome")
        kept = np.flatnonzero(floats)
        outcomes = outcomes[kept]
    else:
        if choices**players > MAX_OUTCOMES:
            raise TooLargeError(
                f"a state is an array for up to {MAX_OUTCOMES:,} outcomes; "
                "give a dict from outcomes to their amplitudes"
            )
        floats, exact, _ = read_numbers(given, "the state")
        if floats.shape not in ((choices,) * players, (choices**players,)):
            raise GrundyError(
                f"the state must be a dict from outcomes to amplitudes, or list all "
                f"{choices**players:,} amplitudes, not {shorten(given)}"
            )
        kept = np.flatnonzero(floats := floats.ravel())
        outcomes = np.stack(np.unravel_index(kept, (choices,) * players), 1)
    if not len(kept):
        raise GrundyError("the state needs an amplitude that is not 0")
    floats = floats[kept] / abs(floats).max()
    floats /= np.linalg.norm(floats)
    if exact is None:
        return State(outcomes, Numbers(floats))
    weight = Fraction(1) / sum(one.real**2 + one.imaginary**2 for one in (exact[k] for k in kept))
    return State(outcomes, Numbers(floats, tuple(exact[k] for k in kept), weight))
