import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import define

from grundy import GrundyError
from grundy.lift.statements import Statement

GAME = define("@game\ndef g(a, b, *, m=3): yield")
PILES = define("@game\ndef g(piles: Heaps): yield")


@pytest.mark.parametrize(
    "text",
    [
        "a % m == b or not a",
        "any(p % 2 for p in (a, b))",
        "reduce(xor, (a, b)) != 0",
        "isqrt(5 * a * a) == gcd(a, b) + 1",
        "(lambda lo, hi: hi - lo in range(2, 5))(*sorted((a, b)))",
        "'0110'[(a + b) % 4] == '1'",
    ],
)
def test_a_statement_means_what_python_says(text):
    from grundy.logic.evaluation import evaluate
    from grundy.readers.formulas import FUNCTIONS

    statement = Statement(GAME, text, "the claim")
    for a in range(7):
        for b in range(7):
            expected = bool(eval(text, FUNCTIONS | {"a": a, "b": b, "m": 3}))
            assert (
                statement.holds((a, b))
                == evaluate(statement.lifted[0], {"a": a, "b": b})
                == expected
            )


def test_a_statement_about_piles():
    statement = Statement(PILES, "sum(p == 1 for p in piles) % 2 == 0", "the claim")
    assert [statement.holds([piles]) for piles in [(), (1, 2), (1, 1, 5)]] == [True, False, True]


@pytest.mark.parametrize(
    "text",
    [
        "open('{}', 'w')",
        "__import__('os').mkdir('{}')",
        "().__class__.__base__",
        "abs.__self__.open('{}', 'w')",
    ],
)
def test_text_is_never_run(text, tmp_path):
    with pytest.raises(GrundyError):
        Statement(GAME, text.format(tmp_path / "made"), "the claim").holds((0, 0))
    assert not (tmp_path / "made").exists()


WORDS = "a b m 0 2 -1 1.5 ( ) [ ] , + * // % ** == < in not and if else "
WORDS += "for lambda : min len range sum . '' None"


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=7).map(" ".join))
def test_any_text_is_answered_or_gets_a_message(text):
    try:
        statement = Statement(GAME, text, "the claim")
        _ = statement.lifted
        found = statement.holds((2, 0))
    except GrundyError:
        return
    assert found == bool(eval(text, {"a": 2, "b": 0, "m": 3}))
