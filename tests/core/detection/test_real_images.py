import csv
from collections import Counter

import numpy as np
import pytest
from PIL import Image as Picture
from PIL import ImageOps

from pbd_viewer.core.detection.assess import assess_image
from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.read import read_first_image


def test_the_volunteer_has_no_finding(shared, classify):
    assert [each.verdict for each in classify(shared / "dicom/series/siemens-t2-axial")] == [
        Verdict.NO_FINDING
    ]


@pytest.mark.parametrize(
    "folder",
    [
        "not-assessed",
        "series/canon-b0-axial",
        "series/siemens-b0-axial-enhanced",
        "series/siemens-t1-sagittal",
    ],
)
def test_dicom_out_of_scope_is_declined(shared, classify, folder):
    assert {each.verdict for each in classify(shared / "dicom" / folder)} == {Verdict.NOT_ASSESSED}


def test_the_pixels_alone_decline_the_same_images(shared, model):
    images = [read_first_image(path) for path in sorted((shared / "dicom/not-assessed").iterdir())]
    verdicts = {assess_image(model, Image(image.values, image.colour)).verdict for image in images}
    assert verdicts == {Verdict.NOT_ASSESSED}


def test_atlas_patients_are_flagged_and_its_healthy_subjects_are_not(shared, classify):
    atlas = shared / "data/atlas-t2"
    with (atlas / "manifest.csv").open() as stream:
        kinds = {row["subject"]: row["appearance"] for row in csv.DictReader(stream)}
    flagged = Counter(
        kind
        for subject, kind in kinds.items()
        if classify(atlas / subject, stack=True)[0].verdict is Verdict.PATHOLOGICAL
    )
    assert flagged["focal"] >= 9
    assert flagged["diffuse"] >= 6
    assert flagged["healthy"] == 0


@pytest.mark.parametrize("scale", [0.375, 0.5, 0.625])
def test_a_healthy_head_gets_no_atrophy_by_being_shrunk(shared, classify, tmp_path, scale):
    for path in (shared / "data/atlas-t2/case09").iterdir():
        ImageOps.scale(Picture.open(path).convert("L"), scale).save(tmp_path / f"{path.stem}.png")
    verdict = classify(tmp_path, stack=True)[0].verdict
    # The smallest head is as coarse as a diffusion image, and may be declined as one.
    assert verdict is Verdict.NO_FINDING or (scale < 0.5 and verdict is Verdict.NOT_ASSESSED)


@pytest.mark.parametrize(("black", "white"), [(0, 0.75), (0.12, 1), (-0.15, 1.3)])
def test_the_window_moves_the_share_of_fluid_less_than_disease_does(shared, model, black, white):
    def fluid(subject, black=0, white=1):
        images = [read_first_image(path).values for path in (shared / "data/atlas-t2" / subject).iterdir()]
        windowed = [np.clip((values / values.max() - black) / (white - black), 0, 1) for values in images]
        return np.median([f for values in windowed if (f := assess_image(model, Image(values)).fluid)])

    assert abs(fluid("case09", black, white) - fluid("case09")) < (fluid("case03") - fluid("case09")) / 4
