"""The reference solver: retrograde analysis over the user's real function."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping

from grundy.limits.budget import Budget
from grundy.results.outcome import Outcome
from grundy.rules.runner import Runner
from grundy.rules.vocabulary import LEFT_BY, LOSS, WIN, Option, Sum
from grundy.solver.sums import Sums

__all__ = ["Reference"]

Graph = dict[Option, list[Option]]
REPORT_EVERY = 2_000  # options


class Reference:
    """Solves states exactly, and remembers them.

    An End counts as a state of the opponent: WIN is one that is lost.
    """

    def __init__(self, runner: Runner, budget: Budget) -> None:
        self.runner, self.budget = runner, budget
        self.outcomes: dict[Option, Outcome] = dict(LEFT_BY)
        # The winner can always move to a lower depth, so following depths does end the game.
        self.depths: dict[Option, int] = {WIN: 0, LOSS: 0}
        self.sums = Sums(runner)

    def outcome(self, state: Option) -> Outcome:
        return self.outcomes.get(state, Outcome.UNKNOWN)

    def options(self, state: Option) -> list[Option]:
        if isinstance(state, tuple):
            options = self.runner.options(state)
            return options if self.runner.game.blocking == 1 else list(dict.fromkeys(options))
        return self.sums.options(state) if isinstance(state, Sum) else []

    def solve(self, roots: Iterable[Option], reach: int) -> None:
        """Solve the roots, following options to at most `reach` further states.

        What depends on states beyond those stays unknown.
        """
        graph, frontier = self._explore(roots, reach)
        known = {
            o: self.outcomes[o] for options in graph.values() for o in options if o in self.outcomes
        }
        wins = [state for state, outcome in known.items() if outcome is Outcome.WIN]
        losses = [state for state, outcome in known.items() if outcome is Outcome.LOSS]
        forced = _force(graph, wins, losses, self.needed)
        for state, outcome in forced:
            self._settle(state, outcome, graph[state])
        # A draw is what neither side could force even if all unexplored states favoured it.
        hoped = _force(graph, wins + frontier, losses + frontier, self.needed) if frontier else []
        doubtful = {state for state, _ in hoped}
        for state in graph:
            if state not in doubtful:
                self.outcomes.setdefault(state, Outcome.DRAW)

    def best_option(self, state: Option) -> Option | None:
        """Return the quickest win, a draw, or the longest resistance at a solved state."""
        options = self.options(state)
        if isinstance(state, Sum) or any(isinstance(option, Sum) for option in options):
            self.solve(options, reach=0)
        outcome = self.outcome(state)
        wanted = {Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}.get(outcome, outcome)
        pick = min if outcome is Outcome.WIN else max
        fitting = (option for option in options if self.outcome(option) is wanted)
        return pick(fitting, key=lambda option: self.depths.get(option, 0), default=None)

    def _explore(self, roots: Iterable[Option], reach: int) -> tuple[Graph, list[Option]]:
        """Return the options of the unsolved states, and the states that were not looked at."""
        queue = deque(dict.fromkeys(roots))
        total, seen, outcomes = len(queue), set(queue), self.outcomes
        graph: Graph = {}
        done = work = 0
        while queue and done < total + reach:
            state = queue.popleft()
            done += 1
            if state in outcomes or self._settle_sum(state):
                continue
            options = self.options(state)
            unsolved = [o for o in options if o not in outcomes and not self._settle_sum(o)]
            if unsolved:
                graph[state] = list(dict.fromkeys(options))
                queue.extend(option for option in dict.fromkeys(unsolved) if option not in seen)
                seen.update(unsolved)
            else:
                self._settle(state, self._outcome_from(options), options)
            if (work := work + len(options) + 10) > REPORT_EVERY:
                self.budget.tick("solving", min(done, total), total)
                work = 0
        return graph, [state for state in queue if state not in outcomes]

    def _settle_sum(self, state: Option) -> bool:
        if not isinstance(state, Sum) or (value := self.sums.nim_value(state, self.budget)) is None:
            return False
        self.outcomes[state] = Outcome.WIN if value else Outcome.LOSS
        return True

    def needed(self, options: int) -> int:
        """Return how many of its options must be good for the mover to be left with one.

        Under misère all of them will do: with every option forbidden, the mover would win.
        """
        game = self.runner.game
        return min(game.blocking, options) if game.misere else game.blocking

    def _outcome_from(self, options: list[Option]) -> Outcome:
        results, needed = [self.outcomes[option] for option in options], self.needed(len(options))
        if results.count(Outcome.LOSS) >= needed:
            return Outcome.WIN
        return Outcome.DRAW if len(results) - results.count(Outcome.WIN) >= needed else Outcome.LOSS

    def _settle(self, state: Option, outcome: Outcome, options: list[Option]) -> None:
        outcomes, depths = self.outcomes, self.depths
        if outcome is Outcome.WIN:
            lost = [depths.get(o, 0) for o in options if outcomes.get(o) is Outcome.LOSS]
            depths[state] = 1 + min(lost, default=0)
        elif outcome is Outcome.LOSS:
            depths[state] = 1 + max([depths.get(option, 0) for option in options], default=0)
        outcomes[state] = outcome


def _force(
    graph: Mapping[Option, list[Option]],
    wins: list[Option],
    losses: list[Option],
    needed: Callable[[int], int],
) -> list[tuple[Option, Outcome]]:
    """Return, in order, what follows from these wins and losses in finitely many moves.

    A state is won if enough options are lost, and lost if too few are not won.
    """
    parents = defaultdict(list)
    for state, options in graph.items():
        for option in options:
            parents[option].append(state)
    lacking = {
        Outcome.WIN: {state: needed(len(options)) for state, options in graph.items()},
        Outcome.LOSS: {s: len(options) - needed(len(options)) + 1 for s, options in graph.items()},
    }
    found = [(s, Outcome.LOSS) for s in losses] + [(s, Outcome.WIN) for s in wins]
    given = len(found)
    found += [(state, Outcome.LOSS) for state, count in lacking[Outcome.LOSS].items() if count <= 0]
    for state, outcome in found:  # grows as it is read
        opposite = Outcome.LOSS if outcome is Outcome.WIN else Outcome.WIN
        counts = lacking[opposite]
        for parent in parents[state]:
            counts[parent] -= 1
            if counts[parent] == 0:
                found.append((parent, opposite))
    return found[given:]
