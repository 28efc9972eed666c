"""The DWT and the wavelet packet transform (WPT) of one image."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pywt
from numpy.typing import NDArray

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.square import analysis_square, grey
from pbd_viewer.core.wavelets.filtering import Grid, split
from pbd_viewer.core.wavelets.settings import SQUARE_SIDE, Transform
from pbd_viewer.core.wavelets.subbands import Subband

LONGEST_SIDE = 1280
# Borders pad every packet, so their number of coefficients grows up to fourfold with each level.
_PACKET_ALLOWANCE = 2**20


@dataclass(frozen=True, eq=False)
class Decomposition:
    transform: Transform
    grids: tuple[Grid, ...]
    """By level, from the image itself at 0. Past `packet_level` a grid holds the DWT's four alone."""
    packet_level: int
    """The transform's level, unless the packets would be too many to hold."""
    peak: float
    """The size of the largest coefficient at any level."""
    extent: tuple[float, float] = (1.0, 1.0)
    """The height and width of the pixels, drawn in proportion, as shares of the longer one."""
    _tops: dict[tuple[int, range, range], NDArray[np.float64]] = field(default_factory=dict, repr=False)

    @property
    def pixels(self) -> NDArray[np.float64]:
        return self.grids[0][0, :, 0]

    def coefficients(self, subband: Subband) -> NDArray[np.float64]:
        return self.grids[subband.level][subband.row, :, subband.column]

    def block(self, level: int, rows: range, columns: range) -> Grid:
        """Some rows and columns of a level's grid."""
        return self.grids[level][rows.start : rows.stop, :, columns.start : columns.stop]

    def shape(self, level: int) -> tuple[int, int]:
        """The rows and columns of each subband of a level."""
        return self.grids[level].shape[1], self.grids[level].shape[3]

    def tops(self, level: int, rows: range, columns: range) -> NDArray[np.float64]:
        """The size of the large coefficients of some subbands of a level, unmoved by a few outliers."""
        if (key := (level, rows, columns)) not in self._tops:
            grid, unit = self.block(level, rows, columns).transpose(0, 2, 1, 3), self.peak or 1.0
            # As shares of the peak they fit single precision, which is twice as quick.
            sizes = np.multiply(grid, 1 / unit, out=np.empty(grid.shape, np.float32))
            shares = _near_top(np.abs(sizes, out=sizes).reshape(len(rows), len(columns), -1))
            self._tops[key] = unit * shares.astype(np.float64)
        return self._tops[key]

    @cached_property
    def darkest(self) -> float:
        return float(self.pixels.min())

    @cached_property
    def brightness(self) -> float:
        """The size of the image's bright values, unmoved by a few hot pixels. Never 0."""
        sizes = np.abs(self.pixels)
        return float(_near_top(sizes.reshape(1, -1))[0]) or 1.0

    @property
    def useful_level(self) -> int:
        """The deepest level that still has coefficients which the borders leave untouched."""
        return pywt.dwt_max_level(min(self.pixels.shape), self.transform.wavelet)

    @property
    def dwt_note(self) -> str:
        if self.transform.level <= self.useful_level:
            return ""
        return (
            f"Past level {self.useful_level}, the useful depth of {self.transform.wavelet} at this size, "
            "the borders reach every coefficient."
        )

    @property
    def packet_note(self) -> str:
        if self.packet_level == self.transform.level:
            return ""
        return (
            f"Packets stop at level {self.packet_level}: deeper ones would be mostly padding. "
            "Periodization borders reach every level."
        )


def _near_top(sizes: NDArray[Any]) -> NDArray[Any]:
    """The 99.5th percentile along the last axis, or the maximum where that is 0. It reorders `sizes`."""
    rank = sizes.shape[-1] - 1 - sizes.shape[-1] // 200
    sizes.partition(rank, axis=-1)
    return np.where(sizes[..., rank] > 0, sizes[..., rank], sizes[..., rank:].max(axis=-1))


def pixel_aspect(image: Image) -> float:
    """A pixel's height over its width."""
    return image.pixel_shape[0] / image.pixel_shape[1]


@lru_cache(maxsize=4)
def decompose_image(image: Image, transform: Transform) -> Decomposition:
    """The last few are remembered, so that a change of style or of q does not transform again."""
    if transform.full_size:
        return decompose(grey(image), transform, aspect=pixel_aspect(image))
    return decompose(analysis_square(image, SQUARE_SIDE), transform)


def decompose(pixels: NDArray[Any], transform: Transform, *, aspect: float = 1.0) -> Decomposition:
    """Decompose a grey array as it is. The coefficients are PyWavelets' own, in float64."""
    _check(pixels)
    rows, columns = pixels.shape
    grids = [np.asarray(pixels, dtype=np.float64).reshape(1, rows, 1, columns)]
    packet_level = _deepest_packets(rows, columns, transform)
    for level in range(1, transform.level + 1):
        parents = grids[-1] if level <= packet_level else grids[-1][:1, :, :1]
        if transform.mode in ("reflect", "antireflect") and 1 in parents.shape[1::2]:
            raise PbdError(
                f"At level {level} this image is down to one coefficient across, which {transform.mode} "
                "borders cannot mirror. Choose a lower level or other borders."
            )
        grids.append(split(parents, transform.wavelet, transform.mode))
    side = max(rows * aspect, columns)
    peak = float(max(max(grid.max(), -grid.min()) for grid in grids))
    return Decomposition(transform, tuple(grids), packet_level, peak, (rows * aspect / side, columns / side))


def _check(pixels: NDArray[Any]) -> None:
    if pixels.ndim != 2 or not pixels.size:
        raise PbdError(f"Only a grey image can be decomposed, not an array of shape {pixels.shape}.")
    if max(pixels.shape) > LONGEST_SIDE:
        raise PbdError(
            f"{pixels.shape[1]} × {pixels.shape[0]} pixels are past the limit of {LONGEST_SIDE} a side for "
            "decomposing at full size. Switch full size off."
        )
    if not np.isfinite(pixels).all():
        raise PbdError("The image holds values that are not finite numbers, so it cannot be decomposed.")


def _deepest_packets(rows: int, columns: int, transform: Transform) -> int:
    taps = pywt.Wavelet(transform.wavelet).dec_len
    # What periodization may need: it rounds each side up to a multiple of 2**level.
    unpadded = (rows + 2**transform.level) * (columns + 2**transform.level)
    for level in range(1, transform.level + 1):
        rows, columns = (pywt.dwt_coeff_len(side, taps, transform.mode) for side in (rows, columns))
        if level > 1 and 4**level * rows * columns > max(_PACKET_ALLOWANCE, 1.25 * unpadded):
            return level - 1
    return transform.level
