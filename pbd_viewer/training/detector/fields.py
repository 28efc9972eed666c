"""Random numbers, smooth random fields and small image operations that the synthesis is made of."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Random = np.random.Generator

HEIGHT, WIDTH = 216, 184
"""The size of a stored head: the networks' input and a margin."""
Y, X = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)


def blur(values: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(values.astype(np.float32, copy=False), (0, 0), sigma)


def ramp(values: Array, low: float, high: float) -> Array:
    """0 at `low`, 1 at `high`, and level beyond them."""
    return np.clip((values - np.float32(low)) * np.float32(1 / (high - low)), 0, 1)


def mix(under: Array | float | np.float32, over: Array | float, alpha: Array) -> Array:
    return under + alpha * (over - under)


@cache
def _disc(radius: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))


def grow(values: Array, radius: int) -> Array:
    return cv2.dilate(values.view(np.uint8) if values.dtype == bool else values, _disc(radius))


def shrink(values: Array, radius: int) -> Array:
    return cv2.erode(values.view(np.uint8) if values.dtype == bool else values, _disc(radius))


def depth(mask: Array) -> Array:
    """Each pixel's distance from the outside of the mask."""
    return cv2.distanceTransform((mask > 0.5).astype(np.uint8), cv2.DIST_L2, 3)


def noise(random: Random, grain: float, shape: tuple[int, ...] = (HEIGHT, WIDTH)) -> Array:
    """A smooth field of about unit spread, with features `grain` pixels across."""
    coarse = random.standard_normal((int(shape[0] / grain) + 2, int(shape[1] / grain) + 2), np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def displace(values: Array, by_x: Array, by_y: Array) -> Array:
    return cv2.remap(values, (X - by_x).astype(np.float32), (Y - by_y).astype(np.float32), cv2.INTER_CUBIC)


def point_in(random: Random, mask: Array) -> tuple[float, float]:
    """A random (x, y) where the mask is set; the centre if it is empty."""
    places = np.flatnonzero(mask)
    if not len(places):
        return WIDTH / 2, HEIGHT / 2
    y, x = divmod(int(places[random.integers(len(places))]), WIDTH)
    return float(x), float(y)


def log_uniform(random: Random, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def pick(random: Random, choices: Any) -> Any:
    return choices[random.integers(len(choices))]
