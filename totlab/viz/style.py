"""One look for every figure: Okabe and Ito's colour-blind-safe palette, on white in any theme."""

import io
from typing import Any

from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from .fonts import BORROWED, legible

BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#007f5c"
VERMILION = "#c44e00"
INK = "#1a1a1a"
GREY = "#666666"
PALETTE = [BLUE, ORANGE, GREEN, "#cc79a7", VERMILION, "#56b4e9", INK, GREY]
MONOSPACE: dict[str, Any] = {"family": "DejaVu Sans Mono", "size": 9, "va": "center", "parse_math": False}
DPI = 110


def png(figure: Figure) -> bytes:
    file = io.BytesIO()
    FigureCanvasAgg(figure).print_png(file, metadata={"Software": None}, pil_kwargs={"compress_level": 3})
    return file.getvalue()


class Picture(Figure):
    """A matplotlib figure that a notebook shows by itself, with no pyplot state behind it."""

    def draw(self, renderer: RendererBase) -> None:
        for text in self.findobj(Text):
            if not text.get_text().isascii():
                text.set_text(legible(text.get_text()))
                families = [*text.get_fontfamily(), "DejaVu Sans", *BORROWED]
                text.set_fontfamily(list(dict.fromkeys(families)))
        super().draw(renderer)

    def _repr_png_(self) -> bytes:
        return png(self)

    def __repr__(self) -> str:
        return f"<picture: {self.get_label()}>"
