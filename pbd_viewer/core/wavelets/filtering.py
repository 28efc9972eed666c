"""One level of the transform and of its inverse, for many subbands at once.

Every border mode is linear, so PyWavelets' answers to the unit impulses are its whole transform, as a matrix.
Multiplying by that gives its coefficients to rounding, and is quick for long filters and tiny subbands too.
"""

from functools import lru_cache

import numpy as np
import pywt
from numpy.typing import NDArray

Grid = NDArray[np.float64]
"""Subbands of one level as (subband row, y, subband column, x), which is a mosaic in natural order."""

_STRIP = 16
_NEARLY_FULL = 0.7
"""Strips that hold more than this share of their matrix are slower than the whole of it."""
_IN_CACHE = 2**15
"""Coefficients that are worked on at a time."""

Strips = list[tuple[slice, slice | NDArray[np.intp], NDArray[np.float64]]]
"""A banded matrix as runs of rows, each with the columns that are not all 0, and their entries."""


def split(grid: Grid, wavelet: str, mode: str) -> Grid:
    """Split every subband in four: (n, h, n, w) to (2n, h', 2n, w')."""
    count, height, _, width = grid.shape
    down, across = _analysis(height, wavelet, mode), _analysis(width, wavelet, mode)
    signals = grid.reshape(count, height, count * width)
    result = np.empty((count, _height(down) * count, _height(across), 1))
    step = max(1, _IN_CACHE // result[0].size)
    for first in range(0, count, step):
        halfway = _apply(down, signals[first : first + step]).reshape(-1, width, 1)
        _apply(across, halfway, result[first : first + step].reshape(len(halfway), -1, 1))
    return result.reshape(2 * count, _height(down) // 2, 2 * count, -1)


def merge(grid: Grid, shape: tuple[int, int], wavelet: str, mode: str) -> Grid:
    """Undo `split`. `shape` is that of the subbands before it, which an odd side leaves open."""
    count, tall, wide = len(grid) // 2, 2 * grid.shape[1], 2 * grid.shape[3]
    across = _apply(_synthesis(wide, shape[1], wavelet, mode), grid.reshape(-1, wide, 1))
    down = _apply(_synthesis(tall, shape[0], wavelet, mode), across.reshape(count, tall, -1))
    return down.reshape(count, shape[0], count, shape[1])


def _height(matrix: Strips) -> int:
    return matrix[-1][0].stop


def _apply(matrix: Strips, signals: Grid, result: Grid | None = None) -> Grid:
    """Multiply along the middle of three axes."""
    if result is None:
        result = np.empty((len(signals), _height(matrix), signals.shape[2]))
    for rows, columns, entries in matrix:
        used = signals[:, columns] if isinstance(columns, slice) else signals.take(columns, axis=1)
        if signals.shape[2] == 1:
            # A stack of single columns would be multiplied one at a time.
            np.matmul(used[..., 0], entries.T, out=result[:, rows, 0])
        else:
            np.matmul(entries, used, out=result[:, rows])
    return result


@lru_cache(maxsize=32)
def _analysis(length: int, wavelet: str, mode: str) -> Strips:
    """From a signal to its low-pass half followed by its high-pass half."""
    return _strips(np.hstack(pywt.dwt(np.eye(length), wavelet, mode)).T)


@lru_cache(maxsize=32)
def _synthesis(halves: int, length: int, wavelet: str, mode: str) -> Strips:
    return _strips(pywt.idwt(*np.hsplit(np.eye(halves), 2), wavelet, mode).T[:length])


def _strips(matrix: NDArray[np.float64]) -> Strips:
    strips = []
    for first in range(0, len(matrix), _STRIP):
        rows = slice(first, min(first + _STRIP, len(matrix)))
        used = np.flatnonzero(matrix[rows].any(axis=0))
        # A filter that is padded with zeros can leave a last row empty.
        start, stop = (used[0], used[-1] + 1) if used.size else (0, 0)
        # Rows that reach both ends of the signal skip its middle.
        columns = slice(start, stop) if stop - start <= 2 * used.size else used
        strips.append((rows, columns, np.asfortranarray(matrix[rows, columns])))
    if sum(entries.size for *_, entries in strips) > _NEARLY_FULL * matrix.size:
        return [(slice(0, len(matrix)), slice(None), np.asfortranarray(matrix))]
    return strips
