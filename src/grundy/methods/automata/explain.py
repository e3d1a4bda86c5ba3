"""How the cases of a proof over automata were checked."""

from collections.abc import Iterator

from grundy.induction.examples import first_losses
from grundy.kernel.arguments.outcomes.outcome_proof import OutcomeProof
from grundy.logic.quantifiers import relations_in
from grundy.prose.blocks import Block
from grundy.prose.deciders_text import SHOWN_AUTOMATA, of_automaton, of_digits

__all__ = ["how_checked"]


def how_checked(proof: OutcomeProof) -> Iterator[Block]:
    assert proof.numeration
    names = proof.ir.variables
    yield from of_digits(proof.numeration, names)
    sets = relations_in(*(part for mode in proof.modes for part in mode.pattern))
    losses = [[point[name] for name in names] for point in first_losses(proof)]
    for predicate in sets[:SHOWN_AUTOMATA]:
        yield from of_automaton(predicate, names, losses[::-1])
    if len(sets) > SHOWN_AUTOMATA:
        yield f"The certificate has the other {len(sets) - SHOWN_AUTOMATA} automata."
