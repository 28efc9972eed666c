"""A decomposition made ready to draw, for the window and for figures alike."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.wavelets.axes import Axis, axes_of
from pbd_viewer.core.wavelets.basis import best_basis
from pbd_viewer.core.wavelets.decomposition import Decomposition
from pbd_viewer.core.wavelets.layout import Block, Line, Plan, leaf_mosaic, packet_mosaic, tree
from pbd_viewer.core.wavelets.reconstruction import off_share
from pbd_viewer.core.wavelets.scaling import ColourBar, Scaling, Shades, number
from pbd_viewer.core.wavelets.settings import Style
from pbd_viewer.core.wavelets.subbands import ALL_ON, NAMED_LEVELS, Subband, Switches, dwt_subbands

Frame = tuple[float, float, float, float]
"""Left, top, width and height within a mosaic."""

_ROUNDING = 1e-12
_FEWEST_FOR_OWN_SCALE = 16
"""Coefficients that a subband needs for a scale of its own to show anything."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """A square of subbands of one level as one picture. Its arrays are by cell, in the order drawn."""

    level: int
    packet: bool
    frame: Frame
    down: Axis
    across: Axis
    shades: Shades
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    off: NDArray[np.float64]
    """How much of each subband is switched off, from 0 to 1."""

    @property
    def count(self) -> int:
        """Subbands along each side."""
        return len(self.off)

    def subband(self, row: int, column: int) -> Subband:
        return Subband(self.level, int(self.down.bands[row]), int(self.across.bands[column]), self.packet)

    def frame_of(self, rows: range, columns: range) -> Frame:
        """Where some of its cells lie within the mosaic."""
        left, top, width, height = self.frame
        width, height = width / self.count, height / self.count
        return left + columns[0] * width, top + rows[0] * height, len(columns) * width, len(rows) * height

    def cells_of(self, subband: Subband) -> tuple[range, range] | None:
        """The rows and columns of the cells that overlap a subband."""
        spans = []
        for axis, index in ((self.down, subband.row), (self.across, subband.column)):
            common = min(self.level, subband.level)
            found = np.flatnonzero(axis.bands >> (self.level - common) == index >> (subband.level - common))
            if not len(found):
                return None
            spans.append(range(found[0], found[-1] + 1))
        return spans[0], spans[1]


@dataclass(frozen=True, eq=False)
class Mosaic:
    decomposition: Decomposition
    style: Style
    name: str
    gist: str
    """What this transform does, in a few words."""
    note: str
    """What the viewer should know about these settings, if anything."""
    sheets: tuple[Sheet, ...]
    width: float
    height: float
    branches: tuple[Line, ...]
    marked: tuple[Subband, ...]
    """The best basis, where the layout shows other subbands too."""
    colour_bar: ColourBar

    def lettering(self) -> tuple[object, ...]:
        """Equal for two mosaics whose lines and words are the same, whatever their coefficients."""
        cells = [
            (
                each.level,
                each.frame,
                each.down.bands.tobytes(),
                each.across.bands.tobytes(),
                each.off.tobytes(),
            )
            for each in self.sheets
        ]
        return cells, self.name, self.note, self.width, self.height, self.branches, self.marked

    def borders(self, closest: float) -> list[Line]:
        """The edges of subbands, leaving out those of the levels whose lines would lie closer than this."""
        lines: list[Line] = []
        for sheet in self.sheets:
            left, top, width, height = sheet.frame
            parts = sheet.count
            while parts and width / parts < closest:
                parts //= 2
            for part in range(parts + 1) if parts else ():
                x, y = left + part / parts * width, top + part / parts * height
                lines += [((x, top), (x, top + height)), ((left, y), (left + width, y))]
        return lines

    def first_split(self) -> list[Line]:
        """The borders between the four subbands of level 1, where those lie edge to edge."""
        if self.branches or self.sheets[0].count * len(self.sheets) == 1:
            return []
        x, y = self.width / 2, self.height / 2
        return [((x, 0), (x, self.height)), ((0, y), (self.width, y))]

    def frames_of(self, subband: Subband) -> list[Frame]:
        """A subband's own cell, else the cells split from it, else the cell that holds it."""
        found = [(sheet, cells) for sheet in self.sheets if (cells := sheet.cells_of(subband))]
        own = [(sheet, cells) for sheet, cells in found if sheet.level == subband.level]
        return [sheet.frame_of(*cells) for sheet, cells in own or found]

    def values_at(self, sheet: Sheet, x: float, y: float) -> NDArray[np.float64]:
        """The coefficient of each of a sheet's cells at a place in the unit square."""
        down, across, grid = sheet.down, sheet.across, self.decomposition.grids[sheet.level]
        values = grid[down.bands[:, None], down.indices(y)[:, None], across.bands, across.indices(x)]
        return np.where(np.abs(values) > _ROUNDING * self.decomposition.peak, values, 0.0)

    def words_at(self, sheet: Sheet, row: int, column: int, x: float, y: float) -> str:
        """Name one cell's subband, and its coefficient at a place in the unit square."""
        subband, value = sheet.subband(row, column), self.values_at(sheet, x, y)[row, column]
        where = f"row {sheet.down.indices(y)[row]}, column {sheet.across.indices(x)[column]}"
        return f"{self.name} {subband.name}, {subband.words} · {where}: {value:.6g}"

    def colour_bar_for(self, subband: Subband | None) -> ColourBar:
        """The colour bar, with one subband's own numbers if it has a cell and a scale to itself."""
        for sheet in self.sheets if subband and self.style.scale == "each" else ():
            if subband and sheet.level == subband.level and (cells := sheet.cells_of(subband)):
                at = cells[0][0], cells[1][0]
                ticks = (number(sheet.low[at]), "", number(sheet.high[at]))
                return ColourBar(f"scale of {sheet.subband(*at).name}", ticks)
        return self.colour_bar

    def subband_after(self, subband: Subband | None, step: int) -> Subband:
        """The subband that is drawn some steps on from this one, in reading order; else the first."""
        starts = np.cumsum([0, *(sheet.count**2 for sheet in self.sheets)]).tolist()
        index = 0
        for sheet, start in zip(self.sheets, starts, strict=False):
            if subband and sheet.level == subband.level and (cells := sheet.cells_of(subband)):
                index = (start + cells[0][0] * sheet.count + cells[1][0] + step) % starts[-1]
        holder = bisect_right(starts, index) - 1
        return self.sheets[holder].subband(*divmod(index - starts[holder], self.sheets[holder].count))


def dwt_mosaic(scaling: Scaling, switches: Switches = ALL_ON) -> Mosaic:
    level, style = scaling.own.transform.level, scaling.style
    if style.layout == "tree":
        plan = tree(level, style.order, packet=False)
    else:
        plan = leaf_mosaic(dwt_subbands(level), style.order)
    words = ("DWT", "splits only the approximation", scaling.own.dwt_note)
    return _mosaic(scaling, plan, switches, words, packet=False)


def wpt_mosaic(scaling: Scaling, switches: Switches = ALL_ON) -> Mosaic:
    level, style, note = scaling.own.packet_level, scaling.style, scaling.own.packet_note
    basis = best_basis(scaling.own) if style.best_basis else ()
    gist = f"best basis, {len(basis)} subbands" if basis else "splits every subband"
    if basis and level > NAMED_LEVELS:
        note = f"The best basis is searched down to level {NAMED_LEVELS}."
    if style.layout == "tree":
        plan = tree(level, style.order, packet=True)
        return replace(_mosaic(scaling, plan, switches, ("WPT", gist, note), packet=True), marked=basis)
    if not basis and math.prod(scaling.own.shape(level)) < _FEWEST_FOR_OWN_SCALE:
        scaling = replace(scaling, style=replace(style, scale="shared"))
    plan = leaf_mosaic(basis, style.order) if basis else packet_mosaic(level, style.order)
    return _mosaic(scaling, plan, switches, ("WPT", gist, note), packet=True)


def subband_mosaic(scaling: Scaling, subband: Subband) -> Mosaic:
    """One subband, enlarged."""
    block = Block(subband.level, np.array([subband.row]), np.array([subband.column]), 0, 0, 1)
    words = ("WPT" if subband.packet else "DWT", subband.name, "")
    return _mosaic(scaling, Plan((block,)), ALL_ON, words, packet=subband.packet)


def _mosaic(
    scaling: Scaling, plan: Plan, switches: Switches, words: tuple[str, str, str], *, packet: bool
) -> Mosaic:
    height, width = scaling.own.extent
    off = {level: off_share(switches, level) for level in {block.level for block in plan.blocks}}
    sheets = []
    for block in plan.blocks:
        shades, low, high = scaling.shade(block.level, block.rows, block.columns)
        sheets.append(
            Sheet(
                block.level,
                packet,
                (block.left * width, block.top * height, block.side * width, block.side * height),
                *axes_of(scaling.own, block.level, block.rows, block.columns),
                shades.reshape(shades.shape[0] * shades.shape[1], -1),
                low,
                high,
                off[block.level][block.rows[:, None], block.columns],
            )
        )
    branches = tuple(((a * width, b * height), (c * width, d * height)) for (a, b), (c, d) in plan.branches)
    return Mosaic(
        scaling.own,
        scaling.style,
        *words,
        tuple(sheets),
        plan.width * width,
        plan.height * height,
        branches,
        (),
        scaling.colour_bar(),
    )
