"""Streaming keeps memory flat, and a checkpoint serves only its own rules."""

import gc
import os
import tracemalloc
from pathlib import Path

import pytest
from support import define

import grundy
from grundy.api.table_jobs import Destination, TableJob
from grundy.limits.budget import Budget

GATED = """
    @game
    def g(n):
        if n >= 1:
            yield n - 1
        if n >= 4 and n % 3 == 1:
            yield n - 4
"""


def peak_without_collector(work):
    gc.disable()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        gc.enable()


@pytest.mark.parametrize("way", ["count", "npy", "losing", "iterator"])
def test_memory_does_not_grow_with_the_table(way, monkeypatch):
    monkeypatch.setattr("grundy.solver.packed.sieve.ROW", 1 << 15)
    game = define(GATED).starting_where("n % 50 == 0")

    def peak(rows):
        tabling = TableJob(game, rows << 15, Budget())
        if way == "iterator":
            return peak_without_collector(lambda: sum(1 for _ in tabling.losses()))
        with open(os.devnull, "wb") as file:
            to = {"npy": Destination(file, ".npy"), "losing": Destination(file, None, True)}
            return peak_without_collector(lambda: tabling.counted(to.get(way)))

    peak(2)  # compiles the kernels
    assert peak(200) < 1.5 * peak(40)


@pytest.mark.parametrize("change", ["rules", "global", "constant", "data", "where"])
def test_a_checkpoint_of_other_rules_is_refused(change, rules_file, tmp_path):
    def tabling(**other):
        parts = {"rules": 1, "global": 2, "constant": 3, "data": 4, "where": 5} | other
        (data := tmp_path / "data.txt").write_text(str(parts["data"]))
        path = rules_file(f"""
            from pathlib import Path
            STEPS = {parts["global"]}, int(Path({str(data)!r}).read_text())
            @game
            def g(n, *, k=1):
                yield from (n - s for s in ({parts["rules"]}, k, *STEPS) if s <= n)
        """)
        game = grundy.load(path).using(k=parts["constant"]).starting_where(f"n > {parts['where']}")
        made = TableJob(game, 10**6, Budget())
        made.checkpoint_in(tmp_path / "saved", None, is_named=True)
        return made

    tabling().tabulator.checkpoint.offer("stage", dict, is_last=True)
    assert tabling().tabulator.checkpoint.load("stage") is not None
    with pytest.raises(grundy.GrundyError, match="another table"):
        tabling(**{change: 9})


def test_a_released_checkpoint_goes_on(tmp_path):
    saved = tmp_path / "saved"
    saved.write_bytes((Path(__file__).with_name("released") / "v1.checkpoint").read_bytes())
    tabling = TableJob(grundy.load("subtract:1,3,4"), 10**7, Budget())
    tabling.checkpoint_in(saved, (None, False, False), is_named=True)
    run = tabling._run(may_skew=True)
    assert tabling.tabulator.checkpoint.load(f"rows {run.layout}")["place"][0] > 0
    assert tabling.counted().losses == 2 * (10**7 // 7) + 2
