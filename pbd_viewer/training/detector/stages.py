"""The three trainings that make the default model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from pbd_viewer.core.detection.scope import Content
from pbd_viewer.training.detector.corpus import Corpus, load_corpus
from pbd_viewer.training.detector.fields import Array, Random
from pbd_viewer.training.detector.fitting import fit, lesion_loss, survey_loss
from pbd_viewer.training.detector.lesion_lessons import advanced_lesson, lesion_lesson
from pbd_viewer.training.detector.networks import LesionNetwork, SurveyNetwork
from pbd_viewer.training.detector.quantising import to_onnx
from pbd_viewer.training.detector.sets import LATE_HOSPITAL, Row
from pbd_viewer.training.detector.survey_lessons import survey_lesson


@dataclass(frozen=True)
class Stage:
    name: str
    lesson: Callable[[Corpus, Random], tuple[Array, ...]]
    loss: Callable[..., torch.Tensor]
    steps: int
    batch: int
    rate: float

    def run(self, network: LesionNetwork | SurveyNetwork, corpus: Corpus, folder: Path, seed: int) -> bytes:
        """Train the network further, and give it as 8-bit ONNX."""
        draw = partial(self.lesson, corpus)
        checkpoint = folder / f"{self.name}-{seed}.pt"
        options = {"steps": self.steps, "batch": self.batch, "seed": seed}
        fit(network, draw, self.loss, rate=self.rate, checkpoint=checkpoint, **options)
        random = np.random.default_rng(seed)
        return to_onnx(network, [draw(random)[0] for _ in range(64)])


_FIRST = Stage("lesions-first", lesion_lesson, lesion_loss, steps=12000, batch=16, rate=1e-3)
_FINAL = Stage("lesions-final", advanced_lesson, lesion_loss, steps=10000, batch=16, rate=6e-4)
_SURVEY = Stage("survey", survey_lesson, survey_loss, steps=6500, batch=32, rate=1e-3)


def train(rows: Sequence[Row], checkpoints: Path, seed: int) -> tuple[bytes, bytes, bytes]:
    """The lesion network before it has seen the late hospital, the same after, and the survey network."""
    # More threads would add in another order, and give other weights.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    checkpoints.mkdir(parents=True, exist_ok=True)
    lesions, survey = (
        _pretrained(LesionNetwork, seed),
        _pretrained(partial(SurveyNetwork, len(Content) + 2), seed),
    )
    training = [row for row in rows if row.role == "training"]
    early = [row for row in training if row.site != LATE_HOSPITAL]
    first = _FIRST.run(lesions, load_corpus(early), checkpoints, seed)
    corpus = load_corpus(training)
    final = _FINAL.run(lesions, corpus, checkpoints, seed + 1)
    return first, final, _SURVEY.run(survey, corpus, checkpoints, seed)


def _pretrained(
    build: Callable[[], LesionNetwork | SurveyNetwork], seed: int
) -> LesionNetwork | SurveyNetwork:
    torch.manual_seed(seed)
    network = build()
    network.backbone.load_imagenet()
    return network
