"""A pool of simple tests, each with the set of points that pass it, packed 64 to a word."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from grundy.guesser.features import Feature, digits, listing_price
from grundy.limits.fuel import spend
from grundy.logic.conditions import among, ge, negate
from grundy.logic.terms import Expr, linear_parts

__all__ = ["Atom", "Bits", "Pool", "count", "pack"]

Bits: TypeAlias = NDArray[np.uint64]

SMALL_CONSTANT = 4
MAX_LISTED = 12
CACHED_WORDS = 1 << 16
ATOM_PRICE, WORD_PRICE = 3_000, 2
STEP_PRICE, ROW_PRICE = 400_000, 50  # of a step of the search, and of each atom that it weighs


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


@lru_cache(maxsize=1 << 14)
def _price(modulus: int, op: str, values: tuple[int, ...]) -> float:
    """Return what a test costs beside its feature."""
    if modulus:
        listed = min(len(values), modulus - len(values))
        return 0.4 + listing_price(modulus) * listed + (0 if op == "in" else 0.01)
    return 0.4 + sum(0.6 + digits(value) for value in values) + (0.1 if "in" in op else 0)


class Pool:
    def __init__(self, features: Sequence[Feature], constants: set[int]) -> None:
        self.features, self.size = features, len(features[0].values)
        self.atoms: list[Atom] = []
        blocks, listed, costs = [], [], []
        for number, feature in enumerate(features):
            tested = np.array(self._tested(feature, constants))
            singles = (
                tested if feature.modulus or feature.cost < 3.5 else tested[np.abs(tested) <= 2]
            )
            cuts = tested[:-1] if feature.modulus != 2 else tested[:0]
            equal = pack(feature.values == singles[:, None])
            below = pack(feature.values <= cuts[:, None])
            if feature.modulus > 3 or feature.cost == 1:
                listed.append((len(self.atoms), len(self.atoms) + len(singles)))
            blocks += [equal, ~equal, below, ~below]
            for op, numbers in (
                ("in", singles),
                ("not in", singles),
                ("<=", cuts),
                (">=", cuts + 1),
            ):
                self.atoms += [Atom(number, op, (value,)) for value in numbers.tolist()]
                costs += [
                    feature.cost + _price(feature.modulus, op, (v,)) for v in numbers.tolist()
                ]
        spend(len(self.atoms) * (ATOM_PRICE + self.size // 2))
        self.words = np.ascontiguousarray(np.concatenate(blocks).T)  # word by atom
        self.costs = np.array(costs)
        self._rows = {atom: row for row, atom in enumerate(self.atoms)}
        self._listed = np.array(listed, dtype=np.intp).reshape(-1, 2)
        self._ordered = [i for i, f in enumerate(features) if not f.modulus and f.cost < 4.5]
        matrix = np.array([features[i].values for i in self._ordered]).reshape(-1, self.size).T
        is_small = np.abs(matrix).max(initial=0) < 1 << 14
        self._matrix = np.ascontiguousarray(matrix, dtype=np.int16 if is_small else np.int64)

    @staticmethod
    def _tested(feature: Feature, constants: set[int]) -> list[int]:
        if feature.modulus:
            return list(range(feature.modulus))
        low, high = int(feature.values.min()), int(feature.values.max())
        reach = SMALL_CONSTANT * (6 if feature.cost == 1 else 2 if feature.cost < 2.6 else 1)
        reach = max([reach, *(2 * abs(w) for w in linear_parts(feature.term)[1].values())])
        hinted = (
            {s * c + d for c in constants for s in (1, -1) for d in (-1, 0, 1)}
            if feature.cost < 3.5
            else set()
        )
        return sorted(c for c in {*range(-reach, reach + 1), *hinted, low} if low <= c <= high)

    def cost(self, atom: Atom) -> float:
        feature = self.features[atom.feature]
        return feature.cost + _price(feature.modulus, atom.op, atom.values)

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
        total = np.zeros(len(self.atoms), dtype=np.int32)
        used = np.flatnonzero(points)
        spend(WORD_PRICE * len(used) * len(self.atoms))
        rows = max(1, CACHED_WORDS // len(self.atoms))
        for part in (used[first : first + rows] for first in range(0, len(used), rows)):
            words = self.words[part]
            words &= points[part, None]
            total += np.bitwise_count(words).sum(axis=0, dtype=np.uint16)
        return total

    def made_to_measure(
        self, good: Bits, bad: Bits, hits: NDArray[np.int32], misses: NDArray[np.int32]
    ) -> Iterator[tuple[Atom, int]]:
        """Yield atoms outside the pool that no bad point passes, with how many good ones do."""
        spend(STEP_PRICE + ROW_PRICE * len(self.atoms) + self._matrix.size // 2)
        is_clean = misses == 0
        before = np.concatenate([[0], np.cumsum(hits * is_clean)])
        kinds = np.concatenate([[0], np.cumsum(is_clean & (hits > 0))])
        starts, stops = self._listed.T
        totals, sizes = before[stops] - before[starts], kinds[stops] - kinds[starts]
        promise = np.where(sizes > 1, totals / (self.costs[starts] + 0.6 * sizes + 3) ** 0.6, 0)
        for best in np.argsort(-promise, kind="stable")[:3]:
            clean = [row for row in range(*self._listed[best]) if is_clean[row]]
            useful, feature = [row for row in clean if hits[row]], self.atoms[starts[best]].feature
            if promise[best] and (self.features[feature].modulus or len(useful) <= MAX_LISTED):
                for some in (useful, clean) if self.features[feature].modulus else (useful,):
                    yield (
                        Atom(feature, "in", tuple(self.atoms[row].values[0] for row in some)),
                        int(totals[best]),
                    )
        inside, outside = (
            self._matrix[np.unpackbits(b.view(np.uint8), count=self.size).view(bool)]
            for b in (good, bad)
        )
        for op, sign in ((">=", 1), ("<=", -1)):
            edges = outside.max(axis=0) + 1 if sign > 0 else outside.min(axis=0) - 1
            passes = inside >= edges if sign > 0 else inside <= edges
            passing = passes.view(np.uint8).sum(axis=0, dtype=np.int32)
            for column in np.argsort(-passing, kind="stable")[:2].tolist():
                if passing[column]:
                    yield (
                        Atom(self._ordered[column], op, (int(edges[column]),)),
                        int(passing[column]),
                    )
