"""Finding that the rules see only some linear forms of the coordinates, such as their distance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, Pattern, Ranks
from grundy.kernel.induction_steps import Play
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import combine, mul
from grundy.logic.conditions import all_of, conjuncts, gt
from grundy.logic.matrices import null_space
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, linear_parts, var
from grundy.model.ir import IR, Goto, Loop, Mode, Move
from grundy.prover.oracle import Oracle

__all__ = ["Quotient", "quotient_of"]

Row = tuple[int, ...]


@dataclass(frozen=True)
class Quotient:
    """Each of the `forms` is named after a coordinate that weighs 1 or -1 in it, 0 in the rest.

    So the position with the other coordinates at 0 stands for all that have the same forms.
    """

    whole: IR
    forms: Mapping[str, Expr]
    whole_starts: Expr

    @cached_property
    def ir(self) -> IR:
        """The game on the forms, with the same modes and moves in the same order."""
        modes = (Mode(mode.extras, tuple(map(self._move, mode.moves))) for mode in self.whole.modes)
        return replace(self.whole, position=tuple(self.forms), modes=tuple(modes))

    @cached_property
    def starts(self) -> Expr:
        parts = map(self.expressed, conjuncts(self.whole_starts))
        return all_of(part for part in parts if part is not None)

    def expressed(self, expr: Expr) -> Expr | None:
        """Return a term of the coordinates in the forms, if it depends on nothing else."""
        lowered = self._lowered(expr)
        return lowered if self.raised(lowered) == expr else None

    def raised(self, expr: Expr) -> Expr:
        return substitute(expr, self.forms)

    def raised_mode(self, mode: ModeProof) -> ModeProof:
        """Return a part of a proof about the forms as one about the coordinates."""

        def each(terms: Sequence[Expr]) -> tuple[Expr, ...]:
            return tuple(map(self.raised, terms))

        strategy = {
            outcome: tuple(Play(self.raised(it.when), it.move, each(it.counters)) for it in plays)
            for outcome, plays in mode.strategy.items()
        }
        invariant = self.raised(all_of((self.ir.naturals, mode.invariant)))
        ranks = Ranks(*map(each, mode.ranks))
        return ModeProof(invariant, Pattern(*each(mode.pattern)), ranks, strategy)

    def _lowered(self, expr: Expr) -> Expr:
        values: dict[str, Expr] = dict.fromkeys(self.whole.position, 0)
        for name, form in self.forms.items():
            values[name] = mul(var(name), linear_parts(form)[1][var(name)])
        return substitute(expr, values)

    def _move(self, move: Move) -> Move:
        if isinstance(target := move.target, Goto):
            forms = [self.whole.after(form, target) for form in self.forms.values()]
            values = (*forms, *target.values[len(self.whole.position) :])
            target = Goto(target.mode, tuple(map(self._lowered, values)))
        loops = tuple(Loop(counter, self._lowered(turns)) for counter, turns in move.loops)
        return Move(loops, self._lowered(move.guard), target, move.line)


def quotient_of(ir: IR, starts: Expr, budget: Budget) -> Quotient | None:
    """Return None unless fewer forms than coordinates will do, each natural at the starts."""
    size = len(ir.position)
    if size == 1 or not (shifts := _idle_shifts(ir)) or len(shifts) == size:
        return None
    for order in (slice(None), slice(None, None, -1)):
        names, forms = ir.position[order], {}
        for weights in null_space([shift[order] for shift in shifts], size):
            own = max(axis for axis, weight in enumerate(weights) if weight)
            form = combine(zip(map(var, names), weights, strict=True))
            if weights[own] == 1 and (natural := _natural(ir, starts, form, budget)) is not None:
                forms[names[own]] = natural
        if len(forms) + len(shifts) == size:
            return Quotient(ir, forms, starts)
    return None


def _natural(ir: IR, starts: Expr, form: Expr, budget: Budget) -> Expr | None:
    oracle = Oracle(ir, budget)
    return next(
        (it for it in (form, mul(form, -1)) if oracle.find(starts, gt(0, it)) is None), None
    )


def _idle_shifts(ir: IR) -> list[Row]:
    """Return a basis of the shifts of the position that no guard sees, now or after any move."""
    names, size = ir.position, len(ir.position)
    seen = [term for _, move in ir.moves() for term in (move.guard, *(n for _, n in move.loops))]
    seen += [value for goto in ir.gotos for value in goto.values[size:]]
    rows: set[Row] = set()
    shifts = null_space(rows, size)
    while shifts:
        rows.update(row for term in set(seen) for row in _rows(term, names))
        if len(fewer := null_space(sorted(rows), size)) == len(shifts):
            break
        shifts = fewer
        forms = [
            combine(zip(map(var, names), row, strict=True)) for row in null_space(shifts, size)
        ]
        seen = [ir.after(form, goto) for form in forms for goto in ir.gotos] if shifts else []
    return shifts


def _rows(expr: Expr, names: Sequence[str]) -> Iterator[Row]:
    """Yield the weights of the coordinates in each sum that a term is made of."""
    if not isinstance(expr, Term):
        return
    parts: Sequence[Expr] = expr.args
    if expr.op in ("var", "sum"):
        weights = linear_parts(expr)[1]
        yield tuple(weights.get(var(name), 0) for name in names)
        parts = [part for part in weights if part.op != "var"]
    for part in parts:
        yield from _rows(part, names)
