import tracemalloc
from pathlib import Path

import pytest

import grundy
from grundy.cli.position_files import read_positions
from grundy.rules.states import StateReader

FLIP = Path(__file__).parents[2] / "examples" / "flip.py"


def read(tmp_path, name, data):
    game, path = grundy.load(name), tmp_path / "positions.csv"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return [StateReader(game).given(position) for position in read_positions(path, game)]


@pytest.mark.parametrize(
    "data",
    [
        "3 5\n1000 7\n",
        "3,5\r\n\r\n10**3, 7  # large\r\n",
        "2\n3 5\n1000 7",
        "(3, 5)\n[1000, 7]\n",
        "x=3,y=5\ny=7,x=1000\n",
        "\ufeffx,y\n3,5\n1000,7\n,\n",
        "Week 12 positions\n\nY;note;X\n5;a;3,0\n7;b;1 000\n",
        'x,y\n"3","5"\n"1,000",7.0\n',
        "x\ty\n3\t5\n1.000E+03\t7\n".encode("utf-16"),
    ],
)
def test_positions_are_read_as_people_save_them(tmp_path, data):
    assert read(tmp_path, "wythoff", data) == [(3, 5), (1000, 7)]


@pytest.mark.parametrize(
    "data", ["3 1 2\n7\n", "1,2,3\n7,,\n", "2\n3\n1 2 3\n1\n7\n", 'piles\n"1,2,3"\n7\n']
)
def test_each_line_may_have_its_own_number_of_piles(tmp_path, data):
    assert read(tmp_path, "nim", data) == [((1, 2, 3),), ((7,),)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("3,5\n4\n", "line 2"),
        ("3,5\n-1,2\n", "line 2.*-1"),
        ("x,y\n1E+18,2\n", "line 2.*in full"),
        ("x,y\n2.5,2\n", "line 2.*whole"),
        ("#VALUE!,5\n3,5\n", "line 1.*spreadsheet"),
        ("x,y\n,5\n", "line 2.*x is empty"),
        ("1 000\n", "line 1.*1000"),
        ("x,y\n", "no position"),
    ],
)
def test_a_bad_line_is_named(tmp_path, data, cause):
    with pytest.raises(grundy.GrundyError, match=cause):
        read(tmp_path, "wythoff", data)


def test_the_command_answers_files_and_sums_in_order(tmp_path, command):
    (path := tmp_path / "heaps.txt").write_text("4\n1000000000001\n")
    options = ["--at-file", path, "--sum", "1", "--sum", "10**18 + 2", "--values", "--json"]
    code, out, _ = command("solve", "subtract:1,2,3", *options)
    assert (code, out["kind"], out["value"]) == (0, "nim-value", "n % 4")
    assert [answer["value"] for answer in out["positions"]] == [0, 1, 3]
    assert out["positions"][-1]["move"] == {"sum": [[1], [10**18 + 1]]}


@pytest.mark.parametrize(
    "data",
    [
        "pow(2,10), 5\n3, 4\n",
        "Positions of 2024-01-05\n1024 5\n3 4\n",
        "2024 results\n\n1024 5\n3 4\n",
        "Problem 5\n1024,5\n3,4\n",
        "heap 1,heap 2\n1024,5\n3,4\n",
        "sep=;\n1 024;5\n3;4\n",
        "| x | y |\n|---|---|\n| 1024 | 5 |\n| 3 | 4 |\n",
        ",,\n,1024,5\n,3,4\n",
        '"1024, 5"\n"3, 4"\n',
        "1.024000000000000000e+03 5.000000000000000000e+00\n3 4\n",
        "x,y\n1024,5\nx,y\n3,4\n",
        "name,x (stones),y\ngame #1,1024,5\n# a remark\nBob's,3,4 # it's small\n",
        'x,y,note\n1024,5,"two\n7,7\nlines"\n3,4\n',
        "Report:,today\n,y,x\n0,5,1024\n1,4,3\n",
    ],
)
def test_no_position_is_lost_or_added(tmp_path, data):
    assert read(tmp_path, "wythoff", data) == [(1024, 5), (3, 4)]


@pytest.mark.parametrize(
    "data", ["2\n3 1 2 3\n2 5 5\n", "2\n3\n1 2 3\n2\n5 5\n", "Sample\n2\r\n\r\n3 1 2 3\r\n2\t5 5"]
)
def test_a_judges_input_is_read_as_exported_programs_read_it(tmp_path, data):
    assert read(tmp_path, "nim", data) == [((1, 2, 3),), ((5, 5),)]


def test_a_heading_says_that_there_are_no_counts(tmp_path):
    assert read(tmp_path, "nim", "piles\n2\n1 7\n2 5 5\n") == [((2,),), ((1, 7),), ((2, 5, 5),)]
    assert read(tmp_path, "subtract:1", "n\n2\n5\n6\n") == [(2,), (5,), (6,)]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("nim", "2\n1 2 3\n5 5\n", "line 1.*a position or a judge's count"),
        ("nim", "3\n1 2 3\n", "line 1.*a position or .*judge"),
        ("nim", "3 1 2 3\n2 5 5\n", "line 1.*a position or .*judge"),
        ("nim", "5\n3 1 2 3\n2 5 5\n", "line 1.*a position or .*judge"),
        ("nim", "2\n3 1 2\n3 2 5 5\n", "line 1.*a position or .*judge"),
        ("nim", "1\n2 5 5\n", "line 1.*a position or .*judge"),
        ("subtract:1", "2\n10\n20\n", "line 1.*a position or a judge's count"),
        ("race", "2\n10 20\n", "line 1.*a position or a judge's count"),
        ("wythoff", "3\n1 2\n3 4\n", "line 1.*not the count of the 2 lines"),
        ("wythoff", "name,x,y\na,3,4\nb,1,1\nTotal,4,5\n", "line 4.*totals or a position"),
        ("wythoff", "name,x,y\na,3,4\nb,1,1\n,4,5\n", "line 4.*totals or a position"),
        ("wythoff", "x;y;\n3;4\nSumme;3;4\n", "line 3.*totals or a position"),
        ("nim", "name,piles\na,3\nGrand total,3\n", "line 3.*totals or a position"),
        ("wythoff", "ten 5\n3 4\n", "line 1.*a title or data"),
        ("wythoff", "Case 1: 3 4\n5 6\n", "line 1.*a title or data"),
        ("wythoff", "x: 3, y: 4\n1,2\n", "line 1.*a title or data"),
        ("nim", "the first game is 3 4\n\n1 2 3\n", "line 1.*a title or data"),
        ("wythoff", "start,1,2\n3,4\n", "line 1.*a title or data"),
        ("wythoff", "pow(2,10, 5\n3,4\n", "line 1"),
        ("wythoff", "NaN,NaN\n3,4\n", "line 1"),
        ("wythoff", "1,2\nx,y\n3,4\n", "line 1.*a title above the heading in line 2 or a position"),
        ("wythoff", "y,a\n1,2\n", "line 1.*a title or a heading"),
        ("nim", "id,a,b\n1,5,5\n", "line 1.*a title or a heading"),
        ("nim", ",a,b\n0,5,5\n", "line 1.*a title or a heading"),
        ("wythoff", "x,y,x\n1,2,3\n", "line 1.*column 1 or 3"),
        ("wythoff", "name,x,y\n#1,2,3\n", "line 2.*a comment or a position"),
        ("wythoff", 'x,y,note\n1,2,"a\n3,4,"b\n', "line 2.*not closed"),
        ("wythoff", "x;y\n1,000;2\n", "line 2.*1000 or a decimal"),
        ("wythoff", "x,y\n2024-12-25,2\n", "line 2.*date"),
        ("wythoff", "10^6,2\n", r"line 1.*\*\*"),
        ("nim", 'piles\n"1,234"\n', "line 2.*one number 1234 or several"),
        ("nim", "1 234,5\n", "line 1.*one number 1234 or several"),
        ("nim", "1;2\n3;4\n1,234\n", "line 3.*one number 1234 or several"),
        ("nim", "name,piles\n3 4\n", "line 2.*piles is missing"),
        ("race", "5,2\n,3\n", "line 2.*empty"),
        (FLIP, "2\n++-\n+++\n", "line 1.*a word or a judge's count"),
        (FLIP, "word\n++-\n", "line 1.*a word or a title"),
        (FLIP, "++-\n# my words\n", "line 2.*a word or a comment"),
    ],
)
def test_a_doubtful_line_gets_both_readings(tmp_path, name, data, cause):
    with pytest.raises(grundy.GrundyError, match=cause):
        read(tmp_path, name, data)


def test_a_word_may_hold_any_character(tmp_path):
    assert read(tmp_path, FLIP, "#.#\n---\n\n'a b'\n") == [("#.#",), ("---",), ("a b",)]


def test_positions_are_streamed_up_to_a_bad_line(tmp_path):
    (path := tmp_path / "many.txt").write_text("3 4\n" * 50_000 + "3 x\n")
    positions = read_positions(path, grundy.load("wythoff"))
    count = next(positions) == (3, 4)
    tracemalloc.start()
    try:
        with pytest.raises(grundy.GrundyError, match="line 50001"):
            for position in positions:
                count += position == (3, 4)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 50_000 and peak < 5 << 19
