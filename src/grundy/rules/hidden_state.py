"""Finding, in the bytecode of rules and their helpers, what outlives a call or varies by itself.

This only says where to look. Rules may well fill a cache or shuffle their moves, so but for
iterators, which cannot be read without being changed, it is `audit` that decides.
"""

import dis
import enum
import gc
import inspect
import io
import sys
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from grundy.rules.definition import Game

__all__ = ["Hazard", "Risk", "hazards_of"]

MAX_OBJECTS = 5_000
_ATOMS = frozenset({int, bool, float, str, bytes, range, type(None)})
_MUTABLE = (list, dict, set, deque, bytearray)
_CACHED = type(lru_cache(len))
_HOLDERS = (*_MUTABLE, tuple, frozenset, partial, _CACHED)
_LIBRARIES = sys.stdlib_module_names | {"grundy", "numpy", "sympy", "networkx", "scipy"}
_UNSTEADY = ("random", "_random", "secrets", "uuid", "time", "datetime", "numpy.random")
_MUTATORS = frozenset(
    {"add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop", "popitem"}
    | {"popleft", "remove", "reverse", "rotate", "setdefault", "sort", "update"}
)
_IMPLIED_METHODS = frozenset({"__call__", "__iter__", "__getitem__", "__contains__"})


class Risk(enum.IntEnum):
    MUTABLE = enum.auto()  # it reads something that could be changed
    CHANGE = enum.auto()  # it seems to change such a thing
    CHANCE = enum.auto()  # it reads random numbers or the clock
    ITERATOR = enum.auto()  # it reads an iterator that an earlier call may have used up


class Hazard(NamedTuple):
    risk: Risk
    place: str
    what: str


def hazards_of(function: FunctionType, given: Mapping[str, Any]) -> list[Hazard]:
    """Return the hazards, gravest first. `given` has values for some parameters."""
    search = _Search()
    search.add(function, given)
    while search.waiting:
        search.read(*search.waiting.popleft())
    return sorted(search.found, key=lambda hazard: -hazard.risk)


class _Line(NamedTuple):
    """What one line of a function does with names from outside the call."""

    reads: list[str]
    rebinds: list[str]
    operations: set[str]  # attribute names, modules that it imports, and opcodes


@lru_cache(maxsize=256)
def _lines_of(code: CodeType, outer: frozenset[str]) -> dict[int, _Line]:
    """`outer` has the variables whose values come from outside; globals always do."""
    lines: dict[int, _Line] = defaultdict(lambda: _Line([], [], set()))
    for step in dis.get_instructions(code):
        line = lines[(step.positions and step.positions.lineno) or code.co_firstlineno]
        line.operations.add(step.opname)
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            line.reads.append(step.argval)
        elif step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            line.rebinds.append(step.argval)
        elif step.opname == "STORE_DEREF":
            line.rebinds.extend({step.argval} & outer & {*code.co_freevars})
        elif "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
            names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
            line.reads.extend(name for name in names if name in outer)
        elif step.opcode in dis.hasname:
            line.operations.add(step.argval)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            for number, own in _lines_of(inner, outer & {*inner.co_freevars}).items():
                lines[number].reads.extend(own.reads)
                lines[number].rebinds.extend(own.rebinds)
                lines[number].operations.update(own.operations)
    return lines


def _outer_values(function: FunctionType, given: Mapping[str, Any]) -> dict[str, Any]:
    parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    values = {it.name: it.default for it in parameters if it.default is not it.empty}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it is not bound yet
            values[name] = cell.cell_contents
    return values | dict(given)


class _Search:
    def __init__(self) -> None:
        self.found: list[Hazard] = []
        self.waiting: deque[tuple[FunctionType, Mapping[str, Any]]] = deque()
        self._known: set[FunctionType] = set()

    def add(self, function: FunctionType, given: Mapping[str, Any]) -> None:
        if function not in self._known:
            self._known.add(function)
            self.waiting.append((function, given))

    def read(self, function: FunctionType, given: Mapping[str, Any]) -> None:
        code, outer = function.__code__, _outer_values(function, given)
        lines = _lines_of(code, frozenset(outer))
        attributes = _IMPLIED_METHODS.union(*(line.operations for line in lines.values()))
        names = {name for line in lines.values() for name in line.reads}
        values = {name: outer.get(name, function.__globals__.get(name)) for name in names}
        reached = {name: self._reached(value, attributes) for name, value in values.items()}
        mutable = {name for name in names if any(map(_is_mutable, reached[name]))}
        changes = {number: _changed(line, mutable) for number, line in lines.items()}
        changed = {name for own in changes.values() for name in own}
        for number, line in sorted(lines.items()):
            place = f"{code.co_filename}, line {number}"
            for name in changes[number]:
                self.found.append(Hazard(Risk.CHANGE, place, f"changes {name}"))
            if "IMPORT_NAME" in line.operations and not line.operations.isdisjoint(_UNSTEADY):
                self.found.append(Hazard(Risk.CHANCE, place, "uses random numbers or the clock"))
            for name in line.reads:
                # A function that stores what it reads, as a growing list of primes, loses nothing.
                is_cache = name in changed and isinstance(values[name], _MUTABLE)
                is_stored = bool(changed) and not is_cache
                if hazard := _hazard(name, reached[name], place, is_stored=is_stored):
                    self.found.append(hazard)

    def _reached(self, root: object, attributes: Collection[str]) -> list[Any]:
        """Return the objects that code can get from `root`, and note the helpers among them."""
        found, seen = [root], {id(root)}
        for value in found:  # grows as it is read
            if isinstance(value, FunctionType) and _is_users(value):
                self.add(value, {})
            elif isinstance(value, MethodType) and _is_method_of_users(value):
                method: Any = value.__func__
                self.add(method, dict.fromkeys(method.__code__.co_varnames[:1], value.__self__))
                continue
            for part in _parts(value, attributes):
                if type(part) not in _ATOMS and id(part) not in seen and len(found) < MAX_OBJECTS:
                    seen.add(id(part))
                    found.append(part)
        return found


def _changed(line: _Line, mutable: Collection[str]) -> list[str]:
    stores = {"STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR", "STORE_ATTR", *_MUTATORS}
    if line.operations.isdisjoint(stores):
        return line.rebinds
    return [*line.rebinds, *dict.fromkeys(name for name in line.reads if name in mutable)]


def _hazard(name: str, reached: list[Any], place: str, *, is_stored: bool) -> Hazard | None:
    if any(map(_is_cached_generator, reached)):
        what = f"calls {name}, whose cache keeps a generator that only the first call can read"
        return Hazard(Risk.ITERATOR, place, f"{what}; return a tuple, or drop the cache")
    if not is_stored and any(map(_is_iterator, reached)):
        verb = "is" if _is_iterator(reached[0]) else "holds"
        what = f"reads {name}, which {verb} an iterator and is used up by one reading"
        return Hazard(Risk.ITERATOR, place, f"{what}; keep a tuple of it instead")
    if any(map(_is_unsteady, reached)):
        return Hazard(Risk.CHANCE, place, "uses random numbers or the clock")
    if any(map(_is_mutable, reached)):
        return Hazard(Risk.MUTABLE, place, f"reads {name}, which can change")
    return None


def _parts(value: Any, attributes: Collection[str]) -> list[Any]:
    if isinstance(value, Game):
        return [value.function, *value.settings.values()]
    if isinstance(value, ModuleType | SimpleNamespace):
        return [part for name, part in vars(value).items() if name in attributes]
    if isinstance(value, _HOLDERS):
        return [part for part in gc.get_referents(value) if not isinstance(part, type)]
    if not _is_users(value if isinstance(value, type) else type(value)):
        return []
    parts = []
    for name in attributes:  # read without running the user's properties
        part = inspect.getattr_static(value, name, None)
        if isinstance(part, property):
            part = part.fget
        if isinstance(part, classmethod):
            part = part.__func__
        if isinstance(part, FunctionType):
            part = MethodType(part, value)
        elif inspect.ismemberdescriptor(part):
            part = getattr(value, name, None)
        parts.append(part.__func__ if isinstance(part, staticmethod) else part)
    return parts


def _is_users(thing: type | FunctionType) -> bool:
    module = str(thing.__module__)
    return module == "__main__" or module.partition(".")[0] not in _LIBRARIES


def _is_method_of_users(method: MethodType) -> bool:
    return isinstance(method.__func__, FunctionType) and _is_users(method.__func__)


def _is_mutable(value: object) -> bool:
    if isinstance(value, enum.Enum | tuple):
        return False
    kind = value if isinstance(value, type) else type(value)
    is_array = type(value).__name__ == "ndarray"
    return isinstance(value, (*_MUTABLE, SimpleNamespace)) or is_array or _is_users(kind)


def _is_iterator(value: object) -> bool:
    if isinstance(value, io.IOBase):  # a log is no input
        return not value.closed and not value.writable()
    return isinstance(value, Iterator)


def _is_cached_generator(value: Any) -> bool:
    return type(value) is _CACHED and inspect.isgeneratorfunction(value.__wrapped__)


def _is_unsteady(value: Any) -> bool:
    if inspect.isroutine(value):
        if value.__name__ == "urandom":
            return True
        value = getattr(value, "__self__", value)
    if isinstance(value, ModuleType):
        module = value.__name__
    else:
        module = str((value if isinstance(value, type | FunctionType) else type(value)).__module__)
    return module in _UNSTEADY or module.startswith("numpy.random.")
