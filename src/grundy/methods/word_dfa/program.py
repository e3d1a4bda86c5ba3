"""Programs that run the automaton of a game on a word."""

from collections.abc import Sequence

from grundy.errors import TooLargeError
from grundy.kernel.arguments.word_dfa.word_proof import DFA
from grundy.model.alphabet import Alphabet
from grundy.programs import cpp_library
from grundy.programs.texts import Words, commented, cpp_string
from grundy.results.outcome import Outcome

__all__ = ["word_source"]

_LEGEND = (
    "A row for each state, from the start: the next state for each of the LETTERS, then for any",
    "other letter (-1 if there is none), and last 0 for a win, 1 for a loss, 2 for a draw or -1.",
)
_ENDS = {Outcome.WIN: 0, Outcome.LOSS: 1, Outcome.DRAW: 2, Outcome.UNKNOWN: -1}

_PYTHON = r"""def fail(problem):
    print("error:", problem, file=sys.stderr)
    sys.exit(2)


def outcome(word):
    state = 0
    for letter in word:
        state = ROWS[state][LETTERS.index(letter) if letter in LETTERS else -2]
        if state < 0:
            break
    if state < 0 or ROWS[state][-1] < 0:
        fail("the proof does not cover this position")
    return WORDS[ROWS[state][-1]]


sys.stdout.reconfigure(encoding="utf-8")
tokens = sys.stdin.buffer.read().split() or [b""]
count, *words = (token.decode("utf-8-sig", "replace") for token in tokens)
if count.lstrip("0") != str(len(words)).lstrip("0") or not count:
    fail("expected a count, and then that many words")
for word in words:
    print(outcome(word))"""

_CPP = """const char* read_outcome() {
    int c = std::getchar(), state = 0, others = sizeof LETTERS - 1;
    while (std::isspace(c)) c = std::getchar();
    if (c == EOF) fail("the input ends too early");
    for (; c != EOF && !std::isspace(c) && state >= 0; c = std::getchar()) {
        int column = 0;
        while (column < others && LETTERS[column] != c) column++;
        if (c >> 6 != 2) state = ROWS[state][column];  // else it continues a letter in UTF-8
    }
    if (state < 0 || ROWS[state][others + 1] < 0) fail("the proof does not cover this position");
    return WORDS[ROWS[state][others + 1]];
}"""


def word_source(dfa: DFA, alphabet: Alphabet, to: str, header: Sequence[str], words: Words) -> str:
    letters = "".join(filter(None, alphabet))
    if not all("!" <= letter <= "~" for letter in letters):
        raise TooLargeError("a program reads only letters that are visible and in ASCII")
    others = [] if None in alphabet else [-1]
    rows = [
        ", ".join(map(str, [*steps, *others, _ENDS[outcome]]))
        for steps, outcome in zip(*dfa, strict=True)
    ]
    if to == "python":
        top = f"{commented(header, '#')}\n\nimport sys\n\nWORDS = {tuple(words)!a}"
        table = "".join(f"    [{row}],\n" for row in rows)
        data = f"LETTERS = {letters!r}\n{commented(_LEGEND, '#')}\nROWS = [\n{table}]"
        return f"{top}\n{data}\n\n\n{_PYTHON}\n"
    table = "".join(f"    {{{row}}},\n" for row in rows)
    parts = [
        commented(header, "//"),
        "\n".join(f"#include <{name}>" for name in ("cctype", "climits", "cstdio", "cstdlib")),
        f"const char* WORDS[] = {{{', '.join(map(cpp_string, words))}}};\n"
        f"const char LETTERS[] = {cpp_string(letters)};\n{commented(_LEGEND, '//')}\n"
        f"const int ROWS[][{len(letters) + 2}] = {{\n{table}}};",
        cpp_library.FAIL,
        cpp_library.READ_NUMBER,
        _CPP,
        cpp_library.MAIN.replace("$body", "        std::puts(read_outcome());"),
    ]
    return "\n\n".join(parts) + "\n"
