"""The small network that looks a slice over: what it shows, how high it lies and how much fluid it holds."""

from dataclasses import dataclass, replace

import numpy as np

from pbd_viewer.core.detection.atrophy import is_telling
from pbd_viewer.core.detection.evidence import logistic, logit
from pbd_viewer.core.detection.framing import Pixels
from pbd_viewer.core.detection.network import Network
from pbd_viewer.core.detection.scope import Content
from pbd_viewer.core.detection.view import View, view_of
from pbd_viewer.core.images.image import Image

_PLAINLY_BRAIN = 0.95
_SURELY_T2 = 0.9
_LITTLE_FLUID = 0.12
"""A share so far below any limit of atrophy that a second look would change nothing."""
_LEAST_CAVITY = 0.38
"""The share of the frame that the cranial cavity must fill for its fluid to be measured."""


@dataclass(frozen=True, slots=True)
class Survey:
    content: Content
    height: float
    """From about 0 below the cerebellum to 1 at the top of the brain."""
    t2: float
    """The probability that the slice is T2."""
    fluid: float | None
    """The share of the cranial cavity that is fluid. It is measured on T2 only."""
    maybe_brain: bool
    """Whether brain is the likeliest content, even if not likely enough."""


def halved(head: Pixels) -> Pixels:
    return (head[::2, ::2] + head[1::2, ::2] + head[::2, 1::2] + head[1::2, 1::2]) * np.float32(0.25)


def survey(network: Network, head: Pixels, least_brain: float) -> Survey:
    """Where the scope is in doubt or the fluid counts, the head's mirror image has an equal say."""
    small = halved(head)[None]
    summaries, maps = network.run(small)
    plain = _read(summaries, maps, _PLAINLY_BRAIN)
    narrow = plain.fluid is not None and plain.fluid < _LITTLE_FLUID
    fluid_counts = plain.t2 > 1 - _SURELY_T2 and is_telling(plain.height) and not narrow
    if plain.content is Content.BRAIN and not fluid_counts:
        return plain
    mirrored = network.run(small[..., ::-1])
    return _read(np.concatenate([summaries, mirrored[0]]), np.concatenate([maps, mirrored[1]]), least_brain)


def gain_by_inverting(network: Network, view: View, image: Image) -> float:
    """How much more like a brain the picture looks with inverted greys, in log-odds.

    Bright air is a negative's, or paper behind a cut-out head. Without it, the question does not arise.
    """
    if not view.bright_air:
        return -np.inf
    opposite = view_of(replace(image, inverted=not image.inverted))
    if opposite is None or opposite.bright_air:
        return -np.inf
    heads = np.stack([halved(view.head), halved(opposite.head)])
    own, inverted = (logit(_belief(summary[:-2])) for summary in network.run(heads)[0])
    return float(inverted - own) if inverted > logit(_PLAINLY_BRAIN) else -np.inf


def _belief(logits: Pixels) -> float:
    """That the slice is one of the brain."""
    odds = np.exp(logits - logits.max())
    return float(odds[0] / odds.sum())


def _read(summaries: Pixels, maps: Pixels, least_brain: float) -> Survey:
    logits, (height, t2) = np.split(summaries.mean(axis=0), [-2])
    in_scope = _belief(logits) >= least_brain
    content = Content.BRAIN if in_scope else list(Content)[1 + int(logits[1:].argmax())]
    cavity, fluid = np.moveaxis(logistic(maps), 1, 0)
    measurable = logistic(t2) > _SURELY_T2 and cavity.mean() > _LEAST_CAVITY
    share = float(np.minimum(fluid, cavity).sum() / cavity.sum()) if measurable else None
    return Survey(content, float(height), float(logistic(t2)), share, bool(logits.argmax() == 0))
