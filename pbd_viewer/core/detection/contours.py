"""The regions of a map that lie above a level, as polygons."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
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


def regions_above(values: NDArray[Any], level: float) -> Iterator[Region]:
    """The connected regions above `level`, largest first, traced to a fraction of a pixel."""
    # `contourpy.contour_generator` spends longer on checking a small map than the tracing takes.
    generator = SerialContourGenerator(
        *_grid(*values.shape),
        np.pad(values, 1, "edge").astype(np.float64),
        None,  # type: ignore[arg-type]
        corner_mask=True,
        line_type=LineType.Separate,
        fill_type=FillType.ChunkCombinedOffsetOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    filled: Any = generator.filled(level, np.inf)
    (points,), (starts,), (outer,) = filled
    if points is None:
        return
    # Noise has hundreds of regions, of which a caller seldom reads more than the first few.
    areas = _areas(points, starts[:-1])[outer[:-1]]
    for index in np.argsort(-areas, kind="stable"):
        spans = pairwise(starts[outer[index] : outer[index + 1] + 1])
        yield Region(tuple(points[start:stop] for start, stop in spans), float(areas[index]))


def area_within(ring: NDArray[np.float64]) -> float:
    """Of a polygon of (x, y), whose first point may be repeated at its end."""
    return float(_areas(np.concatenate([ring, ring[:1]]), np.array([0]))[0])


def _areas(points: NDArray[np.float64], starts: NDArray[np.integer]) -> NDArray[np.float64]:
    """Of closed rings that follow each other, by the shoelace formula."""
    x, y = points.T
    terms = np.append(x[:-1] * y[1:] - x[1:] * y[:-1], 0)
    terms[starts[1:] - 1] = 0
    return np.abs(np.add.reduceat(terms, starts)) / 2


@lru_cache(maxsize=32)
def _grid(rows: int, columns: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The x and y of the pixels' centres, and of the map's edges so that a region can reach them."""
    x, y = np.meshgrid(*(np.clip(np.arange(-0.5, size + 1), 0, size) for size in (columns, rows)))
    return x, y
