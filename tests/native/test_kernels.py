import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grundy import GrundyError
from grundy.native.compiler import compiling_meanwhile, kernel
from grundy.native.machine_words import Bytes, Shorts, count_ones, lowest_one, mark_lanes
from grundy.native.threads import in_parallel, thread_count

STEP = 3


def doubled(x: int) -> int:
    return x + x


def wander(data: Bytes, size: int, start: int) -> int:
    total, other = start, 1
    for i in range(1, size, STEP):
        if data[i] > 200 or (not data[i] & 1 and i != 4):
            continue
        total, other = max(other, total // 7) + doubled(data[i]), total % 5 ^ count_ones(total)
        while other > 2:
            other >>= 1
            if other == 3:
                break
        data[i] = lowest_one(total | 64) if other else min(total, 9)
    return total - other


def lanes(values: Shorts, marks: Bytes, limit: int) -> int:
    values[0 : 0 + 8] = min(values[0 : 0 + 8] ^ values[8 : 8 + 8], limit)
    mark_lanes(marks, values[0 : 0 + 8], 16)
    return values[0 : 0 + 8] == limit


@given(st.binary(min_size=1, max_size=40), st.integers(0, 10**12))
def test_a_kernel_does_what_python_does(data, start):
    ours, theirs = np.frombuffer(data, dtype=np.uint8).copy(), list(data)
    assert kernel(wander)(ours, len(data), start) == wander(theirs, len(data), start)
    assert ours.tolist() == theirs


@given(st.lists(st.integers(0, 65_535), min_size=16, max_size=16), st.integers(0, 15))
def test_vectors_do_what_numpy_does(numbers, limit):
    values, marks = np.array(numbers, dtype=np.uint16), np.zeros((8, 16), dtype=np.uint8)
    expected = np.minimum(values[:8] ^ values[8:], limit)
    flags = kernel(lanes)(values, marks, limit)
    assert flags == np.packbits(expected == limit, bitorder="little")[0]
    assert np.array_equal(marks, expected[:, None] == np.arange(16))


@pytest.mark.parametrize("threads", "12")
def test_a_kernel_that_is_compiled_meanwhile_leaves_no_thread(monkeypatch, threads):
    monkeypatch.setenv("GRUNDY_THREADS", threads)
    before = threading.active_count()
    with compiling_meanwhile(doubled):
        assert (compiled := kernel(doubled))(21) == 42
    assert kernel(doubled) is compiled and threading.active_count() == before


def test_threads_keep_the_order_and_pass_errors_on(monkeypatch):
    monkeypatch.setenv("GRUNDY_THREADS", "3")
    assert in_parallel(abs, range(-50, 0)) == list(range(50, 0, -1))
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda x: 1 // x, range(-9, 9))
    monkeypatch.setenv("GRUNDY_THREADS", "many")
    with pytest.raises(GrundyError, match="GRUNDY_THREADS"):
        thread_count()
