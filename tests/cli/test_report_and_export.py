import nibabel
import pydicom
from click.testing import CliRunner

from pbd_viewer.cli.main import pbd
from tests.core.records.spots import spot_detector, write_exam, write_picture  # noqa: F401


def run(*arguments):
    return CliRunner().invoke(pbd, list(map(str, arguments)), catch_exceptions=False)


def test_report_warns_of_burned_in_text_and_does_not_overwrite(tmp_path):
    exam, report = write_exam(tmp_path / "exam", BurnedInAnnotation="YES"), tmp_path / "r.pdf"
    result = run("report", exam, "-o", report)
    written = report.read_bytes()
    assert (result.exit_code, written[:5]) == (0, b"%PDF-")
    assert result.stderr.index("burned into") < result.stderr.index("Wrote")
    assert run("report", exam, "-o", report).exit_code == 2
    assert report.read_bytes() == written


def test_a_report_on_nothing_readable_names_the_file_and_writes_none(tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    result = run("report", tmp_path / "a.png", "-o", tmp_path / "r.pdf")
    assert (result.exit_code, "a.png" in result.stderr, (tmp_path / "r.pdf").exists()) == (1, True, False)


def test_of_several_series_the_most_suspicious_is_taken_unless_one_is_named(tmp_path):
    def voxels(*options):
        result = run("export", tmp_path / "in", "--nifti", tmp_path / "m.nii", "--overwrite", *options)
        return nibabel.load(tmp_path / "m.nii", mmap=False).get_fdata().sum(), "Of 3 series" in result.stderr

    for seed in range(3):
        write_exam(tmp_path / "in" / str(seed), {2, 3} if seed == 1 else (), seed)
    assert voxels() == (40, True)
    assert voxels("--series", "3") == (0, False)
    assert voxels("--series", "1.2.3.4.2") == (40, False)
    assert run("export", tmp_path / "in", "--nifti", tmp_path / "n.nii", "--series", "4").exit_code == 2


def test_export_says_that_dicom_objects_keep_identity_and_cover_one_series(tmp_path):
    for seed in range(2):
        write_exam(tmp_path / "study" / str(seed), seed=seed)
    result = run("export", tmp_path / "study", "--dicom", tmp_path / "out")
    report = (tmp_path / "out" / "report-sr.dcm").read_bytes()
    assert b"The study has 1 more series" in report
    assert b"haemorrhage were not looked for" in report
    assert "keep the patient's name" in result.stderr
    assert [pydicom.dcmread(path).PatientID for path in (tmp_path / "out").iterdir()] == ["ID778899"] * 3


def test_export_with_nothing_to_write_is_wrong_usage(tmp_path):
    assert run("export", tmp_path).exit_code == 2


def test_series_are_counted_as_inspect_lists_them_past_a_damaged_one(tmp_path):
    pictures = [write_picture(tmp_path / "in" / f"{n}.png", n, spot=255 * (n == 2)) for n in range(3)]
    pictures[0].write_bytes(pictures[0].read_bytes()[:200])
    assert "number 2, " in run("export", tmp_path / "in", "--nifti", tmp_path / "m.nii").stderr
    run("export", tmp_path / "in", "--nifti", tmp_path / "n.nii", "--series", 2)
    assert nibabel.load(tmp_path / "n.nii").get_fdata().sum() == 20
