"""From the lesion maps to a slice's score, and from the slices' scores to a series' score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

PEAK_CELLS = (16, 4)
"""How many of the highest cells speak for the map of masses, and for that of plaques. A cell is 2 × 2 mm."""

_SUREST = 1e-4
_LONGEST_RUN = 8
_THICK_SLICES = 36
"""So many slices of 4 mm cover a brain. A longer series has thinner ones."""
_SCATTERED = (0.05, 0.15)
"""The ranks, as shares of the series, of the slices that speak for scattered lesions."""


def logistic(log_odds: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def logit(probability: Any) -> Any:
    probability = np.clip(probability, _SUREST, 1 - _SUREST)
    return np.log(probability / (1 - probability))


def peaks(maps: NDArray[np.float32]) -> NDArray[np.float64]:
    """The mean of the highest logits of each of the two maps."""
    pairs = zip(maps, PEAK_CELLS, strict=True)
    return np.array(
        [np.partition(one, -cells, axis=None)[-cells:].mean() for one, cells in pairs], np.float64
    )


@dataclass(frozen=True)
class Calibration:
    """Platt's scaling: for each peak, the slope and the offset that give its log-odds."""

    mass: tuple[float, float]
    plaque: tuple[float, float]
    plaque_on_t2: tuple[float, float]
    """On T2 a speck of fluid looks like a plaque, so the same peak says less."""
    mass_on_t2: tuple[float, float] | None = None
    """On T2 a lesion hides among bright fluid, so the same peak says more. A stored model may lack this."""

    def scores(self, peak_logits: NDArray[np.float64], t2: float) -> NDArray[np.float64]:
        """Of a mass and of a plaque. `t2` is the probability that the slice is T2."""
        on_t2 = np.array([self.mass_on_t2 or self.mass, self.plaque_on_t2])
        slopes, offsets = (t2 * on_t2 + (1 - t2) * np.array([self.mass, self.plaque])).T
        return logistic(peak_logits * slopes + offsets)


def series_score(scores: Sequence[float]) -> float:
    """Combine the scores of the assessed slices, in their order.

    Every slice is one more chance of a false alarm, so the highest score alone would flag any long series.
    The series gets the better of two cases. A run of neighbours (a mass) counts as its weakest slice, less
    the log-odds that the series' length costs, which the run shares. Thin neighbours repeat each other's
    mistakes, so they share it only as the thick slices that they add up to. Scattered lesions (plaques) must
    show on about a tenth of the slices, however many there are.
    """
    odds, count = logit(np.array(scores)), len(scores)
    if count == 1:
        return scores[0]
    thinness = max(1, count / _THICK_SLICES)
    cases, weakest = [], odds
    for length in range(1, min(count, round(_LONGEST_RUN * thinness)) + 1):
        together = min(length, thinness)
        cases.append(weakest.max() - np.log(count / together) / (length / together))
        weakest = np.minimum(weakest[:-1], weakest[1:])
    first = max(1, round(_SCATTERED[0] * count))
    cases.append(np.sort(odds)[::-1][first : max(first + 2, round(_SCATTERED[1] * count))].mean())
    return float(logistic(max(cases)))
