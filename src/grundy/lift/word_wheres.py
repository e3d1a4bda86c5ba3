"""What `where` says about the starts of a game on one word."""

from collections.abc import Sequence
from contextlib import suppress

from grundy.automata.automaton import Automaton
from grundy.automata.places import Places
from grundy.errors import NotAutomaticError, TooLargeError
from grundy.lift.statements import Statement
from grundy.lift.strings import with_letters
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, any_of, conjuncts, ge, gt
from grundy.logic.terms import Term, var
from grundy.model.alphabet import Alphabet
from grundy.model.views.row import LENGTH, PLACE

__all__ = ["alphabet_of", "word_starts"]


def alphabet_of(wheres: Sequence[Statement], budget: Budget) -> Alphabet:
    """Return the letters that they name, and None unless they rule out all others."""
    with suppress(TooLargeError, NotAutomaticError):
        alphabet, _ = with_letters((None,), lambda it: [one.on_words(it) for one in wheres])
        if len(alphabet) > 1:
            places = Places(len(alphabet), budget)
            other = ge(Term("cell", (var(PLACE),)), len(alphabet) - 1)
            has_other = places.holds(all_of((gt(var(LENGTH), var(PLACE)), other)))
            is_closed = places.sets.both(word_starts(wheres, alphabet, places), has_other).is_empty
            return alphabet[:-1] if is_closed else alphabet
    return (None,)


def word_starts(wheres: Sequence[Statement], alphabet: Alphabet, places: Places) -> Automaton:
    """Return words that include every start; what no automaton reads in `where` is left out."""
    found = places.holds(True)
    for lifted in filter(None, (where.on_words(alphabet) for where in wheres)):
        for part in conjuncts(lifted.term):
            with suppress(NotAutomaticError, TooLargeError):
                found = places.sets.both(found, places.holds(any_of((part, lifted.doubt))))
    return found
