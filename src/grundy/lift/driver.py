"""From a game to its IR: runs the interpreter once for each mode that play can reach."""

from collections import Counter
from collections.abc import Callable, Generator, Hashable, Iterator
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import TypeVar

from grundy.errors import TooLargeError
from grundy.lift.containers import adopt, with_members
from grundy.lift.interpreter import Interpreter
from grundy.lift.machine import LiftError, few_values
from grundy.lift.symbolic_values import (
    Collection,
    Item,
    Opaque,
    Range,
    Value,
    alternatives,
    is_integer,
    is_number,
)
from grundy.logic.arithmetic import add, number, sub
from grundy.logic.conditions import all_of, among, eq, ge, negate
from grundy.logic.substitution import assuming, substitute, tidy_binders
from grundy.logic.terms import Expr, Term, is_condition, linear_parts, names_in, subterms, var
from grundy.model.ir import (
    IR,
    VARIES,
    Fault,
    Goto,
    Loop,
    Mode,
    Move,
    Split,
    Target,
    counter_name,
    mapped,
)
from grundy.rules.definition import Game
from grundy.rules.states import State, make_state
from grundy.rules.vocabulary import AGAIN, Again, End, Score, Sum

__all__ = ["UNROLL_LIMITS", "Lifting", "after_again", "is_word", "lift", "with_integers"]

MAX_MODES = 400
MAX_MOVES = 20_000
MAX_FINITE_VALUES = 24
UNROLL_LIMITS = (12, 2_000)
L = TypeVar("L", bound="Lifting")


class _NotFiniteError(Exception):
    """A part of the extra state, named in the message, must be an integer variable."""


def lift(game: Game) -> IR:
    """Return the IR of `game`, or raise LiftError with the line that prevents it."""
    code = game.function.__code__
    lifted, refusals = [], []
    # Long constant loops are best kept as loops, but unrolling may be what makes them linear.
    for limit in UNROLL_LIMITS:
        try:
            lifted.append(with_integers(partial(Lifting, game, limit))[1])
        except LiftError as refusal:
            refusals.append(refusal)
        except (RecursionError, TooLargeError):
            refusals.append(LiftError("is too intricate", code.co_filename, code.co_firstlineno))
        if lifted and lifted[-1].nonlinear_move is None:
            return lifted[-1]
    if lifted:
        return lifted[0]
    raise refusals[0]


def is_word(value: Value, word: type) -> bool:
    return isinstance(value, Collection) and value.kind is word


def after_again(again: Collection) -> Value:
    parts = tuple(item.value for item in again.items)
    return parts[0] if len(parts) == 1 else parts


def with_integers(start: Callable[[set[str]], L]) -> tuple[L, IR]:
    """Lift again whenever a part of the extra state turns out to be an integer variable."""
    integers: set[str] = set()
    while True:
        try:
            return (lifting := start(integers)), lifting.run()
        except _NotFiniteError as error:
            integers.add(str(error))


class Lifting:
    def __init__(self, game: Game, unroll_limit: int, integers: set[str]) -> None:
        self.game, self.unroll_limit = game, unroll_limit
        self.integers = [name for name in game.extras if name in integers]
        self.modes: dict[State, int] = {}
        self.machine = Interpreter(unroll_limit)
        self.constants = {name: adopt(value) for name, value in game.constants.items()}
        self.constants |= {name: var(name) for name in game.free}
        self.own = game.position[: len(game.position) - len(game.free)]
        self.unknowns: set[str] = set()  # further names, on which the constants depend

    def run(self) -> IR:
        game = self.game
        self.machine.filename = game.function.__code__.co_filename
        self.machine.line = game.function.__code__.co_firstlineno
        _, start = next(self._gotos(True, [0] * len(game.position), list(game.extras.values())))
        initial = dict(zip(self.integers, start.values[len(game.position) :], strict=True))
        modes: list[Mode] = []
        while len(modes) < len(self.modes):
            extras = list(self.modes)[len(modes)]
            own = extras[: len(game.extras)]
            is_pass = game.passes and extras[-1]
            moves = self._passing(own) if is_pass else self._moves(game.function, own)
            modes.append(Mode(tuple(extras), moves))
            if sum(len(mode.moves) for mode in modes) > MAX_MOVES:
                self.machine.refuse("makes too many different moves")
        starting = {name: value for name, value in initial.items() if isinstance(value, int)}
        names = (*game.extras, *[AGAIN] * game.passes)
        return IR(game.position, names, starting, tuple(modes), game.misere, game.blocking)

    def _extra_values(self, extras: State) -> list[Value]:
        named = zip(self.game.extras, extras, strict=True)
        return [var(name) if value is VARIES else value for name, value in named]

    def _passing(self, extras: State) -> tuple[Move, ...]:
        position = [0 if not self.game.is_numeric else var(name) for name in self.game.position]
        [(_, target)] = self._gotos(True, position, self._extra_values(extras))
        return (Move((), True, target, self.machine.line),)

    def _again(self, target: Target) -> Target:
        if not self.game.passes or self.game.blocking > 1:
            self.machine.refuse("yields an Again that cannot be followed")
        if not isinstance(target, Goto) or (key := list(self.modes)[target.mode])[-1]:
            return Fault("Again is not followed by a state")
        return target._replace(mode=self._mode(list(key[:-1]), is_pass=True))

    def _scored(self, item: Item) -> Iterator[tuple[Expr, Item]]:
        """Yield the points of an option, with what follows them."""
        cases = () if isinstance(item.value, Fault) else [*self._cases(item.guard, item.value)]
        if not any(is_word(value, Score) for _, value in cases):
            yield 0, item
            return
        for guard, value in cases:
            if not is_word(value, Score):
                yield 0, item._replace(value=value, guard=guard)
                continue
            parts = [part.value for part in value.items]
            if self.game.family != "scores" or not parts or not is_number(parts[0]):
                self.machine.refuse("yields a Score whose points are not a whole number")
            after = parts[1] if len(parts) == 2 else tuple(parts[1:]) or End.DRAW
            yield number(parts[0]), item._replace(value=after, guard=guard)

    def _moves(self, rules: FunctionType, extras: State) -> tuple[Move, ...]:
        m = self.machine = Interpreter(self.unroll_limit)
        args = [*map(var, self.own), *self._extra_values(extras)]
        moves: dict[tuple[object, ...], Move] = {}
        for item in [*m.options(rules, args, self.constants), *m.faults]:
            m.line = item.line
            scored = (
                (*to, points) for points, it in self._scored(item) for to in self._targets(it)
            )
            for guard, target, points in scored:
                move = _tidy(_recentred(Move(item.loops, guard, target, item.line, points)))
                known = {*self.game.position, *self.integers, *(k for k, _ in move.loops)}
                if any(names_in(term) - known - self.unknowns for term in move.terms):
                    m.refuse("uses a value outside the loop that made it")
                if move.is_legal is not False:
                    moves.setdefault((move.loops, move.guard, move.target, move.points), move)
        return tuple(moves.values())

    def _targets(self, item: Item) -> Iterator[tuple[Expr, Target]]:
        if isinstance(item.value, Fault):
            yield item.guard, item.value
            return
        for guard, value in self._cases(item.guard, item.value):
            if isinstance(value, End):
                yield guard, value
            elif is_word(value, Again):
                after = self._targets(Item(after_again(value), guard))
                yield from ((test, self._again(target)) for test, target in after)
            elif is_word(value, Score):
                yield guard, Fault("a Score is within another option")
            elif is_word(value, Sum):
                yield from self._splits(guard, [item.value for item in value.items], ())
            elif isinstance(value, Collection | Range):
                if isinstance(value, Collection) and value.kind in (set, dict):
                    yield guard, Fault("an option has no order")
                    continue
                self.machine.guard = guard
                yield from self._targets(Item(with_members(self.machine, value, tuple), guard))
            else:
                yield from self._states(guard, list(value) if type(value) is tuple else [value])

    def _splits(
        self, guard: Expr, values: list[Value], done: tuple[Goto, ...]
    ) -> Iterator[tuple[Expr, Target]]:
        if self.game.blocking > 1 or len(done) == len(values):
            yield (
                guard,
                Split(done) if self.game.blocking == 1 else Fault("a game with blocking splits"),
            )
            return
        for test, part in self._targets(Item(values[len(done)], guard)):
            if isinstance(part, Goto) and not (
                self.game.passes and list(self.modes)[part.mode][-1]
            ):
                yield from self._splits(test, values, (*done, part))
            else:
                yield test, Fault("a part of a Sum is not a state")

    def _cases(self, guard: Expr, value: Value) -> Iterator[tuple[Expr, Value]]:
        for test, one in alternatives(value):
            if (both := all_of((guard, test))) is False:
                continue
            if isinstance(one, Opaque):
                self.machine.refuse(f"yields a value that cannot be followed: {one.why}")
            yield both, assuming(one, both) if isinstance(one, Term) else one

    def _states(
        self, guard: Expr, values: list[Value], done: int = 0
    ) -> Iterator[tuple[Expr, Target]]:
        size, defaults = len(self.own), list(self.game.extras.values())
        if done < len(values):
            for test, one in self._cases(guard, values[done]):
                yield from self._states(test, [*values[:done], one, *values[done + 1 :]], done + 1)
        elif size <= len(values) <= size + len(defaults) and all(map(is_integer, values[:size])):
            extras = [*values[size:], *defaults[len(values) - size :]]
            for name, value in zip(self.game.extras, extras, strict=True):
                guard = yield from self._within_choices(guard, name, value)
            yield from self._gotos(guard, [*values[:size], *map(var, self.game.free)], extras)
        else:
            yield guard, Fault("an option has the wrong shape")

    def _within_choices(
        self, guard: Expr, name: str, value: Value
    ) -> Generator[tuple[Expr, Target], None, Expr]:
        if not (choices := self.game.choices(name)):
            return guard
        allowed = (*choices, self.game.extras[name])
        if isinstance(value, Term):
            fits = among(number(value), (one for one in allowed if isinstance(one, int)))
        else:
            fits = value in allowed
        yield all_of((guard, negate(fits))), Fault(f"{name} is not one of its Literal values")
        return all_of((guard, fits))

    def _gotos(
        self, guard: Expr, position: list[Expr], extras: list[Value]
    ) -> Iterator[tuple[Expr, Goto]]:
        """Yield a target for each value of the finite extra state."""
        if guard is False:
            return
        for i, (name, value) in enumerate(zip(self.game.extras, extras, strict=True)):
            if isinstance(value, Term) and (name not in self.integers or is_condition(value)):
                for test, one in self._finite_values(name, value):
                    rest = [*extras[:i], one, *extras[i + 1 :]]
                    yield from self._gotos(all_of((guard, test)), position, rest)
                return
            if not (isinstance(value, Term) or value is None or type(value) in (int, bool, str)):
                self.machine.refuse(f"keeps a {type(value).__name__} in the extra state {name}")
        named = dict(zip(self.game.extras, extras, strict=True))
        varying = {n for n in self.integers if is_integer(named[n])}
        mode = self._mode([VARIES if name in varying else value for name, value in named.items()])
        values = (named[name] if name in varying else 0 for name in self.integers)
        yield guard, Goto(mode, (*position, *values))

    def _finite_values(self, name: str, value: Term) -> list[tuple[Expr, Hashable]]:
        if is_condition(value):
            return [(value, True), (negate(value), False)]
        choices = self.game.choices(name)
        listed = {int(one) for one in (*choices, self.game.extras[name]) if isinstance(one, int)}
        if (values := listed if choices else few_values(value)) is None:
            raise _NotFiniteError(name)
        return [(eq(value, one), one) for one in sorted(values)]

    def _mode(self, extras: list[Hashable], *, is_pass: bool = False) -> int:
        key = make_state([*extras, *[is_pass] * self.game.passes])
        if key not in self.modes:
            self.modes[key] = len(self.modes)
            spread = Counter(
                name
                for i, name in enumerate(self.game.extras)
                for _ in {mode[i] for mode in self.modes if type(mode[i]) is int}
                if not self.game.choices(name)
            )
            for name, count in spread.most_common(1):
                if count > MAX_FINITE_VALUES or len(self.modes) > MAX_MODES:
                    raise _NotFiniteError(name)
            if len(self.modes) > MAX_MODES:
                self.machine.refuse(f"has more than {MAX_MODES} values of its extra state")
        return self.modes[key]


def _recentred(move: Move) -> Move:
    """Let a counter be the coordinate that it sets, where that removes a `max` from the target."""
    if len(move.loops) != 1:
        return move
    [(counter, turns)] = move.loops
    values = move.target.values if isinstance(move.target, Goto) else ()
    tested = (term.args[0] for term in subterms(move.guard) if term.op == "in")
    for atoms in (linear_parts(form)[1] for form in (*values, *tested)):
        for start, weight in atoms.items():
            is_natural = start.op == "max" and ge(start) is True and counter not in start.names
            if is_natural and atoms.get(var(counter)) == weight:
                shifted = move.choosing([sub(var(counter), start)])
                return replace(shifted, loops=(Loop(counter, add(turns, start)),))
    return move


def _tidy(move: Move) -> Move:
    """Give the counters names that depend only on the move, so that equal rules lift alike."""
    names = {loop.counter: counter_name(depth) for depth, loop in enumerate(move.loops)}
    renamed = {old: var(new) for old, new in names.items()}

    def rename(term: Expr) -> Expr:
        return tidy_binders(substitute(term, renamed))

    target = mapped(move.target, lambda value: rename(assuming(value, move.guard)))
    loops = tuple(Loop(names[counter], rename(count)) for counter, count in move.loops)
    return Move(loops, rename(move.guard), target, move.line, rename(move.points))
