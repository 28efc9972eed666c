"""Images with bright spots, and a detector that outlines exactly those, so that no test rests on weights.

A test module that imports `spot_detector` has it in place of the networks.
"""

import numpy as np
import PIL.Image
import pytest

from pbd_viewer.core.detection.contours import regions_above
from pbd_viewer.core.detection.verdicts import Finding, SliceVerdict, Verdict
from pbd_viewer.core.library import load_model
from pbd_viewer.core.records import scoring
from tests.core.images.builders import only_series, write_dicom

SPOT = 250
ASSESSED = []
"""The images that reached the detector, and so were not answered from the cache."""
PATIENT = {"PatientName": "Quillfeather^Zebedee", "PatientID": "ID778899", "PatientBirthDate": "19610203"}


def outline_spots(model, image, series=None):
    ASSESSED.append(image)
    if not image.values.any():
        return SliceVerdict(Verdict.NOT_ASSESSED, None, "This slice is empty.")
    findings = []
    for region in regions_above((image.values >= SPOT).astype(float), 0.5):
        box = (*np.rint(region.rings[0].min(axis=0)), *np.rint(region.rings[0].max(axis=0)))
        rings = tuple(tuple(map(tuple, ring.tolist())) for ring in region.rings)
        findings.append(Finding(tuple(map(int, box)), rings, "image left", "5 × 4 px"))
    if findings:
        score = float(image.values.max()) / 256
        return SliceVerdict(Verdict.PATHOLOGICAL, score, "A spot.", tuple(findings))
    return SliceVerdict(Verdict.NO_FINDING, 0.01, "No spot.")


@pytest.fixture(autouse=True)
def spot_detector(monkeypatch):
    ASSESSED.clear()
    monkeypatch.setattr(scoring, "assess_image", outline_spots)


def head(seed=0, spot=0):
    """24 rows of 32 dim pixels. A spot of that brightness fills the box (20, 3, 25, 7)."""
    pixels = np.random.default_rng(seed).integers(1, 100, (24, 32), np.uint8)
    if spot:
        pixels[3:7, 20:25] = spot
    return pixels


def write_picture(path, seed=0, spot=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    PIL.Image.fromarray(head(seed, spot)).save(path)
    return path


def write_exam(folder, spots=(), seed=0, count=6, **attributes):
    """An axial DICOM series, 5 mm apart, in files named 0, 1, 2..."""
    header = PATIENT | {"SeriesInstanceUID": f"1.2.3.4.{seed + 1}", "SeriesDescription": "AX T2"}
    for index in range(count):
        pixels = head((seed, index), 255 * (index in spots)).astype(np.uint16)
        write_dicom(folder / str(index), pixels, **({"z": 5 * index} | header | attributes))
    return folder


def cut_short(*files):
    for file in files:
        file.write_bytes(file.read_bytes()[:-100])


def scored_at(path, **options):
    return scoring.score_series(load_model(), only_series(path, **options))
