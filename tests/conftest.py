import json
import signal
import sys
import textwrap
import time

import pytest
from hypothesis import HealthCheck, settings

from grundy.cli import run
from grundy.limits import worker
from grundy.limits.fuel import FUEL, spent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--no-fork", action="store_true", help="use fresh interpreters as workers")


@pytest.fixture(autouse=True, scope="session")
def kind_of_worker(request):
    """Fork despite pytest-xdist's thread, which only waits: tests patch what a fork inherits."""
    with pytest.MonkeyPatch.context() as patch:
        forks = sys.platform == "linux" and not request.config.option.no_fork
        patch.setattr("grundy.limits.worker.can_fork", lambda: forks)
        yield


@pytest.fixture
def without_fork(monkeypatch):
    monkeypatch.setattr("grundy.limits.worker.can_fork", lambda: False)


@pytest.fixture
def counted_clock(monkeypatch):
    """Let time pass only as fuel is spent, so that a timeout always ends at the same step."""
    if not worker.can_fork():
        pytest.skip("only a forked worker inherits the clock")
    monkeypatch.setattr(time, "monotonic", lambda: spent() / FUEL)


@pytest.fixture
def impatient(monkeypatch):
    """Blame rules that never return after a second, however long the timeout is."""
    monkeypatch.setattr("grundy.rules.watchdog.PATIENCE_SECONDS", 1)


@pytest.fixture
def rules_file(tmp_path):
    """Save rules below one line of imports, so that the text's first line is line 2."""

    def save(source, name="rules.py"):
        path = tmp_path / name
        imports = "from grundy import *"
        path.write_text(imports + "\n" + textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
        return path

    return save


@pytest.fixture
def command(capfd):
    """Run a command line; return its exit code, stdout (parsed under --json) and stderr."""

    def call(*arguments):
        code = run([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return code, json.loads(out) if "--json" in arguments else out, err

    return call
