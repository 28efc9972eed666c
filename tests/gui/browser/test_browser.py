import threading

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QPlainTextEdit

from benchmarks.inputs import write_pictures, write_series
from pbd_viewer.core.images.scan import open_paths


def rows(tree, item=None):
    item = item or tree.invisibleRootItem()
    children = [item.child(at) for at in range(item.childCount())]
    return [
        (tree.caption(tree.node(each)), rows(tree, each))
        if each.childCount()
        else tree.caption(tree.node(each))
        for each in children
    ]


def test_after_a_click_on_a_series_the_arrow_keys_move_through_its_slices(open_window, tmp_path, qtbot):
    for seed in range(3):
        write_series(tmp_path / str(seed), 5, size=64, seed=seed, SeriesDescription=str(seed))
    app = open_window(tmp_path)
    place = app.tree.visualItemRect(app.tree.itemBelow(app.tree.currentItem())).center()
    app.tree.setFocus()
    qtbot.mouseClick(app.tree.viewport(), Qt.MouseButton.LeftButton, pos=place)
    app.settle()
    before = app.index
    app.press(Qt.Key.Key_Down)
    assert (app.viewer.source.description, abs(app.index - before)) == ("1", 1)


def test_series_are_grouped_by_patient_and_study_with_thumbnails_and_badges(open_window, tmp_path):
    write_series(tmp_path / "a", 3, lesions=range(3), PatientName="One", SeriesDescription="first")
    write_series(tmp_path / "b", 3, seed=1, PatientName="One", SeriesDescription="second")
    write_series(tmp_path / "c", 3, seed=2, PatientName="Two", PatientID="2", SeriesDescription="third")
    app = open_window(tmp_path)
    assert rows(app.tree) == [
        ("One", [("Synthetic sample", ["first", "second"])]),
        ("Two", [("Synthetic sample", ["third"])]),
    ]
    app.until(lambda: len(app.tree.badges) == len(app.tree.thumbnails) == 3)
    verdicts = [app.tree.badges[each.key].verdict for each in app.tree.all_series()]
    assert verdicts == ["pathological", "no-finding", "no-finding"]


def test_a_screen_reader_hears_no_name_while_identity_is_hidden(open_window, tmp_path, monkeypatch):
    monkeypatch.setattr("pbd_viewer.gui.browser.tree._RENAMED_AT_ONCE", 1)
    for seed, name in enumerate(("One", "Two")):
        write_series(tmp_path / name, 1, seed=seed, PatientName=name, PatientID=name)
    app = open_window(tmp_path)

    def spoken():
        return [app.tree.topLevelItem(at).data(0, Qt.ItemDataRole.AccessibleTextRole) for at in range(2)]

    assert spoken() == ["One", "Two"]
    app.window.review.viewer.tools.hide_identity.trigger()
    app.until(lambda: spoken() == ["Patient 1", "Patient 2"])


def test_a_broken_file_is_named_with_its_cause_and_the_rest_opens(open_window, tmp_path):
    write_pictures(tmp_path / "mixed", 2)
    (tmp_path / "mixed" / "0-empty.png").touch()
    app = open_window(tmp_path / "mixed")
    browser = app.window.browser
    assert app.tree.series_count == 2
    assert browser.problem.isVisible()
    assert "0-empty.png" in browser.problem.text()
    assert "empty" in browser.show_skipped().findChild(QPlainTextEdit).toPlainText().splitlines()[1]


def test_a_file_that_vanishes_gives_a_message_in_place_of_the_image(open_window, tmp_path):
    folder = write_pictures(tmp_path / "two", 2)
    app = open_window(folder)
    (folder / "00002.png").unlink()
    app.press(Qt.Key.Key_Right)
    assert app.canvas.picture is None
    assert "00002.png" in app.canvas.message
    assert "Not assessed" in app.judge.panel.headline.words


def test_the_switch_reads_a_folder_of_pictures_as_one_series(open_window, tmp_path):
    app = open_window(write_pictures(tmp_path / "five", 5))
    app.window.browser.stack.click()
    app.settle()
    assert [len(each.slices) for each in app.tree.all_series()] == [5]
    assert len(app.judge.feed.scored.slices) == 5


def test_dropped_files_open_and_are_never_moved(open_window, tmp_path):
    app = open_window()
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(write_pictures(tmp_path / "dropped", 1))])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    drop = QDropEvent(
        QPointF(9, 9), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    )
    app.window.dropEvent(drop)
    app.settle()
    assert app.canvas.isVisible()
    assert app.canvas.picture is not None
    assert drop.dropAction() == Qt.DropAction.CopyAction


def test_a_cancelled_listing_gives_no_verdict_on_half_a_series(open_window, tmp_path):
    folder = write_series(tmp_path / "long", 300, size=32)
    app = open_window()
    browser = app.window.browser
    browser.chosen.connect(browser.progress.cancel_button.click)
    app.window.opening.open([str(folder)])
    app.settle()
    assert not app.viewer.source.complete
    assert app.judge.feed.scored is None
    assert "not all listed" in app.judge.panel.reason.text()


def test_the_switch_keeps_the_folder_that_was_in_view(open_window, tmp_path):
    for name in "abc":
        write_pictures(tmp_path / name, 2)
    app = open_window(tmp_path)
    app.tree.choose(app.tree.all_series()[-1])
    app.window.browser.stack.click()
    app.settle()
    assert app.viewer.source.description == "c"


def test_the_switch_keeps_a_series_that_came_from_the_worklist(open_window, tmp_path):
    app = open_window(write_pictures(tmp_path / "five", 5))
    app.window.browser.add(open_paths([write_series(tmp_path / "other", 2, size=32)]).series[0])
    app.window.browser.stack.click()
    app.settle()
    assert sorted(len(each.slices) for each in app.tree.all_series()) == [2, 5]


def write_study(folder):
    for seed, name in enumerate(("a localizer", "b DWI", "c T2", "d FLAIR")):
        write_series(folder / name, 3, size=64, seed=seed, SeriesDescription=name)
    return folder


def test_a_study_opens_on_its_first_series_that_can_be_assessed(open_window, tmp_path):
    assert open_window(write_study(tmp_path)).viewer.source.description == "c T2"


def test_another_patients_series_never_takes_the_place_of_the_first(open_window, tmp_path):
    write_series(tmp_path / "a", 3, size=64, SeriesDescription="DWI", PatientID="1")
    write_series(tmp_path / "b", 3, size=64, seed=1, PatientID="2")
    assert open_window(tmp_path).viewer.source.description == "DWI"


def test_a_series_that_the_user_has_begun_to_read_stays_on_screen(open_window, tmp_path, monkeypatch):
    first, *rest = open_paths([write_study(tmp_path)]).series
    read = threading.Event()

    def slow_scan(paths, stack, progress):
        yield first
        read.wait(30)
        yield from rest

    app = open_window()
    monkeypatch.setattr("pbd_viewer.core.images.scan.scan", slow_scan)
    app.window.opening.open([str(tmp_path)])
    app.until(lambda: app.viewer.frame)
    app.viewer.step(1)
    read.set()
    app.settle()
    assert (app.tree.series_count, app.viewer.source.description) == (4, "a localizer")


def test_a_study_opens_in_the_scanners_order_whatever_its_folders_are_called(open_window, tmp_path):
    for name, number in (("a", 9), ("b", 4), ("c", 6)):
        write_series(tmp_path / name, 3, size=64, seed=number, SeriesNumber=number)
    assert open_window(tmp_path).viewer.source.number == 4


def test_a_disc_opens_on_its_study_and_not_on_its_logo_unless_that_was_named(open_window, tmp_path):
    (logo,) = write_pictures(tmp_path / "disc", 1).iterdir()
    study = write_series(tmp_path / "disc/study", 3, size=64)
    assert open_window(tmp_path / "disc").viewer.source.format == "dicom"
    assert open_window(logo, study).viewer.source.format == "picture"


def test_a_quiet_series_names_the_pathological_one_of_its_study(open_window, tmp_path):
    write_series(tmp_path / "a", 3, SeriesDescription="T2")
    write_series(tmp_path / "b", 3, lesions=range(3), seed=1, SeriesDescription="FLAIR")
    app = open_window(tmp_path)
    elsewhere = app.judge.panel.elsewhere
    app.until(elsewhere.isVisible)
    assert elsewhere.text() == "▲ Pathological in this study: FLAIR."
    app.press(Qt.Key.Key_Right)
    assert not elsewhere.isVisible()
