"""The trainings that make the default model."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from pbd_viewer.core.detection.network import Network
from pbd_viewer.training.detector.corpus import Corpus, load_corpus
from pbd_viewer.training.detector.fields import Array, Random
from pbd_viewer.training.detector.fitting import fit, lesion_loss, paired_loss, survey_loss
from pbd_viewer.training.detector.lesion_lessons import advanced_lesson, lesion_lesson, paired_lesson
from pbd_viewer.training.detector.networks import LesionNetwork, SurveyNetwork
from pbd_viewer.training.detector.pattern_lessons import pattern_lesson
from pbd_viewer.training.detector.quantising import from_onnx, to_onnx
from pbd_viewer.training.detector.sets import LATE_HOSPITAL, Row
from pbd_viewer.training.detector.survey_lessons import (
    height_lesson,
    processed_lesson,
    reprinted_lesson,
    survey_lesson,
)


@dataclass(frozen=True)
class Stage:
    name: str
    lesson: Callable[[Corpus, Random], tuple[Array, ...]]
    loss: Callable[..., torch.Tensor]
    steps: int
    batch: int
    rate: float
    kept: float = 0
    """The share of the starting weights that is mixed back in at the end."""

    def run(self, network: LesionNetwork | SurveyNetwork, corpus: Corpus, folder: Path, seed: int) -> bytes:
        """Train the network further, and give it as 8-bit ONNX."""
        draw = partial(self.lesson, corpus)
        checkpoint = folder / f"{self.name}-{seed}.pt"
        options = {"steps": self.steps, "batch": self.batch, "seed": seed}
        start = copy.deepcopy(network)
        fit(network, draw, self.loss, rate=self.rate, checkpoint=checkpoint, **options)
        for learnt, before in zip(network.parameters(), start.parameters(), strict=True):
            learnt.data.lerp_(before.data, self.kept)
        random = np.random.default_rng(seed)
        return to_onnx(network, [draw(random)[0][:1] for _ in range(64)])


_FIRST = Stage("lesions-first", lesion_lesson, lesion_loss, steps=12000, batch=16, rate=1e-3)
_SECOND = Stage("lesions-second", advanced_lesson, lesion_loss, steps=10000, batch=16, rate=6e-4)
_PAIRED = Stage("lesions-paired", paired_lesson, paired_loss, steps=12000, batch=12, rate=5e-4)
_PATTERNS = Stage("lesions-patterns", pattern_lesson, paired_loss, steps=8000, batch=12, rate=2e-4, kept=0.5)
_TWIN = replace(_PATTERNS, name="lesions-pattern-twin", steps=5000, rate=5e-4, kept=0)
_SURVEY = Stage("survey", survey_lesson, survey_loss, steps=12000, batch=32, rate=1e-3)
_HEIGHTS = Stage("survey-heights", height_lesson, survey_loss, steps=2000, batch=32, rate=5e-4)


def train(rows: Sequence[Row], checkpoints: Path, seed: int) -> tuple[bytes, bytes, bytes]:
    """A twin of the lesion network that never sees the late hospital, the network itself, and the survey."""
    # More threads would add in another order, and give other weights.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    checkpoints.mkdir(parents=True, exist_ok=True)
    lesions, survey = _pretrained(LesionNetwork, seed), _pretrained(SurveyNetwork, seed)
    training = [row for row in rows if row.role == "training"]
    corpus = load_corpus([row for row in training if row.site != LATE_HOSPITAL])
    _FIRST.run(lesions, corpus, checkpoints, seed)
    twin = _TWIN.run(copy.deepcopy(lesions), corpus, checkpoints, seed + 3)
    corpus = load_corpus(training)
    _SECOND.run(lesions, corpus, checkpoints, seed + 1)
    # The 8-bit network has no batch norms, whose statistics would not survive the mixing of weights.
    lesions = from_onnx(_PAIRED.run(lesions, corpus, checkpoints, seed + 2), LesionNetwork())
    final = _PATTERNS.run(lesions, corpus, checkpoints, seed + 4)
    _SURVEY.run(survey, corpus, checkpoints, seed)
    heights = _HEIGHTS.run(survey, corpus, checkpoints, seed + 1)
    processed = _with_processed(heights, corpus, checkpoints, seed + 2)
    return twin, final, _with_reprinted(processed, corpus, checkpoints, seed + 3)


def _with_processed(survey: bytes, corpus: Corpus, checkpoints: Path, seed: int) -> bytes:
    lesson = partial(processed_lesson, Network(survey))
    stage = Stage("survey-processed", lesson, survey_loss, steps=2000, batch=32, rate=1e-4, kept=0.3)
    return stage.run(from_onnx(survey, SurveyNetwork()), corpus, checkpoints, seed)


def _with_reprinted(survey: bytes, corpus: Corpus, checkpoints: Path, seed: int) -> bytes:
    lesson = partial(reprinted_lesson, Network(survey))
    stage = Stage("survey-reprinted", lesson, survey_loss, steps=1100, batch=32, rate=5e-5, kept=0.5)
    return stage.run(from_onnx(survey, SurveyNetwork()), corpus, checkpoints, seed)


def _pretrained(
    build: Callable[[], LesionNetwork | SurveyNetwork], seed: int
) -> LesionNetwork | SurveyNetwork:
    torch.manual_seed(seed)
    network = build()
    network.backbone.load_imagenet()
    return network
