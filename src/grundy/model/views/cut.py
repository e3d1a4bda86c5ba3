"""A tuple or set in the extra state, seen as its size and its first few members."""

from typing import NamedTuple

from grundy.rules.typed_equality import make_state
from grundy.rules.vocabulary import Option, State

__all__ = ["MAX_MEMBERS", "Cut"]

MAX_MEMBERS = 3


class Cut(NamedTuple):
    """The collection at this `place` of a state becomes its size and `most` members, or zeros."""

    name: str
    place: int
    most: int
    is_set: bool

    @property
    def names(self) -> tuple[str, ...]:
        return f"{self.name}_size", *(f"{self.name}_{i}" for i in range(self.most))

    def flat(self, state: State) -> State | None:
        members = state[self.place]
        is_kind = type(members) is (frozenset if self.is_set else tuple)
        if not is_kind or len(members) > self.most or any(type(x) is not int for x in members):
            return None
        padded = (*(sorted(members) if self.is_set else members), *[0] * self.most)[: self.most]
        return make_state([*state[: self.place], len(members), *padded, *state[self.place + 1 :]])

    def real(self, option: Option) -> Option:
        if not isinstance(option, tuple):
            return option
        size, *rest = option[self.place :]
        members = (frozenset if self.is_set else tuple)(rest[:size])
        return make_state([*option[: self.place], members, *rest[self.most :]])
