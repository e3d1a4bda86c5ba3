"""`check` for the lights: proving a formula for all n, or finding the least n where it fails."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from grundy.engine.counterexamples import NOT_RULED_OUT, Refuter
from grundy.errors import NoProofError, NotAutomaticError, TooLargeError
from grundy.families.lights.claims import differs_from
from grundy.families.lights.growth import METHOD, Growth
from grundy.kernel.deciders import decide
from grundy.lift.problem import Problem
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, among, ge, negate
from grundy.logic.term_printer import show
from grundy.logic.terms import is_linear, var
from grundy.portfolio.proved import Suspect
from grundy.prover.oracle import Oracle
from grundy.results.claim_check import Check
from grundy.results.standing import Certificate, Verdict

__all__ = ["verdicts"]

TRIED_WITHOUT_PROOF = 2_000


def verdicts(
    name: str, claim: Statement, growth: Growth, proof: Certificate, n: int | None, budget: Budget
) -> Iterator[Check]:
    """Yield ever better verdicts on a claim about all n >= 1, or about the given one."""

    def undecided(last: int, reason: str) -> Check:
        scope = f"1 <= n <= {last:,}, at p={p}"
        return Check(name, text, Verdict.UNDECIDED, scope, METHOD, reason, kind="score")

    def refutation(sizes: Iterable[int]) -> Check | None:
        for size in sizes:
            budget.tick("comparing the claim", size)
            if claim.value([size]) != (value := growth.at(size)):
                reason = None if n is None else "the given size"
                refuted = Check(name, text, Verdict.REFUTED, f"n={size}, p={p}", METHOD, reason)
                return replace(refuted, counterexample=(size,), kind="score", value=value)
        return None

    def proved(scope: str) -> Check:
        return Check(name, text, Verdict.PROVED, scope, METHOD, certificate=proof, kind="score")

    p, text = claim.game.constants["p"], _text(claim)
    if n is not None:
        found = refutation(range(n, n + 1))
        yield proved(f"n={n}, p={p}") if found is None else found
        return
    last = len(growth.values) + 2 * growth.period + p
    if (found := refutation(range(1, last + 1))) is not None:
        yield found
        return
    yield undecided(last, "the time ran out")
    try:
        late = _counterexample(claim, growth, last + 1, budget)
    except (NoProofError, NotAutomaticError, TooLargeError) as error:
        reason = f"the score is proved to be  {proof['value']}, but not the claim: {error}"
        yield undecided(last, reason)
        found = refutation(range(last + 1, TRIED_WITHOUT_PROOF + 1))
        yield undecided(max(last, TRIED_WITHOUT_PROOF), reason) if found is None else found
        return
    if late is None:
        yield proved(f"all n >= 1, at p={p}")
    elif (found := refutation(late.position)) is not None:
        yield replace(found, reason=late.caveat)


def _counterexample(claim: Statement, growth: Growth, first: int, budget: Budget) -> Suspect | None:
    if claim.lifted is None or (condition := differs_from(claim, growth, first)) is None:
        raise NoProofError("it cannot be followed for all n at once")
    if not is_linear(condition) and claim.obstacle:
        raise NoProofError(claim.obstacle)
    ir = Problem(claim.game, budget).ir
    assert ir is not None
    refuter = Refuter(claim, Oracle(ir, budget), decide, lambda at: growth.at(*at), lambda _: True)
    try:
        if isinstance(found := refuter.search(condition, claim.lifted.doubt), Suspect):
            return found
        others = all_of((ge(var("n")), condition, negate(among(var("n"), [n for (n,) in found]))))
        if decide(others, budget) is not None:
            raise NoProofError(NOT_RULED_OUT)
        return None
    except RecursionError:
        raise NoProofError("its automaton could not be built") from None


def _text(claim: Statement) -> str:
    if isinstance(claim.source, str):
        return claim.source.strip()
    if claim.lifted and claim.lifted.doubt is False:
        return show(claim.lifted.term)
    return "the value of the given function"
