"""The examples that the lesion network learns from, drawn afresh for every step."""

import cv2
import numpy as np

from pbd_viewer.core.detection.framing import COLUMNS, ROWS
from pbd_viewer.training.detector import lesions, mimics, rare_lesions, variants
from pbd_viewer.training.detector.corpus import Corpus, Head
from pbd_viewer.training.detector.damage import damaged, placement
from pbd_viewer.training.detector.fields import Array, Random, grow, pick

_RATES = {
    # Group: how often it is drawn, and how often it then gets a synthetic lesion.
    "glioma-flair": (23, 0),
    "glioma-t1": (2, 0),
    "tumour-t1c": (11, 0),
    "pituitary": (2, 0),
    "tumour-t2": (2, 0),
    "ms-t2": (7, 0.1),
    "clear-flair": (18, 0.3),
    "vertex": (2, 0),
    "clear-t1": (3, 0.2),
    "clear-t1c": (5, 0.3),
    "clear-ms": (10, 0.55),
    "m4raw": (10, 0.45),
    "ixi-t2": (4, 0.35),
    "ixi-pd": (3, 0.4),
    "ixi-t1": (6, 0.45),
}
_GROUPS = list(_RATES)
_SHARES = np.array([rate for rate, _ in _RATES.values()]) / sum(rate for rate, _ in _RATES.values())
_RARE_SHARE = 0.22
_RARE_HOSTS = (*("m4raw", "clear-ms") * 3, *("clear-flair", "clear-t1", "clear-t1c") * 2, "ixi-t1", "ixi-t2")
_HARD_SHARE = 0.3
_HARD_HOSTS = (*("clear-flair",) * 5, *("m4raw", "clear-ms", "ixi-t1") * 2, "clear-t1", "clear-t1c")
_VOLUNTEERS = ("m4raw", "ixi-t2", "ixi-pd", "ixi-t1")


def lesion_lesson(corpus: Corpus, random: Random) -> tuple[Array, ...]:
    """An input; the maps of masses and plaques; and how much each pixel of each map counts."""
    return _example(*_common_case(corpus, random), random)


def advanced_lesson(corpus: Corpus, random: Random) -> tuple[Array, ...]:
    """Now and then a lesion that hides among normal anatomy, or such a head without one."""
    return _example(*_any_case(corpus, random), random)


def paired_lesson(corpus: Corpus, random: Random) -> tuple[Array, ...]:
    """One head twice, the second time mirrored and from another scanner; often with a mimic of disease."""
    head, group = _hard_case(corpus, random) if random.random() < _HARD_SHARE else _any_case(corpus, random)
    return pair_of(head, group, random)


def pair_of(head: Head, group: str, random: Random) -> tuple[Array, ...]:
    head, matrix = _placed(head, random)
    first, second = (damaged(head.image, matrix, random) for _ in range(2))
    return np.stack([first, second[:, ::-1]]), *_answers(head, group, matrix)


def _common_case(corpus: Corpus, random: Random) -> tuple[Head, str]:
    group = _GROUPS[random.choice(len(_GROUPS), p=_SHARES)]
    head = varied(pick(random, corpus[group]), group, random)
    if random.random() < _RATES[group][1] and head.cavity.sum() > 7000 and not head.height < 0.3:
        head = diseased(head, corpus, random)
    elif _RATES[group][1] and group != "ms-t2" and random.random() < 0.15 and variants.shows_cerebrum(head):
        head = variants.with_seam(head, random)
    return head, group


def _any_case(corpus: Corpus, random: Random) -> tuple[Head, str]:
    if random.random() > _RARE_SHARE:
        return _common_case(corpus, random)
    group = pick(random, _RARE_HOSTS)
    head = varied(pick(random, corpus[group]), group, random)
    if _shows_hindbrain(head, group):
        kinds = [rare_lesions.with_hindbrain_mass]
    elif variants.shows_cerebrum(head):
        kinds = [rare_lesions.with_ventricular_mass, rare_lesions.with_thin_collection]
        if not head.sequence.startswith("T1"):
            kinds += [rare_lesions.with_medial_infarct, rare_lesions.with_thin_collection]
    else:
        kinds = []
    if kinds and random.random() < 0.6:
        head = pick(random, kinds)(head, random)
    return head, group


def _hard_case(corpus: Corpus, random: Random) -> tuple[Head, str]:
    """A normal head with something that passes for a lesion, and sometimes a lesion as well."""
    group = pick(random, _HARD_HOSTS)
    head = varied(pick(random, corpus[group]), group, random)
    lot = random.random()
    if head.height < 0.2:
        return mimics.with_dark_base(head, random), group
    if _shows_hindbrain(head, group) and lot < 0.35:
        return rare_lesions.with_fourth_ventricle_mass(head, random), group
    if head.sequence == "FLAIR" and 0.36 < head.height < 0.68 and lot > 0.55:
        return rare_lesions.with_plaques_by_the_horns(head, random), group
    if head.height > 0.85 and head.cavity.sum() > 9000 and lot < 0.7:
        return mimics.as_vertex(head, random), group
    if not variants.shows_cerebrum(head):
        return variants.with_faded_scalp(head, random), group
    if group == "ixi-t1" and head.sequence == "T1" and lot < 0.7:
        # The sharpest heads there are, in the contrast that has no sharp healthy ones.
        head = variants.as_t2(head, random)
    for mimic in (mimics.with_partial_volume, mimics.with_other_cortex, mimics.with_ringed_gyrus):
        if random.random() < 0.5:
            head = mimic(head, random)
    return diseased(head, corpus, random) if random.random() < 0.3 else head, group


def _shows_hindbrain(head: Head, group: str) -> bool:
    return 0.18 < head.height < 0.4 or (group == "m4raw" and 7000 < head.cavity.sum() < 15000)


def _example(head: Head, group: str, random: Random) -> tuple[Array, ...]:
    head, matrix = _placed(head, random)
    return damaged(head.image, matrix, random)[None], *_answers(head, group, matrix)


def _placed(head: Head, random: Random) -> tuple[Head, Array]:
    if stripped := random.random() < 0.06 and variants.shows_cerebrum(head):
        head = variants.without_skull(head)
    return head, placement(random, 1.14 if stripped else 1)


def _answers(head: Head, group: str, matrix: Array) -> tuple[Array, Array]:
    maps = cv2.warpAffine(cv2.merge([head.mass, head.plaques, head.unsure]), matrix, (COLUMNS, ROWS))
    mass, plaques, unsure = cv2.split(cv2.resize(maps, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    sure = unsure < 0.5
    mass_weight = (mass > 0.1) | (sure & (grow(plaques > 0.1, 2) == 0))
    # Patients have small spots that nobody outlined; volunteers do not.
    trust = 1 if group in _VOLUNTEERS else 0.4
    plaque_weight = np.maximum(trust * (sure & (grow(mass > 0.1, 4) == 0)), plaques > 0.1)
    weights = np.stack([mass_weight, plaque_weight]).astype(np.float32)
    return np.stack([mass, plaques]), weights


def varied(head: Head, group: str, random: Random) -> Head:
    if random.random() < (0.9 if group == "clear-t1c" else 0.35):
        head = variants.reshaped(head, random)
    if group in ("glioma-flair", "tumour-t2") and random.random() < 0.35:
        head = variants.with_other_contrast(head, random)
    if group in ("tumour-t2", "pituitary"):
        return head
    if group == "vertex" or not variants.shows_cerebrum(head):
        return variants.with_faded_scalp(head, random) if random.random() < 0.25 else head
    if group == "ixi-t1" and random.random() < 0.35:
        head = variants.as_flair(head, random)
    elif head.sequence in ("FLAIR", "T1", "T1c") and random.random() < (0.4 if group == "ixi-t1" else 0.17):
        head = variants.as_t2(head, random)
    elif group in ("m4raw", "ms-t2", "clear-ms") and head.sequence == "T2" and random.random() < 0.15:
        head = variants.as_flair(head, random)
    if group != "ixi-t2" and random.random() < 0.2:
        head = variants.with_wide_fluid(head, random)
    if head.sequence in ("T2", "T1", "T1c") and random.random() < 0.2:
        head = variants.with_vessels(head, random)
    return variants.with_other_tones(head, random) if random.random() < 0.4 else head


def diseased(head: Head, corpus: Corpus, random: Random) -> Head:
    t1 = head.sequence.startswith("T1")
    lot = random.random()
    if not t1 and random.random() < (0.65 if head.sequence == "FLAIR" else 0.17):
        return lesions.with_plaques(head, random)
    if lot < 0.3:
        donors = ("tumour-t1c",) * 3 + ("glioma-t1",) if t1 else ("glioma-flair", "tumour-t2", "tumour-t1c")
        donor = pick(random, corpus[pick(random, donors)])
        if donor.mass.sum() > 200:
            return lesions.with_graft(head, donor, random)
    if lot < 0.5:
        return lesions.with_mass(head, random)
    if lot < 0.64 and head.sequence != "T1":
        return lesions.with_nodules(head, random)
    if lot < 0.83:
        return lesions.with_infarct(head, random)
    if lot < 0.91 or not variants.shows_cerebrum(head):
        return lesions.with_white_matter_disease(head, random)
    return lesions.with_collection(head, random)
