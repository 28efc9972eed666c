"""The Worklist: a row for each series under a folder, the most suspicious first."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from pbd_viewer.core.export.identity import series_title
from pbd_viewer.core.export.wording import date_words, joined, patient_name, percent
from pbd_viewer.core.images.series import Listing
from pbd_viewer.core.records.worklist import Arrangement, Entry, Reviews, arrange
from pbd_viewer.gui import theme
from pbd_viewer.gui.actions import action
from pbd_viewer.gui.dialogs import ask_folder
from pbd_viewer.gui.exports.tables import ask_table
from pbd_viewer.gui.widgets import Page, ProgressRow, button, column, holding, label, row, say, splitter
from pbd_viewer.gui.worker import Job, Worker
from pbd_viewer.gui.worklist.filters import Filters
from pbd_viewer.gui.worklist.run import Run
from pbd_viewer.gui.worklist.table import Column, RowTable

_INTRODUCTION = (
    "Classify everything under a folder while you go on viewing. Each series gets a row, the most "
    "suspicious first, and a click opens its worst slice. Verdicts are kept, so a run that was stopped goes "
    "on from there."
)


class WorklistWorkspace(Page):
    open_requested = Signal(object, int)
    """A series as it is stored, and the index of a slice of `for_verdict(series)`."""

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._paths: tuple[str, ...] = ()
        self._model: str | None = None
        self._stack = False
        self._identity = True
        self._reviews: Reviews = {}
        self._arranging = worker.channel("worklist-order")
        self._reading = worker.channel("worklist-reviews")
        self._exporting = worker.channel("worklist-export")
        self.run = Run(worker, self)
        self.run.grew.connect(self._rearrange)
        self.run.advanced.connect(self._show_progress)
        self.run.ended.connect(lambda error: self._rest(error, "error"))

        self.filters = Filters()
        self.filters.changed.connect(self._rearrange)
        self._build_tables()
        self.summary = label()
        self.status = label(role="muted", wrap=True)
        self.progress = ProgressRow()
        self.progress.cancelled.connect(self.cancel)
        self.pause_button = button("Pause", lambda: self.set_paused(not self.run.paused))
        self.pause_button.setStyleSheet(self.progress.cancel_button.styleSheet())
        self.again_button = button("Run again", lambda: self.classify(self._paths))
        self.export_button = button("Export table…", lambda: ask_table(self, "worklist", self.export_table))
        self._pages = QStackedWidget()
        self._pages.addWidget(self._introduction())
        self._pages.addWidget(self._results())
        self.setLayout(column(self._pages))
        self._next = action(
            self, "Next in &worklist", self.open_next, "J", tip="Open the next unreviewed row"
        )
        self._next.setEnabled(False)
        self.addAction(self._next)

    def classify(self, paths: Sequence[str | Path]) -> None:
        self._paths = tuple(map(str, paths))
        self._exporting.cancel()
        self.run.start(self._paths, self._model, stack=self._stack)
        self._pages.setCurrentIndex(1)
        self.first = self.ranked
        if self.isVisible():
            self.setFocus()
        self._arranging.cancel()
        self._show(arrange((), self._reviews, self.filters.query))
        self._work_begins("Reading headers")
        self.refresh_reviews()

    def set_model(self, reference: str) -> None:
        """Rows never outlive their model: a list on screen is scored again."""
        changed, self._model = reference != self._model, reference
        if changed and self._paths:
            self.classify(self._paths)

    def set_stack(self, stack: bool) -> None:
        changed, self._stack = stack != self._stack, stack
        if changed and self._paths:
            self.classify(self._paths)

    def set_identity_shown(self, shown: bool) -> None:
        self._identity = shown
        self.filters.search.set_identity_shown(shown)
        for table in (self.ranked, self.set_apart):
            table.refresh()

    def set_paused(self, paused: bool) -> None:
        self.run.set_paused(paused)
        self.pause_button.setText("Resume" if paused else "Pause")
        self.progress.caption.setText("Paused" if paused else "Resuming")

    def cancel(self) -> None:
        stopped = self.run.active
        self.run.cancel()
        self._exporting.cancel()
        self._rest(
            "Stopped, so the list is incomplete. Run again goes on from here." if stopped else "", "caution"
        )

    def refresh_reviews(self) -> None:
        def read(job: Job) -> Reviews:
            from pbd_viewer.core.records.store import ReviewStore

            return {review.fingerprint: review for review in ReviewStore().all(slices=False)}

        def show(reviews: Reviews) -> None:
            self._reviews = reviews
            self._rearrange()

        if self._paths:
            self._reading.submit(read, show, on_error=lambda error: self._say(error, "error"))

    def open_next(self) -> None:
        """Open the first unreviewed series after the selected one; those set apart follow the ranked."""
        tables = (self.ranked, self.set_apart)
        for table in tables[1 if self.set_apart.selected else 0 :]:
            for number in range(table.currentIndex().row() + 1 if table.selected else 0, len(table.rows)):
                entry = table.rows[number]
                if entry.series and not entry.opinion(self._reviews):
                    table.selectRow(number)
                    self._open(entry)
                    return

    def export_table(self, path: Path, overwrite: bool = False, per_slice: bool = False) -> None:
        """The rows on screen, in their order. Their slices' verdicts come from the cache."""
        entries, reference = [*self.ranked.rows, *self.set_apart.rows], self._model

        def write(job: Job) -> None:
            from pbd_viewer.core.export.tables import write_table
            from pbd_viewer.core.library import load_model
            from pbd_viewer.core.records.scoring import score_all

            model = load_model(reference) if reference else load_model()
            series = tuple(entry.series for entry in entries if entry.series)
            inputs = Listing(series, tuple(file for entry in entries for file in entry.unread))
            results = score_all(model, series, job.progress, threads=1)
            write_table(results, path, inputs, per_slice=per_slice, overwrite=overwrite)

        self._work_begins("Writing the table")
        self._exporting.submit(
            write,
            lambda _: self._rest(f"Saved {path.name}.", "muted"),
            on_error=lambda error: self._rest(error, "error"),
            on_progress=self.progress.advance,
        )

    def _build_tables(self) -> None:
        verdict = Column("Verdict", 120, _verdict_text, lambda entry: theme.VERDICT_COLOURS[entry.verdict])
        self._orders = (
            "score",
            "score",
            "opinion",
            "patient",
            "date",
            "description",
            "slices",
            "reason",
            "location",
        )
        columns = [
            verdict,
            Column("Score", 68, lambda entry: percent(entry.score)),
            Column("Your view", 84, self._opinion_text),
            Column("Patient", 140, self._patient_text),
            Column("Date", 88, lambda entry: date_words(entry.date) if self._identity else ""),
            Column("Series", 170, self._series_text),
            Column("Slices", 62, lambda entry: str(entry.slices or "")),
            Column(
                "Reason",
                0,
                lambda entry: entry.reason,
                lambda entry: theme.CAUTION if entry.qualified else theme.TEXT,
            ),
            Column("Location", 190, self._location_text, lambda entry: theme.MUTED),
        ]
        self.ranked = RowTable("Assessed series", columns)
        self.set_apart = RowTable("Series that were not assessed", columns)
        header = self.ranked.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.sectionClicked.connect(lambda number: self.filters.order_by(self._orders[number], toggle=True))
        header.sectionResized.connect(lambda number, _, size: self.set_apart.setColumnWidth(number, size))
        self.set_apart.horizontalHeader().hide()
        for table in (self.ranked, self.set_apart):
            table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
            table.chosen.connect(self._open)

    def _introduction(self) -> QWidget:
        text = label(_INTRODUCTION, "muted", wrap=True)
        text.setFixedWidth(440)
        self.first = start = button("Classify a folder…", self._ask_folder, primary=True)
        return holding(
            row(
                None, column(None, label("Worklist", "title"), text, row(start, None), None, spacing=12), None
            )
        )

    def _results(self) -> QWidget:
        self._apart_heading = label(role="caution")
        self._apart = holding(column(self._apart_heading, self.set_apart))
        tables = splitter(Qt.Orientation.Vertical, (self.ranked, 3000, 1), (self._apart, 1000, 1))
        tables.setHandleWidth(10)
        start = button("Classify a folder…", self._ask_folder, primary=True)
        top = row(
            start, self.again_button, self.export_button, self.progress, self.pause_button, None, self.summary
        )
        page = column(top, self.filters, self.status, tables, margin=10, spacing=8)
        page.setStretchFactor(tables, 1)
        return holding(page)

    def _ask_folder(self) -> None:
        ask_folder(self, "Classify a folder", lambda folder: self.classify([folder]))

    def _opinion_text(self, entry: Entry) -> str:
        opinion = entry.opinion(self._reviews)
        return opinion.words if opinion else ""

    def _patient_text(self, entry: Entry) -> str:
        return patient_name(entry.header) if entry.header and self._identity else ""

    def _series_text(self, entry: Entry) -> str:
        if self._identity:
            return entry.description
        return series_title(entry.header, identity=False) if entry.header else ""

    def _location_text(self, entry: Entry) -> str:
        """From the folder that was given, so that the part that differs is the part that shows."""
        root = next((path for path in self._paths if entry.location.startswith(path)), "")
        shown = entry.location.removeprefix(os.path.dirname(root) + os.sep) if root else entry.location
        return shown if self._identity else ""

    def _rearrange(self) -> None:
        entries, reviews, query = self.run.entries.copy(), self._reviews, self.filters.query
        self._arranging.submit(lambda job: arrange(entries, reviews, query), self._show)

    def _show(self, arrangement: Arrangement) -> None:
        query = self.filters.query
        direction = Qt.SortOrder.DescendingOrder if query.descending else Qt.SortOrder.AscendingOrder
        self.ranked.horizontalHeader().setSortIndicator(self._orders.index(query.order, 1), direction)
        self.ranked.show_rows(arrangement.ranked)
        self.set_apart.show_rows(arrangement.set_apart)
        self._apart.setVisible(bool(arrangement.set_apart))
        self._apart_heading.setText(
            f"Not assessed or not read ({len(arrangement.set_apart):,}). These need a reader."
        )
        self.summary.setText(joined(self.run.model_title, arrangement.summary))
        self._next.setEnabled(bool(arrangement.ranked or arrangement.set_apart))

    def _open(self, entry: Entry) -> None:
        (self.ranked if entry in self.set_apart.rows else self.set_apart).selectionModel().clear()
        if entry.series:
            self.open_requested.emit(entry.series, entry.worst_slice)

    def _show_progress(self, done: int, total: int, words: str) -> None:
        self.progress.advance(done, total)
        self.progress.caption.setText("Paused" if self.run.paused else words)

    def _work_begins(self, caption: str) -> None:
        self._say("", "muted")
        self.progress.start(caption)
        self.pause_button.setText("Pause")
        self.pause_button.setVisible(self.run.active)
        self.again_button.hide()
        self.export_button.hide()

    def _rest(self, message: str, role: str) -> None:
        self._say(message or ("" if self.run.entries else "No images were found there."), role)
        self.progress.hide()
        self.pause_button.hide()
        self.again_button.show()
        self.export_button.setVisible(bool(self.run.entries))

    def _say(self, message: str, role: str) -> None:
        self.status.setProperty("role", role)
        self.status.style().polish(self.status)
        say(self.status, message)


def _verdict_text(entry: Entry) -> str:
    return f"{theme.VERDICT_MARKS[entry.verdict]}  {entry.verdict.words if entry.series else 'Unreadable'}"
