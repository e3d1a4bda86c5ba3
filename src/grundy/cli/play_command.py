"""`grundy play`: a game against the perfect player, at a terminal or from piped lines."""

import contextlib
import io
import json
import os
import signal
import stat
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import TextIO

from grundy.api.play_jobs import Engine, require_playable
from grundy.cli.match import Match
from grundy.cli.options import chosen_game, read_asked
from grundy.cli.progress import run_with_progress
from grundy.limits.budget import Budget
from grundy.readers.text_files import decode
from grundy.results.outcome import Outcome
from grundy.rules.definition import Game

__all__ = ["play"]


def _loaded(options: Namespace) -> Game:
    """Load the rules in a worker that a timeout can end, then here for all workers to share."""

    def load_once(_: Budget) -> Iterator[None]:
        with contextlib.redirect_stdout(io.StringIO()):
            require_playable(chosen_game(options))
        yield None

    run_with_progress(load_once, options.timeout)
    with contextlib.redirect_stdout(sys.stderr):
        return chosen_game(options)


def _piped_lines() -> Iterator[str]:
    """A saved file is read as any other. A pipe is UTF-8, and its writer may wait for replies."""
    if not isinstance(stdin := sys.stdin, io.TextIOWrapper):
        yield from stdin or ()
        return
    with contextlib.suppress(OSError):  # an input that cannot be read has ended
        if stat.S_ISREG(os.fstat(stdin.fileno()).st_mode):
            yield from decode(stdin.buffer.read()).splitlines()
        else:
            stdin.reconfigure(encoding="utf-8-sig", errors="replace")
            yield from iter(stdin.readline, "")


class _Terminal:
    """Piped lines are echoed, so that the output reads as it would on a screen."""

    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._piped = None if sys.stdin and sys.stdin.isatty() else _piped_lines()
        if self._piped is None and out.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401  # it gives `input` editing and history

    def say(self, text: str) -> None:
        print(text, file=self._out, flush=True)

    def ask(self, prompt: str) -> str | None:
        """Return the next line, or None at the end of the input."""
        try:
            if self._piped is None and self._out is sys.stdout:
                return input(f"{prompt} ")
            print(prompt, end=" " if self._piped is None else "", file=self._out, flush=True)
            if self._piped is None:
                return input()
            self.say(f" {(line := next(self._piped).strip())}".rstrip())
            return line
        except (EOFError, StopIteration):
            self.say("")
            return None


def play(options: Namespace) -> int:
    engine = Engine(game := _loaded(options), options.timeout, run_with_progress)
    terminal, code = _Terminal(sys.stderr if options.json else sys.stdout), 0
    if options.at is None:
        start, is_start = engine.opening(Outcome.LOSS if options.second else Outcome.WIN), True
    else:
        start, is_start = engine.start(lambda: read_asked(game, options.at))
    match = Match(engine, start, terminal.say, terminal.ask, is_second=options.second)
    try:
        match.introduce(is_start=is_start)
        match.play()
    except KeyboardInterrupt:
        terminal.say("")
        code = 128 + signal.SIGINT
    terminal.say(match.ending())
    if options.json:
        print(json.dumps(match.to_json()))
    return code
