"""What all certificates share. `docs/reference/formats.md` describes the keys."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from grundy.errors import GrundyError, shorten
from grundy.model.json_parts import Part

if TYPE_CHECKING:
    from grundy.automata.numeration import Numeration
    from grundy.automata.predicate import Predicate

__all__ = [
    "AUTOMATA",
    "FORMAT",
    "INDUCTION",
    "MIRRORS",
    "PRODUCTS",
    "RELAXED",
    "WINDOW",
    "automata_json",
    "envelope",
    "read_automata",
    "read_constants",
    "require_known_format",
]

FORMAT = "grundy certificate"
VERSIONS = (1, 2)

# How a certificate's obligations are decided.
AUTOMATA = "induction over automata"
INDUCTION = "induction"
MIRRORS = "induction with mirror moves"
PRODUCTS = "induction with products"
RELAXED = (PRODUCTS, MIRRORS)  # their terms may have products
WINDOW = "induction over a repeated window"


def require_known_format(data: Any) -> None:
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise GrundyError(f'this is not a certificate: it lacks "format": "{FORMAT}"')
    if type(version := data.get("version")) is not int or version not in VERSIONS:
        raise GrundyError(
            f"the certificate has version {shorten(version)}, but this grundy reads 1 and 2"
        )


def envelope(kind: str, proof: Any, starts: str = "True") -> dict[str, Any]:
    """Return the keys with which a certificate of some `kind` begins."""
    return {
        "format": FORMAT,
        "version": 2,
        "kind": kind,
        "game": proof.game,
        "constants": dict(proof.constants),
        "starts": starts,
        "method": proof.method,
        "rules": proof.rules.to_json(),
    }


def read_constants(top: Part) -> dict[str, str]:
    return {name: top["constants"][name].of(str) for name in top["constants"].of(dict)}


def automata_json(predicates: "Iterable[Predicate]") -> dict[str, Any]:
    from grundy.automata.automaton_json import automaton_json

    return {predicate.name: automaton_json(predicate.automaton) for predicate in predicates}


def read_automata(top: Part) -> "tuple[Numeration, dict[str, Predicate]]":
    from grundy.automata.automaton_json import read_predicate
    from grundy.automata.numeration import read_numeration

    system, automata = top["numeration"].read(read_numeration), top["automata"]
    return system, {
        name: automata[name].read(partial(read_predicate, name, system))
        for name in automata.of(dict)
    }
