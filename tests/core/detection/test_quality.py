import numpy as np
import pytest
from scipy import ndimage

from pbd_viewer.core.detection.assess import assess_image
from pbd_viewer.core.detection.quality import flaw_of
from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.detection.view import view_of
from pbd_viewer.core.images.image import Image


def brain_of(values):
    return np.median(values[values > 0.1 * values.max()])


def with_void(values):
    y, x = np.indices(values.shape) / len(values)
    return values * (np.hypot(x - 0.42, y - 0.5) > 0.18)


FLAWED = {
    "white": lambda values: np.minimum(values, 0.8 * brain_of(values)),
    "black": with_void,
    "noisy": lambda values: np.abs(
        values + np.random.default_rng(0).normal(0, 0.5 * brain_of(values), values.shape)
    ),
    "blurred": lambda values: ndimage.gaussian_filter(values, len(values) / 40),
}


@pytest.mark.parametrize("word", FLAWED)
def test_each_flaw_is_named_whatever_the_unit_and_polarity(healthy, word):
    values = FLAWED[word](healthy.values.astype(float))
    for image in (Image(values), Image(values * 1e-3 - 5), Image(-values, inverted=True)):
        assert word in flaw_of(view_of(image).head)


def test_the_phantoms_have_no_flaw(healthy, diseased):
    assert [flaw_of(view_of(image).head) for image in (healthy, diseased)] == [None, None]


@pytest.mark.parametrize("word", FLAWED)
def test_a_flawed_slice_is_never_cleared(model, diseased, word):
    image = Image(FLAWED[word](diseased.values.astype(float)))
    assert assess_image(model, image).verdict is not Verdict.NO_FINDING


def test_flat_white_is_found_under_grain_and_whiter_lettering(healthy):
    values = FLAWED["white"](healthy.values.astype(float))
    white = values.max()
    values += np.random.default_rng(0).normal(0, 0.01 * white, values.shape)
    values[len(values) // 2, len(values) // 3 : len(values) // 2] = 1.2 * white
    assert "white" in flaw_of(view_of(Image(values)).head)


@pytest.mark.parametrize("axis", [0, 1])
def test_a_smear_in_either_direction_is_blur(healthy, axis):
    values = ndimage.gaussian_filter1d(healthy.values.astype(float), len(healthy.values) / 20, axis)
    assert "blurred" in flaw_of(view_of(Image(values)).head)
