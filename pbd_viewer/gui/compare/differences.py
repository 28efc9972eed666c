"""The differences between the two rows' features, the largest first."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from pbd_viewer.core.wavelets.subbands import Subband
from pbd_viewer.gui import theme
from pbd_viewer.gui.wavelets.chart import CENTRE, LEFT, RIGHT, Chart, figures, write
from pbd_viewer.gui.wavelets.spotlight import Spotlight

if TYPE_CHECKING:
    from pbd_viewer.core.wavelets.comparison import Differences

_HEAD, _NAME, _NUMBER, _LOWEST_LINE, _HIGHEST_LINE = 38, 42, 38, 14, 24
_SMALLEST_SCALE = 0.1
"""Of the features' mean, so that slight differences look slight."""


class DifferenceChart(Chart):
    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__(spotlight, "Feature differences")
        self.differences: Differences | None = None

    def show_differences(self, differences: Differences | None, message: str = "") -> None:
        self.differences, self.message = differences, message
        self.subbands = [*map(Subband.named, differences.names)] if differences else ()
        self.update()

    def lines(self) -> int:
        """How many features have room."""
        return max(1, min(len(self.subbands), (self.height() - _HEAD - 4) // _LOWEST_LINE))

    def line(self, index: int) -> QRectF:
        height = min((self.height() - _HEAD - 4) / self.lines(), _HIGHEST_LINE)
        return QRectF(8, _HEAD + index * height, self.width() - 16, height)

    def index_at(self, position: QPointF) -> int | None:
        index = int((position.y() - _HEAD) // self.line(0).height())
        return index if 0 <= index < self.lines() else None

    def words_for(self, index: int) -> str:
        if not (apart := self.differences):
            return ""
        return f"{apart.names[index]}: A {apart.first[index]:.4g}, B {apart.second[index]:.4g}"

    def paint_chart(self, painter: QPainter) -> None:
        if not (apart := self.differences):
            return
        shown, changes, lit = self.lines(), apart.change.tolist(), self.lit()
        more = f", the largest {shown} of {len(changes)}" if shown < len(changes) else ""
        write(painter, QRectF(8, 2, self.width(), 16), LEFT, apart.unit + more, theme.TEXT)
        self._paint_line(painter, QRectF(8, 20, self.width() - 16, 16), ("", "A", "B", "B − A"), theme.MUTED)
        scale = max(abs(changes[0]), _SMALLEST_SCALE * float(apart.first.mean())) or 1
        for index, change in enumerate(changes[:shown]):
            line = self.line(index)
            if index in lit:
                painter.fillRect(line.adjusted(-6, 0, 6, 0), QColor(theme.SELECTED))
            numbers = (
                figures(apart.first[index]),
                figures(apart.second[index]),
                f"{change:+z.{2 if scale >= 0.2 else 3}f}".replace("-", "−"),
            )
            self._paint_line(
                painter, line, (apart.names[index], *numbers), theme.TEXT if index in lit else theme.MUTED
            )
            track = line.adjusted(_NAME + 2 * _NUMBER, 0, -_NUMBER - 6, 0)
            middle = round(track.center().x())
            painter.fillRect(QRectF(middle, line.y(), 1, line.height() + 1), QColor(theme.BORDER))
            bar = QRectF(middle, line.center().y() - 4, change / scale * track.width() / 2, 8)
            painter.fillRect(bar.normalized(), QColor(theme.ACCENT))

    @staticmethod
    def _paint_line(painter: QPainter, line: QRectF, cells: tuple[str, ...], colour: str) -> None:
        name, first, second, change = cells
        write(painter, line, LEFT, name, theme.TEXT)
        for at, text in enumerate((first, second)):
            write(
                painter,
                QRectF(line.x() + _NAME - 8 + at * _NUMBER, line.y(), _NUMBER, line.height()),
                CENTRE,
                text,
                colour,
            )
        write(painter, line, RIGHT, change, theme.TEXT if name else colour)
