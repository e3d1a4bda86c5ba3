"""The automaton of a game on a word, as a table."""

from grundy.kernel.arguments.word_dfa.word_proof import DFA
from grundy.model.alphabet import Alphabet
from grundy.results.outcome import Outcome

__all__ = ["dfa_rows", "dfa_text", "letter_names"]


def letter_names(alphabet: Alphabet) -> list[str]:
    others = "other" if len(alphabet) > 1 else "any"
    return [others if letter is None else repr(letter) for letter in alphabet]


def dfa_rows(dfa: DFA, alphabet: Alphabet) -> tuple[list[str], list[list[str]]]:
    """Return the headings, and a row for each state."""
    rows = [
        [str(state), *map(str, steps), "-" if outcome is Outcome.UNKNOWN else str(outcome)]
        for state, (steps, outcome) in enumerate(zip(*dfa, strict=True))
    ]
    return ["state", *letter_names(alphabet), "outcome"], rows


def dfa_text(dfa: DFA, alphabet: Alphabet) -> str:
    headings, rows = dfa_rows(dfa, alphabet)
    lines = (
        "  ".join(cell.rjust(max(2, len(top))) for cell, top in zip(row, headings, strict=True))
        for row in (headings, *rows)
    )
    return "\n".join(
        [*lines, "start in state 0 and read from the left; the outcome is the first player's"]
    )
