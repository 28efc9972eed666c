"""Lesions put into heads that had none, so that no source and no sequence predicts the label."""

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
    pick,
    point_in,
    ramp,
)
from pbd_viewer.training.detector.variants import warped

_WATER = {"T2": (1.35, 2.4), "FLAIR": (1.3, 2.1), "PD": (1.2, 1.5), "T1": (0.55, 0.78), "T1c": (0.55, 0.8)}
"""The brightness of wet tissue (oedema, infarct, plaque) against normal tissue."""


def with_graft(host: Head, donor: Head, random: Random, scales: tuple[float, float] = (0.65, 1.25)) -> Head:
    """A real tumour, turned and scaled, that pushes the host's tissue aside."""
    scale = random.uniform(*scales)
    radius = float(np.sqrt(donor.mass.sum() / np.pi)) * scale
    x, y = _site(host, random, radius * 0.7)
    moments = cv2.moments(donor.mass)
    centre = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
    matrix = cv2.getRotationMatrix2D(centre, random.uniform(0, 360), scale)
    matrix[:, 2] = matrix[:, 2] + (np.array([x, y]) - centre)
    tumour, mask = (cv2.warpAffine(values, matrix, (WIDTH, HEIGHT)) for values in (donor.image, donor.mass))
    host = pushed(host, x, y, radius, random)
    if donor.sequence == "T1c":
        if random.random() < 0.6:
            host = _with_oedema(host, mask, random)
    else:
        # Keep the tumour's texture and give it the host sequence's contrast.
        contrast = float((tumour * mask).sum() / max(mask.sum(), 1)) - 1
        gain = (_water(host, random) - 1) / np.copysign(max(abs(contrast), 0.2), contrast)
        tumour = np.clip(1 + (tumour - 1) * float(np.clip(gain, -2.5, 2.5)), 0.15, 3.2)
    return painted(host, tumour, blur(mask, random.uniform(0.6, 2)))


def with_mass(host: Head, random: Random) -> Head:
    """A tumour, abscess, cyst or haematoma: a core of any brightness, often with a rim and oedema."""
    radius = log_uniform(random, 6, 30)
    x, y = _site(host, random, radius * random.uniform(0.2, 1))
    distance = blob(x, y, radius, random.uniform(0.04, 0.2), random)
    core = ramp(distance, 1 + 1 / radius, 1 - 1 / radius)
    host = pushed(host, x, y, radius, random)
    wet = random.random() < 0.6
    if wet:
        host = _with_oedema(host, core, random)
    tones = [random.uniform(1.45, 2.7), random.uniform(1.4, 2), random.uniform(0.25, 0.6)]
    if host.sequence == "T2" and not wet and radius < 12:
        # A small dark spot on T2 is a vessel or iron.
        tones[2] = tones[0]
    tone = pick(random, [*tones, random.uniform(0.85, 1.3)] if wet else tones)
    inside = tone * (
        1 + random.uniform(0.02, 0.16) * (noise(random, random.uniform(2, 5)) + noise(random, 10)) / 1.4
    )
    if random.random() < 0.4:
        inside = mix(inside, random.uniform(0.3, 2.6), ramp(noise(random, radius / 2) - distance, -0.3, 0.1))
    if random.random() < 0.45:
        bright = host.sequence.startswith("T1") or random.random() < 0.3
        rim = ramp(distance + 0.06 * noise(random, 6), 1 - random.uniform(3, 6) / radius, 1 - 2 / radius)
        inside = mix(inside, random.uniform(1.5, 2.4) if bright else random.uniform(0.3, 1), rim)
    return painted(host, inside, core)


def with_nodules(host: Head, random: Random) -> Head:
    """Metastases or abscesses of about a centimetre, most of them where cortex meets white matter."""
    inward = depth(host.cavity)
    tissue = (inward > 6) & (blur(host.fluid, 2) < 0.2) & (blur(host.image, 3) > 0.65)
    for _ in range(int(log_uniform(random, 1, 5))):
        x, y = point_in(random, tissue & (inward < 24) if random.random() < 0.65 else tissue)
        radius = log_uniform(random, 3.2, 8)
        distance = blob(x, y, radius, random.uniform(0.03, 0.15), random)
        core = ramp(distance, 1 + 1 / radius, 1 - 1 / radius)
        if wet := random.random() < 0.45:
            host = _with_oedema(host, core, random, log_uniform(random, 3, 9))
        tone = random.uniform(0.8, 1.3) if wet and random.random() < 0.4 else random.uniform(1.45, 2.4)
        inside = tone * (1 + random.uniform(0.02, 0.1) * noise(random, 3))
        if radius > 5 and random.random() < 0.35:
            inside = mix(inside, random.uniform(0.5, 1.2), ramp(distance, 0.7, 0.4))
        host = painted(host, inside, core)
    return host


def with_infarct(host: Head, random: Random) -> Head:
    """A territory of wet tissue that reaches the cortex, keeps its folds and stops at the midline."""
    inward = depth(host.cavity)
    x, y = point_in(random, (inward > 5) & (inward < 22) & (np.abs(X - WIDTH / 2) > 10))
    radius = log_uniform(random, 11, 48)
    territory = ramp(blob(x, y, radius, random.uniform(0.1, 0.25), random), 1.05, random.uniform(0.75, 0.95))
    territory *= ramp((X - WIDTH / 2) * np.sign(x - WIDTH / 2), 0, 4)
    return infarcted(host, territory, random)


def infarcted(host: Head, territory: Array, random: Random) -> Head:
    water = 1 + (_water(host, random) - 1) * random.uniform(0.75, 1)
    folds = np.clip(host.image, 0.7, 1.35) - 1
    swollen = 1 + (water - 1) * (
        random.uniform(0.7, 1) + folds * random.uniform(0, 1.5) + 0.1 * noise(random, 5)
    )
    if host.sequence == "T2":
        swollen = np.maximum(swollen, mix(swollen, host.image, np.float32(random.random()) * host.fluid))
    else:
        swollen = mix(swollen, host.image, host.fluid * random.random())
    return painted(host, swollen, territory)


def with_white_matter_disease(host: Head, random: Random) -> Head:
    """Oedema or gliosis with no mass in it, on one side or on both."""
    x, y = _site(host, random, 20)
    seed = (blob(x, y, random.uniform(3, 14), 0.25, random) < 1).astype(np.float32)
    return _with_oedema(host, np.maximum(seed, seed[:, ::-1]) if random.random() < 0.3 else seed, random)


def with_collection(
    host: Head,
    random: Random,
    thickest: tuple[float, float] = (7, 24),
    spread: tuple[float, float] = (0.5, 1.8),
) -> Head:
    """Blood or fluid between the skull and the brain: a crescent or a lens."""
    angle = pick(random, (0, np.pi)) + random.normal(0, 0.6)
    east, south = X - WIDTH / 2, Y - HEIGHT / 2
    reach = np.hypot(east, south) + 1
    along = np.arccos(np.clip((east * np.cos(angle) + south * np.sin(angle)) / reach, -1, 1))
    thickness = random.uniform(*thickest) * np.maximum(1 - (along / random.uniform(*spread)) ** 2, 0)
    thickness = thickness.astype(np.float32)
    inward = blur(depth(host.cavity), 2)
    push = thickness * ramp(inward, 90, 10) * ramp(inward, 0, 4) / reach
    host = replace(warped(host, -east * push, -south * push), cavity=host.cavity)
    tone = random.uniform(1.5, 2.8) if random.random() < 0.85 else random.uniform(0.35, 0.6)
    if host.sequence == "T2" and random.random() < 0.5:
        tone = max(float(np.quantile(host.image[host.cavity > 0.5], 0.98)), 1.5)
    alpha = ramp(thickness - inward, -0.5, 1) * ramp(thickness, 1, 3)
    # It reaches the bone, wherever the rough cavity ends.
    host = replace(host, cavity=grow(host.cavity, 2))
    return painted(host, tone * (1 + random.uniform(0.01, 0.1) * noise(random, 12)), alpha)


def with_plaques(host: Head, random: Random) -> Head:
    """Small oval lesions of the white matter, most of them near the ventricles."""
    inward = depth(host.cavity)
    white = (inward > 14) & (blur(host.fluid, 1.5) < 0.12) & (np.abs(X - WIDTH / 2) > 7)
    white &= np.abs(blur(host.image, 1.5) - 0.98) < 0.22
    ventricles = (host.fluid > 0.8) & (inward > 38)
    # Some patients' plaques lie against the ventricles' walls, where on T2 they can pass for fluid.
    walls = (grow(ventricles, 4) > 0) & (host.fluid < 0.3) & (np.abs(X - WIDTH / 2) > 10)
    against = random.random() < (0.15 if host.sequence == "T2" else 0.45)
    deep = walls if against else white & (grow(ventricles, 9) > 0)
    spots = np.zeros((HEIGHT, WIDTH), np.uint8)
    for _ in range(int(log_uniform(random, 1, 12))):
        near = deep.any() and random.random() < 0.55
        x, y = point_in(random, deep if near else white)
        radius = log_uniform(random, 2.3 if near else 1.5, 5.5)
        box = (x, y), (2 * radius * random.uniform(1, 1.7), 2 * radius), random.normal(0, 40)
        cv2.ellipse(spots, box, (int(random.integers(180, 256)),), -1)
    ragged = random.uniform(0, 1.2)
    spots = displace(spots, ragged * noise(random, 5), ragged * noise(random, 5))
    alpha = blur(spots, random.uniform(0.6, 1.3)) / 255 * (1 + 0.12 * noise(random, 3))
    alpha = np.clip(alpha, 0, 1) * (1 - host.fluid) * host.cavity
    # On FLAIR nothing normal in the white matter is bright, so fainter plaques can be told.
    tone = log_uniform(random, 1.28, 2) if host.sequence == "FLAIR" else _water(host, random)
    image = mix(host.image, tone * float(np.median(host.image[white])) if white.any() else tone, alpha)
    return replace(host, image=image, plaques=np.maximum(host.plaques, ramp(alpha, 0.25, 0.45)))


def _water(host: Head, random: Random) -> float:
    return float(random.uniform(*_WATER[host.sequence]))


def _site(host: Head, random: Random, clearance: float) -> tuple[float, float]:
    inward = depth(host.cavity)
    return point_in(random, (inward > min(clearance, 0.6 * inward.max())) & (blur(host.image, 3) > 0.65))


def blob(x: float, y: float, radius: float, roughness: float, random: Random) -> Array:
    """A field that is below 1 inside an irregular oval."""
    angle, stretch = random.uniform(0, np.pi), float(np.exp(random.uniform(0, 0.35)))
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    along, across = (X - x) * cos + (Y - y) * sin, (Y - y) * cos - (X - x) * sin
    ragged = noise(random, max(radius * 0.8, 4)) + 0.4 * noise(random, max(radius * 0.3, 3))
    return np.hypot(along / stretch, across * stretch) / radius * np.exp(roughness * ragged)


def pushed(host: Head, x: float, y: float, radius: float, random: Random) -> Head:
    """Mass effect: tissue moves away from the point, and the skull stays."""
    reach = np.hypot(X - x, Y - y) + 1
    push = (
        random.uniform(0, 0.55)
        * np.minimum(reach, radius**2 / reach)
        * ramp(depth(host.cavity), 0, 18)
        / reach
    )
    return warped(host, (X - x) * push, (Y - y) * push)


def _with_oedema(host: Head, source: Array, random: Random, spread: float | None = None) -> Head:
    """Water spreads from the source through white matter, in fingers that spare the cortex."""
    spread = spread or log_uniform(random, 6, 26)
    nearness = 1 - depth(1 - source) / spread + 0.25 * noise(random, 16) + 0.12 * noise(random, 6)
    alpha = ramp(nearness - 1.5 * blur(host.fluid, 2.5), 0, random.uniform(0.1, 0.4))
    alpha *= ramp(depth(host.cavity), 3, 8) * (1 - host.fluid)
    return painted(host, _water(host, random) * (1 + 0.05 * noise(random, 6)), alpha)


def painted(host: Head, values: Array, alpha: Array) -> Head:
    alpha = alpha * blur(host.cavity, 0.8)
    return replace(
        host,
        image=mix(host.image, values, alpha).astype(np.float32),
        mass=np.maximum(host.mass, ramp(alpha, 0.3, 0.6)),
        plaques=host.plaques * (1 - alpha),
        fluid=host.fluid * (1 - alpha),
    )
