"""A sheet on which text and pictures flow from the top. Lengths are points, and y grows downwards."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import Name, Op, Verbatim
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from pbd_viewer.core.export.report.fonts import families_for

A4 = (595.0, 842.0)
MARGIN = 44.0
INK = "#1b1e24"
GREY = "#5c6470"
RULE = "#c9cdd4"

# Chinese and Japanese may break after any character, and so must a word that is wider than a line.
_PIECE = re.compile(r"[\u2e80-\u9fff][、。，」）]?\s*|[^\s\u2e80-\u9fff]{1,24}\s*")
_NUMBER_AND_UNIT = re.compile(r"(?<=\d) (?=%|mm|×)|(?<=×) ")


@dataclass(frozen=True)
class Style:
    size: float = 8.5
    colour: str = INK
    weight: Literal["normal", "bold"] = "normal"

    @property
    def leading(self) -> float:
        return 1.42 * self.size

    def coloured(self, colour: str) -> Style:
        return replace(self, colour=colour)

    def font(self, text: str) -> FontProperties:
        families = families_for(text)
        # Borrowed fonts often come in one weight only.
        return FontProperties(
            family=families, size=self.size, weight=self.weight if len(families) == 1 else "normal"
        )


BODY = Style()
STRONG = Style(weight="bold")
SMALL = Style(7.0, GREY)
_HEADING = Style(9.5, weight="bold")


class _SpeltText(Text):
    """Tells a PDF reader its characters, which cannot be worked out from glyphs that stand for clusters."""

    def draw(self, renderer: RendererBase) -> None:
        pdf = getattr(renderer, "file", None)
        if pdf is None:
            super().draw(renderer)
            return
        write = pdf.output

        def marked(*data: object) -> None:
            # Directly around the text object: outside its matrix, Poppler misplaces the selection.
            if data[:1] == (Op.begin_text,):
                write(Name("Span"), {"ActualText": self.get_text()}, Verbatim(b"BDC"))
            write(*data)
            if data[-1:] == (Op.end_text,):
                write(Verbatim(b"EMC"))

        pdf.output = marked
        try:
            super().draw(renderer)
        finally:
            del pdf.output


def _has_clusters(text: str) -> bool:
    """As Indic scripts and Thai have. Right-to-left text is excepted: readers would reverse its spelling."""
    marks = any(unicodedata.category(character) in ("Mn", "Mc") for character in text)
    return marks and not any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


class Page:
    def __init__(self, size: tuple[float, float] = A4, margin: float = MARGIN, colour: str = "white") -> None:
        self.size = size
        self.figure = Figure(figsize=(size[0] / 72, size[1] / 72), facecolor=colour)
        self.left, self.right = margin, size[0] - margin
        self.width = self.right - self.left
        self.y = margin
        """Where the next block begins."""
        self.bottom = size[1] - margin
        self.families: set[str] = set()
        self._to_figure = Affine2D().scale(1 / size[0], -1 / size[1]).translate(0, 1)
        self._points = self._to_figure + self.figure.transFigure

    def text(self, x: float, top: float, text: str, style: Style = BODY, align: str = "left") -> None:
        """One line, never read as mathtext."""
        text = _printable(text)
        font = style.font(text)
        self.families.update(font.get_family())
        line = (_SpeltText if _has_clusters(text) else Text)(
            *(x, top + style.size, text),
            transform=self._points,
            fontproperties=font,
            color=style.colour,
            ha=align,
            parse_math=False,
            # Without ligatures a search for "finding" finds it in every PDF reader.
            fontfeatures=("-liga",),
        )
        self.figure.add_artist(line)

    def block(
        self, x: float, top: float, width: float, text: str, style: Style = BODY, lines: int = 99
    ) -> float:
        """Wrapped text, cut with an ellipsis after `lines` or at the page's foot. Returns where it ends."""
        for line in wrapped(text, width, style, min(lines, int((self.bottom - top) / style.leading))):
            self.text(x, top, line, style)
            top += style.leading
        return top

    def paragraph(self, text: str, style: Style = BODY, *, lines: int = 99) -> None:
        if text:
            self.y = self.block(self.left, self.y, self.width, text, style, lines) + 3

    def bullet(self, text: str, style: Style = BODY) -> None:
        self.block(self.left, self.y, 10, "•", style)
        self.y = self.block(self.left + 9, self.y, self.width - 9, text, style) + 1

    def heading(self, text: str, remark: str = "") -> None:
        self.y += 10
        self.text(self.left, self.y, text, _HEADING)
        self.text(self.right, self.y + 2.5, remark, SMALL, "right")
        self.rule(self.y + 14)
        self.y += 20

    def rule(self, y: float, left: float | None = None, width: float | None = None) -> None:
        self.box(left or self.left, y, width or self.width, 0.5, color=RULE, linewidth=0)

    def box(self, x: float, top: float, width: float, height: float, **look: Any) -> None:
        self.figure.add_artist(Rectangle((x, top), width, height, transform=self._points, zorder=-1, **look))

    def axes(self, x: float, top: float, width: float, height: float) -> Axes:
        left, bottom = self._to_figure.transform((x, top + height))
        return self.figure.add_axes((left, bottom, width / self.size[0], height / self.size[1]))

    def pixels(self, dpi: int) -> NDArray[np.uint8]:
        """Rows by columns by RGB."""
        self.figure.set_dpi(dpi)
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()
        return np.ascontiguousarray(np.asarray(canvas.buffer_rgba())[..., :3])


def wrapped(text: str, width: float, style: Style, most: int = 99) -> list[str]:
    lines = []
    for paragraph in filter(str.strip, text.splitlines()):
        line, used = "", 0.0
        for piece in _PIECE.findall(_NUMBER_AND_UNIT.sub("\0", _printable(paragraph))):
            piece = piece.replace("\0", " ")
            step = _width(piece, style)
            if line and used + step > width:
                lines.append(line.rstrip())
                line, used = "", 0.0
            line, used = line + piece, used + step
        lines.append(line.rstrip())
    if len(lines) > most > 0:
        lines[most - 1] = f"{lines[most - 1][:-1]}…"
    return lines[: max(most, 0)]


def _width(text: str, style: Style) -> float:
    return text_to_path.get_text_width_height_descent(text, style.font(text), ismath=False)[0]


def _printable(text: str) -> str:
    """Joiners shape Persian and Indic words; every other control character becomes a space."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)
