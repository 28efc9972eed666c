"""Disease that is no lump: it follows the gyri or the white matter, lies on both sides, or is all vessels."""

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
from pbd_viewer.training.detector.lesions import blob, painted, pushed, with_collection
from pbd_viewer.training.detector.tissue import midline_mirror
from pbd_viewer.training.detector.variants import warped


def with_swollen_gyri(host: Head, random: Random) -> Head:
    """A young infarct or encephalitis: the cortex is wet and thick, and the white matter less so."""
    return _swollen(host, _territory(host, random, both_sides=random.random() < 0.2), random)


def with_swollen_hemisphere(host: Head, random: Random) -> Head:
    """The infarct of a large artery, which presses its ventricle shut and the midline aside."""
    side, inward = pick(random, (-1, 1)), depth(host.cavity)
    across = side * midline_mirror(host.image)[1]
    along = np.abs(Y / HEIGHT - random.uniform(0.42, 0.6)) + 0.025 * noise(random, 20)
    inner, reach = pick(random, (0, random.uniform(8, 40))), random.uniform(0.15, 0.45)
    territory = ramp(across + 0.15 * inner * noise(random, 16), inner, inner + random.uniform(2, 8))
    territory *= ramp(along, reach, 0.8 * reach) * blur(host.cavity, 0.8) * _off_ventricles(host)
    shift = random.uniform(0, 11) * ramp(across, -40, 20) * ramp(inward, 2, 45)
    return warped(_swollen(host, territory, random), -side * blur(shift, 3), 0 * shift)


def with_subcortical_oedema(host: Head, random: Random) -> Head:
    """Wet white matter under a spared cortex, mostly at the back of both hemispheres."""
    territory = _territory(host, random, both_sides=random.random() < 0.75)
    spared = random.uniform(0.5, 2.5)
    white = ramp(_from_sulci(host), spared, spared + 2) * ramp(noise(random, 12), -1.6, -0.6)
    return _soaked(host, territory, white, random)


def with_old_infarct(host: Head, random: Random) -> Head:
    """Tissue has given way to fluid and strands, within a rim of scar."""
    territory = _territory(host, random, both_sides=False)
    hollow = ramp(depth(territory) + 2 * noise(random, 6), 3, random.uniform(5, 9))
    hollow *= ramp(noise(random, 4), -1.6, random.uniform(-1, 0.5))
    fluid = host.fluid_tone() or (2.3 if host.sequence == "T2" else 0.3)
    return painted(host, mix(_wet(host, random), fluid, np.maximum(hollow, host.fluid)), territory)


def with_confluent_white_matter(host: Head, random: Random) -> Head:
    """Sheets of disease round both ventricles, far beyond the caps that come with age."""
    across = np.abs(midline_mirror(host.image)[1])
    along = (Y / HEIGHT - 0.52) / random.uniform(0.2, 0.34)
    sheet = np.hypot((across - 25) / random.uniform(12, 30), along**2) + 0.15 * noise(random, 9)
    # At the height of the basal ganglia only the ends are white matter.
    sheet += random.uniform(0, 1.2) * ramp(np.abs(along), 0.5, 0.2) * (random.random() < 0.4)
    alpha = ramp(sheet, 1, random.uniform(0.6, 0.9)) * ramp(across, 4, 9) * (1 - host.fluid)
    alpha *= ramp(_from_sulci(host) + noise(random, 6), 3, 6) * ramp(depth(host.cavity), 8, 13)
    wet = _wet(host, random)
    if host.sequence == "T2" and random.random() < 0.3:
        wet = max(wet, 0.9 * (host.fluid_tone() or 0))
    return painted(host, wet * (1 + 0.06 * noise(random, 5)), alpha)


def with_wet_nuclei(host: Head, random: Random) -> Head:
    """Hypoxia, poison or a metabolic disease, in the basal ganglia or the thalami of both sides."""
    across = np.abs(midline_mirror(host.image)[1])
    offset, level, slant = pick(random, ((25, 0.45, 0.3), (25, 0.45, 0.3), (11, 0.55, 0.1)))
    along = Y - HEIGHT * random.normal(level, 0.015)
    width, length = random.uniform(5, 9), random.uniform(9, 21 if slant > 0.2 else 13)
    distance = np.hypot((across - offset - slant * along) / width, along / length) + 0.1 * noise(random, 7)
    wet = _wet(host, random) * (1 + 0.08 * noise(random, 4))
    return painted(host, wet, ramp(distance, 1.1, 0.8) * (1 - host.fluid))


def with_wide_collection(host: Head, random: Random) -> Head:
    """A subdural collection over a whole hemisphere, whose sulci it presses shut."""
    tone = host.fluid_tone()
    host = with_collection(host, random, thickest=(5, 28), spread=(1.3, 2))
    if tone and host.sequence == "T2" and random.random() < 0.7:
        # Old blood is as bright as the fluid beside it, and the gyri bulge into it.
        host = replace(host, image=mix(host.image, tone * random.uniform(0.9, 1.1), host.mass))
    bulge = random.uniform(0.5, 2.2) * ramp(depth(host.cavity), 2, 9)
    host = warped(host, bulge * noise(random, 11), bulge * noise(random, 11))
    pressed = ramp(depth(1 - host.mass), random.uniform(15, 45), 5) * ramp(depth(host.cavity), 45, 35)
    pressed *= (1 - host.mass) * ramp(blur(host.fluid, 1), 0, 0.3) * random.random()
    return replace(host, image=mix(host.image, 1.1 if host.sequence == "T2" else 1.0, pressed))


def with_flow_voids(host: Head, random: Random) -> Head:
    """A giant aneurysm, or the tangle of a malformation, in which fast blood gives no signal."""
    inward = depth(host.cavity)
    tangle = random.random() < 0.5
    x, y = point_in(random, inward > 10 if tangle else inward > 0.6 * inward.max())
    radius = random.uniform(10, 22) if tangle else random.uniform(8, 16)
    distance = blob(x, y, radius, 0.2 if tangle else 0.05, random)
    dark = random.uniform(0.05, 0.4) * (1 + 0.3 * noise(random, 5))
    if tangle:
        vessels = ramp(np.abs(noise(random, random.uniform(3.5, 6))), random.uniform(0.5, 0.8), 0.2)
        between = host.image * random.uniform(1, 1.4)
        return painted(host, mix(between, dark, vessels), ramp(distance, 1.1, 0.85))
    return painted(pushed(host, x, y, radius, random), dark, ramp(distance, 1 + 1 / radius, 1 - 1 / radius))


def _swollen(host: Head, territory: Array, random: Random) -> Head:
    reach = random.uniform(2.5, 6)
    cortex = np.maximum(ramp(_from_sulci(host), reach + 3, reach), ramp(blur(host.image, 1.5), 1.02, 1.2))
    return _soaked(host, territory, mix(np.float32(random.uniform(0.3, 0.9)), 1.0, cortex), random)


def _soaked(host: Head, territory: Array, wetness: Array, random: Random) -> Head:
    """Wet tissue that keeps its sulci: the host's own anatomy made brighter, or finer folds painted on."""
    if not host.sequence.startswith("T1") and random.random() < 0.6:
        return _brightened(host, territory, wetness, random)
    folds = ramp(np.abs(noise(random, random.uniform(8, 14))), random.uniform(0.25, 0.6), 0.05)
    wetness = wetness * (1 - folds * random.uniform(0.2, 0.9))
    wet = _wet(host, random) * (1 + 0.06 * noise(random, 5) + 0.06 * noise(random, 16))
    sulci = np.maximum(wet, host.image) if host.sequence == "T2" else host.image
    wet = mix(wet, sulci, host.fluid * max(random.uniform(-0.6, 1), 0))
    return painted(host, mix(np.minimum(host.image, 1.3), wet, wetness), territory)


def _brightened(host: Head, territory: Array, wetness: Array, random: Random) -> Head:
    water = (_wet(host, random) - 1) * blur(wetness, 1.2) * (1 + 0.15 * noise(random, 14))
    # Fluid can get no wetter, and grey matter holds more water than white.
    grey = (np.clip(blur(host.image, 0.8), 0.75, 1.3) - 1) * random.uniform(0, 1.5)
    return painted(host, host.image + water * (1 + grey) * (1 - host.fluid), territory)


def _wet(host: Head, random: Random) -> float:
    if host.sequence.startswith("T1"):
        return random.uniform(0.55, 0.75)
    # Where fluid is bright, wet tissue comes close to it but does not pass it.
    brightest = (host.fluid_tone() or 2.3) if host.sequence == "T2" else 2.1
    return log_uniform(random, 1.38, max(1.6, min(0.95 * brightest, 2.6)))


def _from_sulci(host: Head) -> Array:
    """Each pixel's distance from the brain's surface, the sulci included and the ventricles not."""
    inward = depth(host.cavity)
    outer = (inward < 34) | (np.abs(X - WIDTH / 2) > 38)
    return depth((host.cavity > 0.5) & ~((host.fluid > 0.25) & outer))


def _territory(host: Head, random: Random, *, both_sides: bool) -> Array:
    """A patch that reaches the cortex and stops at the midline."""
    inward, across = depth(host.cavity), midline_mirror(host.image)[1]
    behind = (0.62 if both_sides and random.random() < 0.6 else 0) < Y / HEIGHT
    x, y = point_in(random, (inward > 4) & (inward < 16) & (np.abs(across) > 6) & behind)
    radius = log_uniform(random, 13, 42)
    territory = np.zeros_like(host.image)
    for centre in (x, WIDTH - x)[: 1 + both_sides]:
        patch = ramp(blob(centre, y, radius * random.uniform(0.8, 1.2), 0.18, random), 1.05, 0.8)
        territory = np.maximum(territory, patch * ramp(across if centre > WIDTH / 2 else -across, 0, 3))
    return territory * ramp(inward, random.uniform(30, 55), 22) * _off_ventricles(host)


def _off_ventricles(host: Head) -> Array:
    return 1 - blur(grow((host.fluid > 0.6) & (depth(host.cavity) > 34), 1), 0.8)
