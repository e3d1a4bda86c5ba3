"""Choosing the ranks of a game on a word, from the moves between some short words."""

import itertools
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeAlias

from grundy.errors import NoProofError
from grundy.kernel.arguments.word_dfa.word_proof import (
    DECISIVE,
    OF_LETTERS,
    OF_MARKS,
    Measure,
    Rank,
)
from grundy.limits.budget import Budget
from grundy.model.views.word import Located, WordRules
from grundy.results.outcome import Outcome

__all__ = ["Descent", "ranks_for"]

MAX_MEASURES = 4

_Node: TypeAlias = tuple[int, Outcome]


class Descent(NamedTuple):
    """The rank must fall from a state to one of these options. A loss has one for each option."""

    state: Located
    outcome: Outcome
    options: Sequence[Located]

    @property
    def edges(self) -> Iterator[tuple[_Node, _Node]]:
        left = Outcome.LOSS if self.outcome is Outcome.WIN else Outcome.WIN
        return (((self.state.mode, self.outcome), (it.mode, left)) for it in self.options)


def ranks_for(
    rules: WordRules, descents: Sequence[Descent], budget: Budget
) -> tuple[dict[Outcome, Rank], ...]:
    """Modes and outcomes that no move links, such as those where each player wins, rank apart."""
    nodes = [*itertools.product(range(len(rules.modes)), DECISIVE)]
    linked = {node: {node} for node in nodes}
    for source, target in {edge for descent in descents for edge in descent.edges}:
        linked |= dict.fromkeys(both := linked[source] | linked[target], both)
    ranks: dict[_Node, Rank] = {}
    for group in (linked[node] for node in nodes if node not in ranks):
        own = [descent for descent in descents if (descent.state.mode, descent.outcome) in group]
        trials = (_measures(rules, some, budget) for some in _with_fewer_aims(rules, own))
        if (found := next(filter(None, trials), None)) is None:
            raise NoProofError(
                "an automaton fits the short words, but no ranking shows that play makes progress"
            )
        measures, levels = found
        ranks |= {node: Rank(measures, levels.get(node, 0)) for node in group}
    return tuple({o: ranks[mode, o] for o in DECISIVE} for mode in range(len(rules.modes)))


def _with_fewer_aims(rules: WordRules, descents: Sequence[Descent]) -> Iterator[Sequence[Descent]]:
    """Yield the descents, and then those of a winner who avoids losses from which a count rises."""
    yield descents
    for count in (it for it in _candidates(rules) if it.kind == "count"):
        losses = (descent for descent in descents if descent.outcome is Outcome.LOSS)
        rising = (it.state for it in losses if count.of(it.options[0]) > count.of(it.state))
        avoided = set(map(rules.state, rising))
        kept = [
            descent._replace(
                options=[it for it in descent.options if rules.state(it) not in avoided]
            )
            for descent in descents
            if rules.state(descent.state) not in avoided
        ]
        if avoided and all(descent.options for descent in kept):
            yield kept


def _candidates(rules: WordRules) -> list[Measure]:
    letters = range(len(rules.alphabet))
    sizes = (len(letters), *range(1, len(letters)))
    subsets = [some for size in sizes for some in itertools.combinations(letters, size)]
    count, *as_numbers = OF_LETTERS
    return [
        *(Measure(count, some) for some in subsets),
        *(Measure(kind, mark=mark) for mark in rules.marks for kind in OF_MARKS),
        *(Measure(kind, some) for some in subsets[1:] for kind in as_numbers),
    ]


def _measures(
    rules: WordRules, descents: Sequence[Descent], budget: Budget
) -> tuple[tuple[Measure, ...], dict[_Node, int]] | None:
    chosen: list[Measure] = []
    while (levels := _levels(descents)) is None:
        trials = ((it, _left_by(it, descents, budget)) for it in _candidates(rules))
        helpful = [(len(left), it, left) for it, left in trials if left is not None]
        size, measure, left = min(helpful, key=lambda trial: trial[0], default=(0, None, []))
        if measure is None or size == len(descents) or len(chosen) == MAX_MEASURES:
            return None
        chosen, descents = [*chosen, measure], left
    return tuple(chosen), levels


def _left_by(measure: Measure, descents: Sequence[Descent], budget: Budget) -> list[Descent] | None:
    """Return the descents on which a measure only stays; None if it rises on one."""
    budget.check()
    left = []
    for descent in descents:
        own, size = measure.of(descent.state), len(descent.state.cells)
        is_number = measure.kind in OF_LETTERS[1:]  # the checker compares only words of one length
        gains = [
            (measure.of(it) - own, it)
            for it in descent.options
            if not is_number or len(it.cells) == size
        ]
        if not any(gain < 0 for gain, _ in gains):
            left.append(descent._replace(options=[it for gain, it in gains if gain == 0]))
            if not left[-1].options:
                return None
    return left


def _levels(descents: Sequence[Descent]) -> dict[_Node, int] | None:
    order: TopologicalSorter[_Node] = TopologicalSorter()
    for source, target in sorted({edge for descent in descents for edge in descent.edges}):
        order.add(source, target)
    try:
        return {node: level for level, node in enumerate(order.static_order())}
    except CycleError:
        return None
