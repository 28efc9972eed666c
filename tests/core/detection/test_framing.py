import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from pbd_viewer.core.detection.framing import COLUMNS, ROWS
from pbd_viewer.core.detection.view import view_of
from pbd_viewer.core.images.image import Image
from tests.core.detection.screenshots import PLACE, screenshot


def oval(rows=240, columns=240):
    """A textured head of 140 by 180 pixels, centred on (110, 125)."""
    y, x = np.mgrid[:rows, :columns] + 0.5
    return (np.hypot((x - 110) / 70, (y - 125) / 90) < 1) * (120 + 40 * np.sin(x / 7) * np.cos(y / 9))


def edges(frame):
    return frame.left, frame.top, frame.right, frame.bottom


@pytest.mark.parametrize("tone", [40, 110, 240])
def test_the_frame_finds_the_head_among_a_screenshots_furniture(tone):
    frame = view_of(Image(screenshot(oval(), tone=tone))).frame
    assert np.subtract(edges(frame), [*PLACE] * 2) == pytest.approx((40, 35, 180, 215), abs=5)


def test_the_frame_leaves_out_the_haze_of_a_photographed_film():
    haze = np.add.outer(np.arange(320), np.arange(320)) / 16
    frame = view_of(Image(np.pad(oval(), 40) + haze)).frame
    assert edges(frame) == pytest.approx((80, 75, 220, 255), abs=6)


@pytest.mark.parametrize("paper", [190, 255])
def test_paper_behind_a_cut_out_head_becomes_air_and_a_lesion_of_its_tone_stays(paper):
    plain = oval()
    plain[110:130, 90:110], plain[60:66, 90:130] = paper, 1
    view = view_of(Image(np.where(plain > 0, plain, paper)))
    assert view.bright_air
    assert not view.head[:20, :20].any()
    assert view.head.max() == pytest.approx(view_of(Image(plain)).head.max(), rel=0.1)


@pytest.mark.parametrize("padding", [-200, -32768])
def test_padding_outside_the_field_of_view_is_air(padding):
    field = np.hypot(*np.ogrid[-1:1:240j, -1:1:240j]) < 1
    assert np.allclose(
        view_of(Image(np.where(field, oval(), padding))).head, view_of(Image(oval())).head, atol=1e-3
    )


def test_two_slices_in_one_screenshot_are_framed_together():
    assert view_of(Image(screenshot(oval(), beside=0.5 * oval()))).frame.width > 400


def test_the_frame_hugs_the_head():
    assert edges(view_of(Image(oval())).frame) == pytest.approx((40, 35, 180, 215), abs=5)


@given(st.integers(1, 150), st.sampled_from([0, 90, 255]))
def test_a_margin_of_any_tone_only_moves_the_frame(margin, tone):
    frame = view_of(Image(np.pad(oval(), margin, constant_values=tone))).frame
    assert np.array(edges(frame)) - margin == pytest.approx((40, 35, 180, 215), abs=8)


def test_a_noisy_field_of_view_is_not_taken_for_the_head():
    y, x = np.mgrid[:300, :300]
    field = np.abs(x - 150) ** 6.0 + np.abs(y - 150) ** 6.0 < 148.0**6
    noise = np.random.default_rng(0).rayleigh(22, field.shape)
    frame = view_of(Image(np.maximum(np.pad(oval(), 30), noise * field))).frame
    assert np.array(edges(frame)) - 30 == pytest.approx((40, 35, 180, 215), abs=6)


def test_a_band_of_ghosts_is_not_taken_for_the_head():
    values = np.pad(oval(), ((0, 0), (20, 20)))
    ghosts = np.zeros_like(values)
    ghosts[80:160] = values.max() * np.random.default_rng(0).uniform(0.1, 0.25, ghosts[80:160].shape)
    frame = view_of(Image(np.maximum(values, ghosts))).frame
    assert edges(frame) == pytest.approx((60, 35, 200, 215), abs=6)


def test_a_label_in_the_corner_is_left_out():
    values = oval()
    values[4:14, 190:236:3] = 255
    assert edges(view_of(Image(values)).frame) == pytest.approx((40, 35, 180, 215), abs=5)


@given(st.sampled_from([1e-200, 1e-3, 7, 1e200]), st.floats(-3, 3))
def test_the_scanners_units_do_not_reach_the_network(gain, offset):
    plain, scaled = view_of(Image(oval())), view_of(Image((oval() + 100 * offset) * gain))
    assert np.abs(plain.head - scaled.head).max() < 0.02


def test_monochrome1_is_turned_bright_side_up():
    inverted = view_of(Image(500 - oval(), inverted=True))
    assert np.abs(inverted.head - view_of(Image(oval())).head).max() < 0.02


def test_oblong_pixels_are_analysed_in_proportion():
    squeezed = view_of(Image(oval()[:, ::2], spacing_mm=(1, 2)))
    assert np.abs(squeezed.head - view_of(Image(oval())).head).mean() < 0.05


def test_a_very_large_image_is_framed_in_its_own_pixels():
    frame = view_of(Image(np.kron(oval().astype(np.uint8), np.ones((10, 10), np.uint8)))).frame
    assert edges(frame) == pytest.approx((400, 350, 1800, 2150), abs=50)


def test_a_flat_image_has_no_head():
    assert view_of(Image(np.full((64, 64), 7))) is None


@given(arrays(np.int16, array_shapes(min_dims=2, max_dims=2, max_side=120)))
def test_any_pixels_give_a_finite_input_or_none(values):
    view = view_of(Image(values))
    assert view is None or (view.head.shape == (ROWS, COLUMNS) and np.isfinite(view.head).all())
