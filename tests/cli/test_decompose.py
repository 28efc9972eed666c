import shutil

import numpy as np
import pydicom
import pytest
from click.testing import CliRunner
from PIL import Image

from benchmarks.inputs import write_pictures, write_series
from pbd_viewer.cli.main import pbd
from pbd_viewer.core.samples import HEALTHY_PHANTOM, LESION_PHANTOM


def decompose(*arguments):
    return CliRunner().invoke(pbd, ["decompose", *map(str, arguments)], catch_exceptions=False)


def test_two_files_give_a_figure_of_print_quality(tmp_path):
    assert decompose(HEALTHY_PHANTOM, LESION_PHANTOM, "-o", tmp_path / "f.PNG").exit_code == 0
    with Image.open(tmp_path / "f.PNG") as figure:
        assert figure.width > 2500
        assert figure.info["dpi"][0] >= 300


def test_a_pdf_names_no_file_and_no_patient(tmp_path):
    folder = write_series(tmp_path / "Jane Doe", 1, PatientName="Doe^Jane")
    assert decompose(folder, "-o", tmp_path / "Doe.pdf").exit_code == 0
    content = (tmp_path / "Doe.pdf").read_bytes()
    assert content.startswith(b"%PDF")
    assert b"Jane" not in content


def test_labels_stay_text_and_each_wavelet_gets_a_row(tmp_path):
    options = ("--wavelet", "Haar", "--wavelet", "DB4", "--level", 3, "--mode", "Zero", "--label", "$x^$ <b>")
    assert decompose(LESION_PHANTOM, "-o", tmp_path / "f.svg", *options).exit_code == 0
    text = (tmp_path / "f.svg").read_text("utf-8")
    assert "$x^$ &lt;b&gt;" in text
    assert "db4, level 3, zero borders" in text


def test_bytes_of_a_label_that_are_not_text_are_replaced(tmp_path):
    assert decompose(LESION_PHANTOM, "-o", tmp_path / "f.svg", "--label", "caf\udce9").exit_code == 0
    assert "caf\ufffd" in (tmp_path / "f.svg").read_text("utf-8")


def test_files_of_one_series_are_rows_in_the_order_given_and_a_folder_gives_one_slice(tmp_path):
    folder = write_series(tmp_path / "series", 5)
    files = [folder / "00005.dcm", folder / "00001.dcm"]
    options = ("-o", tmp_path / "f.svg", "--coefficients", tmp_path / "c.npz")
    assert decompose(*files, folder, *options).exit_code == 0
    saved = np.load(tmp_path / "c.npz")
    for number, path in enumerate([*files, folder / "00003.dcm"], 1):
        assert np.array_equal(saved[f"{number}_pixels"], pydicom.dcmread(path).pixel_array)


def test_an_unreadable_file_is_named_and_the_rest_is_still_drawn(tmp_path):
    (tmp_path / "cut.dcm").write_bytes(LESION_PHANTOM.read_bytes()[:2000])
    labels = ("--label", "Diseased", "--label", "Healthy")
    result = decompose(tmp_path / "cut.dcm", HEALTHY_PHANTOM, "-o", tmp_path / "f.svg", *labels)
    assert result.exit_code == 1
    assert "cut.dcm" in result.stderr
    assert "Diseased" not in (tmp_path / "f.svg").read_text("utf-8")


def test_with_no_image_nothing_is_written(tmp_path):
    (tmp_path / "notes.txt").write_text("no image")
    assert decompose(tmp_path / "notes.txt", "-o", tmp_path / "f.png").exit_code == 1
    assert not (tmp_path / "f.png").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--wavelet", "db99"], "db1 to db38"),
        (["--level", "9"], "1<=x<=8"),
        (["--mode", "wrap"], "symmetric"),
        (["--slice", "4"], "has 3 slices"),
        (["--label", "a", "--label", "b"], "more labels"),
        (["-o", "figure.doc"], ".png, .svg or .pdf"),
    ],
)
def test_wrong_usage_says_what_is_possible(tmp_path, options, cause):
    result = decompose(write_series(tmp_path, 3, size=32), "-o", tmp_path / "f.png", *options)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_too_many_pictures_suggest_a_stack(tmp_path):
    result = decompose(write_pictures(tmp_path, 25, size=32), "-o", tmp_path / "f.pdf")
    assert result.exit_code == 2
    assert "--stack" in result.stderr


def test_an_existing_file_is_replaced_only_when_asked_and_an_input_never(tmp_path):
    picture, figure = write_pictures(tmp_path, 1) / "00001.png", tmp_path / "f.png"
    shutil.copy(picture, figure)
    assert "exists" in decompose(picture, "-o", figure).stderr
    assert "never overwritten" in decompose(picture, "-o", picture, "--overwrite").stderr
    assert figure.read_bytes() == picture.read_bytes()
    assert decompose(picture, "-o", figure, "--overwrite").exit_code == 0
    assert figure.read_bytes() != picture.read_bytes()


def test_burned_in_text_is_pointed_out(tmp_path):
    folder = write_series(tmp_path / "series", 1, size=32, BurnedInAnnotation="YES")
    assert "burned into its pixels" in decompose(folder, "-o", tmp_path / "f.svg").stderr
