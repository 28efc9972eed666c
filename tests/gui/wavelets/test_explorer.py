import json
import subprocess
import sys

import numpy as np
import pytest
import pywt
from PIL import Image
from PySide6.QtCore import Qt

from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.library import load_model
from pbd_viewer.core.methods.explain import explain
from pbd_viewer.core.wavelets.settings import Style, Transform
from pbd_viewer.core.wavelets.subbands import Subband
from pbd_viewer.core.wavelets.wpte import WPTE_NAMES, wpte
from pbd_viewer.gui.wavelets.features_panel import Tab
from tests.gui.wavelets.pointing import cell, choose, on_screen


def pixels_shown(explorer):
    return explorer.wpt_panel.pictured.mosaic.decomposition.pixels


def picture_slice(path, pixels):
    Image.fromarray(pixels.astype(np.uint8)).save(path)
    return open_paths([path]).series[0].slices[0]


def test_building_imports_nothing_heavy_and_the_first_drawing_neither_matplotlib_nor_scikit_learn(slices):
    program = """
import sys
from PySide6.QtWidgets import QApplication
from pbd_viewer.gui.wavelets.explorer import Slice, ViewLink, WaveletExplorer, Worker

def print_heavy():
    print(sorted({"numpy", "pywt", "matplotlib", "sklearn"} & set(sys.modules)))

application, worker = QApplication([]), Worker()
explorer = WaveletExplorer(worker, ViewLink())
explorer.restore_state({})
print_heavy()
explorer.show_slice(Slice(sys.argv[1], 1, 256, 256))
while worker.busy:
    application.processEvents()
worker.close()
assert explorer.features_panel.features.explanation
print_heavy()
"""
    printed = subprocess.check_output([sys.executable, "-c", program, slices[0].path], text=True)
    assert printed.splitlines() == ["[]", "['numpy', 'pywt']"]


def test_by_default_it_shows_the_main_papers_features_and_says_whose_they_are(explorer, slices):
    features = explorer.features_panel.features
    assert features.names == WPTE_NAMES
    assert features.values == pytest.approx(wpte(read_image(slices[0]).values, features.explanation.q))
    assert "WPTE + FSVM, not of the verdict's model" in explorer.features_panel.caption.full_text


def test_a_chosen_model_shows_its_own_features_with_their_push(explorer, settle, slices):
    explorer.set_model("pca-svm-rbf")
    assert explorer.features_panel.features.explanation is None
    settle()
    own = explain(load_model("pca-svm-rbf"), read_image(slices[0]))
    header, *rows = explorer.features_panel.features.table
    assert [row[:3] for row in rows] == list(zip(own.names, own.values, 100 * own.push, strict=True))
    assert header[2] == "Push (points)"
    assert "verdict's model" not in explorer.features_panel.caption.full_text


def test_a_missing_model_leaves_the_views_features_and_says_why(explorer, settle):
    explorer.set_model("gone.pbdmodel")
    settle()
    assert explorer.features_panel.features.names == WPTE_NAMES
    assert "gone.pbdmodel: no such model" in explorer.features_panel.caption.full_text


def test_nothing_of_a_slice_stays_once_another_is_asked_for(qtbot, explorer, settle, slices):
    assert on_screen(explorer.wpt_panel, cell(explorer.wpt_panel, "AA")).max() > 200
    explorer.show_slice(slices[1])
    assert on_screen(explorer.wpt_panel, cell(explorer.wpt_panel, "AA")).max() == 0
    assert explorer.features_panel.features is None
    with qtbot.waitSignal(explorer.drawn, timeout=60_000):
        pass
    assert np.array_equal(pixels_shown(explorer), read_image(slices[1]).values)
    assert explorer.features_panel.features is not None


def test_a_slice_that_was_announced_replaces_the_last_at_once(qtbot, explorer, settle, slices):
    explorer.show_slice(slices[1], upcoming=slices[2:3])
    settle()
    with qtbot.waitSignal(explorer.drawn, timeout=0):
        explorer.show_slice(slices[2])
        assert np.array_equal(pixels_shown(explorer), read_image(slices[2]).values)
        assert explorer.features_panel.features.explanation is not None


def test_a_file_that_changed_is_not_answered_from_memory(explorer, settle, tmp_path):
    for value in (10, 20):
        explorer.show_slice(picture_slice(tmp_path / "a.png", np.full((256, 256), value)))
        settle()
        assert pixels_shown(explorer).max() == value


def test_a_file_that_is_gone_gives_the_cause_but_not_its_name(qtbot, explorer, tmp_path):
    gone = picture_slice(tmp_path / "gone.png", np.eye(8))
    (tmp_path / "gone.png").unlink()
    with qtbot.waitSignal(explorer.drawn, timeout=60_000):
        explorer.show_slice(gone)
    assert explorer.dwt_panel.message.startswith("Cannot read")
    assert "gone.png" not in explorer.dwt_panel.message
    assert explorer.dwt_panel.picture is explorer.features_panel.features is None


def test_panels_and_features_follow_the_settings_chosen_by_keyboard(explorer, settle, slices):
    controls = explorer.transform_controls
    for box, text in ((controls.family, "Symlets"), (controls.wavelet, "sym6"), (controls.level, "3")):
        choose(box, text)
    choose(controls.mode, "zero")
    settle()
    expected = pywt.wavedec2(read_image(slices[0]).values.astype(float), "sym6", "zero", 3)[1][0]
    shown = explorer.dwt_panel.pictured.mosaic.decomposition.coefficients(Subband.named("H3"))
    np.testing.assert_allclose(shown, expected, atol=1e-8)
    assert len(explorer.features_panel.features.names) == 64
    assert "this view: 64 WPT subbands of sym6, level 3, zero" in explorer.features_panel.caption.full_text
    assert [controls.level.itemText(at) for at in (3, 4)] == ["4", "5 ⚠"]


def test_the_views_settings_never_change_the_models_features(explorer, settle):
    before = explorer.features_panel.features
    explorer.transform_controls.set_transform(Transform("db4", 4, full_size=True))
    explorer.features_panel.q_control.set_q(2)
    choose(explorer.features_panel.source_box, "Model")
    settle()
    after = explorer.features_panel.features
    assert (after.values, after.explanation.score) == (before.values, before.explanation.score)


def test_the_q_slider_moves_the_bars(qtbot, explorer, settle, slices):
    before = on_screen(explorer.features_panel.page(Tab.BARS))
    for _ in range(4):
        qtbot.keyClick(explorer.features_panel.q_control.slider, Qt.Key.Key_Right)
    settle()
    features = explorer.features_panel.features
    assert features.unit == "Shannon entropy (nats)"
    assert features.values == pytest.approx(wpte(read_image(slices[0]).values, 1))
    assert not np.array_equal(before, on_screen(explorer.features_panel.page(Tab.BARS)))


def test_a_setting_that_the_image_cannot_take_says_why_and_can_be_undone(explorer, settle, tmp_path):
    explorer.show_slice(picture_slice(tmp_path / "tiny.png", np.eye(9)))
    explorer.transform_controls.set_transform(Transform("haar", 8, "reflect", full_size=True))
    settle()
    assert "Choose a lower level or other borders" in explorer.wpt_panel.message
    explorer.reset()
    settle()
    assert explorer.wpt_panel.pictured.mosaic.decomposition.transform == Transform()
    assert explorer.features_panel.features.explanation is not None


def test_settings_survive_being_stored(explorer):
    explorer.transform_controls.set_transform(Transform("coif3", 5, "periodic"))
    explorer.style_controls.set_style(Style("tree", "frequency", signed=True))
    stored = json.loads(json.dumps(explorer.save_state()))
    explorer.reset()
    explorer.restore_state(stored)
    controls = explorer.transform_controls
    assert [box.currentText() for box in (controls.family, controls.wavelet)] == ["Coiflets", "coif3"]
    assert explorer.style_controls.tree.isChecked()
    assert explorer.save_state() == stored


@pytest.mark.parametrize(
    "damaged",
    [
        {"transform": {"wavelet": "db99"}, "style": {"later": 1}, "q": "x"},
        {"transform": [], "style": {"signed": "no"}, "q": float("nan")},
        {"transform": {"full_size": [1]}, "style": None, "q": None},
    ],
)
def test_damaged_settings_are_passed_over(explorer, damaged):
    usual = explorer.save_state()
    explorer.restore_state(damaged)
    assert explorer.save_state() == usual
