"""A panel of subbands: the DWT, the WPT, or one subband enlarged."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QKeyEvent, QMouseEvent, QPainter, QPen

from pbd_viewer.core.wavelets.subbands import Subband
from pbd_viewer.gui import theme
from pbd_viewer.gui.canvas import SIDEWAYS_STEPS, Canvas, ViewLink, small_font
from pbd_viewer.gui.wavelets.layer import Layer
from pbd_viewer.gui.wavelets.painting import MosaicPainting
from pbd_viewer.gui.wavelets.results import Pictured
from pbd_viewer.gui.wavelets.spotlight import Spotlight

if TYPE_CHECKING:
    from pbd_viewer.core.wavelets.mosaic import Sheet

_BAR_HEIGHT = 24
_MARGIN = 3


class MosaicPanel(Canvas):
    """A click or Space chooses a subband. Ctrl+Left and Ctrl+Right walk through them."""

    def __init__(self, link: ViewLink, spotlight: Spotlight, name: str) -> None:
        super().__init__(link, name)
        self.pictured: Pictured | None = None
        """What is on screen. None from the moment that its slice is left."""
        self.outlined: Subband | None = None
        self._name, self._spotlight = name, spotlight
        self._clicking = False
        self._last: Pictured | None = None
        self._sheets, self._lettering = Layer(theme.CANVAS), Layer("transparent")
        spotlight.moved.connect(self.update)

    def show_mosaic(self, pictured: Pictured) -> None:
        self.pictured = self._last = pictured
        self.title = f"{self._name} · {pictured.mosaic.gist}"
        self.set_picture(pictured.pictures[0])
        if self.underMouse():
            self._point(QPointF(self.mapFromGlobal(self.cursor().pos())))

    def blank(self) -> None:
        """Take the coefficients away but keep the borders, which the next slice will have too."""
        self.pictured = None
        self.update()

    def clear(self, message: str = "") -> None:
        self.pictured = self._last = None
        self._sheets.forget()
        self._lettering.forget()
        self.title = self._name
        self.set_picture(None, message=message)

    def outline(self, subband: Subband | None) -> None:
        self.outlined = subband
        self.update()

    def painting(self) -> MosaicPainting | None:
        if self._last is None:
            return None
        mosaic, note = self._last.mosaic, self._note_box().height()
        box = self.view_box().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_BAR_HEIGHT)
        # A note moves the mosaic out of line with its neighbour only if it must.
        if box.height() - box.width() * mosaic.height / mosaic.width < 2 * note:
            box.setHeight(box.height() - note)
        return MosaicPainting(mosaic, box, self.link)

    def place_at(self, position: QPointF) -> QPointF | None:
        cell = self._cell_at(position)
        return cell[3] if cell else None

    def unit_length(self) -> float:
        # A drag moves the picture of the subband that it began in.
        cell, painting = self._cell_at(self._pressed_at), self.painting()
        if not (cell and painting):
            return self.width() * self.link.zoom / 4
        sheet = cell[0]
        return painting.box(sheet.frame).width() / sheet.count / sheet.across.extent * self.link.zoom

    def paint_picture(self, painter: QPainter, picture: QImage) -> None:
        if not (painting := self.painting()):
            return
        # The pointer repaints often, and changes neither layer. The next slice changes only the sheets.
        if self.pictured:
            draw = partial(painting.draw_sheets, pictures=self.pictured.pictures)
            self._sheets.draw(painter, self, (self.pictured, self.link.zoom, self.link.centre), draw)
        lettering = partial(self._paint_lettering, painting)
        self._lettering.draw(painter, self, painting.mosaic.lettering(), lettering)

    def paint_overlay(self, painter: QPainter) -> None:
        if not (painting := self.painting()):
            return
        if self.pictured and self.link.pointer is not None:
            painting.draw_pointer(painter, self.link.pointer)
        self.paint_highlights(painter, painting)
        self._paint_colour_bar(painter, painting)

    def paint_highlights(self, painter: QPainter, painting: MosaicPainting) -> None:
        for subband, colour in ((self.outlined, theme.CAUTION), (self._spotlight.lit, theme.MEASURE)):
            painter.setPen(QPen(QColor(colour), 2))
            for frame in painting.mosaic.frames_of(subband) if subband else ():
                painter.drawRect(painting.box(frame))

    def scaled_subband(self) -> Subband | None:
        """The subband whose numbers the colour bar gives."""
        return self._spotlight.lit if self.pictured else None

    def _paint_lettering(self, painting: MosaicPainting, painter: QPainter) -> None:
        painting.draw_borders(painter)
        painting.draw_names(painter)
        painter.setFont(self._note_font())
        painter.setPen(QColor(theme.CAUTION))
        painter.drawText(self._note_box(), Qt.TextFlag.TextWordWrap, painting.mosaic.note)

    def _note_font(self) -> QFont:
        font = self.font()
        font.setPixelSize(10)
        return font

    def _note_box(self) -> QRectF:
        if not (self._last and self._last.mosaic.note):
            return QRectF()
        room = self.view_box().adjusted(8, 0, -8, -2)
        flags = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignBottom
        return (
            QFontMetricsF(self._note_font())
            .boundingRect(room, flags, self._last.mosaic.note)
            .adjusted(0, 0, 1, 0)
        )

    def _paint_colour_bar(self, painter: QPainter, painting: MosaicPainting) -> None:
        if self._last is None:
            return
        mosaic = painting.mosaic
        whole = painting.box((0, 0, mosaic.width, mosaic.height))
        width = max(whole.width(), min(self.width() - 2 * _MARGIN, 240))
        bar = QRectF(whole.center().x() - width / 2, whole.bottom() + 4, width, 5)
        painter.drawImage(bar, self._last.colour_bar)
        small_font(painter)
        painter.setPen(QColor(theme.MUTED))
        words = mosaic.colour_bar_for(self.scaled_subband())
        aligns = (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight)
        for align, text in zip(aligns, words.in_one_line(), strict=True):
            painter.drawText(bar.adjusted(0, 5, 0, 15), align, text)

    def _cell_at(self, position: QPointF) -> tuple[Sheet, int, int, QPointF] | None:
        painting = self.painting()
        return painting.cell_at(position) if painting else None

    def _point(self, position: QPointF) -> None:
        if not (self.pictured and (cell := self._cell_at(position))):
            self._spotlight.light(None)
            return
        sheet, row, column, place = cell
        if place != self.link.pointer:
            self.link.point_at(place)
        words = self.pictured.mosaic.words_at(sheet, row, column, place.x(), place.y())
        self._spotlight.light(sheet.subband(row, column), words)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._clicking = event.button() == Qt.MouseButton.LeftButton

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        # The release that ends a double click had no press, and lands on a panel that has changed its size.
        if self._clicking:
            self._clicking = False
            self._point(event.position())
            self._spotlight.choose(event.modifiers())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._spotlight.light(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Space:
            if self._spotlight.lit is None:
                self._walk(0)
            self._spotlight.choose(event.modifiers())
        elif key in SIDEWAYS_STEPS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._walk(SIDEWAYS_STEPS[key])
        else:
            super().keyPressEvent(event)

    def _walk(self, step: int) -> None:
        if self.pictured:
            subband = self.pictured.mosaic.subband_after(self._spotlight.lit, step)
            self._spotlight.light(subband, f"{subband.name}, {subband.words}")
