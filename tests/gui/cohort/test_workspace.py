import multiprocessing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QMessageBox

from pbd_viewer.core.library import list_models, load_model
from pbd_viewer.gui.cohort.classes import ClassesDialog
from pbd_viewer.gui.cohort.workspace import CohortWorkspace
from tests.cohorts import head, save, write_folders

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def workspace(qtbot, worker):
    made = CohortWorkspace(worker)
    qtbot.addWidget(made)
    made.resize(1366, 690)
    made.show()
    return made


def test_training_shows_results_saves_the_model_and_opens_a_wrong_case(qtbot, workspace, settle, tmp_path):
    cohort = write_folders(tmp_path / "ward", 4, 2)
    mislabelled = save(head(77, lesion=True), cohort / "no" / "s0" / "odd.png")
    assert not workspace.train_button.isEnabled()
    workspace.open_cohort(cohort)
    settle()
    assert "Healthy: 9 images of 4 subjects" in workspace.found.toPlainText()

    workspace.methods.choose("pca-svm-rbf")
    with qtbot.waitSignal(workspace.model_saved, timeout=120_000) as saved:
        qtbot.mouseClick(workspace.train_button, LEFT)
    settle()
    assert saved.args == [list_models()[-1].reference]
    results = workspace.results
    assert results.table.item(0, 1).text().startswith("94.1")
    assert results.table.rowCount() == 4
    assert len(results.sheet.images) == 5

    first = results.wrong.visualRect(results.wrong.model().index(0)).center()
    with qtbot.waitSignal(workspace.case_requested) as opened:
        qtbot.mouseClick(results.wrong.viewport(), LEFT, pos=first)
    series, index = opened.args
    assert series.slices[index].path == str(mislabelled)

    assert results.wrong.model().index(0).data().startswith("odd.png\nFalse alarm")
    workspace.set_identity_shown(False)
    assert results.wrong.model().index(0).data().startswith("Case 1\n")
    assert "ward" not in workspace.found.toPlainText()
    assert "is saved" not in workspace.message.text()

    workspace.export_model(tmp_path / "out" / "copy.pbdmodel")
    workspace.save_results(tmp_path / "out")
    settle()
    assert load_model(tmp_path / "out" / "copy.pbdmodel").digest == load_model(*saved.args).digest
    assert (tmp_path / "out" / "methods.pdf").read_bytes().startswith(b"%PDF")
    (tmp_path / "out" / "methods.pdf").write_bytes(b"older")
    workspace.save_results(tmp_path / "out")
    next(each for each in workspace.findChild(QMessageBox).buttons() if each.text() == "Replace").click()
    settle()
    assert (tmp_path / "out" / "methods.pdf").read_bytes().startswith(b"%PDF")

    workspace.open_test_cohort(write_folders(tmp_path / "elsewhere", 2, 1))
    settle()
    assert not results.isVisible()


def test_unclear_classes_are_asked_for_and_a_refusal_is_shown(qtbot, workspace, settle, tmp_path):
    workspace.open_cohort(write_folders(tmp_path, 1, 1, names=("control", "arm 2")))
    settle()
    dialog = workspace.findChild(ClassesDialog)
    accept = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    assert not accept.isEnabled()
    assert not workspace.validate_button.isEnabled()
    dialog.boxes["arm 2"].setCurrentText("Pathological")
    qtbot.mouseClick(accept, LEFT)
    settle()
    qtbot.mouseClick(workspace.validate_button, LEFT)
    settle()
    assert "too few subjects" in workspace.message.text()
    assert workspace.focusWidget() is workspace.found
    assert workspace.validate_button.isEnabled()


def test_cancel_frees_the_workspace_at_once_and_ends_the_process(qtbot, workspace, settle, worker, tmp_path):
    workspace.open_cohort(write_folders(tmp_path, 3, 2))
    settle()
    workspace.form.repeats.setValue(100)
    workspace.validate()
    qtbot.waitUntil(lambda: workspace.progress.caption.text() == "Validating", timeout=120_000)
    qtbot.mouseClick(workspace.progress.cancel_button, LEFT)
    assert workspace.validate_button.isEnabled()
    worker.close()
    assert "pbd-cohort" not in [child.name for child in multiprocessing.active_children()]
    assert not workspace.results.isVisible()
