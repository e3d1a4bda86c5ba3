"""The strategy and the induction of a proof of who wins, case by case."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grundy.induction.chart import chart_of
from grundy.induction.examples import of_moves
from grundy.kernel.arguments.outcomes.outcome_proof import OutcomeProof
from grundy.kernel.induction_steps import Play
from grundy.logic.conditions import all_of
from grundy.logic.quantifiers import relations_in
from grundy.logic.terms import Expr
from grundy.model.ir import Goto, Move, Split, mapped
from grundy.prose.blocks import Block, Heading, code, listed
from grundy.prose.phrases import (
    again_text,
    capped,
    choice_of,
    formula,
    mode_label,
    own_modes,
    spelled_at,
    stuck_text,
    target_text,
    through_pass,
)
from grundy.prose.reasoner import Reasoner
from grundy.prose.termination import by_ranking, plain_ending
from grundy.results.outcome import Outcome
from grundy.rules.vocabulary import End

__all__ = ["of_outcomes"]

MAX_ANSWERS = 12  # with more cases than this in a mode, a reply is not traced to its answers


class _Case(NamedTuple):
    number: int
    mode: int
    outcome: Outcome
    when: Expr
    move: Move


def of_outcomes(proof: OutcomeProof, reasoner: Reasoner) -> list[Block]:
    ending = plain_ending(proof.ir, [mode.invariant for mode in proof.modes], reasoner)
    return (ending and not proof.ir.splits and chart_of(proof, ending, reasoner)) or [
        *_Induction(proof, reasoner).blocks(ending)
    ]


class _Induction:
    def __init__(self, proof: OutcomeProof, reasoner: Reasoner) -> None:
        self.proof, self.ir, self.reasoner = proof, proof.ir, reasoner
        self.modes = own_modes(self.ir)
        self.has_draws = any(mode.pattern.draws is not False for mode in proof.modes)
        plays = [
            (mode, outcome, play)
            for mode in self.modes
            for outcome in (Outcome.WIN, Outcome.DRAW)
            for play in proof.modes[mode].strategy.get(outcome, ())
        ]
        self.cases = [self._case(number, *it) for number, it in enumerate(plays, 1)]

    def _case(self, number: int, mode: int, outcome: Outcome, play: Play) -> _Case:
        known = all_of((self.proof.modes[mode].invariant, play.when))
        move = self.ir.modes[mode].moves[play.move].choosing(play.counters)
        target = mapped(move.target, lambda value: self.reasoner.straight(value, known))
        when = self.reasoner.shortened(play.when, self.proof.modes[mode].invariant)
        return _Case(number, mode, outcome, when, Move((), move.guard, target, move.line))

    def _where(self, mode: int, outcome: Outcome) -> Expr:
        part = self.proof.modes[mode]
        return self.reasoner.shortened(part.pattern.where(outcome), part.invariant)

    def _at_target(self, move: Move, outcome: Outcome, *, is_chosen: bool = True) -> str:
        """Return the test for `outcome` of the opponent, as it reads after a move."""
        if isinstance(move.target, Split):
            return (
                "each part is lost, or is one of two equal ones"
                if is_chosen
                else "no won part, or several"
            )
        if not isinstance(move.target, Goto):
            return ""
        target, is_again = through_pass(self.ir, move.target), self.ir.is_pass(move.target.mode)
        is_own = is_again and outcome is Outcome.LOSS
        test = self._where(target.mode, Outcome.WIN if is_own else outcome)
        return spelled_at(test, self.ir.variables, target.values) + (
            " (won, for the mover)" if is_own else ""
        )

    def blocks(self, ending: str | None) -> Iterator[Block]:
        yield Heading("Strategy")
        yield from self._pattern()
        yield from self._strategy(needs_rank=not (ending or self.proof.ranks_every_move))
        yield from again_text(self.ir)
        yield Heading("Proof")
        yield from self._ending(ending)
        yield from self._from_losses()
        yield from self._from_wins()
        if self.has_draws:
            yield (
                "Step 4: draws. No move from a drawn position reaches a lost one, and some move "
                "keeps the draw. So neither player can win there, and neither need lose."
                if self.ir.blocking == 1
                else f"Step 4: draws. A drawn position has fewer than {self.ir.blocking} winning "
                f"options, and at least {self.ir.blocking} that win or keep the draw."
            )

    def _pattern(self) -> Iterator[Block]:
        reached = [self.reasoner.shortened(mode.invariant) for mode in self.proof.modes]
        names = (*self.ir.position, *self.ir.extras[: len(self.ir.extras) - self._has_passes])
        if len(names) > len(self.ir.position):
            written = code(f"({', '.join(names)})")
            yield f"A position is written with its extra state, as {written}."
        if len(self.modes) == 1:
            lost, drawn = (formula(self._where(0, o)) for o in (Outcome.LOSS, Outcome.DRAW))
            yield (
                (f"Play never leaves {formula(reached[0])}. " if reached[0] is not True else "")
                + f"Call a position lost if {lost}, ".replace("if never", "in no case")
                + (f"drawn if {drawn}, " if self.has_draws else "")
                + "and won otherwise."
                + (
                    " The automaton for that is at the end."
                    if relations_in(*self.proof.modes[0].pattern)
                    else ""
                )
            )
            return
        kinds = "lost or drawn" if self.has_draws else "lost"
        yield f"Call a position {kinds} as follows, and won otherwise."
        rows = [
            [
                mode_label(self.ir, mode),
                formula(self._where(mode, Outcome.LOSS)),
                (formula(self._where(mode, Outcome.DRAW)) if self.has_draws else ""),
                (formula(reached[mode]) if reached[mode] is not True else ""),
            ]
            for mode in self.modes
        ]
        yield from capped(["with", "lost if", "drawn if", "play reaches only"], rows)

    @property
    def _has_passes(self) -> bool:
        return len(self.modes) < len(self.ir.modes)

    def _strategy(self, *, needs_rank: bool) -> Iterator[Block]:
        if self.proof.is_quantified:
            yield (
                "Test your options, and move to one that is lost"
                + (", and has a lower rank" if needs_rank else "")
                + "."
                + (" Failing that, move to one that is drawn." if self.has_draws else "")
                + (
                    " When you may forbid moves, forbid those that reach a lost position."
                    if self.ir.blocking > 1
                    else ""
                )
            )
            yield from of_moves(self.proof, self.reasoner)
            return
        rows = [
            [
                str(case.number),
                mode_label(self.ir, case.mode),
                formula(case.when),
                target_text(self.ir, case.move.target)
                + (", to hold the draw" if case.outcome is Outcome.DRAW else ""),
            ]
            for case in self.cases
        ]
        if rows:
            yield "Always leave your opponent a lost position. Use any case that applies:"
            yield from capped(["case", "with", "if", "move"], rows)

    def _ending(self, ending: str | None) -> Iterator[Block]:
        if ending:
            yield f"Step 1: induction. {ending} Assume that all later positions are called rightly."
            return
        moves = "every move from a lost position, and on the strategy's move from a won one"
        ranks = {
            "if won": [mode.ranks.win for mode in self.proof.modes],
            "if lost": [mode.ranks.loss for mode in self.proof.modes],
        }
        first, *others = by_ranking(self.ir, moves, ranks)
        yield f"Step 1: induction. Assume that positions of lower rank are called rightly. {first}"
        yield from others

    def _answers(self, known: Sequence[Expr], move: Move) -> str:
        """Return the cases that may apply after a move from a loss; no other ever does."""
        if not isinstance(target := move.target, Goto) or self.ir.is_pass(target.mode):
            return ""
        own = [it for it in self.cases if (it.mode, it.outcome) == (target.mode, Outcome.WIN)]
        if len(own) > MAX_ANSWERS:
            return ""
        met = [
            str(case.number)
            for case in own
            if not self.reasoner.never(*known, move.guard, self.ir.after(case.when, target))
        ]
        return f"case {listed(met, 'or')}" if met else ""

    def _from_losses(self) -> Iterator[Block]:
        rows = []
        for mode in self.modes:
            inside, lost = self.proof.modes[mode].invariant, self._where(mode, Outcome.LOSS)
            for move in self.ir.modes[mode].moves:
                if self.reasoner.never(inside, lost, move.is_legal):
                    continue
                if choice := choice_of(self.ir, move, inside, self.reasoner, self.proof.constants):
                    rows.append(
                        [
                            mode_label(self.ir, mode),
                            target_text(self.ir, choice.move.target),
                            choice.allowed,
                            self._at_target(choice.move, Outcome.LOSS, is_chosen=False)
                            or ("" if move.target is End.LOSS else choice.allowed),
                            self._answers((inside, lost), choice.move),
                        ]
                    )

        if (k := self.ir.blocking) > 1:
            yield (
                f"Step 2: a lost position is a loss. Fewer than {k} of its options pass the test "
                f"below{' or draw' if self.has_draws else ''}. "
                "The opponent forbids those, and the others "
                "leave a won position."
            )
        else:
            yield (
                f"Step 2: a lost position is a loss. {stuck_text(self.ir)}, and each move "
                "leaves the opponent a win."
                + (
                    " To leave a lost position again, a move would need what is impossible there:"
                    if rows
                    else ""
                )
            )
        test = "would need" if k == 1 else "the test"
        yield from capped(["with", "move", "allowed if", test, "answered by"], rows)

    def _from_wins(self) -> Iterator[Block]:
        stuck = " If there is no move at all, the mover has won." if self.ir.misere else ""
        if self.proof.is_quantified:
            k = self.ir.blocking
            count = "at least one move passes" if k == 1 else f"at least {k} options pass"
            yield (
                f"Step 3: a won position is a win. From it, {count} the test for a lost position"
                f"{', or wins at once' if self.ir.has_ends else ''}"
                f"{', so one is left after the ban' if k > 1 else ''}.{stuck}"
            )
            return
        yield (
            "Step 3: a won position is a win. Some case of the strategy applies to it, its move "
            f"is allowed, and the opponent is left lost.{stuck}"
        )
        rows = [
            [
                str(case.number),
                formula(case.when),
                self._at_target(case.move, Outcome.LOSS) or "the game is won",
            ]
            for case in self.cases
            if case.outcome is Outcome.WIN
        ]
        yield from capped(["case", "from", "it follows that"], rows)
