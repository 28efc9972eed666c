"""The flat things round a slice: the furniture of a screenshot or a slide, haze on film, and paper."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.detection.contours import Region, regions_above

Tones = NDArray[np.float32]
"""From 0 for the air to 1 for the brightest parts."""
Corners = NDArray[np.float64]
"""The x and y of a box's top left, and of its bottom right."""

_LEVELS = (0.07, 0.15, 0.25, 0.35)
"""The lowest that parts the head from what surrounds it is taken."""
_HAZY, _PAINTED = 0.015, 0.002
"""The most that neighbouring pixels differ by, in haze and in a drawn surface."""
_FURNISHED = 0.04
_PAPER = 0.06
"""How far compression moves its tone, as a share of the picture's range."""
_OVAL_FILLING = (0.68, 0.87)
"""The share of its box that a head fills. An ellipse fills 0.79."""
_OVAL_WIDTHS = (0.6, 1.1)
_LEAST_HEAD = 0.3
"""Of the picture's shorter side. A shorter oval may be the tip of the scalp."""
_RIVAL = 0.15
"""Of the head's area. Smaller pictures are thumbnails."""
_THUMBNAIL = 0.15
"""Of the head's height. A smaller oval may be a letter."""
_MARGIN = 0.1
"""Room for a scalp that is too faint to belong to the oval."""


def is_furnished(tones: Tones) -> bool:
    """Whether much of the picture's rim is lit and yet flat, as neither air nor scalp is."""
    furniture = _is_furniture(tones, _HAZY)
    rows, columns = (size // 8 for size in furniture.shape)
    furniture[rows:-rows, columns:-columns] = False
    return bool(furniture.mean() > _FURNISHED)


def lone_head(tones: Tones) -> tuple[Corners, float] | None:
    """The box round the largest oval, and the tone that outlines it.

    None if there is no oval, or if another picture might matter as much.
    """
    for level in _LEVELS:
        if head := next(_ovals(tones, level, _LEAST_HEAD * min(tones.shape)), None):
            low, high = _corners(head)
            box = np.array([low - _MARGIN * (high - low), high + _MARGIN * (high - low)])
            return None if _rest(tones, level, box) > _RIVAL * head.area else (box, level)
    return None


def tallest_other_head(tones: Tones, frame: Corners) -> float:
    """The height of the tallest oval outside the frame, over the frame's."""
    height = frame[1, 1] - frame[0, 1]
    boxes = (_corners(oval) for level in _LEVELS[:2] for oval in _ovals(tones, level, _THUMBNAIL * height))
    apart = (high[1] - low[1] for low, high in boxes if (high < frame[0]).any() or (low > frame[1]).any())
    return float(max(apart, default=0) / height)


def without_paper(values: NDArray[np.float32], samples: NDArray[np.float32]) -> NDArray[np.float32] | None:
    """A cut-out head with dark air in place of its paper. None unless `samples` of that are of one tone."""
    tone, tolerance = np.median(samples), _PAPER * np.ptp(values)
    if np.mean(np.abs(samples - tone) < tolerance) < 0.7:
        return None
    toned = np.abs(values - tone) < tolerance
    paper = np.zeros_like(toned)
    # What can be reached in a straight line from an edge; a saturated lesion cannot.
    for turns in range(4):
        np.rot90(paper, turns)[:] |= np.logical_and.accumulate(np.rot90(toned, turns))
    # The outline's pixels are part paper.
    for turns in [*range(4)] * (1 + max(values.shape) // 300):
        np.rot90(paper, turns)[1:] |= np.rot90(paper, turns)[:-1]
    return np.where(paper, values.min(), values)


def _rest(tones: Tones, level: float, box: Corners) -> float:
    """The area of the largest other picture: what is lit, and neither furniture nor lettering."""
    (left, top), (right, bottom) = np.maximum(box, 0).astype(int)
    counts, edges = np.histogram(tones.clip(0, 1)[:-1, :-1][_is_furniture(tones, _PAINTED)], 64, (0, 1))
    pictured = tones > level
    for tone in edges[:-1][counts > 0.02 * tones.size]:
        pictured &= np.abs(tones.clip(0, 1) - tone - 1 / 128) > 1 / 64
    pictured[top:bottom, left:right] = False
    rows, columns = (size // 4 for size in tones.shape)
    solid = pictured[: 4 * rows, : 4 * columns].reshape(rows, 4, columns, 4).mean(axis=(1, 3))
    return 16 * max((region.area for region in regions_above(solid, 0.7)), default=0)


def _is_furniture(tones: Tones, step: float) -> NDArray[np.bool_]:
    own = tones[:-1, :-1]
    return (own > _LEVELS[0]) & (np.abs(own - tones[1:, :-1]) + np.abs(own - tones[:-1, 1:]) < step)


def _corners(region: Region) -> Corners:
    return np.array([region.rings[0].min(axis=0), region.rings[0].max(axis=0)])


def _ovals(tones: Tones, level: float, least_height: float) -> Iterator[Region]:
    """Largest first. What reaches the picture's edge may be haze or furniture that a head has joined."""
    for region in regions_above(tones, level):
        if region.area < _OVAL_WIDTHS[0] * _OVAL_FILLING[0] * least_height**2:
            return
        low, high = _corners(region)
        width, height = high - low
        if (
            height > least_height
            and low.min() > 0
            and (high < tones.shape[::-1]).all()
            and _OVAL_WIDTHS[0] < width / height < _OVAL_WIDTHS[1]
            and _OVAL_FILLING[0] < region.area / (width * height) < _OVAL_FILLING[1]
        ):
            yield region
