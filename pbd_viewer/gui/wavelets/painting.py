"""Drawing a mosaic so that every subband shows the same part of the image."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from pbd_viewer.gui import theme
from pbd_viewer.gui.canvas import ViewLink, draw_ring, draw_text, small_font

if TYPE_CHECKING:
    from pbd_viewer.core.wavelets.axes import Axis
    from pbd_viewer.core.wavelets.layout import Line
    from pbd_viewer.core.wavelets.mosaic import Frame, Mosaic, Sheet

# Sides of a cell on screen from which it has room for borders, for the pointer's mark and for a value.
_BORDERED, _MARKED, _VALUED = 7, 14, 44
_CRISP_FROM = 2.5
_BORDER = QColor(200, 204, 212, 120)
_TOP_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
_TOP_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
_BOTTOM_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom


class MosaicPainting:
    """A mosaic fitted into a box of the screen, at the link's zoom and pan."""

    def __init__(self, mosaic: Mosaic, box: QRectF, link: ViewLink) -> None:
        self.mosaic, self._link = mosaic, link
        self.scale = max(1.0, min(box.width() / mosaic.width, box.height() / mosaic.height))
        left = round(box.center().x() - mosaic.width * self.scale / 2)
        top = round(box.center().y() - mosaic.height * self.scale / 2)
        self._to_screen = QTransform(self.scale, 0, 0, self.scale, left, top)

    def box(self, frame: Frame) -> QRectF:
        return self._to_screen.mapRect(QRectF(*frame))

    def cell_at(self, position: QPointF) -> tuple[Sheet, int, int, QPointF] | None:
        """The sheet, row and column under a position on screen, and the place in the image that it shows."""
        for sheet in self.mosaic.sheets:
            box = self.box(sheet.frame)
            down = (position.y() - box.y()) / box.height() * sheet.count
            across = (position.x() - box.x()) / box.width() * sheet.count
            if 0 <= down < sheet.count and 0 <= across < sheet.count:
                place = []
                for axis, centre, at in zip(
                    (sheet.across, sheet.down), self._centre(), (across, down), strict=True
                ):
                    firsts, length = axis.window(centre, self._link.zoom)
                    place.append(axis.place(int(at), firsts[int(at)] + at % 1 * length))
                return sheet, int(down), int(across), QPointF(*place)
        return None

    def draw_sheets(self, painter: QPainter, pictures: Iterable[QImage]) -> None:
        for sheet, picture in zip(self.mosaic.sheets, pictures, strict=True):
            box = self.box(sheet.frame)
            crisp = box.width() * self._link.zoom / picture.width() >= _CRISP_FROM
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not crisp)
            if self._side(sheet) < _BORDERED or (self._link.zoom, *self._centre()) == (1, 0.5, 0.5):
                painter.drawImage(box, picture)
            else:
                self._draw_zoomed(painter, sheet, picture, box)
            if sheet.off.any():
                self._dim(painter, sheet, box)

    def draw_borders(self, painter: QPainter) -> None:
        self._draw_lines(painter, self.mosaic.borders(_BORDERED / self.scale), QPen(_BORDER, 1))
        self._draw_lines(painter, self.mosaic.first_split(), QPen(QColor(theme.MUTED), 2))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_lines(painter, self.mosaic.branches, QPen(QColor(theme.MUTED), 1))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(theme.TEXT), 2))
        for subband in self.mosaic.marked:
            painter.drawRects([self.box(frame) for frame in self.mosaic.frames_of(subband)])

    def draw_names(self, painter: QPainter) -> None:
        painter.save()
        for sheet in self.mosaic.sheets:
            small_font(painter, 10 if self._side(sheet) >= _VALUED else 9)
            if self._side(sheet) < painter.fontMetrics().horizontalAdvance(sheet.subband(0, 0).name) + 10:
                continue
            for row, column, box in self._cells(sheet):
                draw_text(
                    painter, box.adjusted(3, 1, 0, 0), _TOP_LEFT, sheet.subband(row, column).name, theme.TEXT
                )
                if sheet.off[row, column]:
                    words = (
                        "off"
                        if sheet.off[row, column] == 1
                        else "partly off"
                        if box.width() > _VALUED
                        else "part"
                    )
                    draw_text(painter, box, Qt.AlignmentFlag.AlignCenter, words, theme.CAUTION)
        painter.restore()

    def draw_pointer(self, painter: QPainter, place: QPointF) -> None:
        """Ring a place of the image in every subband, and give the coefficient there."""
        from pbd_viewer.core.wavelets.scaling import number

        painter.save()
        small_font(painter)
        for sheet in self.mosaic.sheets:
            if (side := self._side(sheet)) < _MARKED:
                continue
            across = self._shares(sheet.across, self._link.centre.x(), place.x())
            down = self._shares(sheet.down, self._link.centre.y(), place.y())
            values = self.mosaic.values_at(sheet, place.x(), place.y())
            radius = 3.5 if side >= _VALUED else 2
            for row, column, box in self._cells(sheet):
                if 0 <= across[column] <= 1 and 0 <= down[row] <= 1:
                    at = box.topLeft() + QPointF(across[column] * box.width(), down[row] * box.height())
                    draw_ring(painter, at, radius)
                if side >= _VALUED:
                    # The value keeps out of the ring's way.
                    corner = _TOP_RIGHT if down[row] > 0.6 else _BOTTOM_RIGHT
                    draw_text(
                        painter,
                        box.adjusted(0, 1, -3, -1),
                        corner,
                        number(values[row, column]),
                        theme.MEASURE,
                    )
        painter.restore()

    def _centre(self) -> tuple[float, float]:
        return self._link.centre.x(), self._link.centre.y()

    def _side(self, sheet: Sheet) -> float:
        return sheet.frame[2] * self.scale / sheet.count

    def _cells(self, sheet: Sheet) -> Iterator[tuple[int, int, QRectF]]:
        for row, column in product(range(sheet.count), repeat=2):
            yield row, column, self.box(sheet.frame_of(range(row, row + 1), range(column, column + 1)))

    def _shares(self, axis: Axis, centre: float, place: float) -> list[float]:
        """How far along each cell a place of the image is drawn."""
        firsts, length = axis.window(centre, self._link.zoom)
        return ((axis.positions(place) - firsts) / length).tolist()

    def _strips(self, axis: Axis, centre: float, side: float) -> Iterator[tuple[float, float, float, float]]:
        """Each cell's start and length on screen, where the run is `side` long, and in the picture."""
        firsts, length = axis.window(centre, self._link.zoom)
        cell = side / len(firsts)
        for band, first in enumerate(firsts.tolist()):
            start, end = max(first, 0), min(first + length, axis.size)
            if start < end:
                on_screen = (band + (start - first) / length) * cell, (end - start) / length * cell
                yield *on_screen, band * axis.size + start, end - start

    def _draw_zoomed(self, painter: QPainter, sheet: Sheet, picture: QImage, box: QRectF) -> None:
        """Zoom each column of cells, then each row: 2n strips do the work of n × n cells."""
        width, height = round(box.width() * painter.device().devicePixelRatioF()), picture.height()
        columns = QImage(width, height, QImage.Format.Format_RGB32)
        columns.fill(QColor(theme.CANVAS))
        with QPainter(columns) as first:
            first.setRenderHints(painter.renderHints())
            for x, wide, start, length in self._strips(sheet.across, self._link.centre.x(), width):
                first.drawImage(QRectF(x, 0, wide, height), picture, QRectF(start, 0, length, height))
        for y, tall, start, length in self._strips(sheet.down, self._link.centre.y(), box.height()):
            painter.drawImage(
                QRectF(box.x(), box.y() + y, box.width(), tall), columns, QRectF(0, start, width, length)
            )

    @staticmethod
    def _dim(painter: QPainter, sheet: Sheet, box: QRectF) -> None:
        opacity = (sheet.off * 215).astype("uint8").tobytes()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(
            box, QImage(opacity, sheet.count, sheet.count, sheet.count, QImage.Format.Format_Alpha8)
        )

    def _draw_lines(self, painter: QPainter, lines: Iterable[Line], pen: QPen) -> None:
        painter.setPen(pen)
        painter.drawLines([self._to_screen.map(QLineF(*start, *end)) for start, end in lines])
