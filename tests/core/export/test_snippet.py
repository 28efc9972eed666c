import ast

import numpy as np
import pytest
from PIL import Image

from benchmarks.inputs import write_series
from pbd_viewer.core.export.snippet import snippet
from pbd_viewer.core.images.orientation import turned
from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.images.reformat import reformat
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.wavelets.settings import Style, Transform, Viewing
from pbd_viewer.core.wavelets.subbands import PRESETS, Subband
from pbd_viewer.core.wavelets.subject import Subject
from pbd_viewer.core.wavelets.view import view_of


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs code in a folder of its own, and gives its variables."""

    def run_code(code):
        (tmp_path / "elsewhere").mkdir()
        monkeypatch.chdir(tmp_path / "elsewhere")
        exec(code, variables := {})
        return variables

    monkeypatch.chdir(tmp_path)
    return run_code


def test_the_code_reproduces_a_turned_shifted_picture_with_an_awkward_name(run, tmp_path, capsys):
    name = "it's {a} brain.png"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 31), np.uint8)).save(name)
    subject = Subject(turned(open_paths([name]).series[0], 1).slices[0], Transform("db2", 3, "zero"), (2, -1))
    switches = PRESETS["Approximation"](3).toggled(Subband.named("H2"))
    viewing = Viewing(subject.transform, Style(signed=True), 0.35, False, switches, reconstructed=True)
    view = view_of(subject.image(), viewing)
    (row,) = run(snippet([subject], viewing))["rows"]
    features, error = capsys.readouterr().out.splitlines()
    assert ast.literal_eval(features) == dict(view.features.table()[1:])
    assert error == f"RMS error {view.rebuilt.reconstruction.rms_error}"
    assert np.array_equal(row.wpt.sheets[0].shades, view.wpt.sheets[0].shades)
    assert (tmp_path / "elsewhere/decomposition.png").exists()


def test_the_figure_of_a_shifted_row_says_so(run, tmp_path):
    (series,) = open_paths([write_series(tmp_path / "one", 1, size=32)]).series
    subjects = [Subject(series.slices[0], Transform(), shift) for shift in ((0, 0), (3, -1))]
    run(snippet(subjects, Viewing()).replace(".png", ".svg"))
    figure = (tmp_path / "elsewhere/decomposition.svg").read_text()
    assert "Row (b) is shifted" in figure
    assert "Row (a)" not in figure


def test_the_code_finds_a_reformatted_slice_that_no_file_holds(run, tmp_path):
    (series,) = open_paths([write_series(tmp_path / "volume", 70, size=32)]).series
    slices = [series.slices[3], reformat(series, "coronal").slices[16]]
    images = run(snippet([Subject(each, Transform()) for each in slices], Viewing()))["images"]
    for image, slice_ in zip(images, slices, strict=True):
        assert np.array_equal(image.values, read_image(slice_).values)
