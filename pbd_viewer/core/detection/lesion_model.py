"""The default model: a network that outlines lesions, and a smaller one that surveys the slice."""

from dataclasses import dataclass, replace

import msgspec
import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.detection.atrophy import FluidLimits
from pbd_viewer.core.detection.evidence import Calibration, peaks
from pbd_viewer.core.detection.findings import outline
from pbd_viewer.core.detection.framing import COLUMNS, ROWS, Pixels
from pbd_viewer.core.detection.network import Network
from pbd_viewer.core.detection.scope import Content
from pbd_viewer.core.detection.survey import Survey, gain_by_inverting, halved, survey
from pbd_viewer.core.detection.verdicts import Finding
from pbd_viewer.core.detection.view import View, view_of
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.models.file import ModelFile

LESIONS, SURVEY = "lesions.onnx", "survey.onnx"
_PLAINLY_QUIET = 0.25
"""Below this score the mirror image is not asked for a second opinion, which halves most slices' cost."""
_GROSS = 0.99
"""The score of a mass that nobody could overlook."""
_DOUBTFUL_GAINS = (-0.5, 1.0)
"""Between these, inverting does not tell a negative from a head that was cut out onto white paper."""
_TOLERANCE = 0.15
"""Of the test vector. Processors round 8-bit arithmetic in slightly different ways."""


@dataclass(frozen=True)
class Settings:
    """The card's `settings`."""

    calibration: Calibration
    fluid_limits: FluidLimits
    weights_sha256: str
    least_brain: float = 0.5
    """The survey's belief in an axial MR slice of the brain, below which a slice is declined."""


def fixed_answers(lesions: Network, surveyor: Network) -> tuple[float, ...]:
    """The mean of each output for a fixed pattern."""
    y, x = np.mgrid[:ROWS, :COLUMNS]
    pattern = ((1 + 0.5 * np.sin(x / 5) * np.cos(y / 7)) * (np.hypot(x - 80, y - 96) < 75)).astype(np.float32)
    outputs = [*lesions.run(pattern[None]), *surveyor.run(halved(pattern)[None])]
    return tuple(float(output.mean()) for output in outputs)


def mirrored_maps(lesions: Network, head: Pixels) -> Pixels:
    """The maps of the head's mirror image, turned back."""
    return lesions.run(head[None, :, ::-1])[0][0, :, :, ::-1]


class LesionModel:
    def __init__(self, model_file: ModelFile) -> None:
        self.card = model_file.card
        self.digest = model_file.digest()
        try:
            self.settings = msgspec.convert(self.card.settings, Settings)
            self.lesions, self.survey = (Network(model_file.parts[name]) for name in (LESIONS, SURVEY))
            answers = fixed_answers(self.lesions, self.survey)
        except PbdError:
            raise
        except Exception as error:  # onnxruntime's errors share no other base class.
            raise PbdError(f"the model is incomplete or damaged ({error})") from error
        expected = self.card.test_vector
        if len(answers) != len(expected) or not np.allclose(answers, expected, rtol=0, atol=_TOLERANCE):
            raise PbdError(
                "the model does not give the answer that its card records, so it cannot be trusted"
            )

    def score(self, image: Image) -> float:
        view = view_of(image)
        return 0.0 if view is None else self.find(view, self.look_over(view), image)[0]

    def look_over(self, view: View) -> Survey:
        """A gross lesion makes a brain look unlike any other, so it settles a doubt about the scope."""
        seen = survey(self.survey, view.head, self.settings.least_brain)
        if seen.content is not Content.BRAIN and seen.maybe_brain and self._is_gross(view, seen):
            return replace(seen, content=Content.BRAIN)
        return seen

    def may_be_negative(self, view: View, seen: Survey, image: Image) -> bool:
        """A negative hides its lesions, so a doubt counts against a picture that shows no gross one."""
        gain = gain_by_inverting(self.survey, view, image)
        return gain > _DOUBTFUL_GAINS[1] or (gain > _DOUBTFUL_GAINS[0] and not self._is_gross(view, seen))

    def embedding(self, image: Image) -> NDArray[np.float32]:
        """The lesion network's 256 deepest features, averaged over the head."""
        view = view_of(image)
        head = np.zeros((ROWS, COLUMNS), np.float32) if view is None else view.head
        return self.lesions.run(head[None])[1][0]

    def find(self, view: View, seen: Survey, image: Image) -> tuple[float, tuple[Finding, ...]]:
        """The slice's score and, from the threshold on, its lesions."""
        maps, scores = self._read(view, seen)
        flagged = scores >= self.card.threshold
        if not flagged.any():
            return float(scores.max()), ()
        # A faint lesion that sets off the verdict is outlined too, a little below its own peak.
        levels = np.minimum(peaks(maps) - 1, 0).astype(np.float32)[:, None, None]
        return float(scores.max()), outline((maps - levels)[flagged].max(axis=0), view, image)

    def _is_gross(self, view: View, seen: Survey) -> bool:
        return bool(self._read(view, seen)[1][0] >= _GROSS)

    def _read(self, view: View, seen: Survey) -> tuple[Pixels, NDArray[np.float64]]:
        """The maps and the scores of masses and of plaques."""
        calibration = self.settings.calibration
        maps = self.lesions.run(view.head[None])[0][0]
        if calibration.scores(peaks(maps), seen.t2).max() >= _PLAINLY_QUIET:
            maps = (maps + mirrored_maps(self.lesions, view.head)) / 2
        return maps, calibration.scores(peaks(maps), seen.t2)
