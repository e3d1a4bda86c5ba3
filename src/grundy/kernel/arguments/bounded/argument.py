"""Proofs for games with a collection as extra state: a proof of the flat game, without draws."""

from dataclasses import dataclass

from grundy.kernel.arguments.outcomes import outcome_json as certificate
from grundy.kernel.arguments.outcomes.outcome_proof import Proof
from grundy.model.json_parts import Part
from grundy.model.views.cut import MAX_MEMBERS, Cut
from grundy.results.standing import Certificate

__all__ = ["CutProof", "cut_certificate", "read_cut_proof"]


@dataclass(frozen=True)
class CutProof:
    """It claims nothing of the states that are drawn in the `flat` game, and no start is one."""

    flat: Proof
    cut: Cut

    @property
    def scope(self) -> str:
        return self.flat.scope

    @property
    def method(self) -> str:
        return f"{self.flat.method}, on play that keeps {self.cut.name} short"


def cut_certificate(proof: CutProof) -> Certificate:
    name, _, most, is_set = proof.cut
    return {
        "format": certificate.FORMAT,
        "version": 2,
        "kind": "cut",
        "cut": {"name": name, "most": most, "set": is_set},
        "flat": certificate.to_certificate(proof.flat),
    }


def read_cut_proof(top: Part) -> CutProof:
    flat, part = top["flat"].read(certificate.from_certificate), top["cut"]
    names = [*flat.ir.position, *flat.ir.extras]
    cut = Cut(part["name"].of(str), 0, part["most"].index(MAX_MEMBERS + 1), part["set"].of(bool))
    place = names.index(cut.names[0]) if cut.names[0] in flat.ir.extras else 0
    part.require(tuple(names[place : place + cut.most + 1]) == cut.names, "about the extra state")
    return CutProof(flat, cut._replace(place=place))
