"""Proofs about a word: an automaton for the outcome, and measures that fall."""

from collections.abc import Iterator

from grundy.kernel.arguments.word_dfa.word_proof import DECISIVE, Measure, WordProof
from grundy.methods.word_dfa.dfa_text import dfa_rows, letter_names
from grundy.model.ir import VARIES
from grundy.model.views.word import WordRules
from grundy.prose.blocks import Block, Grid, Heading, Items, code, listed
from grundy.results.outcome import Outcome

__all__ = ["of_word"]


def of_word(proof: WordProof) -> Iterator[Block]:
    rules, dfa = proof.rules, proof.of_starts
    has_draws = any(Outcome.DRAW in it.outcomes for it in proof.dfas)
    headings, rows = dfa_rows(dfa, rules.alphabet)
    yield Heading("Strategy")
    yield (
        "Start in state 0, and follow the table for each letter from the left. The last state "
        "says how the player to move stands. Always leave your opponent a loss."
    )
    yield Grid([headings[0], *map(code, headings[1:-1]), headings[-1]], rows)
    if len(rules.modes) > 1 or rules.marks:
        yield (
            "That is for the start. Each value of the extra state has such an automaton of its "
            f"own, which {code('--certificate')} saves; {code('--at')} gives the move anywhere."
        )
    yield Heading("Proof")
    yield (
        "A move cuts the word at a few places and puts the pieces together again, so whether it "
        "leaves a loss can be read off the old word by another automaton. For each step below, the "
        "words that would break it form such an automaton, and it accepts nothing. So the step "
        "holds at every length."
    )
    steps = [
        "Every move from a loss leaves a win"
        + (", and a loss has a move." if rules.misere else "."),
        "Every win has a move that leaves a loss"
        + (", or no move at all" if rules.misere else "")
        + ".",
        *(["A draw has a move to a draw, and none to a loss."] if has_draws else []),
        "The winner makes progress: what follows falls on each move of the loser and on a winning "
        "move, and it cannot fall for ever.",
    ]
    yield Items(steps, is_numbered=True)
    yield Items([*_rankings(proof)])
    if proof.aims != proof.dfas:
        yield "From some losses that does not fall, but the winner never needs to move to one."


def _rankings(proof: WordProof) -> Iterator[str]:
    rules = proof.rules
    groups: dict[tuple[Measure, ...], list[tuple[int, Outcome]]] = {}
    for mode, ranks in enumerate(proof.ranks):
        for outcome in (it for it in DECISIVE if it in proof.dfas[mode].outcomes):
            groups.setdefault(ranks[outcome].measures, []).append((mode, outcome))
    for measures, nodes in groups.items():
        parts = [_measure(it, rules) for it in measures]
        if len({proof.ranks[mode][outcome].level for mode, outcome in nodes}) > 1:
            parts.append("a fixed order of the extra state and the outcomes")
        text = "; where that stays, ".join(parts) or "nothing is needed, as the game ends at once"
        where = listed([f"a {outcome}{_with_extras(rules, mode)}" for mode, outcome in nodes], "or")
        yield f"At {where}: {text}." if len(groups) > 1 else f"{text[0].upper()}{text[1:]}."


def _with_extras(rules: WordRules, mode: int) -> str:
    named = zip(rules.extras, rules.modes[mode].extras, strict=True)
    parts = [f"{code(n)} a place" if it is VARIES else code(f"{n}={it!r}") for n, it in named]
    return f" with {listed(parts)}" if parts else ""


def _measure(measure: Measure, rules: WordRules) -> str:
    if measure.mark:
        return code(
            measure.mark if measure.kind == "place" else f"len({rules.name}) - {measure.mark}"
        )
    names = letter_names(rules.alphabet)
    letters = listed([code(names[number]) for number in measure.letters], "or")
    if measure.kind != "count":
        return f"the word as a binary number, read {measure.kind} with {letters} as 1"
    is_all = len(set(measure.letters)) == len(names)
    return "the length of the word" if is_all else f"the number of letters that are {letters}"
