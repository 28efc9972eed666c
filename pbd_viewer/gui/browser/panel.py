"""Opens paths and lists what a scan finds, as it finds it."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QPlainTextEdit, QWidget

from pbd_viewer.core.detection.headers import place_in_line
from pbd_viewer.core.export.identity import series_title
from pbd_viewer.core.export.wording import count_of
from pbd_viewer.core.images.reopening import Turns, reopen
from pbd_viewer.core.images.series import Listing, Series, Skipped
from pbd_viewer.gui.browser.previews import Previews
from pbd_viewer.gui.browser.tree import SeriesTree
from pbd_viewer.gui.collector import set_aside
from pbd_viewer.gui.widgets import ProgressRow, button, column, label
from pbd_viewer.gui.worker import Job, Worker

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import SeriesVerdict

_BATCH = 250
_BATCH_S = 0.1
_MOST_SKIPPED_SHOWN = 1000


def _gives_way(shown: Series, found: Series) -> bool:
    """A picture among DICOM files is the disc's logo."""
    if shown.format == "picture":
        return found.format == "dicom"
    return (
        bool(found.study_key)
        and shown.study_key == found.study_key
        and place_in_line(found) < place_in_line(shown)
    )


class Browser(QWidget):
    chosen = Signal(object)
    """The `Series` to view; None once nothing is open."""
    grown = Signal(object)
    """A later form of a series that was listed before."""
    finished = Signal()
    """A scan has ended or was cancelled."""

    def __init__(self, worker: Worker, *, stack: bool) -> None:
        super().__init__()
        self.paths: list[str] = []
        self.skipped: dict[str, Skipped] = {}
        self._scan = worker.channel("scan")
        self._unfinished: list[str] = []
        self._added: dict[str, Series | Skipped] = {}
        self._turns = Turns()
        self._choose_next = False
        self._place = ""
        """The picture that was in view before its folder was read anew."""
        self._stand_in: Series | None = None
        """Shown only until the scan finds a series that comes before it."""
        self.tree = SeriesTree()
        self.tree.chosen.connect(self.stay)
        self.tree.chosen.connect(self.chosen)
        self.previews = Previews(worker, self.tree)
        self.progress = ProgressRow()
        self.progress.cancelled.connect(self.cancel)
        self.stack = QCheckBox("Folder as one series")
        self.stack.setChecked(stack)
        self.stack.setToolTip("Read each folder of pictures as one series, in natural name order")
        self.stack.toggled.connect(self._reopen)
        self.problem = label(role="caution", wrap=True)
        self.problem.setMinimumWidth(1)
        self.skipped_button = button("", self.show_skipped)
        self.setLayout(
            column(self.tree, column(self.problem, self.skipped_button, self.stack, margin=6), spacing=0)
        )
        self.setMinimumWidth(190)
        self._show_problems()

    @property
    def scanning(self) -> bool:
        return self._scan.busy

    @property
    def may_move(self) -> bool:
        return self._stand_in is not None

    def stay(self) -> None:
        """The user has turned to the series on screen, so no other takes its place."""
        self._stand_in = None

    def listing(self) -> Listing:
        return Listing(tuple(self.tree.all_series()), tuple(self.skipped.values()))

    def open(self, paths: Sequence[str]) -> None:
        """Add to what is open, and move to the first series found, or to a better one of its study."""
        listing = self.listing()
        standing, again = reopen(listing, self.paths, paths)
        self.paths += [path for path in paths if path not in self.paths]
        # The scan that this one replaces is taken up again afterwards.
        self._unfinished = list(dict.fromkeys([*paths, *again, *self._unfinished]))
        wanted, stack = list(self._unfinished), self.stack.isChecked()
        self.progress.start("Listing")
        self._scan.submit(
            lambda job: self._list(job, wanted, stack),
            lambda _: self._conclude(),
            on_error=lambda message: self._finish(),
            on_progress=self.progress.advance,
        )
        self.skipped = {each.path: each for each in standing.skipped}
        self._choose_next, self._stand_in = False, None
        if standing.series != listing.series:
            self._empty_tree()
            self._receive([*standing.series])
        self._choose_next = True

    def study_summary(self, series: Series) -> str:
        """Empty until there is a verdict to qualify."""
        tree, study = self.tree, self.tree.study_of(series)
        own = tree.badges.get(series.key)
        if not any(each.key in tree.badges for each in study) and (own is None or own.score is None):
            return ""
        from pbd_viewer.core.detection.study import summarise_study

        return summarise_study(self.study_verdicts(series))

    def findings_elsewhere(self, series: Series) -> str:
        """Names the pathological series of its study, beside a verdict that is not."""
        tree = self.tree
        flagged = [
            each
            for each in tree.study_of(series)
            if (badge := tree.badges.get(each.key)) and badge.verdict == "pathological"
        ]
        if not flagged or any(each.key == series.key for each in flagged):
            return ""
        titles = dict.fromkeys(series_title(each, identity=False) for each in flagged)
        return f"▲ Pathological in this study: {', '.join(titles)}."

    def study_verdicts(self, series: Series) -> list[SeriesVerdict | None]:
        from pbd_viewer.core.detection.study import Studies

        studies = Studies(self.skipped.values())
        for each in self.tree.study_of(series):
            studies.add(each, self.tree.badges.get(each.key), self.tree.fingerprint_of(each))
        return studies.verdicts(series)

    def add(self, series: Series, found_among: Listing | None = None) -> None:
        """List and view a series that was found elsewhere. The rest of its study comes with it."""
        study = found_among.study_of(series) if found_among else Listing((), ())
        listed = {each.key for each in self.tree.all_series()}
        others = [each for each in study.series if each.key not in listed and each.key != series.key]
        self._added |= {each.key: each for each in (series, *others) if each.key not in listed}
        self._added |= {each.path: each for each in study.skipped}
        self._choose_next = True
        self._receive([series])
        self.stay()
        self._receive([*others, *study.skipped])

    def replace(self, series: Series) -> None:
        """Take another form of a series that is listed."""
        self._turns.note(series)
        self._receive([series])

    def cancel(self) -> None:
        self._scan.cancel()
        self._finish()

    def close_all(self) -> None:
        self._scan.cancel()
        self.progress.hide()
        self.paths, self._unfinished, self.skipped = [], [], {}
        self._added, self._turns, self._stand_in = {}, Turns(), None
        self._empty_tree()

    def set_identity_shown(self, shown: bool) -> None:
        self.tree.set_identity_shown(shown)
        self._show_problems()

    def show_skipped(self) -> QDialog:
        listed = sorted(self.skipped.values(), key=lambda each: not each.failed)
        lines = [
            f"{each.path if self.tree.identity else f'File {number}'}\n    {each.reason}"
            for number, each in enumerate(listed[:_MOST_SKIPPED_SHOWN], 1)
        ]
        if more := len(listed) - len(lines):
            lines.append(f"and {more:,} more, which `pbd inspect` lists")
        text = QPlainTextEdit(readOnly=True)
        text.setPlainText("\n".join(lines))
        dialog = QDialog(self)
        dialog.setWindowTitle("Skipped files")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setLayout(column(text, margin=8))
        dialog.resize(760, 380)
        dialog.open()
        return dialog

    def _empty_tree(self) -> None:
        self.previews.stop()
        self.tree.empty()
        self._show_problems()
        self.chosen.emit(None)

    def _reopen(self) -> None:
        if paths := self.paths:
            current = self.tree.currentItem()
            place = self.tree.node(current).series.slices[0].path if current else ""
            added, turns = self._added, self._turns
            self.close_all()
            self._added, self._turns, self._place = added, turns, place
            self._receive([*added.values()])
            self.open(paths)

    def _list(self, job: Job, paths: list[str], stack: bool) -> None:
        from pbd_viewer.core.images.scan import scan

        batch: list[Series | Skipped] = []
        due = 0.0

        def send(*, now: bool = False) -> None:
            nonlocal batch, due
            if batch and (now or len(batch) >= _BATCH or time.monotonic() >= due):
                job.hand_over(self._receive, batch)
                batch, due = [], time.monotonic() + _BATCH_S

        def progress(done: int, total: int) -> None:
            job.progress(done, total)
            send()

        for found in scan(paths, stack=stack, progress=progress):
            batch.append(found)
            send()
        send(now=True)

    def _receive(self, batch: list[Series | Skipped]) -> None:
        for found in batch:
            if isinstance(found, Skipped):
                # A disc's own index is no news.
                if found.failed or found.path in self.paths or not found.path.upper().endswith("DICOMDIR"):
                    self.skipped[found.path] = found
                continue
            self.skipped.pop(found.slices[0].path, None)
            series = self._turns.restored(found)
            if self.tree.add(series):
                self.grown.emit(series)
            self._consider(series)
        self.previews.refresh()
        self._show_problems()
        if len(batch) >= _BATCH:
            set_aside()

    def _consider(self, found: Series) -> None:
        if self._place and self._place in (each.path for each in found.slices):
            self._place, self._choose_next = "", False
            self.tree.choose(found)
        elif self._choose_next:
            self._choose_next = False
            self.tree.choose(found)
            asked_for = found.slices[0].path in self.paths
            self._stand_in = found if found.study_key or not asked_for else None
        elif (shown := self._stand_in) and _gives_way(shown, found):
            self.tree.choose(found)
            self._stand_in = found

    def _conclude(self) -> None:
        current = self.tree.currentItem()
        if (dropped := self.tree.drop_incomplete()) and current and self.tree.node(current).series in dropped:
            self.chosen.emit(None)
        self._finish()

    def _finish(self) -> None:
        self._unfinished, self._place, self._stand_in = [], "", None
        self.progress.hide()
        self._show_problems()
        self.finished.emit()

    def _show_problems(self) -> None:
        # One cause is worth showing at once: that of the latest file which claimed to be an image.
        last = next(reversed(self.skipped.values()), None)
        failed = next((each for each in reversed(self.skipped.values()) if each.failed), None)
        shown = failed or (None if self.tree.series_count or self.scanning else last)
        if shown:
            name = shown.path.replace("\\", "/").rpartition("/")[2] if self.tree.identity else "Not opened"
            self.problem.setText(f"{name}: {shown.reason}")
        self.problem.setVisible(shown is not None)
        self.skipped_button.setText(f"{count_of(len(self.skipped), 'file')} skipped…")
        self.skipped_button.setVisible(bool(self.skipped))
