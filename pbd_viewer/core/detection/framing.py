"""From a slice as it comes, with its margins, borders and text, to the head as the networks see it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Picture

from pbd_viewer.core.detection.contours import regions_above
from pbd_viewer.core.detection.furniture import is_furnished, lone_head, without_paper
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.square import grey

ROWS, COLUMNS = 192, 160
"""The size of the networks' input, which the head fills: about 1 mm a pixel."""
BRIGHTEST = 4.0
"""The input is cut off at this multiple of the brain's mean brightness."""

Pixels = NDArray[np.float32]

_ENOUGH_PIXELS = 1024
_THUMBNAIL = 96
_HEAD_WIDTHS = (0.68, 1.0)
"""Width over height. A box outside this range is widened or lengthened, not stretched further."""
_LEAST_HEAD, _WIDEST_HEAD = 0.35, 0.85
"""A head's share of a noisy field of view. A shorter shape is the tip of the scalp, best seen as small."""
_WHOLE_WIDTH = 0.93
_LOOSE = 0.7
"""A frame that holds furniture is given up for one with under this share of its area."""
_SIDES = np.r_[:14, -14:0]
"""The columns that hold scalp, if the head is well framed."""
_CORNER = 14
_CORNERS = np.r_[12 : 12 + _CORNER, -12 - _CORNER : -12]
"""The rows and columns of four patches that lie outside a well-framed head."""
_TIPS = np.r_[2:18:2, -18:-2:2]
_BRIGHT_AIR = 0.5
"""Of the head's mean brightness, in the tips of the frame's corners."""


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


@dataclass(frozen=True, eq=False)
class View:
    """The networks' input, and the frame of the image that it shows."""

    head: Pixels
    frame: Frame
    bright_air: bool = False
    """The air round the head was bright in the image, as paper is and as a negative's is."""


def view_of(image: Image) -> View | None:
    """None for an empty image."""
    step = max(1, max(image.values.shape) // _ENOUGH_PIXELS)
    values = grey(replace(image, values=image.values[::step, ::step]))
    if values.dtype.itemsize > 2:
        # Any unit must fit single precision.
        values = values / (float(np.abs(values).max()) or 1)
    values = np.ascontiguousarray(values, np.float32)
    height, width = image.pixel_shape
    aspect = min(max(width / height, 1 / 8), 8)
    if (found := _framed(values, aspect)) is None:
        return None
    frame, cut = found
    head, tips = standardise(cut), np.ix_(_TIPS, _TIPS)
    bright = _quantiles(head[tips], 0.5)[0] > _BRIGHT_AIR
    if bright and (cleared := without_paper(values, cut[tips])) is not None:
        frame, cut = _framed(cleared, aspect) or found
        head = standardise(cut)
    whole = Frame(
        step * frame.left, step * frame.top, step * frame.right, step * frame.bottom, frame.background
    )
    return View(head, whole, bright)


def _framed(values: Pixels, aspect: float) -> tuple[Frame, Pixels] | None:
    """The head's frame, and what it cuts out."""
    if (frame := find_head(values, aspect)) is None:
        return None
    head = cut_out(values, frame)
    noise = _noise_in_corners(head, frame)
    if noise is None and frame.width > _WHOLE_WIDTH * values.shape[1]:
        noise = _ghosts_at_sides(head, frame)
    inner = None if noise is None else find_head(values, aspect, above=noise)
    if inner and inner.height > _LEAST_HEAD * frame.height and inner.width < _WIDEST_HEAD * frame.width:
        frame, head = inner, cut_out(values, inner)
    if inner := _among_furniture(values, aspect, frame):
        frame, head = inner, cut_out(values, inner)
    return frame, head


def find_head(values: Pixels, pixel_aspect: float = 1.0, above: float = -np.inf) -> Frame | None:
    """Frame the largest bright shape; None for an empty image. `pixel_aspect` is width over height.

    The shape is brighter than the air, and than `above`.
    """
    small, scale = _thumbnail(values, _THUMBNAIL)
    x, y, small = _without_borders(small)
    background, bright = _quantiles(small, 0.04, 0.98)
    if min(small.shape) < 4 or bright <= background:
        return None
    # Noise lifts the air above the darkest pixels, and the corners are air.
    air = min(
        float(np.median(small[[0, 0, -1, -1], [0, -1, 0, -1]])), background + 0.2 * (bright - background)
    )
    regions = regions_above(small, max(above, max(air, background) + 0.1 * (bright - background)))
    if not regions:
        return None
    points = np.concatenate([r.rings[0] for r in regions if r.area >= 0.2 * regions[0].area])
    low, high = (
        (points.min(axis=0) + np.array([x, y])) * scale,
        (points.max(axis=0) + np.array([x, y])) * scale,
    )
    (centre_x, centre_y), (width, height) = (low + high) / 2, (high - low) * 1.02
    width = max(width, height * _HEAD_WIDTHS[0] / pixel_aspect)
    height = max(height, width * pixel_aspect / _HEAD_WIDTHS[1])
    return Frame(
        centre_x - width / 2, centre_y - height / 2, centre_x + width / 2, centre_y + height / 2, background
    )


def _thumbnail(values: Pixels, longest: int) -> tuple[Pixels, NDArray[np.float64]]:
    """Also gives the width and height of its pixels."""
    rows, columns = values.shape
    shrink = max(1.0, max(rows, columns) / longest)
    size = max(2, round(columns / shrink)), max(2, round(rows / shrink))
    small = np.asarray(Picture.fromarray(values).resize(size, Picture.Resampling.BOX))
    return small, np.array([columns / size[0], rows / size[1]])


def _tones(values: Pixels) -> tuple[Pixels, float, float]:
    """From 0 for the air to 1 for the brightest parts. Also gives the air's value, and the span."""
    dark, bright = _quantiles(values, 0.02, 0.99)
    span = bright - dark or 1
    return (values - np.float32(dark)) / np.float32(span), dark, span


def _among_furniture(values: Pixels, aspect: float, frame: Frame) -> Frame | None:
    """The head's own frame, if `frame` has closed round a whole screenshot, slide or hazy photograph."""
    step = 1 + int(frame.width) // _THUMBNAIL
    left, top = max(int(frame.left), 0), max(int(frame.top), 0)
    framed = values[top : int(frame.bottom) + 1 : step, left : int(frame.right) + 1 : step]
    if min(framed.shape) < 16 or not is_furnished(_tones(framed)[0]):
        return None
    small, scale = _thumbnail(values, 2 * _THUMBNAIL)
    tones, dark, span = _tones(small)
    if (found := lone_head(tones)) is None:
        return None
    box, level = found
    (left, top), (right, bottom) = np.maximum(box * scale, 0).astype(int).tolist()
    inner = find_head(np.ascontiguousarray(values[top:bottom, left:right]), aspect, dark + level * span)
    if inner is None or inner.width * inner.height > _LOOSE * frame.width * frame.height:
        return None
    return Frame(inner.left + left, inner.top + top, inner.right + left, inner.bottom + top, inner.background)


def _noise_in_corners(head: Pixels, frame: Frame) -> float | None:
    """The top of the noise, if the frame has closed round a noisy field of view instead of the head."""
    corners = head[np.ix_(_CORNERS, _CORNERS)].reshape(2, _CORNER, 2, _CORNER) - frame.background
    levels = corners.mean(axis=(1, 3))
    grain = np.abs(np.diff(corners, axis=3)).mean(axis=(1, 3))
    (bright,) = _quantiles(head[::4, ::4], 0.99)
    span = bright - frame.background
    if levels.min() > 0.05 * span and levels.max() < 0.4 * span and (grain > 0.1 * levels).all():
        return frame.background + float(levels.max()) + 0.15 * span
    return None


def _ghosts_at_sides(head: Pixels, frame: Frame) -> float | None:
    """The top of the ghosts, if the frame has closed round the dim band that movement lays across the air."""
    (bright,), (sides,) = _quantiles(head[::4, ::4], 0.98), _quantiles(head[::2, _SIDES], 0.95)
    top = frame.background + 0.27 * (bright - frame.background)
    return top if sides < top else None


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
    rows, columns = head.shape
    (background,) = _quantiles(head[::2, ::2], 0.03)
    middle = float(head[rows // 4 : -rows // 5, columns // 5 : -columns // 5].mean()) - background
    return np.clip((head - np.float32(background)) / np.float32(middle if middle > 0 else 1), 0, BRIGHTEST)


def _quantiles(values: Pixels, *shares: float) -> list[float]:
    ordered = np.sort(values, axis=None)
    return [float(ordered[int(share * (ordered.size - 1))]) for share in shares]


def _without_borders(small: Pixels) -> tuple[int, int, Pixels]:
    """Peel off flat margins and bright frames; also gives the x and y of what is left."""
    dark, bright = _quantiles(small, 0.01, 0.995)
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
