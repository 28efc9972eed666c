"""The box round a head, and the head cut out of it at the networks' size and brightness."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Picture

from pbd_viewer.core.detection.contours import regions_above

ROWS, COLUMNS = 192, 160
"""The size of the networks' input, which the head fills: about 1 mm a pixel."""
BRIGHTEST = 4.0
"""The input is cut off at this multiple of the brain's mean brightness."""

Pixels = NDArray[np.float32]

THUMBNAIL = 96
HEAD_WIDTHS = (0.68, 1.0)
"""Width over height. A box outside this range is widened or lengthened, not stretched further."""


@dataclass(frozen=True, slots=True)
class Frame:
    """The box round the head, in the image's pixels. It may reach beyond the image."""

    left: float
    top: float
    right: float
    bottom: float
    background: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def pixels(self) -> tuple[slice, slice]:
        """The image's rows and columns within it."""
        left, top, right, bottom = (
            max(int(edge), 0) for edge in (self.left, self.top, self.right, self.bottom)
        )
        return slice(top, bottom + 1), slice(left, right + 1)


def find_head(values: Pixels, pixel_aspect: float = 1.0, above: float = -np.inf) -> Frame | None:
    """Frame the largest bright shape; None for an empty image. `pixel_aspect` is width over height.

    The shape is brighter than the air, and than `above`.
    """
    small, scale = thumbnail(values, THUMBNAIL)
    x, y, small = _without_borders(small)
    background, bright = quantiles(small, 0.04, 0.98)
    if min(small.shape) < 4 or bright <= background:
        return None
    # Noise lifts the air above the darkest pixels, and the corners are air.
    air = min(
        float(np.median(small[[0, 0, -1, -1], [0, -1, 0, -1]])), background + 0.2 * (bright - background)
    )
    regions = regions_above(small, max(above, max(air, background) + 0.1 * (bright - background)))
    if (largest := next(regions, None)) is None:
        return None
    parts = [largest, *takewhile(lambda region: region.area >= 0.2 * largest.area, regions)]
    points = np.concatenate([part.rings[0] for part in parts])
    low, high = (
        (points.min(axis=0) + np.array([x, y])) * scale,
        (points.max(axis=0) + np.array([x, y])) * scale,
    )
    (centre_x, centre_y), (width, height) = (low + high) / 2, (high - low) * 1.02
    width = max(width, height * HEAD_WIDTHS[0] / pixel_aspect)
    height = max(height, width * pixel_aspect / HEAD_WIDTHS[1])
    return Frame(
        centre_x - width / 2, centre_y - height / 2, centre_x + width / 2, centre_y + height / 2, background
    )


def thumbnail(values: Pixels, longest: int) -> tuple[Pixels, NDArray[np.float64]]:
    """Also gives the width and height of its pixels."""
    rows, columns = values.shape
    shrink = max(1.0, max(rows, columns) / longest)
    size = max(2, round(columns / shrink)), max(2, round(rows / shrink))
    small = np.asarray(Picture.fromarray(values).resize(size, Picture.Resampling.BOX))
    return small, np.array([columns / size[0], rows / size[1]])


def cut_out(values: Pixels, frame: Frame, rows: int = ROWS, columns: int = COLUMNS) -> Pixels:
    """Resample the frame. What lies beyond the image is background."""
    left, top = int(np.floor(frame.left)), int(np.floor(frame.top))
    canvas = np.full(
        (int(np.ceil(frame.bottom)) - top, int(np.ceil(frame.right)) - left), frame.background, np.float32
    )
    inside = values[max(top, 0) : top + canvas.shape[0], max(left, 0) : left + canvas.shape[1]]
    y, x = max(-top, 0), max(-left, 0)
    canvas[y : y + inside.shape[0], x : x + inside.shape[1]] = inside
    box = frame.left - left, frame.top - top, frame.right - left, frame.bottom - top
    return np.asarray(Picture.fromarray(canvas).resize((columns, rows), Picture.Resampling.BICUBIC, box))


def standardise(head: Pixels) -> Pixels:
    """Put the background at 0 and the mean of the head's middle at 1, whatever the scanner's units."""
    (background,) = quantiles(head[::2, ::2], 0.03)
    middle = float(middle_of(head).mean()) - background
    return np.clip((head - np.float32(background)) / np.float32(middle if middle > 0 else 1), 0, BRIGHTEST)


def middle_of(head: NDArray[Any]) -> NDArray[Any]:
    """The part of a framed head that is brain, and no scalp."""
    rows, columns = head.shape
    return head[rows // 4 : -rows // 5, columns // 5 : -columns // 5]


def quantiles(values: Pixels, *shares: float) -> list[float]:
    ordered = np.sort(values, axis=None)
    return [float(ordered[int(share * (ordered.size - 1))]) for share in shares]


def _without_borders(small: Pixels) -> tuple[int, int, Pixels]:
    """Peel off flat margins and bright frames; also gives the x and y of what is left."""
    dark, bright = quantiles(small, 0.01, 0.995)
    x = y = 0
    for _ in range(3):
        before = small.shape
        top, bottom = _content(small, dark, bright - dark)
        left, right = _content(small[top:bottom].T, dark, bright - dark)
        x, y, small = x + left, y + top, small[top:bottom, left:right]
        if small.shape == before:
            break
    return x, y, small


def _content(lines: NDArray[Any], dark: float, span: float) -> tuple[int, int]:
    """The range of the lines that are neither flat nor mostly one bright tone, as a captioned border is."""
    ordered = np.sort(lines, axis=1)
    last = lines.shape[1] - 1
    lowest, low, middle, high, highest = (ordered[:, round(s * last)] for s in (0, 0.12, 0.5, 0.88, 1))
    flat = highest - lowest <= 0.03 * span
    ruled = (high - low <= 0.04 * span) & (middle > dark + 0.1 * span)
    paper = (low > dark + 0.3 * span) & (high > dark + 0.9 * span)
    kept = np.flatnonzero(~(flat | ruled | paper))
    return (int(kept[0]), int(kept[-1]) + 1) if len(kept) >= 4 else (0, len(lines))
