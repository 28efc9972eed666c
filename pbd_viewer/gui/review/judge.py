"""Keeps the verdicts, the outline and the scores along the slider in step with the slice on screen."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from pbd_viewer.gui.review.verdict_feed import VerdictFeed
from pbd_viewer.gui.review.verdict_panel import VerdictPanel
from pbd_viewer.gui.review.viewer import Viewer
from pbd_viewer.gui.worker import Job, Worker

if TYPE_CHECKING:
    from pbd_viewer.core.library import ModelEntry
    from pbd_viewer.core.records.scoring import ScoredSeries


class Judge(QObject):
    model_changed = Signal(str)
    started = Signal()
    updated = Signal()
    """The slice on screen, or `feed.scored`, is another."""
    declined = Signal(bool)
    """Whether the slice on screen is known to be not assessed."""

    def __init__(self, worker: Worker, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.model = ""
        self.feed = VerdictFeed(worker, self)
        self.feed.changed.connect(self._scored_one)
        self.feed.finished.connect(self._finished)
        self.panel = VerdictPanel(worker)
        self.panel.model_chosen.connect(self.choose_model)
        self._viewer = viewer
        self._listing = worker.channel("models")
        self._preparing = worker.channel("preparing")
        self._soon = QTimer(self, singleShot=True, interval=100)
        self._soon.timeout.connect(self._show_series)
        viewer.shown.connect(self._follow)
        viewer.restyled.connect(self._resume)
        self._follow()

    @property
    def subject(self) -> tuple[ScoredSeries | None, int]:
        """What a review or an export would be of: the scored series and the slice on screen."""
        return self.feed.scored, self._viewer.frame.request.index if self._viewer.frame else 0

    def choose_model(self, reference: str) -> None:
        """Make a model the main one. The default takes the place of one that is no longer there."""

        def find(job: Job) -> tuple[ModelEntry, ...]:
            from pbd_viewer.core.library import list_models

            return list_models()

        def choose(entries: tuple[ModelEntry, ...]) -> None:
            references = [each.reference for each in entries]
            self.model = reference if reference in references else next(iter(references), "")
            self.panel.set_models(entries, self.model)
            self.model_changed.emit(self.model)
            self.feed.clear()
            self._follow()

        self._listing.submit(find, choose)

    def prepare(self) -> None:
        """Load the main model ahead of its first use, when that would hold up the first image's repaint."""
        reference = self.model

        def load(job: Job) -> None:
            from pbd_viewer.core.library import load_model

            load_model(reference)

        # A model that cannot be loaded says so in place of its first verdict.
        self._preparing.submit(load, on_error=lambda _: None)

    def jump_to_finding(self, direction: int) -> bool:
        frame = self._viewer.frame
        index = self.feed.next_finding(frame.request.index, direction) if frame else None
        if index is not None:
            self._viewer.go_to(index)
        return index is not None

    def _follow(self) -> None:
        frame, source = self._viewer.frame, self._viewer.source
        if not (frame and source and self.model):
            self.feed.clear()
            self._show_series()
        else:
            self.feed.look_at(frame.request.index)
            if not self.feed.speaks_of(frame):
                self.feed.start(self.model, source, frame.request.series)
                self._show_series()
                self.started.emit()
        self.panel.opinions.clear()
        self._show_slice()
        self.updated.emit()

    def _resume(self) -> None:
        if self.feed.series is None:
            self._follow()

    def _scored_one(self) -> None:
        if (frame := self._viewer.frame) and not self.feed.speaks_of(frame):
            # The file changed between being drawn and being scored, so the picture is the outdated one.
            self.feed.clear()
            self._viewer.read_again()
        self._show_slice()
        if not self._soon.isActive():
            self._soon.start()

    def _finished(self) -> None:
        self._show_series()
        self._show_slice()
        self.updated.emit()

    def _show_series(self) -> None:
        self.panel.show_series(self.feed)
        self._viewer.slider.show_scores(
            self.feed.slices, self.feed.card.threshold if self.feed.card else None
        )

    def _show_slice(self) -> None:
        frame = self._viewer.frame
        verdict = None
        if frame and self.feed.speaks_of(frame):
            verdict = self.feed.slices[frame.request.index]
            self.panel.show_slice(verdict)
            if verdict:  # The other methods never hold up the main one.
                self.panel.opinions.show_slice(frame.request)
        self._viewer.canvas.show_findings(verdict.findings if verdict else ())
        self.declined.emit(verdict is not None and verdict.score is None)
