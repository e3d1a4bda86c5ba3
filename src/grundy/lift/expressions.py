"""Evaluating Python expressions on unknown positions."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import ModuleType

from grundy.errors import TooLargeError
from grundy.lift.containers import adopt, items_of, make_tuple, runs_in, truth, with_members
from grundy.lift.known_functions import integer
from grundy.lift.loops import for_each
from grundy.lift.machine import UNBOUND, Machine
from grundy.lift.operators import binary, compare, unary
from grundy.lift.python_methods import assign_item, method_of
from grundy.lift.runs import between, total
from grundy.lift.stdlib import make_dict, pairs_of
from grundy.lift.subscripts import subscript
from grundy.lift.symbolic_values import (
    Choice,
    Closure,
    Collection,
    Frame,
    Item,
    Lazy,
    Method,
    Opaque,
    Value,
    plain_items,
)
from grundy.limits.source_text import Definition
from grundy.logic.arithmetic import operation
from grundy.logic.conditions import all_of, any_of, gt, negate
from grundy.logic.terms import Term, is_condition

__all__ = ["Evaluator"]

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Evaluator(Machine):
    """Expressions, and the binding of names."""

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        place = self.filename, self.line
        self.frames.append(frame)
        self.filename = frame.filename
        try:
            yield
        except TooLargeError as error:
            self.refuse(f"cannot be followed: {error}")
        finally:
            self.frames.pop()
            self.filename, self.line = place

    def forget(self, frame: Frame) -> None:
        if not frame.is_captured:
            for name in frame.names:
                self.store.pop((frame, name), None)

    def capture(self) -> Frame:
        """Return the current frame, for code that may run after it has returned."""
        frame: Frame | None = self.frames[-1]
        while frame:
            frame.is_captured, frame = True, frame.parent
        return self.frames[-1]

    def look_up(self, name: str) -> Value:
        if (frame := self.frames[-1].owner(name)) is None:
            if name not in self.frames[-1].outer:
                self.fail(f"{name} is not defined")
            return adopt(self.frames[-1].outer[name])
        self.reads.add((frame, name))
        value = self.store.get((frame, name), UNBOUND)
        if value is UNBOUND:
            self.fail(f"{name} has no value")
        if not isinstance(value, Choice):
            return value
        unbound = any_of(test for test, one in value.branches if one is UNBOUND)
        self.fail_if(unbound, f"{name} has no value")
        possible = [
            (test, one)
            for test, one in value.branches
            if one is not UNBOUND and all_of((self.guard, test)) is not False
        ]
        return possible[0][1] if len(possible) == 1 else Choice(tuple(possible))

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                if name not in self.frames[-1].names:
                    self.refuse("assigns to a name of an outer scope")
                self.store[self.frames[-1], name] = value
            case ast.Tuple(targets) | ast.List(targets):
                self.spread(partial(self._unpack_any, targets), value)
            case ast.Subscript(container, index):
                place = self.evaluate(container), self.evaluate(index)
                self.spread(lambda c, i: assign_item(self, c, i, value), *place)
            case _:
                self.refuse("assigns to an attribute")

    def _unpack_any(self, targets: list[ast.expr], value: Value) -> None:
        stars = [i for i, target in enumerate(targets) if isinstance(target, ast.Starred)]
        if not stars or not (items := runs_in(self, value)):
            with_members(self, value, partial(self._unpack, targets))
            return
        before, after = stars[0], len(targets) - 1 - stars[0]
        count = total(self, "sum", items, lambda _: 1)
        self.fail_if(gt(before + after, count), "too few values to unpack")
        members = [subscript(self, value, i) for i in (*range(before), *range(-after, 0))]
        members.insert(before, self.allocate(list, between(self, items, before, -after or None)))
        for target, member in zip(targets, members, strict=True):
            self.assign(target.value if isinstance(target, ast.Starred) else target, member)

    def _unpack(self, targets: list[ast.expr], members: list[Value]) -> None:
        for i, target in enumerate(targets):
            if isinstance(target, ast.Starred) and len(members) >= len(targets) - 1:
                end = len(members) - (len(targets) - 1 - i)
                members[i:end] = [self.allocate(list, plain_items(members[i:end]))]
        if len(members) != len(targets):
            self.fail("the wrong number of values to unpack")
        for target, member in zip(targets, members, strict=True):
            self.assign(target.value if isinstance(target, ast.Starred) else target, member)

    def evaluate(self, node: ast.expr) -> Value:
        self.step()
        match node:
            case ast.Constant(constant):
                return adopt(constant)
            case ast.Name(name):
                return self.look_up(name)
            case ast.BinOp(left, op, right):
                return binary(self, op, self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(op, operand):
                return unary(self, op, self.evaluate(operand))
            case ast.BoolOp(op, operands):
                runs = [partial(self.evaluate, operand) for operand in operands]
                return self._short_circuit(runs, is_and=isinstance(op, ast.And))
            case ast.Compare(left, ops, operands):
                return self._chain(self.evaluate(left), ops, operands)
            case ast.IfExp(test, yes, no):
                sides = partial(self.evaluate, yes), partial(self.evaluate, no)
                return self.branch(truth(self, self.evaluate(test)), *sides)
            case ast.Tuple(members):
                return make_tuple(self._members(members))
            case ast.List(members) | ast.Set(members):
                return self.allocate(
                    list if isinstance(node, ast.List) else set, self._members(members)
                )
            case ast.Dict(keys, values):
                entries: list[Value] = []
                for key, value in zip(keys, values, strict=True):
                    entries += (
                        [(self.evaluate(key), self.evaluate(value))]
                        if key
                        else pairs_of(self, self.evaluate(value))
                    )
                return self.allocate(dict, make_dict(self, entries))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node)
            case ast.Subscript(container, index):
                return self.spread(
                    partial(subscript, self), *map(self.evaluate, (container, index))
                )
            case ast.Slice(lower, upper, step):
                return slice(*(part and self.evaluate(part) for part in (lower, upper, step)))
            case ast.Attribute(owner, name):
                return self.spread(partial(self.attribute, name), self.evaluate(owner))
            case ast.Call(
                ast.Attribute(ast.Call(ast.Name("bin"), [whole], []), "count"),
                [ast.Constant("1")],
                [],
            ) if self.look_up("bin") is bin:
                return self.spread(
                    lambda n: operation("bit_count", integer(self, n)), self.evaluate(whole)
                )
            case ast.Call():
                return self._call(node)
            case ast.Lambda():
                return self.closure(node)
            case ast.NamedExpr(target, source):
                self.assign(target, named := self.evaluate(source))
                return named
            case ast.Yield(option):
                self.emit(option and self.evaluate(option))
                return None
            case ast.YieldFrom(source):
                for_each(self, self.evaluate(source), self.emit)
                return Opaque("it is the result of `yield from`")
            case ast.JoinedStr(parts):
                for part in parts:
                    self.evaluate(part.value if isinstance(part, ast.FormattedValue) else part)
                return Opaque("it is a formatted string")
        self.refuse(f"uses {ast.unparse(node)[:40]}, which the prover does not follow")

    def closure(self, node: Definition) -> Closure:
        args = node.args
        positional = [*args.posonlyargs, *args.args]
        pairs = [
            *zip(positional[len(positional) - len(args.defaults) :], args.defaults, strict=True),
            *zip(args.kwonlyargs, args.kw_defaults, strict=True),
        ]
        defaults = {arg.arg: self.evaluate(default) for arg, default in pairs if default}
        return Closure(node, self.capture(), defaults)

    def _short_circuit(self, runs: Sequence[Callable[[], Value]], *, is_and: bool) -> Value:
        value = runs[0]()
        if len(runs) == 1:
            return value
        test = truth(self, value)
        rests = []

        def go_on() -> Value:
            rests.append(self._short_circuit(runs[1:], is_and=is_and))
            return rests[0]

        result = self.branch(test if is_and else negate(test), go_on, lambda: value)
        if isinstance(test, Term) and is_condition(value) and rests and is_condition(rests[0]):
            return (all_of if is_and else any_of)((value, rests[0]))
        return result

    def _chain(self, left: Value, ops: list[ast.cmpop], operands: list[ast.expr]) -> Value:
        right = self.evaluate(operands[0])
        runs = [partial(compare, self, ops[0], left, right)]
        if len(ops) > 1:
            runs.append(partial(self._chain, right, ops[1:], operands[1:]))
        return self._short_circuit(runs, is_and=True)

    def _members(self, nodes: list[ast.expr]) -> tuple[Item, ...]:
        found: list[Item] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                found += items_of(self, self.evaluate(node.value))
            else:
                found.append(Item(self.evaluate(node)))
        return tuple(found)

    def attribute(self, name: str, owner: Value) -> Value:
        if not isinstance(owner, ModuleType | type):
            return method_of(self, owner, name)
        if not hasattr(owner, name):
            self.fail(f"{owner.__name__} has no {name}")
        return adopt(getattr(owner, name))

    def _call(self, node: ast.Call) -> Value:
        callee, args = self.evaluate(node.func), Collection(tuple, self._members(node.args))
        named = {}
        for keyword in node.keywords:
            if keyword.arg is None:
                self.refuse("passes arguments with **")
            named[keyword.arg] = self.evaluate(keyword.value)

        def apply(members: list[Value]) -> Value:
            return self.call(callee, members, named)

        return with_members(self, args, apply)

    def _comprehension(self, node: Comprehension) -> Value:
        bound = (n for clause in node.generators for n in ast.walk(clause.target))
        names = frozenset(n.id for n in bound if isinstance(n, ast.Name))
        # Python binds := in the scope around; here it must be of no concern to that scope.
        for name in (n.target.id for n in ast.walk(node) if isinstance(n, ast.NamedExpr)):
            if self.frames[-1].owner(name) or name in self.frames[-1].outer:
                self.refuse(f"binds {name} with := in a comprehension, and elsewhere too")
            names |= {name}
        is_lazy = isinstance(node, ast.GeneratorExp)
        home = self.capture() if is_lazy else self.frames[-1]
        frame = Frame(names, home, home.outer, home.filename)
        first = self.evaluate(node.generators[0].iter)
        element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
        result = self.allocate(list, ())

        def keep() -> None:
            if is_lazy:
                self.emit(self.evaluate(element))
            else:
                self.call(Method(result, "extend"), [(self.evaluate(element),)], {})

        def visit(depth: int, value: Value) -> None:
            self.assign(node.generators[depth].target, value)
            tests = [partial(self.evaluate, test) for test in node.generators[depth].ifs]
            passes = truth(self, self._short_circuit(tests, is_and=True)) if tests else True
            self.branch(passes, partial(descend, depth + 1), lambda: None)

        def descend(depth: int) -> None:
            if depth == len(node.generators):
                return keep()
            source = self.evaluate(node.generators[depth].iter) if depth else first
            return for_each(self, source, partial(visit, depth))

        def fill() -> None:
            with self.inside(frame):
                self.line = node.lineno
                descend(0)
            self.forget(frame)

        if is_lazy:
            self.store[lazy := Lazy(lambda: self.collect(fill))] = False
            return lazy
        fill()
        if isinstance(node, ast.DictComp):
            return self.call(dict, [result], {})
        return self.call(set, [result], {}) if isinstance(node, ast.SetComp) else result
