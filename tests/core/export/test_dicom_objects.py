import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import highdicom
import numpy as np
import pydicom
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbd_viewer.core.detection.headers import header_objection
from pbd_viewer.core.detection.study import NOT_LOOKED_FOR, Studies
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.export.dicom.objects import write_dicom_objects
from pbd_viewer.core.export.report.page import Page
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.records.reviewing import Reader, review_of
from pbd_viewer.core.records.reviews import Opinion
from tests.core.export import orthanc
from tests.core.export.volumes import spotted
from tests.core.images.builders import LAYOUTS, placed, write_dicom, write_dicom_volume, write_enhanced
from tests.core.records.spots import SPOT, head, scored_at, spot_detector, write_exam, write_picture  # noqa: F401


def export(source, folder):
    """The structured report, the secondary capture and, if there is one, the segmentation."""
    return [pydicom.dcmread(path) for path in write_dicom_objects(scored_at(source), folder).paths]


def frames_of(segmentation):
    masks = segmentation.pixel_array.reshape(-1, segmentation.Rows, segmentation.Columns)
    for frame, mask in zip(segmentation.PerFrameFunctionalGroupsSequence, masks, strict=True):
        yield frame.DerivationImageSequence[0].SourceImageSequence[0], frame.PlanePositionSequence[0], mask


def regions_of(report):
    content = highdicom.sr.MeasurementReport.from_sequence([report])
    return content.get_planar_roi_measurement_groups()


def write_multi_frame(path):
    frames = np.stack([head(n, 255 * (n in (0, 3))) for n in range(4)]).astype(np.uint16)
    return write_enhanced(path, frames, [placed(z) for z in (10, 0, 15, 5)])


@settings(max_examples=6)
@given(st.sampled_from(LAYOUTS))
def test_segments_and_outlines_lie_on_the_spot_of_the_files_they_name(tmp_path_factory, layout):
    folder = tmp_path_factory.mktemp("layout")
    volume, affine = spotted(layout)
    source = write_dicom_volume(folder / "scan", volume, affine)
    files = {each.SOPInstanceUID: each for each in map(pydicom.dcmread, source.iterdir())}
    report, _, segmentation = export(source, folder / "out")
    assert segmentation.pixel_array.sum() == (volume >= SPOT).sum()
    shared = segmentation.SharedFunctionalGroupsSequence[0]
    for reference, position, mask in frames_of(segmentation):
        file = files[reference.ReferencedSOPInstanceUID]
        assert np.array_equal(mask, file.pixel_array >= SPOT)
        assert np.allclose(position.ImagePositionPatient, file.ImagePositionPatient, atol=1e-3)
        orientation = shared.PlaneOrientationSequence[0].ImageOrientationPatient
        assert np.allclose(orientation, file.ImageOrientationPatient, atol=1e-5)
    assert len(regions_of(report)) == segmentation.NumberOfFrames
    for group in regions_of(report):
        file = files[group.roi.ContentSequence[0].ReferencedSOPSequence[0].ReferencedSOPInstanceUID]
        spot = np.argwhere(file.pixel_array >= SPOT)[:, ::-1]
        assert np.allclose(group.roi.value.min(axis=0), spot.min(axis=0))
        assert np.allclose(group.roi.value.max(axis=0), spot.max(axis=0) + 1)


def test_frames_of_an_enhanced_file_are_named_by_their_stored_numbers(tmp_path):
    report, capture, segmentation = export(write_multi_frame(tmp_path / "scan"), tmp_path / "out")
    found = {ref.ReferencedFrameNumber: at.ImagePositionPatient[2] for ref, at, _ in frames_of(segmentation)}
    assert found == {1: 10, 4: 5}
    assert segmentation.SharedFunctionalGroupsSequence[0].PixelMeasuresSequence[0].PixelSpacing == [2, 3]
    assert capture.SourceImageSequence[0].ReferencedFrameNumber in found
    areas = [group.get_measurements()[0].value for group in regions_of(report)]
    assert areas == pytest.approx([20 * 2 * 3] * 2, rel=0.03)


def test_all_objects_keep_the_patient_in_any_script_and_are_marked_as_research(tmp_path):
    name = "Yamada^Tarou=山田^太郎"
    source = write_exam(
        tmp_path / "exam", {2, 3}, SpecificCharacterSet=["", "ISO 2022 IR 87"], PatientName=name
    )
    objects = export(source, tmp_path / "out")
    assert [each.Modality for each in objects] == ["SR", "OT", "SEG"]
    assert len({each.SeriesInstanceUID for each in objects} - {"1.2.3.4.1"}) == 3
    for each in objects:
        assert (each.PatientName, each.PatientID, each.StudyInstanceUID) == (name, "ID778899", "1.2.3")
        assert each.ContentQualification == "RESEARCH"
        assert "RESEARCH" in each.SeriesDescription


def test_the_report_is_tid_1500_with_the_verdict_and_the_readers_view(tmp_path):
    scored, reader = scored_at(write_exam(tmp_path / "exam", {2, 3})), Reader()
    reader.give(scored, Opinion.DISAGREE)
    reader.note(scored, "Артефакт")
    report = pydicom.dcmread(write_dicom_objects(scored, tmp_path, review=review_of(scored)).paths[0])
    (group,) = highdicom.sr.MeasurementReport.from_sequence([report]).get_image_measurement_groups()
    texts = texts_of(report)
    assert report.ContentTemplateSequence[0].TemplateIdentifier == "1500"
    assert group.get_qualitative_evaluations()[0].value.value == "pathological"
    assert group.get_measurements()[0].value == pytest.approx(scored.verdict.score, abs=1e-6)
    assert all(words in texts for words in ("Disagreed", "Артефакт", "Not a medical device"))


@pytest.mark.parametrize(("score", "kind"), [(0.9, "Lesion"), (0.1, "Outline too weak to flag the series")])
def test_an_outline_is_coded_as_a_lesion_only_if_the_series_has_one(tmp_path, score, kind):
    scored = scored_at(write_exam(tmp_path / "exam", {2}))
    scored = replace(scored, verdict=replace(scored.verdict, score=score))
    (region,) = regions_of(pydicom.dcmread(write_dicom_objects(scored, tmp_path).paths[0]))
    assert region.finding_type.meaning == kind


def test_what_was_not_assessed_gets_no_segmentation_and_a_picture_gets_nothing(tmp_path):
    blank = scored_at(write_dicom(tmp_path / "blank", np.zeros((8, 8), np.uint8)))
    written = write_dicom_objects(blank, tmp_path / "out")
    assert (len(written.paths), "not assessed" in written.remark) == (2, True)
    with pytest.raises(PbdError, match="need a DICOM source"):
        export(write_picture(tmp_path / "a.png"), tmp_path / "other")


def test_a_file_with_two_identifiers_is_named(tmp_path):
    path = write_dicom(tmp_path / "twice", SOPInstanceUID=["1.2.3", "1.2.4"])
    with pytest.raises(PbdError, match="twice: it has more than one SOPInstanceUID"):
        export(path, tmp_path / "out")


def test_one_file_in_the_way_stops_all_three(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "lesions-seg.dcm").write_text("mine")
    with pytest.raises(PbdError, match="exists"):
        export(write_exam(tmp_path / "exam"), tmp_path / "out")
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["mine"]


@pytest.mark.filterwarnings("ignore:Invalid value for VR")
@pytest.mark.skipif(not shutil.which("dciodvfy"), reason="needs dciodvfy, of Debian's dicom3tools")
@pytest.mark.parametrize(
    "write",
    [
        lambda path: write_exam(path, {2, 3}, StudyDate="1996.06.11", StudyTime="09:11:56"),
        write_exam,
        write_multi_frame,
        lambda path: write_dicom_volume(path, *spotted(((1, 2, 0), (1, -1, 1)))),
        lambda path: write_dicom(path, np.zeros((8, 8), np.uint8), ImageOrientationPatient=None),
    ],
    ids=["lesion", "no finding", "enhanced", "resliced", "not assessed"],
)
def test_dciodvfy_finds_no_error(tmp_path, write):
    written = write_dicom_objects(scored_at(write(tmp_path / "scan")), tmp_path / "out")
    for path, kind in zip(written.paths, ["ComprehensiveSR", "SCImage", "Segmentation"], strict=False):
        lines = subprocess.run(["dciodvfy", path], capture_output=True, text=True).stderr.splitlines()
        assert kind in lines
        assert [line for line in lines if line.startswith("Error")] == []


def test_orthanc_files_the_objects_under_the_sources_study(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/sbin", prepend=os.pathsep)
    if not all(map(shutil.which, ("Orthanc", "ip", "unshare"))):
        pytest.skip("needs Debian's orthanc and iproute2")
    alone = ["unshare", "--user", "--map-root-user", "--net"]
    if subprocess.run([*alone, "true"], capture_output=True).returncode:
        pytest.skip("needs a network namespace, to keep Orthanc on loopback")
    exam = write_exam(tmp_path / "exam", {2, 3})
    other = write_exam(tmp_path / "other", seed=1, StudyInstanceUID="1.2.9")
    files = [*exam.iterdir(), other / "0", *write_dicom_objects(scored_at(exam), tmp_path / "out").paths]
    held = subprocess.check_output(
        [*alone, sys.executable, "-P", orthanc.__file__, "Orthanc", tmp_path, *files]
    )
    assert json.loads(held) == [
        ["ID778899", "1.2.3", ["MR", "OT", "SEG", "SR"]],
        ["ID778899", "1.2.9", ["MR"]],
    ]


def test_a_private_class_and_a_decimal_comma_are_no_obstacle(tmp_path):
    private = "1.3.46.670589.11.0.0.12.4"
    path = write_dicom(tmp_path / "a", head(spot=255), SOPClassUID=private, SliceThickness="4.75")
    path.write_bytes(path.read_bytes().replace(b"4.75", b"4,75"))
    report, _, segmentation = export(path, tmp_path / "out")
    classes = {each.value for each in report.iterall() if each.keyword == "ReferencedSOPClassUID"}
    assert classes == {private}
    assert segmentation.SharedFunctionalGroupsSequence[0].PixelMeasuresSequence[0].SliceThickness == 4.75


def texts_of(report):
    return " ".join(element.value for element in report.iterall() if element.keyword == "TextValue")


def test_a_series_numbered_from_the_top_names_its_images_as_the_archive_does(tmp_path):
    exam = write_exam(tmp_path / "exam", {1})
    for file in exam.iterdir():
        dataset = pydicom.dcmread(file)
        dataset.InstanceNumber = 6 - int(file.name)
        dataset.save_as(file)
    texts = texts_of(export(exam, tmp_path / "out")[0])
    assert "slice 2 is image 5" in texts
    assert "Image 5, outline 1" in texts


def test_the_capture_grows_to_hold_every_caution(tmp_path, monkeypatch):
    scored, lines = scored_at(write_exam(tmp_path / "exam", {2, 3})), []
    scored = replace(scored, verdict=replace(scored.verdict, notes=("A long note. " * 9,) * 9))
    monkeypatch.setattr(Page, "text", lambda page, x, top, text, *_: lines.append((top, text)))
    write_dicom_objects(scored, tmp_path)
    assert NOT_LOOKED_FOR in " ".join(text for _, text in lines)
    assert not any("…" in text for _, text in lines)
    assert lines[-2][0] + 10 < lines[-1][0]


def test_our_own_objects_are_neither_assessed_nor_counted_in_their_study(tmp_path):
    export(write_exam(tmp_path / "exam", {2, 3}), tmp_path / "exam" / "out")
    listing = open_paths([tmp_path / "exam"])
    studies = Studies(listing.skipped)
    for series in listing.series:
        studies.add(series)
    assert [header_objection(series) is None for series in listing.series].count(False) == 2
    assert len(studies.verdicts(listing.series[0])) == 1
