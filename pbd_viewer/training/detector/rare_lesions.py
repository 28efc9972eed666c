"""Lesions that hide among normal anatomy: by the falx or the skull, in a ventricle, in the hindbrain."""

from dataclasses import replace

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
    grow,
    log_uniform,
    mix,
    noise,
    pick,
    point_in,
    ramp,
)
from pbd_viewer.training.detector.lesions import blob, infarcted, painted, pushed, with_collection
from pbd_viewer.training.detector.tissue import midline_mirror


def with_medial_infarct(host: Head, random: Random) -> Head:
    """A strip along one side of the falx, where the anterior or the posterior cerebral artery runs."""
    across = midline_mirror(host.image)[1] * pick(random, (-1, 1))
    along = (Y - HEIGHT * pick(random, (random.uniform(0.25, 0.5), 0.8))) / random.uniform(22, 55)
    width = random.uniform(8, 22) * np.sqrt(np.maximum(1 - along**2, 0)) * np.exp(0.2 * noise(random, 14))
    return infarcted(host, ramp(width - across, 0, random.uniform(1.5, 4)) * ramp(across, 0, 1.5), random)


def with_thin_collection(host: Head, random: Random) -> Head:
    """A chronic subdural haematoma or a hygroma, over most of one hemisphere."""
    return with_collection(host, random, thickest=(4.5, 10), spread=(0.9, 1.6))


def with_ventricular_mass(host: Head, random: Random) -> Head:
    """A solid tumour in a ventricle, which widens round it. It may be no brighter than brain."""
    ventricles = (blur(host.fluid, 1.5) > 0.7) & (depth(host.cavity) > 38) & (np.abs(X - WIDTH / 2) < 30)
    if not ventricles.any():
        return host
    x, y = point_in(random, ventricles)
    radius = log_uniform(random, 7, 16)
    distance = blob(x, y, radius, random.uniform(0.05, 0.15), random)
    fluid = float(np.median(host.image[ventricles]))
    host = pushed(pushed(host, x, y, radius, random), x, y, radius, random)
    cleft = ramp(distance + 0.15 * noise(random, 10), 1 + random.uniform(1.5, 4) / radius, 1 + 1 / radius)
    host = replace(host, image=mix(host.image, fluid, cleft * (grow(host.fluid > 0.6, 6) > 0)))
    return _with_solid(host, distance, radius, pick(random, _tones(host, random, like_brain=True)), random)


def with_hindbrain_mass(host: Head, random: Random) -> Head:
    """A lesion of the brain stem, the fourth ventricle or the cerebellum, on a low slice."""
    tissue = (depth(host.cavity) > 9) & (blur(host.image, 3) > 0.7)
    middle = (np.abs(X - WIDTH / 2) < 7) & (np.abs(Y / HEIGHT - 0.59) < 0.07)
    cerebellum = np.hypot((X - WIDTH / 2) / 40, (Y - 0.7 * HEIGHT) / 22) < 1
    if not (places := tissue & pick(random, (middle, cerebellum))).any():
        return host
    x, y = point_in(random, places)
    radius = log_uniform(random, 6, 17)
    distance = blob(x, y, radius, random.uniform(0.05, 0.2), random)
    tone = pick(random, _tones(host, random, like_brain=False))
    return _with_solid(pushed(host, x, y, radius, random), distance, radius, tone, random)


def with_fourth_ventricle_mass(host: Head, random: Random) -> Head:
    """A mottled tumour behind the brain stem, with specks of cyst and calcium and a cleft of fluid."""
    across = midline_mirror(host.image)[1]
    middle = (np.abs(across) < 4) & (np.abs(Y / HEIGHT - 0.62) < 0.05) & (depth(host.cavity) > 9)
    if not middle.any():
        return host
    x, y = point_in(random, middle)
    radius = log_uniform(random, 8, 18)
    distance = blob(x, y, radius, random.uniform(0.06, 0.16), random)
    host = pushed(host, x, y, radius, random)
    fluid = random.uniform(1.9, 2.8) if host.sequence == "T2" else random.uniform(0.2, 0.5)
    tone = pick(random, _tones(host, random, like_brain=False))
    inside = tone * (1 + random.uniform(0.1, 0.28) * noise(random, random.uniform(2.5, 5)))
    inside = mix(inside, fluid, ramp(distance + 0.2 * noise(random, 7), 0.85, 1.1) * random.random())
    return painted(host, inside, ramp(distance, 1 + 1 / radius, 1 - 1 / radius))


def with_plaques_by_the_horns(host: Head, random: Random) -> Head:
    """Long plaques beside the temporal and occipital horns, thicker than the lining that all heads show."""
    across = midline_mirror(host.image)[1]
    alpha = np.zeros_like(host.image)
    for side in pick(random, ((-1,), (1,), (-1, 1))):
        y = HEIGHT * random.uniform(0.42 if host.height < 0.55 else 0.56, 0.72)
        horn = (host.fluid > 0.6) & (np.abs(side * across - 27) < 13) & (np.abs(Y - y) < 5)
        horn &= depth(host.cavity) > 20
        offset = float((side * across)[horn].max()) + 1.5 if horn.any() else random.uniform(26, 40)
        along = (Y - y) / log_uniform(random, 4, 16)
        line = offset + (Y - y) * random.normal(-0.1, 0.25) + noise(random, 9)
        half = (
            random.uniform(1.8, 3.6) * np.sqrt(np.maximum(1 - along**2, 0)) * np.exp(0.2 * noise(random, 6))
        )
        alpha = np.maximum(alpha, ramp(half - np.abs(side * across - line), 0, 1))
    alpha = blur(alpha, random.uniform(0.6, 1.1)) * (1 - host.fluid) * ramp(depth(host.cavity), 8, 12)
    image = mix(host.image, log_uniform(random, 1.4, 2) * (1 + 0.08 * noise(random, 3)), alpha)
    return replace(host, image=image, plaques=np.maximum(host.plaques, ramp(alpha, 0.25, 0.45)))


def _tones(host: Head, random: Random, *, like_brain: bool) -> list[float]:
    bright = random.uniform(1.35, 2.1)
    if host.sequence.startswith("T1"):
        return [random.uniform(0.6, 0.95 if like_brain else 0.75), *[bright] * (host.sequence == "T1c")]
    return [bright, *[random.uniform(1, 1.4)] * like_brain]


def _with_solid(host: Head, distance: Array, radius: float, tone: float, random: Random) -> Head:
    inside = tone * (1 + random.uniform(0.03, 0.2) * noise(random, random.uniform(2.5, 6)))
    edge = pick(random, (1, 1, 3)) / radius
    return painted(host, inside, ramp(distance, 1 + edge, 1 - edge))
