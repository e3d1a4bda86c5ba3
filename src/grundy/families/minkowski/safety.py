"""The safety game: the regions from which A can stay safe for 0, 1, 2, ... rounds.

Each region is a closed union of polytopes, and lies in the one before. If one equals the next, it
is where A wins. A start outside any of them is lost.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grundy.families.minkowski.double_description import hull_of
from grundy.families.minkowski.regions import Region, axes, inside, region_of
from grundy.families.minkowski.shapes import Moves, Shape
from grundy.families.minkowski.solvers import all_of, any_of, number, solution
from grundy.limits.budget import Budget

__all__ = ["Arena"]


@dataclass(frozen=True)
class _Step:
    """A move, as its points if it is finite and otherwise as inequalities."""

    shape: Shape
    hull: Region

    def leads(self, quantifier: str, goal: str, names: Sequence[str]) -> str:
        """Return the condition that `goal` holds after some point of the move, or after all."""

        def after(offsets: Sequence[str]) -> str:
            moved = (f"({x} (+ {x} {offset}))" for x, offset in zip(names, offsets, strict=True))
            return f"(let ({' '.join(moved)}) {goal})"

        if not self.shape.is_convex:
            each = (after([*map(number, point)]) for point in self.shape.points)
            return any_of(each) if quantifier == "exists" else all_of(each)
        offsets = [f"d{x}" for x in names]
        link = "and" if quantifier == "exists" else "=>"
        body = f"({link} {inside(self.hull, offsets)} {after(offsets)})"
        return f"({quantifier} ({' '.join(f'({d} Real)' for d in offsets)}) {body})"


class Arena:
    def __init__(self, moves: Moves, safe: Sequence[Shape], budget: Budget) -> None:
        self.names, self.budget = axes(moves.dimension), budget
        self.is_one_sided = moves.is_one_sided
        self.safe = tuple(sides for shape in safe for sides in hull_of(shape, budget))
        self.a, self.b = ([*map(self._step, shapes)] for shapes in (moves.a, moves.b))

    def _region(self, condition: str) -> Region:
        return region_of(condition, self.names, self.budget)

    def _step(self, shape: Shape) -> _Step:
        return _Step(shape, hull_of(shape, self.budget) if shape.is_convex else ())

    def inside(self, region: Region) -> str:
        return inside(region, self.names)

    def answerable(self, region: Region) -> str:
        """The condition on a position in mid-round: it is safe, and A can get back to `region`."""
        answers = (step.leads("exists", self.inside(region), self.names) for step in self.b)
        return all_of([self.inside(self.safe), *answers])

    def namable(self, step: _Step, middle: str) -> str:
        return all_of([self.inside(self.safe), step.leads("forall", middle, self.names)])

    def regions(self) -> Iterator[tuple[Region, Region, bool]]:
        """Yield for each round the region in mid-round, the one before it, and if that is final."""
        region = self.safe
        while True:
            middle = region if self.is_one_sided else self._region(self.answerable(region))
            goal = self.inside(middle)
            before, region = region, self._region(any_of(self.namable(s, goal) for s in self.a))
            dropped = f"(and {self.inside(before)} (not {self.inside(region)}))"
            is_final = not region or solution(dropped, self.names, self.budget) is None
            yield middle, region, is_final
            if is_final:
                return

    def choices(self, middle: Region) -> list[Region]:
        """Return for each of A's moves where it is sure to lead into `middle`."""
        return [self._region(self.namable(step, self.inside(middle))) for step in self.a]
