"""The image rebuilt from the subbands that are switched on."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.wavelets.decomposition import Decomposition
from pbd_viewer.core.wavelets.filtering import Grid, merge
from pbd_viewer.core.wavelets.subbands import ALL_ON, Switches

# PyWavelets stores some filters to about twelve digits.
_EXACT = 1e-8


@dataclass(frozen=True, eq=False)
class Reconstruction:
    pixels: NDArray[np.float64]
    difference: NDArray[np.float64]
    """The original less the reconstruction."""
    rms_error: float
    largest_error: float
    psnr_db: float
    """Against the original's range; infinite when `exact`."""
    exact: bool
    """The difference is rounding alone."""


def off_share(switches: Switches, level: int) -> NDArray[np.float64]:
    """How much of each cell of a level's grid is switched off, from 0 to 1."""
    share = np.zeros((2**level, 2**level))
    for subband in switches.off:
        if subband.level <= level:
            share[subband.cells(level)] = 1
        else:
            share[subband.ancestor(level).cells(level)] += 4.0 ** (level - subband.level)
    return share


def reconstruct(decomposition: Decomposition, switches: Switches = ALL_ON) -> Reconstruction:
    transform, original = decomposition.transform, decomposition.pixels

    def kept(level: int) -> Grid:
        grid = decomposition.grids[level]
        on = off_share(switches, level)[: len(grid), : len(grid)] < 1
        return grid * on[:, None, :, None]

    grid = kept(transform.level)
    for level in reversed(range(transform.level)):
        merged = merge(grid, decomposition.shape(level), transform.wavelet, transform.mode)
        if level < decomposition.packet_level:
            grid = merged
        else:
            # Below the packets only the approximation was split; its siblings are as they were.
            grid = kept(level)
            grid[:1, :, :1] = merged
    pixels = grid[0, :, 0]
    difference = original - pixels
    rms, largest = float(np.sqrt(np.mean(difference**2))), float(np.abs(difference).max())
    exact = largest <= _EXACT * decomposition.brightness
    span = float(np.ptp(original)) or decomposition.brightness
    return Reconstruction(
        pixels, difference, rms, largest, math.inf if exact else 20 * math.log10(span / rms), exact
    )
