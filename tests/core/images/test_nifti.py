import gzip
import zipfile

import nibabel
import numpy as np
import pytest

from pbd_viewer.core.errors import UnreadableFile
from pbd_viewer.core.images import nifti
from pbd_viewer.core.images.read import read_first_image
from pbd_viewer.core.images.scan import open_paths
from tests.core.images.builders import LAYOUTS, only_series, rearranged, voxels, write_nifti

HEAD = np.arange(60, dtype=np.int16).reshape(5, 4, 3)
THICK = np.diag([1.0, 1, 5, 1])
LPS = np.diag([-1.0, -1, 1, 1])


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz"])
def test_each_volume_of_a_4d_file_is_a_series(tmp_path, name):
    listing = open_paths([write_nifti(tmp_path / name, np.stack([HEAD, HEAD + 100, -HEAD], axis=-1), THICK)])
    assert [series.description for series in listing.series] == [
        f"{name} (volume {n} of 3)" for n in (1, 2, 3)
    ]
    assert len({series.uid for series in listing.series}) == 3
    for index, expected in ((2, -HEAD), (0, HEAD), (1, HEAD + 100)):
        assert np.array_equal(voxels(listing.series[index]), expected.T)


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize("order", "<>")
def test_both_versions_and_byte_orders_are_rescaled(tmp_path, kind, order):
    image = kind(HEAD, LPS, kind.header_class(endianness=order), dtype=np.int16)
    image.header.set_slope_inter(0.5, -3)
    (tmp_path / "no extension").write_bytes(gzip.compress(image.to_bytes()))
    assert np.array_equal(voxels(only_series(tmp_path)), HEAD.T * 0.5 - 3)


@pytest.mark.parametrize(("unit", "spacing"), [("unknown", None), ("mm", (1, 1))])
def test_a_bare_array_has_no_spacing(tmp_path, unit, spacing):
    image = nibabel.Nifti1Image(HEAD, None)
    image.header.set_xyzt_units(unit)
    image.to_filename(tmp_path / "a.nii")
    assert only_series(tmp_path).slices[0].spacing_mm == spacing


def test_a_volume_opens_inside_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(write_nifti(tmp_path / "a.nii.gz", HEAD, THICK), "anat/a.nii.gz")
    assert np.array_equal(voxels(only_series(tmp_path / "a.zip")), HEAD.T)


@pytest.mark.parametrize("layout", LAYOUTS[::7], ids=str)
def test_a_volume_too_large_to_hold_is_streamed(tmp_path, monkeypatch, layout):
    monkeypatch.setattr(nifti, "MOST_BYTES_HELD", 0)
    assert np.array_equal(
        voxels(only_series(write_nifti(tmp_path / "a.nii.gz", *rearranged(HEAD, THICK, layout)))), HEAD.T
    )


def test_the_qform_serves_where_there_is_no_sform_and_metres_become_millimetres(tmp_path):
    image = nibabel.Nifti1Image(HEAD, None)
    image.set_qform(np.diag([0.001, -0.002, 0.003, 1]), code=1)
    image.header.set_xyzt_units("meter")
    nibabel.save(image, tmp_path / "a.nii")
    series = only_series(tmp_path)
    assert np.array_equal(voxels(series), HEAD[::-1].T)
    assert (*series.slices[0].spacing_mm, series.step_mm) == pytest.approx((2, 1, 3))


def test_a_volume_with_no_orientation_gets_no_sides(tmp_path):
    nibabel.save(nibabel.Nifti1Image(HEAD, None), tmp_path / "a.nii")
    series = only_series(tmp_path)
    assert (series.plane, series.slices[0].geometry) == ("none", None)
    assert np.array_equal(voxels(series), HEAD[:, ::-1].T)


def test_values_that_are_not_numbers_become_background(tmp_path):
    path = write_nifti(tmp_path / "a.nii", np.float32([[np.nan, 2], [5, np.inf]]), np.eye(4))
    assert read_first_image(path).values.tolist() == [[2, 5], [2, 5]]


def test_rgb_voxels_are_colour(tmp_path):
    red = np.array([[(200, 0, 9)] * 2] * 2, [(channel, "u1") for channel in "RGB"])
    assert read_first_image(write_nifti(tmp_path / "a.nii", red, np.eye(4))).colour[0, 0].tolist() == [
        200,
        0,
        9,
    ]


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz"])
def test_a_volume_that_is_cut_short_is_refused(tmp_path, name):
    path = write_nifti(tmp_path / name, np.random.default_rng(0).random((20, 20, 20)), THICK)
    path.write_bytes(path.read_bytes()[:-5000])
    with pytest.raises(UnreadableFile, match="cut short"):
        read_first_image(path)


def test_a_wrong_checksum_is_refused(tmp_path):
    path = write_nifti(tmp_path / "a.nii.gz", HEAD, THICK)
    path.write_bytes(path.read_bytes()[:-8] + bytes(8))
    with pytest.raises(UnreadableFile, match="damaged"):
        read_first_image(path)


@pytest.mark.parametrize(
    ("shape", "limit"),
    [
        ((20_000, 20_000, 2), "100 megapixels"),
        ((4, 4, 10_001), "10,000 frames"),
        ((4, 4, 4, 10_001), "10,000 frames"),
    ],
)
def test_sizes_past_the_limits_are_refused_from_the_header(tmp_path, shape, limit):
    header = nibabel.Nifti1Header()
    header.set_data_shape(shape)
    (tmp_path / "a.nii").write_bytes(header.binaryblock + bytes(64))
    assert limit in open_paths([tmp_path]).skipped[0].reason


def test_the_real_volume_matches_nibabel(shared):
    path = shared / "nifti" / "ms-flair.nii.gz"
    assert np.array_equal(voxels(only_series(path)), nibabel.load(path).get_fdata().T)


def test_an_identity_affine_is_followed_but_called_a_placeholder(tmp_path):
    nibabel.save(nibabel.Nifti1Image(HEAD, np.eye(4)), tmp_path / "a.nii")
    assert "placeholder" in only_series(tmp_path / "a.nii").notes[0]
    assert only_series(write_nifti(tmp_path / "b.nii", HEAD, THICK)).notes == ()
