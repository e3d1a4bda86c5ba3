"""The table of functions whose effect the lifter knows, and calling one of them."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from grundy.lift.machine import Machine
from grundy.lift.operators import FLOATS
from grundy.lift.symbolic_values import Value, is_number
from grundy.logic.arithmetic import number
from grundy.logic.terms import Expr

__all__ = ["MISSING", "MODELS", "apply_model", "integer", "models"]

Model = Callable[..., Value]
MODELS: dict[Any, Model] = {}
MISSING = object()


def models(*functions: Any) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        MODELS.update(dict.fromkeys(functions, model))
        return model

    return register


def apply_model(
    m: Machine, model: Model, name: str, args: Sequence[Value], named: Mapping[str, Value]
) -> Value:
    try:
        _signature(model).bind(m, *args, **named)
    except TypeError:
        m.refuse(f"calls {name}() with arguments that are not supported")
    return m.spread(lambda *plain: model(m, *plain, **named), *args)


_signature = functools.cache(inspect.signature)


def integer(m: Machine, value: Value) -> Expr:
    if not is_number(value):
        m.refuse(FLOATS if isinstance(value, float) else "needs an integer and gets something else")
    return number(value)
