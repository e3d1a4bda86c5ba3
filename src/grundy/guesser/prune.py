"""Shortening a condition by leaving out the parts that no point needs."""

import numpy as np

from grundy.guesser.features import length
from grundy.logic.arrays import Columns, Mask, holds
from grundy.logic.conditions import all_of, any_of
from grundy.logic.terms import Expr, Term

__all__ = ["pruned"]


def pruned(condition: Expr, columns: Columns) -> Expr:
    """Return a part of `condition` that has the same value at each of the points."""

    def prune(part: Expr, matters: Mask) -> Expr:
        if not isinstance(part, Term) or part.op not in ("and", "or"):
            return part
        # In an "or" a part decides where it is true; in an "and", where it is false.
        flip = part.op == "and"
        kept = {inner: holds(inner, columns) ^ flip for inner in part.args}
        changed = {}
        for inner in sorted(part.args, key=length, reverse=True):
            del kept[inner]
            is_open = matters & ~np.any([*kept.values(), np.zeros_like(matters)], axis=0)
            if (is_open & (holds(inner, columns) ^ flip)).any():
                shorter = changed[inner] = prune(inner, is_open)
                kept[inner] = holds(shorter, columns) ^ flip
        return (all_of if flip else any_of)(changed[inner] for inner in part.args if inner in kept)

    return prune(condition, holds(True, columns))
