"""The two other planes of a volume, through the point under the crosshair."""

from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QWidget

from pbd_viewer.core.images.orientation import nearest_slice, patient_point, pixel_of
from pbd_viewer.core.images.reformat import PLANES, can_reformat, reformat
from pbd_viewer.core.images.series import Series, Vector
from pbd_viewer.gui.canvas import ViewLink
from pbd_viewer.gui.review.frames import Frame, FrameFeed, Look, Request
from pbd_viewer.gui.review.slice_canvas import SliceCanvas
from pbd_viewer.gui.review.tools import Tools
from pbd_viewer.gui.widgets import row
from pbd_viewer.gui.worker import Worker


class Reformats(QWidget):
    """Follows the main canvas: the crosshair's point always lies in the slice that it shows."""

    slice_requested = Signal(int)

    def __init__(self, worker: Worker, tools: Tools, main: SliceCanvas) -> None:
        super().__init__()
        self._main = main
        self._cutting = worker.channel("reformat")
        self._series: Series | None = None
        self._planes: list[Series] = []
        self.point: Vector | None = None
        self.canvases = [SliceCanvas(worker, ViewLink(self), tools, "") for _ in range(2)]
        self._feeds = [FrameFeed(worker, self) for _ in self.canvases]
        for canvas, feed in zip(self.canvases, self._feeds, strict=True):
            feed.ready.connect(canvas.show_frame)
            feed.ready.connect(self._draw_crosshairs)
            canvas.link.stepped.connect(lambda by, canvas=canvas: self._step(canvas, by))
            canvas.link.enlarge_requested.connect(main.link.enlarge_requested)
            canvas.window_dragged.connect(main.window_dragged)
            canvas.status.connect(main.status)
        for canvas in (main, *self.canvases):
            canvas.crosshair_placed.connect(lambda pixel, canvas=canvas: self._place(canvas, pixel))
        self.setLayout(row(*self.canvases, spacing=2))

    def show_frame(self, frame: Frame | None, source: Series | None) -> None:
        series = frame.request.series if frame else None
        if series is not self._series:
            self._series, self.point = series, None
            self._cutting.cancel()
            self._set_planes([], "")
            if series and source:
                self._cutting.submit(lambda job: _other_planes(source, series), self._set_planes)
        self._follow()

    def _set_planes(self, planes: list[Series], message: str = "This series is not a volume.") -> None:
        self._planes = planes
        for at, (canvas, feed) in enumerate(zip(self.canvases, self._feeds, strict=True)):
            canvas.title = planes[at].plane.capitalize() if planes else "Reformat"
            canvas.setAccessibleName(canvas.title)
            feed.request(None)
            canvas.show_frame(None, "Reading the volume…" if planes else message)
            canvas.link.fit()
        self._follow()

    def _follow(self) -> None:
        frame = self._main.frame
        if frame and frame.window and self._planes and frame.request.series is self._series:
            slice = frame.request.slice
            x, y = pixel_of(slice, self.point) if self.point else (slice.columns / 2, slice.rows / 2)
            self.point = patient_point(slice, x, y)
            look = Look(frame.window, frame.request.look.invert)
            for plane, feed in zip(self._planes, self._feeds, strict=True):
                feed.request(Request(plane, nearest_slice(plane, self.point), look))
        self._draw_crosshairs()

    def _draw_crosshairs(self) -> None:
        for canvas in (self._main, *self.canvases):
            frame, point = canvas.frame, self.point
            canvas.crosshair = QPointF(*pixel_of(frame.request.slice, point)) if frame and point else None
            canvas.update()

    def _place(self, canvas: SliceCanvas, pixel: QPointF) -> None:
        if canvas.frame and self._planes:
            self._move_to(patient_point(canvas.frame.request.slice, pixel.x(), pixel.y()))

    def _step(self, canvas: SliceCanvas, by: int) -> None:
        if canvas.frame and self.point:
            plane = canvas.frame.request.series
            slice = plane.slices[min(max(nearest_slice(plane, self.point) + by, 0), len(plane.slices) - 1)]
            self._move_to(patient_point(slice, *pixel_of(slice, self.point)))

    def _move_to(self, point: Vector) -> None:
        if self._series:
            self.point = point
            self.slice_requested.emit(nearest_slice(self._series, point))
            self._follow()


def _other_planes(source: Series, shown: Series) -> list[Series]:
    return (
        [reformat(source, plane) for plane in PLANES if plane != shown.plane] if can_reformat(source) else []
    )
