import csv
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QDialog, QFileDialog, QLabel, QMessageBox

from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.wavelets.settings import Transform
from tests.gui.wavelets.pointing import save_as


def trigger(explorer, text):
    next(each for each in explorer.exports.findChildren(QAction) if each.text().startswith(text)).trigger()


def test_an_export_holds_the_slice_that_was_on_screen_when_it_was_asked_for(
    explorer, settle, slices, tmp_path
):
    trigger(explorer, "Save the coefficients")
    explorer.show_slice(slices[1])
    dialog = explorer.settings_bar.findChild(QFileDialog)
    dialog.selectFile(str(tmp_path / "out"))
    dialog.accept()
    settle()
    assert np.array_equal(np.load(tmp_path / "out.npz")["pixels"], read_image(slices[0]).values)


def test_the_saved_features_are_those_on_screen(explorer, settle, tmp_path):
    save_as(explorer.exports, "features", tmp_path / "features.csv")
    settle()
    _, *rows = csv.reader((tmp_path / "features.csv").read_text("utf-8-sig").splitlines())
    assert tuple(float(row[1]) for row in rows) == explorer.features_panel.features.values


def test_the_figure_has_the_views_settings_and_no_identity(explorer, settle, slices, tmp_path):
    explorer.transform_controls.set_transform(Transform("db3", 1))
    save_as(explorer.exports, "figure as SVG", tmp_path / "figure.svg")
    settle()
    text = (tmp_path / "figure.svg").read_text("utf-8")
    assert "db3, level 1" in text
    assert not any(secret in text for secret in ("Secret^", "ID4711", Path(slices[0].path).name))


def test_the_open_image_is_never_written_over(explorer, settle, tmp_path):
    Image.new("L", (16, 16), 7).save(path := tmp_path / "brain.png")
    before = path.read_bytes()
    explorer.show_slice(open_paths([path]).series[0].slices[0])
    save_as(explorer.exports, "figure as PNG", path)
    settle()
    assert "never overwritten" in explorer.settings_bar.findChildren(QMessageBox)[-1].text()
    assert path.read_bytes() == before


def test_a_panel_is_copied_as_it_looks(explorer):
    trigger(explorer, "the DWT")
    assert QGuiApplication.clipboard().pixmap().toImage() == explorer.dwt_panel.grab().toImage()


def test_burned_in_text_is_pointed_out_before_a_picture_leaves(explorer, slices):
    QGuiApplication.clipboard().setText("before")
    explorer.show_slice(slices[0], burned_in_text=True)
    trigger(explorer, "the DWT")
    dialog = explorer.settings_bar.findChild(QDialog)
    assert "burned into its pixels" in dialog.findChild(QLabel).text()
    assert QGuiApplication.clipboard().text() == "before"
    dialog.accept()
    assert not QGuiApplication.clipboard().pixmap().isNull()


def test_the_copied_code_has_the_views_settings(explorer):
    explorer.transform_controls.set_transform(Transform("sym5", 3))
    trigger(explorer, "Copy Python code")
    assert "Transform(wavelet='sym5', level=3" in QGuiApplication.clipboard().text()


def test_there_is_nothing_to_export_without_an_image(explorer):
    explorer.show_slice(None)
    assert not explorer.exports.menu_action.isEnabled()
