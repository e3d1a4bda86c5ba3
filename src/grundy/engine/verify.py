"""`verify`: checking a certificate, and comparing it with a game's rules."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from grundy.automata.sets import NotAutomaticError
from grundy.errors import TooLargeError
from grundy.kernel.arguments.bounded.argument import CutProof
from grundy.kernel.arguments.heap_folds.heap_obligations import find_heap_flaw
from grundy.kernel.arguments.heap_folds.heap_proof import HeapProof
from grundy.kernel.arguments.nim_values.mex import find_value_flaw
from grundy.kernel.arguments.nim_values.value_proof import ValueProof
from grundy.kernel.arguments.nim_values.value_text import spelled
from grundy.kernel.arguments.outcomes.outcome_proof import Proof
from grundy.kernel.arguments.row_folds.row_obligations import find_row_flaw
from grundy.kernel.arguments.row_folds.row_proof import RowProof
from grundy.kernel.arguments.word_dfa.word_obligations import find_word_flaw
from grundy.kernel.arguments.word_dfa.word_proof import WordProof
from grundy.kernel.arguments.word_dfa.word_starts import uncovered_word
from grundy.kernel.certificate import AnyProof, read_proof
from grundy.kernel.deciders import decide, find_flaw
from grundy.lift.flat_game import cuts_of
from grundy.lift.machine import LiftError
from grundy.lift.problem import Problem
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of, negate
from grundy.model.ir import IR
from grundy.model.json_parts import MalformedError
from grundy.model.stored_rules import read_any_rules, read_row_rules, read_word_rules, rules_json
from grundy.model.views.heaps import HeapRules
from grundy.model.views.row import RowRules
from grundy.model.views.word import WordRules
from grundy.results.verification import Verification
from grundy.rules.definition import Game
from grundy.rules.folders import without_folders

__all__ = ["different_rules", "flaw_in", "verify_certificate"]


def flaw_in(proof: AnyProof, budget: Budget) -> str | None:
    if isinstance(proof, CutProof):
        if (
            proof.flat.pattern.draws is not False
            or proof.flat.ir.splits
            or proof.flat.ir.blocking > 1
        ):
            return "a game that is cut short must have no drawn start, no Sum and no blocking"
        return find_flaw(proof.flat, budget)
    if isinstance(proof, WordProof):
        return find_word_flaw(proof, budget)
    if isinstance(proof, RowProof):
        return find_row_flaw(proof, budget)
    if isinstance(proof, ValueProof):
        return find_value_flaw(proof, budget)
    if isinstance(proof, HeapProof):
        return find_heap_flaw(proof, budget)
    return find_flaw(proof, budget)


def verify_certificate(
    data: Any, rules: Game | None, budget: Budget, *, covering: bool
) -> Verification:
    """Check a certificate; with `covering`, also that it speaks of every start of `rules`."""
    try:
        proof = read_proof(data)
        difference = None if rules is None else _difference(proof, Problem(rules, budget), covering)
        flaw = difference or flaw_in(proof, budget)
    except (MalformedError, NotAutomaticError, TooLargeError) as error:
        flaw = str(error)
    if flaw:
        return Verification(False, flaw)
    own = data["flat"] if isinstance(proof, CutProof) else data
    heading = rules.heading if rules else f"{own['game']}({', '.join(own['rules']['position'])})"
    value, wins, draws = spelled(proof)
    kind = "nim-value" if isinstance(proof, ValueProof) else "outcome"
    return Verification(
        True,
        None,
        heading,
        proof.scope,
        wins,
        draws,
        rules is not None,
        kind,
        value,
        isinstance(proof, WordProof),
    )


def different_rules(
    constants: Mapping[str, str], stated: IR | HeapRules | RowRules | WordRules, problem: Problem
) -> str | None:
    """Return how a certificate's constants and moves differ from those of a game, or None."""
    rules: IR | HeapRules | RowRules | WordRules | None = None
    if isinstance(stated, WordRules) and problem.game.is_word:
        with suppress(LiftError):  # the certificate's letters may come from another `where`
            rules = problem.on_letters(stated.alphabet)
    if (rules := rules or problem.rules or problem.row_rules or problem.word_rules) is None:
        return f"the rules cannot be compared: {problem.obstacle}"
    given = problem.game.constants_text
    for name, value in constants.items():
        if given.get(name) != without_folders(value):
            return f"the certificate is for {name}={value}, but the rules have other constants"
    # Both sides go through the same text, so that only real differences remain.
    readers: dict[type, Any] = {RowRules: read_row_rules, WordRules: read_word_rules}
    read = readers.get(type(rules), read_any_rules)
    if rules_json(read(rules_json(rules))) != rules_json(stated):
        return "the moves in the certificate are not those of the rules"
    return None


def _difference(proof: AnyProof, problem: Problem, covering: bool) -> str | None:
    """Return how the certificate's game differs from the given one, or None."""
    if isinstance(proof, CutProof):
        if proof.cut not in cuts_of(problem.game):
            return f"the rules keep no such collection in {proof.cut.name}"
        return _difference(proof.flat, problem.flattened(proof.cut), covering)
    stated, rules = proof.ir if isinstance(proof, Proof) else proof.rules, problem.rules
    if difference := different_rules(proof.constants, stated, problem):
        return difference
    if isinstance(proof, WordProof):
        word = uncovered_word(problem, proof, problem.budget) if covering else None
        return None if word is None else f"the certificate does not cover the word {word!r}"
    if isinstance(proof, RowProof) or rules is None:
        is_narrow = isinstance(proof, RowProof) and (proof.order, proof.parity) != (None, None)
        doubt = f"the certificate covers {proof.scope}, and `where` cannot be compared with that"
        return doubt if covering and is_narrow else None
    if isinstance(rules, HeapRules):
        is_short = covering and proof.starts is not True
    else:
        uncovered = all_of((rules.naturals, problem.starts, negate(proof.starts)))
        is_short = covering and decide(uncovered, problem.budget) is not None
    return f"the certificate covers only {proof.scope}" if is_short else None
