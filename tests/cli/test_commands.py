import codecs
import csv
import json

import numpy as np
import pytest

NIM = """
    @game
    def nim(a, b, *, step=1):
        print("thinking")
        yield from ((k, b) for k in range(a - step, -1, -step))
        yield from ((a, k) for k in range(b - step, -1, -step))
    """


def test_solve_answers_huge_positions_with_a_move(command, rules_file):
    code, answer, printed = command(
        "solve", rules_file(NIM), "--at", "3,10**100", "--at", "7 7", "--json"
    )
    assert (code, answer["standing"], answer["wins"], answer["draws"]) == (
        0,
        "proved",
        "a != b",
        "False",
    )
    assert answer["reason"] is None and "thinking" in printed
    assert [
        (p["position"], p["outcome"], p["standing"], p["move"]) for p in answer["positions"]
    ] == [
        ([3, 10**100], "win", "proved", [3, 3]),
        ([7, 7], "loss", "proved", None),
    ]


def test_set_and_where(command, rules_file):
    _, answer, _ = command(
        "solve", rules_file(NIM), "--set", "step=2", "--where", "b == 1", "--json"
    )
    assert (answer["standing"], answer["wins"]) == ("proved", "a >= 2")


def test_moves_of_every_kind_in_json(command, rules_file):
    def move(source, at):
        return command("solve", rules_file(source), "--at", at, "--fuel", 2, "--json")[1][
            "positions"
        ][0]["move"]

    assert move("@game\ndef g(n):\n    yield WIN", "2") == "WIN"
    assert move("@game\ndef g(n):\n    yield DRAW", "2") == "DRAW"
    assert move("@game\ndef g(n):\n    if n > 1: yield Sum(1, n - 1)", "2") == {"sum": [[1], [1]]}
    assert move("@game\ndef g(piles: Heaps):\n    if piles: yield piles[1:]", "4,2,3") == [3, 4]
    assert move("@game\ndef g(piles: Heaps):\n    if piles: yield piles[1:]", "4") == []


@pytest.mark.parametrize(
    ("claim", "code", "verdict", "counterexample"),
    [
        ("d == 2 or d % 5 in (3, 4)", 0, "proved", None),
        ("d in (2, 3) or d % 5 == 4", 1, "refuted", [8]),
        ("d == 2 or d * d * d % 5 in (2, 4) and gcd(d, d) > 0", 3, "undecided", None),
    ],
)
def test_check_has_an_exit_code_for_each_verdict(command, claim, code, verdict, counterexample):
    found, answer, _ = command("check", "race", "--claim", claim, "--fuel", 2, "--json")
    assert (found, answer["verdict"], answer["counterexample"]) == (code, verdict, counterexample)


def test_table_counts_and_files(command, rules_file, tmp_path):
    asked = ("table", rules_file(NIM), "--upto", 3, "--where", "a > 0")
    _, answer, _ = command(*asked, "--json", "-o", tmp_path / "t.csv")
    assert [answer[key] for key in ("positions", "wins", "losses", "draws", "unknown")] == [
        12,
        9,
        3,
        0,
        0,
    ]
    rows = list(csv.reader((tmp_path / "t.csv").read_text().splitlines()))
    assert (
        rows[:3] == [["a", "b", "outcome"], ["1", "0", "win"], ["1", "1", "loss"]]
        and len(rows) == 13
    )
    command(*asked, "-o", tmp_path / "t.npy")
    assert np.load(tmp_path / "t.npy")[:2].tolist() == [[-1, -1, -1, -1], [1, 0, 1, 1]]


def test_a_failed_table_leaves_the_old_file_alone(command, rules_file, tmp_path):
    (old := tmp_path / "t.csv").write_text("old")
    assert (
        command("table", rules_file("@game\ndef g(n): yield n - 1"), "--upto", 3, "-o", old)[0] == 2
    )
    assert old.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_a_certificate_is_saved_verified_and_rejected_once_changed(command, tmp_path):
    path = tmp_path / "race.json"
    command("solve", "race", "--set", "reading=both", "--certificate", path)
    assert command("verify", path, "--rules", "race", "--set", "reading=both")[0] == 0
    assert command("verify", path, "--rules", "race")[0] == 1
    path.write_text(json.dumps(json.loads(path.read_text()) | {"wins": "d % 10 in (2, 3, 6)"}))
    code, answer, _ = command("verify", path, "--json")
    assert (code, answer["valid"]) == (1, False) and "d=7" in answer["reason"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(command, rules_file, tmp_path, encoding):
    rules, proof = (
        rules_file("@game\ndef g(n):\n\t'Misère? No.'\n\tif n: yield n - 1"),
        tmp_path / "c.json",
    )

    def resave(path):
        path.write_bytes(codecs.encode(path.read_text("utf-8").replace("\n", "\r\n"), encoding))

    resave(rules)
    assert command("solve", rules, "--certificate", proof, "--json")[1]["standing"] == "proved"
    resave(proof)
    assert command("verify", proof, "--rules", rules)[0] == 0


def test_one_of_several_games_is_chosen_by_name(command, rules_file):
    path = rules_file("@game\ndef f(n): yield WIN\n@game\ndef g(n): yield LOSS")
    assert command("solve", f"{path}:g", "--json")[1]["wins"] == "False"


def test_list(command):
    games = {game["name"]: game for game in command("list", "--json")[1]["games"]}
    assert games.keys() >= {"race", "subtract", "invariant", "wythoff", "kayles", "nim"}
    assert games["subtract"]["constants"] == {"moves": [1, 3, 4]}


def test_extra_state_of_the_rules_own_class_is_shown_as_text(command, rules_file):
    path = rules_file("""
        import enum
        Turn = enum.Enum("Turn", "A B")
        @game
        def g(n, turn=Turn.A):
            if n: yield n - 1, Turn.B
        """)
    assert command("solve", path, "--at", 1, "--json")[1]["positions"][0]["move"] == [
        0,
        "<Turn.B: 2>",
    ]


def test_a_set_in_the_extra_state_is_typed_as_it_is_printed(command, rules_file):
    rules = rules_file("""
        @game
        def once(n, used=frozenset()):
            for k in (0, 1, 2):
                if k <= n and k not in used:
                    yield n - k, used | {k}
    """)
    code, out, _ = command("solve", rules, "--at", "3,{0}", "--at", "3")
    assert code == 0 and "at n=3, used={0}: the first player loses" in out
    assert "at n=3: the first player wins" in out
