"""One background run over a folder: its entries so far, its progress, pause and cancel."""

import os
import threading
import time
from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from pbd_viewer.core.images.series import Listing
from pbd_viewer.core.records.worklist import Entry, Pace, entry_of, unread_entries
from pbd_viewer.gui.worker import Job, Worker

_BATCH_S = 0.4
_PAUSE_POLL_S = 0.05


class Run(QObject):
    grew = Signal()
    advanced = Signal(int, int, str)
    """Steps done, their total, and the same in words."""
    ended = Signal(str)
    """With the message of the error that ended it, if one did."""

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self.listing = Listing((), ())
        self.active = False
        self.model_title = ""
        self._channel = worker.channel("worklist")
        self._going = threading.Event()
        self._pace: Pace | None = None

    @property
    def paused(self) -> bool:
        return self.active and not self._going.is_set()

    def start(self, paths: Sequence[str], model: str | None, *, stack: bool) -> None:
        self.entries, self.active, self.model_title, self._pace = [], True, "", None
        self._going.set()
        self._channel.submit(
            lambda job: self._work(job, paths, model, stack),
            lambda _: self._end(""),
            on_error=self._end,
            on_progress=self._advance,
        )

    def set_paused(self, paused: bool) -> None:
        (self._going.clear if paused else self._going.set)()
        self._pace = self._pace and Pace()

    def cancel(self) -> None:
        self._channel.cancel()
        self.active = False

    def _work(self, job: Job, paths: Sequence[str], reference: str | None, stack: bool) -> None:
        from pbd_viewer.core.images.scan import open_paths
        from pbd_viewer.core.library import load_model
        from pbd_viewer.core.records.reviewing import follow_moves
        from pbd_viewer.core.records.scoring import score_all

        batch: list[Entry] = []
        sent = 0.0

        def send() -> None:
            nonlocal batch, sent
            if batch:
                job.post(self._add, batch)
                batch, sent = [], time.monotonic()

        def progress(done: int, total: int) -> None:
            if time.monotonic() - sent > _BATCH_S or not self._going.is_set():
                send()
            job.progress(done, total)
            while not self._going.wait(_PAUSE_POLL_S):
                job.check()

        model = load_model(reference) if reference else load_model()
        listing = open_paths(paths, stack=stack, progress=progress)
        batch.extend(unread_entries(file for file in listing.skipped if file.failed))
        job.post(self._begin_scoring, model.card.title, listing)
        # Each busy thread competes with the window for the interpreter, so most cores are left alone.
        threads = 2 if (os.cpu_count() or 1) >= 4 else 1
        for scored in follow_moves(score_all(model, listing.series, progress, threads)):
            readable = scored.readable
            batch.extend([entry_of(scored)] if readable else unread_entries(scored.unreadable, scored.source))
        send()

    def _begin_scoring(self, model_title: str, listing: Listing) -> None:
        self.model_title, self.listing, self._pace = model_title, listing, Pace()

    def _add(self, batch: list[Entry]) -> None:
        self.entries.extend(batch)
        self.grew.emit()

    def _advance(self, done: int, total: int) -> None:
        if self._pace is None:
            self.advanced.emit(done, total, f"Reading headers: {done:,} files")
        else:
            parts = (f"{done:,} of {total:,} slices", self._pace.time_left(done, total))
            self.advanced.emit(done, total, ", ".join(filter(None, parts)))

    def _end(self, error: str) -> None:
        self.active = False
        self.ended.emit(error)
