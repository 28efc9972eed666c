"""Histograms of wavelet coefficients, and their entropies."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.wavelets.settings import DEFAULT_Q

BINS = 256
# About a hundred roundings of a float64, and still far below the step of a 32-bit image.
_ROUNDING = 2.0**-45


def histogram(coefficients: NDArray[Any], magnitude: float = 0.0) -> NDArray[np.intp]:
    """Count one subband's coefficients in 256 equal bins from its minimum to its maximum.

    Coefficients of integer images often lie exactly on a bin edge. One that rounding has left just below
    an edge is counted above it, and a subband that varies by rounding alone is constant, so the counts
    are those of exact arithmetic at any scale. Rounding is judged against the largest coefficient, or
    against `magnitude` if the subband was computed from larger numbers than it holds.
    """
    return histograms(coefficients[None], magnitude)[0]


def histograms(subbands: NDArray[Any], magnitude: float = 0.0) -> NDArray[np.intp]:
    """The `histogram` of each of several subbands: (n, ...) to (n, 256)."""
    rows = subbands.astype(np.float64, order="C").reshape(len(subbands), -1)
    return histograms_in_place(rows, np.empty(rows.shape), magnitude)


def histograms_in_place(
    subbands: NDArray[np.float64], scratch: NDArray[np.float64], magnitude: float = 0.0
) -> NDArray[np.intp]:
    """`histograms` with no large allocation: it overwrites both arrays, which have one shape."""
    low, high = subbands.min(axis=1), subbands.max(axis=1)
    largest = max(high.max(), -low.min(), magnitude)
    if not math.isfinite(largest):
        raise PbdError("the image holds values that are not finite numbers, so it has no entropy")
    slack = _ROUNDING * largest
    scale = BINS / np.where(high - low > slack, high - low, np.inf)
    # One count serves all rows: each has its own run of bins, with a spare one for its maximum.
    first_bin = (BINS + 1) * np.arange(len(subbands))
    subbands *= scale[:, None]
    subbands += ((slack - low) * scale + first_bin)[:, None]
    bins = scratch.view(np.int64)
    bins[...] = subbands
    counts = np.zeros((len(subbands), BINS + 1), np.intp)
    # Quicker than bincount, which first searches the bins for their range.
    np.add.at(counts.ravel(), bins.ravel(), 1)
    counts[:, BINS - 1] += counts[:, BINS]
    return counts[:, :BINS]


def shannon_entropy(counts: NDArray[Any]) -> NDArray[np.float64]:
    """Shannon entropy in nats, of each histogram along the last axis."""
    return tsallis_entropy(counts, 1.0)


def tsallis_entropy(counts: NDArray[Any], q: float = DEFAULT_Q) -> NDArray[np.float64]:
    """`(sum(p**q) - 1) / (1 - q)` along the last axis (Tsallis 1988); at q = 1, Shannon entropy in nats."""
    return next(tsallis_entropies(counts, [q]))


def tsallis_entropies(counts: NDArray[Any], orders: Iterable[float]) -> Iterator[NDArray[np.float64]]:
    """`tsallis_entropy` at each q, from one set of logarithms."""
    p = counts / counts.sum(axis=-1, keepdims=True)
    surprise = np.log(1 / np.where(p > 0, p, 1))
    for q in orders:
        if not 0 < q < math.inf:
            raise PbdError(f"q must be a number above 0, not {q:g}")
        if q == 1:
            yield (p * surprise).sum(axis=-1)
        else:  # The same sum, written so that it keeps its digits as q nears 1.
            yield (p * np.expm1((1 - q) * surprise)).sum(axis=-1) / (1 - q) + 0.0


def entropy_name(q: float) -> str:
    """What `tsallis_entropy` measures at this q, with its unit where it has one."""
    return "Shannon entropy (nats)" if q == 1 else f"Tsallis entropy (q = {q:g})"
