"""Product, subset construction and minimisation, each a level of states at a time in NumPy.

Hashes only propose that two things are equal; they are compared before they are merged.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.automata.automaton import Automaton, Numbers, gather, relabel
from grundy.errors import TooLargeError
from grundy.limits.budget import Budget
from grundy.limits.fuel import spend

__all__ = [
    "MAX_STATES",
    "Allowance",
    "determinise",
    "followed",
    "minimise",
    "padded_start",
    "product",
    "run_starts",
    "scrambled",
]

MAX_STATES = 200_000
TRANSITIONS_PER_STATE = 150
FIRST_LIMIT = 2_000
BATCH = 1 << 19  # transitions that are followed at once
STEP_PRICE, TRANSITION_PRICE = 80_000, 100
SCAN_PRICE = 15  # of a transition that is only looked at
STATE_PRICE = 3_000


@dataclass
class Allowance:
    """How large one automaton may grow. At MAX_STATES it takes about 2 GB at most."""

    budget: Budget = field(default_factory=Budget)
    states: int = MAX_STATES

    def require(self, states: int, entries: int = 0) -> None:
        self.budget.tick("proving with automata")
        if states > self.states:
            raise TooLargeError(f"an automaton is too large: it has over {self.states:,} states")
        if entries > (most := self.states * TRANSITIONS_PER_STATE):
            raise TooLargeError(f"an automaton is too large: it has over {most:,} transitions")


def _pay(transitions: int) -> None:
    """Pay for one step in NumPy over so many transitions."""
    spend(STEP_PRICE + TRANSITION_PRICE * transitions)


def run_starts(ordered: NDArray[Any]) -> Numbers:
    """Return where each run of equal values starts."""
    return np.flatnonzero(np.append(np.ones(len(ordered[:1]), bool), ordered[1:] != ordered[:-1]))


def scrambled(values: Numbers, seed: int = 0) -> NDArray[np.uint64]:
    mixed = (values.view(np.uint64) + np.uint64(seed + 1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(32)
    return mixed


def _are_alike(values: Numbers, offsets: Numbers, twins: Numbers) -> bool:
    """Tell whether each run `offsets[i]:offsets[i + 1]` of values equals run `twins[i]`."""
    sizes = np.diff(offsets)
    if not np.array_equal(sizes, sizes[twins]):
        return False
    shifts = np.repeat(offsets[twins] - offsets[:-1], sizes)
    return np.array_equal(values, values[np.arange(len(values)) + shifts])


def _batches(count: Callable[[], int], cost: Callable[[int], int]) -> Iterator[slice]:
    """Yield slices of a list that grows meanwhile, each with about BATCH of cost."""
    done = 0
    while done < count():
        end, total = done, 0
        while end < count() and total < BATCH:
            total, end = total + cost(end), end + 1
        yield slice(done, done := end)


def product(
    a: Automaton, b: Automaton, allowance: Allowance, accept: Callable[..., Any] = np.logical_and
) -> Automaton:
    """Run two automata side by side on the tracks of both; a word needs a path in each."""
    shared = [track for track in a.tracks if track in b.tracks]
    own = [track for track in b.tracks if track not in shared]
    tracks, radix, width = (*a.tracks, *own), a.radix, a.radix ** len(shared)
    allowance.require(0, b.size * width)
    _pay(len(a.letters) + len(b.letters))
    keys = b.sources * width + relabel(b.letters, radix, b.tracks, shared)
    order = keys.argsort(kind="stable")
    b_offsets = np.append(0, np.bincount(keys, minlength=b.size * width).cumsum())
    b_letters, b_targets = relabel(b.letters, radix, b.tracks, own)[order], b.targets[order]
    a_shared = relabel(a.letters, radix, a.tracks, shared)
    a_letters = relabel(a.letters, radix, a.tracks, tracks)
    costs = (np.diff(a.offsets) * np.diff(b_offsets).max()).tolist()
    numbers, pairs = {0: 0}, [0]
    found: list[tuple[Numbers, ...]] = []
    for part in _batches(pairs.__len__, lambda i: costs[pairs[i] // b.size]):
        a_states, b_states = np.divmod(np.array(pairs[part]), b.size)
        owners, a_edges = gather(a.offsets, a_states)
        matches, b_edges = gather(b_offsets, b_states[owners] * width + a_shared[a_edges])
        a_edges = a_edges[matches]
        reached, places = np.unique(
            a.targets[a_edges] * b.size + b_targets[b_edges], return_inverse=True
        )
        for pair in (listed := reached.tolist()):
            if pair not in numbers:
                numbers[pair] = len(pairs)
                pairs.append(pair)
        targets = np.array([numbers[pair] for pair in listed], dtype=np.int64)[places]
        letters = a_letters[a_edges] + b_letters[b_edges]
        found.append((owners[matches] + part.start, letters, targets))
        _pay(len(letters))
        spend(STATE_PRICE * len(a_states))
        allowance.require(len(pairs), sum(len(columns[0]) for columns in found))
    a_states, b_states = np.divmod(np.array(pairs), b.size)
    accepting = accept(a.accepting[a_states], b.accepting[b_states])
    return Automaton.of(tracks, radix, map(np.concatenate, zip(*found, strict=True)), accepting)


def determinise(nfa: Automaton, allowance: Allowance, paths: int = 1) -> Automaton:
    """Accept the words that have this many accepting paths once enough zeros stand before them.

    State 0 must loop on zeros. Carries run from right to left, so an automaton that grows large one
    way often stays small when it is first made deterministic backwards (Brzozowski's method). The
    two ways take turns under a growing limit.
    """
    start = padded_start(nfa, allowance, paths)
    limit = max(FIRST_LIMIT, 4 * nfa.size)
    while paths == 1:
        trial = Allowance(allowance.budget, min(limit, allowance.states))
        with suppress(TooLargeError):
            return _subsets(nfa, start, trial, 1)
        try:
            backwards = minimise(_subsets(*_reversed(nfa, start), trial, 1), trial)
            return _subsets(*_reversed(backwards, start[:1] * 0), allowance, 1)
        except TooLargeError:
            if limit >= allowance.states:
                raise
        limit *= 8
    return _subsets(nfa, start, allowance, paths)


def _reversed(it: Automaton, start: Numbers) -> tuple[Automaton, Numbers]:
    """Return the automaton that reads words from the other end, and its start."""
    transitions, ends = (it.targets, it.letters, it.sources), np.isin(np.arange(it.size), start)
    return Automaton.of(it.tracks, it.radix, transitions, ends), np.flatnonzero(it.accepting)


def _subsets(nfa: Automaton, start: Numbers, allowance: Allowance, paths: int) -> Automaton:
    """A state lists how many paths, up to `paths`, end in each state of `nfa`.

    Its entry for c paths to state s is `s * paths + c - 1`.
    """
    degrees = np.diff(nfa.offsets)
    subsets, numbers = [start], {start.tobytes(): 0}
    found: list[tuple[Numbers, ...]] = []
    accepting: list[bool] = []
    stored = 0
    for part in _batches(subsets.__len__, lambda i: int(degrees[subsets[i] // paths].sum())):
        entries = np.concatenate(subsets[part])
        owners = np.repeat(np.arange(part.stop - part.start), [len(s) for s in subsets[part]])
        counts = nfa.accepting[entries // paths] * (entries % paths + 1)
        ending = np.bincount(owners, counts, part.stop - part.start)
        accepting += (ending >= paths).tolist()
        steps, entries = followed(nfa, owners, entries, paths)
        offsets = np.append(run_starts(steps), len(steps))
        models, places = _distinct_runs(entries, offsets)
        targets = []
        for first, last in zip(offsets[models].tolist(), offsets[models + 1].tolist(), strict=True):
            if (key := entries[first:last].tobytes()) not in numbers:
                numbers[key], stored = len(subsets), stored + last - first
                subsets.append(np.frombuffer(key, dtype=np.int64))
            targets.append(numbers[key])
        sources, letters = np.divmod(steps[offsets[:-1]], nfa.alphabet)
        found.append((sources + part.start, letters, np.array(targets, dtype=np.int64)[places]))
        spend(STATE_PRICE * (part.stop - part.start + len(models)))
        allowance.require(len(subsets), stored + sum(len(columns[0]) for columns in found))
    sources, letters, reached = map(np.concatenate, zip(*found, strict=True))
    return Automaton(nfa.tracks, nfa.radix, sources, letters, reached, np.array(accepting))


def followed(
    nfa: Automaton, owners: Numbers, entries: Numbers, paths: int
) -> tuple[Numbers, Numbers]:
    """Return the entries that follow, in order, each with `owner * alphabet + letter`."""
    which, edges = gather(nfa.offsets, entries // paths)
    _pay(len(edges))
    keys = (owners[which] * nfa.alphabet + nfa.letters[edges]) * nfa.size + nfa.targets[edges]
    if paths == 1:
        keys.sort()
        return np.divmod(keys[run_starts(keys)], nfa.size)
    keys, places = np.unique(keys, return_inverse=True)
    counts = np.bincount(places, entries[which] % paths + 1).clip(max=paths).astype(np.int64)
    return keys // nfa.size, keys % nfa.size * paths + counts - 1


def padded_start(nfa: Automaton, allowance: Allowance, paths: int = 1) -> Numbers:
    """Return the entries after so many zeros that more change nothing."""
    entries = np.zeros(1, dtype=np.int64)
    while True:
        allowance.require(0)
        letters, reached = followed(nfa, np.zeros_like(entries), entries, paths)
        if not (letters == 0).any() or np.array_equal(reached[letters == 0], entries):
            return entries  # only the empty automaton lacks the loop
        entries = reached[letters == 0]


def _distinct_runs(values: Numbers, offsets: Numbers) -> tuple[Numbers, Numbers]:
    """Return some runs that stand for all, and for each run the place of its equal among them."""
    if len(values):
        hashes = np.add.reduceat(scrambled(values), offsets[:-1])
        _, models, places = np.unique(hashes, return_index=True, return_inverse=True)
        if _are_alike(values, offsets, models[places]):
            return models, places
    return (each := np.arange(len(offsets) - 1)), each


def _trimmed(automaton: Automaton, allowance: Allowance) -> Automaton:
    """Drop the transitions into states from which nothing is accepted."""
    sources, targets = automaton.sources, automaton.targets
    is_live, waiting = automaton.accepting.copy(), np.arange(len(sources))
    while len(arrived := waiting[is_live[targets[waiting]]]):
        spend(SCAN_PRICE * len(waiting))
        allowance.require(0)
        is_live[sources[arrived]] = True
        waiting = waiting[~is_live[sources[waiting]]]
    is_live[0] = True
    numbers = is_live.cumsum() - 1
    kept = is_live[targets] & bool(automaton.accepting[is_live].any())
    transitions = numbers[sources[kept]], automaton.letters[kept], numbers[targets[kept]]
    return Automaton(automaton.tracks, automaton.radix, *transitions, automaton.accepting[is_live])


def minimise(automaton: Automaton, allowance: Allowance, seed: int = 0) -> Automaton:
    """Return the least equal automaton, by Moore's method. Every state must be reachable."""
    it = _trimmed(automaton, allowance)
    classes, count = it.accepting.astype(np.int64), 0
    spread = it.letters * (it.size + 1)
    while True:
        _pay(len(spread) // 4 + 2 * it.size)
        allowance.require(0)
        totals = np.append(np.uint64(0), scrambled(spread + classes[it.targets], seed).cumsum())
        hashes = np.diff(totals[it.offsets]) + scrambled(-1 - classes, seed)
        _, models, classes = np.unique(hashes, return_index=True, return_inverse=True)
        if len(models) <= count or len(models) == it.size:
            break
        count = len(models)
    twins = models[classes]  # the first state of each class, so the start stays first
    if not (
        np.array_equal(it.accepting, it.accepting[twins])
        and _are_alike(spread + classes[it.targets], it.offsets, twins)
    ):
        return minimise(automaton, allowance, seed + 1)
    is_model = twins == np.arange(it.size)
    numbers, kept = (is_model.cumsum() - 1)[twins], is_model[it.sources]
    transitions = numbers[it.sources[kept]], it.letters[kept], numbers[it.targets[kept]]
    return Automaton(it.tracks, it.radix, *transitions, it.accepting[is_model])
