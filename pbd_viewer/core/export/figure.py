"""The figure of the main paper, for any images: rows of original, DWT and WPT."""

import textwrap
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from pbd_viewer import DISCLAIMER
from pbd_viewer.core.atomic import atomic_write
from pbd_viewer.core.errors import PbdError, WrongUsage
from pbd_viewer.core.export.report.fonts import families_for, is_postscript
from pbd_viewer.core.wavelets.mosaic import Mosaic
from pbd_viewer.core.wavelets.rows import Row

FORMATS = (".png", ".svg", ".pdf")
MOST_ROWS = 24

_DPI = 400
_CAPTION_LETTERS, _LABEL_LETTERS = 140, 30
# In inches. The figure is as wide as two columns of a journal.
_PANEL, _GAP, _LEFT, _HEAD, _FOOT = 2.2, 0.08, 0.26, 0.42, 0.42
_INK, _GREY, _BORDER, _MARK = "#1b1e24", "#5c6470", "#c8ccd4", "#7fe3c8"
_LABEL_BOX = {"facecolor": "black", "alpha": 0.6, "linewidth": 0, "pad": 0.8}

_drawing = threading.RLock()


@contextmanager
def drawing(**settings: Any) -> Iterator[None]:
    """Hold matplotlib, whose settings and fonts all threads share. Text that is saved stays text.

    Name a setting with underscores for its dots, as in `pdf_fonttype=3`.
    """
    named: dict[Any, Any] = {name.replace("_", ".", 1): value for name, value in settings.items()}
    with _drawing, matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"pdf.fonttype": 42, "svg.fonttype": "none", "text.parse_math": False})
        matplotlib.rcParams.update(named)
        yield


def figure_format(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise WrongUsage(f"{path}: a figure's name must end in {', '.join(FORMATS[:-1])} or {FORMATS[-1]}")
    return path.suffix.lower()[1:]


def save_figure(
    rows: Sequence[Row], path: Path, *, labels: Sequence[str] = (), note: str = "", overwrite: bool = False
) -> None:
    """Write PNG, SVG or PDF, by the name's ending. It holds no file name and nothing from a header.

    `note` joins the caption.
    """
    form = figure_format(path)
    outlines = 3 if any(map(is_postscript, families_for("".join(labels)))) else 42
    with drawing(pdf_fonttype=outlines), atomic_write(path, overwrite=overwrite) as stream:
        decomposition_figure(rows, labels, note).savefig(stream, format=form, dpi=_DPI)


def decomposition_figure(rows: Sequence[Row], labels: Sequence[str] = (), note: str = "") -> Figure:
    """Rows with no label of their own are lettered."""
    if not 1 <= len(rows) <= MOST_ROWS:
        raise PbdError(f"a figure holds from 1 to {MOST_ROWS} images, not {len(rows)}")
    settings = [row.dwt.decomposition.transform for row in rows]
    notes = dict.fromkeys(mosaic.note for row in rows for mosaic in (row.dwt, row.wpt) if mosaic.note)
    caption = [*textwrap.wrap(" ".join([_caption(rows), *notes, note]), _CAPTION_LETTERS), DISCLAIMER]
    width = _LEFT + 3 * (_PANEL + _GAP)
    height = _HEAD + len(rows) * (_PANEL + _GAP) + _FOOT + 0.125 * len(caption)
    figure = Figure(figsize=(width, height), facecolor="white")

    def axes(column: int, top: float, tall: float) -> Axes:
        left = _LEFT + column * (_PANEL + _GAP)
        return figure.add_axes((left / width, 1 - (top + tall) / height, _PANEL / width, tall / height))

    def text(x: float, y: float, words: str, size: float, colour: str = _INK, **look: Any) -> None:
        look |= {"size": size, "color": colour, "family": families_for(words)}
        figure.text(x / width, 1 - y / height, words, parse_math=False, **look)

    for number, row in enumerate(rows):
        top = _HEAD + number * (_PANEL + _GAP)
        draw_original(axes(0, top, _PANEL), row)
        draw_mosaic(axes(1, top, _PANEL), row.dwt)
        draw_mosaic(axes(2, top, _PANEL), row.wpt)
        name = labels[number] if number < len(labels) else f"({ascii_lowercase[number]})" * (len(rows) > 1)
        if len(set(settings)) > 1:
            name += f" {settings[number].wavelet}, level {settings[number].level}"
        size = 9.0 if len(name) <= _LABEL_LETTERS else 6.5
        name = textwrap.fill(name, round(_LABEL_LETTERS * 9 / size), max_lines=2, placeholder="…")
        text(_LEFT / 2, top + _PANEL / 2, name, size, rotation=90, ha="center", va="center")
    foot = _HEAD + len(rows) * (_PANEL + _GAP)
    first = rows[0]
    gist = first.wpt.gist if len({row.wpt.gist for row in rows}) == 1 else "best basis"
    for column, heading in enumerate([("Original", ""), ("DWT", first.dwt.gist), ("WPT", gist)]):
        middle = _LEFT + column * (_PANEL + _GAP) + _PANEL / 2
        text(middle, 0.2, heading[0], 10, ha="center", weight="bold")
        text(middle, 0.35, heading[1], 7, _GREY, ha="center")
    draw_colour_bar(axes(1, foot, 0.06), first.dwt)
    draw_colour_bar(axes(2, foot, 0.06), first.wpt)
    text(_LEFT, foot + _FOOT - 0.04, "\n".join(caption), 6.5, _GREY, va="top", linespacing=1.35)
    return figure


def _caption(rows: Sequence[Row]) -> str:
    style = rows[0].dwt.style
    settings = "; ".join(dict.fromkeys(row.dwt.decomposition.transform.words for row in rows))
    shared = " Rows share their scales" + (", at matched brightness." if style.match_brightness else ".")
    return f"{settings}; {style.order} order.{shared if len(rows) > 1 else ''}"


def draw_original(ax: Axes, row: Row) -> None:
    height, width = row.original.shape[0] * row.aspect, row.original.shape[1]
    ax.imshow(row.original, cmap="gray", vmin=0, vmax=255, extent=(0, width, height, 0))
    _centre(ax, width, height)


def draw_mosaic(ax: Axes, mosaic: Mosaic, *, label_size: float = 5.5) -> None:
    """Fill square axes with the subbands, their borders, and the names that have room."""
    points = ax.bbox.width * 72 / ax.figure.dpi / max(mosaic.width, mosaic.height)
    for sheet in mosaic.sheets:
        left, top, width, height = sheet.frame
        extent = (left, left + width, top + height, top)
        ax.imshow(sheet.shades, cmap=mosaic.style.colours, vmin=0, vmax=255, extent=extent)
        if width / sheet.count * points < label_size * (0.7 * len(sheet.subband(0, 0).name) + 1.2):
            continue
        for row, column in product(range(sheet.count), repeat=2):
            x, y, _, _ = sheet.frame_of(range(row, row + 1), range(column, column + 1))
            name = sheet.subband(row, column).name
            corner = (x + 1.5 / points, y + 1.5 / points)
            ax.text(*corner, name, size=label_size, color="white", va="top", bbox=_LABEL_BOX)
    lines = [(mosaic.borders(4 / points), 0.3), (mosaic.first_split(), 0.9), (mosaic.branches, 0.5)]
    for segments, weight in lines:
        ax.add_collection(LineCollection(segments, colors=_BORDER, linewidths=weight, zorder=2))
    for left, top, width, height in (frame for band in mosaic.marked for frame in mosaic.frames_of(band)):
        ax.add_patch(Rectangle((left, top), width, height, fill=False, color=_MARK, linewidth=0.8, zorder=2))
    margin = 0.08 if mosaic.branches else 0
    _centre(ax, mosaic.width, mosaic.height, margin)


def draw_colour_bar(ax: Axes, mosaic: Mosaic, *, size: float = 6) -> None:
    """Fill low axes with a mosaic's colours. The ticks and the caption hang about 20 points below them."""
    ax.imshow(np.arange(256)[None], cmap=mosaic.style.colours, aspect="auto")
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set(linewidth=0.3, color=_GREY)
    below: dict[str, Any] = {
        "xycoords": "axes fraction",
        "textcoords": "offset points",
        "va": "top",
        "size": size,
    }
    for x, align, tick in zip((0, 0.5, 1), ("left", "center", "right"), mosaic.colour_bar.ticks, strict=True):
        ax.annotate(tick, (x, 0), (0, -2), ha=align, color=_INK, **below)
    drop = -size - 4 if mosaic.colour_bar.ticks[1] else -2
    ax.annotate(mosaic.colour_bar.caption, (0.5, 0), (0, drop), ha="center", color=_GREY, **below)


def _centre(ax: Axes, width: float, height: float, margin: float = 0) -> None:
    half = max(width, height) / 2 + margin
    ax.set(xlim=(width / 2 - half, width / 2 + half), ylim=(height / 2 + half, height / 2 - half))
    ax.set(xticks=[], yticks=[], facecolor="black")
    ax.spines[:].set_visible(False)
