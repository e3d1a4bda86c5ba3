import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import grundy
from grundy.families.first_mover import SubsetSums
from grundy.families.first_mover import bitset_sieve as sieve
from grundy.families.first_mover.least_missing_sum import bundled, by_runs
from grundy.families.first_mover.number_files import read_numbers
from grundy.limits.budget import Budget
from grundy.rules.instances import Question


def solved(*numbers, method=None, **options):
    return next(SubsetSums(*numbers, **options)._solve(Question("game", method=method), Budget()))


def last_turn(numbers):
    sums = {0}
    for number in numbers:
        sums |= {total + number for total in sums}
    return next(turn for turn in itertools.count(1) if turn not in sums)


@given(st.lists(st.integers(-12, 12) | st.sampled_from([10**18, -(10**18), 40]), max_size=10))
def test_any_integers_agree_with_brute_force(numbers):
    assert solved(numbers).value == solved(numbers, method="sieve").value == last_turn(numbers)


@given(st.lists(st.integers(0, 20), max_size=10))
def test_naturals_need_one_pass(numbers):
    result = solved(numbers)
    assert (result.value, result.method) == (last_turn(numbers), "one pass in rising order")


@given(st.integers(0, 25), st.sets(st.integers(1, 25)))
def test_all_three_algorithms_agree_on_a_range_with_gaps(upto, missing):
    without = [number for number in missing if number <= upto]
    found = {solved(upto=upto, without=without, method=m).value for m in SubsetSums._methods}
    assert found == {last_turn({*range(1, upto + 1)} - missing)}


@pytest.mark.parametrize("seed", range(60))
def test_leaving_out_the_middle_changes_no_sum(seed, monkeypatch):
    monkeypatch.setattr(sieve, "LEAST_BATCH", 1)
    chance = random.Random(seed)
    step, low = chance.choice([1, 1, 2, 3, 7]), chance.choice([1, 20, 36])
    sizes = [step * chance.randint(low, 40) for _ in range(chance.randrange(120))]
    sizes += [chance.randint(1, 600) for _ in range(chance.randrange(4))]
    sums = 1
    for size in sizes:
        sums |= sums << size
    reached = f"{sums:b}"[::-1] + "00"
    for first in chance.choices(range(len(reached)), k=8):
        least = reached.index("0", first)
        assert sieve.by_sieve(bundled(sizes), first, Budget()) == least
        assert sieve.by_sieve(sizes, first, Budget()) == least
    assert by_runs(bundled(sizes), first, Budget()) == least


def test_large_inputs():
    # 1..5000 and their negatives reach every sum up to that of the positive ones.
    assert solved(range(-5000, 5001)).value == 5000 * 5001 // 2 + 1
    assert solved(upto=10**18, without=[7, 10**9]).value == 10**18 * (10**18 + 1) // 2 - 10**9 - 6
    assert solved(upto=10**18, without=[3, 4]).value == 4


@pytest.mark.parametrize(
    ("numbers", "stuck", "turn", "alice"),
    [
        ("1,2,5", "loses", "4", "first"),
        ("1,2,5", "wins", "4", "second"),
        ("3,-1,-1,0", "loses", "4", "first"),
        ("2", "loses", "1", "second"),
        ("2", "wins", "1", "first"),  # the published answer: Alice takes turn X
    ],
)
def test_both_conventions(command, numbers, stuck, turn, alice):
    settings = ["--set", f"numbers={numbers}", "--set", f"stuck={stuck}"]
    code, out, _ = command("solve", "who_goes_first", *settings, "--json")
    assert (code, out["value"], out["alice"]) == (0, turn, alice)
    assert out["outcome"] == ("win" if alice == "first" else "loss")


@pytest.mark.parametrize(
    "data",
    [
        "1 -2 1000",
        "3\r\n1 -2 1000\r\n",
        "\ufeffWeek 12 numbers\n\nvalue,,\n1,,\n\u22122,,\n1000.0,,\n,,\n",
        '"1","-2","1,000"  # large\n',
        "1;-2,0;1 000\n",
        "[1, -2, +1000]",
        "[1,\n -2,\n 10**3]\n",
        "pow(1, 5), -2\n1000\n",
        "1\t-2\n1000\n".encode("utf-16"),
    ],
)
def test_numbers_are_read_as_people_save_them(tmp_path, data):
    (path := tmp_path / "numbers.csv").write_bytes(data.encode() if type(data) is str else data)
    assert read_numbers(path)[0] == [1, -2, 1000]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("1\n2.5\n", "line 2: '2.5' is not a whole number"),
        ("1\nx\n", "line 2: 'x'"),
        ("#VALUE!\n1\n", "line 1: '#VALUE!'"),
        ("1\n1E+18\n", "line 2.*in full"),
        ("1,000\n", "line 1.*write 1000"),
        ("value\n1,234\n", "line 2.*one number or several"),
        ("id,value\n1,5\n", "line 2.*2 columns"),
        ("value\nNaN\n1\n", "line 2: 'NaN'"),
        ("1\n(3)\n", "line 2.*not a whole number"),
        ("value\n", "no number"),
        ("10^3\n", r"line 1.*\*\*"),
        ("1-5\n", "line 1.*range"),
        ("3\n1\n2\n5\n", "line 1.*one of the numbers or a judge's count"),
        ("1\n3\n1 2 5\n", "line 1.*a part of the list or .*judge"),
        ("9 3\n1 2 5\n", "line 1.*a part of the list or .*judge"),
        ("id value\n1 5\n2 7\n", "line 2.*2 columns"),
        ("0,5\n1,7\n2,9\n", "line 1.*index"),
        ("5\n1,234\n7\n", "line 2.*one number or several"),
        ("ten 5\n1 2\n", "line 1.*a title or data"),
        ("4\n5\nTotal 9\n", "line 3"),
    ],
)
def test_a_bad_line_is_named(tmp_path, data, cause):
    (path := tmp_path / "numbers.csv").write_text(data)
    with pytest.raises(grundy.GrundyError, match=cause):
        SubsetSums(path)


def test_a_file_holds_the_numbers_or_those_left_out(command, tmp_path):
    (path := tmp_path / "numbers.txt").write_text("2\n3 4\n")
    line = ["solve", "who_goes_first", "--set", f"file={path}", "--json"]
    assert command(*line)[1]["value"] == "1"
    out = command(*line, "--set", "upto=10**18")[1]
    assert out["value"] == "4" and "line 1" in out["note"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--set numbers=1,3/2", "3/2 is not a whole number"),
        ("--set upto=5 --set without=6", "6 is to be left out, but it is not in 1..5"),
        ("--set upto=5 --set numbers=1,2", "either numbers or upto"),
        ("--set without=2", "needs upto"),
        ("--set numbers=1,-1 --method rising", "not negative"),
        ("--set numbers=range(10**18)", "give upto"),
        ("--set file=nowhere.txt", "nowhere.txt: cannot be read"),
    ],
)
def test_bad_input(command, options, cause):
    code, _, err = command("solve", "who_goes_first", *options.split())
    assert code == 2 and cause in err
