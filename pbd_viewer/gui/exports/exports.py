"""The File menu's exports of the series on screen."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QWidget

from pbd_viewer.core.export.identity import BURNED_IN, DICOM_KEEPS_IDENTITY
from pbd_viewer.core.export.report.options import ReportOptions
from pbd_viewer.core.images.series import Series
from pbd_viewer.gui.actions import action
from pbd_viewer.gui.dialogs import ask_file, ask_folder, confirm, explain
from pbd_viewer.gui.exports import work
from pbd_viewer.gui.exports.tables import ask_table
from pbd_viewer.gui.widgets import label, tell
from pbd_viewer.gui.worker import Worker

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import SeriesVerdict
    from pbd_viewer.core.records.scoring import ScoredSeries

_DEFAULTS = ReportOptions()


def _has_mask(scored: ScoredSeries | None) -> bool:
    if scored is None:
        return False
    from pbd_viewer.core.export.stored_masks import mask_objection

    return not mask_objection(scored)


class Exports(QObject):
    """Each export is of the series for which it was asked, whatever is on screen by the time it runs."""

    status = Signal(str)

    def __init__(
        self,
        worker: Worker,
        parent: QWidget,
        study_verdicts: Callable[[Series], Sequence[SeriesVerdict | None]],
    ) -> None:
        super().__init__(parent)
        self._study_verdicts = study_verdicts
        self._window = parent
        self._channel = worker.channel("exports")
        self.scored: ScoredSeries | None = None
        self._index = 0
        self.report = self._declare("Sa&ve report…", self._ask_report, "Ctrl+S")
        self.print = self._declare("&Print report…", self._ask_print, "Ctrl+P")
        self.table = self._declare("Export &table…", self._ask_table)
        self.dicom = self._declare("Export &DICOM objects…", self._ask_dicom)
        self.nifti = self._declare("Export mask as &NIfTI…", self._ask_nifti)
        self.set_subject(None)

    def actions(self) -> list[QAction]:
        return [self.report, self.print, self.table, self.dicom, self.nifti]

    def set_subject(self, scored: ScoredSeries | None, index: int = 0) -> None:
        self.scored, self._index = scored, index
        possible = {self.dicom: scored and scored.source.format == "dicom", self.nifti: _has_mask(scored)}
        for each in self.actions():
            each.setEnabled(bool(scored and scored.readable and possible.get(each, True)))

    def save_report(
        self, scored: ScoredSeries, path: Path, overwrite: bool = False, options: ReportOptions = _DEFAULTS
    ) -> None:
        self._run("Writing the report…", lambda: work.save_report(scored, path, overwrite, options))

    def print_report(self, scored: ScoredSeries, printer: Any, options: ReportOptions = _DEFAULTS) -> None:
        self._run("Printing…", lambda: work.print_report(scored, printer, options))

    def save_table(
        self, scored: ScoredSeries, path: Path, overwrite: bool = False, per_slice: bool = True
    ) -> None:
        self._run("Writing the table…", lambda: work.save_table(scored, path, overwrite, per_slice))

    def save_nifti(self, scored: ScoredSeries, path: Path, overwrite: bool = False) -> None:
        self._run("Writing the mask…", lambda: work.save_nifti(scored, path, overwrite))

    def save_dicom(self, scored: ScoredSeries, folder: Path, overwrite: bool = False) -> None:
        def done(message: str | None) -> None:
            self.status.emit(message or "")
            if message is None:
                question = f"{folder} holds DICOM objects from an earlier export. Replace them?"
                confirm(
                    self._window, "Export", question, "Replace", lambda: self.save_dicom(scored, folder, True)
                )

        self._run("Writing DICOM objects…", lambda: work.save_dicom(scored, folder, overwrite), done)

    def _declare(self, text: str, ask: Callable[[ScoredSeries], object], *keys: str) -> QAction:
        return action(
            self,
            text,
            lambda: self.scored and ask(self.scored.among(self._study_verdicts(self.scored.source))),
            *keys,
        )

    def _run(self, doing: str, write: Callable[[], Any], done: Callable[[Any], object] | None = None) -> None:
        def failed(message: str) -> None:
            self.status.emit("")
            tell(self._window, "Export", message)

        self.status.emit(doing)
        self._channel.enqueue(lambda job: write(), done or self.status.emit, on_error=failed)

    def _ask_options(
        self, scored: ScoredSeries, title: str, verb: str, then: Callable[[ReportOptions], object]
    ) -> None:
        index = self._index
        identity = QCheckBox("Show the patient's name, ID and birth date")
        featured = QCheckBox(f"Show and decompose the slice on screen ({index + 1})")
        burned_in = QCheckBox("Show the pictures all the same")
        identity.toggled.connect(burned_in.setChecked)
        identity.toggled.connect(burned_in.setDisabled)
        contents = "The verdict, key slices, your view, the decompositions and the model's record."
        parts = [label(contents, "muted", wrap=True), identity]
        if index != scored.key_slice and not scored.slices[index].unreadable:
            parts.append(featured)
        if scored.source.burned_in_text:
            parts += [
                label(f"{BURNED_IN} The report leaves the pictures out.", "caution", wrap=True),
                burned_in,
            ]

        def go_on() -> None:
            then(
                ReportOptions(
                    identity.isChecked(), burned_in.isChecked(), index if featured.isChecked() else None
                )
            )

        explain(self._window, title, parts, verb, go_on)

    def _ask_report(self, scored: ScoredSeries) -> None:
        def where(options: ReportOptions) -> None:
            name = f"report-{scored.fingerprint[:8]}.pdf"
            ask_file(
                self._window,
                "Save report",
                name,
                "PDF (*.pdf)",
                partial(self.save_report, scored, options=options),
            )

        self._ask_options(scored, "Save report", "Save…", where)

    def _ask_print(self, scored: ScoredSeries) -> None:
        def which_printer(options: ReportOptions) -> None:
            from pbd_viewer.gui.exports.printing import ask_printer

            ask_printer(self._window, lambda printer: self.print_report(scored, printer, options))

        self._ask_options(scored, "Print report", "Print…", which_printer)

    def _ask_table(self, scored: ScoredSeries) -> None:
        ask_table(self._window, scored.fingerprint[:8], partial(self.save_table, scored))

    def _ask_nifti(self, scored: ScoredSeries) -> None:
        name, kinds = f"mask-{scored.fingerprint[:8]}.nii.gz", "NIfTI (*.nii.gz *.nii)"
        ask_file(self._window, "Export mask", name, kinds, partial(self.save_nifti, scored))

    def _ask_dicom(self, scored: ScoredSeries) -> None:
        title = "Export DICOM objects"
        contents = (
            f"A structured report{', a segmentation' * _has_mask(scored)} and a secondary capture, in the "
            "source's study and marked as research output."
        )
        cautions = [DICOM_KEEPS_IDENTITY, *[BURNED_IN] * scored.source.burned_in_text]
        parts = [
            label(contents, "muted", wrap=True),
            *(label(text, "caution", wrap=True) for text in cautions),
        ]

        def where() -> None:
            ask_folder(self._window, title, lambda folder: self.save_dicom(scored, folder))

        explain(self._window, title, parts, "Choose folder…", where)
