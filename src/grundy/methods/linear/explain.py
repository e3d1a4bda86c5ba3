"""How the cases of a linear proof were checked."""

import math
from collections.abc import Iterator
from contextlib import suppress

from grundy.errors import TooLargeError
from grundy.kernel.arguments.outcomes.equations import obligations
from grundy.kernel.arguments.outcomes.outcome_proof import OutcomeProof
from grundy.kernel.envelope import WINDOW
from grundy.logic.periods import settled
from grundy.logic.terms import is_linear, names_in
from grundy.prose.blocks import Block, code, listed

__all__ = ["how_checked"]


def how_checked(proof: OutcomeProof) -> Iterator[Block]:
    if proof.method == WINDOW:
        yield from _of_window(proof)
        return
    yield (
        f"Each step is a fact of linear arithmetic in {listed([*map(code, proof.ir.variables)])}, "
        "and was checked for all whole numbers."
    )


def _of_window(proof: OutcomeProof) -> Iterator[Block]:
    name, violations = proof.ir.position[0], {it.condition for it in obligations(proof)}
    if all(is_linear(it) and names_in(it) <= {name} for it in violations):
        with suppress(TooLargeError):
            ends = [settled(violation, name) for violation in violations]
            start, period = max(it.start for it in ends), math.lcm(*(it.period for it in ends))
            yield (
                f"From {code(f'{name} = {start}')} on every case repeats with period {period:,}, "
                f"so checking {code(f'{name} < {start + period}')} settles all {code(name)}."
            )
