"""From a game to its model: runs the interpreter once for each mode that play can reach."""

from collections import Counter
from collections.abc import Callable, Generator, Hashable, Iterator
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any

from grundy.errors import TooLargeError
from grundy.lift.containers import adopt, with_members
from grundy.lift.interpreter import Interpreter
from grundy.lift.machine import few_values
from grundy.lift.parameters import arrays_of, as_sequence, parts_beside, shapes_of, unknown
from grundy.lift.strings import with_letters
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
from grundy.logic.substitution import assuming, tidy_binders
from grundy.logic.terms import Expr, Term, is_condition, linear_parts, names_in, subterms, var
from grundy.model.alphabet import Alphabet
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
    mapped,
)
from grundy.model.model import LiftError, Model
from grundy.model.sequences import SIZE
from grundy.rules.definition import Game
from grundy.rules.shapes.naturals import NUMBER
from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import AGAIN, Again, End, Score, State, Sum

__all__ = ["UNROLL_LIMITS", "Lifting", "lift", "with_integers"]

MAX_MODES = 400
MAX_MOVES = 20_000
MAX_FINITE_VALUES = 24
UNROLL_LIMITS = (12, 2_000)


class _NotFiniteError(Exception):
    """A part of the extra state, named in the message, must be an integer variable."""


def lift(game: Game, alphabet: Alphabet = (None,)) -> Model:
    """Return the model of `game`, or raise LiftError with the line that prevents it.

    If the position has words, the model has these letters and any others that the rules name.
    """
    code = game.function.__code__
    place = code.co_filename, code.co_firstlineno
    for name, shape in game.shapes.items():
        if shape.sort is None:
            raise LiftError(f"has the {shape.name} {name}, whose members may be anything", *place)

    def lifted(limit: int, letters: Alphabet = ()) -> Model:
        return with_integers(partial(Lifting, game, limit, alphabet=letters))

    models, refusals = [], []
    # Long constant loops are best kept as loops, but unrolling may be what makes them linear.
    for limit in UNROLL_LIMITS[:1] if arrays_of(shapes_of(game)) else UNROLL_LIMITS:
        try:
            if str in game.collections.values():
                models.append(with_letters(alphabet, partial(lifted, limit))[1])
            else:
                models.append(lifted(limit))
        except LiftError as refusal:
            refusals.append(refusal)
        except RecursionError:
            refusals.append(LiftError("is too intricate", *place))
        except TooLargeError as error:
            refusals.append(LiftError(f"is too intricate: {error}", *place))
        if models and models[-1].ir.nonlinear_move is None:
            return models[-1]
    if models:
        return models[0]
    raise refusals[0]


def _is_made_by(value: Value, kind: type) -> bool:
    return isinstance(value, Collection) and value.kind is kind


def with_integers(start: Callable[[set[str]], "Lifting"]) -> Model:
    """Lift again whenever a part of the extra state turns out to be an integer variable."""
    integers: set[str] = set()
    while True:
        try:
            return start(integers).run()
        except _NotFiniteError as error:
            integers.add(str(error))


class Lifting:
    """While modes are found, an array stands in a state as the integer 0."""

    def __init__(
        self, game: Game, unroll_limit: int, integers: set[str], alphabet: Alphabet = ()
    ) -> None:
        self.game, self.unroll_limit, self.alphabet = game, unroll_limit, alphabet
        self.shapes = shapes_of(game)
        self.arrays = arrays_of(self.shapes)
        self.varying = [name for name in game.extras if name in integers or name in self.arrays]
        self.variables = [*game.position, *self.varying]
        self.modes: dict[State, int] = {}
        self.machine = Interpreter(unroll_limit, alphabet)
        self.constants = {name: adopt(value) for name, value in game.constants.items()}
        self.constants |= {name: var(name) for name in game.free}
        self.own = game.position[: len(game.position) - len(game.free)]
        self.unknowns: set[str] = set()  # further names, on which the constants depend

    def run(self) -> Model:
        game, code = self.game, self.game.function.__code__
        self.machine.filename, self.machine.line = code.co_filename, code.co_firstlineno
        first = [0 if name in self.arrays else value for name, value in game.extras.items()]
        next(self._gotos(True, [0] * len(game.position), first))
        modes: list[Mode] = []
        while len(modes) < len(self.modes):
            extras = list(self.modes)[len(modes)]
            own = extras[: len(game.extras)]
            is_pass = game.passes and extras[-1]
            moves = self._passing(own) if is_pass else self._moves(game.function, own)
            modes.append(Mode(tuple(extras), moves))
            if sum(len(mode.moves) for mode in modes) > MAX_MOVES:
                self.machine.refuse("makes too many different moves")
        initial: dict[str, Any] = {
            name: start if name in self.arrays or is_integer(start) else 0
            for name, start in game.extras.items()
            if name in self.varying
        }
        names = (*game.extras, AGAIN) if game.passes else (*game.extras,)
        ir = IR(game.position, names, initial, tuple(modes), game.misere, game.blocking)
        shapes = {name: self.shapes.get(name, NUMBER) for name in self.variables}
        return Model(ir, shapes, self.arrays, self.alphabet, code.co_filename, code.co_firstlineno)

    def _arguments(self, extras: State) -> list[Value]:
        """Return any state of a mode, as the rules get it."""
        values: dict[str, Value] = {name: var(name) for name in self.own}
        for name, value in zip(self.game.extras, extras, strict=True):
            values[name] = var(name) if value is VARIES else value
        for name, array in self.arrays.items():
            values[name] = unknown(self.machine, self.shapes[name], array)
        return [*values.values()]

    def _passing(self, extras: State) -> tuple[Move, ...]:
        moves = self._complete(True, self._arguments(extras))
        return tuple(Move((), *move, self.machine.line) for move in moves if move[0] is not False)

    def _again(self, target: Target) -> Target:
        if not self.game.passes or self.game.blocking > 1:
            self.machine.refuse("yields an Again that cannot be followed")
        if not isinstance(target, Goto) or (key := list(self.modes)[target.mode])[-1]:
            return Fault("Again is not followed by a state")
        return target._replace(mode=self._mode(list(key[:-1]), is_pass=True))

    def _scored(self, item: Item) -> Iterator[tuple[Expr, Item]]:
        """Yield the points of an option, with what follows them."""
        cases = () if isinstance(item.value, Fault) else [*self._cases(item.guard, item.value)]
        if not any(_is_made_by(value, Score) for _, value in cases):
            yield 0, item
            return
        for guard, value in cases:
            if not _is_made_by(value, Score):
                yield 0, item._replace(value=value, guard=guard)
                continue
            parts = [part.value for part in value.items]
            if self.game.family != "scores" or not parts or not is_number(parts[0]):
                self.machine.refuse("yields a Score whose points are not a whole number")
            after = parts[1] if len(parts) == 2 else tuple(parts[1:]) or End.DRAW
            yield number(parts[0]), item._replace(value=after, guard=guard)

    def _moves(self, rules: FunctionType, extras: State) -> tuple[Move, ...]:
        m = self.machine = Interpreter(self.unroll_limit, self.alphabet)
        moves = []
        for item in [*m.options(rules, self._arguments(extras), self.constants), *m.faults]:
            m.line = item.line
            for points, scored in self._scored(item):
                for guard, target in self._targets(scored):
                    move = Move(item.loops, guard, target, item.line, points)
                    moves.append(self._closed(move if self.arrays else _tidy(_recentred(move))))
        moves = [move for move in moves if move.is_legal is not False]
        if self.arrays:  # each view brings these into a normal form of its own
            return tuple(moves)
        distinct: dict[tuple[object, ...], Move] = {}
        for move in moves:
            distinct.setdefault((move.loops, move.guard, move.target, move.points), move)
        return tuple(distinct.values())

    def _closed(self, move: Move) -> Move:
        known = {*self.variables, *self.unknowns, *SIZE.names, *(k for k, _ in move.loops)}
        for term in move.terms:
            # A loop over `ways` has a name of its own, which ends in a prime.
            if any(not name.endswith("'") for name in names_in(term) - known):
                self.machine.refuse("uses a value outside the loop that made it")
        return move

    def _targets(self, item: Item) -> Iterator[tuple[Expr, Target]]:
        if isinstance(item.value, Fault):
            yield item.guard, item.value
            return
        m = self.machine
        for guard, value in self._cases(item.guard, item.value):
            m.guard = guard
            if isinstance(value, End):
                yield guard, value
            elif _is_made_by(value, Again):
                parts = tuple(part.value for part in value.items)
                after = self._targets(Item(parts[0] if len(parts) == 1 else parts, guard))
                yield from ((test, self._again(target)) for test, target in after)
            elif _is_made_by(value, Score):
                yield guard, Fault("a Score is within another option")
            elif _is_made_by(value, Sum):
                yield from self._splits(guard, [item.value for item in value.items], ())
            elif len(self.own) == 1 and self.own[0] in self.arrays:
                yield from self._states(guard, parts_beside(m, self.shapes[self.own[0]], value))
            elif isinstance(value, Collection) and value.kind in (set, dict):
                yield guard, Fault("an option has no order")
            elif isinstance(value, Collection | Range):
                yield from self._targets(Item(with_members(m, value, tuple), guard))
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
        names = [*self.own, *self.game.extras]
        if done < len(values):
            is_array = done < len(names) and names[done] in self.arrays
            cases = [(guard, values[done])] if is_array else self._cases(guard, values[done])
            for test, one in cases:
                yield from self._states(test, [*values[:done], one, *values[done + 1 :]], done + 1)
            return
        own = zip(self.own, values, strict=False)
        are_numbers = all(name in self.arrays or is_integer(value) for name, value in own)
        if are_numbers and len(self.own) <= len(values) <= len(names):
            defaults = [adopt(self.game.extras[name]) for name in names[len(values) :]]
            yield from self._complete(guard, [*values, *defaults])
        else:
            yield guard, Fault("an option has the wrong shape")

    def _complete(self, guard: Expr, values: list[Value]) -> Iterator[tuple[Expr, Target]]:
        """Yield the targets for a value of each parameter."""
        named = dict(zip([*self.own, *self.game.extras], values, strict=True))
        held = [(name, named[name]) for name in self.arrays]
        named |= dict.fromkeys(self.arrays, 0) | {name: var(name) for name in self.game.free}
        for name in self.game.extras:
            guard = yield from self._within_choices(guard, name, named[name])
        position, extras = ([named[n] for n in it] for it in (self.game.position, self.game.extras))
        for test, goto in self._gotos(guard, position, extras):
            yield from self._with_arrays(test, goto, held)

    def _with_arrays(
        self, guard: Expr, goto: Goto, held: list[tuple[str, Value]]
    ) -> Iterator[tuple[Expr, Goto]]:
        if not held:
            yield guard, goto
            return
        (name, value), values = held[0], [*goto.values]
        for test, one in self._cases(guard, value):
            self.machine.guard = test
            values[self.variables.index(name)] = as_sequence(self.machine, self.shapes[name], one)
            yield from self._with_arrays(test, Goto(goto.mode, tuple(values)), held[1:])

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
            if isinstance(value, Term) and (name not in self.varying or is_condition(value)):
                for test, one in self._finite_values(name, value):
                    rest = [*extras[:i], one, *extras[i + 1 :]]
                    yield from self._gotos(all_of((guard, test)), position, rest)
                return
            if not (isinstance(value, Term) or value is None or type(value) in (int, bool, str)):
                self.machine.refuse(f"keeps a {type(value).__name__} in the extra state {name}")
        named = dict(zip(self.game.extras, extras, strict=True))
        numbers = {n for n in self.varying if is_integer(named[n])}
        mode = self._mode([VARIES if name in numbers else value for name, value in named.items()])
        values = (named[name] if name in numbers else 0 for name in self.varying)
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
        key = make_state([*extras, is_pass] if self.game.passes else extras)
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
    """Return the move in normal form, so that equal rules lift alike."""
    target = mapped(move.target, lambda value: assuming(value, move.guard))
    return replace(move, target=target).with_plain_counters().changed(tidy_binders)
