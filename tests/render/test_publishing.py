"""What is published has only what the game uses, and names no folder."""

import ast
import re
import subprocess
import sys
import textwrap

import pytest

import grundy
from grundy.render.reports.rules_text import rules_text
from grundy.rules.folders import without_folders

RULES = """
@game
def made(n):
    yield from (n - k for k in STEPS if k <= n)
"""
# Each file gives STEPS the value (1, 2). The rules use nothing that is SECRET.
FILES = {
    "comprehension": "STEPS = (1, 2)\nSECRET = [n + k for n in (1, 2) for k in (3,)]",
    "locals": "n = k = 'SECRET'\nSTEPS = (1, 2)",
    "lambda": "x = 'SECRET'\nSTEPS = tuple(map(lambda x: x + 1, (0, 1)))",
    "own comprehension": "x = 'SECRET'\nSTEPS = tuple([x for x in (1, 2)])",
    "helper's local": "y = 'SECRET'\ndef f():\n    y = 1\n    return y, 2\nSTEPS = f()",
    "attribute": "real = 'SECRET'\nSTEPS = ((1).real, 2)",
    "keyword": "start = 'SECRET'\nSTEPS = (1, sum([], start=2))",
    "class": "top = 'SECRET'\nclass C:\n    top = 2\n    both = 1, top\nSTEPS = C.both",
    "tuple": "STEPS, SECRET = (1, 2), 'x'",
    "nested": "(A, SECRET), B = (1, 'x'), 2\nSTEPS = A, B",
    "star": "*SECRET, STEPS = 5, 6, (1, 2)",
    "chain": "SECRET = STEPS = (1, 2)",
    "swap": "A = 2\nB = 1\nA, B = B, A\nSTEPS = A, B",
    "semicolon": "SECRET = 'é'; STEPS = (1, 2); print('SECRET')",
    "overwritten": "STEPS = 'SECRET'.split()\nSTEPS = (1, 2)",
    "overwritten later": "K = 2\nSTEPS = (1, K)\nK = 'SECRET'",
    "called before": "def f():\n    return 1, K\nK = 2\nSTEPS = f()\nK = 'SECRET'",
    "redefined": "def f():\n    return 'SECRET'\ndef f():\n    return 1, 2\nSTEPS = f()",
    "imported over": "gcd = 'SECRET'\nfrom math import gcd\nSTEPS = (gcd(2, 3), 2)",
    "comments": "# SECRET\nSTEPS = (1, 2)  # SECRET\n'SECRET'\n\x0c\n# SECRET",
    "main": "STEPS = (1, 2)\nif __name__ == '__main__':\n    STEPS = list('SECRET')",
    "other game": "STEPS = (1, 2)\n@game\ndef SECRET(n):\n    yield from STEPS",
    "branch": "if 1 > 2:\n    STEPS = 'SECRET'\nelse:\n    SECRET = 1\n    STEPS = (1, 2)",
    "grown": "STEPS = (1,)\nSECRET = len(STEPS)\nSTEPS += (2,)",
    "loop": """
        STEPS, SECRET = [], []
        for i in range(1, 9):
            if i > 2:
                break
            SECRET.append(i)
            STEPS.append(i)
        """,
    "try": "try:\n    SECRET = 1\n    STEPS = int('x')\nexcept ValueError:\n    STEPS = 1, 1 + 1",
    "set up": "def f():\n    global STEPS\n    STEPS = 1, 2\nf()\nprint('SECRET')",
}


@pytest.mark.parametrize("name", FILES)
def test_the_text_is_the_whole_game_and_nothing_else(name, rules_file):
    text = rules_text(grundy.load(f"{rules_file(textwrap.dedent(FILES[name]) + RULES)}:made"))
    assert "SECRET" not in text
    again = rules_file(f"from math import gcd\n{text}", "again.py")
    assert list(grundy.load(again)(5)) == [4, 3]


def test_what_the_decorator_and_the_helpers_use_is_as_it_is_in_play(rules_file):
    path = rules_file("""
        LEAST = "SECRET"
        def counts(n):
            return n >= LEAST  # a remark
        @game(where=counts)
        def made(n, *, most=2):
            yield from range(max(n - most, 0), n)
        LEAST = 3
    """)
    text = rules_text(grundy.load(path))
    assert re.findall(r"^\S+ ?\w*", text, re.M) == [
        "def counts",
        "@game(where=counts)",
        "def made",
        "LEAST ",
    ]
    assert "SECRET" not in text and "# a remark" in text


def test_rules_within_a_function_come_without_the_rest_of_it(rules_file):
    path = rules_file("""
        most = step = "SECRET"
        def make(most):
            step, answer = 1, "SECRET"
            @game
            def inner(n):
                yield from range(max(n - most, 0), n, step)
            print(answer)
            return inner
        made = make(2)
    """)
    assert rules_text(grundy.load(path)).startswith("step = 1\n\n@game\ndef inner(n):")


def test_a_script_does_not_show_what_it_has_yet_to_run(rules_file):
    end = (
        "from grundy.render.reports.rules_text import *\nprint(rules_text(made))\nSTEPS = 'SECRET'"
    )
    path = rules_file(f"STEPS = (1, 2)\n{RULES}{end}")
    text = subprocess.run([sys.executable, path], capture_output=True, text=True, check=True).stdout
    assert "STEPS = (1, 2)" in text and "SECRET" not in text


def test_no_game_of_the_catalog_shows_its_entry():
    for entry in grundy.list_games():
        text = rules_text(entry.game)
        assert "Entry(" not in text and f"def {entry.game.function.__code__.co_name}(" in text
        ast.parse(text)


def test_paths_lose_their_folders_and_quotients_stay(tmp_path, monkeypatch):
    (folder := tmp_path / "Ada King" / "my (old) games").mkdir(parents=True)
    (folder / "g.py").touch()
    monkeypatch.chdir(tmp_path)
    for path in (
        folder / "g.py",
        folder / "gone" / "g.py",
        "Ada King/my (old) games/g.py",
        f"../{tmp_path.name}/Ada King/my (old) games/g.py",
        "/Users/ada/g.py",
        "~/ada/g.py",
        r"C:\Users\ada\g.py",
        r"C:\\Users\\ada\\g.py",
    ):
        assert without_folders(f"as {path}, line 7 at f='{path}'") == "as g.py, line 7 at f='g.py'"
    for text in ("n // 2 + a/b/c", "(1 + sqrt(5))/2", "x /y/z", "https://a.org/b/c", r"a:\n b\c"):
        assert without_folders(text) == text


@pytest.mark.parametrize(
    "arguments",
    [
        "report hard.py -o out.html",
        "explain hard.py -o out.tex",
        "explain poset --set file=edges.txt -o out.md",
        "plot easy.py --set file=edges.txt -o out.svg",
        "export easy.py --set file=edges.txt --to cpp -o out.cpp",
        "export easy.py --set file=edges.txt --to dot -o out.dot",
    ],
)
def test_no_artefact_names_a_folder(arguments, command, rules_file, tmp_path):
    (folder := tmp_path / "Lovelace at home").mkdir()
    (folder / "edges.txt").write_text("a b\nb c\n")
    head = f"@game\ndef g(n, *, file={str(folder / 'edges.txt')!r}):\n"
    rules_file(head + "    if n:\n        yield n - 1", folder / "easy.py")
    rules_file(head + "    if n:\n        yield hash(n) - 1", folder / "hard.py")
    words = [re.sub(r"\w+\.\w+", lambda m: str(folder / m[0]), it) for it in arguments.split()]
    assert command(*words)[0] == 0
    text = next(folder.glob("out.*")).read_text("utf-8")
    assert "Lovelace" not in text and tmp_path.parent.name not in text
    assert "poset" in arguments or "edges.txt" in text
