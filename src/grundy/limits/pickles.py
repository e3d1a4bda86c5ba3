"""Pickling that takes the user's code along, so that another process need not import it.

cloudpickle does that for lambdas, closures and the main module. Here it does so for every module
that is not installed: a rules file cannot be imported, and any other may have changed since it
was. The source goes along too, because the lifter reads it.
"""

import copyreg
import functools
import io
import linecache
import marshal
import pickle
import re
import sys
import sysconfig
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from grundy.errors import GrundyError
from grundy.limits.pipes import descriptor_of, handle_of
from grundy.limits.source_text import text_of

__all__ = ["is_users", "pack"]

_CachedFunction = type(functools.cache(len))
_LEFT_OUT = ("__builtins__", "__loader__", "__spec__")  # of a module's globals
_registry_lock = threading.Lock()
_packed_classes: weakref.WeakSet[type] = weakref.WeakSet()


def pack(value: object, files: list[int] | None = None) -> bytes:
    """Return a pickle. Given `files`, it may hold open ones, whose descriptors are added there."""
    packer = _Packer(buffer := io.BytesIO(), files)
    try:
        packer.dump(value)
    except (TypeError, ValueError, pickle.PicklingError) as error:
        raise GrundyError(
            f"{packer.culprit()} cannot be sent to another process ({error}); "
            "make it inside the rules, or in a function under @functools.cache"
        ) from None
    sources = packer.sources()
    return pickle.dumps(_Sourced(buffer.getvalue(), sources)) if sources else buffer.getvalue()


@dataclass(frozen=True)
class _Sourced:
    """Unpickles as its `content`, and puts the source text of its functions in `linecache`."""

    content: bytes
    sources: dict[str, Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (self.content, self.sources)


def _unpacked(content: bytes, sources: dict[str, Any]) -> Any:
    linecache.cache.update(sources)
    return pickle.loads(content)


def is_users(module: object) -> bool:
    """Tell whether a module is Python source that is neither installed nor grundy's."""
    if not isinstance(module, ModuleType) or module.__name__.partition(".")[0] == "grundy":
        return False
    file = vars(module).get("__file__")
    if not isinstance(file, str) or _is_installed(file, module.__name__):
        return False
    return module.__spec__ is None or file.endswith(".py")


@functools.cache
def _is_installed(file: str, name: str) -> bool:
    """Tell whether a module is in the standard library, or in a folder that an installer fills."""
    path = Path(file).resolve()
    if path.is_relative_to(Path(sysconfig.get_path("stdlib")).resolve()):
        return True
    if {"site-packages", "dist-packages"} & {*path.parts}:
        return True
    top = name.partition(".")[0]
    root = next((it.parent for it in path.parents if it.name == top), path.parent)
    return any(root.glob("*.dist-info"))


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, buffer: io.BytesIO, files: list[int] | None) -> None:
        super().__init__(buffer)
        self._files = files
        self._used: list[tuple[FunctionType, dict[str, Any]]] = []

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if isinstance(value, FunctionType | type):
            return self._reduce_definition(value)
        if kind is CodeType:  # cloudpickle would drop the file's name, which messages need
            return marshal.loads, (marshal.dumps(value),)
        if is_users(value):
            state = {name: it for name, it in vars(value).items() if name not in _LEFT_OUT}
            return ModuleType, (value.__name__,), state
        if kind is _CachedFunction and _is_users_definition(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if kind in (io.BufferedWriter, io.BufferedRandom) and self._files is not None:
            value.flush()
            self._files.append(value.fileno())
            return _reopened, (handle_of(value.fileno()), value.mode)
        if kind in copyreg.dispatch_table and kind.__module__.startswith("grundy."):
            return value.__reduce_ex__(pickle.HIGHEST_PROTOCOL)  # or it would call `pack` again
        return NotImplemented

    def _reduce_definition(self, value: FunctionType | type) -> Any:
        module = sys.modules.get(value.__module__)
        with _registry_lock:  # the registry is shared with the user's program, so it is restored
            registered = cloudpickle.list_registry_pickle_by_value()
            is_added = is_users(module) and value.__module__ not in registered
            if is_added:
                cloudpickle.register_pickle_by_value(module)
            try:
                reduced = super().reducer_override(value)
            finally:
                if is_added:
                    cloudpickle.unregister_pickle_by_value(module)
        if reduced is NotImplemented or len(reduced) < 6:  # it is sent by name
            return reduced
        make, arguments, state, _, _, fill = reduced
        if isinstance(value, type):
            _packed_classes.add(value)
            return make, arguments, state, None, None, functools.partial(_fill_class, fill)
        used = state[1]["__globals__"]
        used.update(_named_in_annotations(value))
        self._used.append((value, used))
        return reduced

    def sources(self) -> dict[str, Any]:
        """Return entries for `linecache` with the text of the user's functions packed so far."""
        entries: dict[str, Any] = {}
        typed: dict[str, list[str]] = {}  # all that is typed at the prompt has one file name
        for function in filter(_is_users_definition, (function for function, _ in self._used)):
            name = function.__code__.co_filename
            if not name.startswith("<") and linecache.getlines(name, function.__globals__):
                entries[name] = linecache.cache[name]
            elif text := text_of(function):  # of `-c`, the prompt or `%%time`
                typed.setdefault(name, []).append(text)
        for name, texts in typed.items():
            whole = "\n".join(dict.fromkeys(texts))
            entries[name] = len(whole), None, whole.splitlines(keepends=True), name
        return entries

    def culprit(self) -> str:
        """After a failure, name the variable that caused it."""
        for function, used in reversed(self._used):
            code = function.__code__
            variables = dict(used)
            for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
                if cell != type(cell)():  # it is bound
                    variables[name] = cell.cell_contents
            for name, value in variables.items():
                if _is_users_definition(function) and not _can_be_packed(value):
                    return f"{code.co_filename}, line {code.co_firstlineno}: the value of {name}"
        return "a value in the game"


def _can_be_packed(value: object) -> bool:
    try:
        _Packer(io.BytesIO(), []).dump(value)
    except (TypeError, ValueError, pickle.PicklingError):
        return False
    return True


def _is_users_definition(value: Any) -> bool:
    module = sys.modules.get(value.__module__)
    is_local = "<locals>" in value.__qualname__ and not str(value.__module__).startswith("grundy.")
    return module is None or value.__module__ == "__main__" or is_local or is_users(module)


def _named_in_annotations(function: FunctionType) -> dict[str, Any]:
    """Annotations that are text are evaluated later, in the function's globals."""
    text = " ".join(it for it in function.__annotations__.values() if isinstance(it, str))
    names = function.__globals__.keys() & re.findall(r"\w+", text)
    return {name: function.__globals__[name] for name in names}


def _fill_class(fill: Callable[..., None], kind: type, state: Any) -> None:
    """A class that comes back in a result is the user's own again, and must stay as it is."""
    if kind not in _packed_classes:
        fill(kind, state)


def _cached(function: FunctionType, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _reopened(handle: int, mode: str) -> Any:
    return open(descriptor_of(handle), mode)
