"""What a proof about a row says, in the terms in which claims and `where` are lifted."""

from collections.abc import Sequence

from grundy.kernel.arguments.row_folds.row_proof import RowProof
from grundy.kernel.lifted_game import Claim
from grundy.logic.arithmetic import ite, mod, sub
from grundy.logic.conditions import all_of, any_of, differ, eq, gt, ne
from grundy.logic.terms import Expr, Term, var
from grundy.model.sequences import SIZE, Array

__all__ = ["covered_rows", "possible_starts", "wrong_rows"]

_PLACE = var("#place")
_BEFORE, _CELL = Array("cell").at(sub(_PLACE, 1)), Array("cell").at(_PLACE)


def _fold(kind: str, summand: Expr) -> Term:
    return Term("total", (summand,), (kind, _PLACE.key))


def possible_starts(wheres: Sequence[Claim]) -> Expr:
    """Return a condition that every start meets. A `where` that is not in folds is left out."""
    return all_of(any_of(lifted) for where in wheres if (lifted := where.in_folds))


def covered_rows(proof: RowProof) -> Expr:
    has_parity = proof.parity is None or eq(mod(SIZE, 2), proof.parity)
    if proof.order is None:
        return has_parity
    falls = all_of((gt(SIZE, _PLACE), gt(0, proof.order.gap(_PLACE, _BEFORE, _CELL))))
    return all_of((has_parity, eq(_fold("sum", ite(falls, 1, 0)))))


def wrong_rows(proof: RowProof, claimed: tuple[Expr, Expr], wheres: Sequence[Claim]) -> Expr:
    """Return the covered starts at which a lifted claim is in doubt, or is not the pattern."""
    (term, doubt), modulus = claimed, proof.pattern.modulus
    fold = _fold("sum" if modulus else "xor", proof.pattern.summand(_PLACE, SIZE, _BEFORE, _CELL))
    wins = ne(mod(fold, modulus) if modulus else fold)
    is_wrong = any_of((doubt, differ(term, wins)))
    return all_of((possible_starts(wheres), covered_rows(proof), is_wrong))
