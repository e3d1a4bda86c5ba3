"""`check` for the lights: proving a formula for all n, or finding the least n where it fails."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grundy.engine.counterexamples import NOT_RULED_OUT, Refuter
from grundy.errors import NoProofError, NotAutomaticError, TooLargeError
from grundy.families.lights.claims import LightsProblem, differs_from
from grundy.families.lights.growth import METHOD, Growth
from grundy.families.lights.repeat_argument import RepeatArgument
from grundy.kernel.deciders import decide
from grundy.kernel.theorem import Theorem, Unknown, entails
from grundy.lift.statements import Statement
from grundy.limits.budget import Budget
from grundy.logic.term_printer import show
from grundy.logic.terms import is_linear
from grundy.portfolio.proved import Suspect
from grundy.prover.oracle import oracle_over
from grundy.results.claim_check import Check
from grundy.results.standing import Verdict
from grundy.rules.vocabulary import State

__all__ = ["verdicts"]

TRIED_WITHOUT_PROOF = 2_000


def verdicts(
    name: str,
    claim: Statement,
    growth: Growth,
    theorem: Theorem[RepeatArgument],
    n: int | None,
    budget: Budget,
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

    def proved(exceptions: Sequence[State]) -> Check:
        found = entails(theorem, claim, LightsProblem(p, budget, n), budget, exceptions)
        if not isinstance(found, Theorem):
            raise NoProofError(found.reason if isinstance(found, Unknown) else NOT_RULED_OUT)
        scope = str(found.claim_scope) if n is None else f"n={n}, p={p}"
        check = Check(name, text, found.verdict, scope, METHOD, kind="score")
        return replace(check, certificate=found.certificate, trusts=found.trusts)

    p, text = claim.game.constants["p"], _text(claim)
    if n is not None:
        found = refutation(range(n, n + 1))
        yield proved([(n,)]) if found is None else found
        return
    last = len(growth.values) + 2 * growth.period + p
    if (found := refutation(range(1, last + 1))) is not None:
        yield found
        return
    yield undecided(last, "the time ran out")
    try:
        late = _suspects(claim, growth, last + 1, budget)
        if not isinstance(late, Suspect):
            yield proved([*((size,) for size in range(1, last + 1)), *late])
        elif (found := refutation(late.position)) is not None:
            yield replace(found, reason=late.caveat)
    except (NoProofError, NotAutomaticError, TooLargeError, RecursionError) as error:
        why = "its automaton could not be built" if isinstance(error, RecursionError) else error
        reason = f"the score is proved to be  {theorem.argument.formula}, but not the claim: {why}"
        yield undecided(last, reason)
        found = refutation(range(last + 1, TRIED_WITHOUT_PROOF + 1))
        yield undecided(max(last, TRIED_WITHOUT_PROOF), reason) if found is None else found


def _suspects(
    claim: Statement, growth: Growth, first: int, budget: Budget
) -> Suspect | list[State]:
    """Return a counterexample from `first` on, or else the sizes that only Python can judge."""
    if claim.lifted is None or (condition := differs_from(claim, growth, first)) is None:
        raise NoProofError("it cannot be followed for all n at once")
    if not is_linear(condition) and claim.obstacle:
        raise NoProofError(claim.obstacle)
    oracle = oracle_over(("n",), budget)
    refuter = Refuter(claim, oracle, decide, lambda at: growth.at(*at), lambda _: True)
    return refuter.search(condition, claim.lifted.doubt)


def _text(claim: Statement) -> str:
    if isinstance(claim.source, str):
        return claim.source.strip()
    if claim.lifted and claim.lifted.doubt is False:
        return show(claim.lifted.term)
    return "the value of the given function"
