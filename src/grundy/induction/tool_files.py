"""`export`: a proof in the formats of other tools."""

import re
from dataclasses import replace

from grundy.automata.decider import decider_for
from grundy.automata.dot_and_text import as_dot, legend
from grundy.automata.numeration import BINARY
from grundy.automata.sets import NotAutomaticError
from grundy.errors import TooLargeError
from grundy.induction.start_sets import sets_of_starts
from grundy.induction.walnut import walnut_files
from grundy.kernel.arguments.outcomes.outcome_proof import AUTOMATA, Proof
from grundy.kernel.certificate import AnyProof
from grundy.kernel.deciders import find_flaw
from grundy.limits.budget import Budget
from grundy.results.export import Export
from grundy.rules.folders import without_folders

__all__ = ["FORMATS", "exported"]

FORMATS = ("walnut", "dot")


def exported(proof: AnyProof, heading: str, to: str, budget: Budget) -> Export:
    """A linear proof is read in binary, as any other numeration would do."""
    if not isinstance(proof, Proof):
        reason = f"its proof ({proof.method}) has no such form; it can be exported to python or cpp"
        return Export(heading, to, {}, reason)
    system = proof.numeration or BINARY
    stem = "_".join(re.findall("[a-z0-9]+", proof.game.lower()))
    stem = stem if stem[:1].isalpha() else f"game{stem}"
    try:
        if to == "dot":
            graphs = _graphs(replace(proof, numeration=system), heading, budget)
            return Export(heading, to, {f"{stem}.dot": graphs})
        if proof.ir.splits:
            return Export(heading, to, {}, "it is proved by mirror moves, which Walnut cannot read")
        if proof.method != AUTOMATA:
            proof = replace(proof, method=AUTOMATA, numeration=system)
            if (flaw := find_flaw(proof, budget)) is not None:
                return Export(heading, to, {}, f"Walnut has no negative numbers, and {flaw}")
        return Export(heading, to, walnut_files(proof, decider_for(system, budget), stem))
    except (NotAutomaticError, TooLargeError) as error:
        return Export(heading, to, {}, f"it is proved, but has no such form: {error}")


def _graphs(proof: Proof, heading: str, budget: Budget) -> str:
    assert proof.numeration
    lost, drawn = sets_of_starts(proof, decider_for(proof.numeration, budget))
    scope = without_folders(proof.scope)
    return "".join(
        as_dot(it, f"the {it.name} of {heading}, for {scope}\n{legend(it, proof.ir.position)}")
        for it in ([lost] if drawn.automaton.is_empty else [lost, drawn])
    )
