import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from benchmarks.inputs import write_pictures
from pbd_viewer.cli.main import pbd
from pbd_viewer.core.locations import MODELS


@pytest.fixture
def run(tmp_path, monkeypatch):
    write_pictures(tmp_path / "scans", 2)
    shutil.copy(MODELS / "wpte-fsvm.pbdmodel", tmp_path / "own.pbdmodel")
    (tmp_path / "taken.png").write_text("mine")
    monkeypatch.chdir(tmp_path)
    return lambda command: CliRunner().invoke(pbd, command.split())


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("classify scans --model own.pbdmodel --csv own.pbdmodel --overwrite", "is an input"),
        ("decompose scans -o scans/00001.png --overwrite", "is an input"),
        ("decompose scans -o taken.png", "--overwrite"),
        ("train scans -o own.pbdmodel", "--overwrite"),
        ("report scans -o report.txt", ".pdf"),
        ("export scans --dicom out --nifti mask.txt", ".nii"),
        ("train scans -o taken.png/own.pbdmodel", "not a folder"),
        ("features scans", "is a folder"),
        ("features scans/00001.png --model nonesuch", "no such model"),
    ],
)
def test_wrong_usage_changes_no_file(run, tmp_path, command, cause):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before, result = contents(), run(command)
    assert (result.exit_code, contents()) == (2, before)
    assert cause in result.stderr


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_replaced_by_a_file(run, tmp_path):
    os.mkfifo("pipe")
    assert run("classify scans --csv pipe --overwrite").exit_code == 2
    assert (tmp_path / "pipe").is_fifo()


def test_a_name_that_the_output_cannot_encode_is_escaped(run):
    os.rename("scans", "脑")
    command = [sys.executable, "-c", "from pbd_viewer.cli.main import main; main()", "inspect", "脑"]
    assert rb"\u8111" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
