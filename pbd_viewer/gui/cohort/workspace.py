"""Wires the cohort, the choices and the results to the jobs that run in another process."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from pbd_viewer.core.images.series import Slice
from pbd_viewer.core.validation import jobs
from pbd_viewer.core.validation.jobs import Outcome, Request, Survey
from pbd_viewer.core.validation.labels import Meaning
from pbd_viewer.core.validation.results import RESULTS, Palette
from pbd_viewer.gui import theme
from pbd_viewer.gui.cohort.choices import MethodList, PlanForm
from pbd_viewer.gui.cohort.classes import ClassesDialog
from pbd_viewer.gui.cohort.found import FoundView
from pbd_viewer.gui.cohort.results import ResultsView
from pbd_viewer.gui.dialogs import ask_existing, ask_file, ask_folder, confirm
from pbd_viewer.gui.widgets import Page, ProgressRow, button, column, holding, label, row, tooltip
from pbd_viewer.gui.worker import Job, Worker

if TYPE_CHECKING:
    from pbd_viewer.core.library import ModelEntry

_PALETTE = Palette(theme.BASE, theme.TEXT, theme.MUTED, theme.ACCENT)
_INTRODUCTION = (
    "Open a folder with a subfolder for each class, such as healthy and tumour, and inside them one for each "
    "subject if you can. Or open a manifest: a CSV file with the columns path and label and, if known, "
    "subject and site.\n\nValidate compares the ticked methods on the same folds, beside three controls. "
    "Train also saves a model, which you can then choose in Review."
)


class CohortWorkspace(Page):
    case_requested = Signal(object, int)
    """A wrong case: its `Series` as stored, and its index among the slices that get a verdict."""
    model_saved = Signal(str)
    """The reference of a model that has joined the library."""

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._work, self._saving = worker.channel("cohort"), worker.channel("cohort-saving")
        self._opening = worker.channel("cohort-case")
        self._request, self._survey = Request(""), Survey("", {}, None)
        self._outcome = Outcome((), ())
        self._message, self._identity = "", True
        self.found = FoundView()
        self.methods, self.form, self.progress = MethodList(), PlanForm(), ProgressRow()
        self.classes_button = button("Classes…", self._ask_classes)
        self.test_buttons = holding(row(label("Test cohort"), *self._openers(self.open_test_cohort)))
        self.validate_button = button("Validate", self.validate, primary=True)
        self.train_button = button("Train", self.train)
        self.train_button.setToolTip(tooltip("Validate one method, then train it on the whole cohort."))
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.export_button = button("Save a copy of the model…", self._ask_model_file)
        self.results = ResultsView(worker)
        self.introduction = _introduction()
        self._lay_out()
        self.methods.itemChanged.connect(self._enable)
        self.form.split_changed.connect(self._enable)
        self.progress.cancelled.connect(self.cancel)
        self.results.wrong.chosen.connect(self._open_case)
        self.results.save_requested.connect(lambda: ask_folder(self, "Save results in", self.save_results))
        self._show_outcome(self._outcome)
        self._say("")

    def open_cohort(self, path: str | Path) -> None:
        self._show_outcome(Outcome((), ()))
        self._look_at(Request(str(path)))

    def open_test_cohort(self, path: str | Path) -> None:
        self.form.choose_split("test")
        self._look_at(replace(self._request, test=str(path)))

    def set_meanings(self, meanings: Mapping[str, Meaning]) -> None:
        self._show_outcome(Outcome((), ()))
        self._look_at(replace(self._request, meanings={**self._request.meanings, **meanings}))

    def set_identity_shown(self, shown: bool) -> None:
        self.found.set_identity_shown(shown)
        self.results.wrong.set_identity_shown(shown)
        self._identity = shown
        self._show_message()

    def validate(self) -> None:
        if self.validate_button.isEnabled():
            self._run(partial(jobs.validation_job, self._chosen(), _PALETTE), self._show_outcome)

    def train(self) -> None:
        if self.train_button.isEnabled():
            self._run(partial(jobs.training_job, self._chosen(), _PALETTE), self._keep_model)

    def cancel(self) -> None:
        self._work.cancel()
        self._say("Cancelled.")

    def save_results(self, folder: Path, overwrite: bool = False) -> None:
        if not overwrite and os.path.lexists(folder / RESULTS):
            question = f"{folder} holds earlier results. Replace them?"
            confirm(self, "Save results", question, "Replace", lambda: self.save_results(folder, True))
        elif self._outcome.validations and not self._work.busy:
            work = partial(jobs.saving_job, self._outcome.validations, folder, overwrite)
            self._run(work, lambda count: self._say(f"Saved {count} files in {folder}."))

    def export_model(self, path: Path, overwrite: bool = False) -> None:
        from pbd_viewer.core.models.file import write_model_file

        if model_file := self._outcome.model_file:
            self._saving.enqueue(
                lambda job: write_model_file(model_file, path, overwrite=overwrite),
                lambda _: self._say(f"Saved {path}."),
                on_error=self._fail,
            )

    def _lay_out(self) -> None:
        self.first, manifest = self._openers(self.open_cohort)
        side = column(
            label("COHORT", "heading"),
            row(self.first, manifest, self.classes_button),
            self.found,
            label("METHODS", "heading"),
            self.methods,
            label("VALIDATION", "heading"),
            self.form,
            self.test_buttons,
            row(self.validate_button, self.train_button),
        )
        side.setStretchFactor(self.found, 2)
        side.setStretchFactor(self.methods, 3)
        panel = holding(side)
        panel.setFixedWidth(340)
        news = row(self.message, self.export_button)
        news.setStretch(0, 1)
        main = column(self.progress, news, self.introduction, self.results)
        for filling in (self.introduction, self.results):
            main.setStretchFactor(filling, 1)
        self.setLayout(row(panel, main, margin=10, spacing=14))

    def _openers(self, then: Callable[[Path], object]) -> list[QWidget]:
        def ask_manifest() -> None:
            kinds = "Manifests (*.csv *.tsv *.txt);;All files (*)"
            ask_existing(self, "Open a manifest", kinds, lambda path: then(Path(path)))

        return [
            button("Folder…", lambda: ask_folder(self, "Open a cohort", then)),
            button("Manifest…", ask_manifest),
        ]

    def _chosen(self) -> Request:
        plan = self.form.plan()
        test = self._request.test if plan.split == "test" else ""
        return replace(self._request, test=test, methods=self.methods.chosen(), plan=plan)

    def _run[T](self, work: Callable[[Any], T], on_done: Callable[[T], object]) -> None:
        def apart(job: Job) -> T:
            from pbd_viewer.core.apart import run_apart

            return run_apart(work, job.progress, partial(job.post, self.progress.start))

        def finish(result: T) -> None:
            self._say("")
            on_done(result)

        self._work.submit(apart, finish, on_error=self._fail, on_progress=self.progress.advance)
        self._say("")
        self.progress.start("Starting")

    def _look_at(self, request: Request) -> None:
        """A test cohort that cannot be read must not take the place of a good one, nor close the cohort."""
        if request.cohort != self._request.cohort or not request.test:
            self._request, self._survey = request, Survey("", {}, None)
            self.found.show_survey(self._survey)
        self._run(partial(jobs.survey_job, request), partial(self._show_survey, request))

    def _show_survey(self, request: Request, survey: Survey) -> None:
        if request.test != self._request.test:
            self._show_outcome(Outcome((), ()))
        self._request, self._survey = request, survey
        self._enable()
        self.found.show_survey(survey, request.test)
        if survey.census is None:
            self._ask_classes()

    def _open_case(self, case: Slice) -> None:
        self._opening.submit(
            lambda job: jobs.locate_case(case, job.progress),
            lambda found: self.case_requested.emit(*found),
            on_error=self._fail,
        )

    def _ask_classes(self) -> None:
        dialog = ClassesDialog(self, self._survey.meanings)
        dialog.accepted.connect(lambda: self.set_meanings(dialog.meanings()))
        dialog.open()

    def _ask_model_file(self) -> None:
        ask_file(
            self, "Save the model", "model.pbdmodel", "PBD Viewer models (*.pbdmodel)", self.export_model
        )

    def _show_outcome(self, outcome: Outcome) -> None:
        self._outcome = outcome
        if outcome.validations:
            self.results.show_outcome(outcome)
        self.results.setVisible(bool(outcome.validations))
        self.introduction.setVisible(not outcome.validations)

    def _keep_model(self, outcome: Outcome) -> None:
        self._show_outcome(outcome)
        model_file = outcome.model_file
        assert model_file

        def keep(job: Job) -> ModelEntry:
            from pbd_viewer.core.library import keep_model

            return keep_model(model_file, model_file.card.name)

        def kept(entry: ModelEntry) -> None:
            self._say(f"{entry.card.title} is saved, and can be chosen in Review. {entry.card.record}")
            self.model_saved.emit(entry.reference)

        self._saving.enqueue(keep, kept, on_error=self._fail)

    def _fail(self, message: str) -> None:
        self._say(message, theme.PATHOLOGICAL)

    def _say(self, message: str, colour: str = theme.TEXT) -> None:
        self._message = message
        self._show_message()
        self.message.setStyleSheet(f"color: {colour}")
        self.message.setVisible(bool(message))
        self.export_button.setVisible(bool(message) and self._outcome.model_file is not None)
        self.progress.setVisible(self._work.busy)
        self._enable()

    def _show_message(self) -> None:
        """A message may name a file or the cohort."""
        hidden = self._message and not self._identity
        self.message.setText("There is a message. Show identity (H) to read it." if hidden else self._message)

    def _enable(self) -> None:
        separate, count = self.form.plan().split == "test", len(self.methods.chosen())
        ready = (
            self._survey.census is not None
            and not self._work.busy
            and (not separate or bool(self._request.test))
        )
        # Qt would send the focus of a button that is disabled on to Cancel, and then out of the workspace.
        if not ready and self.focusWidget() in (self.validate_button, self.train_button):
            self.found.setFocus()
        self.validate_button.setEnabled(ready and count > 0)
        self.train_button.setEnabled(ready and count == 1)
        self.classes_button.setEnabled(bool(self._survey.meanings))
        self.test_buttons.setVisible(separate)
        self.test_buttons.setEnabled(bool(self._request.cohort))


def _introduction() -> QWidget:
    words = label(_INTRODUCTION, "muted", wrap=True)
    block = holding(column(label("Train and validate on your own images", "title"), words, spacing=12))
    block.setFixedWidth(500)
    return holding(column(None, row(None, block, None), None))
