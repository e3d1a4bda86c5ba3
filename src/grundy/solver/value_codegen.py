"""The kernel for nim-values as LLVM IR.

    i64 solve(ptr cells, ptr sets, ptr stamps, ptr tile)

gives each state of a tile, in order, the least value that no option has. A state stays unknown if
an option is unknown, outside the box or an error. The flag in the result is 1 if a value or a
number was too large.

A ray that only falls and runs to the edge costs O(1) insertions: each line along it has a set of
bits, to which each state adds the value at the start of its own ray. All other options are stamped.
"""

import math
from collections.abc import Sequence

from grundy.logic.arithmetic import add, combine, div, mul, operation, sub
from grundy.logic.conditions import all_of, ge, gt, negate
from grundy.logic.terms import Expr, var
from grundy.model.ir import IR, Goto, Move, Split, parts_of
from grundy.native.machine_words import Ints, Words, lowest_one
from grundy.native.translator import translated
from grundy.solver.assembly import PRELUDE, Assembler, Register
from grundy.solver.cells import UNKNOWN_VALUE
from grundy.solver.order import Order
from grundy.solver.packed.vectors import Line, line_of, natural_at
from grundy.solver.plan import Ray, Repeat, Step, plan, staged

__all__ = ["HEAD", "ValueWriter"]

HEAD = 4  # words before a set's bits: how many of those are full, and whether an option is unknown
_HEADER = "define i64 @solve(ptr noalias %cells, ptr noalias %sets, ptr %stamps, ptr %tile) {"


def _insert(own: Words, value: int) -> None:
    if value < 0:
        own[1] = 1
        return
    bits = own[HEAD:]
    bits[value >> 6] |= 1 << (value & 63)
    while bits[own[0]] == -1:
        own[0] += 1


def _least_missing(sets: Words, chosen: Ints, count: int, stamps: Ints, stamp: int) -> int:
    """Each set ends in empty words, so the search ends."""
    word, is_unknown, bits = 0, 0, sets[HEAD:]
    for i in range(count):
        word, is_unknown = max(word, sets[chosen[i]]), is_unknown | sets[chosen[i] + 1]
    word &= -4  # an aligned vector lies in one cache line
    while not is_unknown:
        union, rest = bits[word : word + 4], bits[word:]  # the first set is always empty
        for i in range(count):
            union |= rest[chosen[i] : chosen[i] + 4]
        gaps = union != -1
        while gaps:
            at, missing = word + lowest_one(gaps), -1
            for i in range(count):
                missing &= ~bits[chosen[i] + at]
            while missing:
                if stamps[64 * at + lowest_one(missing)] != stamp:
                    return 64 * at + lowest_one(missing)
                missing &= missing - 1
            gaps &= gaps - 1
        word += 4
    return UNKNOWN_VALUE


class ValueWriter:
    """`tile` has the first and last value of the first two axes."""

    def __init__(self, ir: IR, order: Order, sides: Sequence[int]) -> None:
        self.ir, self.order, self.sides = ir, order, sides
        self.rays: list[list[tuple[Line, Expr]]] = [[] for _ in ir.modes]
        self.steps: list[list[Step]] = [[] for _ in ir.modes]
        for mode, move in ir.moves():
            planned = [] if isinstance(move.target, Split) else plan(move, order)
            lines = {step: line_of(ir, step) for step in planned if isinstance(step.action, Ray)}
            rays = {step: it for step, it in lines.items() if it and _falls_to_the_edge(it[0])}
            self.rays[mode] += rays.values()
            self.steps[mode] += [s for s in planned if s not in rays] if rays else [_looped(move)]
        self.set_count = 1 + sum(self._lines(line) for rays in self.rays for line, _ in rays)

    def _lines(self, ray: Line) -> int:
        """A line is named by its last state, which is less than a step from some edge."""
        volume = math.prod(self.sides)
        return sum(-d * volume // side for d, side in zip(ray.direction, self.sides, strict=True))

    def source(self, limit: int, pitch: int, kind: str) -> str:
        """Values stay below `limit`, a set has `pitch` words, and a cell is of this `kind`."""
        self.asm = asm = Assembler()
        self._limit, self._pitch, self._kind, self._sets_before = limit, pitch, kind, 1
        most = max(map(len, self.rays))
        asm.slots.append(f"  %chosen = alloca i64, i64 {most + 1}")
        for i in range(4):
            loaded = asm.let(f"load i64, ptr {asm.let(f'getelementptr i64, ptr %tile, i64 {i}')}")
            asm.bind(f"$end{i}", Register(loaded, max(self.sides)))
        self._over(0)
        asm.finish(asm.let(f"zext i1 {asm.let(f'load i1, ptr {asm.overflow}')} to i64"))
        helpers = translated(_insert, _least_missing, is_inlined=True)
        body = [*asm.slots, *asm.lines]
        return "\n".join([PRELUDE, helpers, *asm.tables, _HEADER, *body, "}"])

    def _over(self, axis: int) -> None:
        if axis == len(self.sides):
            for mode in self.order.modes:
                self._visit(mode)
            return
        ends = (
            (var(f"$end{2 * axis}"), var(f"$end{2 * axis + 1}"))
            if axis < 2
            else (0, self.sides[axis] - 1)
        )
        with self.asm.counting(self.ir.variables[axis], *ends):
            self._over(axis + 1)

    def _visit(self, mode: int) -> None:
        asm, here = self.asm, Goto(mode, tuple(map(var, self.ir.variables)))
        self._stamp = asm.let(f"add i64 {self._index(here)}, 1")
        self._signs = asm.slot("i64", "0")  # negative once an option is unknown
        for number, (ray, fails) in enumerate(self.rays[mode]):
            self._choose(number, ray, here)
            self._step(fails, None)
        for guard, action in self.steps[mode]:
            self._step(guard, action)
        passed = (
            f"ptr %sets, ptr %chosen, i64 {len(self.rays[mode])}, ptr %stamps, i64 {self._stamp}"
        )
        least = asm.let(f"call i64 @_least_missing({passed})")
        is_large = asm.let(f"icmp sge i64 {least}, {self._limit}")
        asm.accumulate(asm.overflow, "i1", is_large)
        is_unknown = asm.let(f"icmp slt i64 {asm.let(f'load i64, ptr {self._signs}')}, 0")
        has_none = asm.let(f"or i1 {is_large}, {is_unknown}")
        value = asm.let(f"select i1 {has_none}, i64 {UNKNOWN_VALUE}, i64 {least}")
        narrow = asm.let(f"trunc i64 {value} to {self._kind}")
        asm.do(f"store {self._kind} {narrow}, ptr {self._cell(here)}")

    def _choose(self, number: int, ray: Line, here: Goto) -> None:
        asm, point, falls = self.asm, here.values, [-d for d in ray.direction]
        steps = operation(
            "min", *(div(x, fall) for x, fall in zip(point, falls, strict=True) if fall)
        )
        last = [sub(x, mul(steps, fall)) for x, fall in zip(point, falls, strict=True)]
        line, first = "0", self._sets_before
        for axis in (axis for axis, fall in enumerate(falls) if fall):
            sides = [
                fall if i == axis else side
                for i, (fall, side) in enumerate(zip(falls, self.sides, strict=True))
            ]
            own = asm.value(add(first, _flat(last, sides))).name
            line = asm.let(
                f"select i1 {asm.value(gt(falls[axis], last[axis])).name}, i64 {own}, i64 {line}"
            )
            first += math.prod(sides)
        self._sets_before, offset = first, asm.let(f"mul i64 {line}, {self._pitch}")
        with asm.when(natural_at(self.ir, ray.offset)):
            value = self._load(Goto(ray.mode, tuple(map(add, point, ray.offset))))
            own = asm.let(f"getelementptr i64, ptr %sets, i64 {offset}")
            asm.let(f"call i64 @_insert(ptr {own}, i64 {value})")
        chosen = asm.let(f"select i1 {asm.value(ray.guard).name}, i64 {offset}, i64 0")
        asm.do(
            f"store i64 {chosen}, ptr {asm.let(f'getelementptr i64, ptr %chosen, i64 {number}')}"
        )

    def _step(self, guard: Expr, action: object) -> None:
        asm, (now, later) = self.asm, staged(guard)
        with asm.when(all_of(now)):
            if later:
                self._step(all_of(later), action)
            elif isinstance(action, Ray):
                reached = action.after(var("$j"))
                self._step(True, Repeat("$j", 0, sub(action.length, 1), Step(True, reached)))
            elif isinstance(action, Repeat):
                with asm.counting(action.counter, action.low, action.high):
                    self._step(*action.step)
            elif isinstance(action, Goto | Split):
                self._mark(parts_of(action))
            else:
                asm.accumulate(self._signs, "i64", "-1")

    def _mark(self, parts: Sequence[Goto]) -> None:
        asm, value = self.asm, "0"
        pairs = (pair for part in parts for pair in zip(part.values, self.sides, strict=True))
        is_inside = all_of(all_of((ge(x), gt(side, x))) for x, side in pairs)
        self._step(negate(is_inside), None)
        with asm.when(is_inside):
            for part in parts:
                asm.accumulate(self._signs, "i64", own := self._load(part))
                value = asm.let(f"xor i64 {value}, {own}")
            value = asm.let(f"and i64 {value}, {self._limit - 1}")
            place = asm.let(f"getelementptr i64, ptr %stamps, i64 {value}")
            asm.do(f"store i64 {self._stamp}, ptr {place}")

    def _index(self, state: Goto) -> str:
        return self.asm.value(
            _flat([*state.values, state.mode], [*self.sides, len(self.ir.modes)])
        ).name

    def _cell(self, state: Goto) -> str:
        return self.asm.let(f"getelementptr {self._kind}, ptr %cells, i64 {self._index(state)}")

    def _load(self, state: Goto) -> str:
        loaded = self.asm.let(f"load {self._kind}, ptr {self._cell(state)}")
        return self.asm.let(f"sext {self._kind} {loaded} to i64")


def _flat(point: Sequence[Expr], sides: Sequence[int]) -> Expr:
    return combine((x, math.prod(sides[i + 1 :])) for i, x in enumerate(point))


def _falls_to_the_edge(line: Line) -> bool:
    return line.most is None and max(*line.offset, *line.direction) <= 0 and any(line.offset)


def _looped(move: Move) -> Step:
    step = Step(move.guard, move.target)
    for counter, turns in reversed(move.loops):
        step = Step(True, Repeat(counter, 0, sub(turns, 1), step))
    return step
