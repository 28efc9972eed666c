"""The app that `pyinstaller pbd_viewer.spec` builds, run with no Python to be found."""

import csv
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.inputs import write_pictures, write_series
from pbd_viewer import __version__
from pbd_viewer.core.samples import LESION_PHANTOM
from tests.gui.screenshots import shows_panels_and_verdict

APP = Path(__file__).resolve().parents[2] / "dist" / "pbd-viewer"

pytestmark = pytest.mark.skipif(not APP.is_dir(), reason="needs the app: pyinstaller pbd_viewer.spec")


@pytest.fixture
def run(home, tmp_path):
    def run_program(program, *arguments, status=0, **variables):
        kept = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if name in os.environ}
        folders = dict.fromkeys(("HOME", "USERPROFILE", "PBD_VIEWER_HOME"), str(home))
        environment = {"PATH": str(tmp_path), **kept, **folders, **variables}
        command = [APP / program, *map(str, arguments)]
        result = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=300
        )
        assert result.returncode == status, result.stderr
        return result.stdout

    return run_program


def test_it_is_small_and_carries_its_version_and_licences(run):
    assert sum(file.lstat().st_size for file in APP.rglob("*")) <= 300e6
    assert __version__ in run("pbd", "--version")
    licensed = {folder.name.lower() for folder in (APP / "_internal" / "licences").iterdir()}
    assert {"numpy", "onnxruntime", "python-gdcm", "pyside6_essentials", "python", "pbd-viewer"} <= licensed


def test_every_codec_gives_the_expected_values(run, shared):
    with (shared / "dicom" / "expected.csv").open(encoding="utf-8") as table:
        rows = {
            row["transfer_syntax"]: row
            for row in csv.DictReader(table)
            if row["frames"] == "1" and row["mean"]
        }
    listed = json.loads(
        run("pbd", "inspect", "--json", *(shared / "dicom" / row["path"] for row in rows.values()))
    )
    means = {Path(each["path"]): each["mean"] for series in listed["series"] for each in series["slices"]}
    assert len(rows) >= 15
    for row in rows.values():
        assert means[shared / "dicom" / row["path"]] == pytest.approx(
            float(row["mean"]), abs=float(row["tolerance"])
        )


def test_every_shipped_model_gives_a_verdict(run):
    shipped = [each["name"] for each in json.loads(run("pbd", "methods", "--json")) if each["shipped"]]
    found = {
        name: json.loads(run("pbd", "classify", LESION_PHANTOM, "--model", name, "--json"))
        for name in shipped
    }
    assert found["lesion-map"]["series"][0]["verdict"] == "pathological"
    assert len(found) >= 6
    assert all(0 <= each["series"][0]["score"] <= 1 for each in found.values())


def test_every_export_is_written(run, tmp_path):
    write_series(tmp_path / "t2", 4, lesions=range(4))
    run("pbd", "report", "t2", "-o", "report.pdf")
    run("pbd", "export", "t2", "--dicom", "objects", "--nifti", "mask.nii.gz")
    run("pbd", "decompose", "t2", "--wavelet", "db4", "-o", "figure.svg")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    assert b"<svg" in (tmp_path / "figure.svg").read_bytes()
    written = json.loads(run("pbd", "inspect", "--json", "objects", "mask.nii.gz"))
    assert len(written["series"]) >= 2


def test_every_method_without_a_network_of_its_own_trains(run, tmp_path):
    write_pictures(tmp_path / "cohort" / "no", 15)
    write_pictures(tmp_path / "cohort" / "yes", 15, lesions=range(15), seed=1)
    names = {each["name"] for each in json.loads(run("pbd", "methods", "--json"))} - {
        "lesion-map",
        "cnn",
        "dwa-dnn",
    }
    options = ["--split", "slice", "--folds", 2, "--repeats", 1, "--fixed"]
    results = run(
        "pbd",
        "validate",
        "cohort",
        *options,
        "--json",
        "--plots",
        "plots",
        *(f"--method={each}" for each in names),
    )
    assert len(json.loads(results)) == len(names)
    lines = [f"{path},{path.parent.name}\n" for path in sorted(tmp_path.glob("cohort/*/*"))]
    (tmp_path / "cohort.csv").write_text("".join(["path,label\n", *lines]), "utf-16")
    run("pbd", "train", "cohort.csv", *options, "--method", "site-adapted", "-o", "own.pbdmodel")
    verdicts = json.loads(run("pbd", "classify", "cohort/yes", "--model", "own.pbdmodel", "--json"))["series"]
    assert {each["verdict"] for each in verdicts} == {"pathological"}


def test_the_window_opens(run, tmp_path, request):
    display = request.getfixturevalue("x_display") if sys.platform == "linux" else {}
    run("pbd-viewer", LESION_PHANTOM, "--screenshot", "window.png", **display)
    assert shows_panels_and_verdict(tmp_path / "window.png", ["pathological"])
    run("pbd-viewer", LESION_PHANTOM, "--screenshot", "window.jpg", **display)
    assert (tmp_path / "window.jpg").read_bytes().startswith(b"\xff\xd8")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows passes a handle, not a descriptor")
def test_the_window_can_serve_as_the_child_that_trains_and_reports():
    class Greeting:
        def __reduce__(self):
            return sys.exit, (7,)

    command = [APP / "pbd-viewer", "--multiprocessing-fork", "pipe_handle=0"]
    assert subprocess.run(command, input=pickle.dumps(Greeting()), timeout=60).returncode == 7
