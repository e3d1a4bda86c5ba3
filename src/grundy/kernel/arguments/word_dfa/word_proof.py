"""Patterns of a word: automata that read it and end in its outcome, and a proof of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from grundy.kernel.envelope import read_constants
from grundy.kernel.scope import with_constants
from grundy.model.json_parts import Part
from grundy.model.views.word import Located, WordRules, read_word_rules
from grundy.results.outcome import Outcome

__all__ = [
    "DECISIVE",
    "DFA",
    "OF_LETTERS",
    "OF_MARKS",
    "Measure",
    "Rank",
    "WordProof",
    "dfa_json",
    "read_word_proof",
    "symbol_count",
    "symbols_of",
    "word_json",
]

LETTERS = "induction over automata that read the word"
MAX_STATES = 1_000
DECISIVE = (Outcome.WIN, Outcome.LOSS)
OF_LETTERS = ("count", "from the left", "from the right")
OF_MARKS = ("place", "distance to the end")


class DFA(NamedTuple):
    """An automaton that starts in state 0. Where it ends in UNKNOWN, nothing is claimed."""

    steps: tuple[tuple[int, ...], ...]
    outcomes: tuple[Outcome, ...]

    def at(self, symbols: Iterable[int]) -> Outcome:
        state = 0
        for symbol in symbols:
            state = self.steps[state][symbol]
        return self.outcomes[state]

    def ending_in(self, wanted: Outcome) -> list[int]:
        return [state for state, outcome in enumerate(self.outcomes) if outcome is wanted]

    def minimal(self) -> "DFA":
        classes, count = [[*Outcome].index(outcome) for outcome in self.outcomes], 0
        while count < (count := len(set(classes))):
            seen: dict[tuple[int, ...], int] = {}
            rows = zip(classes, self.steps, strict=True)
            keys = [(own, *(classes[to] for to in row)) for own, row in rows]
            classes = [seen.setdefault(key, len(seen)) for key in keys]
        models = [classes.index(number) for number in range(count)]
        steps = tuple(tuple(classes[to] for to in self.steps[state]) for state in models)
        return DFA(steps, tuple(self.outcomes[state] for state in models))


def symbol_count(letters: int, marks: int) -> int:
    return (letters + 1) << marks if marks else letters


def symbols_of(rules: WordRules, at: Located) -> Sequence[int]:
    """Return what a mode's DFA reads: with marks, an end sign follows and they raise symbols."""
    if not at.marks:
        return at.cells
    symbols = [*at.cells, letters := len(rules.alphabet)]
    for bit, name in enumerate(rules.marks_in(at.mode)):
        symbols[at.marks[name]] += (letters + 1) << bit
    return symbols


class Measure(NamedTuple):
    """A natural number that a state has.

    It is the count of some `letters`; or the word as a binary number, read from one side with those
    letters as 1; or the place of a `mark`, or its distance to the end.
    """

    kind: str
    letters: tuple[int, ...] = ()
    mark: str = ""

    def of(self, at: Located) -> int:
        if self.kind in OF_MARKS:
            place = at.marks.get(self.mark, 0)
            return place if self.kind == "place" else len(at.cells) - place
        bits = "".join("01"[cell in self.letters] for cell in at.cells)
        if self.kind == "count":
            return bits.count("1")
        return int("0" + (bits if self.kind == "from the left" else bits[::-1]), 2)


class Rank(NamedTuple):
    """The measures in order, and then a constant: a tuple that must fall."""

    measures: tuple[Measure, ...] = ()
    level: int = 0

    def of(self, at: Located) -> tuple[int, ...]:
        return (*(measure.of(at) for measure in self.measures), self.level)


@dataclass(frozen=True)
class WordProof:
    """Each mode has a DFA, and a rank for its wins and one for its losses.

    The winner moves only to the losses that the mode's DFA in `aims` also calls a loss, so the
    rank need not fall from the others.
    """

    game: str
    constants: Mapping[str, str]
    rules: WordRules
    dfas: tuple[DFA, ...]
    ranks: tuple[Mapping[Outcome, Rank], ...]
    aims: tuple[DFA, ...]
    method: str = LETTERS

    def at(self, state: Located) -> Outcome:
        return self.dfas[state.mode].at(symbols_of(self.rules, state))

    def is_aim(self, state: Located) -> bool:
        return self.aims[state.mode].at(symbols_of(self.rules, state)) is Outcome.LOSS

    @property
    def of_starts(self) -> DFA:
        """The DFA of the bare word, with the extra state at its starting values."""
        rules, (steps, outcomes) = self.rules, self.dfas[0]
        letters, marks = len(rules.alphabet), [rules.marks[name] for name in rules.marks_in(0)]
        if not marks:
            return self.dfas[0]

        def after(state: int, place: int, letter: int) -> int:
            raised = sum((letters + 1) << bit for bit, mark in enumerate(marks) if mark == place)
            return steps[state][letter + raised]

        numbers, rows, ends = {(0, 0): 0}, [], []
        for state, place in (pairs := [(0, 0)]):  # grows as it is read
            row = [(after(state, place, x), min(place, max(marks)) + 1) for x in range(letters)]
            for pair in row:
                if pair not in numbers:
                    numbers[pair] = len(pairs)
                    pairs.append(pair)
            rows.append(tuple(numbers[pair] for pair in row))
            is_inside = min(marks) >= 0 and place >= max(marks)
            ends.append(outcomes[after(state, place, letters)] if is_inside else Outcome.UNKNOWN)
        return DFA(tuple(rows), tuple(ends)).minimal()

    @property
    def scope(self) -> str:
        text, alphabet = "all words", self.rules.alphabet
        if None not in alphabet:
            text += f" of the letters {', '.join(map(repr, alphabet))}"
        if Outcome.UNKNOWN in self.of_starts.outcomes:
            text += " that end in a state with an outcome"
        return with_constants(text, self.constants)


def dfa_json(dfa: DFA) -> dict[str, Any]:
    return {"next": [*map(list, dfa.steps)], "outcomes": [*map(str, dfa.outcomes)]}


def word_json(proof: WordProof) -> dict[str, Any]:
    def rank_json(rank: Rank) -> dict[str, Any]:
        measures = [
            {"kind": kind, **({"mark": mark} if mark else {"letters": [*letters]})}
            for kind, letters, mark in rank.measures
        ]
        return {"measures": measures, "level": rank.level}

    modes = [
        dfa_json(dfa)
        | {"ranking": {str(o): rank_json(ranks[o]) for o in DECISIVE}}
        | ({} if aims == dfa else {"aims": dfa_json(aims)})
        for dfa, ranks, aims in zip(proof.dfas, proof.ranks, proof.aims, strict=True)
    ]
    return {"modes": modes}


def read_word_proof(top: Part) -> WordProof:
    top["method"].require(top["method"].value == LETTERS, "a known method")
    top["starts"].require(top["starts"].value == "True", '"True"')
    rules = read_word_rules(top["rules"].value)

    def dfa(number: int, mode: Part) -> DFA:
        size = len(mode["next"].of(list))
        mode["next"].require(0 < size <= MAX_STATES, f"from 1 to {MAX_STATES:,} states")
        width = symbol_count(len(rules.alphabet), len(rules.marks_in(number)))
        for part in mode["outcomes"].sized(size):
            part.require(part.of(str) in [*Outcome], " or ".join(Outcome))
        steps = tuple(tuple(to.index(size) for to in row.sized(width)) for row in mode["next"])
        return DFA(steps, tuple(map(Outcome, mode["outcomes"].value)))

    def measure(part: Part) -> Measure:
        kinds = (*OF_LETTERS, *OF_MARKS)
        part["kind"].require((kind := part["kind"].of(str)) in kinds, " or ".join(kinds))
        if kind in OF_LETTERS:
            return Measure(kind, tuple(it.index(len(rules.alphabet)) for it in part["letters"]))
        part["mark"].require(part["mark"].of(str) in rules.marks, "one of the marks")
        return Measure(kind, mark=part["mark"].value)

    def rank(part: Part) -> Rank:
        return Rank(tuple(map(measure, part["measures"])), part["level"].index(MAX_STATES))

    modes = [*top["modes"].sized(len(rules.modes))]
    return WordProof(
        top["game"].of(str),
        read_constants(top),
        rules,
        tuple(dfa(number, mode) for number, mode in enumerate(modes)),
        tuple({o: rank(mode["ranking"][str(o)]) for o in DECISIVE} for mode in modes),
        tuple(dfa(i, it["aims"] if "aims" in it.value else it) for i, it in enumerate(modes)),
    )
