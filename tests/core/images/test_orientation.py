import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.orientation import (
    edge_letters,
    nearest_slice,
    patient_point,
    pixel_of,
    to_stored,
    turn_words,
    turned,
)
from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.images.reformat import reformat
from pbd_viewer.core.images.series import Geometry
from tests.core.images.builders import (
    CORONAL,
    LAYOUTS,
    RAMP,
    SAGITTAL,
    only_series,
    rearranged,
    voxels,
    write_dicom,
    write_dicom_volume,
    write_nifti,
    write_stack,
)

# Indexed towards the patient's left, back and crown. No two voxels are alike.
HEAD = np.arange(6 * 5 * 4, dtype=np.int16).reshape(6, 5, 4)
tilts = st.tuples(*[st.integers(-20, 20)] * 3)


def affine_of(tilt):
    affine = np.eye(4)
    affine[:3, :3] = Rotation.from_euler("xyz", tilt, degrees=True).as_matrix() * [0.8, 1.1, 4]
    affine[:3, 3] = -40, 12, 7
    return affine


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_a_scan_and_its_nifti_copy_look_the_same_however_they_are_stored(tmp_path, layout):
    stored = rearranged(HEAD, affine_of((0, 0, 0)), layout)
    from_nifti = only_series(write_nifti(tmp_path / "head.nii", *stored))
    from_dicom = reformat(only_series(write_dicom_volume(tmp_path / "dicom", *stored)), "axial")
    for series in (from_nifti, from_dicom):
        assert series.plane == "axial"
        assert np.array_equal(voxels(series), HEAD.T)
        assert series.slices[0].spacing_mm == pytest.approx((1.1, 0.8))
        assert series.step_mm == pytest.approx(4)
        assert edge_letters(series.slices[0].geometry) == ("R", "A", "L", "P")


@given(st.sampled_from(LAYOUTS), tilts, st.booleans(), st.sampled_from(["axial", "coronal", "sagittal"]))
def test_every_pixel_lies_where_the_scanner_measured_it(tmp_path_factory, layout, tilt, as_nifti, plane):
    folder, affine = tmp_path_factory.mktemp("head"), affine_of(tilt)
    stored = rearranged(HEAD, affine, layout)
    path = write_nifti(folder / "head.nii.gz", *stored) if as_nifti else write_dicom_volume(folder, *stored)
    series = reformat(only_series(path), plane)
    expected = {
        "axial": HEAD.T,
        "coronal": HEAD.transpose(1, 2, 0)[:, ::-1],
        "sagittal": HEAD.transpose(0, 2, 1)[:, ::-1],
    }
    assert np.array_equal(voxels(series), expected[plane])
    for index, slice in enumerate(series.slices):
        voxel = np.argwhere(read_image(slice).values[1, 2] == HEAD)[0]
        point = patient_point(slice, 2.5, 1.5)
        assert point == pytest.approx((affine @ [*voxel, 1])[:3], abs=1e-3)
        assert pixel_of(slice, point) == pytest.approx((2.5, 1.5), abs=1e-3)
        assert nearest_slice(series, point) == index


@given(st.sampled_from(LAYOUTS))
def test_a_displayed_array_goes_back_to_the_files_pixel_order(tmp_path_factory, layout):
    volume, affine = rearranged(HEAD, affine_of((5, 0, 9)), layout)
    for slice in only_series(write_dicom_volume(tmp_path_factory.mktemp("head"), volume, affine)).slices:
        assert np.array_equal(to_stored(slice, read_image(slice).values), volume[..., int(slice.path[-1])].T)


@pytest.mark.parametrize(
    ("cosines", "letters"),
    [
        (CORONAL, ("R", "S", "L", "I")),
        (SAGITTAL, ("A", "S", "P", "I")),
        ((1, 0, 0, 0, 0.87, -0.5), ("R", "AS", "L", "PI")),
    ],
)
def test_edges_are_lettered_with_the_patients_sides(cosines, letters):
    assert edge_letters(Geometry((0, 0, 0), cosines[:3], cosines[3:])) == letters


@pytest.mark.parametrize("cosines", [None, [0] * 6, [1, 0, 0, 1, 0, 0], [1, 0, 0]])
def test_an_image_without_usable_directions_has_no_sides(tmp_path, cosines):
    series = only_series(write_dicom(tmp_path / "a", ImageOrientationPatient=cosines))
    assert series.plane == "none"
    assert edge_letters(series.slices[0].geometry) == ("", "", "", "")
    with pytest.raises(PbdError, match="where it lies"):
        patient_point(series.slices[0], 0, 0)


@given(st.lists(st.tuples(st.integers(-4, 4), st.booleans()), max_size=4))
def test_a_picture_turns_and_flips_as_the_user_asks(tmp_path_factory, moves):
    path = tmp_path_factory.mktemp("picture") / "a.png"
    PIL.Image.fromarray(RAMP).save(path)
    series, expected = only_series(path), RAMP
    for quarter_turns, mirrored in moves:
        series, expected = turned(series, quarter_turns, mirrored), np.rot90(expected, -quarter_turns)
        expected = np.fliplr(expected) if mirrored else expected
    assert np.array_equal(voxels(series)[0], expected)
    assert np.array_equal(to_stored(series.slices[0], expected), RAMP)
    words = turn_words(series.slices[0].user_turn).lower()
    assert ("flipped" in words) == sum(mirrored for _, mirrored in moves) % 2
    assert ("rotated" in words) == (set(expected[0]) != set(RAMP[0]))


def test_a_turn_takes_the_pixel_spacing_along(tmp_path):
    series = only_series(write_dicom(tmp_path / "a", ImageOrientationPatient=None, PixelSpacing=[1, 2]))
    assert read_image(turned(series, 1).slices[0]).spacing_mm == (2, 1)


def test_a_scan_with_geometry_cannot_be_turned(tmp_path):
    series = only_series(*write_stack(tmp_path, [0, 1]))
    assert turned(series, 1, True).slices == series.slices
