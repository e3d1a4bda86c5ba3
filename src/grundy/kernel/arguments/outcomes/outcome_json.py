"""Proofs as versioned JSON. `docs/reference/formats.md` describes the keys."""

from typing import Any

from grundy.kernel.arguments.outcomes.outcome_proof import ModeProof, OutcomeProof, Pattern, Ranks
from grundy.kernel.envelope import (
    AUTOMATA,
    FORMAT,
    INDUCTION,
    MIRRORS,
    RELAXED,
    WINDOW,
    automata_json,
    read_automata,
    read_constants,
    require_known_format,
)
from grundy.kernel.induction_steps import play_json, read_play
from grundy.logic.quantifiers import relations_in
from grundy.logic.term_printer import show
from grundy.model.ir import Mode, shown
from grundy.model.ir_json import read_rules
from grundy.model.json_parts import Part
from grundy.results.outcome import Outcome
from grundy.results.standing import Certificate

__all__ = ["from_certificate", "to_certificate"]

_PLAYED = (Outcome.WIN, Outcome.DRAW, Outcome.LOSS)


def to_certificate(proof: OutcomeProof) -> Certificate:
    """Return the proof in the earliest version that can hold it."""
    certificate = {
        "format": FORMAT,
        "version": 1,
        "game": proof.game,
        "constants": dict(proof.constants),
        "starts": show(proof.starts),
        "wins": show(proof.pattern.wins),
        "draws": show(proof.pattern.draws),
        "method": proof.method,
        "rules": proof.ir.to_json(),
        "proof": [_mode_proof_json(mode) for mode in proof.modes],
    }
    if proof.numeration is None:
        return certificate | {"version": 1 + (proof.method in RELAXED)}
    patterns = (proof.pattern, *(mode.pattern for mode in proof.modes))
    return certificate | {
        "version": 2,
        "numeration": proof.numeration.name,
        "ranks_every_move": proof.ranks_every_move,
        "automata": automata_json(found for it in patterns for found in relations_in(*it)),
    }


def _mode_proof_json(mode: ModeProof) -> dict[str, Any]:
    return {
        "invariant": show(mode.invariant),
        "wins": show(mode.pattern.wins),
        "draws": show(mode.pattern.draws),
        "ranking": {"win": shown(mode.ranks.win), "loss": shown(mode.ranks.loss)},
        "strategy": {
            outcome.value: [*map(play_json, mode.strategy.get(outcome, ()))] for outcome in _PLAYED
        },
    }


def from_certificate(data: Any) -> OutcomeProof:
    """Return the proof that `data` spells out, unchecked but for its shape."""
    require_known_format(data)
    top = stated = Part(dict(data), "")
    numeration, methods = None, [INDUCTION, WINDOW]
    if data["version"] > 1 and data.get("method") in RELAXED:
        top = stated = Part(dict(data), "", {})
        methods = [*RELAXED]
    elif data["version"] > 1:
        (numeration, named), methods = read_automata(top), [*methods, AUTOMATA]
        stated = Part(dict(data), "", named)
    top["method"].require(top["method"].value in methods, "a known method")
    # Only automata read what is not linear, and they take no negative extra state but their own.
    is_automatic = top["method"].value == AUTOMATA
    top = stated if is_automatic else top
    ir = read_rules(
        top["rules"].value, is_linear=top.relations is None, may_split=data["method"] == MIRRORS
    )
    top["method"].require(is_automatic or ir.blocking == 1, "one that counts options")
    parts = zip(top["proof"].sized(len(ir.modes)), ir.modes, strict=True)
    modes = tuple(_read_mode_proof(part, mode, ir.variables) for part, mode in parts)
    lengths = {len(rank) for mode in modes for rank in mode.ranks}
    top["proof"].require(len(lengths) == 1, "ranked by tuples of one length")
    return OutcomeProof(
        game=top["game"].of(str),
        constants=read_constants(top),
        ir=ir,
        starts=top["starts"].condition(ir.position),
        pattern=Pattern(*(stated[key].condition(ir.position) for key in ("wins", "draws"))),
        method=top["method"].value,
        modes=modes,
        numeration=numeration,
        ranks_every_move=is_automatic and top["ranks_every_move"].of(bool),
    )


def _read_mode_proof(part: Part, mode: Mode, names: tuple[str, ...]) -> ModeProof:
    return ModeProof(
        invariant=part["invariant"].condition(names),
        pattern=Pattern(part["wins"].condition(names), part["draws"].condition(names)),
        ranks=Ranks(part["ranking"]["win"].terms(names), part["ranking"]["loss"].terms(names)),
        strategy={
            o: tuple(read_play(it, mode, names) for it in part["strategy"][o.value])
            for o in _PLAYED
        },
    )
