"""From terms about places in the array of piles to terms about picked piles and totals.

A *layout* says in which order the picked piles stand, and between which of them others may lie. The
sizes of those gaps are natural unknowns. A term is kept only if it comes out the same whatever they
are, and if it treats every other pile alike wherever it lies. The cells of a `Row` are read in the
same way, except that none is known to be the least or the greatest.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from grundy.automata.elimination import simplified
from grundy.logic.arithmetic import add, ite, sub
from grundy.logic.conditions import all_of, eq, ge, gt
from grundy.logic.substitution import branches, rebuilt, slope, substitute
from grundy.logic.terms import Expr, Term, free_subterms, linear_parts, names_in, var
from grundy.model.folds import combined
from grundy.model.sequences import SIZE
from grundy.model.views.heaps import PILE, Fold, pick, tally

__all__ = ["AT_PLACE", "Layout", "UnevenError", "is_outside", "layouts"]

AT_PLACE = ("pile", "cell", "choice")
_GAP = "#gap"


class UnevenError(Exception):
    """The outcome depends on where a pile stands among the others."""


def _is_of_gaps(expr: Expr) -> bool:
    return all(atom.op == "var" and atom.key.startswith(_GAP) for atom in linear_parts(expr)[1])


class Layout:
    """`is_open[i]` tells whether other piles may lie before pick i; the last is for after all."""

    def __init__(self, is_open: Sequence[bool], ways: int) -> None:
        self.picks, self.ways = len(is_open) - 1, ways
        self.gaps: list[Expr] = [var(f"{_GAP}{i}") if flag else 0 for i, flag in enumerate(is_open)]
        self.tallies: dict[Fold, str] = {}
        self.choices: dict[int, str] = {}  # the counter that stands for a picked pile's own choice

    def place(self, number: int) -> Expr:
        return add(*self.gaps[: number + 1], number)

    @property
    def size(self) -> Expr:
        return self.place(self.picks)

    def tally(self, kind: str, terms: Sequence[Expr]) -> Expr:
        if not any(isinstance(gap, Term) for gap in self.gaps) or all(term == 0 for term in terms):
            return 0
        return self._named(Fold(kind, tuple(terms)))

    def _named(self, total: Fold) -> Term:
        return var(self.tallies.setdefault(total, tally(len(self.tallies))))

    @property
    def fact(self) -> Expr:
        """What the order of the piles says of the picks."""
        picks, own = [var(pick(i)) for i in range(self.picks)], [var(PILE)] * self.ways
        tests = [ge(high, low) for low, high in itertools.pairwise(picks)]
        opened = [i for i, gap in enumerate(self.gaps) if isinstance(gap, Term)]
        if not opened:
            others = self._named(Fold("sum", (1,) * self.ways))
            return all_of((*tests, eq(others)))
        if opened[0] > 0:
            least = self.tally("min", own)
            tests.append(ge(ite(eq(least), picks[opened[0] - 1], least), picks[opened[0] - 1]))
        if opened[-1] < self.picks:
            tests.append(ge(picks[opened[-1]], self.tally("max", own)))
        return all_of(tests)

    def read(self, expr: Expr) -> Expr:
        """Return a term in which places are given by gaps without them, or raise UnevenError."""
        found = self._visit(expr, None)
        opened = [gap for gap in self.gaps if isinstance(gap, Term) and gap.key in names_in(found)]
        if opened:
            others = sub(self.size, add(opened[0], self.picks))
            first = sub(self.tally("sum", [1] * self.ways), others)
            found = substitute(found, {opened[0].key: first})
        if any(name.startswith(_GAP) for name in names_in(found)):
            raise UnevenError
        return found

    def _visit(self, expr: Expr, other: tuple[Expr, int] | None) -> Expr:
        """`other` is the place of a pile that is not picked, with its choice."""
        if not isinstance(expr, Term) or expr.op == "var":
            return expr
        if expr == SIZE:
            return self.size
        if expr.op == "total" and other is None:
            kind, counter = expr.data
            picked, others = self.spread(counter, expr.args)
            return combined(
                kind, [*picked, self.tally(kind, [combined(kind, way) for way in others])]
            )
        if expr.op in AT_PLACE:
            return self._at(expr, self._visit(expr.args[-1], other), other)
        return self._decided(rebuilt(expr, [self._visit(arg, other) for arg in expr.args]))

    def _decided(self, expr: Expr) -> Expr:
        if not isinstance(expr, Term):
            return expr
        if expr.op == "ge" and _is_of_gaps(expr.args[0]):
            return simplified(expr)
        if expr.op == "in" and _is_of_gaps(form := expr.args[0]):
            sides = (simplified(test) for test in (gt(form, expr.data[-1]), gt(expr.data[0], form)))
            return False if any(side is True for side in sides) else expr
        if expr.op in ("min", "max", "abs") and all(map(_is_of_gaps, expr.args)):
            test, yes, no = branches(expr)
            tie = expr.op != "abs" and simplified(ge(no, yes) if expr.op == "max" else ge(yes, no))
            if (test := self._decided(test)) is True or test is False or tie is True:
                return self._decided(yes if test is True else no)
        return expr

    def _at(self, term: Term, place: Expr, other: tuple[Expr, int] | None) -> Expr:
        if other is not None and place == other[0]:
            return other[1] if term.op == "choice" else var(PILE)
        for i in range(self.picks):
            if place == self.place(i):
                return var(
                    self.choices.setdefault(i, f"#choice{i}") if term.op == "choice" else pick(i)
                )
        if term.op == "pile" and other is None and place in (0, sub(self.size, 1)):
            kind = "min" if place == 0 else "max"
            picks = [var(pick(i)) for i in range(self.picks)]
            return combined(kind, [*picks, self.tally(kind, [var(PILE)] * self.ways)])
        return var(f"{_GAP} {term.op} at {place!r}")  # refused, unless it does not matter

    def spread(
        self, counter: str, terms: Sequence[Expr]
    ) -> tuple[list[Expr], tuple[tuple[Expr, ...], ...]]:
        """Return what runs give at the picks, and at any other pile for each of its choices."""
        placed = [self._by_place(counter, term) for term in terms]

        def at(place: Expr) -> list[Expr]:
            return [self._visit(substitute(term, {counter: place}), None) for term in placed]

        beyond = var(f"{_GAP} beyond")
        seen = set(self._each_gap(counter, placed))
        is_even = len(seen) < 2 and not any(
            names_in(t) - {PILE} for one in seen for way in one for t in way
        )
        if not is_even or any(
            term != 0 for term in (*at(sub(-1, beyond)), *at(add(self.size, beyond)))
        ):
            raise UnevenError
        picked = [term for i in range(self.picks) for term in at(self.place(i))]
        return picked, seen.pop() if seen else ((),) * self.ways

    def _by_place(self, counter: str, term: Expr) -> Expr:
        """Let a run's counter be the place of its pile."""
        places = (t.args[-1] for t in free_subterms(term) if t.op in AT_PLACE)
        place = next((p for p in places if counter in names_in(p)), var(counter))
        weight, rest = slope(place, counter) or (0, 0)
        if abs(weight) != 1:
            raise UnevenError
        return substitute(
            term, {counter: sub(var(counter), rest) if weight > 0 else sub(rest, var(counter))}
        )

    def _each_gap(
        self, place: str, terms: Sequence[Expr]
    ) -> Iterator[tuple[tuple[Expr, ...], ...]]:
        whole = list(self.gaps)
        for i, gap in enumerate(whole):
            if isinstance(gap, Term):
                before = var(f"{_GAP} before")
                here, grown = add(*whole[:i], i, before), {gap.key: add(before, 1, gap)}
                self.gaps[i] = grown[gap.key]
                at = [substitute(substitute(term, grown), {place: here}) for term in terms]
                found = [
                    [self._visit(term, (here, way)) for term in at] for way in range(self.ways)
                ]
                self.gaps[i] = gap
                yield tuple(tuple(sorted((t for t in way if t != 0), key=repr)) for way in found)


def is_outside(place: Expr) -> bool:
    return f"{_GAP} outside" in " ".join(names_in(place))


def layouts(
    names: Sequence[str], first: int, last: int, ways: int
) -> Iterator[tuple[Layout, Mapping[str, Expr]]]:
    """Yield layouts with places for the unknowns that together cover every case.

    The `first` and `last` piles are picked too. A place may also lie outside the piles.
    """
    shapes = [[False] * (size + 1) for size in range(first + last)]
    shapes += [
        [False] * first + [True] * (free + 1) + [False] * last for free in range(len(names) + 1)
    ]
    for shape in shapes:
        needed = set(range(first, len(shape) - 1 - last)) if any(shape) else set()
        for numbers in itertools.product(range(-1, len(shape)), repeat=len(names)):
            if needed <= set(numbers):
                layout, places = Layout(shape, ways), {}
                for name, number in zip(names, numbers, strict=True):
                    beyond = var(f"{_GAP} outside{name}")
                    outside = sub(-1, beyond) if number < 0 else add(layout.size, beyond)
                    places[name] = layout.place(number) if 0 <= number < layout.picks else outside
                yield layout, places
