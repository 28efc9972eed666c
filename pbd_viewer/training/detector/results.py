"""The figures on the default model's card."""

from collections.abc import Sequence

import numpy as np
from PIL import Image as Picture

from pbd_viewer.core.detection.assess import assess_image
from pbd_viewer.core.detection.model import Model
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.models.card import Result
from pbd_viewer.training.detector.alterations import OVERPRINTS, RESAVINGS, Alteration
from pbd_viewer.training.detector.labelled import web_pictures
from pbd_viewer.training.detector.sets import Row, held_out
from pbd_viewer.training.detector.trials import Trial, share

_PLAIN_LESION = 500
"""Pixels of outline, in slices of about 1 mm a pixel."""
_ALL_THREE = "sensitivity", "specificity", "auroc"


def measure(model: Model, twin: Model, rows: Sequence[Row]) -> tuple[Result, ...]:
    """`twin` has not seen the late hospital. Its result comes first, and the card's record quotes it."""
    trials = [
        Trial.run(model, held_out(rows, folder))
        for folder in ("glioma-flair", "tumour-t2-stripped", "ms-flair", "ms-t2")
    ]
    gliomas, metastases, ms_flair, ms_t2 = trials
    foreign = Trial.run(twin, [r for r in rows if r.folder == "glioma-flair" and r.role != "training"])
    web = Trial.run(model, web_pictures(rows))
    return (
        Result(
            "Gliomas on FLAIR, two new hospitals (development figures, of a twin trained without them)",
            foreign.basis,
            (*foreign.by_slice(*_ALL_THREE), foreign.dice()),
        ),
        Result(
            "Gliomas on FLAIR, new patients (development figures; all but one from a known hospital)",
            gliomas.basis,
            (*gliomas.by_slice(*_ALL_THREE), gliomas.dice()),
        ),
        Result(
            "Metastases on T2, a new hospital (development figures)",
            metastases.basis,
            metastases.by_slice("sensitivity"),
        ),
        Result(
            "Tumours in teaching pictures from the web (development figures)",
            f"{web.basis}, model-labelled",
            web.by_slice(*_ALL_THREE),
        ),
        Result(
            "Multiple sclerosis on FLAIR, a new hospital (development figures)",
            ms_flair.basis,
            (*ms_flair.by_slice(*_ALL_THREE), share("Patients flagged", ms_flair.flagged_subjects())),
        ),
        Result(
            "Multiple sclerosis on T2, new patients of a known hospital (development figures)",
            f"{ms_t2.basis}; only slices with a plaque",
            (*ms_t2.by_slice("sensitivity"), share("Patients flagged", ms_t2.flagged_subjects())),
        ),
        _atlas(model, rows),
        _scope(model, rows, trials),
        _stability(
            model,
            trials,
            RESAVINGS,
            "shrunk, enlarged, recompressed, brightened, given a margin or a caption",
        ),
        _stability(model, trials, OVERPRINTS, "with a watermark or an arrow across the brain"),
    )


def _atlas(model: Model, rows: Sequence[Row]) -> Result:
    focal, diffuse, healthy = (
        Trial.run(model, [row for row in rows if (row.site, row.kind) == ("atlas", kind)])
        for kind in ("focal", "diffuse", "healthy")
    )
    flagged = [trial.flagged_subjects() for trial in (focal, diffuse, healthy)]
    return Result(
        "Whole Brain Atlas, T2 (development figures: never trained on, but used to set thresholds)",
        "{} focal, {} diffuse and {} healthy whole series, model-labelled".format(*map(len, flagged)),
        (
            share("Focal patients flagged", flagged[0]),
            share("Diffuse patients flagged", flagged[1]),
            share("Healthy subjects not flagged", [not one for one in flagged[2]]),
            *healthy.by_slice("specificity"),
        ),
    )


def _scope(model: Model, rows: Sequence[Row], trials: Sequence[Trial]) -> Result:
    pictures = Trial.run(model, held_out(rows, "scope")).verdicts
    foreign = [v.score is None for row, v in pictures.items() if row.kind != "axial-brain-mr"]
    # An outlined lesion proves that a slice holds brain.
    good = [v for trial in trials for row, v in trial.verdicts.items() if row.mask]
    good += [v for row, v in pictures.items() if row.kind == "axial-brain-mr"]
    return Result(
        "The scope check, from pixels alone (development figures; a few published labels are wrong)",
        f"{len(foreign)} MedPix pictures out of scope and {len(good)} good slices",
        (
            share("Out of scope declined", foreign),
            share("Good slices kept", [v.score is not None for v in good]),
        ),
    )


def _stability(model: Model, trials: Sequence[Trial], alterations: Sequence[Alteration], how: str) -> Result:
    same, close = [], []
    originals = [pair for trial in trials for pair in trial.verdicts.items()]
    for row, before in originals:
        picture, plain = Picture.fromarray(row.image().values), row.lesion().sum() >= _PLAIN_LESION
        for alter in alterations:
            after = assess_image(model, Image(np.asarray(alter(picture))))
            same.append(after.verdict is before.verdict)
            if plain:
                close.append(abs((after.score or 0) - (before.score or 0)) <= 0.1)
    return Result(
        f"The test slices {how}",
        f"{len(originals)} slices, each altered in {len(alterations)} ways",
        (share("Same verdict", same), share("Plain lesions scored within 0.1", close)),
    )
