import pytest

import grundy
from grundy.api import family_jobs
from grundy.limits.budget import Budget
from grundy.rules.instances import Question


def _solve_here(game, *at, method=None, runs=None, seed=None, values=False, **constants):
    chosen = grundy.load(game).using(**constants)
    question = Question(chosen.name, at, values, method, runs, seed)
    *_, last = family_jobs.solving(chosen, question, Budget())
    return last


@pytest.fixture(scope="session")
def solved():
    """Solve in this process, so that the kernels are compiled only once."""
    return _solve_here
