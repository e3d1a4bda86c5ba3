"""Every example in the docs and docstrings runs, and prints what is shown."""

import doctest
import importlib
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import with_slow

import grundy

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = sorted(path.name for path in (ROOT / "examples").glob("*.py"))
SOURCE = Path(grundy.__file__).parent


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page(page, command, beside_examples):
    for line, shown in re.findall(
        r"^\$ grundy (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.M
    ):
        _, out, err = command(*shlex.split(line))
        out = out if isinstance(out, str) else json.dumps(out) + "\n"
        assert doctest.OutputChecker().check_output(shown, out + err, doctest.ELLIPSIS), out + err
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0
    examples = [path.read_text("utf-8") for path in Path("examples").glob("*.py")]
    assert all(any(block in example for example in examples) for block in blocks(page, "python"))


def test_the_catalogs_page_is_that_of_the_code():
    page = (ROOT / "docs" / "reference" / "catalog.md").read_text("utf-8").replace("\\", "")
    listed = re.findall(r"^\| `(.*?)` \|", page, re.M)
    assert listed == [entry.game.heading for entry in grundy.list()]
    assert all(entry.summary in page for entry in grundy.list()) and "failed" not in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_docstrings():
    names = [
        ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")
        for path in SOURCE.rglob("*.py")
        if ">>>" in path.read_text("utf-8")
    ]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(r.attempted for r in results) > 10 and not any(r.failed for r in results)


@pytest.mark.parametrize("name", with_slow(EXAMPLES, "card_duel.py", "two_thirds.py"))
def test_an_example_has_the_standing_that_it_states(name):
    path = ROOT / "examples" / name
    assert f"Standing: {grundy.solve(path).standing}." in path.read_text("utf-8")
