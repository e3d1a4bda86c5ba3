"""Trying to prove guesses over automata, each only once, and remembering why they failed."""

import math
from collections.abc import Sequence
from contextlib import suppress

from grundy.automata.decider import decider_for
from grundy.automata.numeration import BINARY, Numeration
from grundy.automata.numeration_choice import can_read, numeration_for
from grundy.errors import NoProofError, NotAutomaticError, TooLargeError
from grundy.induction.reachable import Reachable
from grundy.kernel.arguments.outcomes.outcome_proof import OutcomeProof, Pattern
from grundy.methods.automata.obligations_first import prove_by_automata
from grundy.methods.automata.table_guesses import pattern_of, sets_of
from grundy.prover.move_conditions import BrokenError
from grundy.prover.rank_search import NoRankingError, UnrankedYetError

__all__ = ["Attempts"]


class Attempts:
    """`required` is the numeration that the user, the rules or the claim ask for."""

    def __init__(self, reachable: Reachable, required: Numeration | None) -> None:
        self.reachable, self.required = reachable, required
        self.failure: NoProofError | None = None
        self.needed_side = 0  # of a table that holds the counterexamples so far
        self._tried: dict[object, float] = {}  # how many states each guess was allowed

    def of_formulas(self, patterns: Sequence[Pattern]) -> OutcomeProof | None:
        terms = [part for pattern in patterns for part in pattern]
        with suppress(NotAutomaticError, TooLargeError):
            system = self.required or numeration_for(*terms) or BINARY
            if can_read(system, *terms):
                read = [self._as_sets(it, mode, system) for mode, it in enumerate(patterns)]
                return self.of_automata(read, system)
        return None

    def _as_sets(self, pattern: Pattern, mode: int, system: Numeration) -> Pattern:
        decider = decider_for(system, self.reachable.oracle.budget)
        names = self.reachable.ir.variables
        sets = [decider.predicate(name, pattern.where(it), names) for name, it in sets_of(mode)]
        return pattern_of(sets, names)

    def of_automata(
        self, patterns: list[Pattern], system: Numeration, states: int | None = None
    ) -> OutcomeProof | None:
        """Return a proof that still lacks its statement. A limit on `states` marks a mere hunch."""
        key, allowed = (system, *patterns), states or math.inf
        if self._tried.get(key, 0) >= allowed:
            return None
        try:
            return prove_by_automata(self.reachable.prover, patterns, system, states)
        except BrokenError as broken:
            allowed = math.inf
            if states is None:
                self.failure = self.reachable.disproof(broken)
                self.needed_side = max(self.needed_side, *(x + 1 for x in broken.point.values()))
        except UnrankedYetError:
            self.failure = self.reachable.lack_of_ranking()
            raise
        except NoRankingError:  # other digits would meet the same
            raise self.reachable.lack_of_ranking() from None
        except TooLargeError as error:
            if states is None:
                self.failure = NoProofError(f"a pattern in {system.title} digits fits, but {error}")
        self._tried[key] = allowed
        return None
