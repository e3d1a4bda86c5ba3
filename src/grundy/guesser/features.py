"""The numbers that a formula may test: small linear forms, and their remainders."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.limits.fuel import cached, spend
from grundy.logic.arithmetic import add, combine, in_order, mod, operation, sub
from grundy.logic.arrays import Columns, Mask, values
from grundy.logic.conditions import modulus_of, runs
from grundy.logic.terms import Expr, Term, linear_parts, names_in, subterms, var

__all__ = ["Basis", "Feature", "bases", "digits", "features", "length", "listing_price"]

MAX_MODULUS = 256
SIGNIFICANT = 5.0
HINTED_COST = 3.2
MODULI_PRICE, POINT_PRICE = 500_000, 400


class Feature(NamedTuple):
    term: Expr
    values: NDArray[np.int64]
    cost: float
    modulus: int = 0


class Basis(NamedTuple):
    """Coordinates to work in. Those of `group`, in which the labels are symmetric, are sorted."""

    axes: tuple[Expr, ...]
    group: tuple[str, ...] = ()


@lru_cache(maxsize=1 << 14)
def length(expr: Expr) -> float:
    """Return about how many words it takes to read `expr`."""
    if not isinstance(expr, Term):
        return 0.0
    if expr.op == "var":
        return 1.0
    inner = sum(map(length, expr.args))
    if expr.op == "sum":
        return (
            inner
            + sum(0.3 + 0.2 * min(abs(w), 4) for w in expr.data[1:] if abs(w) > 1)
            + digits(expr.data[0])
        )
    if expr.op == "in":
        listed = min(len(expr.data), (modulus_of(expr.args[0]) or 1 << 62) - len(expr.data))
        price = listing_price(modulus_of(expr.args[0]) or 0)
        return (
            inner + 0.4 + price * min(listed, 3 * len(runs(expr.data))) + digits(expr.data[0]) / 2
        )
    if by := modulus_of(expr):
        return inner + 0.7 + digits(by // 6)
    if expr.op in ("min", "max"):
        return 0.5 + inner * 0.6
    return inner + {"ge": 1.0, "mod": 0.7, "div": 1.0, "abs": 0.5, "ite": 1.0}.get(expr.op, 0.0)


@lru_cache(maxsize=1 << 10)
def digits(constant: int) -> float:
    """Return the price of a constant: large ones are more often accidents of the table's edge."""
    return 0.25 * math.log2(1 + abs(constant))


def listing_price(modulus: int) -> float:
    """Return the price of naming one value: among many remainders, a few fit anything."""
    return 0.6 + digits(modulus // 8)


def bases(columns: Columns, labels: Mask) -> Iterator[Basis]:
    """Yield the plain coordinates, then sorted ones if the labels are symmetric in two or three."""
    names = tuple(columns)
    yield Basis(tuple(map(var, names)))
    points = list(zip(*(column.tolist() for column in columns.values()), strict=True))
    spend(POINT_PRICE * len(points) * len(names) ** 2)
    label_of = dict(zip(points, labels.tolist(), strict=True))

    def is_symmetric(i: int, j: int) -> bool:
        order = [{i: j, j: i}.get(axis, axis) for axis in range(len(names))]
        mirrored = [
            (label_of.get(tuple(p[a] for a in order)), label)
            for p, label in label_of.items()
            if p[i] != p[j]
        ]
        return any(a is not None for a, _ in mirrored) and all(a in (None, b) for a, b in mirrored)

    pairs = [pair for pair in itertools.combinations(range(len(names)), 2) if is_symmetric(*pair)]
    if pairs:
        group = sorted({axis for pair in pairs if pairs[0][0] in pair for axis in pair})[:4]
        members = [var(names[axis]) for axis in group]
        ranked = in_order(members)
        if len(members) == 3:
            ranked[1] = sub(add(*members), add(ranked[0], ranked[2]))
        others = (var(name) for axis, name in enumerate(names) if axis not in group)
        yield Basis((*ranked, *others), tuple(names[axis] for axis in group))


def _weights(size: int, *, is_wide: bool) -> Iterator[tuple[int, ...]]:
    largest = {2: 5, 3: 3, 4: 2}.get(size, 1) if is_wide else 1
    for count in range(1, size + 1):
        if count > (4 if is_wide else 3) and count < size:
            continue
        top = max(largest, 2) if count == 2 and is_wide else 1 if count > 3 else largest
        choices = [w for w in range(-top, top + 1) if w] if count <= 4 else [1]
        for axes in itertools.combinations(range(size), count):
            for weights in itertools.product(choices, repeat=count):
                if weights[0] > 0 and math.gcd(*weights) == 1:
                    yield tuple(
                        dict(zip(axes, weights, strict=True)).get(a, 0) for a in range(size)
                    )


@cached(16)
def _forms(basis: Basis, *, is_wide: bool) -> list[Expr]:
    forms = []
    for weights in _weights(len(basis.axes), is_wide=is_wide):
        form = combine(zip(basis.axes, weights, strict=True))
        if len(basis.group) == 2 and abs(weights[0]) == abs(weights[1]):
            a, b = map(var, basis.group)
            pair = add(a, b) if weights[0] == weights[1] else operation("abs", sub(a, b))
            form = combine(((pair, weights[1]), *zip(basis.axes[2:], weights[2:], strict=True)))
        forms.append(form)
    plain = [axis for axis in basis.axes if isinstance(axis, Term) and axis.op == "var"]
    gaps = [operation("abs", sub(a, b)) for a, b in itertools.combinations(plain, 2)]
    if is_wide:
        ends = [
            operation(op, *pair)
            for pair in itertools.combinations(plain, 2)
            for op in ("min", "max")
        ]
        gaps += ends + [
            sub(end, other)
            for end in (*gaps, *ends)
            for other in plain
            if not other.names & names_in(end)
        ]
    forms += gaps
    if len(basis.group) > 2:
        odd = add(*(mod(var(name), 2) for name in basis.group))
        least, greatest = basis.axes[0], basis.axes[len(basis.group) - 1]
        forms += [odd, sub(odd, mod(least, 2)), sub(odd, mod(greatest, 2))]
    return forms


_remainder = cached(1 << 12)(mod)


def _moduli(numbers: NDArray[np.int64], labels: Mask) -> list[tuple[float, int]]:
    """Return (significance, m) for each m whose remainders tell more than its divisors' do."""
    spend(MODULI_PRICE)
    distinct, places = np.unique(numbers, return_inverse=True)
    totals, hits = (np.bincount(places, w)[: 2 * MAX_MODULUS] for w in (None, labels))
    moduli = np.arange(1, min(MAX_MODULUS, len(totals) // 2) + 1)[:, None]
    if len(moduli) < 2 or labels.all() or not labels.any():
        return []
    rate = labels.mean()
    firsts = moduli * (moduli - 1) // 2  # each modulus has a stretch of bins
    bins = (firsts + distinct[: len(totals)] % moduli).ravel()
    size = len(moduli) * (len(moduli) + 1) // 2
    count, wins = (np.bincount(bins, np.tile(w, len(moduli)), size) for w in (totals, hits))
    squares = (wins - rate * count) ** 2 / np.maximum(count, 1) / (rate * (1 - rate))
    surplus = np.add.reduceat(squares, firsts.ravel())[:, None] - moduli  # chi-square less its mean
    scores = (surplus - surplus.T) / np.sqrt(2 * np.maximum(moduli - moduli.T, 1))
    is_divisor = (moduli % moduli.T == 0) & (moduli > moduli.T)
    least = np.where(is_divisor, scores, np.inf).min(axis=1).tolist()
    return [(score, m) for m, score in enumerate(least, 1) if m > 1 and score > SIGNIFICANT]


def features(
    columns: Columns, labels: Mask, basis: Basis, hints: Sequence[Expr], *, is_wide: bool
) -> list[Feature]:
    """Return the features of a basis, and those that occur in `hints`."""
    hinted = [t for t in subterms(*hints) if t.names <= columns.keys()]
    compared = (sub(t.args[0], linear_parts(t.args[0])[0]) for t in hinted if t.op in ("ge", "in"))
    # A form that is used elsewhere is as likely as a simple one.
    costs = {form: length(form) for form in _forms(basis, is_wide=is_wide)}
    costs |= {form: min(length(form), HINTED_COST) for form in compared if not modulus_of(form)}
    found = [Feature(form, values(form, columns), cost) for form, cost in costs.items()]
    found = [f for f in found if f.values.dtype == np.int64 and f.values.min() < f.values.max()]
    simple = sorted(found, key=lambda feature: feature.cost)
    scored = [
        (score, m, f.term)
        for f in simple[: 60 if is_wide else 20]
        for score, m in _moduli(f.values, labels)
    ]
    scored.sort(key=lambda entry: -entry[0])
    remainders = [mod(term, m) for _, m, term in scored[:24]]
    common = [2, 3, 4, 5, 6] if is_wide else [2, 3]
    common += [*dict.fromkeys(m for _, m, _ in scored)][:4] + [
        m for t in hinted if (m := modulus_of(t))
    ][:6]
    unit = _forms(basis, is_wide=False)
    remainders += [
        _remainder(form, m)
        for m in dict.fromkeys(common)
        for form in (unit if m <= 12 else unit[: len(columns) ** 2])
    ]
    remainders += [t for t in hinted if modulus_of(t)]
    seen = set()
    for term in sorted(dict.fromkeys(remainders), key=length):
        if (m := modulus_of(term)) and m <= MAX_MODULUS:
            numbers = values(term, columns).astype(np.int64)
            if (key := (m, numbers.tobytes())) not in seen:
                seen.add(key)
                found.append(Feature(term, numbers, length(term), m))
    return found
