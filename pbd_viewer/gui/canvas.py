"""A picture that can be zoomed and panned, in step with other pictures of the same place."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from pbd_viewer.gui import theme

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from pbd_viewer.core.images.image import Window

_ZOOM_RANGE = (0.25, 64.0)
_PLATE = QColor(0, 0, 0, 205)
_WHEEL_NOTCH = 120
_DRAG_ACROSS_WINDOW = 300
"""The screen pixels of a drag that moves the level by one window width."""
_CRISP_FROM = 6
"""Screen pixels to an image pixel from which the pixels show as squares."""
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
SLICE_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}
SIDEWAYS_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


def to_qimage(pixels: NDArray[np.uint8], colours: Sequence[int] | None = None) -> QImage:
    """Copy grey, RGB or (with 256 ARGB `colours`) indexed pixels into an image that owns its memory."""
    form = QImage.Format.Format_Grayscale8 if colours is None else QImage.Format.Format_Indexed8
    buffer = pixels.tobytes()
    rows, columns = pixels.shape[:2]
    form = QImage.Format.Format_RGB888 if pixels.ndim == 3 else form
    wrapped = QImage(buffer, columns, rows, len(buffer) // rows, form)
    if colours is None:
        return wrapped.convertToFormat(QImage.Format.Format_RGB32)
    # Most mosaics are drawn far smaller than they are, so only the pixels drawn are looked up.
    owned = wrapped.copy()
    owned.setColorTable(list(colours))
    return owned


def dragged(window: Window, by: QPointF) -> Window:
    """Right widens the window, down raises the level."""
    centre = window.centre + window.width * by.y() / _DRAG_ACROSS_WINDOW
    return type(window)(centre, window.width * 4 ** (by.x() / _DRAG_ACROSS_WINDOW))


def window_nudge(event: QKeyEvent) -> QPointF | None:
    """The drag that Ctrl and an arrow key stand for."""
    arrow = ARROWS.get(Qt.Key(event.key()))
    return QPointF(*arrow) * 12 if arrow and event.modifiers() & Qt.KeyboardModifier.ControlModifier else None


def small_font(painter: QPainter, pixels: int = 10) -> None:
    font = QFont(painter.font())
    font.setPixelSize(pixels)
    painter.setFont(font)


def draw_text(
    painter: QPainter, box: QRectF, align: Qt.AlignmentFlag, text: str, colour: str = theme.TEXT
) -> None:
    """Text on a dark plate, legible over any picture."""
    if text:
        painter.fillRect(painter.boundingRect(box, align, text).adjusted(-2, 0, 2, 0), _PLATE)
        painter.setPen(QColor(colour))
        painter.drawText(box, align, text)


def draw_ring(painter: QPainter, at: QPointF, radius: float) -> None:
    """The mark of the linked pointer. Its dark rim keeps it visible on white."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((theme.CANVAS, 3), (theme.MEASURE, 1.3)):
        painter.setPen(QPen(QColor(colour), width))
        painter.drawEllipse(at, radius, radius)


class ViewLink(QObject):
    """The zoom, pan and pointer that several canvases share.

    Places are given in the unit square to which the slice, drawn in proportion, is padded about its
    centre. That is the square which the wavelets analyse.
    """

    view_changed = Signal()
    pointer_changed = Signal()
    stepped = Signal(int)
    """The wheel asks for a slice this many further on."""
    enlarge_requested = Signal(QWidget)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.zoom = 1.0
        self.centre = QPointF(0.5, 0.5)
        self.pointer: QPointF | None = None

    def look_at(self, centre: QPointF, zoom: float) -> None:
        self.zoom = min(max(zoom, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        self.centre = QPointF(min(max(centre.x(), 0), 1), min(max(centre.y(), 0), 1))
        self.view_changed.emit()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        about = self.centre if about is None else about
        zoom = min(max(self.zoom * factor, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        self.look_at(about + (self.centre - about) * (self.zoom / zoom), zoom)

    def fit(self) -> None:
        self.look_at(QPointF(0.5, 0.5), 1.0)

    def point_at(self, place: QPointF | None) -> None:
        self.pointer = place
        self.pointer_changed.emit()


class Canvas(QWidget):
    """Middle drag pans, right drag and Ctrl+wheel zoom, the wheel steps, a double click enlarges.

    The left button is the subclass's. It draws in `paint_overlay`; one that shows a place several times,
    as a mosaic does, overrides `paint_picture`, `place_at` and `unit_length` too.
    """

    TITLE_HEIGHT = 22

    def __init__(self, link: ViewLink, title: str = "") -> None:
        super().__init__()
        self.link = link
        self.title = title
        self.picture: QImage | None = None
        self.message = ""
        """Shown while there is no picture."""
        self._aspect = 1.0
        self._pressed_at = self._dragged_to = QPointF()
        self._wheel = 0
        self.setAccessibleName(title)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(QSize(120, 120))
        link.view_changed.connect(self.update)
        link.pointer_changed.connect(self.update)

    def set_picture(self, picture: QImage | None, *, aspect: float = 1.0, message: str = "") -> None:
        """`aspect` is a pixel's height over its width."""
        self.picture, self._aspect, self.message = picture, aspect, message
        self.update()

    def view_box(self) -> QRectF:
        return QRectF(self.rect()).adjusted(0, self.TITLE_HEIGHT, 0, 0)

    def picture_box(self) -> QRectF:
        """Where the picture lies in the unit square."""
        if self.picture is None:
            return QRectF(0, 0, 1, 1)
        width, height = self.picture.width(), self.picture.height() * self._aspect
        side = max(width, height)
        return QRectF((1 - width / side) / 2, (1 - height / side) / 2, width / side, height / side)

    def unit_length(self) -> float:
        """The side of the unit square on screen."""
        view, picture = self.view_box(), self.picture_box()
        return min(view.width() / picture.width(), view.height() / picture.height()) * self.link.zoom

    def unit_to_screen(self) -> QTransform:
        length = self.unit_length()
        corner = self.view_box().center() - self.link.centre * length
        return QTransform(length, 0, 0, length, corner.x(), corner.y())

    def pixel_to_unit(self) -> QTransform:
        box, size = self.picture_box(), self.picture.size() if self.picture else QSize(1, 1)
        return QTransform(box.width() / size.width(), 0, 0, box.height() / size.height(), box.x(), box.y())

    def pixel_to_screen(self) -> QTransform:
        return self.pixel_to_unit() * self.unit_to_screen()

    def place_at(self, position: QPointF) -> QPointF | None:
        """The place in the unit square under a position on the widget."""
        place = self.unit_to_screen().inverted()[0].map(position)
        return place if self.picture and self.picture_box().contains(place) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            self._paint_title(painter)
            painter.setClipRect(self.view_box())
            if self.picture is None:
                painter.setPen(QColor(theme.MUTED))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.view_box().adjusted(12, 0, -12, 0), flags, self.message)
                return
            self.paint_picture(painter, self.picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_overlay(painter)

    def paint_picture(self, painter: QPainter, picture: QImage) -> None:
        transform = self.pixel_to_screen()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, transform.m11() < _CRISP_FROM)
        painter.drawImage(transform.mapRect(QRectF(picture.rect())), picture)

    def paint_overlay(self, painter: QPainter) -> None:
        """Mark the place that the pointer is at in a linked canvas."""
        if self.link.pointer is not None and not self.underMouse():
            draw_ring(painter, self.unit_to_screen().map(self.link.pointer), 4)

    def _paint_title(self, painter: QPainter) -> None:
        strip = QRectF(0, 0, self.width(), self.TITLE_HEIGHT)
        painter.fillRect(strip, QColor(theme.RAISED if self.hasFocus() else theme.BASE))
        painter.setPen(QColor(theme.TEXT if self.hasFocus() else theme.MUTED))
        title = painter.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideRight, self.width() - 16)
        painter.drawText(strip.adjusted(8, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, title)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._dragged_to = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._dragged_to = event.position() - self._dragged_to, event.position()
        if event.buttons() & Qt.MouseButton.MiddleButton:
            self._pan(moved)
        elif event.buttons() & Qt.MouseButton.RightButton:
            self.link.zoom_by(1.01 ** -moved.y(), self.place_at(self._pressed_at))
        else:
            self.link.point_at(self.place_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.link.enlarge_requested.emit(self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned = event.angleDelta().y()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.link.zoom_by(1.2 ** (turned / _WHEEL_NOTCH), self.place_at(event.position()))
            return
        # A touchpad sends a notch in many small parts.
        self._wheel += turned
        if notches := int(self._wheel / _WHEEL_NOTCH):
            self._wheel -= notches * _WHEEL_NOTCH
            self.link.stepped.emit(-notches)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._pan(QPointF(*ARROWS[key]) * -20)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.link.zoom_by(0.8 if key == Qt.Key.Key_Minus else 1.25)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.link.enlarge_requested.emit(self)
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self.link.point_at(None)

    def _pan(self, by: QPointF) -> None:
        self.link.look_at(self.link.centre - by / self.unit_length(), self.link.zoom)
