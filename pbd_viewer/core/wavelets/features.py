"""The numbers that describe subbands, under whatever settings they are being viewed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.wavelets.decomposition import Decomposition
from pbd_viewer.core.wavelets.entropy import (
    BINS,
    entropy_name,
    histogram,
    histograms,
    shannon_entropy,
    tsallis_entropy,
)
from pbd_viewer.core.wavelets.subbands import NAMED_LEVELS, Subband, dwt_subbands, packet_subbands


@dataclass(frozen=True, eq=False)
class Features:
    """One entropy for each subband."""

    names: tuple[str, ...]
    values: NDArray[np.float64]
    unit: str
    settings: str
    """A sentence on the transform and settings that these features belong to."""
    ceiling: float
    """The entropy of a flat histogram, which no value exceeds."""

    def table(self) -> list[tuple[object, ...]]:
        """A header, then a row for each feature."""
        return [("Feature", self.unit), *zip(self.names, self.values.tolist(), strict=True)]


@dataclass(frozen=True, eq=False)
class SubbandSummary:
    subband: Subband
    shape: tuple[int, int]
    counts: NDArray[np.intp]
    low: float
    high: float
    energy_share: float
    """Its share of the energy of all subbands of its transform."""
    shannon: float
    tsallis: float
    q: float


def feature_subbands(decomposition: Decomposition, *, packet: bool) -> tuple[Subband, ...]:
    """The subbands of the WPT or the DWT that give features."""
    if packet:
        return packet_subbands(min(decomposition.packet_level, NAMED_LEVELS))
    return dwt_subbands(decomposition.transform.level)


def entropy_features(decomposition: Decomposition, subbands: tuple[Subband, ...], q: float) -> Features:
    """With the default transform, `packet_subbands(2)` and q, these are the main paper's 16 features."""
    level, packet = subbands[0].level, subbands[0].packet
    if packet:
        by_place = _packet_counts(decomposition, level)
        counts = by_place[[subband.row for subband in subbands], [subband.column for subband in subbands]]
    else:
        counts = np.array([_counts(decomposition, subband) for subband in subbands])
    cut = f" at level {level}" if level < decomposition.transform.level else ""
    return Features(
        tuple(subband.name for subband in subbands),
        tsallis_entropy(counts, q),
        entropy_name(q),
        f"{len(subbands)} {'WPT' if packet else 'DWT'} subbands{cut} of {decomposition.transform.words}.",
        float(tsallis_entropy(np.ones(BINS), q)),
    )


def summarise(decomposition: Decomposition, subband: Subband, q: float) -> SubbandSummary:
    coefficients, counts = decomposition.coefficients(subband), _counts(decomposition, subband)
    if subband.packet:
        total: float = np.square(decomposition.grids[subband.level]).sum()
    else:
        level = subband.level if subband.is_approximation else decomposition.transform.level
        total = sum(np.square(decomposition.coefficients(each)).sum() for each in dwt_subbands(level))
    return SubbandSummary(
        subband,
        decomposition.shape(subband.level),
        counts,
        float(coefficients.min()),
        float(coefficients.max()),
        float(np.square(coefficients).sum() / (total or 1.0)),
        float(shannon_entropy(counts)),
        float(tsallis_entropy(counts, q)),
        q,
    )


def _packet_counts(decomposition: Decomposition, level: int) -> NDArray[np.intp]:
    """The histograms of a level's grid, counted a row of subbands at a time, which fits the cache."""
    rows = decomposition.grids[level].transpose(0, 2, 1, 3)
    return np.array([histograms(row, decomposition.peak) for row in rows])


def _counts(decomposition: Decomposition, subband: Subband) -> NDArray[np.intp]:
    return histogram(decomposition.coefficients(subband), decomposition.peak)
