"""A slice as a radiologist handles it: window and level, measurements and the crosshair."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from pbd_viewer.core.images.series import Slice
from pbd_viewer.gui.canvas import ARROWS, Canvas, ViewLink, dragged, small_font, window_nudge
from pbd_viewer.gui.review import overlays
from pbd_viewer.gui.review.frames import Frame
from pbd_viewer.gui.review.overlays import Measurement
from pbd_viewer.gui.review.tools import Tools
from pbd_viewer.gui.worker import Worker

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import Finding
    from pbd_viewer.core.images.image import Window

_GRIP = 7


class SliceCanvas(Canvas):
    window_dragged = Signal(object)
    crosshair_placed = Signal(QPointF)
    """In the image's pixels."""
    status = Signal(str)
    painted = Signal()

    def __init__(self, worker: Worker, link: ViewLink, tools: Tools, title: str) -> None:
        super().__init__(link, title)
        self.frame: Frame | None = None
        self.findings: Sequence[Finding] = ()
        self.crosshair: QPointF | None = None
        self.measurements: dict[Slice, list[Measurement]] = {}
        self._tools = tools
        self._measuring = worker.channel("measure")
        self._drawing: Measurement | None = None
        self._drag_from: tuple[QPointF, Window] | None = None
        tools.changed.connect(self._restyle)
        link.pointer_changed.connect(self._report_pointer)

    def show_frame(self, frame: Frame | None, message: str = "") -> None:
        if not (frame and self.frame and frame.request.slice == self.frame.request.slice):
            self.findings, self._drawing = (), None
        self.frame = frame
        height, width = frame.image.pixel_shape if frame and frame.image else (1, 1)
        if frame and frame.failure:
            message = (
                f"Cannot read {frame.failure if self._tools.identity else 'it: ' + frame.failure.reason}"
            )
        self.set_picture(frame.picture if frame else None, aspect=height / width, message=message)
        self._report_pointer()

    def show_findings(self, findings: Sequence[Finding]) -> None:
        if findings is not self.findings:
            self.findings = findings
            self.update()

    def show_actual_size(self) -> None:
        """One pixel of the image to one of the screen."""
        self.link.zoom_by(1 / (self.pixel_to_screen().m11() * self.devicePixelRatioF()))

    def erase_measurement(self) -> None:
        if drawn := self._drawn():
            drawn.pop()
            self._drawing = None
            self.update()

    def paint_overlay(self, painter: QPainter) -> None:
        from pbd_viewer.core.images.orientation import edge_letters

        super().paint_overlay(painter)
        if self.frame is None:
            return
        slice, to_screen = self.frame.request.slice, self.pixel_to_screen()
        box = self.view_box().adjusted(5, 3, -5, -3)
        small_font(painter, 11)
        if self.crosshair is not None:
            overlays.draw_crosshair(painter, box.adjusted(14, 16, -14, -16), to_screen.map(self.crosshair))
        if self._tools.outlines.isChecked():
            overlays.draw_findings(painter, box, to_screen, self.findings)
        for each in self._drawn():
            overlays.draw_measurement(painter, box, to_screen, each)
        overlays.draw_letters(painter, box, edge_letters(slice.geometry))
        if self._tools.corner_text.isChecked():
            overlays.draw_corners(
                painter, box, overlays.corner_text(self.frame, identity=self._tools.identity)
            )
            if slice.spacing_mm:
                overlays.draw_scale(painter, box, to_screen.m11() / slice.spacing_mm[1])
        self.painted.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._press(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._drag(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._release()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrow = ARROWS.get(Qt.Key(event.key()))
        pointer = self.unit_to_screen().map(
            self.link.centre if self.link.pointer is None else self.link.pointer
        )
        if (nudge := window_nudge(event)) is not None:
            if self.frame and self.frame.window:
                self.window_dragged.emit(dragged(self.frame.window, nudge))
        elif arrow and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            pointer += QPointF(*arrow) * 3
            if (place := self.place_at(pointer)) is not None:
                self.link.point_at(place)
                if self._drawing:
                    self._drag(pointer)
        elif event.key() == Qt.Key.Key_Space and self._drawing:
            self._release()
        elif event.key() == Qt.Key.Key_Space and not self._tools.window.isChecked():
            self._press(pointer)
        else:
            super().keyPressEvent(event)

    def _drawn(self) -> list[Measurement]:
        return self.measurements.get(self.frame.request.slice, []) if self.frame else []

    def _pixel_at(self, position: QPointF) -> QPointF:
        pixel = self.pixel_to_screen().inverted()[0].map(position)
        width, height = (self.picture.width(), self.picture.height()) if self.picture else (0, 0)
        return QPointF(min(max(pixel.x(), 0), width), min(max(pixel.y(), 0), height))

    def _press(self, position: QPointF) -> None:
        if not (self.frame and self.frame.window):
            return
        if self._tools.measuring:
            self._drawing = self._grab(position)
            if self._drawing is None:
                pixel = self._pixel_at(position)
                self._drawing = Measurement(self._tools.ellipse.isChecked(), pixel, pixel)
                self.measurements.setdefault(self.frame.request.slice, []).append(self._drawing)
        elif self._tools.window.isChecked():
            self._drag_from = position, self.frame.window
        else:
            self._drag(position)

    def _grab(self, position: QPointF) -> Measurement | None:
        """The measurement with a handle at `position`, which becomes its moving end."""
        for each in self._drawn():
            for moving, fixed in ((each.end, each.start), (each.start, each.end)):
                if QLineF(self.pixel_to_screen().map(moving), position).length() < _GRIP:
                    each.start, each.end = fixed, moving
                    return each
        return None

    def _drag(self, position: QPointF) -> None:
        if self._drawing:
            self._drawing.end = self._pixel_at(position)
            self._measure(self._drawing)
        elif self._drag_from:
            self.window_dragged.emit(dragged(self._drag_from[1], position - self._drag_from[0]))
        elif self._tools.crosshair.isChecked() and self.picture:
            self.crosshair_placed.emit(self._pixel_at(position))

    def _release(self) -> None:
        if self._drawing and self._drawing.start == self._drawing.end:
            self._drawn().remove(self._drawing)
        self._drawing = self._drag_from = None
        self.update()

    def _measure(self, measurement: Measurement) -> None:
        from pbd_viewer.core.images.measure import ellipse, ruler

        if not (self.frame and (image := self.frame.image)):
            return
        measure = ellipse if measurement.ellipse else ruler
        start, end = ((point.x(), point.y()) for point in (measurement.start, measurement.end))

        def show(text: str) -> None:
            measurement.text = text
            self.update()

        self._measuring.submit(lambda job: measure(image, start, end).words, show)

    def _restyle(self) -> None:
        self.setCursor(
            Qt.CursorShape.ArrowCursor if self._tools.window.isChecked() else Qt.CursorShape.CrossCursor
        )
        self.show_frame(self.frame, self.message)

    def _report_pointer(self) -> None:
        words = ""
        if self.link.pointer is not None and self.frame and self.frame.image:
            from pbd_viewer.core.images.measure import value_at

            pixel = self.pixel_to_unit().inverted()[0].map(self.link.pointer)
            if value := value_at(self.frame.image, pixel.x(), pixel.y()):
                words = f"x {int(pixel.x())}, y {int(pixel.y())}: {value}"
        self.status.emit(words)
