"""Widened sulci and ventricles, judged from the share of fluid inside the skull."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

FINDING = (
    "The sulci and ventricles are wider than in the healthy adults measured, as in atrophy or hydrocephalus. "
    "Age matters: they widen with normal ageing, and the model does not know the age."
)
_HEIGHTS = (0.57, 0.88)
"""From the lateral ventricles to the upper sulci. Lower slices hold cisterns, higher ones little brain."""
_FEWEST_SLICES = 3
_FEWEST_ROWS, _FULL_ROWS, _BLUR = 90, 200, 220
"""From four heads and the phantom, shrunk step by step: the share rises with the area of a pixel."""


@dataclass(frozen=True)
class FluidLimits:
    """The shares of fluid from which atrophy is reported. One slice varies more than a series' median."""

    one_slice: float
    series: float


def is_telling(height: float | None) -> bool:
    """Whether a slice lies where its share of fluid speaks of atrophy."""
    return height is not None and _HEIGHTS[0] <= height <= _HEIGHTS[1]


def at_full_resolution(share: float | None, head_rows: float) -> float | None:
    """Coarse pixels blur thin sulci into wide ones. None if they are too coarse to correct for that."""
    if share is None or head_rows < _FEWEST_ROWS:
        return None
    return float(max(share - _BLUR * max(head_rows**-2 - _FULL_ROWS**-2, 0), 0))


def shows_atrophy(shares: Sequence[float | None], limits: FluidLimits) -> bool:
    """From the telling slices. None stands for one that is not T2; if most are not, the rest are mistakes."""
    fluids = [share for share in shares if share is not None]
    if 2 * len(fluids) <= len(shares):
        return False
    return median(fluids) >= (limits.series if len(fluids) >= _FEWEST_SLICES else limits.one_slice)
