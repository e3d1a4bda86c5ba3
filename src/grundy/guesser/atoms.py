"""A pool of simple tests, each with the set of points that pass it, packed 64 to a word."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from grundy.guesser.features import Feature, digits
from grundy.logic.conditions import among, ge, negate
from grundy.logic.terms import Expr

__all__ = ["Atom", "Bits", "Pool", "count", "pack"]

Bits: TypeAlias = NDArray[np.uint64]

SMALL_CONSTANT = 4
MAX_LISTED = 12


def pack(masks: NDArray[np.bool_]) -> Bits:
    packed = np.packbits(masks, axis=-1)
    padded = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8) * 8), dtype=np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


def count(bits: Bits) -> int:
    return int(np.bitwise_count(bits).sum())


class Atom(NamedTuple):
    """A test of one feature: ">=" or "<=" one value, or "in" or "not in" several."""

    feature: int
    op: str
    values: tuple[int, ...]


class Pool:
    def __init__(self, features: Sequence[Feature], constants: set[int]) -> None:
        self.features, self.size = features, len(features[0].values)
        self.atoms: list[Atom] = []
        blocks, listed = [], []
        for number, feature in enumerate(features):
            tested = np.array(self._tested(feature, constants))
            singles = (
                tested if feature.modulus or feature.cost < 3.5 else tested[np.abs(tested) <= 2]
            )
            cuts = tested[:-1] if feature.modulus != 2 else tested[:0]
            equal, below = (
                pack(feature.values == singles[:, None]),
                pack(feature.values <= cuts[:, None]),
            )
            listed.append(range(len(self.atoms), len(self.atoms) + len(singles)))
            blocks += [equal, ~equal, below, ~below]
            for op, numbers in (
                ("in", singles),
                ("not in", singles),
                ("<=", cuts),
                (">=", cuts + 1),
            ):
                self.atoms += [Atom(number, op, (value,)) for value in numbers.tolist()]
        self.words = np.ascontiguousarray(np.concatenate(blocks).T)  # word by atom
        self.costs = np.array([self.cost(atom) for atom in self.atoms])
        self._rows = {atom: row for row, atom in enumerate(self.atoms)}
        self._listed = [
            rows for rows, f in zip(listed, features, strict=True) if f.modulus > 3 or f.cost == 1
        ]
        self._ordered = [i for i, f in enumerate(features) if not f.modulus and f.cost < 4.5]
        self._matrix = (
            np.array([features[i].values for i in self._ordered]).reshape(-1, self.size).T.copy()
        )

    @staticmethod
    def _tested(feature: Feature, constants: set[int]) -> list[int]:
        if feature.modulus:
            return list(range(feature.modulus))
        low, high = int(feature.values.min()), int(feature.values.max())
        reach = SMALL_CONSTANT * (6 if feature.cost == 1 else 2 if feature.cost < 2.6 else 1)
        hinted = (
            {s * c + d for c in constants for s in (1, -1) for d in (-1, 0, 1)}
            if feature.cost < 3.5
            else set()
        )
        return sorted(c for c in {*range(-reach, reach + 1), *hinted, low} if low <= c <= high)

    def cost(self, atom: Atom) -> float:
        feature = self.features[atom.feature]
        if feature.modulus:
            listed = min(len(atom.values), feature.modulus - len(atom.values))
            return (
                feature.cost
                + 0.4
                + 0.6 * listed
                + 0.1 * digits(feature.modulus)
                + 0.01 * (atom.op != "in")
            )
        return (
            feature.cost
            + 0.4
            + sum(0.6 + digits(value) for value in atom.values)
            + 0.1 * ("in" in atom.op)
        )

    def bits(self, atom: Atom) -> Bits:
        if atom in self._rows:
            return self.words[:, self._rows[atom]]
        numbers = self.features[atom.feature].values
        if "in" in atom.op:
            return pack(np.isin(numbers, atom.values, invert=atom.op != "in"))
        return pack(numbers >= atom.values[0] if atom.op == ">=" else numbers <= atom.values[0])

    def condition(self, atom: Atom) -> Expr:
        term = self.features[atom.feature].term
        if "in" in atom.op:
            return among(term, atom.values) if atom.op == "in" else negate(among(term, atom.values))
        return ge(term, atom.values[0]) if atom.op == ">=" else ge(atom.values[0], term)

    def counts(self, points: Bits) -> NDArray[np.int32]:
        """Return how many of the points pass each atom."""
        used = np.flatnonzero(points)
        total: NDArray[np.int32] = np.bitwise_count(self.words[used] & points[used, None]).sum(
            axis=0, dtype=np.int32
        )
        return total

    def made_to_measure(
        self, good: Bits, bad: Bits, hits: NDArray[np.int32], misses: NDArray[np.int32]
    ) -> Iterator[tuple[Atom, int]]:
        """Yield atoms outside the pool that no bad point passes, with how many good ones do."""
        for rows in self._listed:
            clean = [row for row in rows if misses[row] == 0]
            useful = [row for row in clean if hits[row]]
            feature = self.atoms[rows[0]].feature if rows else 0
            if len(useful) > 1 and (self.features[feature].modulus or len(useful) <= MAX_LISTED):
                for some in (useful, clean) if self.features[feature].modulus else (useful,):
                    values = tuple(self.atoms[row].values[0] for row in some)
                    yield Atom(feature, "in", values), int(hits[useful].sum())
        inside, outside = (
            self._matrix[np.unpackbits(b.view(np.uint8), count=self.size).view(bool)]
            for b in (good, bad)
        )
        for op, sign in ((">=", 1), ("<=", -1)):
            edges = outside.max(axis=0) + 1 if sign > 0 else outside.min(axis=0) - 1
            passing = (inside >= edges if sign > 0 else inside <= edges).sum(axis=0)
            for column in np.argsort(-passing, kind="stable")[:2].tolist():
                if passing[column]:
                    yield (
                        Atom(self._ordered[column], op, (int(edges[column]),)),
                        int(passing[column]),
                    )
