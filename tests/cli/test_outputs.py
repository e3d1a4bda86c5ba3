"""No output replaces an input, and files are put in place safely."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import grundy
from grundy.files import replacing, resuming

RULES = """
from pathlib import Path
from {helper} import LEAST
MOST = int(Path(__file__).with_name("at_load.csv").read_text())

@game
def g(n, *, file="default.csv"):
    if n > 3 and not Path("in_" + "play.csv").read_text():
        return
    yield from range(max(n - MOST, 0), n - LEAST + 1)
"""
INPUTS = ["rules.py", "helper", "at_load.csv", "in_play.csv", "default.csv"]


@pytest.fixture
def folder(tmp_path, rules_file, monkeypatch):
    monkeypatch.chdir(tmp_path)
    helper = f"helper_{tmp_path.name}"  # Python imports each name only once
    rules_file(RULES.format(helper=helper))
    Path(f"{helper}.py").write_text("LEAST = 1\n")
    for name in ("at_load.csv", "in_play.csv", "default.csv", "set.csv"):
        Path(name).write_text("2\n")
    return tmp_path


def refused(command, *arguments):
    before = {path: path.read_bytes() for path in Path().rglob("*.*") if path.is_file()}
    code, _, err = command(*arguments)
    assert all(path.read_bytes() == data for path, data in before.items())
    return code == 2 and "would replace the input" in err


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("name", INPUTS)
def test_each_input_is_found_under_any_name(folder, command, name, link):
    link(next(folder.glob(f"{name}*")), "out.json")
    assert refused(command, "solve", "rules.py:g", "--certificate", "out.json")


@pytest.mark.parametrize(
    "arguments",
    [
        "solve race --at-file set.csv --certificate ./set.csv",
        "check rules.py --claim True --certificate at_load.csv",
        "solve poset --set file=set.csv --certificate set.csv",
        "table rules.py --upto 9 --set file=set.csv -o set.csv",
        "table rules.py --upto 9 --checkpoint default.csv",
        "explain rules.py --format text -o default.csv",
        "export rules.py --to cpp -o in_play.csv",
        "survey rules.py --set file=set.csv|default.csv -o set.csv",
        "survey rules.py --set file=a|b -o at_load.csv",
    ],
)
def test_each_command_keeps_its_inputs(folder, command, arguments):
    assert refused(command, *arguments.split())


@pytest.mark.parametrize(("name", "default"), [("plot", "g.png"), ("report", "g.html")])
def test_default_names_and_the_library(folder, command, name, default):
    os.symlink("at_load.csv", default)
    assert refused(command, name, "rules.py")
    with pytest.raises(grundy.GrundyError, match="would replace the input"):
        getattr(grundy, name)("rules.py")


def test_the_files_of_a_folder(folder, command, rules_file):
    rules_file("@game\ndef g(n, *, file=''):\n    yield from range(max(n - 2, 0), n)")
    _, out, _ = command("export", "rules.py", "--to", "walnut", "--json")
    constant = f"file={next(iter(out['files']))}"
    assert refused(command, "export", "rules.py", "--to", "walnut", "--set", constant)


def test_a_table_is_not_saved_over_its_data(folder):
    table = grundy.table(grundy.load("rules.py").using(file="set.csv"), 9)
    for name in ("set.csv", "at_load.csv", "in_play.csv"):
        with pytest.raises(grundy.GrundyError, match="would replace the input"):
            table.save(name)
    Path("other.csv").write_text("old")
    table.save("other.csv")
    assert Path("other.csv").read_text().startswith("n,outcome")


@pytest.mark.parametrize("checkpoint", ["sub/../t.npy", "link", ".t.npy.part"])
def test_two_outputs_are_two_files(folder, command, checkpoint):
    Path("sub").mkdir()
    Path("link").symlink_to("t.npy")
    code, _, err = command("table", "race", "--upto", 9, "-o", "t.npy", "--checkpoint", checkpoint)
    assert code == 2 and "different files" in err and not Path("t.npy").exists()


def test_a_file_is_renamed_closed_and_keeps_its_permissions(folder, command, monkeypatch):
    def as_on_windows(draft, target, replace=Path.replace):
        assert str(draft) not in [file.path for file in psutil.Process().open_files()]
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    (path := Path("set.csv")).chmod(0o660)
    assert command("table", "race", "--upto", 9, "-o", path)[0] == 0
    assert path.read_text().startswith("d,outcome") and stat.S_IMODE(path.stat().st_mode) == 0o660
    path.chmod(0o400)
    with replacing(path) as file:
        assert not os.stat(file.name).st_mode & 0o077
    assert stat.S_IMODE(path.stat().st_mode) == 0o400 and not [*folder.glob(".*")]


def test_a_second_run_leaves_the_draft_of_the_first(folder):
    line = [sys.executable, "-m", "grundy", "table", "race", "--upto", "9", "-o", "t.csv"]
    with resuming(Path("t.csv"), Path("checkpoint")) as draft:
        draft.write_text("first")
        assert "another run" in subprocess.run(line, capture_output=True, text=True).stderr
    assert Path("t.csv").read_text() == "first"
