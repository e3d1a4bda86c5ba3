"""Closed pipes, full disks and encodings, which only a real process meets."""

import os
import subprocess
import sys

import pytest

REFUTED = ["check", "subtract:1,2", "--claim", "n > 0"]
LONG_CLAIM = "n > 0 and n != " + "1" * 900 + (" and n != " + "2" * 900) * 9


def grundy(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, "-m", "grundy", *map(str, arguments)], **options)


@pytest.fixture
def unread():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (REFUTED, 1),
        ([*REFUTED[:-1], LONG_CLAIM], 1),
        (["solve", "no_such_game", "--json"], 2),
        (["solve", "--no-such-option"], 2),
        (["table", "subtract:1,2", "--upto", 10**5, "--losing"], 0),
        (["list", "--json"], 0),
        (["--help"], 0),
    ],
)
def test_exit_codes_survive_closed_pipes(unread, arguments, code):
    assert grundy(*arguments, stdout=unread, stderr=unread).returncode == code


def test_play_stops_when_nobody_reads(unread):
    ended = grundy("play", "subtract:1,2", "--at", 9, stdout=unread, input=b"what\n" * 9_999)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="closes descriptors in a fork")
def test_exit_codes_survive_streams_that_are_not_open():
    assert grundy(*REFUTED, preexec_fn=lambda: os.closerange(0, 3)).returncode == 1


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("arguments", [REFUTED, ["list", "--json"], ["--help"]])
def test_a_full_disk_is_an_error(arguments):
    with open("/dev/full", "wb") as full:
        ended = grundy(*arguments, stdout=full)
    assert ended.returncode == 2
    assert ended.stderr == b"grundy: the output cannot be written: No space left on device\n"


def test_pipes_are_utf8_whatever_the_system_prefers(rules_file):
    path = rules_file("@game\ndef café(n):\n    print('né')\n    yield from range(n)\n")
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ended = grundy("play", path, "--at", 2, env=windows, input="\ufeffŝ\r\n".encode())
    assert "café" in ended.stdout.decode()
    assert " ŝ" in ended.stdout.decode()
    assert "né" in ended.stderr.decode()
