"""A bar for each feature, between the spreads of the training images, with its push on the verdict below."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from pbd_viewer.gui import theme
from pbd_viewer.gui.wavelets.chart import CENTRE, LEFT, RIGHT, faded, figures, round_ticks, write
from pbd_viewer.gui.wavelets.feature_chart import FeatureChart
from pbd_viewer.gui.wavelets.layer import Layer
from pbd_viewer.gui.wavelets.results import Charted
from pbd_viewer.gui.wavelets.spotlight import Spotlight

if TYPE_CHECKING:
    from pbd_viewer.core.methods.explanation import Explanation, Spread

_AXIS_WIDTH, _LINE, _PUSH_HEIGHT = 40, 16, 44
_SMALLEST_PUSH_SCALE = 0.02
_BAR = "#6d626b"


class BarChart(FeatureChart):
    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__(spotlight, "Features as bars")
        self._backdrop = Layer(theme.BASE)

    def plot(self) -> QRectF:
        push = _PUSH_HEIGHT if self.frame and self.frame.explanation else 0
        return QRectF(self.rect()).adjusted(_AXIS_WIDTH, _LINE + 15, -8, -_LINE - push - 2)

    def slot(self, index: int) -> QRectF:
        plot = self.plot()
        width = plot.width() / len(self.subbands)
        return QRectF(plot.x() + index * width, plot.y(), width, plot.height())

    def index_at(self, position: QPointF) -> int | None:
        index = int((position.x() - self.plot().x()) // self.slot(0).width())
        return index if 0 <= index < len(self.subbands) else None

    def paint_chart(self, painter: QPainter) -> None:
        if not (frame := self.frame):
            return
        plot, lit = self.plot(), set(self.lit())
        low = 1.04 * min(0, frame.low)
        high = max(1.04 * frame.high, 0, low + 1e-9)
        known = frame.explanation
        boxes = [_marks(known.healthy), _marks(known.pathological)] if known else []

        def height_of(value: float) -> float:
            return plot.bottom() - (value - low) / (high - low) * plot.height()

        def paint_backdrop(painter: QPainter) -> None:
            for index in lit:
                painter.fillRect(self.slot(index).adjusted(0, -12, 0, self.height()), QColor(theme.SELECTED))
            ticks = round_ticks(low, high, max(2, int(plot.height() / 18)))
            for tick in (tick for tick in ticks if low <= tick <= high):
                y = round(height_of(tick))
                painter.fillRect(QRectF(plot.x(), y, plot.width(), 1), faded(theme.BORDER, 130))
                write(painter, QRectF(0, y - 8, _AXIS_WIDTH - 6, 16), RIGHT, f"{tick:g}")
            self._paint_names(painter, frame, lit)
            for side, marks in zip((-1, 1), boxes, strict=False):
                self._paint_spread(painter, marks, side, height_of)

        self._backdrop.draw(painter, self, (lit, low, high, frame.names, boxes), paint_backdrop)
        self._paint_legend(painter, frame)
        if self.features:
            self._paint_bars(painter, self.features, lit, height_of)
        if known:
            self._paint_pushes(painter, known)

    def _middles(self) -> list[float]:
        first = self.slot(0)
        return [first.center().x() + index * first.width() for index in range(len(self.subbands))]

    def _paint_bars(
        self, painter: QPainter, features: Charted, lit: set[int], height_of: Callable[[float], float]
    ) -> None:
        slot = self.slot(0).width()
        width = min(slot * 0.28, 14) if features.explanation else min(max(slot * 0.62, 1), 40)
        for index, (middle, value) in enumerate(zip(self._middles(), features.values, strict=True)):
            top = height_of(value)
            bar = QRectF(
                QPointF(middle - width / 2, top), QPointF(middle + width / 2, height_of(0))
            ).normalized()
            if features.explanation:
                painter.fillRect(bar, QColor(theme.ACCENT if index in lit else _BAR))
                # The cap reaches across both spreads, so that the value can be read against them.
                reach = min(slot * 0.42, 21)
                painter.fillRect(QRectF(middle - reach, round(top) - 1, 2 * reach, 2), QColor(theme.TEXT))
            else:
                painter.fillRect(bar, QColor(theme.TEXT if index in lit else theme.ACCENT))
            if slot >= 30 and not features.explanation:
                write(painter, QRectF(middle - 30, top - 14, 60, 14), CENTRE, figures(value), theme.TEXT)
            elif lit == {index}:
                words = f"{features.names[index]} {figures(value)}" if slot < 30 else figures(value)
                write(painter, QRectF(middle - 40, self.plot().y() - 12, 80, 14), CENTRE, words, theme.TEXT)

    def _paint_spread(
        self, painter: QPainter, marks: list[list[float]], side: int, height_of: Callable[[float], float]
    ) -> None:
        slot = self.slot(0).width()
        width, offset = min(slot * 0.17, 8), side * min(slot * 0.29, 14)
        for middle, *values in zip(self._middles(), *marks, strict=True):
            _paint_box(painter, middle + offset, width, [*map(height_of, values)], side > 0)

    def _paint_names(self, painter: QPainter, frame: Charted, lit: set[int]) -> None:
        widest = max(map(painter.fontMetrics().horizontalAdvance, frame.names[-4:])) + 4
        every = next(
            n for n in (1, 2, 4, 8, 16, 32, 64, 256) if n * self.slot(0).width() >= widest or n == 256
        )
        for index in range(0, len(frame.names), every):
            box = QRectF(self.slot(index).center().x() - 30, self.plot().bottom() + 1, 60, _LINE)
            write(painter, box, CENTRE, frame.names[index], theme.TEXT if index in lit else theme.MUTED)

    def _paint_pushes(self, painter: QPainter, known: Explanation) -> None:
        plot = self.plot()
        strip = QRectF(plot.x(), plot.bottom() + _LINE + 3, plot.width(), _PUSH_HEIGHT - 6)
        middle = round(strip.center().y())
        painter.fillRect(QRectF(strip.x(), middle, strip.width(), 1), QColor(theme.BORDER))
        write(painter, QRectF(0, middle - 8, _AXIS_WIDTH - 6, 16), RIGHT, "Push")
        if not self.features:
            return
        pushes = known.push.tolist()
        scale = max(_SMALLEST_PUSH_SCALE, *map(abs, pushes))
        slot = self.slot(0).width()
        width = min(slot * 0.28, 14)
        for x, push in zip(self._middles(), pushes, strict=True):
            bar = QRectF(x - width / 2, middle, width, -push / scale * strip.height() / 2).normalized()
            colour = theme.PATHOLOGICAL if push > 0 else theme.NO_FINDING
            painter.fillRect(bar, QColor(colour))
            if slot >= 26 and abs(push) >= 0.005:
                box = QRectF(x - 30, middle + 1 if push > 0 else middle - 14, 60, 14)
                write(painter, box, CENTRE, f"{100 * push:+.0f}".replace("-", "−"), colour)

    def _paint_legend(self, painter: QPainter, frame: Charted) -> None:
        line = QRectF(8, 2, self.width() - 16, _LINE)

        def say(text: str, colour: str, gap: int = 12) -> None:
            write(painter, line, LEFT, text, colour)
            line.setLeft(line.x() + painter.fontMetrics().horizontalAdvance(text) + gap)

        say(frame.unit, theme.TEXT, 20)
        if not (known := frame.explanation):
            return
        painter.fillRect(QRectF(line.x(), line.center().y() - 1, 14, 2), QColor(theme.TEXT))
        line.setLeft(line.x() + 18)
        say("This image", theme.MUTED)
        say("Training:", theme.MUTED, 8)
        for filled, name in ((False, "healthy"), (True, "pathological")):
            _paint_box(painter, line.x() + 3, 6, [line.y() + y for y in (1, 4, 8, 12, 15)], filled)
            line.setLeft(line.x() + 11)
            say(name, theme.MUTED)
        if not self.features:
            return
        words = (
            f"The pushes take that model's score from {100 * known.baseline:.0f} to {100 * known.score:.0f} %"
        )
        if painter.fontMetrics().horizontalAdvance(words) < line.width():
            write(painter, line, RIGHT, words)


def _marks(spread: Spread) -> list[list[float]]:
    percentiles = (spread.high, spread.upper_quartile, spread.median, spread.lower_quartile, spread.low)
    return [each.tolist() for each in percentiles]


def _paint_box(painter: QPainter, x: float, width: float, heights: list[float], pathological: bool) -> None:
    """A box plot from the 95th percentile down to the 5th: hollow for healthy, solid for pathological."""
    top, upper, median, lower, bottom = heights
    colour = QColor(theme.PATHOLOGICAL if pathological else theme.NO_FINDING)
    painter.setPen(colour)
    painter.setBrush(colour if pathological else Qt.BrushStyle.NoBrush)
    x, half = round(x), max(1, int(width / 2))
    painter.drawLines([QLineF(x, top, x, upper), QLineF(x, lower, x, bottom)])
    painter.drawRect(QRectF(x - half, upper, 2 * half, lower - upper))
    painter.setPen(QColor(theme.BASE) if pathological else colour)
    painter.drawLine(QLineF(x - half + 1, median, x + half - 1, median))
