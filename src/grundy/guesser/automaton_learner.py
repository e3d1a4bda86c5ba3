"""Learning an automaton from all the members of a set that have at most so many digits.

Prefixes are taken breadth first. Each joins the first state that agrees with it on every suffix
that still fits in the table, or else becomes a state (RPNI on a complete sample).
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from grundy.automata.automaton import Automaton, Numbers
from grundy.automata.constructions import minimise, run_starts, scrambled
from grundy.automata.sets import Sets
from grundy.limits.fuel import spend

__all__ = ["learn"]

MAX_STATES = 4_000
MAX_TRANSITIONS = 400_000
DIGIT_PRICE = 30

_Level = tuple[Numbers, NDArray[np.uint64]]


def learn(sets: Sets, columns: Sequence[Numbers], length: int) -> Automaton | None:
    """Return an automaton that accepts, of the points below place `length`, just those given."""
    system, alphabet = sets.numeration, sets.radix ** len(columns)
    if alphabet ** (length + 1) >= 1 << 63 or alphabet > MAX_TRANSITIONS:
        return None
    is_inside = np.max(columns, axis=0) < system.place(length)
    words = system.letters([column[is_inside] for column in columns], length)
    spend(DIGIT_PRICE * words.size)
    levels = _suffix_sets(np.sort(alphabet ** np.arange(length)[::-1] @ words), alphabet, length)
    [root] = _signatures(levels, np.zeros(1, dtype=np.int64)).tolist()
    states = {tuple(root[:size]): 0 for size in range(1, length + 2)}
    prefixes, accepting, rows, done = [0], [bool(root[0])], [(0, 0, 0)], 0
    for slack in reversed(range(length)):
        sets.allowance.require(0)
        if len(prefixes) > MAX_STATES or (len(prefixes) - done) * alphabet > MAX_TRANSITIONS:
            return None
        children = (np.array(prefixes[done:])[:, None] * alphabet + np.arange(alphabet)).ravel()
        signatures, first, done = _signatures(levels[: slack + 1], children), done, len(prefixes)
        spend(DIGIT_PRICE * signatures.size)
        for i in np.flatnonzero(signatures.any(axis=1) & (children > 0)).tolist():
            if (signature := tuple(signatures[i].tolist())) not in states:
                for size in range(1, slack + 2):
                    states.setdefault(signature[:size], len(prefixes))
                prefixes.append(int(children[i]))
                accepting.append(bool(signature[0]))
            rows.append((first + i // alphabet, i % alphabet, states[signature]))
        if done == len(prefixes):
            tracks = [str(track) for track in range(len(columns))]
            guess = Automaton.of(tracks, sets.radix, zip(*rows, strict=True), accepting)
            guess = minimise(sets.valid(guess), sets.allowance).in_order()
            fits = guess.accepts(words).all() and _count(guess, length) == words.shape[1]
            return guess if fits else None
    return None


def _suffix_sets(words: Numbers, alphabet: int, length: int) -> list[_Level]:
    """For each number of digits left, list the prefixes, each with a hash of its suffixes."""
    levels = [(words, np.ones(len(words), dtype=np.uint64))]
    for _ in range(length):
        prefixes, letters = np.divmod(levels[-1][0], alphabet)
        mixed = scrambled(levels[-1][1].view(np.int64) ^ scrambled(letters).view(np.int64))
        starts = run_starts(prefixes)
        levels.append((prefixes[starts], np.add.reduceat(mixed, starts) if len(starts) else mixed))
    return levels


def _signatures(levels: Sequence[_Level], prefixes: Numbers) -> NDArray[np.uint64]:
    found = np.zeros((len(prefixes), len(levels)), dtype=np.uint64)
    for size, (known, hashes) in enumerate(levels):
        if len(known):
            places = np.searchsorted(known, prefixes).clip(max=len(known) - 1)
            found[:, size] = hashes[places] * (known[places] == prefixes)
    return found


def _count(it: Automaton, length: int) -> float:
    ways = np.eye(1, it.size)[0]
    for _ in range(length):
        ways = np.bincount(it.targets, ways[it.sources], it.size)
    return float(ways[it.accepting].sum())
