from dataclasses import replace

import nibabel
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbd_viewer.core.detection.verdicts import SliceVerdict, Verdict
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.export.nifti import write_nifti_mask
from tests.core.export.volumes import spotted
from tests.core.images.builders import LAYOUTS, write_dicom, write_dicom_volume, write_nifti
from tests.core.records.spots import SPOT, head, scored_at, spot_detector, write_exam, write_picture  # noqa: F401


def mask_of(source, folder):
    write_nifti_mask(scored_at(source), folder / "mask.nii.gz")
    return nibabel.load(folder / "mask.nii.gz")


@given(st.sampled_from(LAYOUTS), st.booleans())
def test_the_mask_of_a_nifti_file_has_its_voxels_and_its_affine(tmp_path_factory, layout, thin):
    folder = tmp_path_factory.mktemp("nifti")
    volume, affine = spotted(layout, thin=thin)
    source = write_nifti(folder / "scan.nii", volume, affine)
    mask = mask_of(source, folder)
    assert np.array_equal(mask.dataobj, volume >= SPOT)
    assert np.array_equal(mask.affine, nibabel.load(source).affine)


@settings(max_examples=12)
@given(st.sampled_from(LAYOUTS))
def test_the_mask_of_a_dicom_series_lies_on_the_spot_in_the_patient(tmp_path_factory, layout):
    def places(voxels, to_ras):
        return sorted(map(tuple, nibabel.affines.apply_affine(to_ras, np.argwhere(voxels)).round(2)))

    folder = tmp_path_factory.mktemp("dicom")
    volume, affine = spotted(layout)
    mask = mask_of(write_dicom_volume(folder / "scan", volume, affine), folder)
    expected = places(volume >= SPOT, np.diag([-1, -1, 1, 1]) @ affine)
    assert mask.shape == volume.shape
    for form in (mask.get_sform(), mask.get_qform()):
        assert np.allclose(places(np.asarray(mask.dataobj), form), expected, atol=0.02)


def test_a_missing_slice_leaves_an_empty_plane_so_that_the_rest_stay_in_place(tmp_path):
    (write_exam(tmp_path / "exam", spots={4, 5}) / "2").unlink()
    mask = mask_of(tmp_path / "exam", tmp_path)
    assert mask.header.get_zooms() == (1, 1, 5)
    assert np.asarray(mask.dataobj).sum(axis=(0, 1)).tolist() == [0, 0, 0, 0, 20, 20]


def test_uneven_slices_are_refused(tmp_path):
    for z in (0, 5, 12, 20):
        write_dicom(tmp_path / "exam" / str(z), head(z), z=z)
    with pytest.raises(PbdError, match="unevenly spaced"):
        mask_of(tmp_path / "exam", tmp_path)


def test_a_series_that_was_not_assessed_gets_no_empty_mask(tmp_path):
    with pytest.raises(PbdError, match="not assessed"):
        mask_of(write_dicom(tmp_path / "blank", np.zeros((8, 8), np.uint8)), tmp_path)


def test_a_picture_gives_a_mask_that_claims_no_place(tmp_path):
    mask = mask_of(write_picture(tmp_path / "a.png", spot=255), tmp_path)
    assert np.array_equal(mask.dataobj[..., 0].T, head(spot=255) >= SPOT)
    assert (mask.header["sform_code"], mask.header["qform_code"]) == (0, 0)


@pytest.mark.parametrize(
    ("stated", "step", "unit"),
    [
        ({"SpacingBetweenSlices": 6.5, "SliceThickness": 5}, 6.5, "mm"),
        ({"SliceThickness": 5}, 5, "mm"),
        ({"SliceThickness": None}, 1, "unknown"),
    ],
)
def test_slices_without_positions_lie_as_far_apart_as_the_header_states(tmp_path, stated, step, unit):
    for number in range(3):
        path = tmp_path / "exam" / str(number)
        write_dicom(path, head(number), ImageOrientationPatient=None, InstanceNumber=number + 1, **stated)
    header = mask_of(tmp_path / "exam", tmp_path).header
    assert (header.get_zooms(), header.get_xyzt_units()[0]) == ((1, 1, step), unit)


def test_the_mask_of_a_lone_slice_is_as_thick_as_the_slice(tmp_path):
    source = write_dicom(tmp_path / "slice", head(), SliceThickness=4)
    assert mask_of(source, tmp_path).header.get_zooms() == (1, 1, 4)


def test_the_source_is_never_overwritten(tmp_path):
    source = write_nifti(tmp_path / "scan.nii", *spotted(LAYOUTS[0], thin=False))
    with pytest.raises(PbdError, match="this is an input"):
        write_nifti_mask(scored_at(source), source, overwrite=True)


@pytest.mark.parametrize("fault", [None, "missing", "not assessed"])
def test_a_mask_with_a_gap_says_so(tmp_path, fault):
    exam = write_exam(tmp_path / "exam", {1, 2, 3})
    if fault == "missing":
        (exam / "2").unlink()
    scored = scored_at(exam)
    if fault == "not assessed":
        unread = SliceVerdict(Verdict.NOT_ASSESSED, None, "Damaged.", unreadable=True)
        scored = replace(scored, slices=(*scored.slices[:2], unread, *scored.slices[3:]))
    caution = write_nifti_mask(scored, tmp_path / "mask.nii")
    marked = b"INCOMPLETE" in nibabel.load(tmp_path / "mask.nii").header["descrip"].item()
    assert ("1 slice" in caution, marked) == (bool(fault), bool(fault))
