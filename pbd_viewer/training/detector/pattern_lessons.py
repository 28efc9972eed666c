"""The examples of the lesion network's last stage: more kinds of disease, at every height, mostly on T2."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pbd_viewer.training.detector import lesions, mimics, patterns, rare_lesions, variants
from pbd_viewer.training.detector.corpus import Corpus, Head
from pbd_viewer.training.detector.fields import HEIGHT, WIDTH, Array, Random, X, Y, blur, pick
from pbd_viewer.training.detector.lesion_lessons import diseased, pair_of, paired_lesson, varied

_NEW_SHARE = 0.54
_CEREBRAL_HOSTS = (*("m4raw", "clear-ms") * 4, *("clear-flair",) * 3, "ixi-t1", "ixi-t1", "clear-t1c")
_IN_HINDBRAIN = (
    *(rare_lesions.with_hindbrain_mass, rare_lesions.with_fourth_ventricle_mass) * 2,
    lesions.with_mass,
)


def pattern_lesson(corpus: Corpus, random: Random) -> tuple[Array, ...]:
    """A `paired_lesson`, or a pair like it. Each new kind of host is also shown without disease."""
    if random.random() > _NEW_SHARE:
        return paired_lesson(corpus, random)
    case = pick(random, (*(_cerebrum,) * 6, *(_hindbrain,) * 3, *(_crown, _spots) * 2, _sella))
    head, group = case(corpus, random)
    return pair_of(head, group, random)


def _cerebrum(corpus: Corpus, random: Random) -> tuple[Head, str]:
    head, group = _cerebral_host(corpus, random)
    if random.random() < 0.62:
        head = _with_any_disease(head, corpus, random)
    return _closely_framed(head, random), group


def _crown(corpus: Corpus, random: Random) -> tuple[Head, str]:
    """A high slice, where a small brain lies in a thick scalp."""
    group = pick(random, ("m4raw", "clear-flair"))
    head = variants.reshaped(_drawn(corpus[group], _shows_crown, random), random)
    if head.sequence == "FLAIR" and random.random() < 0.6:
        head = variants.as_t2(head, random)
    if random.random() < 0.5:
        head = variants.with_wide_fluid(head, random)
    head = variants.with_other_tones(head, random)
    if random.random() < 0.55:
        head = _with_any_disease(head, corpus, random)
    return _closely_framed(head, random), group


def _hindbrain(corpus: Corpus, random: Random) -> tuple[Head, str]:
    group = pick(random, ("m4raw", "m4raw", "clear-flair"))
    head = variants.reshaped(_drawn(corpus[group], _shows_hindbrain, random), random)
    # The rough cavity takes in dark bone here, which put the tissue above 1.
    cerebellum = np.hypot((X - WIDTH / 2) / 32, (Y - 0.7 * HEIGHT) / 14) < 1
    level = max(float(np.quantile(blur(head.image, 1)[cerebellum], 0.4)), 0.5)
    head = replace(head, image=head.image / level)
    if random.random() < 0.55:
        head = _grained(pick(random, _IN_HINDBRAIN)(head, random), head, random)
    if random.random() < 0.25:
        bare = variants.hindbrain_alone(variants.without_skull(head), random)
        head = variants.framed_afresh(replace(head, image=bare, mass=head.mass * (bare > 0)), bare)
    return head, group


def _spots(corpus: Corpus, random: Random) -> tuple[Head, str]:
    """Small lesions, which would be forgotten among so many large ones."""
    if random.random() < 0.55:
        return varied(pick(random, corpus["ms-t2"]), "ms-t2", random), "ms-t2"
    head, group = _cerebral_host(corpus, random)
    return _grained(lesions.with_nodules(head, random), head, random), group


def _sella(corpus: Corpus, random: Random) -> tuple[Head, str]:
    """A pituitary tumour pinched: to the size of the normal gland, or so little that it stays a tumour."""
    head = _drawn(corpus["pituitary"], lambda head: 100 < head.mass.sum() < 600, random)
    if head.mass.sum() > 350 and random.random() < 0.7:
        return mimics.with_mass_shrunk(head, random.uniform(8.5, 10)), "pituitary"
    head = mimics.with_mass_shrunk(head, random.uniform(2.5, 4.5))
    return replace(head, mass=0 * head.mass, unsure=0 * head.unsure), "pituitary"


def _with_any_disease(head: Head, corpus: Corpus, random: Random) -> Head:
    kinds = [patterns.with_wide_collection, patterns.with_swollen_hemisphere] * 2 + [
        patterns.with_old_infarct
    ]
    # On T1 the rest are too faint to teach.
    if not head.sequence.startswith("T1"):
        kinds += [patterns.with_swollen_gyri] * 4 + [patterns.with_subcortical_oedema] * 3
        kinds += [rare_lesions.with_medial_infarct] * 2
        kinds += [patterns.with_confluent_white_matter] * 2 * bool(head.cavity.sum() > 16500)
        kinds += [patterns.with_wet_nuclei] * 2 * bool(0.48 < head.height < 0.62)
        kinds += [patterns.with_flow_voids] * (head.sequence == "T2")
    ill = diseased(head, corpus, random) if random.random() < 0.35 else pick(random, kinds)(head, random)
    return _grained(ill, head, random)


def _grained(ill: Head, host: Head, random: Random) -> Head:
    """Give a lesion the noise that its paint has covered. Otherwise its smoothness alone would betray it."""
    grain, left = (head.image - blur(head.image, 1.2) for head in (host, ill))
    kept = np.clip(blur(grain * left, 4) / (blur(grain**2, 4) + 1e-6), 0, 1)
    limit = 3 * float(np.median(np.abs(grain[host.cavity > 0.5])))
    # Shifted, so that it is noise and no ghost of the anatomy.
    grain = np.roll(grain.clip(-limit, limit), random.integers(-9, 10, 2).tolist(), (0, 1))
    return replace(ill, image=ill.image + grain * ill.mass * (1 - kept**2) * random.uniform(0.6, 1.5))


def _closely_framed(head: Head, random: Random) -> Head:
    """Now and then the scalp is so dark that the frame closes round the brain."""
    if random.random() > 0.15:
        return head
    inside = variants.without_skull(head).image
    dim = replace(head, image=inside + (head.image - inside) * random.uniform(0, 0.4))
    return variants.framed_afresh(dim, inside)


def _cerebral_host(corpus: Corpus, random: Random) -> tuple[Head, str]:
    group = pick(random, _CEREBRAL_HOSTS)
    return varied(_drawn(corpus[group], variants.shows_cerebrum, random), group, random), group


def _drawn(heads: list[Head], suits: Callable[[Head], bool], random: Random) -> Head:
    while not suits(head := pick(random, heads)):
        pass
    return head


def _shows_crown(head: Head) -> bool:
    if not 6500 < head.cavity.sum() < 16000:
        return False
    return head.height > 0.8 or (math.isnan(head.height) and _cavity_centre(head) < 0.53)


def _shows_hindbrain(head: Head) -> bool:
    if not np.isnan(head.height):
        return 0.18 < head.height < 0.38
    return 4000 < head.cavity.sum() < 12500 and _cavity_centre(head) > 0.57


def _cavity_centre(head: Head) -> float:
    """From 0 at the nose to 1 at the back of the head."""
    return float((Y * head.cavity).sum() / head.cavity.sum()) / HEIGHT
