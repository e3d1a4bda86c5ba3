import multiprocessing
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

import grundy

TAKE = """
    import enum
    class Turn(enum.Enum):
        ODD, EVEN = 1, 2
    @game
    def take(n, turn=Turn.ODD):
        for taken in range(1, min(n, 2) + 1):
            yield n - taken, Turn.EVEN if turn is Turn.ODD else Turn.ODD
    """
RESULTS = {
    "solution": lambda: grundy.solve("subtract:1,2", at=[4]),
    "piles": lambda: grundy.solve("nim"),
    "family": lambda: grundy.solve("chomp"),
    "check": lambda: grundy.check("subtract:1,2", "n > 0"),
    "verification": lambda: grundy.verify(grundy.solve("race").certificate),
    "table": lambda: grundy.table("wythoff", 300),
    "large table": lambda: grundy.table("wythoff", 5_000),
    "table of piles": lambda: grundy.table("nim", 6, values=True),
    "count": lambda: grundy.count_losses("subtract:1,2", 10**18),
    "export": lambda: grundy.export("subtract:1,2", "python"),
    "comparison": lambda: grundy.compare("subtract:1,2", "subtract:1,3"),
    "explanation": lambda: grundy.explain("subtract:1,2"),
    "entry": lambda: grundy.list()[0],
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_survives_pickling(name):
    result = RESULTS[name]()
    copy = pickle.loads(pickle.dumps(result))
    assert (type(copy), str(copy), copy.to_json()) == (type(result), str(result), result.to_json())


def test_a_process_pool_takes_games_and_returns_results_and_errors(rules_file):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        nim = pool.submit(grundy.solve, "nim").result()
        assert nim.at((1, 2, 10**20)).move == (1, 2, 3)
        game = grundy.load("subtract:1,2").starting_where(lambda n: n > 3)
        assert pool.submit(partial(grundy.check, game, "n % 3 != 0")).result()
        solution = pool.submit(grundy.solve, rules_file(TAKE), at=[4]).result()
        assert solution.positions[0].move[0] == solution.at(5).move[0] == 3
        with pytest.raises(grundy.GrundyError, match="not a rules file"):
            pool.submit(grundy.solve, "no such game").result()


def test_numbers_of_any_length_leave_pythons_limit_as_it_was():
    limit, huge = sys.get_int_max_str_digits(), 3 * 10**5000
    assert grundy.check("subtract:1,2", "n % 3 != 0 or n == 3 * 10**5000 + 1").verdict == "proved"
    answer = grundy.solve("subtract:1,2").at(huge + 1)
    assert answer.to_json()["move"] == [huge]
    assert "the first player wins" in str(answer)
    assert "1" + "0" * 4999 + "1 losing" in str(grundy.count_losses("subtract:1,2", huge))
    result = grundy.Result("game", grundy.Standing.COMPUTED, "search", "all", value=huge)
    assert result.to_json()["value"] == "3" + "0" * 5000
    assert sys.get_int_max_str_digits() == limit
