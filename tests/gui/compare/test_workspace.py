import csv

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from benchmarks.inputs import write_series
from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.library import load_model
from pbd_viewer.core.records.scoring import score_slice
from pbd_viewer.core.wavelets.wpte import WPTE_NAMES, wpte
from pbd_viewer.gui.compare.workspace import CompareWorkspace
from tests.gui.wavelets.pointing import cell, choose, hover, on_screen, save_as


def series_in(folder):
    return open_paths([folder]).series[0]


@pytest.fixture(scope="module")
def before(patient_series):
    """Twelve slices, 5 mm apart."""
    return series_in(patient_series)


@pytest.fixture(scope="module")
def after(tmp_path_factory):
    """The same patient and frame of reference, in slices 2.5 mm apart."""
    folder = tmp_path_factory.mktemp("after")
    return series_in(write_series(folder, 56, size=64, PatientName="Secret^<b>Name", PatientID="ID4711"))


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    return series_in(write_series(tmp_path_factory.mktemp("stranger"), 6, seed=1, PatientID="ID0815"))


@pytest.fixture
def compare(qtbot, worker):
    made = CompareWorkspace(worker)
    qtbot.addWidget(made)
    made.resize(1146, 690)
    made.show()
    yield made
    worker.close()


@pytest.fixture
def show(compare, settle):
    def show_pair(pinned, pinned_index, current, current_index):
        compare.pin(pinned, pinned_index)
        compare.set_current(current, current_index)
        settle()

    return show_pair


def positions(compare):
    return [each.position.text() for each in compare.rows]


def test_until_something_is_pinned_it_says_how(compare, settle, before):
    compare.set_current(before, 0)
    settle()
    assert "Press P" in compare.rows[0].original.message
    assert compare.rows[1].wpt.pictured is not None
    assert not compare.swap.isEnabled()
    compare.go_to(1, 4)
    compare.pin_action.trigger()
    settle()
    assert positions(compare) == ["5 / 12", "5 / 12"]


def test_two_slices_share_scales_and_their_differences_are_sorted(compare, show, before):
    show(before, 0, before, 1)
    upper, lower = (each.wpt.pictured.mosaic for each in compare.rows)
    gain = lower.decomposition.brightness / upper.decomposition.brightness
    assert lower.sheets[0].high == pytest.approx(gain * upper.sheets[0].high)
    change = wpte(read_image(before.slices[1]).values) - wpte(read_image(before.slices[0]).values)
    chart = compare.side.chart
    assert list(chart.differences.names) == [WPTE_NAMES[at] for at in np.argsort(-abs(change))]
    hover(chart, chart.line(0).center())
    assert compare.spotlight.lit.name == WPTE_NAMES[abs(change).argmax()]
    assert on_screen(chart).max() > 200


def test_each_row_has_its_own_slices_verdict_under_the_chosen_model(compare, show, settle, before):
    show(before, 0, before, 1)
    compare.set_model("wpte-fsvm")
    assert [each.verdict.text() for each in compare.rows] == ["…", "…"]
    settle()
    for index, each in enumerate(compare.rows):
        verdict = score_slice(load_model("wpte-fsvm"), before, index)
        assert verdict.verdict.words in each.verdict.text()
        assert each.original.verdict == verdict


def test_one_patients_series_scroll_together_by_position(qtbot, compare, show, settle, before, after):
    show(before, 3, after, 40)
    assert positions(compare) == ["4 / 12", "7 / 56"]
    assert "Same patient" in compare.side.relation.text()
    compare.rows[0].original.setFocus()
    qtbot.keyClick(compare.rows[0].original, Qt.Key.Key_Down)
    settle()
    assert positions(compare) == ["5 / 12", "9 / 56"]
    compare.go_to(1, 55)
    settle()
    assert positions(compare) == ["12 / 12", "56 / 56"]
    assert "82 mm apart" in compare.side.scrolling.text()


def test_different_patients_are_plainly_said_to_be_and_scroll_slice_for_slice(
    compare, show, settle, before, stranger
):
    show(before, 5, stranger, 2)
    assert compare.side.relation.isVisible()
    assert "Different patients" in compare.side.relation.text()
    compare.link.stepped.emit(1)
    settle()
    assert positions(compare) == ["7 / 12", "4 / 6"]
    compare.together.setChecked(False)
    compare.link.stepped.emit(1)
    settle()
    assert positions(compare) == ["7 / 12", "5 / 6"]


def test_another_series_takes_the_last_ones_results_away_at_once(compare, show, before, stranger):
    show(before, 0, before, 1)
    compare.set_current(stranger, 0)
    lower = compare.rows[1]
    assert lower.original.picture is lower.wpt.picture is compare.side.chart.differences is None
    assert lower.verdict.text() == ""


def test_one_image_under_two_wavelets(compare, show, settle, before):
    show(before, 1, before, 1)
    assert not compare.side.chart.differences.change.any()
    choose(compare.target, "Row B")
    choose(compare.transform_controls.family, "Daubechies")
    settle()
    assert [each.original.title for each in compare.rows] == [
        "Original · haar, level 2",
        "Original · db4, level 2",
    ]
    assert compare.side.chart.differences.change.all()
    choose(compare.target, "Both rows")
    settle()
    assert not compare.side.chart.differences.change.any()


def test_the_shift_moves_the_lower_head_and_shows_what_that_does_to_each_feature_set(
    qtbot, compare, show, settle, before
):
    show(before, 1, before, 1)
    verdict = compare.rows[1].original.verdict
    qtbot.keyClick(compare.side.shift.right, Qt.Key.Key_Up)
    settle()
    upper, lower = (each.wpt.pictured.mosaic.decomposition.pixels for each in compare.rows)
    assert np.array_equal(lower[:, 1:], upper[:, :-1])
    moved = {each.feature_set: each.share for each in compare.side.shift.chart.movements}
    assert moved["WPT entropies"] == pytest.approx(
        np.linalg.norm(wpte(lower) - wpte(upper)) / np.linalg.norm(wpte(upper))
    )
    assert compare.rows[1].original.verdict is verdict
    assert on_screen(compare.side.shift.chart).max() > 200


def test_swapping_outlasts_being_told_the_same_current_image_again(compare, show, settle, before, stranger):
    show(before, 5, stranger, 2)
    compare.swap.trigger()
    compare.set_current(stranger, 2)
    settle()
    assert positions(compare) == ["3 / 6", "6 / 12"]


def test_identity_shows_only_when_allowed_and_stays_plain_text(compare, show, before):
    show(before, 0, before, 1)
    assert "Secret" not in compare.rows[0].title.full_text
    compare.set_identity_shown(True)
    assert compare.rows[0].title.text().startswith("Secret <b>Name")
    assert compare.rows[0].title.textFormat() == Qt.TextFormat.PlainText


def test_an_unreadable_row_says_why_and_the_other_still_shows(compare, show, before, tmp_path):
    gone = series_in(write_series(tmp_path, 1))
    (tmp_path / "00001.dcm").unlink()
    show(gone, 0, before, 0)
    assert compare.rows[0].original.message.startswith("Cannot read")
    assert "00001.dcm" not in compare.rows[0].original.message
    assert compare.rows[1].dwt.pictured is not None


def test_a_double_click_enlarges_both_rows_panels_and_escape_puts_them_back(qtbot, compare, show, before):
    show(before, 0, before, 1)
    panel = compare.rows[0].wpt
    small = cell(panel, "AA").width()
    qtbot.mouseDClick(panel, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: cell(compare.rows[1].wpt, "AA").width() > 1.4 * small)
    compare.link.look_at(QPointF(0.2, 0.2), 3)
    qtbot.keyClick(panel, Qt.Key.Key_Escape)
    assert compare.rows[0].dwt.isVisible()
    assert compare.link.zoom == 1


def test_the_exports_hold_both_rows(compare, show, settle, before, tmp_path):
    show(before, 0, before, 1)
    save_as(compare.exports, "features", tmp_path / "both.csv")
    save_as(compare.exports, "coefficients", tmp_path / "both.npz")
    settle()
    _, *rows = csv.reader((tmp_path / "both.csv").read_text("utf-8-sig").splitlines())
    assert [float(row[3]) for row in rows] == compare.side.chart.differences.change.tolist()
    assert np.array_equal(np.load(tmp_path / "both.npz")["2_pixels"], read_image(before.slices[1]).values)


def test_it_fits_beside_the_browser_on_a_small_screen(compare, show, before, stranger):
    show(before, 0, stranger, 1)
    assert compare.minimumSizeHint().width() <= 1000
    assert compare.minimumSizeHint().height() <= 600


def test_a_left_drag_windows_both_originals_until_escape(qtbot, compare, show, settle, before, stranger):
    def brightness():
        return np.array([np.mean(each.original.picture.constBits()) for each in compare.rows])

    show(before, 1, stranger, 2)
    canvas, at_first = compare.rows[0].original, brightness()
    qtbot.mousePress(canvas, Qt.MouseButton.LeftButton, pos=QPointF(100, 200).toPoint())
    qtbot.mouseMove(canvas, QPointF(100, 120).toPoint())
    qtbot.mouseRelease(canvas, Qt.MouseButton.LeftButton)
    settle()
    dragged = brightness()
    assert (dragged > at_first + 20).all()
    compare.side.q_control.set_q(0.5)
    settle()
    assert (brightness() == dragged).all()
    qtbot.keyClick(canvas, Qt.Key.Key_Down, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert (brightness() < dragged).all()
    qtbot.keyClick(canvas, Qt.Key.Key_Escape)
    settle()
    assert (brightness() == at_first).all()


def test_a_shift_ends_with_its_series_and_a_verdict_says_that_it_is_the_slices(
    compare, settle, before, stranger
):
    compare.set_current(before, 5)
    compare.side.shift.right.setValue(3)
    compare.set_current(before, 6)
    assert compare.rows[1].shift == (3, 0)
    compare.set_current(stranger, 0)
    settle()
    assert compare.rows[1].shift == (0, 0)
    assert compare.rows[1].verdict.text().endswith("on this slice")
