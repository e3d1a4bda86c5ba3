"""A proof of scores as data, and as a certificate. `docs/scores.md` describes the keys."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grundy.kernel.arguments.outcomes.outcome_json import FORMAT, play_json, read_play
from grundy.kernel.arguments.outcomes.outcome_proof import INDUCTION, Play, scope_of, with_constants
from grundy.logic.arithmetic import sub
from grundy.logic.evaluation import evaluate
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr
from grundy.model.ir import IR, Fault, Goto, Move
from grundy.model.json_parts import Part
from grundy.model.stored_rules import read_rules, rules_json, shown
from grundy.results.standing import Certificate
from grundy.rules.states import Option, State

__all__ = ["ScoreProof", "read_proof", "worth", "written"]

VERSION = 1


@dataclass(frozen=True)
class ScoreProof:
    """`value` is the score of each start, and `terms` has that of each mode."""

    game: str
    constants: Mapping[str, str]
    ir: IR
    starts: Expr
    value: Expr
    terms: tuple[Expr, ...]
    invariants: tuple[Expr, ...]
    ranks: tuple[tuple[Expr, ...], ...]
    plays: tuple[tuple[Play, ...], ...]

    @property
    def scope(self) -> str:
        return with_constants(scope_of(self.ir.position, self.starts), self.constants)

    def of_start(self, position: State) -> int:
        return evaluate(self.value, dict(zip(self.ir.position, position, strict=True)))

    def at(self, state: State) -> tuple[int, list[tuple[int, Option]]] | None:
        """Return the score, and the points and option of one best move if there is a move.

        None if the proof does not cover the state.
        """
        if (place := self.ir.locate(state)) is None:
            return None
        mode, point = place
        if not evaluate(self.invariants[mode], point):
            return None
        best: list[tuple[int, Option]] = []
        if play := next((it for it in self.plays[mode] if evaluate(it.when, point)), None):
            move = self.ir.modes[mode].moves[play.move].choosing(play.counters)
            option = self.ir.option(move.target, point)
            assert not isinstance(option, Fault)
            best.append((evaluate(move.points, point), option))
        return evaluate(self.terms[mode], point), best


def worth(ir: IR, terms: tuple[Expr, ...], move: Move) -> Expr:
    """Return a move's points, less what the opponent then gets."""
    target = move.target
    return sub(move.points, ir.after(terms[target.mode], target) if isinstance(target, Goto) else 0)


def written(proof: ScoreProof) -> Certificate:
    modes = zip(proof.invariants, proof.terms, proof.ranks, proof.plays, strict=True)
    return {
        "format": FORMAT,
        "family": "scores",
        "version": VERSION,
        "game": proof.game,
        "constants": dict(proof.constants),
        "starts": show(proof.starts),
        "value": show(proof.value),
        "method": INDUCTION,
        "rules": rules_json(proof.ir),
        "proof": [
            {
                "invariant": show(invariant),
                "value": show(term),
                "ranking": shown(ranks),
                "strategy": [*map(play_json, plays)],
            }
            for invariant, term, ranks, plays in modes
        ],
    }


def read_proof(data: Mapping[str, Any]) -> ScoreProof:
    """Return the proof that `data` spells out, unchecked but for its shape."""
    top = Part(dict(data), "", {})
    top["format"].require(data["format"] == FORMAT, f'"{FORMAT}"')
    top["version"].require(top["version"].of(int) == VERSION, str(VERSION))
    ir = read_rules(top["rules"].value)
    parts, names = [*top["proof"].sized(len(ir.modes))], ir.variables
    ranks = tuple(part["ranking"].terms(names) for part in parts)
    top["proof"].require(len({*map(len, ranks)}) == 1, "ranked by tuples of one length")
    return ScoreProof(
        game=top["game"].of(str),
        constants={name: top["constants"][name].of(str) for name in top["constants"].of(dict)},
        ir=ir,
        starts=top["starts"].condition(ir.position),
        value=top["value"].term(ir.position),
        terms=tuple(part["value"].term(names) for part in parts),
        invariants=tuple(part["invariant"].condition(names) for part in parts),
        ranks=ranks,
        plays=tuple(
            tuple(read_play(play, mode, names) for play in part["strategy"])
            for part, mode in zip(parts, ir.modes, strict=True)
        ),
    )
