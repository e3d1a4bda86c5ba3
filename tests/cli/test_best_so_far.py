"""The search is replaced by one that finds the real answer bit by bit, and then never ends."""

import json
import math
import os
import re
import select
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

import grundy
from grundy.cli import progress

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses a terminal and a fork")

# Each byte that the test writes to the gate lets the search go one step further.
ENDLESS = """
import os, sys
from dataclasses import replace
from grundy import Standing, Verdict
from grundy.api import jobs
from grundy.cli import answer_lists, main, progress

gate, sent = map(int, sys.argv[1:3])
del sys.argv[1:3]
solving, checking = jobs.solving, jobs.checking
progress.DELAY_SECONDS = 10**6  # only an answer may open the display
if "--json" in sys.argv or not sys.stdout.isatty():
    progress.ANSWER_DELAY_SECONDS = 0  # what would be shown wrongly is shown at once

def in_steps(*steps):
    for step in steps:
        yield step
        os.read(gate, 1)
    while True:
        os.read(gate, 1)

def endless_solving(*given, **named):
    *_, (last, finding) = solving(*given, **named)
    rough = dict(standing=Standing.COMPUTED, certificate=None, reason="the time ran out")
    return in_steps((replace(last, **rough), finding), (last, finding))

def endless_checking(*given, **named):
    *_, last = checking(*given, **named)
    return in_steps(replace(last, verdict=Verdict.UNDECIDED, reason="the time ran out"))

def take(answers, result, take=answer_lists.AnswerList.take):
    take(answers, result)
    os.write(sent, b".")

jobs.solving, jobs.checking = endless_solving, endless_checking
answer_lists.AnswerList.take = take
main()
"""
PATIENCE = 300  # only a failing test waits for so long


class Terminal:
    def __init__(self, *arguments, stdout=None, rows=24):
        import termios

        self.ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (rows, 100))
        (gate, self.gate), (self.taken, sent) = os.pipe(), os.pipe()
        self.process = subprocess.Popen(
            [sys.executable, "-c", ENDLESS, str(gate), str(sent), *map(str, arguments)],
            stdin=theirs,
            stdout=stdout or theirs,
            stderr=theirs,
            pass_fds=(gate, sent),
            env={**os.environ, "TERM": "xterm", "LINES": str(rows), "COLUMNS": "100"},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        for end in (theirs, gate, sent):
            os.close(end)
        self.written = b""

    def read(self):
        assert select.select([self.ours], [], [], PATIENCE)[0], self.written
        try:
            chunk = os.read(self.ours, 1 << 16)
        except OSError:  # all writers have ended
            return False
        self.written += chunk
        return True

    def screen(self):
        """Play the few control codes that move the cursor or erase a line."""
        rows, row = [""], 0
        for part in re.split(
            r"(\x1b\[[\d;?]*[A-Za-z]|\n|\r)", self.written.decode(errors="ignore")
        ):
            if part == "\n":
                row += 1
                rows.append("")
            elif part == "\x1b[1A":
                row -= 1
            elif part == "\x1b[2K":
                rows[row] = ""
            elif not part.startswith(("\x1b", "\r")):
                rows[row] += part
        return "\n".join(rows).strip()

    def wait_for(self, text):
        while text not in self.screen():
            assert self.read(), self.written

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        while self.read():
            pass
        return self.process.wait()

    def close(self):
        self.process.kill()
        self.process.communicate()
        for end in (self.ours, self.gate, self.taken):
            os.close(end)


@pytest.fixture
def start():
    terminals = []

    def started(*arguments, **options):
        terminals.append(Terminal(*arguments, "--timeout", 10**6, **options))
        return terminals[-1]

    yield started
    for terminal in terminals:
        terminal.close()


def test_a_better_answer_replaces_the_last_and_ctrl_c_keeps_it(start, tmp_path):
    terminal = start("solve", "race", "--certificate", path := tmp_path / "proof.json")
    terminal.wait_for("not proved: the search is still running")
    assert "no pattern found" in terminal.screen()
    os.write(terminal.gate, b".")
    terminal.wait_for("the first player wins exactly when")
    assert "no pattern found" not in terminal.screen()
    assert terminal.interrupt() == 130
    assert terminal.screen() == str(grundy.solve("race"))
    assert grundy.verify(path, rules="race")


def test_an_interrupted_check_is_undecided_and_says_why(start):
    terminal = start("check", "subtract:1,2", "--claim", "n % 3 != 0")
    terminal.wait_for("not proved: the search is still running")
    assert terminal.interrupt() == 130
    _, verdict, reason = terminal.screen().splitlines()
    assert verdict.startswith("undecided")
    assert reason == "not proved: the search was interrupted"


def test_a_long_answer_is_cut_to_the_screen_until_it_is_final(start):
    terminal = start("solve", "race", *(f"--at={d}" for d in range(1, 40)), rows=12)
    terminal.wait_for("Ctrl-C")
    assert len(terminal.screen().splitlines()) < 12
    assert terminal.interrupt() == 130
    assert terminal.screen().count("at d=") == 39


@pytest.mark.parametrize("is_json", [False, True])
def test_a_pipe_or_json_gets_only_the_result(start, is_json):
    if is_json:
        terminal = start("solve", "race", "--json")
    else:
        terminal = start("solve", "race", stdout=subprocess.PIPE)
    os.write(terminal.gate, b".")
    for _ in range(2):  # when the second result is read, the first has been dealt with
        assert os.read(terminal.taken, 1)
    assert terminal.interrupt() == 130
    if is_json:
        assert json.loads(terminal.written)["standing"] == "proved"
    else:
        assert terminal.written == b""
        assert terminal.process.stdout.read().decode() == f"{grundy.solve('race')}\n"


def test_rich_is_loaded_only_when_an_answer_has_waited(monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", math.inf)
    monkeypatch.setattr(progress, "ANSWER_DELAY_SECONDS", math.inf)
    monkeypatch.setitem(sys.modules, "grundy.cli.live_panel", None)  # so that an import fails
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, SimpleNamespace(isatty=lambda: True))
    display = progress.Display()
    display.show(lambda: "an answer")
    monkeypatch.setattr(progress, "ANSWER_DELAY_SECONDS", 0)
    with pytest.raises(ImportError):
        display.show(lambda: "an answer")
