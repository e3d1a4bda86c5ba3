"""Every shape, and which one an annotation declares."""

import typing
from typing import Any

from grundy.rules.shapes.naturals import NUMBER, HeapsShape, RowShape
from grundy.rules.shapes.shape import Shape
from grundy.rules.shapes.unlisted import SetShape, TupleShape, WordShape

__all__ = ["SHAPES", "shape_of"]

SHAPES: tuple[Shape, ...] = (
    NUMBER,
    HeapsShape(),
    RowShape(),
    WordShape(),
    TupleShape(),
    SetShape(),
)


def shape_of(annotation: Any) -> Shape:
    """A parameter without one of their annotations is a number."""
    kind = typing.get_origin(annotation) or annotation
    return next((shape for shape in SHAPES if shape.annotation is kind), NUMBER)
