"""Handing members to Dask's workers, in batches that take about a second each."""

import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from grundy.errors import GrundyError
from grundy.limits.worker import CrashError
from grundy.native.threads import thread_count
from grundy.surveys.member_jobs import SLICE_SECONDS, failed, solve_members
from grundy.surveys.survey_plan import Plan, Row

__all__ = ["connected", "solved_rows"]

CONNECT_SECONDS = 10
MAX_BATCH = 4_096
CLOCK_SECONDS = 0.016  # on Windows, a shorter time can measure as 0
_IGNORE_CTRL_C = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"  # Ctrl-C is for the command
)


@contextmanager
def connected(address: str | None, workers: int | None) -> Iterator[Any]:
    """Yield a client of the scheduler at `address`, or of new processes that listen on loopback."""
    import dask
    from distributed import Client, LocalCluster

    settings = {
        "distributed.worker.profile.enabled": False,
        "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    }
    logging.getLogger("distributed").setLevel(logging.ERROR)
    with dask.config.set(settings), ExitStack() as stack:
        try:
            cluster = address or stack.enter_context(
                LocalCluster(
                    n_workers=workers or thread_count(),
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                    memory_limit=0,
                    preload=[_IGNORE_CTRL_C],
                    silence_logs=logging.CRITICAL,
                )
            )
            client = stack.enter_context(Client(cluster, timeout=CONNECT_SECONDS))
        except (OSError, ValueError) as error:
            raise GrundyError(
                f"no Dask scheduler answers at {address or 'loopback'}: {error}"
            ) from None
        yield client


def _timed(plan: Plan, numbers: Sequence[int]) -> tuple[list[Row], float]:
    started = time.monotonic()
    return solve_members(plan, numbers), time.monotonic() - started


def solved_rows(client: Any, plan: Plan, numbers: Sequence[int]) -> Iterator[list[Row]]:
    """Yield lists of finished rows, which may be empty. Dask reruns a lost worker's batch."""
    from distributed import KilledWorker, wait

    pending, running, size = deque(numbers), dict[Any, list[int]](), 1
    while pending or running:
        try:
            slots = 2 * max(1, sum(client.nthreads().values()))
            while pending and len(running) < slots:
                batch = [pending.popleft() for _ in range(max(1, min(size, len(pending) // slots)))]
                running[client.submit(_timed, plan, batch, pure=False)] = batch
            finished = wait([*running], timeout=1, return_when="FIRST_COMPLETED").done
        except TimeoutError:
            yield []
            continue
        except Exception as error:  # Dask has no one class for a lost connection
            raise GrundyError(f"the scheduler was lost ({error}); a rerun goes on") from None
        for future in finished:
            batch = running.pop(future)
            try:
                rows, seconds = future.result()
                fitting = round(len(rows) * SLICE_SECONDS / max(seconds, CLOCK_SECONDS))
                size = max(1, min(MAX_BATCH, 16 * size, fitting))
            except KilledWorker:
                crash, size = CrashError("it ended Dask's workers"), 1
                rows = [failed(plan, batch[0], crash)] if len(batch) == 1 else []
            except Exception as error:
                raise GrundyError(
                    f"a worker failed, and each needs this version of grundy: {error!r}"
                ) from None
            pending.extendleft(reversed(batch[len(rows) :]))
            yield rows
