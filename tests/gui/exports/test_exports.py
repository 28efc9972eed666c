import json
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QDialog, QFileDialog, QLabel, QLineEdit, QWidget

from pbd_viewer.core.export import errands
from pbd_viewer.core.export.report.options import ReportOptions
from pbd_viewer.gui.dialogs import ask_file
from pbd_viewer.gui.exports import work
from pbd_viewer.gui.exports.exports import Exports
from pbd_viewer.gui.exports.printing import print_pages
from tests.core.images.builders import write_dicom
from tests.core.records.spots import scored_at, spot_detector, write_exam, write_picture  # noqa: F401


@pytest.fixture
def window(qtbot):
    made = QWidget()
    qtbot.addWidget(made)
    made.show()
    return made


@pytest.fixture
def exports(window, worker, tmp_path):
    made = Exports(worker, window, lambda series: [made.scored.verdict, None])
    made.set_subject(scored_at(write_exam(tmp_path / "exam", {2, 3}, BurnedInAnnotation="YES")), 5)
    return made


def dialog(window):
    (shown,) = [each for each in window.findChildren(QDialog) if each.isVisible()]
    return shown


def words(window):
    return " ".join(label.text() for label in dialog(window).findChildren(QLabel))


def click(window, text):
    next(
        each for each in dialog(window).findChildren(QAbstractButton) if each.text().startswith(text)
    ).click()


def choose(window, path):
    assert isinstance(dialog(window), QFileDialog)
    dialog(window).findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog(window).accept()


def test_only_what_can_be_done_is_offered(exports, tmp_path):
    exports.set_subject(scored_at(write_picture(tmp_path / "a.png")))
    assert [each for each in exports.actions() if not each.isEnabled()] == [exports.dicom]
    exports.set_subject(scored_at(write_dicom(tmp_path / "blank", np.zeros((8, 8), np.uint8))))
    assert [each for each in exports.actions() if not each.isEnabled()] == [exports.nifti]
    exports.set_subject(None)
    assert not any(each.isEnabled() for each in exports.actions())


def test_the_report_dialog_warns_of_burned_in_text_and_starts_without_identity(
    exports, window, tmp_path, settle, monkeypatch
):
    asked = []
    monkeypatch.setattr(work, "save_report", lambda *arguments: asked.append(arguments) or "")
    scored = exports.scored
    exports.report.trigger()
    assert "burned into its pixels" in words(window)
    assert not any(box.isChecked() for box in dialog(window).findChildren(QCheckBox))
    click(window, "Show and decompose")
    click(window, "Save")
    exports.set_subject(None)
    choose(window, tmp_path / "mine")
    settle()
    ((subject, path, overwrite, options),) = asked
    assert (subject.source, path, overwrite) == (scored.source, tmp_path / "mine.pdf", False)
    assert (options.identity, options.burned_in, options.slice) == (False, False, 5)


def test_a_table_replaces_a_file_only_after_asking(exports, window, tmp_path, settle):
    table = tmp_path / "t.json"
    table.write_text('"mine"')
    held = []
    for answer in ("Cancel", "Replace"):
        exports.table.trigger()
        click(window, "JSON")
        click(window, "Save")
        choose(window, tmp_path / "t")
        click(window, answer)
        settle()
        held.append(json.loads(table.read_text()))
    assert held[0] == "mine"
    assert held[1]["series"][0]["score"] == exports.scored.verdict.score


def test_an_export_of_one_series_says_that_its_study_has_more(exports, window, tmp_path, settle):
    (tmp_path / "out").mkdir()
    exports.dicom.trigger()
    click(window, "Choose folder")
    choose(window, tmp_path / "out")
    settle()
    assert (tmp_path / "out" / "report-sr.dcm").read_bytes().count(b"The study has 1 more series") == 1


def test_the_dicom_dialog_says_that_identity_is_kept_and_asks_before_replacing(
    exports, window, tmp_path, settle
):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "report-sr.dcm").write_text("mine")
    exports.dicom.trigger()
    assert "keep the patient's name" in words(window) and "burned into" in words(window)
    click(window, "Choose")
    choose(window, tmp_path / "out")
    settle()
    assert (tmp_path / "out" / "report-sr.dcm").read_text() == "mine"
    click(window, "Replace")
    settle()
    assert [path.read_bytes()[128:132] for path in (tmp_path / "out").iterdir()] == [b"DICM"] * 3


def test_a_failed_export_names_the_file_and_the_cause(exports, window, tmp_path, settle):
    exports.save_nifti(exports.scored, tmp_path / "exam" / "0" / "mask.nii")
    settle()
    assert "mask.nii: cannot be written" in words(window)


def test_printing_to_a_file_gives_the_pdf_with_its_text(exports, window, tmp_path, settle):
    exports.print.trigger()
    click(window, "Print")
    dialog(window).printer().setOutputFileName(str(tmp_path / "printed.pdf"))
    dialog(window).done(QDialog.DialogCode.Accepted)
    settle()
    assert b"/ToUnicode" in (tmp_path / "printed.pdf").read_bytes()


def test_a_printer_gets_both_pages(exports, tmp_path):
    printer = QPrinter()
    printer.setOutputFileName(str(tmp_path / "paper.pdf"))
    pages, _ = errands.send(partial(errands.pictures, ReportOptions()), exports.scored)
    print_pages([page[::4, ::4] for page in pages], printer)
    assert all(np.median(page) == 255 and page.min() < 50 for page in pages)
    assert (tmp_path / "paper.pdf").read_bytes().count(b"/Type /Page\n") == 2


def test_the_widgets_that_are_built_at_launch_import_nothing_heavy():
    modules = "pbd_viewer.gui.exports.exports, pbd_viewer.gui.reviews.panel"
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"], text=True
    )
    assert not {"numpy", "sqlite3", "matplotlib", "msgspec", "PySide6.QtPrintSupport"} & set(loaded.split())


@pytest.mark.parametrize(("typed", "saved"), [("table v1.2", "table v1.2.json"), ("a.JSON", "a.JSON")])
def test_the_kind_that_was_chosen_is_written_whatever_the_name(
    exports, window, tmp_path, settle, typed, saved
):
    exports.table.trigger()
    click(window, "JSON")
    click(window, "Save")
    choose(window, tmp_path / typed)
    settle()
    assert len(json.loads((tmp_path / saved).read_text())["series"]) == 1


@pytest.mark.parametrize("in_worklist", [False, True])
def test_no_export_replaces_any_open_image(open_window, tmp_path, in_worklist):
    other = [write_picture(tmp_path / f"{seed}.png", seed) for seed in range(2)][1]
    app, asked = open_window(tmp_path / "0.png" if in_worklist else tmp_path), []
    if in_worklist:
        app.window.wiring.worklist.content().classify([tmp_path])
        app.settle()
    ask_file(app.review, "Save", "figure.png", "PNG (*.png)", lambda *answer: asked.append(answer))
    choose(app.window, other)
    assert "never overwritten" in words(app.window)
    assert not asked
