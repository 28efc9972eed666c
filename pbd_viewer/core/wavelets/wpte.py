"""Wavelet packet Tsallis entropy: the 16 features of the main paper (Zhang et al. 2015)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.wavelets.entropy import histograms_in_place, tsallis_entropy
from pbd_viewer.core.wavelets.settings import DEFAULT_Q

WPTE_NAMES = tuple(first + second for first in "AHVD" for second in "AHVD")
"""The subbands in PyWavelets' natural order. "HV" is the vertical detail of the horizontal detail."""

_LOW, _HIGH = (1.0, 1.0), (1.0, -1.0)
_HAAR = {
    "A": np.outer(_LOW, _LOW),
    "H": np.outer(_HIGH, _LOW),
    "V": np.outer(_LOW, _HIGH),
    "D": np.outer(_HIGH, _HIGH),
}
# Two Haar levels are 16 signed sums over each 4 x 4 block. Their common factor of 1/4 moves no bin.
_PACKETS = np.array([np.kron(_HAAR[name[1]], _HAAR[name[0]]).ravel() for name in WPTE_NAMES])


def packet_histograms(square: NDArray[Any]) -> NDArray[np.intp]:
    """The (16, 256) histograms of an image's two-level Haar packets. Its sides must be multiples of 4."""
    if square.ndim != 2 or not square.size or any(side % 4 for side in square.shape):
        raise PbdError(f"WPTE needs a grey image whose sides are multiples of 4, not of shape {square.shape}")
    rows, columns = square.shape
    blocks = square.reshape(rows // 4, 4, columns // 4, 4).transpose(1, 3, 0, 2)
    # One allocation: with several, malloc gives the pages back after each call, which triples the time.
    pixels, coefficients = np.empty((2, 16, square.size // 16))
    pixels.reshape(blocks.shape)[...] = blocks
    # Row by row. BLAS would share one large product among threads, which doubles the work.
    by_row, out = (each.reshape(16, rows // 4, -1).swapaxes(0, 1) for each in (pixels, coefficients))
    np.matmul(_PACKETS, by_row, out=out)
    return histograms_in_place(coefficients, scratch=pixels)


def wpte(square: NDArray[Any], q: float = DEFAULT_Q) -> NDArray[np.float64]:
    """The 16 entropies, in the order of `WPTE_NAMES`, of what `analysis_square` gives."""
    return tsallis_entropy(packet_histograms(square), q)
