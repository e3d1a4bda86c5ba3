"""Learning an automaton that gives each word its outcome, by asking about words.

This is Angluin's method. A state is a prefix, told from the others by what some suffixes make of
it; a word on which the guess is wrong adds its suffixes.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from grundy.kernel.arguments.word_dfa.word_proof import DFA
from grundy.results.outcome import Outcome

__all__ = ["learn_dfa"]

MAX_STATES = 40

Symbols: TypeAlias = tuple[int, ...]


def learn_dfa(
    symbols: int, outcome: Callable[[Symbols], Outcome], tests: Sequence[Symbols]
) -> DFA | None:
    """Return a small dfa that is right on the tests, or None."""
    suffixes: dict[Symbols, None] = {(): None}
    while (dfa := _closed(symbols, outcome, [*suffixes])) is not None:
        wrong = next((word for word in tests if dfa.at(word) is not outcome(word)), None)
        if wrong is None:
            return dfa.minimal()
        suffixes |= dict.fromkeys(wrong[start:] for start in range(len(wrong)))
    return None


def _closed(
    symbols: int, outcome: Callable[[Symbols], Outcome], suffixes: Sequence[Symbols]
) -> DFA | None:
    def row(prefix: Symbols) -> tuple[Outcome, ...]:
        return tuple(outcome(prefix + suffix) for suffix in suffixes)

    prefixes: list[Symbols] = [()]
    states, steps = {row(()): 0}, []
    for prefix in prefixes:  # grows as it is read
        rows = [row((*prefix, symbol)) for symbol in range(symbols)]
        for symbol, found in enumerate(rows):
            if states.setdefault(found, len(prefixes)) == len(prefixes):
                prefixes.append((*prefix, symbol))
        if len(prefixes) > MAX_STATES:
            return None
        steps.append(tuple(states[found] for found in rows))
    return DFA(tuple(steps), tuple(map(outcome, prefixes)))
