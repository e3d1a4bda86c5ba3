"""Pictures as PNG or SVG, the same bytes in every run."""

import base64
import html
import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grundy.errors import GrundyError
from grundy.rules.folders import without_folders

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["PictureFile", "image_html", "picture", "require_format"]

# The colours of Okabe and Ito, which the colour-blind tell apart; engines call them C0, C1, ...
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442", "#000000")


class PictureFile(type(Path())):  # type: ignore[misc]  # before 3.12, Path itself has no subclasses
    """A path that a notebook shows as the picture there."""

    def _repr_png_(self) -> bytes | None:
        return self.read_bytes() if self._holds(".png") else None

    def _repr_svg_(self) -> str | None:
        return self.read_text("utf-8") if self._holds(".svg") else None

    def _holds(self, suffix: str) -> bool:
        return bool(self.suffix.lower() == suffix and self.is_file())


def require_format(suffix: str) -> None:
    if suffix not in (".png", ".svg"):
        raise GrundyError(f"a picture is saved as .png or .svg, not as {suffix or 'a bare name'}")


def picture(draw: Callable[["Figure"], None], suffix: str) -> bytes:
    require_format(suffix)
    import matplotlib
    from cycler import cycler
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    style: Any = {
        "axes.prop_cycle": cycler(color=COLOURS),
        "svg.hashsalt": "grundy",
        "text.parse_math": False,  # users' text stays text
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of letters that the font lacks, and the like
        draw(figure := Figure(figsize=(7, 4.5), dpi=110, layout="constrained"))
        for text in figure.findobj(Text):
            text.set_text(without_folders(text.get_text()))
        unsigned = {"Date": None} if suffix == ".svg" else {"Software": None}
        figure.savefig(file := io.BytesIO(), format=suffix[1:], metadata=unsigned)
    return file.getvalue()


def image_html(png: bytes, description: str) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img src="{source}" alt="{html.escape(description)}" style="max-width:100%">'
