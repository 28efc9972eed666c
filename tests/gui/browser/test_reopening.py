import shutil

from PIL import Image
from PySide6.QtCore import Qt

from benchmarks.inputs import write_series
from tests.gui.browser.test_browser import rows


def reopen(app, path):
    app.window.opening.open([str(path)])
    app.settle()


def lengths(app):
    return sorted(len(each.slices) for each in app.tree.all_series())


def test_another_disc_at_the_same_path_takes_the_place_of_the_first(open_window, tmp_path):
    write_series(tmp_path / "disc/1", 3, PatientName="One", SeriesDescription="first")
    other = write_series(tmp_path / "other", 2, size=64, PatientName="Other", SeriesDescription="kept")
    app = open_window(tmp_path / "disc", other)
    write_series(tmp_path / "disc/1", 3, lesions=range(3), PatientName="Two", SeriesDescription="second")
    reopen(app, tmp_path / "disc")
    assert rows(app.tree) == [
        ("Other", [("Synthetic sample", ["kept"])]),
        ("Two", [("Synthetic sample", ["second"])]),
    ]
    assert (app.viewer.source.description, app.judge.feed.scored.outcome) == ("second", "pathological")


def test_another_patients_files_are_never_shown_under_the_name_that_is_open(open_window, tmp_path):
    app = open_window(write_series(tmp_path / "inbox", 3, PatientName="One"))
    write_series(tmp_path / "inbox", 3, lesions=range(3), PatientName="Two")
    app.press(Qt.Key.Key_Up)
    assert app.canvas.picture is None
    assert "has changed" in app.canvas.message
    app.until(lambda: app.judge.feed.scored)
    assert app.judge.feed.scored.outcome == "not-assessed"


def test_one_file_of_a_series_neither_replaces_it_nor_counts_beside_it(open_window, tmp_path):
    files = sorted(write_series(tmp_path / "study/t2", 4, size=64).iterdir())
    app = open_window(files[2])
    for path in (tmp_path / "study", files[0], files[3]):
        reopen(app, path)
        assert lengths(app) == [4]
        assert len(app.viewer.source.slices) == 4


def test_reopening_finds_what_has_arrived_or_been_repaired(open_window, tmp_path):
    whole, inbox = write_series(tmp_path / "whole", 4, size=64), tmp_path / "inbox"
    first, second, *_ = sorted(shutil.copytree(whole, inbox).iterdir())
    first.unlink()
    second.write_bytes(second.read_bytes()[:-99])
    app = open_window(inbox)
    assert (lengths(app), len(app.window.browser.skipped)) == ([2], 1)
    shutil.copytree(whole, inbox, dirs_exist_ok=True)
    reopen(app, inbox)
    assert (lengths(app), app.window.browser.skipped) == ([4], {})
    assert not app.window.browser.problem.isVisible()


def test_a_picture_stays_rotated_until_all_is_closed(open_window, tmp_path):
    def sizes():
        return [(one.rows, one.columns) for each in app.tree.all_series() for one in each.slices]

    for name in "ab":
        Image.linear_gradient("L").resize((60, 80)).save(tmp_path / f"{name}.png")
    app = open_window(tmp_path)
    app.press(Qt.Key.Key_BracketRight)
    app.settle()
    reopen(app, tmp_path / "b.png")
    assert sorted(sizes()) == [(60, 80), (80, 60)]
    app.window.browser.stack.setChecked(True)
    app.settle()
    assert sizes() == [(60, 80), (80, 60)]
    app.window.browser.close_all()
    reopen(app, tmp_path)
    assert sizes() == [(80, 60), (80, 60)]
