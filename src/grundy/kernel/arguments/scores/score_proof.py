"""A proof of scores as data, and as a certificate."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grundy.kernel.envelope import FORMAT, INDUCTION, read_constants
from grundy.kernel.induction_steps import Play, play_json, read_play
from grundy.kernel.scope import scope_of, with_constants
from grundy.logic.arithmetic import sub
from grundy.logic.term_printer import show
from grundy.logic.terms import Expr
from grundy.model.ir import IR, Goto, Move, shown
from grundy.model.ir_json import read_rules
from grundy.model.json_parts import Part
from grundy.results.standing import Certificate

__all__ = ["ScoreProof", "read_scores", "score_json", "worth"]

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
    method = INDUCTION

    @property
    def scope(self) -> str:
        return with_constants(scope_of(self.ir.position, self.starts), self.constants)


def worth(ir: IR, terms: tuple[Expr, ...], move: Move) -> Expr:
    """Return a move's points, less what the opponent then gets."""
    target = move.target
    return sub(move.points, ir.after(terms[target.mode], target) if isinstance(target, Goto) else 0)


def score_json(proof: ScoreProof) -> Certificate:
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
        "rules": proof.ir.to_json(),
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


def read_scores(data: Mapping[str, Any]) -> ScoreProof:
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
        constants=read_constants(top),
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
