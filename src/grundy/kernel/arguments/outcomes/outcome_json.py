"""Proofs as versioned JSON. `docs/formats.md` describes the keys."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from grundy.automata.automaton_json import automaton_json, read_predicate
from grundy.automata.numeration import Numeration, read_numeration
from grundy.automata.predicate import Predicate
from grundy.errors import GrundyError, shorten
from grundy.kernel.arguments.outcomes.outcome_proof import (
    AUTOMATA,
    INDUCTION,
    MIRRORS,
    RELAXED,
    WINDOW,
    ModeProof,
    Pattern,
    Play,
    Proof,
    Ranks,
)
from grundy.logic.quantifiers import relations_in
from grundy.logic.term_printer import show
from grundy.model.ir import Mode
from grundy.model.json_parts import Part
from grundy.model.stored_rules import read_rules, rules_json, shown
from grundy.readers.text_files import read_text
from grundy.results.outcome import Outcome
from grundy.results.standing import Certificate

__all__ = [
    "FORMAT",
    "from_certificate",
    "play_json",
    "read_automata",
    "read_certificate",
    "read_play",
    "require_known_format",
    "to_certificate",
]

FORMAT = "grundy certificate"
VERSIONS = (1, 2)
_PLAYED = (Outcome.WIN, Outcome.DRAW, Outcome.LOSS)


def to_certificate(proof: Proof) -> Certificate:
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
        "rules": rules_json(proof.ir),
        "proof": [_mode_proof_json(mode) for mode in proof.modes],
    }
    if proof.numeration is None:
        return certificate | {"version": 1 + (proof.method in RELAXED)}
    patterns = (proof.pattern, *(mode.pattern for mode in proof.modes))
    named = {found.name: found for pattern in patterns for found in relations_in(*pattern)}
    return certificate | {
        "version": 2,
        "numeration": proof.numeration.name,
        "ranks_every_move": proof.ranks_every_move,
        "automata": {name: automaton_json(found.automaton) for name, found in named.items()},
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


def read_certificate(path: Path) -> Any:
    try:
        data = json.loads(read_text(path), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise GrundyError(f"{path}, line {error.lineno}: this is not JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise GrundyError(f"{path}: this is not a certificate: {error}") from None
    try:
        require_known_format(data)
    except GrundyError as error:
        raise GrundyError(f"{path}: {error}") from None
    return data


def require_known_format(data: Any) -> None:
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise GrundyError(f'this is not a certificate: it lacks "format": "{FORMAT}"')
    if type(version := data.get("version")) is not int or version not in VERSIONS:
        raise GrundyError(
            f"the certificate has version {shorten(version)}, but this grundy reads 1 and 2"
        )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return found


def read_automata(top: Part) -> tuple[Numeration, dict[str, Predicate]]:
    system, automata = top["numeration"].read(read_numeration), top["automata"]
    return system, {
        n: automata[n].read(partial(read_predicate, n, system)) for n in automata.of(dict)
    }


def from_certificate(data: Any) -> Proof:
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
    constants = top["constants"]
    return Proof(
        game=top["game"].of(str),
        constants={name: constants[name].of(str) for name in constants.of(dict)},
        ir=ir,
        starts=top["starts"].condition(ir.position),
        pattern=Pattern(*(stated[key].condition(ir.position) for key in ("wins", "draws"))),
        method=top["method"].value,
        modes=modes,
        numeration=numeration,
        ranks_every_move=is_automatic and top["ranks_every_move"].of(bool),
    )


def play_json(play: Play) -> dict[str, Any]:
    return {"if": show(play.when), "move": play.move, "loops": shown(play.counters)}


def read_play(play: Part, mode: Mode, names: tuple[str, ...]) -> Play:
    move = play["move"].index(len(mode.moves))
    counters = play["loops"].sized(len(mode.moves[move].loops)).terms(names)
    return Play(play["if"].condition(names), move, counters)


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
