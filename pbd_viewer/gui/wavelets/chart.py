"""What the charts of features share: pointing at a feature lights its subband, and the reverse."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pbd_viewer.core.wavelets.subbands import Subband
from pbd_viewer.gui import theme
from pbd_viewer.gui.canvas import SIDEWAYS_STEPS, small_font
from pbd_viewer.gui.wavelets.spotlight import Spotlight

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def faded(colour: str, alpha: int) -> QColor:
    made = QColor(colour)
    made.setAlpha(alpha)
    return made


def write(
    painter: QPainter, box: QRectF, align: Qt.AlignmentFlag, text: str, colour: str = theme.MUTED
) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(box, align, text)


def figures(value: float) -> str:
    """Three significant figures, zeros included, so that a column of them lines up."""
    return (f"{value:.0f}" if abs(value) >= 99.95 else f"{value:#.3g}").replace("-", "−")


def round_ticks(low: float, high: float, most: int = 5) -> list[float]:
    """Round values for an axis, from at or below `low` to at or above `high`."""
    rough = (high - low or 1) / most
    decade = 10 ** math.floor(math.log10(rough))
    step = next(factor * decade for factor in (1, 2, 2.5, 5, 10) if factor * decade >= rough)
    first = math.floor(low / step)
    return [index * step for index in range(first, max(math.ceil(high / step), first + 1) + 1)]


class Chart(QWidget):
    """Left and Right walk through the features, and Space chooses one, as a click does."""

    def __init__(self, spotlight: Spotlight, name: str) -> None:
        super().__init__()
        self.subbands: Sequence[Subband | None] = ()
        self.message = ""
        """Shown while there are no features."""
        self._spotlight = spotlight
        self._pointed: int | None = None
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(110)
        spotlight.moved.connect(self.update)

    def index_at(self, position: QPointF) -> int | None:
        raise NotImplementedError

    def words_for(self, index: int) -> str:
        raise NotImplementedError

    def paint_chart(self, painter: QPainter) -> None:
        raise NotImplementedError

    def lit(self) -> list[int]:
        """The feature under the pointer, or those of the subband that is pointed at elsewhere."""
        pointed, subband = self._pointed, self._spotlight.lit
        if pointed is not None and pointed < len(self.subbands) and self.subbands[pointed] == subband:
            return [pointed]
        return [at for at, own in enumerate(self.subbands) if own and subband and own.overlaps(subband)]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.BASE))
            if self.subbands:
                small_font(painter)
                painter.save()
                self.paint_chart(painter)
                painter.restore()
            else:
                painter.setPen(QColor(theme.MUTED))
                painter.drawText(
                    self.rect().adjusted(12, 0, -12, 0), CENTRE | Qt.TextFlag.TextWordWrap, self.message
                )
            if self.hasFocus():
                painter.setPen(QColor(theme.MUTED))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(self.index_at(event.position()) if self.subbands else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)
            self._spotlight.choose(event.modifiers())

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._pointed = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in SIDEWAYS_STEPS and self.subbands:
            self._point(
                0 if self._pointed is None else (self._pointed + SIDEWAYS_STEPS[key]) % len(self.subbands)
            )
        elif key == Qt.Key.Key_Space:
            self._spotlight.choose(event.modifiers())
        else:
            event.ignore()

    def _point(self, index: int | None) -> None:
        self._pointed = index
        if index is None:
            self._spotlight.light(None)
        else:
            self._spotlight.light(self.subbands[index], self.words_for(index))
        self.update()
