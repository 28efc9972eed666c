"""Heads that the data lacks, made from those it has. None of these changes adds or removes a lesion."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from pbd_viewer.core.detection.framing import find_head
from pbd_viewer.training.detector.corpus import Head, framed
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
    mix,
    noise,
    point_in,
    ramp,
)


def shows_cerebrum(head: Head) -> bool:
    """Whether the rough cavity can be trusted: it cannot at the skull's base, nor at its top."""
    return head.cavity.sum() > 15000 and not (head.height < 0.4 or head.height > 0.92)


def as_t2(head: Head, random: Random) -> Head:
    """Give a FLAIR or T1 the contrast of T2: bright fluid, and grey matter brighter than white."""
    image, fluid = head.image, head.fluid
    if head.sequence == "FLAIR":
        tissue = 1 + (np.maximum(image, 0.85) - 1) * random.uniform(1, 1.8)
    else:
        tissue = 1 + (1 - np.clip(image, 0.6, 1.1)) * random.uniform(0.8, 1.8)
        tumour = random.uniform(1.25, 2) + (image - blur(image, 6)) * random.uniform(-0.9, 0.5)
        tissue = mix(tissue, tumour, blur(head.mass, 1))
    inside = mix(tissue, random.uniform(1.9, 3.2), fluid ** random.uniform(1, 1.6))
    return replace(head, image=mix(image, inside, blur(head.cavity, 0.8)), sequence="T2")


def as_flair(head: Head, random: Random) -> Head:
    """Darken the fluid of a T2 slice, or brighten the cortex of a sharp T1."""
    if head.sequence == "T1":
        fluid = ramp(head.image, 0.62, 0.4) * head.cavity
        tissue = 1 + ramp(head.image, 0.98, 0.75) * random.uniform(0.12, 0.35)
        inside = mix(tissue, random.uniform(0.1, 0.4), fluid)
        return replace(
            head, image=mix(head.image, inside, blur(head.cavity, 0.8)), fluid=fluid, sequence="FLAIR"
        )
    fluid = np.maximum(head.fluid, blur(grow(head.fluid, 1), 0.6) * random.uniform(0.3, 0.7))
    fluid *= 1 - np.minimum(blur(head.mass + head.plaques, 0.8) * 2, 1)
    tissue = mix(head.image, np.minimum(head.image, random.uniform(1.15, 1.35)), ramp(fluid, 0, 0.15))
    return replace(head, image=mix(tissue, random.uniform(0.05, 0.35), fluid), sequence="FLAIR")


def with_other_tones(head: Head, random: Random) -> Head:
    """Change the brightness of fluid and scalp, as echo time and fat suppression do."""
    scalp = head.image * random.uniform(0.5, 1.5)
    if random.random() < 0.3:
        scalp = np.tanh(head.image) * random.uniform(0.25, 0.8)
    image = mix(scalp, head.image, blur(np.maximum(head.cavity, head.mass), 1.2))
    if head.sequence == "T2":
        image = image * (1 + head.fluid * random.uniform(-0.2, 0.5))
    return replace(head, image=image)


def with_faded_scalp(head: Head, random: Random) -> Head:
    """Fat suppression, where no cavity tells scalp from brain: fade what is near the skin."""
    # The top of the head is cut at a slant, so its scalp looks thick.
    thickness = 22 if head.breadth > 0.8 else random.uniform(22, 45)
    fade = random.uniform(0.4, 0.8) * ramp(depth(blur(head.image, 4) > 0.3), thickness, thickness - 14)
    fade *= 1 - blur(head.mass, 2)
    return replace(head, image=mix(np.minimum(head.image, 1.6), head.image, head.mass) * (1 - fade))


def with_other_contrast(head: Head, random: Random) -> Head:
    """Make a real tumour fainter or plainer."""
    stronger = 1 + (head.image - 1) * random.uniform(0.6, 1.35)
    return replace(head, image=mix(head.image, stronger, blur(grow(head.mass, 2), 2) * (1 - head.fluid)))


def washed_out(head: Head, random: Random) -> Head:
    """Little contrast within the brain and none in the scalp, as in infants and in fat-suppressed T1."""
    flat = 1 + (head.image - 1) * random.uniform(0.35, 0.7)
    scalp = np.tanh(head.image) * random.uniform(0.5, 1.1)
    return replace(head, image=mix(scalp, flat, blur(np.maximum(head.cavity, head.mass), 1.2)))


def as_infant(head: Head, random: Random) -> Head:
    """Thin bone, no fat and unmyelinated brain: one even grey from skin to skin, but for a tumour."""
    inward = depth(grow(blur(head.image, 3) > 0.3, 2))
    grey = 1 + np.tanh(head.image - 1) * np.where(head.image > 1, *random.uniform((0.15, 0.3), (0.5, 0.8)))
    image = mix(grey.astype(np.float32), head.image, blur(head.mass, 1.5))
    return replace(head, image=image * ramp(inward, 2, random.uniform(5, 12)))


def hindbrain_alone(head: Head, random: Random) -> Array:
    """What is left of a low slice without its skull: roughly the cerebellum, and the stem before it."""
    y = HEIGHT * random.uniform(0.66, 0.7)
    cerebellum = np.hypot((X - WIDTH / 2) / random.uniform(46, 56), (Y - y) / random.uniform(28, 36))
    stem = np.hypot((X - WIDTH / 2) / random.uniform(10, 20), (Y - y + 30) / random.uniform(12, 20))
    return head.image * ramp(np.minimum(cerebellum, stem) + 0.04 * noise(random, 20), 1, 0.95)


def without_skull(head: Head) -> Head:
    return replace(head, image=head.image * blur(np.maximum(head.cavity, head.mass), 0.6))


def warped(head: Head, by_x: Array, by_y: Array) -> Head:
    return _moved(head, lambda values: displace(values, by_x, by_y))


def framed_afresh(head: Head, round_this: Array) -> Head:
    """The head and its maps, in the frame that the product would find in another image of it."""
    frame = find_head(np.ascontiguousarray(round_this, np.float32))
    return _moved(head, lambda values: framed(values, replace(frame, background=0))) if frame else head


def _moved(head: Head, move: Callable[[Array], Array]) -> Head:
    maps: dict[str, Any] = {
        name: move(values).clip(0, 1)
        for name in ("mass", "plaques", "unsure", "cavity", "fluid")
        if (values := getattr(head, name)).any()
    }
    return replace(head, image=move(head.image), **maps)


def reshaped(head: Head, random: Random) -> Head:
    """Another person's proportions, and the asymmetry that every head has."""
    strength = random.uniform(1, 2.6)
    return warped(head, noise(random, 30) * strength, noise(random, 30) * strength)


def with_wide_fluid(head: Head, random: Random) -> Head:
    """Atrophy: the ventricles swell and the sulci open."""
    if random.random() < 0.7:
        middle = head.fluid * ramp(depth(head.cavity), 32, 44)
        slope_y, slope_x = np.gradient(blur(middle, 6))
        push = random.uniform(2, 8) / max(float(np.hypot(slope_x, slope_y).max()), 0.015)
        head = warped(head, -slope_x * push, -slope_y * push)
    opened = blur(grow(ramp(head.fluid, 0.1, 0.7), int(random.integers(1, 3))), 0.7) * head.cavity
    opened = (
        opened * ramp(noise(random, 70), -1.5, random.uniform(-1, 1.5)) * (1 - head.mass) * (1 - head.plaques)
    )
    if (tone := head.fluid_tone()) is None:
        return head
    added = np.maximum(opened - head.fluid, 0) / np.maximum(1 - head.fluid, 1e-3)
    image = mix(head.image, tone, added)
    return replace(head, image=image, fluid=np.maximum(head.fluid, opened))


def with_vessels(head: Head, random: Random) -> Head:
    """Thin marks that sharp scanners show: perivascular spaces on T2, enhancing veins on T1."""
    marks = np.zeros((HEIGHT, WIDTH), np.uint8)
    tissue = head.cavity * (head.fluid < 0.2 if head.sequence == "T2" else head.fluid > 0.3) > 0.5
    places = np.flatnonzero(tissue)
    for place in random.choice(places, random.integers(4, 40)) if places.size else ():
        start = np.array(divmod(place, WIDTH)[::-1])
        outward = (start - (WIDTH / 2, HEIGHT / 2)) / 60 + random.normal(0, 0.3, 2)
        end = (start + outward * random.exponential(3)).astype(int)
        cv2.line(marks, start.tolist(), end.tolist(), (int(random.integers(60, 255)),), 1, cv2.LINE_AA)
    alpha = blur(marks, 0.4) / 255 * head.cavity
    return replace(head, image=mix(head.image, random.uniform(1.5, 2.3), alpha))


def with_seam(head: Head, random: Random) -> Head:
    """Blend in normal tissue from the other side, so that a blended edge is no sign of disease."""
    x, y = point_in(random, depth(head.cavity) > 20)
    radius = random.uniform(8, 28)
    alpha = ramp(np.hypot(X - x, Y - y) / radius + 0.2 * noise(random, 14), 1, 0.85) * head.cavity
    alpha *= head.cavity[:, ::-1]
    return replace(
        head,
        image=mix(head.image, head.image[:, ::-1], alpha),
        fluid=mix(head.fluid, head.fluid[:, ::-1], alpha),
    )
