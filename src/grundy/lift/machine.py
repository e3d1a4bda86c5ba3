"""The state of lifting: the store, the condition under which code runs, and branching."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, NoReturn, TypeAlias

from grundy.lift.symbolic_values import (
    Choice,
    Collection,
    Frame,
    Item,
    Opaque,
    Ref,
    Value,
    alternatives,
    is_row,
    merge,
    same,
    substitute_value,
)
from grundy.logic.conditions import all_of, any_of, conjuncts, eq, negate
from grundy.logic.substitution import assuming
from grundy.logic.terms import Expr, Term, linear_parts, var
from grundy.model.alphabet import Alphabet
from grundy.model.ir import Fault
from grundy.model.model import LiftError

__all__ = [
    "PENDING",
    "UNBOUND",
    "DeadEndError",
    "Machine",
    "Path",
    "Store",
    "beyond",
    "few_values",
    "join",
]

MAX_STEPS = 400_000
MAX_CASES = 64

Store: TypeAlias = dict[Hashable, Value]
"""Variables by (frame, name), the contents of each Ref, and whether each Lazy is used up."""

UNBOUND = Opaque("it may not have a value yet")
PENDING = Opaque("the collection is read in the loop that fills it")
"""Stands in a collection for what earlier turns of a loop have added."""


class DeadEndError(Exception):
    """The code that is being followed surely does not go on."""


class Path(NamedTuple):
    """One way of getting to a point of the program."""

    guard: Expr
    store: Store
    value: Value = None


def beyond(guard: Expr, known: Expr) -> Expr:
    """Return what `guard` says beside `known`."""
    facts = set(conjuncts(known))
    return all_of(part for part in conjuncts(guard) if part not in facts)


def join(paths: Sequence[Path]) -> Path:
    """Merge paths that exclude each other."""
    *others, joined = paths
    for path in reversed(others):
        shared = all_of(p for p in conjuncts(path.guard) if p in conjuncts(joined.guard))
        test = beyond(path.guard, shared)
        store = dict(joined.store)
        for key in path.store.keys() | store.keys():
            if (ours := path.store.get(key, UNBOUND)) is not (theirs := store.get(key, UNBOUND)):
                store[key] = _merge_entry(key, test, ours, theirs)
        guard = all_of((shared, any_of((test, beyond(joined.guard, shared)))))
        joined = Path(guard, store, merge(test, path.value, joined.value))
    return joined


def _merge_entry(key: Hashable, test: Expr, yes: Value, no: Value) -> Value:
    if not isinstance(key, tuple) and UNBOUND in (yes, no):
        return no if yes is UNBOUND else yes
    if not (isinstance(key, Ref) and isinstance(yes, Collection) and isinstance(no, Collection)):
        return merge(test, yes, no)
    if len(yes.items) == len(no.items) and all(i.is_plain for i in (*yes.items, *no.items)):
        merged = (
            Item(
                merge(test, a.value, b.value),
                is_ordered=a.is_ordered and b.is_ordered,
                is_exact=a.is_exact and b.is_exact,
            )
            for a, b in zip(yes.items, no.items, strict=True)
        )
        if yes.kind is not dict or same(*(tuple(i.value[0] for i in c.items) for c in (yes, no))):
            return Collection(yes.kind, tuple(merged))
    are_rows = is_row(yes.items) and is_row(no.items)
    if are_rows and yes.items[0].loops[0].turns == no.items[0].loops[0].turns:  # it stays one run
        [ours], [theirs] = yes.items, no.items
        other = substitute_value(
            theirs.value, {theirs.loops[0].counter: var(ours.loops[0].counter)}
        )
        return Collection(yes.kind, (ours._replace(value=merge(test, ours.value, other)),))
    common = len(list(itertools.takewhile(bool, map(same, yes.items, no.items))))
    rest = (
        item._replace(guard=all_of((side, item.guard)))
        for side, collection in ((test, yes), (negate(test), no))
        for item in collection.items[common:]
    )
    return Collection(yes.kind, (*yes.items[:common], *rest))


class Machine:
    """Follows all runs of a program at once: code runs under `guard`, and branches merge again."""

    def __init__(self, unroll_limit: int, alphabet: Alphabet = ()) -> None:
        self.unroll_limit = unroll_limit
        self.alphabet = alphabet  # where the position has a word
        # Whether a slice or a zip that runs past an end is followed, at the price of `min` and
        # `max` in its places. Otherwise that is a fault.
        self.follows_ends = bool(alphabet)
        self.guard: Expr = True
        self.store: Store = {}
        self.output: list[Item] = []  # what the running generator has yielded
        self.faults: list[Item] = []
        self.exits: list[tuple[str, Path]] = []  # each break, continue and return not yet joined
        self.reads: set[Hashable] = set()
        self.shared: set[Ref] = set()  # collections that the running generator may not change
        self.copied: set[Ref] = set()  # collections of which a copy stands in for the original
        self.assigned: dict[tuple[str, int], set[tuple[Frame, str]]] = {}  # by the loop at a line
        self.frames: list[Frame] = []  # the calls that have not returned
        self.filename, self.line = "", 0
        self._steps = 0
        self._counters = itertools.count()

    def call(self, callee: Value, args: Sequence[Value], named: Mapping[str, Value]) -> Value:
        raise NotImplementedError

    def emit(self, value: Value) -> None:
        """Yield `value` from the running generator."""
        raise NotImplementedError

    def collect(self, fill: Callable[[], Value]) -> tuple[Item, ...]:
        """Run a generator's code to its end, and return what it emits."""
        raise NotImplementedError

    def step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            self.refuse("takes too many steps to follow")

    def new_counter(self) -> str:
        return f"#{next(self._counters)}"

    def refuse(self, problem: str) -> NoReturn:
        if self.alphabet:  # letters are followed by the same code as piles
            problem = problem.replace("piles", "letters")
        raise LiftError(problem, self.filename, self.line)

    def fail_if(self, test: Expr, problem: str) -> None:
        """Record that the rules raise an error where `test` holds."""
        if (guard := all_of((self.guard, test))) is not False:
            self.faults.append(Item(Fault(problem), guard, line=self.line))
        if test is True:
            raise DeadEndError

    def fail(self, problem: str) -> NoReturn:
        self.fail_if(True, problem)
        raise AssertionError

    def leave(self, kind: str, value: Value = None) -> NoReturn:
        self.exits.append((kind, Path(self.guard, self.store, value)))
        raise DeadEndError

    def take_exits(self, since: int, *kinds: str) -> list[Path]:
        taken = [path for kind, path in self.exits[since:] if kind in kinds]
        self.exits[since:] = [entry for entry in self.exits[since:] if entry[0] not in kinds]
        return taken

    def attempt(self, guard: Expr, store: Store, run: Callable[[], Value]) -> list[Path]:
        """Return the path on which `run` ends normally, if there is one."""
        if guard is False:
            return []
        self.guard, self.store = guard, dict(store)
        try:
            value = run()
        except DeadEndError:
            return []
        return [Path(self.guard, self.store, value)]

    def resume(self, paths: Sequence[Path], guard: Expr, exits_before: int) -> Value:
        """Go on from `paths`, which branched off under `guard`."""
        if not paths:
            raise DeadEndError
        joined = join(paths)
        # Unless some run left by an exit, all runs are here: those that failed no longer matter.
        self.guard = guard if len(self.exits) == exits_before else joined.guard
        self.store = joined.store
        return joined.value

    def fork(self, branches: Iterable[tuple[Expr, Callable[[], Value]]]) -> Value:
        """Run each branch where its test holds; exactly one test must hold."""
        guard, store, exits, line = self.guard, self.store, len(self.exits), self.line
        paths = []
        for test, run in branches:
            self.line = line
            paths += self.attempt(all_of((guard, test)), store, run)
        self.line = line
        return self.resume(paths, guard, exits)

    def branch(self, test: Expr, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
        if not isinstance(test, Term):
            return yes() if test else no()
        return self.fork(((test, yes), (negate(test), no)))

    def spread(self, apply: Callable[..., Value], *values: Value) -> Value:
        """Apply a function to each alternative of the values that are a Choice."""
        for i, value in enumerate(values):
            if isinstance(value, Choice):
                return self.fork(
                    (test, partial(self.spread, apply, *values[:i], one, *values[i + 1 :]))
                    for test, one in alternatives(value)
                )
            if isinstance(value, Opaque):
                self.refuse(f"uses a value that cannot be followed: {value.why}")
        return apply(*values)

    def by_value(self, number: Expr, apply: Callable[[int], Value], problem: str) -> Value:
        """Apply a function to each value of a number that has only a few."""
        number = assuming(number, self.guard)
        if not isinstance(number, Term):
            return apply(number)
        if (values := few_values(number)) is None:
            self.refuse(problem)
        return self.fork((eq(number, value), partial(apply, value)) for value in sorted(values))

    def require_hashable(self, collection: Collection) -> None:
        def is_mutable(value: Value) -> bool:
            if isinstance(value, Collection):
                return value.kind is not tuple and not value.is_frozenset
            parts = value.branches if isinstance(value, Choice) else value
            return isinstance(value, Ref) or (
                isinstance(parts, tuple) and any(map(is_mutable, parts))
            )

        for item in collection.items if collection.kind in (set, dict) else ():
            if item.value is not PENDING and is_mutable(
                item.value if collection.kind is set else item.value[0]
            ):
                self.refuse("puts a list, set or dict in a set, or uses one as a key")

    def allocate(self, kind: type, items: Iterable[Item]) -> Ref:
        self.store[ref := Ref()] = Collection(kind, tuple(items))
        self.require_hashable(self.store[ref])
        return ref


def few_values(number: Expr) -> set[int] | None:
    """Return a small set that holds every value of `number`, or None."""
    constant, atoms = linear_parts(number)
    totals = {constant}
    for atom, weight in atoms.items():
        low, high = atom.span
        if atom.op == "ite":
            yes, no = few_values(atom.args[1]), few_values(atom.args[2])
            if yes is None or no is None:
                return None
            values = yes | no
        elif low is None or high is None or high - low >= MAX_CASES:
            return None
        else:
            values = set(range(low, high + 1))
        totals = {total + weight * value for total in totals for value in values}
        if len(totals) > MAX_CASES:
            return None
    return totals
