"""A lone picture is on screen before the window is furnished."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage

from benchmarks.inputs import write_pictures
from pbd_viewer.core.images.display import to_display
from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.gui import glimpse
from pbd_viewer.gui.window import MainWindow

RAMP = np.add.outer(np.arange(60), 2 * np.arange(80)).astype(np.uint8)
UPSIDE_DOWN = Image.Exif()
UPSIDE_DOWN[0x0112] = 3


def grey_of(picture):
    picture = picture.convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(picture.constBits()).reshape(picture.height(), -1)[:, : picture.width()].astype(int)


@pytest.mark.parametrize("name", ["a.png", "a.JPG", "a.gif"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_glimpse_looks_like_what_the_core_then_shows(tmp_path, name, mode):
    Image.fromarray(RAMP).convert(mode).save(tmp_path / name)
    (series,) = open_paths([tmp_path / name]).series
    shown = to_display(read_image(series.slices[0]))
    assert np.abs(grey_of(glimpse.decode(str(tmp_path / name))) - shown).max() <= 1


@pytest.mark.parametrize(
    ("name", "picture", "options"),
    [
        ("turned.png", Image.fromarray(RAMP), {"exif": UPSIDE_DOWN}),
        ("turned.jpg", Image.fromarray(RAMP), {"exif": UPSIDE_DOWN}),
        ("deep.png", Image.fromarray(RAMP.astype(np.uint16)), {}),
        ("clear.png", Image.fromarray(RAMP).convert("RGBA"), {}),
        ("huge.png", Image.new("L", (2100, 2100)), {}),
        ("film.gif", Image.fromarray(RAMP), {"save_all": True, "append_images": [Image.fromarray(~RAMP)]}),
        ("misnamed.png", Image.fromarray(RAMP), {"format": "BMP"}),
    ],
)
def test_what_might_look_otherwise_is_left_to_the_core(tmp_path, name, picture, options):
    picture.save(tmp_path / name, **options)
    assert glimpse.decode(str(tmp_path / name)).isNull()


def test_the_glimpse_lies_where_the_original_was_last_and_gives_way_to_it(qtbot, open_window, tmp_path):
    path = next(write_pictures(tmp_path / "one", 1).iterdir())
    first = open_window(path, hurries=True)
    assert first.judge.feed.scored
    box = first.canvas.view_box().translated(first.canvas.mapTo(first.window, first.canvas.rect().topLeft()))
    side = min(box.width(), box.height())
    first.close()

    window, seen = MainWindow([str(path)], hurries=True), []
    window.glimpsed.connect(lambda: seen.append(grey_of(window.grab().toImage())))
    window.resize(1366, 768)
    window.show()
    qtbot.waitUntil(lambda: window.wiring is not None and window.review.viewer.settled, timeout=20_000)
    window.close()
    rows, columns = np.nonzero(seen[0] > 100)
    assert abs(columns.mean() - box.center().x()) < 0.1 * side
    assert abs(rows.mean() - box.center().y()) < 0.1 * side
    assert 0.5 * side < np.ptp(rows) < side


def test_a_damaged_picture_leaves_nothing_on_screen(open_window, tmp_path):
    Image.fromarray(RAMP).resize((400, 400)).save(tmp_path / "a.jpg")
    (tmp_path / "a.jpg").write_bytes((tmp_path / "a.jpg").read_bytes()[:-1500])
    driver = open_window(tmp_path / "a.jpg", hurries=True)
    assert driver.canvas.picture is None
    assert "Cannot read" in driver.canvas.message


def test_a_window_that_is_closed_while_it_is_being_built_stops_there(qtbot, patient_series):
    window = MainWindow([str(patient_series)])
    watch = QTimer(window)
    watch.timeout.connect(lambda: hasattr(window.review, "explorer") and window.close())
    watch.start()
    window.show()
    qtbot.waitUntil(lambda: window.worker.closed, timeout=20_000)
    watch.stop()
    qtbot.wait(50)
    assert window.wiring is None


def test_the_window_can_be_closed_during_the_glimpse(tmp_path):
    Image.fromarray(RAMP).save(tmp_path / "a.png")
    window = MainWindow([str(tmp_path / "a.png")], hurries=True)
    window.show()
    window.close()
    assert window.worker.closed
