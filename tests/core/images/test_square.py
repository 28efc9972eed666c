import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.square import analysis_square, resize, square_placement

sides = st.integers(1, 90)


def noise(*shape):
    return np.random.default_rng(0).integers(5, 4000, shape)


def test_an_image_of_the_right_size_is_used_as_it_is():
    square = analysis_square(Image(noise(256, 256)))
    assert square.dtype == np.float64 and np.array_equal(square, noise(256, 256))


def test_a_narrow_image_is_centred_on_its_darkest_value():
    values = noise(256, 200)
    assert np.array_equal(
        analysis_square(Image(values)), np.pad(values, [(0, 0), (28, 28)], constant_values=values.min())
    )


@given(sides, sides, sides, sides)
def test_resizing_matches_pillow(rows, columns, new_rows, new_columns):
    values = noise(rows, columns)
    picture = PIL.Image.fromarray(values.astype(np.float32))
    expected = picture.resize((new_columns, new_rows), PIL.Image.Resampling.BILINEAR)
    assert np.allclose(resize(values, new_rows, new_columns), expected, rtol=1e-5)


@given(sides, sides, st.floats(1e-3, 1e3))
def test_scaling_the_pixels_scales_the_square_to_double_precision(rows, columns, factor):
    plain, scaled = (analysis_square(Image(noise(rows, columns) * k), 64) for k in (1, factor))
    assert np.allclose(scaled, plain * factor, rtol=1e-13, atol=0)


def test_a_round_head_stays_round_on_non_square_pixels():
    y, x = np.mgrid[-49.5:50, -99.5:100]
    inside = analysis_square(Image((np.hypot(2 * y, x) < 80) * 1.0, spacing_mm=(2, 1))) > 0.5
    assert [inside.any(axis).sum() for axis in (0, 1)] == pytest.approx([205, 205], abs=2)


def test_a_flat_image_stays_exactly_flat():
    assert np.unique(analysis_square(Image(np.full((37, 91), 0.1)))).tolist() == [0.1]


def test_an_upright_image_is_centred_in_its_square():
    place = square_placement(Image(np.zeros((512, 384))))
    assert (place.left, place.top, place.width, place.height) == (32, 0, 192, 256)


@pytest.mark.parametrize("behind_a_view", [False, True])
def test_the_square_follows_an_array_that_its_owner_changes(behind_a_view):
    values = noise(40, 40)
    image = Image(np.broadcast_to(values, values.shape) if behind_a_view else values)
    before = analysis_square(image)
    values *= 2
    assert np.allclose(analysis_square(image), 2 * before)


def test_writing_on_a_square_does_not_spoil_the_next():
    values = noise(256, 256)
    values.flags.writeable = False
    image = Image(values)
    analysis_square(image)[:] = 0
    assert np.array_equal(analysis_square(image), values)
