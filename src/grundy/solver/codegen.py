"""The sweep kernel as LLVM IR.

    i64 sweep(ptr cells, ptr sizes, ptr rings, i64 first_level, i64 last_level)

visits the cells of those levels in order, and sets each from the OR of its options (see `cells`).
Every bit moves one way only, so repeating until nothing changes gives the least fixed point: the
result of retrograde analysis.

A ray costs O(1). For each (mode, direction) a ring holds, for each recent cell and each bit, how
many steps back along the direction the bit was last seen; for rays that always run to the edge,
just whether it was. Where a ray starts at a cell that the ring does not hold, its options are read
one by one; so the order and the rings' sizes never affect the result.

Under blocking, options are counted: the OR becomes a sum for each bit, and a bit is set if its sum
reaches the number that is needed. Only rays that run to the edge have rings then, of sums.
"""

from collections.abc import Sequence
from typing import NamedTuple

from grundy.logic.arithmetic import add, combine, mul, sub
from grundy.logic.conditions import all_of, any_of, eq, ge, gt, negate
from grundy.logic.substitution import is_impossible
from grundy.logic.terms import Expr, span, var
from grundy.model.ir import IR, Fault, Goto, Move
from grundy.rules.vocabulary import DRAW, LOSS, WIN, End
from grundy.solver import cells
from grundy.solver.assembly import PRELUDE, Assembler, Register
from grundy.solver.distinct import without_repeats
from grundy.solver.order import Order
from grundy.solver.plan import Ray, Repeat, Step, plan, rays_in, staged

__all__ = ["CHANGED", "MAX_COORDINATE", "OVERFLOWED", "STALE", "Ring", "Writer"]

CHANGED, STALE, OVERFLOWED = 1, 2, 4
MAX_COORDINATE = 1 << 36
LANES = "<8 x i32>"
NEVER = 0xFFFF_FFFF
_ENDS = {WIN: cells.LOST, LOSS: cells.WON, DRAW: cells.DRAWN}
_HEADER = f"""
declare {LANES} @llvm.uadd.sat.v8i32({LANES}, {LANES})
declare i32 @llvm.umin.i32(i32, i32)
define i64 @sweep(ptr noalias %cells, ptr %sizes, ptr %rings, i64 %first, i64 %last) {{
"""


class Ring(NamedTuple):
    mode: int
    direction: tuple[int, ...]
    is_whole: bool
    kind: str

    @property
    def entry_bytes(self) -> int:
        return 1 if self.kind == "i8" else 32


def _lanes(values: Sequence[int]) -> str:
    return f"<{', '.join(f'i32 {value}' for value in values)}>"


def _distances(cell: int) -> str:
    return _lanes([0 if cell >> bit & 1 else NEVER for bit in range(8)])


def _may_fail(ir: IR, move: Move) -> bool:
    values = move.target.values[: len(ir.position)] if isinstance(move.target, Goto) else ()
    fails = [True] if isinstance(move.target, Fault) else [gt(0, value) for value in values]
    known = all_of((ir.naturals, move.is_legal))
    return not all(is_impossible(all_of((known, failure))) for failure in fails)


class Writer:
    """Writes the kernel of one game.

    `sizes` holds (low, high, stride, stride within a ring's level) for each axis, then the size of
    a ring's level, then each ring's number of levels less one.
    """

    def __init__(self, ir: IR, order: Order) -> None:
        self._kind = "i8" if ir.blocking == 1 else LANES  # of what is gathered from the options
        ir = ir if ir.blocking == 1 else without_repeats(ir)
        self.ir, self.order = ir, order
        self.steps = [
            [s for move in mode.moves for s in plan(move, order, is_counted=ir.blocking > 1)]
            for mode in ir.modes
        ]
        self._may_stop_early = ir.blocking == 1 and not any(_may_fail(ir, m) for _, m in ir.moves())
        self.here: tuple[Expr, ...] = tuple(map(var, ir.variables))
        # How many levels back each ring is read; None if there is no bound.
        self.rings: dict[Ring, int | None] = {}
        for ray in (ray for steps in self.steps for ray in rays_in(steps)):
            if (ring := self._ring_of(ray)) is None:
                continue
            known = self.rings.get(ring, -order.rise(ray.direction)[0])
            back = span(self._levels_back(ray.start.values))[1]
            self.rings[ring] = None if known is None or back is None else max(known, back)

    def _ring_of(self, ray: Ray) -> Ring | None:
        if not ray.is_whole and self.ir.blocking > 1:
            return None
        kind = self._kind if ray.is_whole else LANES
        return Ring(ray.start.mode, ray.direction, ray.is_whole, kind)

    def source(self, bound: int, fixed: Sequence[int] = ()) -> str:
        """Return the kernel for coordinates within `bound`; with `fixed` `sizes`, it is faster."""
        self._bound = bound
        self.asm = Assembler()
        asm, order, names = self.asm, self.order, self.ir.variables
        sizes = [
            f"${kind}{axis}"
            for axis in range(len(names))
            for kind in ("low", "high", "stride", "pitch")
        ]
        for i, name in enumerate([*sizes, "$slab", *(f"$mask{i}" for i in range(len(self.rings)))]):
            place = asm.let(f"getelementptr i64, ptr %sizes, i64 {i}")
            is_end = name.startswith(("$low", "$high"))
            size = str(fixed[i]) if fixed else asm.let(f"load i64, ptr {place}")
            asm.bind(name, Register(size, bound if is_end else MAX_COORDINATE))
        self._ring_pointers = {
            ring: asm.let(f"load ptr, ptr {asm.let(f'getelementptr ptr, ptr %rings, i64 {i}')}")
            for i, ring in enumerate(self.rings)
        }
        most = bound * sum(map(abs, order.weights))
        asm.bind("$first", Register("%first", most))
        asm.bind("$last", Register("%last", most))
        self._changed, self._seen = asm.slot("i8", "0"), asm.slot("i8", "0")
        with asm.counting("$level", var("$first"), var("$last")):
            self._sweep_axes(order.inner)
        self._return_flags()
        return "\n".join([PRELUDE, *asm.tables, _HEADER, *asm.slots, *asm.lines, "}"])

    def _return_flags(self) -> None:
        asm = self.asm
        stale = asm.let(f"and i8 {asm.let(f'load i8, ptr {self._seen}')}, {cells.UNVISITED}")
        tests = {
            CHANGED: asm.let(f"icmp ne i8 {asm.let(f'load i8, ptr {self._changed}')}, 0"),
            STALE: asm.let(f"icmp ne i8 {stale}, 0"),
            OVERFLOWED: asm.let(f"load i1, ptr {asm.overflow}"),
        }
        flags = asm.slot("i64", "0")
        for flag, test in tests.items():
            asm.accumulate(flags, "i64", asm.let(f"select i1 {test}, i64 {flag}, i64 0"))
        asm.finish(asm.let(f"load i64, ptr {flags}"))

    def _sweep_axes(self, axes: Sequence[tuple[int, int]]) -> None:
        asm, order = self.asm, self.order
        if axes:
            axis, sign = axes[0]
            first, last = (var(f"$low{axis}"), var(f"$high{axis}"))[::sign]
            with asm.counting(self.ir.variables[axis], first, last, sign):
                self._sweep_axes(axes[1:])
            return
        others = sub(
            self._level(self.here), mul(self.here[order.pivot], order.weights[order.pivot])
        )
        pivot = mul(sub(var("$level"), others), order.weights[order.pivot])
        with asm.when(self._is_within(order.pivot, pivot)):
            asm.bind(self.ir.variables[order.pivot], Register(asm.value(pivot).name, self._bound))
            for mode in order.modes:
                self._visit(mode)

    def _visit(self, mode: int) -> None:
        asm = self.asm
        self._mode, self._options = mode, asm.slot(self._kind, "zeroinitializer")
        for step in self.steps[mode]:
            self._step(step.guard, step)
        options = asm.let(f"load {self._kind}, ptr {self._options}")
        if self.ir.blocking > 1:
            options = self._enough(options)
        asm.accumulate(self._seen, "i8", options)
        down = asm.let(f"and i8 {asm.let(f'lshr i8 {options}, 2')}, 3")
        up = asm.let(f"and i8 {asm.let(f'shl i8 {options}, 2')}, 12")
        swapped = asm.let(f"xor i8 {asm.let(f'or i8 {down}, {up}')}, {cells.LOST}")
        cell = asm.let(f"or i8 {swapped}, {asm.let(f'and i8 {options}, {cells.FAULT}')}")
        if self.ir.misere and self.ir.blocking == 1:
            is_stuck = asm.let(f"icmp eq i8 {options}, 0")
            cell = asm.let(f"select i1 {is_stuck}, i8 {cells.WON}, i8 {cell}")
        place = self._cell(Goto(mode, self.here))
        asm.accumulate(
            self._changed, "i8", asm.let(f"xor i8 {cell}, {asm.let(f'load i8, ptr {place}')}")
        )
        asm.do(f"store i8 {cell}, ptr {place}")
        for ring in self.rings:
            if ring.mode == mode:
                self._record(ring, cell)

    def _enough(self, sums: str) -> str:
        """Return the bits that enough options have. Under misère, all options are enough."""
        asm, needed = self.asm, str(self.ir.blocking)
        if self.ir.misere:
            count = asm.let(f"extractelement {LANES} {sums}, i32 {cells.PRESENT.bit_length() - 1}")
            needed = asm.let(f"call i32 @llvm.umin.i32(i32 {count}, i32 {needed})")
        is_outcome = f"<{', '.join(f'i1 {int(bit < 4)}' for bit in range(8))}>"
        either = f"{LANES} {self._splat(needed)}, {LANES} {_lanes([1] * 8)}"
        least = asm.let(f"select <8 x i1> {is_outcome}, {either}")
        return asm.let(f"bitcast <8 x i1> {asm.let(f'icmp uge {LANES} {sums}, {least}')} to i8")

    def _widened(self, cell: str) -> str:
        """Return a cell as what is gathered from one option."""
        if self._kind == "i8":
            return cell
        return self.asm.let(
            f"zext <8 x i1> {self.asm.let(f'bitcast i8 {cell} to <8 x i1>')} to {LANES}"
        )

    def _merged(self, a: str, b: str) -> str:
        if self._kind == "i8":
            return self.asm.let(f"or i8 {a}, {b}")
        return self.asm.let(f"call {LANES} @llvm.uadd.sat.v8i32({LANES} {a}, {LANES} {b})")

    def _step(self, guard: Expr, step: Step) -> None:
        now, later = staged(guard)
        with self.asm.when(all_of(now)):
            if later:
                self._step(all_of(later), step)
                return
            match action := step.action:
                case Goto():
                    self._read(action)
                case Ray():
                    self._read_ray(action)
                case Repeat(counter, low, high, inner):
                    with self.asm.counting(counter, low, high) as end:
                        self._leave_if_won(end)
                        self._step(inner.guard, inner)
                case End() | Fault():
                    self._take(str(_ENDS[action] if isinstance(action, End) else cells.FAULT))

    def _leave_if_won(self, end: str) -> None:
        """After one sure loss no option matters, unless it is counted or may be an error."""
        asm = self.asm
        if self._may_stop_early:
            seen = asm.let(f"and i8 {asm.let(f'load i8, ptr {self._options}')}, {cells.SURE_LOSS}")
            asm.bind("$is_won", Register(asm.let(f"zext i8 {seen} to i64")))
            with asm.when(gt(var("$is_won"), 0)):
                asm.leave(end)

    def _take(self, cell: str) -> None:
        self._gather(self._widened(cell))

    def _gather(self, seen: str) -> None:
        held = self.asm.let(f"load {self._kind}, ptr {self._options}")
        self.asm.do(f"store {self._kind} {self._merged(held, seen)}, ptr {self._options}")

    def _read(self, target: Goto) -> None:
        asm, is_inside = self.asm, self._is_inside(target.values)
        with asm.when(is_inside):
            self._take(asm.let(f"load i8, ptr {self._cell(target)}"))
        with asm.when(negate(is_inside)):
            is_natural = asm.value(self._is_natural(target.values)).name
            self._take(asm.let(f"select i1 {is_natural}, i8 {cells.OUTSIDE}, i8 {cells.FAULT}"))

    def _read_ray(self, ray: Ray) -> None:
        asm, ring = self.asm, self._ring_of(ray)
        is_held = ring is not None and self._read_ring(ray, ring)
        with asm.when(negate(is_held)), asm.counting("$j", 0, sub(ray.length, 1)):
            self._read(ray.after(var("$j")))

    def _read_ring(self, ray: Ray, ring: Ring) -> Expr:
        """Gather the ray from its ring where that holds it, and return where it does."""
        asm, start = self.asm, ray.start.values
        is_earlier: Expr = self.order.modes.index(ring.mode) < self.order.modes.index(self._mode)
        for form in reversed(self.order.forms):
            ahead = combine((sub(x, s), w) for x, s, w in zip(self.here, start, form, strict=True))
            is_earlier = any_of((gt(ahead, 0), all_of((eq(ahead), is_earlier))))
        is_held = all_of(
            (
                is_earlier,
                self._is_inside(start),
                ge(self._mask(ring), self._levels_back(start)),
                ray.is_whole or gt(NEVER, ray.length),
            )
        )
        with asm.when(is_held):
            seen = asm.let(f"load {ring.kind}, ptr {self._entry(ring, start)}, align 1")
            if not ring.is_whole:
                count = self._splat(asm.let(f"trunc i64 {asm.value(ray.length).name} to i32"))
                is_near = asm.let(f"icmp ult {LANES} {seen}, {count}")
                seen = asm.let(f"bitcast <8 x i1> {is_near} to i8")
            self._gather(seen)
        return is_held

    def _record(self, ring: Ring, cell: str) -> None:
        asm = self.asm
        behind = [add(x, step) for x, step in zip(self.here, ring.direction, strict=True)]
        kind = ring.kind
        outside, negative = map(_distances, (cells.OUTSIDE, cells.FAULT))
        if ring.is_whole:
            outside, negative = self._widened(str(cells.OUTSIDE)), "zeroinitializer"
            if self.ir.blocking > 1:  # any number of options may lie outside
                outside = asm.let(f"mul {LANES} {outside}, {_lanes([NEVER] * 8)}")
        is_natural = asm.value(self._is_natural(behind)).name
        slot = asm.slot(
            kind, asm.let(f"select i1 {is_natural}, {kind} {outside}, {kind} {negative}")
        )
        with asm.when(self._is_inside(behind)):
            previous = asm.let(f"load {kind}, ptr {self._entry(ring, behind)}, align 1")
            asm.do(f"store {kind} {previous}, ptr {slot}")
        previous = asm.let(f"load {kind}, ptr {slot}")
        if ring.is_whole:
            entry = self._merged(previous, self._widened(cell))
        else:
            further = asm.let(
                f"call {kind} @llvm.uadd.sat.v8i32({kind} {previous}, {kind} {_lanes([1] * 8)})"
            )
            bits = asm.let(f"bitcast i8 {cell} to <8 x i1>")
            entry = asm.let(f"select <8 x i1> {bits}, {kind} zeroinitializer, {kind} {further}")
        asm.do(f"store {kind} {entry}, ptr {self._entry(ring, self.here)}, align 1")

    def _splat(self, value: str) -> str:
        one = self.asm.let(f"insertelement {LANES} poison, i32 {value}, i32 0")
        return self.asm.let(f"shufflevector {LANES} {one}, {LANES} poison, {LANES} zeroinitializer")

    def _level(self, point: Sequence[Expr]) -> Expr:
        return combine(zip(point, self.order.weights, strict=True))

    def _levels_back(self, point: Sequence[Expr]) -> Expr:
        return sub(self._level(self.here), self._level(point))

    def _mask(self, ring: Ring) -> Expr:
        return var(f"$mask{list(self.rings).index(ring)}")

    def _is_within(self, axis: int, value: Expr) -> Expr:
        return all_of((ge(value, var(f"$low{axis}")), ge(var(f"$high{axis}"), value)))

    def _is_inside(self, point: Sequence[Expr]) -> Expr:
        tests = []
        for axis, (value, own) in enumerate(zip(point, self.here, strict=True)):
            least, most = span(sub(value, own))
            tests.append((least is not None and least >= 0) or ge(value, var(f"$low{axis}")))
            tests.append((most is not None and most <= 0) or ge(var(f"$high{axis}"), value))
        return all_of(tests)

    def _is_natural(self, point: Sequence[Expr]) -> Expr:
        return all_of(map(ge, point[: len(self.ir.position)]))

    def _offset(self, point: Sequence[Expr], kind: str, base: str) -> str:
        asm = self.asm
        for axis, value in enumerate(point):
            if kind == "stride" or axis != self.order.pivot:
                index = asm.value(sub(value, var(f"$low{axis}")))
                size = asm.value(var(f"${kind}{axis}"))
                base = asm.let(f"add i64 {base}, {asm.let(f'mul i64 {index.name}, {size.name}')}")
        return base

    def _cell(self, target: Goto) -> str:
        offset = self._offset(target.values, "stride", str(target.mode))
        return self.asm.let(f"getelementptr i8, ptr %cells, i64 {offset}")

    def _entry(self, ring: Ring, point: Sequence[Expr]) -> str:
        asm = self.asm
        level = asm.let(
            f"and i64 {asm.value(self._level(point)).name}, {asm.value(self._mask(ring)).name}"
        )
        offset = self._offset(
            point, "pitch", asm.let(f"mul i64 {level}, {asm.value(var('$slab')).name}")
        )
        return asm.let(f"getelementptr {ring.kind}, ptr {self._ring_pointers[ring]}, i64 {offset}")
