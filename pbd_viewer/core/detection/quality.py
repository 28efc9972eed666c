"""Flaws under which a lesion would not show, so that finding none means nothing."""

from collections.abc import Callable

import numpy as np

from pbd_viewer.core.detection.framing import Pixels, middle_of, quantiles
from pbd_viewer.core.detection.survey import halved

_MEDIAN_OF_NORMAL = 0.6745
"""The median size of a standard normal variable."""


def _white_share(head: Pixels) -> float:
    """Halving evens out grain, and the quantile passes over lettering that is whiter still."""
    small = halved(head)
    return float((middle_of(small) >= 0.98 * quantiles(small, 0.97)[0]).mean())


def _black_share(head: Pixels) -> float:
    return float((middle_of(head) < 0.1).mean())


def _noise(head: Pixels) -> float:
    """Its standard deviation over the brain's mean, from the finest diagonal Haar details (Donoho's rule)."""
    details = np.diff(np.diff(middle_of(head), axis=0)[::2], axis=1)[:, ::2] / 2
    return quantiles(np.abs(details), 0.5)[0] / _MEDIAN_OF_NORMAL


def _blur(head: Pixels) -> float:
    """In how many pixels the steepest edges would rise from black to white, in the worse direction."""
    slopes = (np.abs(lines[:, 2:] - lines[:, :-2]) / 2 for lines in (head[::3], head.T[::3]))
    steep = min(quantiles(each, 0.98)[0] for each in slopes)
    return quantiles(head[::3], 0.98)[0] / max(steep, 1e-6)


FLAWS: dict[str, tuple[Callable[[Pixels], float], float]] = {
    "So much of the brain is flat white that a lesion could hide in it.": (_white_share, 0.35),
    "So much of the brain is black that a lesion could hide in it.": (_black_share, 0.4),
    "The image is so noisy that a lesion could hide in it.": (_noise, 0.18),
    "The image is so blurred that a lesion could hide in it.": (_blur, 12),
}
"""Each reason to decline, with its measure and a limit that hardly any good slice passes."""


def flaw_of(head: Pixels) -> str | None:
    return next((reason for reason, (measure, limit) in FLAWS.items() if measure(head) > limit), None)
