import io
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from matplotlib import cbook
from PIL import Image as Picture
from PIL import ImageDraw, ImageOps

from pbd_viewer.core.detection.assess import assess_image
from pbd_viewer.core.detection.masks import mask_of
from pbd_viewer.core.detection.scope import NEGATIVE
from pbd_viewer.core.detection.verdicts import SliceVerdict, Verdict
from pbd_viewer.core.images.display import to_display
from pbd_viewer.core.images.image import Image, from_rgb
from tests.core.detection.screenshots import PLACE, screenshot


def recompressed(picture):
    stream = io.BytesIO()
    picture.save(stream, "JPEG", quality=40)
    return Picture.open(stream)


ALTERATIONS = {
    "shrunk": lambda picture: picture.resize((170, 170)),
    "enlarged": lambda picture: picture.resize((900, 900)),
    "recompressed": recompressed,
    "brightened": lambda picture: picture.point(lambda value: min(255, round(1.3 * value + 10))),
    "black margin": lambda picture: ImageOps.expand(picture, 70, 0),
    "white margin": lambda picture: ImageOps.expand(picture, 25, 255),
}


def test_the_healthy_phantom_has_no_finding(model, healthy):
    verdict = assess_image(model, healthy)
    assert (verdict.verdict, verdict.findings) == (Verdict.NO_FINDING, ())


def test_the_lesion_is_outlined_where_the_two_phantoms_differ(model, healthy, diseased):
    verdict = assess_image(model, diseased)
    assert verdict.verdict is Verdict.PATHOLOGICAL
    assert verdict.findings[0].side == "patient's left"
    assert verdict.findings[0].size.endswith(" mm")
    brighter = diseased.values.astype(float) - healthy.values > 0.2 * healthy.values.max()
    found = mask_of(verdict, *brighter.shape)
    assert 2 * (found & brighter).sum() / (found.sum() + brighter.sum()) > 0.5


@pytest.mark.parametrize("name", ALTERATIONS)
def test_an_altered_picture_keeps_its_verdict_and_score(model, healthy, diseased, name):
    for image in (healthy, diseased):
        altered = ALTERATIONS[name](Picture.fromarray(to_display(image)))
        before, after = assess_image(model, image), assess_image(model, Image(np.asarray(altered)))
        assert after.verdict is before.verdict
    assert after.score == pytest.approx(before.score, abs=0.1)


def test_a_mirrored_picture_has_its_lesion_on_the_other_side(model, diseased):
    plain, mirrored = (assess_image(model, Image(v)) for v in (diseased.values, diseased.values[:, ::-1]))
    assert (plain.findings[0].side, mirrored.findings[0].side) == ("image right", "image left")
    assert mirrored.score == pytest.approx(plain.score, abs=0.01)


def test_a_negative_is_declined_rather_than_cleared(model, healthy, diseased):
    for image in (healthy, diseased):
        assert assess_image(model, Image(255 - to_display(image))).reason == NEGATIVE


def test_a_slice_in_a_screenshot_keeps_its_verdict_and_outline(model, healthy, diseased):
    for image in (healthy, diseased):
        picture = to_display(image)
        before, after = (assess_image(model, Image(values)) for values in (picture, screenshot(picture)))
        assert after.verdict is before.verdict
    assert np.subtract(after.findings[0].box, before.findings[0].box) == pytest.approx([*PLACE] * 2, abs=3)


@pytest.mark.parametrize("scale", [0.35, 0.5, 0.8])
def test_one_slice_of_a_screenshot_does_not_clear_the_slice_beside_it(model, healthy, diseased, scale):
    smaller = np.asarray(ImageOps.scale(Picture.fromarray(to_display(diseased)), scale))
    both = screenshot(to_display(healthy), beside=smaller)
    assert assess_image(model, Image(both)).verdict is not Verdict.NO_FINDING


@pytest.mark.parametrize("background", ["black", "navy"])
def test_a_grey_slice_on_a_slide_is_assessed(model, diseased, background):
    slide = Picture.new("RGB", (780, 460), background)
    slide.paste(Picture.fromarray(to_display(diseased)), (420, 110))
    ImageDraw.Draw(slide).multiline_text((30, 30), "Two weeks of headache\n" * 8, font_size=30, spacing=16)
    (finding,) = assess_image(model, from_rgb(np.asarray(slide))).findings
    assert 420 < finding.box[0] < finding.box[2] < 740


def photograph():
    with cbook.get_sample_data("grace_hopper.jpg") as stream:
        return np.asarray(Picture.open(stream).convert("L"))


@pytest.mark.parametrize(
    "values",
    [
        np.zeros((256, 256)),
        np.random.default_rng(0).rayleigh(20, (256, 256)),
        np.add.outer(np.arange(256), np.arange(256)),
        np.ones((3, 3)),
        photograph(),
    ],
    ids=["empty", "noise", "ramp", "tiny", "photograph"],
)
def test_what_is_no_brain_is_declined_with_a_reason(model, values):
    verdict = assess_image(model, Image(values))
    assert (verdict.verdict, verdict.score) == (Verdict.NOT_ASSESSED, None)
    assert verdict.reason


def test_the_scope_check_guards_other_models_too(model, healthy):
    alarmist = SimpleNamespace(card=replace(model.card, threshold=0.5), digest="", score=lambda image: 0.9)
    assert assess_image(alarmist, Image(photograph())).verdict is Verdict.NOT_ASSESSED
    assert assess_image(alarmist, healthy).verdict is Verdict.PATHOLOGICAL


def test_a_verdict_survives_the_cache(model, diseased):
    verdict = assess_image(model, diseased)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(verdict), type=SliceVerdict) == verdict


def test_the_first_verdict_imports_no_slow_library():
    code = """
import sys
from pbd_viewer.core import samples
from pbd_viewer.core.detection.assess import assess_image, shipped_model
from pbd_viewer.core.images.read import read_first_image
print(assess_image(shipped_model(), read_first_image(samples.LESION_PHANTOM)).verdict)
print(*{"sklearn", "matplotlib", "scipy", "torch", "cv2"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["pathological"]
