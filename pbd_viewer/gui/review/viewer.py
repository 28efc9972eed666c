"""Which slice is on screen and how it looks: the original panel with its slider."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from pbd_viewer.core.images.series import Series, Slice
from pbd_viewer.gui.canvas import ViewLink
from pbd_viewer.gui.review.frames import Frame, FrameFeed, Look, Request
from pbd_viewer.gui.review.slice_canvas import SliceCanvas
from pbd_viewer.gui.review.slider import ScoreSlider
from pbd_viewer.gui.review.tools import Tools
from pbd_viewer.gui.worker import Job, Worker

_PATIENCE_MS = 150


class Viewer(QObject):
    """Everything else in Review follows `shown`, so it changes in the same instant as the picture."""

    shown = Signal()
    """`frame` is now another slice, or None."""
    restyled = Signal()
    """The same slice is drawn with another window."""
    handled = Signal()
    """The user has asked for another slice or look."""
    neighbour_requested = Signal(int)
    """A step in a series of one slice leads to the next series or the one before."""

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.tools = Tools(self)
        self.link = ViewLink(self)
        self.look = Look()
        self.frame: Frame | None = None
        self.source: Series | None = None
        """The series behind `frame`, as it is stored. The frame may be of its axial reslice."""
        self.chosen: Series | None = None
        """The series that was asked for, which is `source` once its first slice has been read."""
        self._moved = False
        self._opening = worker.channel("series")
        self._frames = FrameFeed(worker, self)
        self._frames.ready.connect(self._show)
        self.canvas = SliceCanvas(worker, self.link, self.tools, "Original")
        self.canvas.window_dragged.connect(lambda window: self.set_look(window=window))
        self.slider = ScoreSlider()
        self.slider.valueChanged.connect(self.go_to)
        self.link.stepped.connect(self.step)
        # The last picture stays for a moment, so that moving through pictures does not flicker.
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._show(None, "Reading…"))

    @property
    def settled(self) -> bool:
        """Whether the slice on screen is the one that was asked for last."""
        return bool(self.frame and self.frame.request == self._frames.wanted and not self._opening.busy)

    def upcoming(self) -> tuple[Slice, ...]:
        return tuple(request.slice for steps in (1, 2) if (request := self._frames.upcoming(steps)))

    def show_series(self, series: Series | None, index: int | None = None) -> None:
        """A later form of the same series keeps the slice and the look. `index` is in its `for_verdict`."""
        before = self._frames.wanted if series and self.chosen and series.key == self.chosen.key else None
        self.chosen = series
        self._frames.request(None)
        self._opening.cancel()
        if series is None:
            self.canvas.measurements.clear()
            self._show(None)
            return
        if before is None:
            self._moved = index is not None
            self.look = Look(invert=self.look.invert)
            self.link.fit()

        def open(job: Job) -> Request:
            from pbd_viewer.core.images.reformat import for_verdict

            shown = for_verdict(series)
            at = index if index is not None else _same_place(before, shown) if self._moved else None
            return Request(
                shown, len(shown.slices) // 2 if at is None else min(at, len(shown.slices) - 1), self.look
            )

        self._patience.start()
        self._opening.submit(open, self._frames.request)

    def go_to(self, index: int) -> None:
        if wanted := self._frames.wanted:
            self._moved = True
            self.handled.emit()
            self._frames.request(replace(wanted, index=min(max(index, 0), len(wanted.series.slices) - 1)))

    def step(self, by: int) -> None:
        if self.chosen and len(self.chosen.slices) == 1:
            self.neighbour_requested.emit(1 if by > 0 else -1)
        elif wanted := self._frames.wanted:
            self.go_to(wanted.index + by)

    def read_again(self) -> None:
        self._frames.request(self._frames.wanted)

    def set_look(self, **changes: Any) -> None:
        self.look = replace(self.look, **changes)
        self.handled.emit()
        if wanted := self._frames.wanted:
            self._frames.request(replace(wanted, look=self.look))

    def _show(self, frame: Frame | None, message: str = "") -> None:
        self._patience.stop()
        before, self.frame = self.frame, frame
        self.source = self.chosen if frame else None
        self.canvas.show_frame(frame, message)
        if frame:
            resliced = frame.request.series is not self.source
            self.canvas.title = "Original, resliced to axial" if resliced else "Original"
            self.slider.show_place(frame.request.index, len(frame.request.series.slices))
        same = before and frame and before.version == frame.version
        if same and before and frame and replace(before.request, look=frame.request.look) == frame.request:
            self.restyled.emit()
        else:
            self.shown.emit()


def _same_place(before: Request | None, series: Series) -> int | None:
    if before is None:
        return None
    place = (before.slice.path, before.slice.frame)
    return next((at for at, each in enumerate(series.slices) if (each.path, each.frame) == place), None)
