import csv
import json
import subprocess
import sys
import zipfile

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
from click.testing import CliRunner
from pydicom.encaps import encapsulate
from pydicom.uid import RLELossless

from pbd_viewer.cli.main import pbd
from pbd_viewer.core.detection.study import NOT_LOOKED_FOR
from pbd_viewer.core.samples import LESION_PHANTOM
from tests.core.images.builders import dataset_of, save, write_dicom
from tests.core.records.spots import PATIENT, SPOT, cut_short, head, spot_detector, write_exam, write_picture  # noqa: F401


def classify(*arguments):
    return CliRunner().invoke(pbd, ["classify", *map(str, arguments)], catch_exceptions=False)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_json_has_the_keys_of_the_contract(tmp_path):
    write_exam(tmp_path / "exam", {2, 3})
    write_dicom(tmp_path / "z" / "blank", np.zeros((8, 8), np.uint8))
    (tmp_path / "notes.txt").write_text("no image")
    result = classify(tmp_path, "--json")
    printed = json.loads(result.stdout)
    exam, blank = printed["series"]
    assert result.exit_code == 0
    assert (exam["uid"], exam["model"], exam["verdict"]) == ("1.2.3.4.1", "lesion-map", "pathological")
    assert 0 <= exam["score"] <= 1 and exam["reason"]
    keys = ("path", "frame", "verdict", "score", "reason", "box")
    assert [[one[key] for key in keys] for one in exam["slices"][1:3]] == [
        [str(tmp_path / "exam" / "1"), 1, "no-finding", 0.01, "No spot.", None],
        [str(tmp_path / "exam" / "2"), 1, "pathological", 255 / 256, "A spot.", [20, 3, 25, 7]],
    ]
    assert (blank["verdict"], blank["score"], blank["slices"][0]["score"]) == ("not-assessed", None, None)
    assert [file["path"] for file in printed["skipped"]] == [str(tmp_path / "notes.txt")]


def test_a_picture_cut_short_is_skipped_with_status_1_and_the_rest_is_done(tmp_path):
    good, bad = (write_picture(tmp_path / "in" / name) for name in ("good.png", "bad.png"))
    bad.write_bytes(bad.read_bytes()[:300])
    result = classify(tmp_path / "in", "--json", "--masks", tmp_path / "masks")
    printed = json.loads(result.stdout)
    assert result.exit_code == 1
    assert [series["uid"] for series in printed["series"]] == [str(good)]
    assert [file["path"] for file in printed["skipped"]] == [str(bad)]
    assert f"Cannot read {bad}" in result.stderr
    assert files(tmp_path / "masks") == ["good.png"]


def test_an_empty_folder_gives_empty_lists_and_a_missing_one_status_1(tmp_path):
    assert json.loads(classify(tmp_path, "--json").stdout)["series"] == []
    assert classify(tmp_path / "absent").exit_code == 1


def test_an_unknown_model_is_wrong_usage(tmp_path):
    result = classify(tmp_path, "--model", "nonesuch")
    assert (result.exit_code, "lesion-map" in result.stderr) == (2, True)


def test_stack_reads_a_folder_of_pictures_as_one_series(tmp_path):
    for number in (10, 2, 1):
        write_picture(tmp_path / f"s{number}.png", number)
    (series,) = json.loads(classify(tmp_path, "--stack", "--json").stdout)["series"]
    assert [one["path"] for one in series["slices"]] == [str(tmp_path / f"s{n}.png") for n in (1, 2, 10)]


def test_tables_hold_the_numbers_of_the_json_no_formula_and_no_identity(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_exam(tmp_path / "=exam", {2, 3}, SeriesDescription="@T2 Quillfeather")
    result = classify("=exam", "--json", "--csv", "slices.csv", "--series-csv", "series.csv")
    (series,) = json.loads(result.stdout)["series"]
    slices, (summary,) = rows(tmp_path / "slices.csv"), rows(tmp_path / "series.csv")
    assert [float(row["score"]) for row in slices] == [one["score"] for one in series["slices"]]
    assert [slices[2][f"box_{side}"] for side in ("left", "top", "right", "bottom")] == ["20", "3", "25", "7"]
    assert (float(summary["score"]), summary["slices"], summary["worst_slice"]) == (series["score"], "6", "3")
    assert (summary["path"][:6], summary["description"]) == ("'=exam", "'@T2 [hidden]")
    assert not any(word in f"{result.stdout}{slices}{summary}" for word in ("Quillfeather", "ID778899"))


def test_plain_output_sums_up_each_study_and_names_what_was_not_looked_for(tmp_path):
    write_exam(tmp_path / "a")
    write_exam(tmp_path / "a-copy")
    write_exam(tmp_path / "b", seed=1)
    write_dicom(tmp_path / "c" / "blank", np.zeros((8, 8), np.uint8), **PATIENT)
    write_exam(tmp_path / "other-patient", seed=2, PatientID="other")
    *lines, limit, _ = classify(tmp_path).stdout.splitlines()
    (study,) = (line for line in lines if line.startswith("The study"))
    assert study.startswith(
        f"The study of {tmp_path / 'a'}: 2 of 3 series assessed. The series that were not"
    )
    assert limit == NOT_LOOKED_FOR
    assert NOT_LOOKED_FOR not in classify(tmp_path / "c").stdout


def test_a_series_that_cannot_be_decoded_counts_in_its_study_as_not_assessed(tmp_path):
    write_exam(tmp_path / "a")
    damaged = dataset_of(syntax=RLELossless, **PATIENT)
    damaged.PixelData = encapsulate([b"junk" * 40])
    save(damaged, tmp_path / "b" / "damaged")
    assert "1 of 2 series assessed" in classify(tmp_path).stdout


def test_a_series_whose_files_are_all_cut_short_counts_in_its_study(tmp_path):
    write_exam(tmp_path / "a")
    cut_short(*write_exam(tmp_path / "b", seed=1).iterdir())
    assert "1 of 2 series assessed. The series that were not" in classify(tmp_path).stdout


def test_plain_output_gives_the_verdict_in_words_and_no_terminal_escape(tmp_path):
    output = classify(write_exam(tmp_path, SeriesDescription="T2\x1b[2J")).stdout
    assert output.startswith("No finding")
    assert "T2?[2J" in output


def test_masks_mirror_the_folder_and_lie_on_the_stored_pixels(tmp_path):
    stored = head(spot=255)
    write_picture(tmp_path / "in" / "sub" / "a.BMP", spot=255)
    for number, orientation in enumerate([[-1, 0, 0, 0, 1, 0], [0, -1, 0, 1, 0, 0]]):
        header = {"ImageOrientationPatient": orientation, "SeriesInstanceUID": f"1.{number}"}
        write_dicom(tmp_path / "in" / f"1.2.{number}", stored, **header)
    pages = [PIL.Image.fromarray(head(seed)) for seed in (1, 2)]
    pages[0].save(tmp_path / "in" / "film.gif", append_images=pages[1:])
    with zipfile.ZipFile(tmp_path / "in" / "disc.zip", "w") as archive:
        archive.write(tmp_path / "in" / "sub" / "a.BMP", "../../b.bmp")
    assert classify(tmp_path / "in", "--masks", tmp_path / "out").exit_code == 0
    assert files(tmp_path / "out") == ["1.2.0.png", "1.2.1.png", "disc.zip/b.png", "sub/a.png"]
    for path in (tmp_path / "out").rglob("*.png"):
        assert np.array_equal(PIL.Image.open(path), 255 * (stored >= SPOT))


@pytest.mark.parametrize(
    "turn", [np.asarray, lambda picture: np.asarray(PIL.ImageOps.exif_transpose(picture))]
)
def test_a_mask_fits_a_picture_whether_or_not_a_program_heeds_exif(tmp_path, turn):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.fromarray(head(spot=255)).save(tmp_path / "a.png", exif=exif)
    classify(tmp_path / "a.png", "--masks", tmp_path / "out")
    picture, mask = (turn(PIL.Image.open(folder / "a.png")) for folder in (tmp_path, tmp_path / "out"))
    assert np.array_equal(mask > 0, picture >= SPOT)


def test_two_inputs_with_one_mask_name_are_refused_before_anything_is_written(tmp_path):
    for name in ("0.png", "a.png", "a.bmp"):
        write_picture(tmp_path / "in" / name)
    result = classify(tmp_path / "in", "--masks", tmp_path / "out")
    assert (result.exit_code, (tmp_path / "out").exists()) == (2, False)
    assert "a.png" in result.stderr and "a.bmp" in result.stderr


@pytest.mark.parametrize(
    ("option", "target"), [("--masks", "in"), ("--masks", "link"), ("--csv", "in/a.png")]
)
def test_an_input_is_never_overwritten_even_on_request(tmp_path, option, target):
    before = write_picture(tmp_path / "in" / "a.png").read_bytes()
    (tmp_path / "link").symlink_to(tmp_path / "in")
    result = classify(tmp_path / "in", option, tmp_path / target, "--overwrite")
    assert (result.exit_code, "this is an input" in result.stderr) == (2, True)
    assert (tmp_path / "in" / "a.png").read_bytes() == before


def test_an_earlier_output_is_replaced_only_on_request(tmp_path):
    picture, table = write_picture(tmp_path / "a.png"), tmp_path / "t.csv"
    table.write_text("mine")
    assert (classify(picture, "--csv", table).exit_code, table.read_text()) == (2, "mine")
    assert classify(picture, "--csv", table, "--overwrite").exit_code == 0
    assert len(rows(table)) == 1


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_the_table_is_written_though_nobody_reads_the_output(tmp_path, options):
    program = "from pbd_viewer.cli.main import main; main()"
    command = [
        sys.executable,
        "-c",
        program,
        "classify",
        LESION_PHANTOM,
        "--csv",
        tmp_path / "a.csv",
        *options,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as running:
        running.stdout.close()
    assert running.returncode == 0
    assert len(rows(tmp_path / "a.csv")) == 1


def test_the_shipped_model_finds_the_phantoms_lesion_without_loading_heavy_libraries():
    program = (
        "import sys; from pbd_viewer.cli.main import pbd; pbd(standalone_mode=False); print(*sys.modules)"
    )
    command = [sys.executable, "-c", program, "classify", LESION_PHANTOM, "--json"]
    printed, modules = subprocess.check_output(command, text=True).rstrip().rsplit("\n", 1)
    assert json.loads(printed)["series"][0]["verdict"] == "pathological"
    assert not {"sklearn", "matplotlib", "PySide6", "scipy", "highdicom"} & set(modules.split())
