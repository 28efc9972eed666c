"""One subband enlarged, with its histogram and its numbers."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QFormLayout, QWidget

from pbd_viewer.core.wavelets.subbands import Subband
from pbd_viewer.gui import theme
from pbd_viewer.gui.canvas import ViewLink, small_font
from pbd_viewer.gui.wavelets.chart import CENTRE, LEFT, RIGHT, write
from pbd_viewer.gui.wavelets.inset import InsetCanvas
from pbd_viewer.gui.wavelets.mosaic_panel import MosaicPanel
from pbd_viewer.gui.wavelets.painting import MosaicPainting
from pbd_viewer.gui.wavelets.results import Shown
from pbd_viewer.gui.wavelets.spotlight import Spotlight
from pbd_viewer.gui.widgets import column, label, row

if TYPE_CHECKING:
    from pbd_viewer.core.wavelets.features import SubbandSummary

_NUMBERS = ("Coefficients", "Energy share", "Shannon entropy", "Tsallis entropy")


class EnlargedSubband(InsetCanvas, MosaicPanel):
    TITLE_HEIGHT = 0

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """It is the chosen subband already."""

    def paint_highlights(self, painter: QPainter, painting: MosaicPainting) -> None:
        """It has no other subbands to stand out from."""

    def scaled_subband(self) -> Subband | None:
        return self.pictured.mosaic.sheets[0].subband(0, 0) if self.pictured else None


class Histogram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.summary: SubbandSummary | None = None
        self.setAccessibleName("Histogram of the subband")

    def paintEvent(self, event: QPaintEvent) -> None:
        from pbd_viewer.core.wavelets.scaling import number

        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.BASE))
            if not (summary := self.summary):
                return
            small_font(painter)
            plot, counts = QRectF(self.rect()).adjusted(38, 24, -10, -20), summary.counts.tolist()
            write(
                painter,
                QRectF(8, 2, self.width(), 16),
                LEFT,
                f"Count in each of {len(counts)} bins",
                theme.TEXT,
            )

            # Logarithmic, or the background's one bin would flatten all others.
            def height_of(count: int) -> float:
                return plot.bottom() - math.log1p(count) / math.log1p(max(counts)) * plot.height()

            most = max(counts)
            for tick in (10**power for power in range(len(str(most)))):
                y = round(height_of(tick))
                painter.fillRect(QRectF(plot.x(), y, plot.width(), 1), QColor(theme.RAISED))
                write(painter, QRectF(0, y - 8, plot.x() - 4, 16), RIGHT, f"{tick:,}")
            width, outline = plot.width() / len(counts), [plot.bottomLeft()]
            for at, count in enumerate(counts):
                top = height_of(count)
                outline += [QPointF(plot.x() + at * width, top), QPointF(plot.x() + (at + 1) * width, top)]
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(0, 0, 0, 0))
            painter.setBrush(QColor(theme.ACCENT))
            painter.drawPolygon(QPolygonF([*outline, plot.bottomRight()]))
            below = QRectF(plot.x(), plot.bottom() + 2, plot.width(), 16)
            for align, text in (
                (LEFT, number(summary.low)),
                (CENTRE, "coefficient"),
                (RIGHT, number(summary.high)),
            ):
                write(painter, below, align, text)


class SubbandTab(QWidget):
    def __init__(self, link: ViewLink, spotlight: Spotlight) -> None:
        super().__init__()
        self.panel = EnlargedSubband(link, spotlight, "The subband, enlarged")
        self.histogram = Histogram()
        self.heading = label(wrap=True)
        self.numbers = {name: label() for name in _NUMBERS}
        form = QFormLayout()
        form.setVerticalSpacing(3)
        for name, value in self.numbers.items():
            form.addRow(label(name, "muted"), value)
        hint = label("Click another subband above. A double click here fills the window.", "muted", wrap=True)
        layout = row(self.panel, self.histogram, column(self.heading, form, None, hint, margin=6), spacing=4)
        for at, stretch in enumerate((3, 4, 3)):
            layout.setStretch(at, stretch)
        self.setLayout(layout)

    def show_result(self, shown: Shown | None) -> None:
        summary = shown.view.inspection.summary if shown and shown.view.inspection else None
        self.histogram.summary = summary
        self.histogram.update()
        if not (shown and shown.enlarged and summary):
            self.panel.blank()
            for value in self.numbers.values():
                value.clear()
            return
        self.panel.show_mosaic(shown.enlarged)
        self.heading.setText(f"{summary.subband.name}: {summary.subband.words}")
        values = (
            f"{summary.shape[1]} × {summary.shape[0]}",
            f"{100 * summary.energy_share:.3g} %",
            f"{summary.shannon:.3f} nats",
            f"{summary.tsallis:.3f} (q = {summary.q:g})",
        )
        for name, text in zip(_NUMBERS, values, strict=True):
            self.numbers[name].setText(text)
