"""Packs the trained networks with their card."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from pbd_viewer.core.detection.atrophy import FluidLimits
from pbd_viewer.core.detection.evidence import Calibration
from pbd_viewer.core.detection.lesion_model import LESIONS, SURVEY, LesionModel, Settings, fixed_answers
from pbd_viewer.core.detection.model import DEFAULT_MODEL
from pbd_viewer.core.detection.network import Network
from pbd_viewer.core.models.card import Card, Measure, Result, TrainingSet
from pbd_viewer.core.models.file import ModelFile
from pbd_viewer.training.detector.calibration import THRESHOLD, calibrate
from pbd_viewer.training.detector.results import measure
from pbd_viewer.training.detector.sets import CREDITS, Row

_FLUID_LIMITS = FluidLimits(one_slice=0.22, series=0.145)
"""Chosen by looking at the atlas: a little above its two healthy subjects."""
_LEAST_BRAIN = 0.8
"""Chosen on the MedPix pictures, where it errs about as often either way."""

_LOOKS_FOR = (
    "Tumours, other focal lesions and small plaques on axial T2, FLAIR, PD and T1 with or without contrast, "
    "and widened sulci and ventricles on T2."
)
_LIMITS = (
    "No finding does not mean healthy. It does not look for acute infarct or haemorrhage, and it cannot see "
    "aneurysms, thrombosis, malformations, or disease that changes both hemispheres evenly.",
    "It outlines; it does not diagnose. Spots that come with age can be flagged.",
    "It misses many small lesions: plaques count only if plainer than a healthy old brain's spots, and "
    "metastases under about 1 cm are often missed.",
    "Only five healthy whole series were at hand, three T2 and two T1, and all were used in development. How "
    "often a healthy series is flagged is therefore hardly known.",
    "Atrophy is judged on T2 alone and without the patient's age. Its limits and the score on T2 were set "
    "on the Whole Brain Atlas, so the atlas's figures are development figures.",
    "It learnt infarcts, haematomas, and diffusion and susceptibility images from imitations only.",
    "It was not tested on children, and on only a few contrast T1 slices and pictures from the web.",
    "The score assumes even odds beforehand. It is not the chance that this patient is ill.",
)
_TRAINING_SETS = (
    *dict.fromkeys(CREDITS.values()),
    TrainingSet("MedPix 2.0", "US National Library of Medicine; for the scope check only", "Not confirmed"),
    TrainingSet(
        "scikit-learn's two sample photographs", "danielbuechele and vultilion; scope check only", "CC BY 2.0"
    ),
    TrainingSet(
        "ImageNet, through the starting weights",
        "torchvision's ResNet-18 (He et al. 2016), from timm",
        "Weights BSD-3-Clause; ImageNet's images are for non-commercial research",
    ),
    TrainingSet(
        "Whole Brain Atlas",
        "Johnson and Becker, Harvard; for calibration and thresholds only, not for weights",
        "Copyrighted",
    ),
)


def pack(twin: bytes, final: bytes, survey: bytes, rows: Sequence[Row]) -> ModelFile:
    """Calibrate the networks, measure them and write their card. `twin` is measured but not kept."""
    calibrations = calibrate(Network(twin), Network(final), rows)
    stranger, shipped = (
        _unmeasured(lesions, survey, calibration)
        for lesions, calibration in zip((twin, final), calibrations, strict=True)
    )
    results = measure(LesionModel(shipped), LesionModel(stranger), rows)
    return ModelFile(replace(shipped.card, results=results, record=_record(results[0])), shipped.parts)


def _unmeasured(lesions: bytes, survey: bytes, calibration: Calibration) -> ModelFile:
    settings = Settings(
        calibration, _FLUID_LIMITS, hashlib.sha256(lesions + survey).hexdigest(), _LEAST_BRAIN
    )
    card = Card(
        name=DEFAULT_MODEL,
        title="Lesion map",
        method=DEFAULT_MODEL,
        looks_for=_LOOKS_FOR,
        record="",
        threshold=THRESHOLD,
        limits=_LIMITS,
        training_sets=_TRAINING_SETS,
        settings=msgspec.to_builtins(settings),
        test_vector=fixed_answers(Network(lesions), Network(survey)),
    )
    return ModelFile(card, {LESIONS: lesions, SURVEY: survey})


def _record(gliomas: Result) -> str:
    def words(measure: Measure) -> str:
        low, high = measure.interval or (0, 1)
        return f"{100 * measure.value:.0f} % ({100 * low:.0f} to {100 * high:.0f})"

    sensitivity, specificity = map(words, gliomas.measures[:2])
    return (
        f"On glioma slices from a new hospital: sensitivity {sensitivity}, specificity {specificity}. "
        "It often misses small lesions, and was tried on only five healthy whole series."
    )
