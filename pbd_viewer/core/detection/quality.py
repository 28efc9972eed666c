"""Flaws under which a lesion would not show, so that finding none means nothing."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pbd_viewer.core.detection.framing import middle_of, quantiles
from pbd_viewer.core.detection.view import View
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.square import grey

_MEDIAN_OF_NORMAL = 0.6745
"""The median size of a standard normal variable."""


def _white_share(image: Image, view: View) -> float:
    """From the stored values: resampling would ripple the flat white."""
    step = 1 + int(view.frame.height) // 128
    head = grey(replace(image, values=image.values[view.frame.pixels][::step, ::step]))
    dark, white = float(head.min()), float(head.max())
    return float((middle_of(head) >= dark + 0.98 * (white - dark)).mean())


def _black_share(image: Image, view: View) -> float:
    return float((middle_of(view.head) < 0.1).mean())


def _noise(image: Image, view: View) -> float:
    """Its standard deviation over the brain's mean, from the finest diagonal Haar details (Donoho's rule)."""
    middle = middle_of(view.head)
    details = np.diff(np.diff(middle, axis=0)[::2], axis=1)[:, ::2] / 2
    return quantiles(np.abs(details), 0.5)[0] / _MEDIAN_OF_NORMAL


def _blur(image: Image, view: View) -> float:
    """In how many pixels the head's steepest edges would rise from black to its brightest."""
    rows = view.head[::3]
    (bright,), (steep,) = quantiles(rows, 0.98), quantiles(np.abs(rows[:, 2:] - rows[:, :-2]) / 2, 0.98)
    return bright / max(steep, 1e-6)


FLAWS: dict[str, tuple[Callable[[Image, View], float], float]] = {
    "So much of the brain is pure white that a lesion could hide in it.": (_white_share, 0.4),
    "So much of the brain is black that a lesion could hide in it.": (_black_share, 0.4),
    "This slice is so noisy that a lesion could hide in it.": (_noise, 0.18),
    "This slice is so blurred that a lesion could hide in it.": (_blur, 11),
}
"""Each reason to decline, with its measure and a limit that hardly any good slice passes."""


def flaw_of(image: Image, view: View) -> str | None:
    return next((reason for reason, (measure, limit) in FLAWS.items() if measure(image, view) > limit), None)
