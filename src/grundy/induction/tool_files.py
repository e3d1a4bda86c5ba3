"""`export`: a proof in the formats of other tools."""

import re
from dataclasses import replace

from grundy.automata.decider import decider_for
from grundy.automata.dot_and_text import as_dot, legend
from grundy.automata.numeration import BINARY
from grundy.errors import NotAutomaticError, TooLargeError
from grundy.induction.start_sets import sets_of_starts
from grundy.induction.walnut import walnut_files
from grundy.kernel.arguments.outcomes.argument import OutcomeArgument
from grundy.kernel.arguments.outcomes.outcome_proof import OutcomeProof
from grundy.kernel.envelope import AUTOMATA
from grundy.kernel.theorem import Flaw, check
from grundy.limits.budget import Budget
from grundy.results.export import Export
from grundy.rules.folders import without_folders

__all__ = ["exported"]


def exported(proof: OutcomeProof, heading: str, to: str, budget: Budget) -> Export:
    """A linear proof is read in binary, as any other numeration would do."""
    system = proof.numeration or BINARY
    stem = "_".join(re.findall("[a-z0-9]+", proof.game.lower()))
    stem = stem if stem[:1].isalpha() else f"game{stem}"
    try:
        if to == "dot":
            graphs = _graphs(replace(proof, numeration=system), heading, budget)
            return Export(heading, to, {f"{stem}.dot": graphs})
        if proof.ir.splits:
            return Export(heading, to, {}, "it is proved by mirror moves, which Walnut cannot read")
        if not proof.is_quantified:
            proof = replace(proof, method=AUTOMATA, numeration=system)
            if isinstance(flaw := check(OutcomeArgument(proof), budget), Flaw):
                return Export(heading, to, {}, f"Walnut has no negative numbers, and {flaw}")
        return Export(heading, to, walnut_files(proof, decider_for(system, budget), stem))
    except (NotAutomaticError, TooLargeError) as error:
        return Export(heading, to, {}, f"it is proved, but has no such form: {error}")


def _graphs(proof: OutcomeProof, heading: str, budget: Budget) -> str:
    assert proof.numeration
    lost, drawn = sets_of_starts(proof, proof.numeration, budget)
    scope = without_folders(proof.scope)
    return "".join(
        as_dot(it, f"the {it.name} of {heading}, for {scope}\n{legend(it, proof.ir.position)}")
        for it in ([lost] if drawn.automaton.is_empty else [lost, drawn])
    )
