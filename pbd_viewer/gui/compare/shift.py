"""Moves the lower row's head by a few pixels, and shows how far each kind of feature moves with it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from pbd_viewer.gui import theme
from pbd_viewer.gui.canvas import small_font
from pbd_viewer.gui.wavelets.chart import CENTRE, LEFT, RIGHT, write
from pbd_viewer.gui.widgets import column, label, row

if TYPE_CHECKING:
    from pbd_viewer.core.wavelets.comparison import Movement

_FARTHEST = 8
_LINE, _NAME, _NUMBER = 16, 104, 44
_HINT = "Move the head by a pixel or two to see which features stay put."


class MovementChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.movements: Sequence[Movement] = ()
        self.setFixedHeight(6 * _LINE + 10)
        self.setAccessibleName("How far each feature set moves")
        self.setToolTip("The length of the change in each set of features, over the length of the set.")

    def show_movements(self, movements: Sequence[Movement]) -> None:
        self.movements = movements
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.BASE))
            if not self.movements:
                painter.setPen(QColor(theme.MUTED))
                painter.drawText(
                    self.rect().adjusted(12, 0, -12, 0), CENTRE | Qt.TextFlag.TextWordWrap, _HINT
                )
                return
            small_font(painter)
            line = QRectF(8, 3, self.width() - 16, _LINE)
            write(painter, line, LEFT, "How far B's own features move", theme.TEXT)
            scale = max(1.0, *(movement.share for movement in self.movements))
            for movement in self.movements:
                line.translate(0, _LINE)
                write(painter, line, LEFT, movement.feature_set)
                write(painter, line, RIGHT, f"{100 * movement.share:.1f} %", theme.TEXT)
                width = max(1, movement.share / scale * (line.width() - _NAME - _NUMBER))
                painter.fillRect(
                    QRectF(line.x() + _NAME, line.center().y() - 4, width, 8), QColor(theme.ACCENT)
                )


class ShiftPanel(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.right, self.down = QSpinBox(), QSpinBox()
        for box, way in ((self.right, "right"), (self.down, "down")):
            box.setRange(-_FARTHEST, _FARTHEST)
            box.setSuffix(f" {way}")
            box.setAccessibleName(f"Pixels to move B {way}")
            box.valueChanged.connect(self.changed)
        self.chart = MovementChart()
        self.setLayout(
            column(
                row(label("SHIFT B, PIXELS", "heading"), None, self.right, self.down), self.chart, spacing=4
            )
        )

    def reset(self) -> None:
        with QSignalBlocker(self):
            self.right.setValue(0)
            self.down.setValue(0)

    @property
    def shift(self) -> tuple[int, int]:
        return self.right.value(), self.down.value()
