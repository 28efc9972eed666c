"""The examples that the survey network learns from: what an image shows, its height, and its fluid."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
from scipy.special import softmax

from pbd_viewer.core.detection.evidence import logistic
from pbd_viewer.core.detection.framing import COLUMNS, ROWS
from pbd_viewer.core.detection.network import Network
from pbd_viewer.core.detection.scope import Content
from pbd_viewer.core.detection.survey import halved
from pbd_viewer.training.detector import foreign, lesions, paper, processed, variants
from pbd_viewer.training.detector.corpus import Corpus, Head, plain_head, reframed
from pbd_viewer.training.detector.damage import damaged, placement
from pbd_viewer.training.detector.fields import Array, Random, blur, pick
from pbd_viewer.training.detector.fitting import SMOOTHING
from pbd_viewer.training.detector.lesion_lessons import diseased

_BRAINS = (
    *("clear-flair",) * 5,
    *("m4raw", "tumour-t1c", "ms-t2") * 3,
    *("glioma-flair", "axial-brain-mr-medpix", "clear-ms") * 2,
    *("tumour-t1c", "m4raw", "ixi-t1"),
    *("clear-t1", "glioma-t1", "pituitary", "tumour-t2", "ixi-t2", "ixi-pd", "ixi-t1", "clear-ms"),
)
_MODELS = ("clear-flair", "glioma-flair", "m4raw", "clear-ms", "clear-t1", "ixi-t1", "tumour-t1c")
_HEALTHY = ("clear-flair", "m4raw", "clear-ms", "clear-t1", "ixi-t1", "ixi-t1")
_SHARES = {
    Content.BRAIN: 0.59,
    Content.CT: 0.09,
    Content.OTHER_PLANE: 0.12,
    Content.OTHER_PART: 0.04,
    Content.DIFFUSION: 0.06,
    Content.SUSCEPTIBILITY: 0.025,
    Content.NO_BRAIN: 0.03,
    Content.NOT_A_SCAN: 0.035,
    Content.SIDEWAYS: 0.01,
}
_MAP = COLUMNS // 8, ROWS // 8


def survey_lesson(corpus: Corpus, random: Random) -> tuple[Array, ...]:
    """An input; its content's number; its height and whether it is T2; its maps. NaN where unknown."""
    return _example(corpus, random, _brain)


def height_lesson(corpus: Corpus, random: Random) -> tuple[Array, ...]:
    """With T2 from every height. No real T2 has a known one, and the other imitations are of the middle."""
    return _example(corpus, random, _t2_of_known_height if random.random() < 0.4 else _brain)


def processed_lesson(before: Network, corpus: Corpus, random: Random) -> tuple[Array, ...]:
    """With the output of research software, where the want of a scalp says nothing about the scope.

    Only the scope is to change, so a brain's height, sequence and fluid are taught as `before` gives them.
    """
    lot = random.random()
    if lot < 0.7:
        picture, number, facts, maps = height_lesson(corpus, random)
    else:
        content, head = (
            (Content.BRAIN, _registered(corpus, random)) if lot < 0.85 else _computed(corpus, random)
        )
        picture, number, facts, maps = _taught(content, head, _placement(random), random)
    return _held_to(before, picture, number, facts, maps)


def reprinted_lesson(before: Network, corpus: Corpus, random: Random) -> tuple[Array, ...]:
    """With heads cut out onto paper, and negatives. Any other picture's content is as `before` gives it."""
    if random.random() < 0.15:
        example = _taught(*_reprinted(corpus, random), _placement(random), random)
        picture, number, facts, maps = _held_to(before, *example)
        return picture, np.eye(len(Content), dtype=np.float32)[number], facts, maps
    picture, _, facts, maps = processed_lesson(before, corpus, random)
    # The loss smooths its labels, and the beliefs are smooth already.
    beliefs = np.maximum(softmax(before.run(picture)[0][0, :-2]) - SMOOTHING / len(Content), 0)
    return picture, beliefs / beliefs.sum(), facts, maps


def _held_to(before: Network, picture: Array, number: Array, facts: Array, maps: Array) -> tuple[Array, ...]:
    if list(Content)[number] is Content.BRAIN:
        (summary,), (map_logits,) = before.run(picture)
        facts[:] = summary[-2], logistic(summary[-1])
        if facts[1] > 0.5:
            maps[:] = logistic(map_logits)
    return picture, number, facts, maps


def _example(
    corpus: Corpus, random: Random, brain: Callable[[Corpus, Random], tuple[Head, bool]]
) -> tuple[Array, ...]:
    content = list(Content)[random.choice(len(Content), p=[_SHARES[content] for content in Content])]
    matrix = _placement(random)
    if content is Content.BRAIN:
        head, measurable = brain(corpus, random)
        return _taught(content, head, matrix, random, measurable=measurable)
    return _taught(content, _foreign(content, corpus, random), matrix, random)


def _placement(random: Random) -> Array:
    """A caption or a watermark that joins the head loosens its frame."""
    return placement(random, pick(random, (1, 1, 1, 1, 1, 0.85)))


def _taught(
    content: Content, head: Head, matrix: Array, random: Random, *, measurable: bool = False
) -> tuple[Array, ...]:
    facts, maps = np.full(2, np.nan, np.float32), np.full((2, *_MAP[::-1]), np.nan, np.float32)
    if content is Content.BRAIN:
        facts[:] = head.height, head.sequence == "T2" if head.sequence else np.nan
    if measurable:
        placed = cv2.warpAffine(cv2.merge([head.cavity, head.fluid]), matrix, (COLUMNS, ROWS))
        maps[:] = cv2.resize(placed, _MAP, interpolation=cv2.INTER_AREA).transpose(2, 0, 1)
    picture = halved(damaged(head.image, matrix, random, marks=0.35))
    return picture[None], np.array(list(Content).index(content)), facts, maps


def _registered(corpus: Corpus, random: Random) -> Head:
    groups = (*_BRAINS, *("ixi-t1", "ixi-t1", "tumour-t2") * 3, *("ms-t2", "m4raw") * 2)
    head = _model(corpus, random, lambda head: head.cavity.sum() > 9000 and not head.height < 0.2, groups)
    if head.height < 0.38:
        brain = blur(variants.hindbrain_alone(head, random), random.uniform(0.4, 1.3))
        return reframed(brain)
    if variants.shows_cerebrum(head):
        if head.sequence == "T1" and random.random() < 0.35:
            head = variants.as_flair(head, random)
        if random.random() < 0.3:
            head = diseased(head, corpus, random)
    return reframed(processed.as_registered(head, random).image)


def _reprinted(corpus: Corpus, random: Random) -> tuple[Content, Head]:
    """Without its scalp, a negative of T1 could not be told from T2."""
    scalped = [group for group in _BRAINS if group != "tumour-t2"]
    head = _model(corpus, random, lambda head: head.breadth > 0.7, scalped)
    if random.random() < 0.35:
        return Content.BRAIN, reframed(paper.as_cut_out(head.image, random))
    return Content.NOT_A_SCAN, reframed(paper.as_negative(head.image, random))


def _brain(corpus: Corpus, random: Random) -> tuple[Head, bool]:
    """A head in scope, and whether its maps are good enough to teach the fluid measure."""
    group = pick(random, _BRAINS)
    head = pick(random, corpus[group])
    if (
        random.random() < 0.07
        and head.cavity.sum() > 9000
        and head.sequence != "T2"
        and not head.height < 0.3
    ):
        return reframed(_extreme(head, corpus, random).image, head.sequence), False
    if not variants.shows_cerebrum(head) or group in ("pituitary", "tumour-t2"):
        if 0.18 < head.height < 0.38 and random.random() < 0.25:
            if random.random() < 0.3:
                head = variants.as_t2(head, random)
            if random.random() < 0.4:
                head = lesions.with_mass(head, random)
            return reframed(variants.hindbrain_alone(head, random), head.sequence), False
        return variants.with_faded_scalp(head, random) if random.random() < 0.15 else head, False
    # Where the source was overexposed, fluid and grey matter are one white and the rough map is wrong.
    exposed = head.sequence == "T2" and np.quantile(head.image[head.cavity > 0.5], 0.99) < 1.9
    if random.random() < 0.5:
        head = variants.reshaped(head, random)
    if random.random() < (0.5 if group == "ixi-t1" else 0.12 * (head.sequence == "T2" and not exposed)):
        head = variants.as_flair(head, random)
    elif head.sequence in ("FLAIR", "T1", "T1c") and random.random() < 0.35:
        head = variants.as_t2(head, random)
    if not exposed and random.random() < 0.45:
        head = variants.with_wide_fluid(head, random)
    if random.random() < 0.25:
        # However grossly diseased, a brain stays in scope.
        for _ in range(pick(random, (1, 1, 2, 3))):
            head = diseased(head, corpus, random)
    if random.random() < 0.6:
        head = variants.with_other_tones(head, random)
    if head.sequence.startswith("T1") and random.random() < 0.2:
        head = variants.washed_out(head, random)
    if head.sequence == "T2" and not exposed and random.random() < 0.3:
        # Overexposed, so that grey matter is nearly as white as fluid; the maps still know them apart.
        head = replace(
            head, image=np.minimum(np.abs(head.image) ** random.uniform(1, 1.5), random.uniform(1.25, 1.8))
        )
    if head.sequence != "T2" and random.random() < 0.25:
        # The imitations are framed twice, so some true heads must be too.
        return reframed(head.image, head.sequence), False
    if random.random() < 0.06:
        return reframed(variants.without_skull(head).image, head.sequence), False
    return head, head.sequence == "T2" and not exposed


def _t2_of_known_height(corpus: Corpus, random: Random) -> tuple[Head, bool]:
    head = pick(random, corpus[pick(random, ("clear-flair", "clear-flair", "clear-flair", "clear-t1"))])
    head = variants.as_t2(variants.reshaped(head, random), random)
    if head.height > 0.4 and random.random() < 0.5:
        head = variants.with_wide_fluid(head, random)
    if random.random() < 0.6:
        head = variants.with_other_tones(head, random)
    if head.height > 0.5 and random.random() < 0.3:
        # Without a bright scalp, the frame closes round the brain.
        head = replace(reframed(variants.without_skull(head).image, "T2"), height=head.height)
    return head, False


def _extreme(head: Head, corpus: Corpus, random: Random) -> Head:
    """A tumour that fills much of a hemisphere, an infant's lack of contrast, or both."""
    lot, donor = random.random(), pick(random, corpus["tumour-t1c"])
    if lot < 0.7 and (size := donor.mass.sum()) > 400:
        head = lesions.with_graft(head, donor, random, (np.sqrt(2000 / size), np.sqrt(5500 / size)))
    return variants.as_infant(head, random) if lot > 0.3 else head


def _computed(corpus: Corpus, random: Random) -> tuple[Content, Head]:
    lot = random.random()
    groups = ("m4raw", "ms-t2", "ms-t2") if lot < 0.4 else _HEALTHY
    head = variants.reshaped(_model(corpus, random, groups=groups), random)
    if lot < 0.4:
        image = processed.as_echo_planar(head, random)
    elif lot < 0.65:
        image = processed.as_anisotropy(head, random)
    elif lot < 0.83:
        image = processed.as_masked_diffusion(foreign.as_diffusion(head, random), head, random)
    else:
        return Content.NOT_A_SCAN, reframed(processed.as_tissue_map(head, random))
    return Content.DIFFUSION, reframed(image)


def _model(
    corpus: Corpus,
    random: Random,
    suits: Callable[[Head], bool] = variants.shows_cerebrum,
    groups: Sequence[str] = _MODELS,
) -> Head:
    """A head to make an imitation from."""
    while not suits(head := pick(random, corpus[pick(random, groups)])):
        pass
    return head


def _foreign(content: Content, corpus: Corpus, random: Random) -> Head:
    def real(*groups: str) -> Head:
        head = pick(random, corpus[pick(random, groups)])
        return variants.reshaped(head, random) if random.random() < 0.5 else head

    model = partial(_model, corpus, random)
    match content:
        case Content.CT:
            return real("ct-medpix") if random.random() < 0.8 else reframed(foreign.as_ct(model(), random))
        case Content.OTHER_PLANE if random.random() < 0.05:
            return reframed(foreign.as_sheet(corpus[pick(random, _MODELS)], random))
        case Content.OTHER_PLANE:
            return real("other-plane-medpix", "other-plane-medpix", "other-plane-brisc")
        case Content.OTHER_PART:
            return reframed(np.rot90(real("other-body-part-medpix").image, pick(random, (0, 0, 0, 1, 2, 3))))
        case Content.DIFFUSION if random.random() < 0.2:
            return reframed(foreign.as_diffusion(model(lambda head: 0.2 < head.height < 0.4), random))
        case Content.DIFFUSION:
            return reframed(foreign.as_diffusion(model(), random))
        case Content.SUSCEPTIBILITY:
            return reframed(foreign.as_susceptibility(model(), random))
        case Content.NO_BRAIN:
            return pick(random, [head for head in corpus["vertex"] if head.breadth < 0.52])
        case Content.SIDEWAYS:
            return reframed(np.rot90(model().image, pick(random, (1, 3))))
    return plain_head(foreign.not_a_scan(random))
