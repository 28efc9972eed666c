"""Normal anatomy that looks like disease."""

from dataclasses import replace

import numpy as np

from pbd_viewer.training.detector.corpus import Head
from pbd_viewer.training.detector.fields import (
    HEIGHT,
    WIDTH,
    Random,
    X,
    Y,
    blur,
    depth,
    grow,
    mix,
    noise,
    point_in,
    ramp,
)
from pbd_viewer.training.detector.lesions import blob
from pbd_viewer.training.detector.tissue import midline_mirror
from pbd_viewer.training.detector.variants import warped


def with_partial_volume(head: Head, random: Random) -> Head:
    """A thick slice that grazes fluid: a ventricle's roof turns grey, and a sulcus spreads into a smear."""
    if (tone := head.fluid_tone()) is None:
        return head
    deep = ramp(depth(head.cavity), 28, 40)
    roof = blur(head.fluid, 0.8) * deep * ramp(noise(random, 45), -0.6, 0.6) * random.uniform(0.2, 0.7)
    smear = blur(grow(head.fluid, int(random.integers(1, 4))), random.uniform(1, 2.2)) * head.cavity
    smear *= (1 - deep) * ramp(noise(random, 24), 0.2, 1.4) * random.uniform(0.2, 0.5)
    image = mix(mix(head.image, 1.0, roof), tone, smear)
    return replace(head, image=image, fluid=np.maximum(head.fluid, smear))


def with_other_cortex(head: Head, random: Random) -> Head:
    """More contrast between grey and white matter, and more of it in one place than in another."""
    tissue = blur(head.cavity, 1) * (1 - head.fluid)
    folds = np.tanh((blur(head.image, 0.7) - 1) / random.uniform(0.08, 0.25))
    gain = random.uniform(0.04, 0.16) * (1 + 0.35 * noise(random, 45))
    return replace(head, image=head.image + folds * gain * tissue)


def with_ringed_gyrus(head: Head, random: Random) -> Head:
    """A gyrus cut across, which its sulci surround as a cleft does a tumour."""
    if (tone := head.fluid_tone()) is None:
        return head
    inward = depth(head.cavity)
    radius = random.uniform(5, 13)
    distance = blob(*point_in(random, (inward > 6) & (inward < 20)), radius, random.uniform(0.1, 0.3), random)
    apart = np.abs(distance - 1) * radius
    whole = ramp(noise(random, 12), -1.3, -0.6) * head.cavity
    sulcus = ramp(apart, random.uniform(0.8, 1.8), 0.2) * whole * random.uniform(0.5, 1)
    cortex = ramp(apart, random.uniform(3, 5), 2) * whole * (1 - head.fluid) * random.uniform(0, 1)
    grey = random.uniform(0.7, 0.9) if head.sequence.startswith("T1") else random.uniform(1.1, 1.4)
    image = mix(mix(head.image, grey, cortex), tone, sulcus)
    return replace(head, image=image, fluid=np.maximum(head.fluid, sulcus))


def as_vertex(head: Head, random: Random) -> Head:
    """The last gyri, as islands in dark bone under a thick, fat-suppressed scalp."""
    inward = blur(depth(head.cavity), 3)
    margin = inward.max() * random.uniform(0.06, 0.45) * (1 + 0.18 * noise(random, 22))
    falx = ramp(np.abs(midline_mirror(head.image)[1]) + noise(random, 14), random.uniform(2, 5), 1)
    gaps = np.maximum(blur(grow(head.fluid, int(random.integers(1, 4))), 1), falx)
    t2 = head.sequence == "T2"
    image = mix(head.image, random.uniform(1.4, 2.4) if t2 else random.uniform(0.1, 0.35), gaps)
    skin = depth(blur(head.image, 4) > 0.2)
    scalp = random.uniform(0.25, 0.9) * ramp(skin, 0, 7) * ramp(skin, random.uniform(18, 34), 12)
    around = (scalp + random.uniform(0.08, 0.3) * ramp(skin, 0, 7)) * (1 + 0.15 * noise(random, 5))
    cavity = ramp(inward - margin, 0, random.uniform(2, 6))
    return replace(head, image=mix(around, image, cavity), cavity=cavity, fluid=gaps * cavity)


def with_dark_base(head: Head, random: Random) -> Head:
    """Fat suppression on a low slice, which leaves the hindbrain the only bright thing."""
    hindbrain = np.hypot((X - WIDTH / 2) / random.uniform(44, 56), (Y / HEIGHT - 0.66) / 0.2)
    around = np.tanh(head.image) * random.uniform(0.25, 0.7)
    return replace(head, image=mix(around, head.image, ramp(hindbrain, 1.15, 0.85)))


def with_mass_shrunk(head: Head, radius: float) -> Head:
    """Pinch a round mass to this radius. The tissue near it follows."""
    size = head.mass.sum()
    east, south = (axis - (axis * head.mass).sum() / size for axis in (X, Y))
    reach = np.hypot(east, south) + 1e-3
    pull = (np.sqrt(size / np.pi) - radius) * np.minimum(reach / radius, ramp(reach, radius + 40, radius))
    return warped(head, -east * pull / reach, -south * pull / reach)
