"""Deciding conditions on a word of any length and on places in it (Büchi's theorem for WS1S).

A column is one place, and the last column that is read is place 0. An unknown is the number of
columns from the first 1 of its track on. The cells are spelled in binary over further tracks; those
beyond what is written are 0. So every word over the tracks has a meaning, and any linear form of
unknowns and totals is a sum along the columns.
"""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce
from typing import NamedTuple, TypeAlias

from grundy.automata.automaton import Automaton
from grundy.automata.constructions import Allowance
from grundy.automata.numeration import BINARY
from grundy.automata.sets import Sets
from grundy.errors import NotAutomaticError
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, among, any_of, choose, eq, gt, modulus_of, negate
from grundy.logic.evaluation import Point
from grundy.logic.quantifiers import exists
from grundy.logic.substitution import BRANCHING, branches, replace, substitute
from grundy.logic.terms import Expr, Term, linear_parts, span, var

__all__ = ["Places", "Steps"]

MAX_STATES = 20_000
MAX_CONSTANT = 300
MAX_VALUES = 32
SLACK = 10  # how far a sum may stray past a constant and still come back
UNBOUNDED = "two counts or places that can lie far apart are compared"

Steps: TypeAlias = Sequence[Sequence[int]]
"""For each state of an automaton over symbols, the next state for each symbol."""
_Bounds: TypeAlias = tuple[int | None, int | None]


class _Table(NamedTuple):
    """Tracks that spell a term at each place, less `size` from `limit` on, and what ties them."""

    tracks: tuple[str, ...]
    limit: int
    definition: Automaton


def _number(bits: Sequence[int]) -> int:
    return reduce(lambda total, bit: 2 * total + bit, bits, 0)


def _moved(bounds: _Bounds, by: int, cap: int) -> _Bounds:
    """Add to a number of which only bounds are kept, and those only up to `cap`."""
    low, high = (None if end is None else end + by for end in bounds)
    return (
        None if low is None or low < -cap else min(low, cap),
        None if high is None or high > cap else max(high, -cap),
    )


class Places:
    """Its methods raise NotAutomaticError and TooLargeError. Each cell is below `letters`, or
    behaves as the last of them."""

    def __init__(self, letters: int, budget: Budget) -> None:
        self.sets = Sets(BINARY, Allowance(budget, MAX_STATES))
        self.letters = letters
        self._cells = tuple(f"cell bit {i}" for i in range((letters - 1).bit_length()))
        self._known: dict[Term, Automaton] = {}
        self._tables: dict[tuple[Expr, str], _Table] = {}
        self._names = (f"_loop_place{i}" for i in itertools.count())

    def holds(self, condition: Expr) -> Automaton:
        if not isinstance(condition, Term):
            return self.sets.constant(bool(condition))
        if condition not in self._known:
            self._known[condition] = self._built(condition)
        return self._known[condition]

    def any_of(self, parts: Iterable[Automaton]) -> Automaton:
        return reduce(self.sets.either, parts, self.sets.constant(False))

    def example(self, it: Automaton, length: str) -> tuple[list[int], Point] | None:
        """Return the cells and unknowns of a member with the fewest places; None if it is empty."""
        if (columns := it.word_with({})) is None:
            return None
        rows = {track: [column[i] for column in columns] for i, track in enumerate(it.tracks)}
        point = {track: _number(bits).bit_length() for track, bits in rows.items()}
        bits = [rows.get(track, [0] * len(columns))[::-1] for track in self._cells]
        cells = (_number([row[i] for row in bits]) for i in range(point.get(length, 0)))
        return [min(cell, self.letters - 1) for cell in cells], point

    def _built(self, it: Term) -> Automaton:
        sets, first = self.sets, it.args[0]
        match it.op:
            case "and":
                return sets.both(*map(self.holds, it.args))
            case "or":
                return self.any_of(map(self.holds, it.args))
            case "not":
                return sets.complement(self.holds(first))
            case "exists" if it.data[0] == 1:
                return sets.project(self.holds(first), it.data[1:])
            case "in" if isinstance(first, Term) and first.op == "cell":
                return self._at(self._cells, first.args[0], it.data)
            case "ge" | "in":
                by = modulus_of(first) if it.op == "in" else None
                form = first.args[0] if by and by > 0 and isinstance(first, Term) else first
                leaves = (leaf for leaf in linear_parts(form)[1] if leaf.op not in ("var", "total"))
                if (leaf := next(leaves, None)) is not None:
                    return self._split(it, leaf)
                return self._summed(it, form, by if form is not first else None)
        raise NotAutomaticError(f"no automaton reads `{it.op}`")

    def _split(self, atom: Term, leaf: Term) -> Automaton:
        """Return a comparison by the cases of something in it that is no sum along the columns."""

        def given(value: Expr) -> Expr:
            return replace(atom, {leaf: value})

        if leaf.op in BRANCHING:
            test, yes, no = branches(leaf)
            return self.holds(choose(test, given(yes), given(no)))
        if leaf.op == "cell" or 0 < (modulus_of(leaf) or 0) <= MAX_VALUES:
            values = range(modulus_of(leaf) or 1 << len(self._cells))
            return self.holds(any_of(all_of((among(leaf, [v]), given(v))) for v in values))
        if leaf.op != "first":
            raise NotAutomaticError("places are multiplied or divided")
        least, other = next(self._names), next(self._names)
        passes, also = (substitute(leaf.args[0], {leaf.data[0]: var(k)}) for k in (least, other))
        self._require_always(self.holds(exists([least], passes)))
        is_first = negate(exists([other], all_of((gt(var(least), var(other)), also))))
        return self.holds(exists([least], all_of((passes, is_first, given(var(least))))))

    def _require_always(self, it: Automaton) -> None:
        if not self.sets.complement(it).is_empty:
            raise NotAutomaticError("a loop over places may not end")

    def _at(self, tracks: Sequence[str], place: Expr, numbers: Collection[int]) -> Automaton:
        """Return where the tracks spell one of the numbers at a place. Below 0 they spell 0."""
        if not (isinstance(place, Term) and place.op == "var"):
            name = next(self._names)
            there = self.holds(eq(var(name), place)), self._at(tracks, var(name), numbers)
            below = self.holds(all_of((0 in numbers, gt(0, place))))
            return self.sets.either(self.sets.project(self.sets.both(*there), [name]), below)

        def step(state: tuple[bool, bool], mark: int, *bits: int) -> tuple[bool, bool]:
            is_past, fits = state  # the place is the last column before the first mark
            return (True, fits) if is_past or mark else (False, _number(bits) in numbers)

        return self.sets.remembered(
            ("at", tuple(numbers)),
            [place.data[0], *tracks],
            lambda plain: self.sets.reading(plain, (False, 0 in numbers), step, lambda it: it[1]),
        )

    def _table(self, term: Expr, counter: str) -> _Table:
        """The term must be 0 at all but finitely many places."""
        if (term, counter) not in self._tables:
            low, high = span(term)
            if low is None or high is None or high - low > MAX_VALUES or not low <= 0 <= high:
                raise NotAutomaticError("large numbers are added up along the word")
            name, width = next(self._names), (high - low).bit_length()
            tracks = tuple(f"{name} bit {i}" for i in range(width))
            differs = self.any_of(
                self.sets.both(
                    self.holds(eq(term, value)),
                    self.sets.complement(self._at(tracks, var(counter), [value % (1 << width)])),
                )
                for value in range(low, high + 1)
            )
            definition = self.sets.complement(self.sets.project(differs, [counter]))
            self._require_always(self.sets.project(definition, tracks))
            self._tables[term, counter] = _Table(tracks, high + 1, definition)
        return self._tables[term, counter]

    def _summed(self, atom: Term, form: Expr, by: int | None) -> Automaton:
        """Return a comparison, or with `by` a test of a remainder, of unknowns and totals."""
        constant, leaves = linear_parts(form)
        marks = {leaf.data[0]: weight for leaf, weight in leaves.items() if leaf.op == "var"}
        totals = [(self._total(leaf), w) for leaf, w in leaves.items() if leaf.op == "total"]
        wanted = [value - constant for value in atom.data or (0,)]
        if (cap := by or max(map(abs, wanted)) + SLACK) > MAX_CONSTANT:
            raise NotAutomaticError(f"a place is compared with a number above {MAX_CONSTANT}")

        def step(state: tuple[tuple[int, ...], _Bounds], *bits: int) -> tuple[object, _Bounds]:
            seen = tuple(map(max, state[0], bits))
            gain = sum(flag * weight for flag, weight in zip(seen, marks.values(), strict=True))
            rest = iter(bits[len(marks) :])
            for table, weight in totals:
                spelled = _number([next(rest) for _ in table.tracks])
                if spelled >= table.limit:  # two's complement
                    spelled -= 1 << len(table.tracks)
                gain += weight * spelled
            if by:
                return seen, (((state[1][0] or 0) + gain) % by,) * 2
            return seen, _moved(state[1], gain, cap)

        def verdict(low: int | None, high: int | None) -> bool | None:
            if by:
                return low in {value % by for value in wanted}
            if atom.op == "ge":
                is_below = high is not None and high < wanted[0]
                return True if low is not None and low >= wanted[0] else False if is_below else None
            if low is not None and low == high:
                return low in wanted
            are_outside = (
                (low is not None and value < low) or (high is not None and value > high)
                for value in wanted
            )
            return False if all(are_outside) else None

        def where(result: bool | None) -> Automaton:
            def build(plain: list[str]) -> Automaton:
                start = (0,) * len(marks), (0, 0)
                return self.sets.reading(plain, start, step, lambda it: verdict(*it[1]) is result)  # type: ignore[arg-type]

            shape = [(len(table.tracks), table.limit, weight) for table, weight in totals]
            key = (atom.op, by, *wanted, result, tuple(marks.values()), tuple(shape))
            tracks = [*marks, *(track for table, _ in totals for track in table.tracks)]
            found = self.sets.remembered(key, tracks, build)
            return reduce(self._without, (table for table, _ in totals), found)

        if not where(None).is_empty:
            raise NotAutomaticError(UNBOUNDED)
        return where(True)

    def _total(self, it: Term) -> _Table:
        if it.data[0] != "sum" or len(it.args) > 1:
            raise NotAutomaticError(f"the {it.data[0]} of numbers along the word is taken")
        return self._table(it.args[0], it.data[1])

    def _without(self, it: Automaton, table: _Table) -> Automaton:
        return self.sets.project(self.sets.both(it, table.definition), table.tracks)

    def reads(
        self, steps: Steps, ends: Collection[int], pieces: Sequence[Expr], counter: str
    ) -> Automaton:
        """Return where the steps lead from state 0 to one of the `ends`, on a word in pieces.

        A piece has one more than its symbol at each place of the counter, or 0 for no symbol.
        """
        later = {frozenset(ends): self.sets.constant(True)}
        for number, piece in reversed([*enumerate(pieces)]):
            table, earlier = self._table(piece, counter), dict[frozenset[int], Automaton]()
            for targets, when in later.items():
                for sources, run in self._runs(steps, targets, table, is_first=number == 0):
                    found = self.sets.both(when, self._without(run, table))
                    if not found.is_empty:
                        earlier[sources] = self.any_of(
                            [found, *filter(None, [earlier.get(sources)])]
                        )
            later = earlier
        return self.any_of(when for sources, when in later.items() if 0 in sources)

    def _runs(
        self, steps: Steps, targets: frozenset[int], table: _Table, *, is_first: bool
    ) -> Iterable[tuple[frozenset[int], Automaton]]:
        """Yield each set of states that a piece may lead into `targets`, with when it does."""
        if table.limit > len(steps[0]) + 1:
            raise NotAutomaticError("a move writes a letter that is not in the alphabet")
        reached = {targets: None}

        def step(later: frozenset[int], *bits: int) -> frozenset[int] | None:
            if (spelled := _number(bits)) == 0 or spelled >= table.limit:
                return None if spelled else later
            found = frozenset(i for i, row in enumerate(steps) if row[spelled - 1] in later)
            reached[found] = None
            return found

        def run(accept: Callable[[frozenset[int]], bool]) -> Automaton:
            return self.sets.reading(table.tracks, targets, step, accept)

        from_start = run(lambda sources: 0 in sources)
        if is_first:
            return [(frozenset([0]), from_start)]
        return [(sources, run(sources.__eq__)) for sources in [*reached]]
