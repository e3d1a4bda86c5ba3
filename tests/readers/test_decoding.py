import pickle
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import grundy
from grundy.readers.text_files import decode, input_path, lines_of, read_text

RULES = "from grundy import game\n@game\ndef take(n):\n    '{}'\n    yield from range(n)\n"


@settings(max_examples=150)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("")
@example("a→b\n")
@example("→")
@example("\x1b[0m é")
def test_any_text_in_unicode_comes_back(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert decode(text.encode(encoding)) == text
    assert decode(("\ufeff" + text).encode("utf-16-be")) == text


@pytest.mark.parametrize(
    "text", ["é", "a é\n", "ÄÖÜ äöü", "½ ¼", "€5 “x”", "1\xa0000\n", "ñ,ß", "1\n" * 9000 + "é"]
)
def test_short_text_from_older_windows_comes_back(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    "data",
    [
        "a b\n".encode("utf-16-le"),
        "a b\n".encode("utf-16-be"),
        "a b\n".encode("utf-16")[:-1],
        b"\xef\xbb\xbfcaf\xe9",
        b"a \x81\n",
        b"PK\x03\x04\x14\x00",
    ],
)
def test_what_is_no_text_is_refused(tmp_path, data):
    (path := tmp_path / "data.txt").write_bytes(data)
    with pytest.raises(grundy.GrundyError, match=r"data\.txt: this is not text"):
        read_text(path)


@pytest.mark.parametrize(
    ("first", "words", "encoding"),
    [
        ("# -*- coding: latin-1 -*-\n", "café", "latin-1"),
        ("#!/usr/bin/python\n# coding=cp1251\n", "игра", "cp1251"),
        ("# coding: shift_jis\n", "石取り", "shift_jis"),
        ("# coding: utf-8\n", "café", "cp1252"),
        ("# coding: utf-8\n", "café", "utf-16"),
        ("# coding: cp1252\n", "café", "utf-8-sig"),
        ("OPTIONS = dict(encoding='cp1252')\n", "café", "utf-8"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_rules_may_have_a_coding_line(tmp_path, first, words, encoding, line_end):
    text = (first + RULES.format(words)).replace("\n", line_end)
    (path := tmp_path / "take.py").write_bytes(text.encode(encoding))
    assert grundy.load(path).function.__doc__ == words


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_are_whole_across_blocks(line_end):
    lines = [str(number) for number in range(50_000)]
    assert [*lines_of(line_end.join(lines))] == lines


@pytest.mark.parametrize("name", ["-", *(["/dev/stdin"] if sys.platform != "win32" else [])])
def test_positions_may_be_piped(name):
    line = [sys.executable, "-m", "grundy", "solve", "subtract:1,2", "--at-file", name]
    done = subprocess.run(line, input="6\n7\n", capture_output=True, text=True, check=True)
    assert "n=6: the first player loses" in done.stdout
    assert "n=7: the first player wins" in done.stdout


def test_piped_input_reaches_another_process(monkeypatch, tmp_path):
    (path := tmp_path / "input").write_text("3 4\n")
    with path.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        held = pickle.loads(pickle.dumps(input_path("-")))
    assert read_text(held) == read_text(held) == "3 4\n"
