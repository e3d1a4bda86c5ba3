"""The files that a game is made from: its rules, the modules that they import, and its data.

Rules are a program, so the only general way to learn what they read is to watch them run. That is
done in a worker of its own, where it can disturb neither the rules nor the solvers.
"""

import itertools
import os
import site
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, Self

from grundy.errors import GrundyError
from grundy.files import require_apart
from grundy.limits.budget import Budget, OutOfTimeError
from grundy.limits.worker import supervise
from grundy.rules.definition import Game
from grundy.rules.shapes.shape import Shape, Sort

__all__ = [
    "Recorder",
    "files_named",
    "known_inputs",
    "protect_inputs",
    "rules_file",
    "silence",
    "try_out",
]

TRIED_SIZES = (0, 1, 2, 5, 12)
TRIED_OPTIONS = 100
WATCH_SECONDS = 5.0
_SYSTEM_FOLDERS = ("/dev", "/proc", "/sys")


def files_named(value: object) -> set[Path]:
    """Return the files whose names are in a constant, at any depth."""
    if isinstance(value, str | os.PathLike):
        return {Path(value)} if os.path.isfile(value) else set()
    if isinstance(value, Mapping):
        return files_named([*value.values()])
    if isinstance(value, tuple | list | set | frozenset):
        return {path for part in value for path in files_named(part)}
    return set()


def known_inputs(game: Game) -> set[Path]:
    """Return those that show without running anything."""
    constants = {**game.declared_constants, **game.settings}
    return files_named([game.function.__code__.co_filename, constants])


def rules_file(game: Game) -> Path | None:
    """Return the file that grundy loaded the game from, if it was not defined or imported."""
    is_loaded = game.function.__globals__.get("__name__", "").startswith("_grundy_rules_")
    return Path(game.function.__code__.co_filename).resolve() if is_loaded else None


class Recorder:
    """Notes the user's files that are read or imported within its `with` block."""

    def __init__(self) -> None:
        self.opened: set[str] = set()
        self._earlier = {*sys.modules}

    def __enter__(self) -> Self:
        _recorders().append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _recorders().remove(self)

    def files(self) -> set[Path]:
        imported = _module_files(sys.modules[name] for name in sys.modules.keys() - self._earlier)
        return {*_own(files_named([*self.opened]) | imported)}


@cache
def _recorders() -> list[Recorder]:
    """Return those at work. They share one audit hook, since Python never removes it."""
    active: list[Recorder] = []

    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(details[0], int) and not details[2] & os.O_WRONLY:
            for recorder in active:
                recorder.opened.add(os.path.abspath(os.fsdecode(details[0])))

    sys.addaudithook(hear)
    return active


def _module_files(modules: Iterable[ModuleType]) -> set[Path]:
    return files_named([getattr(module, "__dict__", {}).get("__file__") for module in modules])


def _own(paths: Iterable[Path]) -> Iterator[Path]:
    """Leave out the files of Python, of installed packages and of the system."""
    installed = [
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(Path(__file__).parents[1]),
    ]
    folders = [Path(folder).resolve() for folder in (*installed, *_SYSTEM_FOLDERS)]
    for path in map(Path.resolve, paths):
        if path.suffix != ".pyc" and not any(map(path.is_relative_to, folders)):
            yield path


def try_out(game: Game) -> None:
    """Run the rules at a few small positions, for them to open their files; errors can wait."""
    if game.is_built_in:  # these read only what a constant names
        return
    if any(map(_is_pipe, {**game.declared_constants, **game.settings}.values())):
        return  # it can be read only once
    for size in TRIED_SIZES if game.family != "posed" else (0,):
        with suppress(Exception, SystemExit):
            fixed = replace(
                game, free=(), settings={**game.settings, **dict.fromkeys(game.free, 2)}
            )
            position = [_sample(shape, size) for shape in fixed.shapes.values()]
            for where in filter(callable, game.wheres):
                with suppress(Exception):
                    where(*position)
            options = fixed.function(*position, **fixed.constants)
            for _ in itertools.islice(options, TRIED_OPTIONS):
                pass


def _is_pipe(value: object) -> bool:
    return isinstance(value, str) and os.path.exists(value) and Path(value).is_fifo()


def _sample(shape: Shape, size: int) -> object:
    return size if shape.sort is Sort.INT else shape.sample(Random(size), size)


def protect_inputs(
    outputs: Sequence[Path], load: Callable[[], Game], timeout: float | None = None
) -> None:
    """Refuse outputs that would replace an input of the game that `load` gives."""
    if not any(map(os.path.isfile, outputs)):
        return
    found = _module_files([*sys.modules.values()])
    with suppress(GrundyError):  # the work itself will meet the same fault, and report it
        try:
            found |= supervise(partial(_inputs, load), min(WATCH_SECONDS, timeout or WATCH_SECONDS))
        except OutOfTimeError:  # even loading takes longer
            if timeout is None or timeout > WATCH_SECONDS:
                found |= supervise(partial(_inputs, load), timeout)
    require_apart(outputs, sorted(found))


def _inputs(load: Callable[[], Game], budget: Budget) -> Iterator[set[Path]]:
    """Yield them before the rules are tried too, since those may never return."""
    with Recorder() as recorder, silence():
        try:
            game = load()
        except GrundyError:  # as for a file with several games
            yield recorder.files()
            return
        yield (known := known_inputs(game)) | recorder.files()
        try_out(game)
        yield known | recorder.files()


@contextmanager
def silence() -> Iterator[None]:
    """What the rules print should be seen once, in the work itself."""
    with (
        open(os.devnull, "w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        yield
