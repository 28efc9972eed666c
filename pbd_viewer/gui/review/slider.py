"""The slice slider, with each slice's score drawn along it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider

from pbd_viewer.gui import theme

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import SliceVerdict

_CAPTION_WIDTH = 92


class ScoreSlider(QAbstractSlider):
    """A bar's height is the score. A dash above it flags the slice; a dash below means not assessed."""

    def __init__(self) -> None:
        super().__init__()
        self.verdicts: Sequence[SliceVerdict | None] = ()
        self.marks: Sequence[int] = []
        self._threshold: float | None = None
        self._bars: QPixmap | None = None
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setRange(0, 0)
        self.setFixedHeight(44)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # Down moves on, as in the panels.
        self.setInvertedControls(True)
        self.setAccessibleName("Slice")
        self.setToolTip(
            "Each slice's score, with the threshold dotted. A dash above marks a flagged slice, and a dash "
            "below one that was not assessed. A dot marks a slice on which, by your review, disease shows."
        )

    def show_scores(self, verdicts: Sequence[SliceVerdict | None], threshold: float | None) -> None:
        self.verdicts, self._threshold, self._bars = verdicts, threshold, None
        self.update()

    def show_marks(self, marks: Sequence[int]) -> None:
        """The slices on which the reader sees disease."""
        if marks != self.marks:
            self.marks, self._bars = marks, None
            self.update()

    def show_place(self, index: int, count: int) -> None:
        """Move without asking for a slice."""
        with QSignalBlocker(self):
            self.setMaximum(count - 1)
            self.setValue(index)
        self.setVisible(count > 1)

    def _track(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_CAPTION_WIDTH, 9, -8, -8)

    def _cell(self, index: int, count: int) -> QRectF:
        track = self._track()
        width = track.width() / count
        return QRectF(track.x() + index * width, track.y(), width, track.height())

    def _draw_bars(self) -> QPixmap:
        bars = QPixmap(self.size() * self.devicePixelRatioF())
        bars.setDevicePixelRatio(self.devicePixelRatioF())
        bars.fill(QColor(theme.BASE))
        track, count = self._track(), len(self.verdicts)
        # Where slices outnumber pixels, each pixel shows the highest score among its slices.
        stride = max(1, count // max(1, int(track.width())))
        with QPainter(bars) as painter:
            painter.fillRect(QRectF(track.x(), track.bottom(), track.width(), 1), QColor(theme.BORDER))
            for index in range(0, count, stride):
                known = [each for each in self.verdicts[index : index + stride] if each]
                if known:
                    worst = max(known, key=lambda each: each.score or 0)
                    cell = self._cell(index, count)
                    width = min(max(cell.width() * stride * 0.8, 1), 28)
                    bar = QRectF(cell.center().x() - width / 2, track.bottom() + 3, width, 1)
                    if worst.score is not None:
                        bar.setBottom(track.bottom())
                        bar.setTop(track.bottom() - max(2, worst.score * track.height()))
                    painter.fillRect(bar, QColor(theme.VERDICT_COLOURS[worst.verdict]))
                    if worst.verdict == "pathological":  # Atrophy flags a slice whose bar is low.
                        painter.fillRect(QRectF(bar.x(), track.top() - 4, width, 2), QColor(theme.TEXT))
            if self._threshold is not None:
                height = track.bottom() - self._threshold * track.height()
                painter.setPen(QPen(QColor(theme.DISABLED), 1, Qt.PenStyle.DotLine))
                painter.drawLine(QPointF(track.left(), height), QPointF(track.right(), height))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.BASE))
            painter.setBrush(QColor(theme.TEXT))
            for index in self.marks if count else ():
                painter.drawEllipse(QPointF(self._cell(index, count).center().x(), track.bottom() + 1), 3, 3)
        return bars

    def paintEvent(self, event: QPaintEvent) -> None:
        self._bars = self._bars or self._draw_bars()
        count = self.maximum() + 1
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._bars)
            painter.setPen(QColor(theme.ACCENT if self.hasFocus() else theme.TEXT))
            caption = QRectF(8, 0, _CAPTION_WIDTH, self.height())
            word = "Slice " if count < 100 else ""
            painter.drawText(caption, Qt.AlignmentFlag.AlignVCenter, f"{word}{self.value() + 1} / {count}")
            cell = self._cell(self.value(), count)
            width = min(max(cell.width(), 3), 32) + 2
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawRoundedRect(
                QRectF(cell.center().x() - width / 2, 2.5, width, self.height() - 5), 3, 3
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._bars = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        track = self._track()
        self.setValue(int((event.position().x() - track.x()) / track.width() * (self.maximum() + 1)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.setValue(self.value() - round(event.angleDelta().y() / 120))
