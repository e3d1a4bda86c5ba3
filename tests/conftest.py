import json
import textwrap

import pytest
from hypothesis import HealthCheck, settings

from grundy.cli import run

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
