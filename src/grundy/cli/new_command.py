"""`grundy new`: a commented rules file to start from."""

import builtins
import json
import keyword
import shlex
from argparse import Namespace
from pathlib import Path

import grundy
from grundy.errors import GrundyError, shorten

__all__ = ["new"]

MAX_NAME = 64
TEMPLATE = '''\
"""The rules of a game, for grundy. Change them, and then ask:

grundy solve {file}              who wins, with a proof
grundy solve {file} --at 100     the winning move at one position
grundy table {file} --upto 30    the outcomes of small positions
grundy play {file} --at 20       a game against the perfect player
"""

from grundy import game


# Who cannot move loses. With @game(misere=True), who cannot move wins.
# With @game(where=lambda n: n >= 1), only those starting positions count.
@game
def {name}(n, *, most=3):
    """Take from 1 to `most` stones from a pile of n. Who cannot move loses."""
    # The parameters before the * are the position. Those after it are constants: --set most=5.
    for taken in range(1, most + 1):
        if taken <= n:  # a coordinate must never become negative
            yield n - taken  # each option is the position that the opponent then faces


# For other kinds of game, import the capitalised words from grundy as well.
#
# Parameters                    Option                        For
# (a, b)                        yield a - 1, b                several numbers
# (n, last=None)                yield n - taken, taken        extra state, with its starting value
# (piles: Heaps)                yield *piles[1:], left        any number of piles, sorted
# (cells: Row)                  yield cells[1:]               numbers in order, with their zeros
# (word: str)                   yield word[1:]                a word; searched, never proved
#                               yield WIN                     ending the game; also LOSS, DRAW
#                               yield Sum(left, right)        splitting into independent games
#                               yield Again(n - 1)            moving once more
#                               yield Score(points, n - 1)    playing for points
'''


def _path_for(given: str) -> Path:
    path = Path(given if given.endswith(".py") else f"{given}.py")
    name = path.name.removesuffix(".py")
    if not name.isidentifier() or len(name) > MAX_NAME:
        tidy = name.replace("-", "_").replace(" ", "_")
        hint = f"; try {tidy}" if tidy != name and tidy.isidentifier() else ""
        raise GrundyError(
            f"{shorten(name)} cannot name a game: use up to {MAX_NAME} letters, digits and _, "
            f"and no digit first{hint}"
        )
    # The function would hide such a name from the rules, and grundy.py would hide the library.
    taken = {"grundy", "game", *filter(str.istitle, grundy.__all__), "WIN", "LOSS", "DRAW"}
    if keyword.iskeyword(name) or name in taken or name in vars(builtins):
        raise GrundyError(f"{name} already means something in a rules file; try my_{name}")
    return path


def _create(path: Path, text: str) -> None:
    """Unlike a test followed by a write, mode "x" cannot replace a file that appears meanwhile."""
    try:
        file = path.open("xb")
        try:
            with file:
                file.write(text.encode())
        except BaseException:
            path.unlink()
            raise
    except FileExistsError:
        raise GrundyError(f"{path} already exists, and is left as it is") from None
    except OSError as error:
        raise GrundyError(f"{path}: cannot be written: {error.strerror}") from None


def new(options: Namespace) -> int:
    path = _path_for(options.name)
    _create(path, TEMPLATE.format(name=path.stem, file=path.name))
    told = f"wrote {path}; put your rules in it, and run: grundy solve {shlex.quote(str(path))}"
    print(json.dumps({"game": path.stem, "file": str(path)}) if options.json else told)
    return 0
