import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from pbd_viewer.core.records.reviewing import review_of
from pbd_viewer.core.records.reviews import Opinion
from pbd_viewer.core.records.store import ReviewStore
from pbd_viewer.gui.reviews.panel import ReviewPanel
from tests.core.records.spots import scored_at, spot_detector, write_exam  # noqa: F401


@pytest.fixture
def exams(tmp_path):
    return [scored_at(write_exam(tmp_path / str(seed), {2, 3}, seed)) for seed in range(2)]


@pytest.fixture
def panel(qtbot, worker, exams, settle):
    made = ReviewPanel(worker)
    qtbot.addWidget(made)
    made.show()
    made.activateWindow()
    qtbot.waitUntil(made.isActiveWindow)
    made.set_subject(exams[0], 0)
    settle()
    made.buttons[Opinion.AGREE].setFocus()
    return made


@pytest.fixture
def press(qtbot, panel, settle):
    def click(key, modifier=Qt.KeyboardModifier.NoModifier):
        qtbot.keyClick(panel, key, modifier)
        settle()
        return [opinion for opinion, button in panel.buttons.items() if button.isChecked()]

    return click


def test_one_key_gives_a_view_and_undo_takes_it_back(press, exams):
    assert [press(key) for key in "adu"] == [[Opinion.AGREE], [Opinion.DISAGREE], [Opinion.UNSURE]]
    assert press("z", Qt.KeyboardModifier.ControlModifier) == [Opinion.DISAGREE]
    assert review_of(exams[0]).opinion is Opinion.DISAGREE


def test_a_view_and_a_note_stay_with_their_series_when_the_reader_hurries_on(panel, exams, qtbot, settle):
    panel.give(Opinion.AGREE)
    panel.note.setFocus()
    qtbot.keyClicks(panel.note, "a dural mass")
    panel.set_subject(exams[1], 0)
    settle()
    assert (panel.note.toPlainText(), panel.buttons[Opinion.AGREE].isChecked()) == ("", False)
    assert review_of(exams[1]) is None
    panel.set_subject(exams[0], 0)
    settle()
    assert (panel.note.toPlainText(), panel.buttons[Opinion.AGREE].isChecked()) == ("a dural mass", True)


def test_closing_at_once_loses_no_letter(panel, exams, qtbot, worker):
    qtbot.keyClicks(panel.note, "last words")
    worker.close()
    assert review_of(exams[0]).note == "last words"


def test_keys_do_nothing_without_a_verdict_or_out_of_sight(panel, exams, settle):
    panel.setEnabled(False)
    panel.actions()[0].trigger()
    panel.setEnabled(True)
    panel.set_subject(None)
    panel.actions()[0].trigger()
    settle()
    assert ReviewStore().all() == []


def test_slices_are_marked_only_in_a_series_taken_to_be_pathological(panel, press, exams):
    press("d")
    assert not panel.mark.isEnabled()
    height = panel.sizeHint().height()
    press("a")
    assert panel.sizeHint().height() == height
    press("m")
    shown = []
    for index in range(4):
        panel.set_subject(exams[0], index)
        shown.append(panel.mark.isChecked())
    assert shown == [True, False, True, True]


def test_a_failed_save_is_shown_as_failed_and_the_text_is_kept(panel, press, exams, qtbot, settle):
    ReviewStore().path.mkdir()
    assert press("a") == []
    qtbot.keyClicks(panel.note, "kept")
    settle()
    assert panel.error.isVisible() and "cannot be saved" in panel.error.text()
    ReviewStore().path.rmdir()
    for exam in (exams[1], exams[0]):
        panel.set_subject(exam, 0)
    settle()
    assert panel.note.toPlainText() == "kept"
    panel.give(Opinion.AGREE)
    settle()
    assert (review_of(exams[0]).note, panel.error.isVisible()) == ("kept", False)


def test_the_note_is_hidden_with_the_identity(panel, qtbot, settle, exams):
    qtbot.keyClicks(panel.note, "Mr Quillfeather")
    settle()
    panel.set_identity_shown(False)
    assert (panel.note.toPlainText(), review_of(exams[0]).note) == ("", "Mr Quillfeather")


def test_stored_reviews_never_reopen_with_what_has_since_been_hidden(panel, qtbot, settle):
    qtbot.keyClicks(panel.note, "Mr Quillfeather")
    settle()
    stored = panel.show_stored()
    settle()
    note = stored.table.model().index(0, 5)
    assert note.data() == "Mr Quillfeather"
    stored.reject()
    panel.set_identity_shown(False)
    panel.show_stored()
    assert note.data() == ""


def test_stored_reviews_show_agreement_export_and_are_deleted_after_asking(panel, exams, settle, tmp_path):
    for exam, opinion in zip(exams, (Opinion.AGREE, Opinion.DISAGREE), strict=True):
        panel.set_subject(exam, 0)
        panel.give(opinion)
    settle()
    stored = panel.show_stored()
    stored.export_cohort(tmp_path / "cohort.csv")
    settle()
    assert "on 1 of 2 (50 %)" in stored.agreement.text()
    assert "2 pathological slices and 6 with no finding" in stored.message.text()
    stored.table.selectRow(0)
    stored.delete_button.click()
    assert len(ReviewStore().all()) == 2
    next(each for each in stored.findChild(QMessageBox).buttons() if each.text() == "Delete").click()
    settle()
    assert [review.opinion for review in stored.table.rows] == [Opinion.AGREE]
    assert not panel.buttons[Opinion.DISAGREE].isChecked()
