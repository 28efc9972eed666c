"""Imitations of what research software makes of a scan: brains without a skull, and computed maps."""

from dataclasses import replace

import cv2
import numpy as np

from pbd_viewer.training.detector.corpus import Head
from pbd_viewer.training.detector.fields import (
    HEIGHT,
    WIDTH,
    Array,
    Random,
    X,
    Y,
    blur,
    depth,
    displace,
    grow,
    log_uniform,
    mix,
    noise,
    ramp,
    shrink,
)

_COARSE_PIXELS = (1.7, 3.0)
"""In those of a stored head. Finer ones could not be told from T2 without a skull."""


def as_registered(head: Head, random: Random) -> Head:
    """Resampled onto an atlas, which smooths it, and cut out of its skull. It stays in scope.

    Only plain T1 may be as smooth as a diffusion image, since its white matter tells the two apart.
    """
    softest, softest_edge = {"T1": (1.9, 2), "T2": (1, 0.7)}.get(head.sequence, (1.3, 0.7))
    # The whole series, whose heights are known, are smooth already.
    smooth = blur(head.image, random.uniform(0.4, softest if np.isnan(head.height) else 1))
    return replace(head, image=smooth * blur(_brain_mask(head, random), random.uniform(0.3, softest_edge)))


def as_masked_diffusion(diffusion: Array, head: Head, random: Random) -> Array:
    """Cut out on its own coarse grid."""
    return _coarse(blur(diffusion, 1), random, _brain_mask(head, random))


def as_echo_planar(head: Head, random: Random) -> Array:
    """A sharp b0 image or ADC map, from real T2: coarse, with glaring fluid and a warped front."""
    inward = depth(head.cavity)
    inside = head.image * (1 + head.fluid * random.uniform(0.1, 0.9))
    inside = inside * (1 + ramp(inward, 45, 0) * random.uniform(0, 0.6))
    masked = random.random() < 0.35
    around = np.minimum(head.image, 2) * random.uniform(0.02, 0.2) + random.uniform(0.02, 0.1)
    image = mix(around, inside, blur(head.cavity, 0.8)) + noise(random, 2) * random.uniform(0.03, 0.12)
    # The sinuses bend the field, which moves signal along one axis and piles it up.
    shift = noise(random, 22) * random.uniform(2, 7) * ramp(Y, 80, 20) + noise(random, 40) * 1.5
    piled = np.clip(1 - np.gradient(shift, axis=0), 0.4, 2)
    kept = displace(head.cavity, 0 * X, shift) if masked else np.ones_like(image)
    return _coarse(np.abs(displace(image.astype(np.float32), 0 * X, shift)) * piled, random, kept)


def as_anisotropy(head: Head, random: Random) -> Array:
    """A map of fractional anisotropy: bright tracts, dark cortex and fluid, and noise round the brain."""
    white = _white_matter(head, random)
    # Tracts run mostly from front to back, with dark bands where they cross.
    bands = np.abs(noise(random, random.uniform(7, 14), (HEIGHT // 2, WIDTH))).repeat(2, axis=0)
    bands = displace(
        mix(bands, bands[:, ::-1], (X > WIDTH / 2) * random.random()), noise(random, 40) * 5, 0 * X
    )
    tracts = blur(white, random.uniform(0.8, 2)) ** random.uniform(1, 2.5) * (
        0.45 + 0.6 * ramp(bands, 1.1, 0.1)
    )
    inward = depth(head.cavity)
    tracts *= 1 + ramp(inward, 35, 55) * random.uniform(0, 0.7)
    inside = random.uniform(0.1, 0.3) * (1 - 0.6 * head.fluid) + tracts
    inside += noise(random, 2.2) * random.uniform(0.01, 0.11)
    speckle = np.abs(0.5 + 0.6 * noise(random, 2.2))
    if random.random() < 0.6:
        inside = mix(inside, speckle * random.uniform(0.6, 1.6), ramp(inward, random.uniform(2, 6), 1))
    kept = grow(head.cavity, int(random.integers(6, 20))) if random.random() < 0.25 else head.cavity
    image = mix(speckle * random.uniform(0.3, 0.8), np.abs(inside), head.cavity)
    return 2 * _coarse(image, random, kept)


def as_tissue_map(head: Head, random: Random) -> Array:
    """The probability of white or of grey matter, or a flat tone for each tissue."""
    white, lot = _white_matter(head, random), random.random()
    grey = np.clip(head.cavity - ramp(head.fluid, 0.2, 0.6) - white, 0, 1)
    if lot < 0.8:
        return blur(white if lot < 0.4 else grey, log_uniform(random, 0.5, 2))
    tones = random.permutation([0.5, 1, 1.5])
    return np.select([white > 0.5, grey > 0.5, head.cavity > 0.5], list(tones))


def _brain_mask(head: Head, random: Random) -> Array:
    """Some programs keep the fluid round the brain, and others follow the gyri."""
    mask = np.maximum(head.cavity, head.mass) > 0.5
    if random.random() < 0.5:
        mask &= (head.fluid < 0.5) | (depth(head.cavity) > random.uniform(4, 10))
    return grow(shrink(mask, 2), int(random.integers(1, 4))).astype(np.float32)


def _white_matter(head: Head, random: Random) -> Array:
    """Roughly: the brighter part of the tissue on T1, and the darker part on other sequences."""
    tissue = (head.cavity > 0.5) & (head.fluid < 0.3)
    tone = blur(head.image, 0.8)
    tone = (tone - blur(tone * tissue, 25) / (blur(tissue, 25) + 1e-3)) * (1 if "T1" in head.sequence else -1)
    share = random.uniform(0.4, 0.6)
    low, high = np.quantile(tone[tissue], [share - 0.12, share + 0.12])
    return ramp(tone, low, high + 1e-3) * tissue * ramp(depth(head.cavity), 4, 10)


def _coarse(image: Array, random: Random, mask: Array) -> Array:
    """Masked on a grid as coarse as that of diffusion images."""
    scale = 1 / random.uniform(*_COARSE_PIXELS)
    small, kept = (
        cv2.resize(each.astype(np.float32), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for each in (image, mask)
    )
    return np.maximum(cv2.resize(small * (kept > 0.5), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC), 0)
