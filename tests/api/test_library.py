import dataclasses
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import grundy


def test_results_are_frozen_and_print_as_text():
    solution = grundy.solve("subtract:1,2")
    results = [
        solution,
        solution.at(4),
        grundy.check("subtract:1,2", "n > 0"),
        grundy.table("race", 5),
    ]
    for result in [*results, grundy.verify(solution.certificate)]:
        assert repr(result) == str(result)
        with pytest.raises(dataclasses.FrozenInstanceError):
            result.game = "other"


def test_a_table_converts_indexes_and_saves(tmp_path):
    table = grundy.table("race", 4)
    assert np.asarray(table).tolist() == [-1, 0, 1, 1, 1]
    assert dict(table) == {(1,): "loss", (2,): "win", (3,): "win", (4,): "win"}
    for outside in (0, 5, -1, (1, 1)):
        with pytest.raises(KeyError):
            table[outside]
    table.save(tmp_path / "race.npy")
    assert np.array_equal(np.load(tmp_path / "race.npy"), table)


def test_a_table_that_runs_out_of_time_is_unknown_beyond_what_it_reached(rules_file, counted_clock):
    unlifted = rules_file("@game\ndef g(n):\n    if n: yield eval('n') - 1")
    table = grundy.table(unlifted, 100_000, timeout=0.2)
    assert table[1] == "win" and table[100_000] == "unknown"


def test_a_move_can_be_asked_about_in_turn():
    solution = grundy.solve("race")
    assert solution.at(*solution.at(10**18 + 4).move).outcome == "loss"


def test_it_works_outside_the_main_thread():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(grundy.solve, "subtract:1").result().wins == "n % 2 == 1"


def loaded_by(statement):
    program = f"import sys\n{statement}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_heavy_libraries_load_only_when_needed():
    assert not loaded_by("import grundy.cli") & {"numpy", "z3", "cvc5", "llvmlite", "rich"}
    assert "numpy" not in loaded_by("import grundy.cli.table_command, grundy.solver.packed.ahead")
    assert "llvmlite" not in loaded_by("import grundy; grundy.table('subtract:1,2', 30)")


@pytest.mark.parametrize("name", ["race", "subtract:1,2,3"])
def test_a_small_linear_proof_loads_only_what_it_uses(name):
    # The job runs here and not in a worker, whose modules could not be seen.
    loaded = loaded_by(f"""
import grundy.cli.commands
from grundy.api.jobs import solving
from grundy.limits.budget import Budget
from grundy.rules.instances import Question
game = grundy.load({name!r})
*_, (result, _) = solving(game, Question(game.name), None, Budget())
assert result.standing == "proved"
""")
    assert "grundy.methods.linear.search" in loaded
    assert not loaded & {
        "cvc5",
        "llvmlite",
        "numpy.ma",
        "z3",
        "grundy.automata.decider",
        "grundy.cli.position_files",
        "grundy.engine.conjectures",
        "grundy.engine.details",
        "grundy.kernel.arguments.nim_values",
        "grundy.methods.automata.search",
        "grundy.native",
        "grundy.solver.packed",
        "grundy.solver.sweep",
        "grundy.solver.value_tables",
    }


def test_every_public_name_is_listed_and_found():
    assert set(grundy.__all__) <= set(dir(grundy)) and not hasattr(grundy, "missing")
    assert all(getattr(grundy, name) for name in grundy.__all__)
    assert "grundy.api.plots" not in loaded_by("import grundy")


def test_the_checker_needs_nothing_of_the_prover():
    loaded = loaded_by("import grundy.engine.verify, grundy.kernel.cvc5_bridge")
    assert not loaded & {
        "z3",
        "grundy.prover",
        "grundy.guesser",
        "grundy.solver",
        "grundy.lift",
        "grundy.portfolio",
        "grundy.methods",
    }
