import re
import shutil

import pytest
from PySide6.QtCore import Qt

from benchmarks.inputs import write_pictures, write_series
from pbd_viewer.core.detection.assess import assess_image
from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.library import load_model
from pbd_viewer.core.models.card import Card
from pbd_viewer.core.samples import HEALTHY_PHANTOM, LESION_PHANTOM
from pbd_viewer.gui.review.card import CardDialog
from pbd_viewer.gui.review.verdict_feed import take_nearest
from tests.core.records.spots import cut_short

Key = Qt.Key


def test_the_samples_get_their_verdicts(open_window, qtbot):
    app = open_window()
    qtbot.mouseClick(app.window.wiring.welcome.built.samples_button, Qt.MouseButton.LeftButton)
    headlines = []
    for _ in range(3):
        app.settle()
        headlines.append(app.judge.panel.headline.words)
        app.press(Key.Key_Right)
    for words, headline in zip(("Pathological", "No finding", "Not assessed"), headlines, strict=True):
        assert words in headline
    assert app.review.explorer.wpt_panel.picture is not None


def test_a_lesions_size_is_never_split_over_two_lines(open_window):
    words = open_window(LESION_PHANTOM).judge.panel.reason.text().split(" ")
    assert re.fullmatch(r"\d+\s×\s\d+\smm\.", words[-1])


def test_one_key_visits_each_run_of_flagged_slices(open_window, patient_series):
    app = open_window(patient_series)
    app.press(Key.Key_N)
    assert app.index == 9
    assert app.canvas.findings[0].side == "patient's left"
    app.press(Key.Key_N)
    assert app.index in (1, 2)
    app.press(Key.Key_N, Qt.KeyboardModifier.ShiftModifier)
    assert app.index == 9


def test_the_readers_marks_are_drawn_along_the_slider_of_their_series_alone(open_window, patient_series):
    app = open_window(patient_series, HEALTHY_PHANTOM)
    app.tree.choose(next(each for each in app.tree.all_series() if len(each.slices) > 1))
    app.settle()
    slider = app.viewer.slider
    plain = slider.grab().toImage()
    app.press(Key.Key_A)
    app.press(Key.Key_M)
    assert slider.marks == [1, 2, app.index, 9]
    assert slider.grab().toImage() != plain
    app.tree.choose(next(each for each in app.tree.all_series() if len(each.slices) == 1))
    app.settle()
    assert slider.marks == []


def test_a_series_is_pending_until_its_last_slice_and_the_visible_one_goes_first(open_window, patient_series):
    app = open_window()
    seen = []
    app.judge.feed.changed.connect(
        lambda: seen.append((app.judge.panel.headline.words, app.judge.feed.slices[app.index] is not None))
    )
    app.window.opening.open([str(patient_series)])
    app.settle()
    assert set(seen) == {("Pending…", True)}
    assert "Pathological" in app.judge.panel.headline.words


def test_a_held_key_never_shows_one_images_verdict_beside_another(open_window, qtbot, tmp_path):
    folder = write_pictures(tmp_path / "many", 60, lesions=range(0, 60, 2))
    model = load_model()
    expected = {
        each.slices[0].path: assess_image(model, read_image(each.slices[0]), each)
        for each in open_paths([folder]).series
    }
    app = open_window(folder)
    checked = []

    def check():
        verdict = expected[app.viewer.frame.request.slice.path]
        assert app.canvas.findings in ((), verdict.findings)
        if (headline := app.judge.panel.headline.words) != "Pending…":
            assert verdict.verdict.words in headline
            checked.append(headline)

    app.canvas.painted.connect(check)
    for at in range(70):
        app.press(Key.Key_Down, settle=at % 10 == 0)
        qtbot.wait(at % 7 * 4)
        check() if app.viewer.frame else None
    app.settle()
    assert app.viewer.frame.request.slice.path.endswith("00060.png")
    assert len(checked) > 5


def test_a_file_that_changes_gets_a_new_verdict(open_window, tmp_path):
    folder = write_series(tmp_path / "t2", 3)
    app = open_window(folder)
    assert "No finding" in app.judge.panel.headline.words
    write_series(folder, 3, lesions=range(3))
    app.press(Key.Key_Home)
    assert "Pathological" in app.judge.panel.headline.words


def test_a_study_is_summed_up_with_what_was_not_looked_for(open_window, tmp_path):
    write_series(tmp_path / "a", 3)
    write_series(tmp_path / "b", 3, seed=1, Modality="CT")
    app = open_window(tmp_path)
    app.until(lambda: len(app.tree.badges) == 2)
    assert "1 of 2 series assessed" in app.judge.panel.study.text()
    assert "infarct" in app.judge.panel.study.text()


@pytest.mark.parametrize("from_worklist", [False, True])
def test_a_study_counts_its_unread_series_wherever_it_was_opened(open_window, tmp_path, from_worklist):
    write_series(tmp_path / "a", 3)
    write_series(tmp_path / "b", 3, seed=1, Modality="CT")
    cut_short(*write_series(tmp_path / "c", 3, seed=2).iterdir())
    app = open_window(*[tmp_path] * (not from_worklist))
    if from_worklist:
        write_series(tmp_path / "d", 1, seed=3, Modality="CT", PatientID="another")
        worklist = app.window.wiring.worklist.content()
        worklist.classify([tmp_path])
        app.settle()
        worklist.open_next()
    app.until(lambda: len(app.tree.badges) == 2)
    assert app.judge.panel.study.text().startswith("1 of 3 series assessed. The series that were not")
    assert (app.tree.series_count, app.viewer.source.modality) == (2, "MR")


def test_a_picture_has_no_study_but_still_names_what_was_not_looked_for(open_window, tmp_path):
    app = open_window(write_pictures(tmp_path / "pictures", 1))
    assert app.judge.panel.study.text() == "Acute infarct and haemorrhage were not looked for."


def test_a_copy_counts_once_in_its_study_but_other_pixels_under_its_uid_do_count(open_window, tmp_path):
    folder = write_series(tmp_path / "a", 3)
    app = open_window(folder, shutil.make_archive(tmp_path / "copy", "zip", folder))
    app.until(lambda: len(app.tree.badges) == 2)
    assert app.judge.panel.study.text().startswith("1 of 1 series assessed")
    uid = app.viewer.source.uid
    app.window.opening.open([str(write_series(tmp_path / "b", 3, seed=1, SeriesInstanceUID=uid))])
    app.until(lambda: len(app.tree.badges) == 3)
    assert app.judge.panel.study.text().startswith("2 of 2 series assessed")


def test_slices_are_scored_outwards_from_the_one_in_view():
    waiting = list(range(7))
    assert [take_nearest(waiting, to) for to in (2, 2, 2, 6, 6, 0, 0)] == [2, 3, 1, 6, 5, 0, 4]


def test_the_pushes_are_disowned_for_an_image_that_is_not_assessed(open_window, tmp_path):
    app = open_window(write_series(tmp_path, 1, Modality="CT"))
    caption = app.review.explorer.features_panel.caption
    assert caption.full_text.startswith("Not assessed")
    app.window.opening.open([str(LESION_PHANTOM)])
    app.settle()
    assert caption.full_text.startswith("Features of")


def test_the_papers_method_gives_its_opinion_and_can_become_the_main_one(open_window):
    app = open_window(LESION_PHANTOM)
    first = app.judge.panel.opinions.rows[0]
    app.until(lambda: first.verdict)
    assert first.entry.reference == "wpte-fsvm"
    opinion = first.verdict
    first.click()
    app.dialogs()[0].accept()
    app.settle()
    assert app.judge.feed.scored.slices == (opinion,)
    assert not app.canvas.findings
    app.close()
    assert open_window(HEALTHY_PHANTOM).judge.feed.card.name == "wpte-fsvm"


def test_a_foreign_model_file_is_refused_by_name(open_window, tmp_path):
    app = open_window(LESION_PHANTOM)
    app.window.wiring.menus.add_model(shutil.copy(LESION_PHANTOM, tmp_path / "odd.pbdmodel"))
    app.settle()
    assert "odd.pbdmodel: not a PBD Viewer model" in app.dialogs()[0].text()
    assert app.judge.model == "lesion-map"


def test_a_cards_text_stays_text(qtbot):
    markup = '<img src="x"><b>bold</b>'
    dialog = CardDialog(None, Card(markup, markup, "m", markup, markup, 0.5, (markup,)), main=True)
    assert dialog.text.toPlainText().count(markup) == 4


def test_typing_into_a_hidden_note_runs_no_command(open_window, qtbot):
    app = open_window(LESION_PHANTOM)
    note = app.review.reviews.note
    note.setFocus()
    qtbot.keyClicks(note, "seen")
    app.press(Key.Key_Escape)
    app.press(Key.Key_H)
    note.setFocus()
    qtbot.keyClicks(note, "had")
    app.settle()
    assert note.toPlainText() == ""
    assert (app.review.reviews.review.note, app.review.reviews.review.opinion) == ("seen", None)
    assert not app.viewer.tools.identity


def test_a_file_that_changes_after_being_drawn_is_drawn_again_for_its_verdict(open_window, tmp_path):
    app = open_window(write_pictures(tmp_path / "one", 1))
    healthy = app.viewer.frame.image
    write_pictures(tmp_path / "one", 1, lesions={0})
    app.judge.choose_model(app.judge.model)
    app.settle()
    assert "Pathological" in app.judge.panel.headline.words
    assert app.viewer.frame.image is not healthy
    assert app.canvas.findings


def test_a_slice_that_cannot_be_decoded_settles_on_not_assessed(open_window, tmp_path):
    picture = write_pictures(tmp_path / "one", 1) / "00001.png"
    picture.write_bytes(picture.read_bytes()[:2000])
    app = open_window(picture)
    assert app.viewer.frame.failure
    assert "Not assessed" in app.judge.panel.headline.words
