"""The two kinds of numbers that the engines run on: floating point, and exact cyclotomic ones.

Both are held in NumPy arrays, so each engine is written once.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import fmpq, fmpq_poly, fmpz_poly
from numpy.typing import NDArray

__all__ = ["Array", "Cyclotomic", "Exact", "Floating", "Number", "Numbers"]

Array: TypeAlias = NDArray[Any]
Number: TypeAlias = Fraction | float


class Exact(NamedTuple):
    """The number (real + i imaginary) e^(2 pi i turn)."""

    real: Fraction
    imaginary: Fraction = Fraction(0)
    turn: Fraction = Fraction(0)


class Numbers(NamedTuple):
    """An array of `floats`. If it is known exactly, it is `exact` times the root of `weight`."""

    floats: Array
    exact: tuple[Exact, ...] | None = None
    weight: Fraction = Fraction(1)


class Floating:
    def array(self, numbers: Numbers) -> Array:
        return numbers.floats

    def conjugate(self, array: Array) -> Array:
        return array.conj()

    def reduced(self, array: Array) -> Array:
        return array

    def real(self, value: Any) -> Number | None:
        """Return a real number that is of the second degree in the state and in each strategy."""
        return float(value.real)


class Cyclotomic(Floating):
    """Polynomials in a root of unity, of an order that serves all of `parts`.

    Their weights are left out until `real`, so no square root is needed. A reduced polynomial is
    the only one for its number, and so is a constant exactly if that number is rational.
    """

    def __init__(self, parts: Iterable[Numbers]) -> None:
        listed = [*parts]
        entries = {entry for part in listed for entry in part.exact or ()}
        quarters = 4 if any(entry.imaginary for entry in entries) else 1
        self._order = math.lcm(quarters, *(entry.turn.denominator for entry in entries))
        self._modulus = fmpq_poly(fmpz_poly.cyclotomic(self._order))
        self._weight = math.prod(part.weight for part in listed)
        self._inverse = self._root(Fraction(-1, self._order))

    def _root(self, turn: Fraction) -> Any:
        return fmpq_poly([0] * (int(turn * self._order) % self._order) + [1])

    def array(self, numbers: Numbers) -> Array:
        assert numbers.exact is not None
        array = np.empty(len(numbers.exact), object)
        for place, (real, imaginary, turn) in enumerate(numbers.exact):
            array[place] = self._root(turn) * fmpq(*real.as_integer_ratio())
            if imaginary:
                turned = self._root(turn + Fraction(1, 4))
                array[place] += turned * fmpq(*imaginary.as_integer_ratio())
        return self.reduced(array.reshape(numbers.floats.shape))

    def conjugate(self, array: Array) -> Array:
        inverted = np.frompyfunc(lambda one: fmpq_poly(one)(self._inverse), 1, 1)
        return self.reduced(np.asarray(inverted(array)))

    def reduced(self, array: Array) -> Array:
        return np.asarray(np.frompyfunc(self._modulus.__rmod__, 1, 1)(array))

    def real(self, value: Any) -> Number | None:
        """The same, or None if it is irrational."""
        if (value := fmpq_poly(value) % self._modulus).degree() > 0:
            return None
        return Fraction(int(value[0].p), int(value[0].q)) * self._weight
