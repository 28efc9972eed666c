"""From coefficients to the 256 shades of a colour map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.wavelets.decomposition import Decomposition
from pbd_viewer.core.wavelets.filtering import Grid
from pbd_viewer.core.wavelets.settings import Style

Shades = NDArray[np.uint8]
Indices = NDArray[np.intp]

# Shares of the image's brightness: where the shared scale turns from linear to logarithmic, and what is
# too faint to be anything but rounding.
_KNEE = 1 / 50
_FAINT = 1e-9


@dataclass(frozen=True)
class ColourBar:
    caption: str
    ticks: tuple[str, str, str]
    """What the start, the middle and the end of the colour map stand for."""

    def in_one_line(self) -> tuple[str, str, str]:
        """What to write at the start, in the middle and at the end where there is no second line."""
        start, middle, end = self.ticks
        return start, f"{middle} ({self.caption})" if middle else self.caption, end


def number(value: float) -> str:
    """Three significant digits or a whole number, with a true minus sign."""
    return (f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value + 0.0:.3g}").replace("-", "−")


def linear_shades(values: NDArray[Any], low: Any, high: Any) -> Shades:
    """`low` to `high` as 0 to 255."""
    span = np.subtract(high, low, dtype=np.float64)
    scaled = np.subtract(values, low, dtype=np.float64)
    scaled *= 256 / np.where(span > 0, span, np.inf)
    return np.clip(scaled, 0, 255, out=scaled).astype(np.uint8)


@dataclass(frozen=True)
class Scaling:
    """The scales of one decomposition, widened so that they hold those of the images beside it too."""

    own: Decomposition
    style: Style
    others: Sequence[Decomposition] = ()

    def image_range(self) -> tuple[float, float]:
        """The values that are black and white in a picture of the image itself."""
        low = min(gain * each.darkest for each, gain in self._peers() if self._shares_black(each))
        high = max(gain * min(each.brightness, float(each.pixels.max())) for each, gain in self._peers())
        return low, high

    def shade(self, level: int, rows: Indices, columns: Indices) -> tuple[Shades, Grid, Grid]:
        """The shades of some subbands of a level, as a grid, and the two ends of each one's scale."""
        down, across = _run(rows), _run(columns)
        shades, low, high = self._shade_run(level, down, across)
        rows, columns = rows - down.start, columns - across.start
        if (np.diff(rows) < 0).any() or (np.diff(columns) < 0).any():
            shades = shades.take(rows, axis=0).take(columns, axis=2)
        return shades, low[rows[:, None], columns], high[rows[:, None], columns]

    def colour_bar(self) -> ColourBar:
        kind = "signed" if self.style.signed else "magnitude"
        if self.style.scale == "each":
            ticks = ("−max", "0", "max") if self.style.signed else ("0", "", "max")
            return ColourBar(f"{kind}, each its own scale", ticks)
        knee, peak = self._shared()
        middle = knee * np.sinh(np.arcsinh(peak / knee) / 2)
        values = (-peak, 0, peak) if self.style.signed else (0, middle, peak)
        start, halfway, end = map(number, values)
        return ColourBar(f"{kind}, one log scale", (start, halfway, end))

    def _shade_run(self, level: int, rows: range, columns: range) -> tuple[Shades, Grid, Grid]:
        grid = self.own.block(level, rows, columns)
        # Once they are scaled, single precision holds them whatever their unit, and is twice as quick.
        values = np.empty(grid.shape, np.float32)
        if self.style.scale == "shared":
            knee, peak = self._shared()
            high = np.full((len(rows), len(columns)), peak)
            np.arcsinh(np.multiply(grid, 1 / knee, out=values), out=values)
            values /= np.float32(np.arcsinh(peak / knee))
            return self._shades_of_shares(values), -high * self.style.signed, high
        low, high = self._limits(level, rows, columns)
        gains = (1 / np.where(high > 0, high, np.inf)).repeat(grid.shape[3], axis=1)
        # Whole lines at a time, since a deep subband's own are too short to be quick.
        lines = (*grid.shape[:2], -1)
        np.multiply(grid.reshape(lines), gains[:, None], out=values.reshape(lines))
        shades = self._shades_of_shares(values)
        if rows[0] == columns[0] == 0:
            # The approximation is a small copy of the image, whose negative values are its darkest.
            shades[0, :, 0] = linear_shades(grid[0, :, 0], low[0, 0], high[0, 0])
        return shades, low, high

    def _shades_of_shares(self, shares: NDArray[np.float32]) -> Shades:
        """-1 to 1, or the size from 0 to 1, as 0 to 255. It overwrites `shares`."""
        if self.style.signed:
            shares *= 128
            shares += 128
        else:
            np.abs(shares, out=shares)
            shares *= 256
        return np.clip(shares, 0, 255, out=shares).astype(np.uint8)

    def _peers(self) -> list[tuple[Decomposition, float]]:
        """Each decomposition, with the factor that brings its values to the units of our own."""
        matched = self.style.match_brightness
        return [
            (each, self.own.brightness / each.brightness if matched else 1.0)
            for each in (self.own, *self.others)
        ]

    def _shares_black(self, other: Decomposition) -> bool:
        """CT's air lies far below zero, and would turn the air of an MR slice beside it grey."""
        return other is self.own or other.darkest >= 0 or not self.style.match_brightness

    def _shared(self) -> tuple[float, float]:
        knee = _KNEE * max(gain * each.brightness for each, gain in self._peers())
        return knee, max(gain * each.peak for each, gain in self._peers()) or knee

    def _limits(self, level: int, rows: range, columns: range) -> tuple[Grid, Grid]:
        high = np.full((len(rows), len(columns)), _FAINT * self.own.brightness)
        lows, highs = [], []
        for each, gain in self._peers():
            if level >= len(each.grids) or max(rows.stop, columns.stop) > len(each.grids[level]):
                continue
            tops = gain * each.tops(level, rows, columns)
            high = np.maximum(high, tops)
            if rows[0] == columns[0] == 0:
                approximation = each.grids[level][0, :, 0]
                if self._shares_black(each):
                    # Ringing dips below the image's darkest value, and would turn the background grey.
                    lows.append(gain * max(approximation.min(), 2**level * each.darkest))
                highs.append(min(tops[0, 0], gain * approximation.max()))
        low = -high * self.style.signed
        if lows and max(highs) - min(lows) > _FAINT * self.own.brightness:
            low[0, 0], high[0, 0] = min(lows), max(highs)
        return low, high


def _run(bands: Indices) -> range:
    """The rows or columns of a block are a run of its grid's, though perhaps in frequency order."""
    first = int(bands.min())
    return range(first, first + len(bands))
