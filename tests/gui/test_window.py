import sys

import pytest
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QLabel

from benchmarks.inputs import write_pictures, write_series
from pbd_viewer.core import library
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.samples import HEALTHY_PHANTOM, LESION_PHANTOM
from pbd_viewer.gui.faults import FaultReporter

Control = Qt.KeyboardModifier.ControlModifier


def visit_every_workspace(app):
    for key in (Qt.Key.Key_2, Qt.Key.Key_3, Qt.Key.Key_4, Qt.Key.Key_1):
        app.press(key, Control)
        yield app.window.pages.currentWidget()


def test_every_workspace_fits_a_small_laptop(open_window, patient_series):
    app = open_window(patient_series)
    pages = set()
    for page in visit_every_workspace(app):
        pages.add(page)
        least = app.window.minimumSizeHint()
        assert least.width() <= 1366
        assert least.height() <= 690
    assert len(pages) == 4


def test_no_key_has_two_meanings_and_help_lists_them_all(open_window):
    app = open_window(LESION_PHANTOM)
    app.press(Qt.Key.Key_F1)
    tree = app.dialogs()[0].tree
    list(visit_every_workspace(app))
    keys = [key.toString() for each in app.window.findChildren(QAction) for key in each.shortcuts()]
    assert len(keys) == len(set(keys))
    rows = tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
    assert set(keys) <= {key for row in rows for key in row.text(1).split("; ")}


def test_no_menu_underlines_a_letter_twice(open_window):
    app = open_window(LESION_PHANTOM)
    list(visit_every_workspace(app))
    for menu in app.window.menus.values():
        letters = [each.text().partition("&")[2][0].lower() for each in menu.actions() if "&" in each.text()]
        assert sorted(letters) == sorted(set(letters)), menu.title()


def test_layout_and_recent_files_are_remembered(open_window):
    first = open_window(LESION_PHANTOM)
    first.window.columns.setSizes([300, 1062])
    width = first.window.browser.width()
    first.close()
    second = open_window()
    recent = second.window.opening.recent
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    second.settle()
    assert second.viewer.frame.request.slice.path == str(LESION_PHANTOM)
    assert second.window.browser.width() == pytest.approx(width, abs=4)


def test_closing_all_returns_to_the_welcome(open_window):
    app = open_window(LESION_PHANTOM)
    app.press(Qt.Key.Key_W, Control)
    assert app.window.wiring.welcome.isVisible()
    assert app.judge.feed.scored is None


def test_an_empty_window_loads_the_model_and_keeps_a_failure_for_the_first_verdict(open_window, monkeypatch):
    asked, failures = [], []

    def load_model(reference):
        asked.append(reference)
        raise PbdError("the model is damaged")

    monkeypatch.setattr(library, "load_model", load_model)
    app = open_window()
    app.window.worker.failed.connect(failures.append)
    app.until(lambda: asked)
    app.settle()
    assert (set(asked), failures) == ({"lesion-map"}, [])
    app.window.opening.open([str(LESION_PHANTOM)])
    app.until(lambda: app.judge.feed.failure)
    assert app.judge.feed.failure == "the model is damaged"


def test_closing_all_empties_compare(open_window, patient_series):
    app = open_window(patient_series)
    app.press(Qt.Key.Key_P)
    app.press(Qt.Key.Key_W, Control)
    for row in app.window.wiring.compare.built.rows:
        assert (row.original.picture, row.title.full_text, row.verdict.text()) == (None, "", "")


def test_left_and_right_choose_the_lower_row_of_compare(open_window):
    app = open_window(LESION_PHANTOM, HEALTHY_PHANTOM)
    app.press(Qt.Key.Key_P)
    app.press(Qt.Key.Key_Right)
    shown = [row.original.subject.slice.path for row in app.window.wiring.compare.built.rows]
    assert shown == [str(LESION_PHANTOM), str(HEALTHY_PHANTOM)]


def test_a_series_is_exported_only_while_it_is_in_view(open_window):
    app = open_window(LESION_PHANTOM)
    exports = (app.window.wiring.exports.report, app.review.explorer.exports.menu_action)
    for page in visit_every_workspace(app):
        assert [each.isEnabled() for each in exports] == [page is app.review] * 2


def test_a_screenshot_of_compare_warns_of_text_in_the_pinned_image(open_window, tmp_path):
    app = open_window(write_series(tmp_path / "burned", 1, BurnedInAnnotation="YES"))
    app.press(Qt.Key.Key_P)
    app.window.opening.open([str(write_pictures(tmp_path / "pictures", 30))])
    app.settle()
    app.tree.scrollToBottom()
    next(each for each in app.window.menus["File"].actions() if "screensho" in each.text()).trigger()
    assert "burned into" in app.dialogs()[0].findChild(QLabel).text()


@pytest.mark.parametrize("key", [Qt.Key.Key_3, Qt.Key.Key_4])
def test_enter_in_an_empty_workspace_asks_for_a_folder_from_a_real_place(open_window, key):
    app = open_window()
    app.press(key, Control)
    app.press(Qt.Key.Key_Return)
    assert app.window.findChild(QFileDialog).directory().isAbsolute()


def test_tab_goes_all_the_way_round_every_workspace(open_window):
    app = open_window(LESION_PHANTOM)
    worklist = app.window.wiring.worklist.content()
    worklist.classify([LESION_PHANTOM])
    for page in visit_every_workspace(app):
        reached = set()
        for _ in range(60):
            app.press(Qt.Key.Key_Tab, settle=False)
            reached.add(app.window.focusWidget())
        wanted = (app.window.tabs, app.tree, worklist.filters.search)
        assert {each for each in wanted if each.isVisible()} <= reached, page


def test_no_part_flashes_up_as_a_window_of_its_own(open_window, patient_series, qapp):
    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                windows.append(type(watched).__name__)
            return False

    windows, watch = [], Watch()
    qapp.installEventFilter(watch)
    try:
        app = open_window(patient_series)
        for key in "xtpa":
            app.press(key)
        list(visit_every_workspace(app))
    finally:
        qapp.removeEventFilter(watch)
    assert windows == ["MainWindow"]


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_shows_a_dialog_and_logs_no_identity(open_window, home, monkeypatch):
    app = open_window()
    monkeypatch.setattr(sys, "excepthook", FaultReporter(app.window))

    def fail():
        raise KeyError("/scans/Secret Name/1.dcm")

    QTimer.singleShot(0, fail)
    app.until(app.dialogs)
    log = (home / "errors.log").read_text()
    assert "unexpected error" in app.dialogs()[0].text()
    assert "KeyError" in log
    assert "in fail" in log
    assert "Secret" not in log
