"""The line between the hemispheres of a head that may be tilted or off centre."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Picture

from pbd_viewer.core.detection.framing import COLUMNS, ROWS, Pixels

_STEP = 4
"""Symmetry is judged on every fourth pixel."""
_SAMPLES = ROWS // _STEP
_CANVAS = 288
"""Holds the head at any tilt."""
_TILTS = np.radians(np.arange(-24, 25, 2))
_SHIFTS = np.arange(-6, 7)
"""From the frame's middle, in half steps."""


@dataclass(frozen=True, slots=True)
class Midline:
    width: float
    """Of the networks' input, were its pixels as wide as they are high."""
    tilt: float = 0.0
    shift: float = 0.0

    def distances(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """How far to its right each (x, y) of the networks' input lies."""
        centred = (points - (COLUMNS / 2, ROWS / 2)) * (self.width / COLUMNS, 1)
        return centred @ (np.cos(self.tilt), np.sin(self.tilt)) - self.shift


def find_midline(head: Pixels, shape: float) -> Midline:
    """Where the head is most symmetrical. `shape` is its frame's true width over its height."""
    width = 2 * round(min(shape, 1) * ROWS / 2)
    # What is brighter than brain is cut off, or a lesion would pull the line through itself.
    blurred = (
        Picture.fromarray(np.minimum(head, 1))
        .reduce(_STEP)
        .resize((width, ROWS), Picture.Resampling.BILINEAR)
    )
    canvas = Picture.new("F", (_CANVAS, _CANVAS))
    canvas.paste(blurred, ((_CANVAS - width) // 2, (_CANVAS - ROWS) // 2))
    upright = np.asarray(canvas).ravel()[_tilted_grids()]
    products = upright.mT @ upright
    likeness = np.array([products[:, :, ::-1].trace(-shift, 1, 2) for shift in _SHIFTS]) / products.trace(
        0, 1, 2
    )
    shift, tilt = np.unravel_index(likeness.argmax(), likeness.shape)
    return Midline(width, float(_TILTS[tilt]), float(_SHIFTS[shift] * _STEP / 2))


@cache
def _tilted_grids() -> NDArray[np.intp]:
    """For each tilt, the places on the canvas that show the head upright."""
    along, across = (np.indices((_SAMPLES, _SAMPLES)) - (_SAMPLES - 1) / 2) * _STEP
    cos, sin = np.cos(_TILTS)[:, None, None], np.sin(_TILTS)[:, None, None]
    x, y = (across * cos - along * sin + _CANVAS / 2), (across * sin + along * cos + _CANVAS / 2)
    return y.astype(np.intp) * _CANVAS + x.astype(np.intp)
