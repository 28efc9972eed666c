"""Thumbnails and verdict badges for the rows that are in view."""

from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from pbd_viewer.core.errors import UnreadableFile
from pbd_viewer.core.images.series import Series
from pbd_viewer.gui.browser.tree import THUMBNAIL_SIZE, SeriesTree
from pbd_viewer.gui.canvas import to_qimage
from pbd_viewer.gui.worker import Job, Worker

if TYPE_CHECKING:
    from pbd_viewer.core.records.scoring import ScoredSeries

_MOST_THUMBNAILS = 400


class Previews(QObject):
    badges_changed = Signal()

    def __init__(self, worker: Worker, tree: SeriesTree) -> None:
        super().__init__(tree)
        self._tree = tree
        self._thumbnails = worker.channel("thumbnails")
        self._badges = worker.channel("badges")
        self._model = ""
        self._study: list[Series] | None = None
        self._soon = QTimer(self, singleShot=True, interval=40)
        self._soon.timeout.connect(self._request)
        tree.view_changed.connect(self.refresh)

    def refresh(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def set_model(self, reference: str) -> None:
        self._model = reference
        self.hold_badges()
        self._tree.badges.clear()
        self._tree.viewport().update()

    def hold_badges(self) -> None:
        """Leave the processor to the series that is being viewed."""
        self._study = None
        self._badges.cancel()

    def resume_badges(self, study: list[Series]) -> None:
        """Score `study`, then the rows in view."""
        self._study = study
        self.refresh()

    def stop(self) -> None:
        self.hold_badges()
        self._thumbnails.cancel()

    def set_badge(self, scored: ScoredSeries) -> None:
        if self._tree.holds(scored.source):
            self._tree.set_badge(scored)
            self.badges_changed.emit()

    def _request(self) -> None:
        visible = self._tree.visible_series()
        size = round(THUMBNAIL_SIZE * self._tree.devicePixelRatioF())
        if blank := [each for each in visible if each.key not in self._tree.thumbnails]:
            self._thumbnails.submit(lambda job: self._draw(job, blank, size))
        if self._study is not None:
            wanted = dict.fromkeys([*self._study, *visible])
            unscored = [each for each in wanted if each.complete and each.key not in self._tree.badges]
            model = self._model
            if unscored:
                self._badges.submit(lambda job: self._score(job, unscored, model))

    def _draw(self, job: Job, wanted: list[Series], size: int) -> None:
        from pbd_viewer.core.images.display import thumbnail
        from pbd_viewer.core.images.read import read_image

        for series in wanted:
            job.check()
            picture = QImage()
            # The row's verdict names the cause.
            with suppress(UnreadableFile):
                picture = to_qimage(thumbnail(read_image(series.slices[len(series.slices) // 2]), size))
            job.post(self._set_thumbnail, series, picture)

    def _score(self, job: Job, wanted: list[Series], model: str) -> None:
        from pbd_viewer.core.library import load_model
        from pbd_viewer.core.records.scoring import score_series

        for series in wanted:
            job.post(self.set_badge, score_series(load_model(model), series, job.progress))

    def _set_thumbnail(self, series: Series, picture: QImage) -> None:
        held = self._tree.thumbnails
        if self._tree.holds(series):
            held[series.key] = picture
            if len(held) > _MOST_THUMBNAILS:
                del held[next(iter(held))]
            self._tree.update_row(series)
