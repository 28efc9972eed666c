"""Heads in bright air, as the networks get them once the framing has taken the paper away."""

import cv2
import numpy as np

from pbd_viewer.core.detection.furniture import without_paper
from pbd_viewer.training.detector.fields import Array, Random, blur, grow, mix, shrink


def as_cut_out(image: Array, random: Random) -> Array:
    tones = _tones(image, random)
    return _cleared(mix(1, tones, _silhouette(tones, random)))


def as_negative(image: Array, random: Random) -> Array:
    """Of a plain picture, or of a cut-out one, which leaves its air dark."""
    tones = _tones(image, random)
    return _cleared(1 - tones) if random.random() < 0.5 else (1 - tones) * _silhouette(tones, random)


def _tones(image: Array, random: Random) -> Array:
    white = np.quantile(image, 0.995) * random.uniform(0.8, 1.5)
    return np.clip(image / white, 0, 1).astype(np.float32)


def _silhouette(tones: Array, random: Random) -> Array:
    reach = int(random.integers(2, 10))
    lit = shrink(grow(blur(tones, 1) > random.uniform(0.04, 0.12), reach), reach + int(random.integers(3)))
    outlines = cv2.findContours(lit, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return blur(cv2.drawContours(lit, outlines, -1, (1,), cv2.FILLED), 0.6)


def _cleared(tones: Array) -> Array:
    cleared = without_paper(tones, tones[[0, 0, -1, -1], [0, -1, 0, -1]])
    return tones if cleared is None else cleared
