"""The regions of a map that lie above a level, as polygons."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Region:
    rings: tuple[NDArray[np.float64], ...]
    """The outer boundary, then the holes: closed rows of (x, y). The top left pixel spans 0 to 1."""
    area: float
    """Within the outer boundary, in pixels."""


def regions_above(values: NDArray[Any], level: float) -> list[Region]:
    """The connected regions above `level`, largest first, traced to a fraction of a pixel."""
    # `contourpy.contour_generator` spends longer on checking a small map than the tracing takes.
    generator = SerialContourGenerator(
        *_grid(*values.shape),
        np.pad(values, 1, "edge").astype(np.float64),
        None,  # type: ignore[arg-type]
        corner_mask=True,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    filled: Any = generator.filled(level, np.inf)
    regions = []
    for points, offsets in zip(*filled, strict=True):
        rings = tuple(np.split(points, offsets[1:-1]))
        regions.append(Region(rings, area_within(rings[0])))
    return sorted(regions, key=lambda region: -region.area)


def area_within(ring: NDArray[np.float64]) -> float:
    """Of a polygon of (x, y), whose first point may be repeated at its end."""
    x, y = (ring - ring[0]).T
    return abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2


@lru_cache(maxsize=32)
def _grid(rows: int, columns: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The x and y of the pixels' centres, and of the map's edges so that a region can reach them."""
    x, y = np.meshgrid(*(np.clip(np.arange(-0.5, size + 1), 0, size) for size in (columns, rows)))
    return x, y
