"""All that is stored: the reviews, the agreement with each model, and the cache of verdicts."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from pbd_viewer.core.export.wording import count_of
from pbd_viewer.core.records.cache import user_cache
from pbd_viewer.core.records.reviews import Review, agreements
from pbd_viewer.core.records.store import ReviewStore
from pbd_viewer.gui import theme
from pbd_viewer.gui.dialogs import ask_file, confirm
from pbd_viewer.gui.widgets import button, column, label, row, say
from pbd_viewer.gui.worker import Job, Worker
from pbd_viewer.gui.worklist.table import Column, RowTable

_TITLE = "Stored reviews"


class StoredReviews(QDialog):
    changed = Signal()

    def __init__(self, worker: Worker, parent: QWidget) -> None:
        super().__init__(parent)
        self._channel = worker.channel("stored-reviews")
        self._identity = True
        self.setWindowTitle(_TITLE)
        self.resize(1000, 540)
        self.table = RowTable(
            _TITLE,
            [
                Column("When", 125, lambda review: review.time[:16].replace("T", " ")),
                Column("Your view", 80, lambda review: review.opinion.words if review.opinion else ""),
                Column("Verdict", 100, lambda r: r.verdict.words, lambda r: theme.VERDICT_COLOURS[r.verdict]),
                Column("Model", 110, lambda review: review.model),
                Column("Series", 150, self._private(lambda review: review.title)),
                Column("Note", 0, self._private(lambda review: " ".join(review.note.split()))),
                Column(
                    "First file",
                    0,
                    self._private(lambda review: review.slices[0].path),
                    lambda _: theme.MUTED,
                ),
            ],
        )
        self.table.setSelectionMode(RowTable.SelectionMode.ExtendedSelection)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.agreement = label(wrap=True)
        self.place = label(role="muted", wrap=True)
        self.place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message = label(role="caution", wrap=True)
        self.export_button = button("Export as cohort…", self._ask_cohort, primary=True)
        self.delete_button = button("Delete selected…", lambda: self._ask_delete(self.table.selected))
        self.delete_all_button = button("Delete all…", lambda: self._ask_delete(self.table.rows))
        self.cache_button = button("Clear cached verdicts", self.clear_cache)
        close = button("Close", self.reject)
        close.setDefault(True)
        buttons = row(
            self.export_button, self.delete_button, self.delete_all_button, self.cache_button, None, close
        )
        self.setLayout(
            column(self.agreement, self.table, self.place, self.message, buttons, margin=14, spacing=8)
        )
        self._enable()

    def refresh(self, *, identity: bool = True) -> None:
        self._identity = identity
        self.table.refresh()
        self.place.clear()
        self._do(lambda: "")

    def delete(self, reviews: Sequence[Review]) -> None:
        fingerprints = [review.fingerprint for review in reviews]

        def work() -> str:
            ReviewStore().delete(fingerprints)
            return f"Deleted {count_of(len(fingerprints), 'review')}."

        self._do(work, self.changed.emit)

    def export_cohort(self, path: Path, overwrite: bool = False) -> None:
        def work() -> str:
            from pbd_viewer.core.export.cohort import write_cohort

            return (
                f"Saved {path.name}: {write_cohort(ReviewStore().all(), path, overwrite=overwrite).sentence}"
            )

        self._do(work)

    def clear_cache(self) -> None:
        def work() -> str:
            user_cache().clear()
            return (
                "The cache cannot be cleared just now."
                if user_cache().size() > 2**16
                else "The cache is empty."
            )

        self._do(work)

    def _do(self, work: Callable[[], str], then: Callable[[], object] = bool) -> None:
        def then_read(job: Job) -> tuple[str, list[Review], str, int]:
            message, reviews = work(), ReviewStore().all()
            return (
                message,
                reviews,
                "\n".join(each.sentence for each in agreements(reviews)),
                user_cache().size(),
            )

        def show(result: tuple[str, list[Review], str, int]) -> None:
            message, reviews, agreement, cached = result
            self._say(message)
            self.table.show_rows(reviews)
            self.agreement.setText(agreement or "No verdict has been reviewed yet.")
            folder = f" in {os.path.dirname(ReviewStore().path)}" * self._identity
            self.place.setText(
                f"Stored on this computer only{folder}: {count_of(len(reviews), 'review')}, with the "
                f"paths of their files and no pixels, and {cached / 2**20:.1f} MB of cached verdicts, "
                "with no name or path."
            )
            self._enable()
            then()

        self._channel.enqueue(then_read, show, on_error=self._say)

    def _say(self, message: str) -> None:
        say(self.message, message)

    def _private(self, text: Callable[[Review], str]) -> Callable[[Review], str]:
        return lambda review: text(review) if self._identity else ""

    def _enable(self) -> None:
        self.delete_button.setEnabled(self.table.selectionModel().hasSelection())
        self.delete_all_button.setEnabled(bool(self.table.rows))
        self.export_button.setEnabled(bool(self.table.rows))

    def _ask_delete(self, reviews: Sequence[Review]) -> None:
        question = f"Delete {count_of(len(reviews), 'review')}? This cannot be undone."
        confirm(self, _TITLE, question, "Delete", lambda: self.delete(reviews))

    def _ask_cohort(self) -> None:
        ask_file(self, "Export as cohort", "cohort.csv", "CSV (*.csv)", self.export_cohort)
