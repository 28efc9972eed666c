"""The spider-web plot: a spoke for each feature."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from pbd_viewer.gui import theme
from pbd_viewer.gui.wavelets.chart import CENTRE, LEFT, faded, round_ticks, write
from pbd_viewer.gui.wavelets.feature_chart import FeatureChart
from pbd_viewer.gui.wavelets.results import Charted
from pbd_viewer.gui.wavelets.spotlight import Spotlight

_LABEL_ROOM = 17
_CLASSES = (
    ("Healthy training images", theme.NO_FINDING, Qt.PenStyle.DashLine),
    ("Pathological training images", theme.PATHOLOGICAL, Qt.PenStyle.DotLine),
)


class SpiderChart(FeatureChart):
    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__(spotlight, "Features as a spider web")

    def radius(self) -> float:
        return min(self.width(), self.height()) / 2 - _LABEL_ROOM

    def middle(self) -> QPointF:
        return QPointF(
            max(self.width() / 2, min(self.width() - self.radius() - 30, 250 + self.radius())),
            self.height() / 2,
        )

    def point(self, index: int, distance: float) -> QPointF:
        angle = math.tau * index / len(self.subbands)
        return self.middle() + QPointF(math.sin(angle), -math.cos(angle)) * distance

    def index_at(self, position: QPointF) -> int | None:
        away = position - self.middle()
        if math.hypot(away.x(), away.y()) > self.radius() + 2 * _LABEL_ROOM:
            return None
        return round(math.atan2(away.x(), -away.y()) / math.tau * len(self.subbands)) % len(self.subbands)

    def paint_chart(self, painter: QPainter) -> None:
        if not (frame := self.frame):
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # The centre lies a little below the lowest value, which spreads the classes apart.
        low = frame.low - 0.15 * (frame.high - frame.low) * bool(frame.explanation)
        high = max(frame.high, low + 1e-9)

        def web(values: Iterable[float]) -> QPolygonF:
            distances = ((value - low) / (high - low) * self.radius() for value in values)
            return QPolygonF([self.point(index, distance) for index, distance in enumerate(distances)])

        rings = [tick for tick in round_ticks(low, high, 4) if low < tick <= high]
        painter.setPen(QColor(theme.BORDER))
        for ring in (*rings, high):
            distance = (ring - low) / (high - low) * self.radius()
            painter.drawEllipse(self.middle(), distance, distance)
        self._paint_spokes(painter, frame)
        known = frame.explanation
        for spread, (_, colour, dashes) in zip(
            (known.healthy, known.pathological) if known else (), _CLASSES, strict=False
        ):
            band = QPainterPath()
            band.addPolygon(web(spread.high.tolist()))
            band.addPolygon(web(spread.low.tolist()))
            painter.fillPath(band, faded(colour, 50))
            painter.setPen(QPen(QColor(colour), 1.3, dashes))
            painter.drawPolygon(web(spread.median.tolist()))
        if self.features:
            painter.setPen(QPen(QColor(theme.TEXT), 1.6))
            painter.setBrush(faded(theme.ACCENT, 0 if known else 70))
            painter.drawPolygon(own := web(self.features.values))
            painter.setBrush(QColor(theme.TEXT))
            for index in self.lit():
                painter.drawEllipse(own.at(index), 2.5, 2.5)
        self._paint_legend(
            painter, frame, f"Centre {low:.2g}; rings at {', '.join(f'{ring:g}' for ring in rings)}"
        )

    def _paint_spokes(self, painter: QPainter, frame: Charted) -> None:
        lit, count = set(self.lit()), len(frame.names)
        every = 2 ** max(0, math.ceil(math.log2(count * 24 / (math.tau * max(self.radius(), 1)))))
        for index, name in enumerate(frame.names):
            if index % every == 0 or index in lit:
                painter.setPen(QColor(theme.ACCENT if index in lit else theme.BORDER))
                painter.drawLine(self.middle(), self.point(index, self.radius()))
            if index % every == 0:
                away = self.point(index, 1) - self.middle()
                reach = QPointF(away.x() * (5 + 3.5 * len(name)), away.y() * 9)
                box = QRectF(-30, -8, 60, 16).translated(self.point(index, self.radius()) + reach)
                write(painter, box, CENTRE, name, theme.TEXT if index in lit else theme.MUTED)

    def _paint_legend(self, painter: QPainter, frame: Charted, scale: str) -> None:
        line = QRectF(8, 2, 240, 16)
        write(painter, line, LEFT, frame.unit, theme.TEXT)
        write(painter, line.translated(0, 16), LEFT, scale)
        if not frame.explanation:
            return
        line.translate(0, 24)
        for name, colour, dashes in (("This image", theme.TEXT, Qt.PenStyle.SolidLine), *_CLASSES):
            line.translate(0, 16)
            painter.setPen(QPen(QColor(colour), 1.5, dashes))
            painter.drawLine(QPointF(9, line.center().y()), QPointF(29, line.center().y()))
            write(painter, line.translated(28, 0), LEFT, name)
        write(painter, line.translated(28, 16), LEFT, "(median, and 5 to 95 %)")
