"""Workers that are not forks, as on Windows, on macOS, in a notebook and beside threads."""

import io
import linecache
import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

import grundy
from grundy.limits.worker import supervise

pytestmark = pytest.mark.usefixtures("without_fork")

TAKE = """
import grundy
MOST = 3
@grundy.game
def take(n):
    for taken in range(1, MOST + 1):
        if taken <= n:
            yield n - taken
"""
ENDLESS = """
    @game
    def endless(n):
        while True:
            n += 1
        yield n
    """


def in_worker(function):
    return supervise(lambda _budget: iter([function()]), timeout=None)


def cell(source, monkeypatch):
    """Run source as a notebook does: only `linecache` knows its text."""
    text, name = textwrap.dedent(source), "<ipython-input-1-abc>"
    monkeypatch.setitem(linecache.cache, name, (len(text), None, text.splitlines(True), name))
    exec(compile(text, name, "exec"), names := {"__name__": "__main__"})
    return names


def test_a_worker_is_used_again_in_the_present_surroundings(monkeypatch, tmp_path):
    first = in_worker(os.getpid)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRUNDY_THREADS", "3")
    seen = in_worker(lambda: (os.getpid(), os.getcwd(), os.environ["GRUNDY_THREADS"]))
    assert seen == (first, os.getcwd(), "3")
    assert first != os.getpid()


def test_what_the_rules_print_reaches_stderr(capsys):
    in_worker(lambda: print("Café " * 99))
    assert capsys.readouterr() == ("", "Café " * 99 + "\n")


def test_a_game_from_a_notebook_is_proved_and_follows_its_globals(monkeypatch):
    names = cell(TAKE, monkeypatch)
    assert grundy.check(names["take"], lambda n: n % 4 != 0).verdict == "proved"
    names["MOST"] = 4
    assert grundy.solve(names["take"]).wins == "n % 5 != 0"


def test_cached_helpers_annotations_and_classes_go_along(monkeypatch):
    names = cell(
        """
        from __future__ import annotations
        import enum, functools, grundy
        Piles = grundy.Heaps
        class Hand(enum.Enum):
            LEFT = 1
            def size(self):
                return SIZE
        SIZE = 1
        @functools.cache
        def depth(n):
            return n and depth(n - 1) + 1
        @grundy.game
        def nim(piles: Piles):
            yield from ()
        """,
        monkeypatch,
    )
    depth, hand, nim = names["depth"], names["Hand"].LEFT, names["nim"].using()
    assert in_worker(lambda: (depth(9), hand, nim.heaps)) == (9, hand, ("piles",))
    names["SIZE"] = 2
    assert hand.size() == 2


@pytest.mark.parametrize("how", ["script", "-c"])
def test_a_program_without_a_main_guard_runs_once(tmp_path, how):
    text = f"import os\nvars(os).pop('fork', None)\n{TAKE}print(grundy.solve(take).standing)\n"
    (script := tmp_path / "script.py").write_text(text, "utf-8")
    line = [sys.executable, *([script] if how == "script" else ["-c", text])]
    ended = subprocess.run(line, capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("proved\n", "")


def test_rules_and_a_helper_typed_at_the_prompt_are_proved():
    helper = "def fits(taken, n):\n    return taken <= n\n"
    rules = "@game\ndef take(n):\n    yield from (n - k for k in (1, 2) if fits(k, n))\n"
    names = {"__name__": "__main__", "game": grundy.game}
    readline = pytest.importorskip("readline")
    for block in (helper, rules):
        exec(compile(block, "<stdin>", "exec"), names)
        for line in block.splitlines():
            readline.add_history(line)
    assert grundy.solve(names["take"]).standing == "proved"


def test_a_rules_file_brings_the_module_beside_it(rules_file):
    rules_file("MOST = 2\ndef fits(taken, n):\n    return taken <= n\n", "beside_rules.py")
    game = grundy.load(
        rules_file("""
            import beside_rules
            @game
            def take(n):
                for taken in range(1, beside_rules.MOST + 1):
                    if beside_rules.fits(taken, n):
                        yield n - taken
            """)
    )
    sys.modules["beside_rules"].MOST = 5
    solution = grundy.solve(game)
    assert (solution.standing, solution.wins) == ("proved", "n % 6 != 0")


def test_a_value_that_cannot_be_sent_is_named(rules_file):
    path = rules_file("""
        import threading
        LOCK = threading.Lock()
        @game
        def take(n):
            with LOCK:
                yield from range(n)
        """)
    with pytest.raises(grundy.GrundyError, match=r"rules.py, line 4: the value of LOCK cannot be"):
        grundy.solve(path)


def test_endless_rules_are_blamed_where_no_signal_can_interrupt_them(rules_file, impatient):
    future = ThreadPoolExecutor(1).submit(grundy.table, rules_file(ENDLESS), 3)
    with pytest.raises(grundy.GrundyError, match=r"rules.py, line [45]: .* running after 1 s"):
        future.result()


@pytest.mark.slow
def test_endless_rules_are_blamed_by_the_worker(rules_file):
    with pytest.raises(grundy.GrundyError, match=r"rules.py, line [45]: .* still running after"):
        grundy.count_losses(rules_file(ENDLESS), 3)


def test_the_worker_fills_a_file_that_the_command_opened(command, tmp_path):
    assert command("table", "subtract:1,2", "--upto", 6, "--losing")[1].split() == [*"036"]
    assert command("table", "subtract:1,2", "--upto", 2, "-o", tmp_path / "t.csv")[0] == 0
    assert (tmp_path / "t.csv").read_text("utf-8").split()[1:] == ["0,loss", "1,win", "2,win"]


def test_a_game_can_be_played(command, rules_file, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("-1\n-1\n-1\n"))
    assert command("play", rules_file(TAKE), "--at", 8, "--json")[1]["winner"] == "grundy"
