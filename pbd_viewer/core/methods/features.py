"""What each method measures in one image. Nothing here is learnt, so each image is measured once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.square import analysis_square
from pbd_viewer.core.wavelets.entropy import histogram, shannon_entropy, tsallis_entropies
from pbd_viewer.core.wavelets.wpte import WPTE_NAMES, packet_histograms

Array = NDArray[Any]

Q_GRID = tuple(step / 10 for step in range(1, 11))
ENTROPY_LEVELS = 8
ENTROPY_NAMES = (*(f"{band}{level}" for level in range(1, ENTROPY_LEVELS + 1) for band in "HVD"), "A8")
SPIDER_NAMES = tuple(f"A{level}–A{level % ENTROPY_LEVELS + 1}" for level in range(1, ENTROPY_LEVELS + 1))


@dataclass(frozen=True)
class FeatureSet:
    description: str
    of_square: Callable[[Array], Array]
    unit: str
    names: tuple[str, ...] = ()
    """Empty for the values of a square grid, row by row."""

    def measure(self, image: Image) -> Array:
        return self.of_square(analysis_square(image))


def packet_entropies(square: Array) -> Array:
    """The 16 packet entropies at each q of `Q_GRID`, so that a search over q needs no second transform."""
    return np.concatenate([*tsallis_entropies(packet_histograms(square), Q_GRID)])


def wavelet_entropies(square: Array) -> Array:
    """Shannon entropies of the 25 subbands of an eight-level db4 transform."""
    levels = _db4_levels(square)
    return _entropies([*(band for _, details in levels for band in details), levels[-1][0]], square)


def spider_web_areas(square: Array) -> Array:
    """Triangles between neighbouring spokes of a web of the entropies of A1 to A8 (Saritha et al. 2013)."""
    spokes = _entropies([approximation for approximation, _ in _db4_levels(square)], square)
    return spokes * np.roll(spokes, -1) * np.sin(2 * np.pi / len(spokes)) / 2


def approximation(square: Array, wavelet: str, level: int) -> Array:
    """The approximation coefficients, with symmetric borders, of the image scaled from 0 to 1."""
    import pywt

    values = unit_range(square)
    for _ in range(level):
        # Filtering one axis at a time skips the details of the details, a third of the work.
        values = pywt.dwt(pywt.dwt(values, wavelet, axis=1)[0], wavelet, axis=0)[0]
    return values.ravel().astype(np.float32)


def wiener_filter(values: Array) -> Array:
    """Lee's adaptive Wiener filter on 3 x 3 neighbourhoods, which is MATLAB's `wiener2`.

    SciPy's gives NaN on the flat background of an MR image, and takes a second to import.
    """

    def local_mean(of: Array) -> Array:
        padded = np.pad(of, 1)
        rows = padded[:-2] + padded[1:-1] + padded[2:]
        return (rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9

    mean = local_mean(values)
    variance = local_mean(values**2) - mean**2
    noise = max(variance.mean(), np.finfo(float).tiny)
    return mean + (values - mean) * (1 - noise / np.maximum(variance, noise))


def pixels(square: Array, side: int) -> Array:
    """The image at a lower resolution, in bytes."""
    step = len(square) // side
    blocks = unit_range(square).reshape(side, step, side, step)
    return np.rint(255 * blocks.sum(axis=1).sum(axis=2) / step**2).astype(np.uint8).ravel()


def unit_range(values: Array) -> Array:
    """MR intensities have no unit, so a model must not depend on their scale."""
    low = values.min()
    return (values - low) / ((values.max() - low) or 1)


def _filtered_approximation(square: Array, wavelet: str) -> Array:
    return approximation(wiener_filter(unit_range(square)), wavelet, 3)


def _db4_levels(square: Array) -> list[tuple[Array, tuple[Array, ...]]]:
    import pywt

    # Level by level, as `wavedec2` warns that levels 6 to 8 are past the useful depth. The paper uses them.
    levels = [pywt.dwt2(square, "db4")]
    while len(levels) < ENTROPY_LEVELS:
        levels.append(pywt.dwt2(levels[-1][0], "db4"))
    return levels


def _entropies(subbands: list[Array], square: Array) -> Array:
    magnitude = float(np.abs(square).max())
    return shannon_entropy(np.array([histogram(subband, magnitude) for subband in subbands]))


# Model files name their features by these keys, so a key never changes its meaning.
FEATURE_SETS = {
    "packet-entropy": FeatureSet(
        "Entropies of the 16 subbands of a 2-level Haar wavelet packet transform",
        packet_entropies,
        "Tsallis entropy",
        tuple(f"{name} (q = {q:g})" for q in Q_GRID for name in WPTE_NAMES),
    ),
    "wavelet-entropy": FeatureSet(
        "Entropies of the 25 subbands of an 8-level db4 transform",
        wavelet_entropies,
        "Shannon entropy (nats)",
        ENTROPY_NAMES,
    ),
    "spider-web": FeatureSet(
        "Areas of the spider web of the entropies of the db4 approximations A1 to A8",
        spider_web_areas,
        "Area (nats²)",
        SPIDER_NAMES,
    ),
    "haar-approximation": FeatureSet(
        "The level-3 Haar approximation", partial(approximation, wavelet="haar", level=3), "Coefficient"
    ),
    "db4-approximation": FeatureSet(
        "The level-2 db4 approximation", partial(approximation, wavelet="db4", level=2), "Coefficient"
    ),
    **{
        f"wiener-{wavelet}": FeatureSet(
            f"The level-3 {wavelet} approximation after a Wiener filter",
            partial(_filtered_approximation, wavelet=wavelet),
            "Coefficient",
        )
        for wavelet in ("haar", "db2", "coif1", "sym4", "bior1.1")
    },
    **{
        f"pixels-{side}": FeatureSet(
            f"The image at {side} × {side}", partial(pixels, side=side), "Grey level"
        )
        for side in (64, 128)
    },
}

NETWORK_FEATURES = "network-embedding"
"""Not in `FEATURE_SETS`, as these need a network's weights; a model that uses them carries its own copy."""
