"""Why play that keeps a collection short is enough."""

from grundy.errors import counted
from grundy.model.views.cut import Cut
from grundy.prose.blocks import code, listed

__all__ = ["about_cut"]


def about_cut(cut: Cut) -> str:
    size, *members = map(code, cut.names)
    order = " in rising order" if cut.is_set else ""
    return (
        f"The proof follows play only while {code(cut.name)} has at most "
        f"{counted(cut.most, 'member')}. Below, {size} is their number, and {listed(members)} "
        f"{'holds it' if cut.most == 1 else 'hold them'}{order}, or 0. "
        "A move to a longer one counts as a draw. Even so no start is drawn: the winner never "
        "makes such a move and never allows one. Of a state that is called a draw below, nothing "
        "is claimed."
    )
