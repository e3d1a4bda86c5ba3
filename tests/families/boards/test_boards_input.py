"""Files, bad input, timeouts and the command line."""

import os
import shlex
from pathlib import Path

import pytest
from support import last_in_time

import grundy
from grundy import GrundyError
from grundy.catalog import boards
from grundy.cli.options import read_constant
from grundy.families.boards import Board, forced_wins
from grundy.families.boards.known_boards import hex_neighbours
from grundy.families.boards.pg_files import read_pg
from grundy.limits.budget import Budget
from grundy.rules.instances import Question

FORK = (Path(__file__).parents[3] / "examples" / "boards_fork.pg").read_text("utf-8")
HEX = "\n".join(
    [
        "#times\n1 2 3 4 5 6 7 8 9\n#blackturns\n1 3 5 7 9\n#blackwins\n#neighbours",
        *(" ".join([cell, *near]) for cell, near in hex_neighbours(3).items()),
        "#positions\na1 a2 a3\nb1 b2 b3\nc1 c2 c3\n#startboarder\na1 b1 c1\n#endboarder\na3 b3 c3",
        "#blackinitials\na1\n#whiteinitials\nb1 c2",
    ]
)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "game.pg").write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FORK, "utf-8"),
        (FORK.replace("\n", "\r\n"), "utf-8-sig"),
        (FORK.replace("\n", "\r"), "utf-16"),
        (FORK.replace("\n", " % café\n\n"), "cp1252"),
        (FORK.replace("#positions\n", "#POSITIONS ").replace(" n1", ",\tn1").strip(), "utf-8"),
        ("#" + "\n#".join(reversed(FORK.split("#")[1:])), "utf-8"),
    ],
)
def test_a_file_as_people_save_it(solved, saved, text, encoding):
    result = solved(read_pg(saved(text, encoding)))
    assert (result.value, result.details["depth"]) == ("black", 5)
    assert result.scope == "maker-maker with 9 cells, 5 sets, 1 stone and 5 turns"


def test_a_hex_file_drops_spare_turns_and_keeps_to_its_first_moves(solved, saved):
    result = solved(read_pg(saved(HEX)))
    assert (result.details["depth"], result.move) == (5, "b2") and "6 turns" in result.scope
    assert solved(read_pg(saved(HEX + "\n#firstmoves\nc3"))).value == "white"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            FORK.replace("hub s1 s2", "hub s1 s3"),
            "line 15: 's3' in #blackwins is not listed in #pos",
        ),
        (FORK.replace("t1 t4 t5", "t1 t6"), "line 9: 't6' in #blackturns is not listed in #times"),
        (
            FORK.replace("#whitewins", "#whitewin"),
            "line 17: .* not a section .did you mean whitewins",
        ),
        (FORK.replace("hub n1 n2 e1", "hub hub n1 n2 e1"), "line 5: 'hub' is listed twice"),
        (FORK.replace("hub n1 n2 e1", "hub # n1 n2 e1"), "line 5: '#' may be a name .* comment"),
        (FORK.replace("hub n1 n2 e1", "hub n1..n2 e1"), "line 5: .* may be a name .* range"),
        (FORK.replace("#times", "#times 5"), "line 6: 5 may be a name in #times or their count"),
        (FORK.replace("1.0", "2.0"), "line 3: only version 1.0"),
        ("My game\n" + FORK, "line 1: expected a section"),
        (FORK + "#whiteinitials hub", "game.pg: both players have a stone on 'hub'"),
        ("", "#positions is missing"),
        (FORK.partition("#blackwins")[0], "#blackwins is missing"),
        (HEX.replace("#endboarder", "#firstmoves"), "#endboarder is missing"),
        (HEX + "\n#whitewins\na2", "cannot have #whitewins"),
    ],
    ids=lambda part: part if len(part) < 70 else "",
)
def test_a_bad_file(saved, text, message):
    with pytest.raises(GrundyError, match=message):
        read_pg(saved(text))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sets": [("a", "z")]}, r"'z' in the set \('a', 'z'\) is not a cell"),
        ({"white_sets": [[["a"]]]}, r"\['a'\] in the set"),
        ({"sets": [1, 2]}, "a set must be a collection, not 1"),
        ({"sets": [[]]}, "a set has no cells"),
        ({"cells": "aab"}, "'a' is listed twice"),
        ({"cells": [[0, 1]]}, "a cell is a word, number or tuple"),
        ({"cells": ""}, "no cells"),
        ({"cells": range(10**12)}, "at most 1,024"),
        ({"rule": "makerbreaker"}, "did you mean maker-breaker"),
        ({"rule": "maker-breaker", "white_sets": ["a"]}, "White has no sets"),
        ({"order": "XO"}, "made of B and W"),
        ({"turns": -1}, "whole number"),
        ({"black": ["q"]}, "'q' in Black's stones"),
        ({"black": "a", "first_moves": "a"}, "none of the first moves"),
        ({"black": "ab", "white": "cd"}, "both players already own"),
    ],
)
def test_a_bad_board(changes, message):
    with pytest.raises(GrundyError, match=message):
        Board(**{"cells": "abcd", "sets": ["ab", "cd"], **changes})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve sim --method qbf", "unsound for avoidance"),
        ("export sim --to qdimacs", "unsound for avoidance"),
        ("export mnk --to dot", "exported to qdimacs"),
        ("export mnk --to qdimacs --set m=26 --set n=26", "allow fewer turns"),
        ("solve hex --set black=e5", "'e5' in Black's stones"),
        ("solve hex --set n=8", "too many paths"),
        ("solve polyomino --set shape=001", "pairs of digits"),
        ("solve transitive_avoidance --set n=8", "not 8"),
        ("solve hypergraph --set sets=1,2,3", "(a,b,c),(c,d)"),
    ],
)
def test_a_refusal(command, monkeypatch, line, message):
    monkeypatch.setattr("grundy.families.boards.board_setup.MAX_SETS", 5000)
    code, _, error = command(*line.split())
    assert code == 2 and message in error


@pytest.mark.parametrize(("rule", "winner"), [("maker-maker", "black"), ("avoidance", "white")])
def test_a_game_that_is_over(solved, rule, winner):
    result = solved(Board("abcd", ["ab", "cd"], rule=rule, black="ab"))
    assert (result.value, result.details["depth"], result.move) == (winner, 0, None)


def test_every_early_answer_is_true_and_claims_no_more_than_is_known(monkeypatch):
    monkeypatch.setattr(forced_wins, "FIRST_WORK", 10)
    for board in (grundy.load("hex")(), grundy.load("mnk").using(m=4)()):
        first, *others, last = board._solve(Question("board"), Budget())
        assert (first.standing, first.outcome, first.value) == ("bounded", "unknown", None)
        for early in (first, *others):
            assert early.reason and early.details["depth"] is None
            assert early.value in (None, last.value)
            assert early.details["safe_turns"] < last.details["depth"]
        assert last.reason is None


def test_the_timeout_leaves_a_bound():
    result = last_in_time(grundy.load("mnk").using(m=9, n=9, k=5)(), checks=12)
    assert (result.standing, result.outcome) == ("bounded", "unknown")
    assert result.details["safe_turns"] >= 8 and "the winner is not known" in str(result)


@pytest.mark.skipif(os.name != "posix", reason="the stand-in is a shell script")
def test_a_solver_that_fails_is_not_believed(solved, tmp_path, monkeypatch):
    (program := tmp_path / "depqbf").write_text("#!/bin/sh\necho out of memory >&2\nexit 1\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GrundyError, match=r"exit code 1\): out of memory"):
        solved("mnk", "qbf")


def test_a_bad_board_in_a_rules_file_has_its_line(command, rules_file):
    path = rules_file("from grundy.families.boards import Board\nmine = Board('ab', ['ax'])")
    code, _, error = command("solve", path)
    assert code == 2 and "line 3" in error and "'x' in the set 'ax'" in error


def test_a_file_on_the_command_line(command, saved, tmp_path):
    code, answer, _ = command("solve", saved(HEX), "--json")
    wanted = {"kind": "winner", "value": "black", "outcome": "win", "move": "b2", "depth": 5}
    assert code == 0 and wanted.items() <= answer.items()
    assert command("export", saved(HEX), "--to", "qdimacs", "-o", out := tmp_path / "f.q")[0] == 0
    assert "\np cnf " in out.read_text()


@pytest.mark.parametrize("entry", boards.ENTRIES, ids=lambda entry: entry.name)
def test_the_listed_settings_can_be_pasted(entry):
    lines = (shlex.split(line) for line in str(entry).splitlines() if line.startswith("  --set"))
    settings = (words[1].partition("=") for words in lines)
    read = {name: read_constant(entry.game, name, text) for name, _, text in settings}
    assert read == entry.game.constants


def test_a_picture_names_the_cells_and_the_move():
    from matplotlib.figure import Figure

    for name, cell, move in (("hex", "d4", "c2"), ("hypergraph", "7", "1")):
        grundy.load(name)()._draw(Question(name), figure := Figure(), Budget())
        assert figure.axes[0].get_title().endswith(f"starting with {move}")
        assert cell in [text.get_text() for text in figure.axes[0].texts]
