"""From a slice as it comes, with its margins, borders and text, to the head as the networks see it."""

from dataclasses import dataclass, replace

import numpy as np

from pbd_viewer.core.detection.framing import (
    HEAD_WIDTHS,
    THUMBNAIL,
    Frame,
    Pixels,
    cut_out,
    find_head,
    quantiles,
    standardise,
    thumbnail,
)
from pbd_viewer.core.detection.furniture import is_furnished, lone_head, tallest_other_head, without_paper
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.square import grey

_ENOUGH_PIXELS = 1024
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


@dataclass(frozen=True, eq=False)
class View:
    """The networks' input, and the frame of the image that it shows."""

    head: Pixels
    frame: Frame
    bright_air: bool = False
    """The air round the head was bright in the image, as paper is and as a negative's is."""
    other_head: float = 0.0
    """The height of the tallest head that the frame leaves out, over the frame's."""


def view_of(image: Image) -> View | None:
    """None for an empty image."""
    step = max(1, max(image.values.shape) // _ENOUGH_PIXELS)
    values = grey(replace(image, values=image.values[::step, ::step]))
    if values.dtype.itemsize > 2:
        # Any unit must fit single precision.
        values = values / (float(np.abs(values).max()) or 1)
    values = _without_padding(np.ascontiguousarray(values, np.float32))
    height, width = image.pixel_shape
    aspect = min(max(width / height, 1 / 8), 8)
    if (found := _framed(values, aspect)) is None:
        return None
    frame, cut = found
    head, tips = standardise(cut), np.ix_(_TIPS, _TIPS)
    bright = quantiles(head[tips], 0.5)[0] > _BRIGHT_AIR
    if bright and (cleared := without_paper(values, cut[tips])) is not None:
        frame, cut = _framed(cleared, aspect) or found
        head = standardise(cut)
    whole = Frame(
        step * frame.left, step * frame.top, step * frame.right, step * frame.bottom, frame.background
    )
    return View(head, whole, bright, _other_head(values, frame))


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


def _tones(values: Pixels) -> tuple[Pixels, float, float]:
    """From 0 for the air to 1 for the brightest parts. Also gives the air's value, and the span."""
    dark, bright = quantiles(values, 0.02, 0.99)
    span = bright - dark or 1
    return (values - np.float32(dark)) / np.float32(span), dark, span


def _among_furniture(values: Pixels, aspect: float, frame: Frame) -> Frame | None:
    """The head's own frame, if `frame` has closed round a whole screenshot, slide or hazy photograph."""
    step = 1 + int(frame.width) // THUMBNAIL
    framed = values[frame.pixels][::step, ::step]
    # Lettering beside a head makes its frame as wide as frames can be.
    widened = frame.width * aspect > 0.99 * HEAD_WIDTHS[1] * frame.height
    if min(framed.shape) < 16 or not (widened or is_furnished(_tones(framed)[0])):
        return None
    small, scale = thumbnail(values, 2 * THUMBNAIL)
    tones, dark, span = _tones(small)
    if (found := lone_head(tones)) is None:
        return None
    box, level = found
    (left, top), (right, bottom) = np.maximum(box * scale, 0).astype(int).tolist()
    inner = find_head(np.ascontiguousarray(values[top:bottom, left:right]), aspect, dark + level * span)
    if inner is None or inner.width * inner.height > _LOOSE * frame.width * frame.height:
        return None
    return Frame(inner.left + left, inner.top + top, inner.right + left, inner.bottom + top, inner.background)


def _other_head(values: Pixels, frame: Frame) -> float:
    step = 1 + max(values.shape) // THUMBNAIL
    lit = _tones(values[::step, ::step])[0] > 0.12
    lit[tuple(slice(span.start // step, span.stop // step + 1) for span in frame.pixels)] = False
    if lit.sum() * step**2 < 0.02 * frame.width * frame.height:
        return 0.0
    small, scale = thumbnail(values, 2 * THUMBNAIL)
    return tallest_other_head(
        _tones(small)[0], [[frame.left, frame.top], [frame.right, frame.bottom]] / scale
    )


def _without_padding(values: Pixels) -> Pixels:
    """Scanners fill what lies outside the field of view with one negative value, far below the air."""
    lowest = values.min()
    if lowest >= 0 or not (rest := values[values > lowest]).size:
        return values
    air, tenth, bright = quantiles(rest, 0, 0.1, 0.99)
    # Without air of its own, the rest is a head, and the lowest value is its air.
    padded = tenth - air < 0.08 * (bright - air) < air - lowest
    return np.maximum(values, np.float32(air)) if padded else values


def _noise_in_corners(head: Pixels, frame: Frame) -> float | None:
    """The top of the noise, if the frame has closed round a noisy field of view instead of the head."""
    corners = head[np.ix_(_CORNERS, _CORNERS)].reshape(2, _CORNER, 2, _CORNER) - frame.background
    levels = corners.mean(axis=(1, 3))
    grain = np.abs(np.diff(corners, axis=3)).mean(axis=(1, 3))
    (bright,) = quantiles(head[::4, ::4], 0.99)
    span = bright - frame.background
    if levels.min() > 0.05 * span and levels.max() < 0.4 * span and (grain > 0.1 * levels).all():
        return frame.background + float(levels.max()) + 0.15 * span
    return None


def _ghosts_at_sides(head: Pixels, frame: Frame) -> float | None:
    """The top of the ghosts, if the frame has closed round the dim band that movement lays across the air."""
    (bright,), (sides,) = quantiles(head[::4, ::4], 0.98), quantiles(head[::2, _SIDES], 0.95)
    top = frame.background + 0.27 * (bright - frame.background)
    return top if sides < top else None
