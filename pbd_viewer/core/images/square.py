"""The grey, square input of the papers' methods, and the resizing that makes it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.images.cache import Cache
from pbd_viewer.core.images.image import Image

_squares = Cache(2**23)


def grey(image: Image) -> NDArray[Any]:
    """The values with bright high, whichever way the file stores them."""
    if not image.inverted:
        return image.values
    values = image.values.astype(np.float64)
    return values.max() - values


@lru_cache(maxsize=16)
def _taps(length: int, size: int) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The inputs and weights of each output of a triangle filter, widened against aliasing when shrinking."""
    reach = max(length / size, 1)
    centres = (np.arange(size) + 0.5) * (length / size) - 0.5
    inputs = np.floor(centres - reach).astype(np.intp) + 1 + np.arange(int(np.ceil(2 * reach)))[:, None]
    weights = np.maximum(1 - np.abs(inputs - centres) / reach, 0) * ((inputs >= 0) & (inputs < length))
    return inputs.clip(0, length - 1), weights / weights.sum(axis=0)


def resize(values: NDArray[Any], rows: int, columns: int) -> NDArray[np.float64]:
    """Bilinear, in double precision: Pillow's single precision would move values across histogram bins."""
    for size in (rows, columns):
        if size != len(values):
            inputs, weights = _taps(len(values), size)
            values = np.einsum("ts,ts...->s...", weights, values[inputs])
        values = np.ascontiguousarray(values.swapaxes(0, 1))
    return values.astype(np.float64, copy=False)


@dataclass(frozen=True, slots=True)
class Placement:
    """Where the displayed image lies in its square."""

    left: int
    top: int
    width: int
    height: int


def square_placement(image: Image, size: int = 256) -> Placement:
    """The image in its true proportions, as large as fits and centred."""
    rows, columns = image.values.shape
    tall, wide = rows * image.pixel_shape[0], columns * image.pixel_shape[1]
    height, width = (max(round(size * side / max(tall, wide)), 1) for side in (tall, wide))
    return Placement((size - width) // 2, (size - height) // 2, width, height)


def _unrounded(values: NDArray[Any]) -> NDArray[Any]:
    """Whole numbers times a constant, as they were before single precision rounded them; else the values.

    That rounding would move wavelet coefficients across the edges of their histogram's bins.
    """
    levels = np.unique(values).astype(np.float64)
    gaps, rounding = np.diff(levels), 2.0**-22 * np.abs(levels).max()
    if len(gaps) < 2 or gaps.min() < 16 * rounding:
        return values
    smallest = gaps[gaps < gaps.min() + 2 * rounding].mean()
    # A palette can leave out grey levels, so that even the smallest gap is several steps.
    for steps in range(1, 9):
        step = np.ptp(levels) / np.rint(gaps * steps / smallest).sum()
        whole = np.rint((levels - levels[0]) / step)
        if step > 16 * rounding and np.abs(levels[0] + step * whole - levels).max() <= rounding:
            return levels[0] + step * np.rint((values - levels[0]) / step)
    return values


def analysis_square(image: Image, size: int = 256) -> NDArray[np.float64]:
    """Grey, in proportion, padded with its darkest value. An image of that size already is left as it is."""
    if image.values.flags.writeable or not image.values.flags.owndata:
        return _square(image, size)
    # An image from a file cannot change, and the wavelets and every model ask for its square.
    weight = image.samples.nbytes + 8 * size**2
    return _squares.fetch((image, size), lambda: _square(image, size), lambda _: weight).copy()


def _square(image: Image, size: int) -> NDArray[np.float64]:
    place = square_placement(image, size)
    values = _unrounded(grey(image)) if image.values.dtype == np.float32 else grey(image)
    square = np.full((size, size), values.min(), np.float64)
    inside = square[place.top : place.top + place.height, place.left : place.left + place.width]
    inside[:] = resize(values, place.height, place.width)
    # Rounding must not give a flat image a texture, which entropies would take at face value.
    return square.clip(float(values.min()), float(values.max()), out=square)
