"""Scores the series that is in view, the visible slice first."""

from bisect import bisect_left
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from pbd_viewer.core.images.series import Series
from pbd_viewer.gui.review.frames import Frame, version_of
from pbd_viewer.gui.worker import Job, Worker

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import SliceVerdict
    from pbd_viewer.core.models.card import Card
    from pbd_viewer.core.records.scoring import ScoredSeries


def take_nearest(waiting: list[int], to: int) -> int:
    """Remove and return the nearest of the sorted `waiting`; of two equally near, the later."""
    at = bisect_left(waiting, to)
    earlier = at == len(waiting) or (at > 0 and to - waiting[at - 1] < waiting[at] - to)
    return waiting.pop(at - earlier)


class VerdictFeed(QObject):
    changed = Signal()
    finished = Signal()
    """Nothing more will come: `scored` is there, or `failure`, or the series is not yet whole."""

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.series: Series | None = None
        self.card: Card | None = None
        self.slices: list[SliceVerdict | None] = []
        self.scored: ScoredSeries | None = None
        self.failure = ""
        self._versions: dict[int, object] = {}
        self._visible = 0
        self._channel = worker.channel("verdict")

    @property
    def running(self) -> bool:
        return self._channel.busy

    @property
    def done(self) -> int:
        """How many slices have been scored."""
        return len(self._versions)

    def clear(self) -> None:
        self._channel.cancel()
        self.series = self.card = self.scored = None
        self.slices, self._versions, self.failure = [], {}, ""

    def start(self, model: str, source: Series, series: Series) -> None:
        """`series` is `for_verdict(source)`."""
        self.clear()
        self.series = series
        self.slices = [None] * len(series.slices)
        self._channel.submit(
            lambda job: self._score(job, model, source, series), self._finish, on_error=self._fail
        )

    def look_at(self, index: int) -> None:
        self._visible = index

    def speaks_of(self, frame: Frame) -> bool:
        """False for another series, and for a file that has changed since it was scored."""
        scored_version = self._versions.get(frame.request.index, frame.version)
        return self.series is frame.request.series and scored_version == frame.version

    def next_finding(self, index: int, direction: int) -> int | None:
        """The highest-scoring slice of the next run of pathological slices, going round at the end."""
        peaks: list[int] = []
        top = None
        for at, verdict in enumerate(self.slices):
            if not (verdict and verdict.verdict == "pathological" and verdict.score is not None):
                top = None
            elif top is None or verdict.score > top:
                peaks[len(peaks) - (top is not None) :] = [at]
                top = verdict.score
        return min(peaks, key=lambda at: ((at - index) * direction - 1) % len(self.slices), default=None)

    def _score(self, job: Job, reference: str, source: Series, series: Series) -> ScoredSeries | None:
        from pbd_viewer.core.library import load_model
        from pbd_viewer.core.records.scoring import score_series, score_slice

        model = load_model(reference)
        job.post(setattr, self, "card", model.card)
        waiting = list(range(len(series.slices)))
        while waiting:
            job.check()
            index = take_nearest(waiting, self._visible)
            version = version_of(series.slices[index])
            job.post(self._receive, index, score_slice(model, series, index), version)
        return score_series(model, source, job.progress) if source.complete else None

    def _receive(self, index: int, verdict: SliceVerdict, version: object) -> None:
        self.slices[index] = verdict
        self._versions[index] = version
        self.changed.emit()

    def _finish(self, scored: ScoredSeries | None) -> None:
        self.scored = scored
        if scored:
            self.slices = list(scored.slices)
        self.finished.emit()

    def _fail(self, message: str) -> None:
        self.failure = message
        self.finished.emit()
