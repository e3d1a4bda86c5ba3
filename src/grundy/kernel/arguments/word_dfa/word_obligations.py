"""The obligations of a proof about a word, each as an automaton that must be empty."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from grundy.automata.automaton import Automaton
from grundy.automata.places import Places
from grundy.kernel.argument import Obligation, Witness
from grundy.kernel.arguments.word_dfa.word_proof import DFA, OF_MARKS, Measure, WordProof
from grundy.limits.budget import Budget
from grundy.logic.arithmetic import add, ite, mul, sub
from grundy.logic.conditions import all_of, among, any_of, eq, ge, gt, ne, negate
from grundy.logic.quantifiers import exists
from grundy.logic.substitution import substitute
from grundy.logic.terms import Expr, Term, var
from grundy.model.ir import Goto, Move
from grundy.model.views.row import LENGTH, PLACE
from grundy.model.views.word import Located, WordRules, unchanged
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import LEFT_BY, End

__all__ = [
    "word_obligations",
]

WIN, LOSS, DRAW = Outcome.WIN, Outcome.LOSS, Outcome.DRAW
_COUNTED, _FIRST, _OTHER, _SOURCE = (
    f"_loop_{it}" for it in ("counted", "first", "other", "source")
)


def _count(piece: Expr, letters: Sequence[int] | None = None, before: Expr | None = None) -> Expr:
    """Return how many letters, or how many of these, a piece writes; perhaps before a place."""
    own = substitute(piece, {PLACE: var(_COUNTED)})
    fits = ne(own) if letters is None else among(own, [letter + 1 for letter in letters])
    each = ite(all_of((fits, before is None or gt(before, var(_COUNTED)))), 1, 0)
    return 0 if each == 0 else Term("total", (each,), ("sum", _COUNTED))


class _Spelling(NamedTuple):
    """A state in terms of the word that a move starts from."""

    mode: int
    pieces: tuple[Expr, ...]
    marks: Mapping[str, Expr]

    @staticmethod
    def unchanged(rules: WordRules, mode: int) -> "_Spelling":
        return _Spelling(
            mode, (unchanged(rules.alphabet),), {name: var(name) for name in rules.marks_in(mode)}
        )

    def size(self, letters: Sequence[int] | None = None) -> Expr:
        return add(*(_count(piece, letters) for piece in self.pieces))

    def placed(self, at: str) -> Iterator[tuple[Expr, Expr]]:
        """Yield what each piece writes at a place of its own, and where in the word that lands."""
        for i, piece in enumerate(self.pieces):
            earlier = add(*map(_count, self.pieces[:i]), _count(piece, before=var(at)))
            yield substitute(piece, {PLACE: var(at)}), earlier

    def has(self, letters: Sequence[int], place: Expr) -> Expr:
        numbers = [letter + 1 for letter in letters]
        there = (all_of((among(x, numbers), eq(lands, place))) for x, lands in self.placed(_SOURCE))
        return any_of(exists([_SOURCE], one) for one in there)

    def ending_in(self, dfa: DFA, outcome: Outcome, places: Places) -> Automaton:
        """Return where the marks lie within the word, and a DFA ends in an outcome."""
        letters, pieces = places.letters, self.pieces
        if self.marks:
            ended = self._replace(pieces=(*pieces, ite(eq(var(PLACE)), letters + 1, 0)))
            marks = [*enumerate(self.marks.values())]
            pieces = tuple(
                add(
                    x,
                    *(
                        ite(all_of((ne(x), eq(lands, at))), (letters + 1) << bit, 0)
                        for bit, at in marks
                    ),
                )
                for x, lands in ended.placed(PLACE)
            )
        is_inside = all_of(all_of((ge(at), ge(self.size(), at))) for at in self.marks.values())
        read = places.reads(dfa.steps, dfa.ending_in(outcome), pieces, PLACE)
        return places.sets.both(read, places.holds(is_inside))


def _compared(measure: Measure, old: _Spelling, new: _Spelling) -> tuple[Expr, Expr]:
    """Return conditions under which a measure falls, and under which it stays."""
    if measure.kind in OF_MARKS:
        gain = sub(new.marks.get(measure.mark, 0), old.marks.get(measure.mark, 0))
        if measure.kind != "place":
            gain = add(sub(new.size(), old.size()), mul(gain, -1))
        return gt(0, gain), eq(gain)
    if measure.kind == "count":
        gain = sub(new.size(measure.letters), old.size(measure.letters))
        return gt(0, gain), eq(gain)

    def differs(at: Expr) -> tuple[Expr, Expr]:
        was, now = (it.has(measure.letters, at) for it in (old, new))
        return all_of((was, negate(now))), all_of((now, negate(was)))

    first, other = var(_FIRST), var(_OTHER)
    leads = gt(first, other) if measure.kind == "from the left" else gt(other, first)
    rises_earlier = exists([_OTHER], all_of((leads, differs(other)[1])))
    falls = exists([_FIRST], all_of((differs(first)[0], negate(rises_earlier))))
    stays = negate(exists([_OTHER], any_of(differs(other))))
    is_as_long = eq(new.size(), old.size())
    return all_of((is_as_long, falls)), all_of((is_as_long, stays))


class _Obligations:
    def __init__(self, proof: WordProof, places: Places, mode: int) -> None:
        self.proof, self.places, self.sets = proof, places, places.sets
        self.here = _Spelling.unchanged(proof.rules, mode)
        self.moves = proof.rules.modes[mode].moves
        self._known: dict[tuple[int, Outcome], Automaton] = {}

    def violations(self) -> Iterator[tuple[str, Automaton]]:
        sets, moves, mode = self.sets, range(len(self.moves)), self.here.mode
        won, lost, drawn = (
            self.here.ending_in(self.proof.dfas[mode], o, self.places) for o in (WIN, LOSS, DRAW)
        )
        inside = self.places.any_of((won, lost, drawn))
        for i in moves:
            is_known = self.places.any_of(self._leaves(i, o) for o in (WIN, LOSS, DRAW))
            yield "closure", self._beyond(inside, i, is_known)
            yield (
                "loss-options",
                self._beyond(lost, i, self._leaves(i, WIN)),
            )
            yield "draw-options", sets.both(drawn, self._leaves(i, LOSS))
        is_stuck = sets.complement(self._some(self.places.holds(it.is_legal) for it in self.moves))
        if self.proof.rules.misere:
            yield "misere-loss-served", sets.both(lost, is_stuck)
            won = sets.both(won, sets.complement(is_stuck))
        to_draw, to_loss = (self._some(self._leaves(i, o) for i in moves) for o in (DRAW, LOSS))
        yield "draw-served", sets.both(drawn, sets.complement(to_draw))
        yield "win-served", sets.both(won, sets.complement(to_loss))
        lost = self._among_aims(lost, self.here)
        for i in moves:
            stalls = self._beyond(lost, i, self._falling(i, lost, LOSS, WIN))
            yield "loss-ranked", stalls
        to_loss = self._some(self._falling(i, won, WIN, LOSS) for i in moves)
        yield "win-ranked", sets.both(won, sets.complement(to_loss))

    def _among_aims(self, losses: Automaton, state: _Spelling) -> Automaton:
        if (aims := self.proof.aims[state.mode]) == self.proof.dfas[state.mode]:
            return losses
        return self.sets.both(losses, state.ending_in(aims, LOSS, self.places))

    def _some(self, by_move: Iterator[Automaton]) -> Automaton:
        """Return where some choice of some move is in its set."""
        return self.places.any_of(
            self.sets.project(it, [counter for counter, _ in move.loops])
            for move, it in zip(self.moves, by_move, strict=True)
        )

    def _beyond(self, states: Automaton, move: int, allowed: Automaton) -> Automaton:
        legal = self.places.holds(self.moves[move].is_legal)
        return self.sets.both(states, legal, self.sets.complement(allowed))

    def _after(self, move: Move) -> _Spelling:
        assert isinstance(move.target, Goto)
        marks, pieces = self.proof.rules.parts(move.target)
        # Choices that are not legal write nothing, so they cannot make a count too intricate.
        return _Spelling(move.target.mode, tuple(ite(move.is_legal, it, 0) for it in pieces), marks)

    def _leaves(self, number: int, outcome: Outcome) -> Automaton:
        """Return the legal choices of a move that leave the opponent with an outcome."""
        if (number, outcome) not in self._known:
            move = self.moves[number]
            if isinstance(move.target, Goto):
                dfa = self.proof.dfas[move.target.mode]
                found = self._after(move).ending_in(dfa, outcome, self.places)
            else:
                found = self.sets.constant(
                    isinstance(move.target, End) and LEFT_BY[move.target] is outcome
                )
            self._known[number, outcome] = self.sets.both(self.places.holds(move.is_legal), found)
        return self._known[number, outcome]

    def _falling(self, number: int, states: Automaton, own: Outcome, left: Outcome) -> Automaton:
        """Return those choices at the states that leave an outcome, and on which the rank falls."""
        move, level = self.moves[number], self.sets.both(states, self._leaves(number, left))
        if not isinstance(move.target, Goto):
            return level
        if left is LOSS:
            level = self._among_aims(level, self._after(move))
        old, new = self.proof.ranks[self.here.mode][own], self.proof.ranks[move.target.mode][left]
        found = []
        for measure in old.measures if old.measures == new.measures else ():
            if not level.is_empty:
                falls, stays = _compared(measure, self.here, self._after(move))
                found.append(self.sets.both(level, self.places.holds(falls)))
                level = self.sets.both(level, self.places.holds(stays))
        if old.measures == new.measures and old.level > new.level:
            found.append(level)
        return self.places.any_of(found)


def word_obligations(proof: WordProof, budget: Budget) -> Iterator[Obligation]:
    rules, places = proof.rules, Places(len(proof.rules.alphabet), budget)

    def short_state(mode: int, violation: Automaton) -> Witness | None:
        if (found := places.example(violation, LENGTH)) is None:
            return None
        marks = {name: found[1].get(name, 0) for name in rules.marks_in(mode)}
        state = rules.state(Located(mode, found[0], marks))
        return dict(zip((rules.name, *rules.extras), state, strict=True))

    for mode in range(len(rules.modes)):
        for name, violation in _Obligations(proof, places, mode).violations():
            yield Obligation(name, partial(short_state, mode, violation), mode)
