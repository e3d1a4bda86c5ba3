"""The report in Chromium, at the width of a phone. It opens only the files that it writes."""

import os
import random
import shutil
from pathlib import Path

import pytest
from support import brute_force, define, starts, subject_of

import grundy
from grundy.limits.budget import Budget
from grundy.render.reports.page import Missing, Parts, page
from grundy.render.reports.play_graph import board_from

EXAMPLES = Path(__file__).parents[2] / "examples"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
ODD = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1> $title &amp; <!--"


@pytest.fixture(scope="module")
def tab():
    api = pytest.importorskip("playwright.sync_api", reason="needs `pip install playwright`")
    program = os.environ.get("GRUNDY_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), 0)
    if not program:
        pytest.skip("needs Chromium on the PATH, or its path in GRUNDY_BROWSER")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        opened = browser.new_page(offline=True, viewport={"width": 360, "height": 740})
        opened.set_default_timeout(20_000)
        opened.problems = []
        opened.on("pageerror", lambda error: opened.problems.append(error))
        opened.on("console", lambda message: opened.problems.append(message.text))
        opened.on(
            "request", lambda it: it.is_navigation_request() or opened.problems.append(it.url)
        )
        yield opened
        browser.close()


@pytest.fixture
def board(tab, tmp_path):
    """Open a page that has only a board, which needs no proof."""

    def load(game, *position):
        problem, absent = subject_of(game), Missing("left out")
        data = board_from(problem, problem.runner.start(position), Budget())
        solution = grundy.Result(game.heading, grundy.Standing.COMPUTED, "search", "")
        (path := tmp_path / "page.html").write_bytes(
            page(game, solution, Parts(absent, absent, data))
        )
        tab.goto(path.as_uri())

    return load


def press(tab, selector):
    """Quicker than a click by the mouse, which waits for frames to be drawn."""
    tab.evaluate("selector => document.querySelector(selector).click()", selector)


def text(tab, name):
    return tab.evaluate("name => document.getElementById(name).textContent", name)


def moves(tab):
    return tab.evaluate(
        "[...document.querySelectorAll('#moves :enabled')].map(it => it.dataset.option)"
    )


def fits(tab):
    return tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def play_by_hints(tab):
    while moves(tab):
        press(tab, "#hint")
        assert "you can win" in text(tab, "advice")
        if "Forbid" in text(tab, "advice"):
            for option in tab.eval_on_selector_all(
                ".hinted", "all => all.map(it => it.dataset.option)"
            ):
                press(tab, f"[data-option='{option}']")
            press(tab, "#go")
        else:
            press(tab, ".hinted")
    return text(tab, "status")


def test_a_whole_report_is_read_and_played(tab, tmp_path):
    tab.goto(grundy.report(EXAMPLES / "two_piles.py", tmp_path / "a.html").as_uri())
    assert fits(tab) and tab.evaluate("document.querySelector('#picture img').naturalWidth") > 500
    tab.select_option("#start", label="a=3, b=5")
    tab.get_by_role("button", name="a=3, b=4").click()
    assert text(tab, "position") == "a=3, b=3" and tab.locator("#counters i").count() == 6
    tab.click("#undo")
    assert text(tab, "position") == "a=3, b=5" and tab.is_disabled("#undo")
    assert play_by_hints(tab).endswith("grundy has no move. You win.")
    tab.set_viewport_size({"width": 1200, "height": 800})
    assert fits(tab) and not tab.problems
    tab.set_viewport_size({"width": 360, "height": 740})


@pytest.mark.parametrize("settings", ["misere=True", "blocking=2", "misere=True, blocking=2"])
def test_whoever_should_win_does(tab, board, settings):
    game = define(f"""
        @game({settings})
        def made(a, b):
            yield from ((left, b) for left in range(a))
            yield from ((a, left) for left in range(b))
            if a > b:
                yield a, b + 1
    """)
    known = brute_force(game, starts(game, 5))
    start = max(state for state in starts(game, 5) if known[state] == "win")
    board(game, *start)
    assert play_by_hints(tab).endswith("You win.")
    press(tab, "#second")
    chooser = random.Random(settings)
    while options := moves(tab):
        press(tab, f"[data-option='{chooser.choice(options)}']")
        if "Forbid" in text(tab, "status"):
            press(tab, "#go")
    assert text(tab, "status").endswith("grundy wins.") and not tab.problems


def test_ends_and_moving_again(tab, board):
    game = define("""
        @game
        def made(n):
            yield from (Again(n - 1), DRAW, LOSS) if n else [WIN]
    """)
    board(game, 2)
    assert play_by_hints(tab) == "You win."
    assert text(tab, "log").count("You move to") == text(tab, "log").count("move again") == 2
    press(tab, "#restart")
    press(tab, "#moves :nth-child(2)")
    assert text(tab, "status") == "It is a draw."
    press(tab, "#second")
    assert text(tab, "status").endswith("grundy wins.")


def test_users_text_stays_text(tab, board):
    game = define(f"""
        @game
        def made(word: str, *, note={ODD!r}):
            {ODD!r}
            if len(word) > {len(ODD)}:
                yield word[1:]
    """)
    board(game, "x" + ODD)
    assert text(tab, "rules").count(ODD) == 4 and text(tab, "moves") == f"word={ODD!r}"
    assert tab.evaluate("[window.ran, document.scripts.length, document.images.length]") == [
        None,
        2,
        0,
    ]
    assert fits(tab) and not tab.problems
