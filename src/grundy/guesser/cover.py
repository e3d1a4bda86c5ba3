"""Covering the true points by conjunctions that no false point meets, by beam search."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from grundy.guesser.atoms import Atom, Bits, Pool, count, pack
from grundy.guesser.features import length
from grundy.limits.budget import Budget
from grundy.logic.arrays import Mask
from grundy.logic.conditions import all_of, any_of, conjuncts
from grundy.logic.terms import Expr

__all__ = ["cover"]

MAX_ATOMS = 7
SLACK = 1.5  # what tidying and factoring may win back
Clause: TypeAlias = tuple[Atom, ...]


class Found(NamedTuple):
    """A conjunction that no false point meets."""

    hits: int
    cost: float
    atoms: Clause

    @property
    def merit(self) -> float:
        return float(self.hits / (self.cost + 1) ** 0.6)


def cover(pool: Pool, labels: Mask, width: int, limit: float, budget: Budget) -> Expr | None:
    """Return a condition that holds at exactly the true points; None if it costs over `limit`."""
    search = _Search(pool, labels, width)
    clauses: list[Clause] = []
    left, spent = search.good, 0.0
    while left.any():
        budget.tick("guessing")
        if (found := search.best_clause(left)) is None:
            return None
        # Later clauses cover ever less for their cost, so this is about the least that is to come.
        if spent + found.cost * count(left) / found.hits > SLACK * limit:
            return None
        spent += found.cost
        clauses.append(found.atoms)
        left = left & ~search.passing(found.atoms)
    clauses = search.tidied(clauses)
    return _factored([conjuncts(all_of(map(pool.condition, sorted(clause)))) for clause in clauses])


class _Search:
    def __init__(self, pool: Pool, labels: Mask, width: int) -> None:
        self.pool, self.width = pool, width
        self.good, self.bad = pack(labels), pack(~labels)
        self._counted: dict[bytes, NDArray[np.int32]] = {}

    def _counts(self, points: Bits) -> NDArray[np.int32]:
        if (key := points.tobytes()) not in self._counted:
            self._counted[key] = self.pool.counts(points)
        return self._counted[key]

    def passing(self, atoms: Sequence[Atom]) -> Bits:
        return reduce(np.bitwise_and, map(self.pool.bits, atoms), self.good | self.bad)

    def cost(self, atoms: Sequence[Atom]) -> float:
        return sum(map(self.pool.cost, atoms))

    def best_clause(self, wanted: Bits) -> Found | None:
        """Return a clause that covers many of the wanted points for its cost."""
        beam: list[Clause] = [()]
        finished: list[Found] = []
        for _ in range(MAX_ATOMS):
            children: dict[bytes, tuple[float, Clause]] = {}
            for atoms in beam:
                closed, opened = self._extend(atoms, wanted)
                finished += closed
                for promise, child in opened:
                    key = (self.passing(child) & (wanted | self.bad)).tobytes()
                    children[key] = max(children.get(key, (promise, child)), (promise, child))
            best = max((found.merit for found in finished), default=0.0)
            ranked = (child for _, child in sorted(children.values(), reverse=True))
            hopeful = (
                c
                for c in ranked
                if Found(count(self.passing(c) & wanted), self.cost(c) + 2, c).merit > best
            )
            if not (beam := [child for child, _ in zip(hopeful, range(self.width), strict=False)]):
                break
        finished.sort(key=lambda found: -found.merit)
        polished = (self._polished(found, wanted) for found in finished[: 1 + self.width // 3])
        return max(polished, key=lambda found: found.merit, default=None)

    def _extend(
        self, atoms: Clause, wanted: Bits
    ) -> tuple[list[Found], list[tuple[float, Clause]]]:
        """Return the best ways to finish `atoms` with one more, and promising ways to go on."""
        pool, passing, cost = self.pool, self.passing(atoms), self.cost(atoms)
        good, bad = passing & wanted, passing & self.bad
        if not bad.any():
            return [Found(count(good), cost, atoms)], []
        hits, misses = self._counts(good), self._counts(bad)
        clean = np.flatnonzero((misses == 0) & (hits > 0))
        rows = [*clean[np.argsort(-hits[clean] / (cost + pool.costs[clean] + 1) ** 0.6)[:1]]]
        rows += [*clean[np.argsort(pool.costs[clean] - 100.0 * hits[clean])[:1]]]
        endings = [(pool.atoms[row], int(hits[row])) for row in rows]
        endings += pool.made_to_measure(good, bad, hits, misses)
        closed = [Found(n, cost + pool.cost(atom), (*atoms, atom)) for atom, n in endings]
        # FOIL's gain: the points kept, times how much purer they are than all points.
        base = np.log(count(wanted) / (count(wanted) + count(self.bad)))
        gains = (
            hits
            * (np.log((hits + 1e-9) / (hits + misses + 1e-9)) - base)
            / (cost + pool.costs + 1) ** 0.3
        )
        gains[(misses == 0) | (misses == count(bad))] = -np.inf
        opened: dict[int, int] = {}
        top = np.argpartition(-gains, min(12 * self.width, len(gains) - 1))[: 12 * self.width]
        for row in top[np.argsort(-gains[top], kind="stable")].tolist():
            if gains[row] > -np.inf and hits[row] and len(opened) < self.width:
                opened.setdefault(pool.atoms[row].feature * 2 + (pool.atoms[row].op == "<="), row)
        return closed, [(float(gains[row]), (*atoms, pool.atoms[row])) for row in opened.values()]

    def _variants(self, atoms: Clause, wanted: Bits) -> Iterator[Found]:
        """Yield the clause with each atom dropped or exchanged."""
        for i in range(len(atoms)):
            yield from self._extend(atoms[:i] + atoms[i + 1 :], wanted)[0]

    def _polished(self, found: Found, wanted: Bits) -> Found:
        while (
            best := max(self._variants(found.atoms, wanted), key=lambda f: f.merit, default=found)
        ).merit > found.merit + 1e-9:
            found = best
        return found

    def tidied(self, clauses: list[Clause]) -> list[Clause]:
        """Drop each clause that the others make needless, and cheapen the rest."""
        for _ in range(2):
            for clause in sorted(clauses, key=lambda atoms: count(self.passing(atoms) & self.good)):
                place = clauses.index(clause)
                others = clauses[:place] + clauses[place + 1 :]
                own = reduce(np.bitwise_and, (~self.passing(other) for other in others), self.good)
                if own.any():
                    others.insert(place, self._cheapened(clause, own))
                clauses = others
        return clauses

    def _cheapened(self, atoms: Clause, own: Bits) -> Clause:
        while True:
            enough = (found for found in self._variants(atoms, own) if found.hits == count(own))
            best = min(enough, key=lambda found: found.cost, default=None)
            if best is None or best.cost > self.cost(atoms) - 1e-9:
                return atoms
            atoms = best.atoms


def _factored(clauses: Sequence[Sequence[Expr]]) -> Expr:
    """Return the disjunction of the clauses, with shared tests drawn out."""
    flat = any_of(map(all_of, clauses))
    uses = Counter(part for clause in clauses for part in clause)
    shared = max(uses, key=lambda part: (uses[part] - 1) * length(part), default=None)
    if shared is None or uses[shared] < 2:
        return flat
    inside = _factored(
        [[p for p in clause if p != shared] for clause in clauses if shared in clause]
    )
    outside = _factored([clause for clause in clauses if shared not in clause])
    return min(flat, any_of((all_of((shared, inside)), outside)), key=length)
