"""One row of Compare: a slice of a series with its verdict, its DWT and its WPT."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QSlider, QWidget

from pbd_viewer.core.export.identity import series_title
from pbd_viewer.core.export.wording import joined, patient_name, study_title
from pbd_viewer.core.images.series import Series, Slice
from pbd_viewer.core.wavelets.settings import Transform
from pbd_viewer.core.wavelets.subject import Subject
from pbd_viewer.gui import theme
from pbd_viewer.gui.canvas import Canvas, ViewLink, small_font, window_nudge
from pbd_viewer.gui.compare.results import PicturedRow
from pbd_viewer.gui.review import overlays
from pbd_viewer.gui.wavelets.caption import Caption
from pbd_viewer.gui.wavelets.mosaic_panel import MosaicPanel
from pbd_viewer.gui.wavelets.spotlight import Spotlight
from pbd_viewer.gui.widgets import column, label, row, tooltip, verdict_words
from pbd_viewer.gui.worker import Job, Worker

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import SliceVerdict


class OriginalCanvas(Canvas):
    window_dragged = Signal(QPointF)
    """By this much since the last signal."""

    def __init__(self, link: ViewLink) -> None:
        super().__init__(link, "Original")
        self.subject: Subject | None = None
        self.verdict: SliceVerdict | None = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.window_dragged.emit(event.position() - self._dragged_to)
        super().mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (nudge := window_nudge(event)) is not None:
            self.window_dragged.emit(nudge)
        else:
            super().keyPressEvent(event)

    def paint_overlay(self, painter: QPainter) -> None:
        from pbd_viewer.core.images.orientation import edge_letters

        super().paint_overlay(painter)
        if self.subject:
            small_font(painter, 11)
            box = self.view_box().adjusted(5, 3, -5, -3)
            if self.verdict:
                to_screen = self.pixel_to_screen().translate(*self.subject.shift)
                overlays.draw_findings(painter, box, to_screen, self.verdict.findings)
            overlays.draw_letters(painter, box, edge_letters(self.subject.slice.geometry))
            if spacing := self.subject.slice.spacing_mm:
                overlays.draw_scale(painter, box, self.pixel_to_screen().m11() / spacing[1])


class CompareRow(QWidget):
    """What it says of a slice changes with its pictures, in `show_row`, and so always belongs to them."""

    moved = Signal(int)
    """The slider asks for this slice."""
    judged = Signal(str)
    """A verdict has come from the model of this title."""

    def __init__(self, letter: str, empty: str, worker: Worker, link: ViewLink, spotlight: Spotlight) -> None:
        super().__init__()
        self.series: Series | None = None
        self.index = 0
        self.transform = Transform()
        self.shift = (0, 0)
        self._empty = empty
        self._identity = False
        self._model = ""
        self._judged: tuple[Slice, str] | None = None
        self._shown_index = 0
        self._channel = worker.channel(f"compare-verdict-{letter}")
        self.original = OriginalCanvas(link)
        self.dwt, self.wpt = (MosaicPanel(link, spotlight, name) for name in ("DWT", "WPT"))
        self.panels: tuple[Canvas, ...] = (self.original, self.dwt, self.wpt)
        badge = label(letter)
        badge.setStyleSheet(
            f"background: {theme.SELECTED}; font-weight: 600; padding: 1px 7px; border-radius: 3px"
        )
        self.title, self.verdict, self.position = Caption(), label(), label(role="muted")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(f"Slice of row {letter}")
        self.slider.setFixedWidth(110)
        self.slider.setInvertedControls(True)
        self.slider.valueChanged.connect(self.moved)
        header = row(badge, self.title, self.verdict, self.slider, self.position, spacing=8)
        header.setContentsMargins(4, 2, 6, 2)
        header.setStretch(1, 1)
        self.setLayout(column(header, row(*self.panels, spacing=2), spacing=0))
        self.set_series(None, 0)

    @property
    def subject(self) -> Subject | None:
        return Subject(self.series.slices[self.index], self.transform, self.shift) if self.series else None

    def set_series(self, series: Series | None, index: int) -> None:
        other = series is None or series is not self.series
        self.series, count = series, len(series.slices) if series else 1
        self.index = min(max(index, 0), count - 1)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, count - 1)
            self.slider.setValue(self.index)
        self.slider.setVisible(count > 1)
        if other:
            self.show_row("")
            self._show_title()

    def set_identity_shown(self, shown: bool) -> None:
        self._identity = shown
        self._show_title()

    def set_model(self, reference: str) -> None:
        self._model = reference
        self._judge()

    def show_row(self, result: PicturedRow | str) -> None:
        """Show the result for `subject`, or why there is none."""
        self._shown_index = self.index
        count = len(self.series.slices) if self.series else 1
        self.position.setText(f"{self.index + 1} / {count}" if count > 1 else "")
        if isinstance(result, str):
            self.original.subject = None
            self.original.set_picture(None, message=result if self.series else self._empty)
            self.original.title = "Original"
            self.dwt.clear()
            self.wpt.clear()
        else:
            self.original.subject = self.subject
            moved = f"moved by {self.shift[0]}, {self.shift[1]}" if any(self.shift) else ""
            self.original.title = joined(
                "Original", f"{self.transform.wavelet}, level {self.transform.level}", moved
            )
            self.original.set_picture(result.original, aspect=result.aspect)
            self.dwt.show_mosaic(result.dwt)
            self.wpt.show_mosaic(result.wpt)
        self._judge()

    def _show_title(self) -> None:
        series, identity = self.series, self._identity
        if series is None:
            self.title.set_text("")
            return
        study = (
            study_title(series, identity=identity) if series.study.date or series.study.description else ""
        )
        self.title.set_text(
            joined(patient_name(series) * identity, series_title(series, identity=identity), study)
        )

    def _judge(self) -> None:
        series, index, model, subject = self.series, self._shown_index, self._model, self.original.subject
        wanted = (subject.slice, model) if subject else None
        if wanted and wanted == self._judged:
            return
        self._judged = wanted
        self._channel.cancel()
        self._show_verdict(None, "…" if wanted else "", "")
        if not (series and wanted):
            return

        def work(job: Job) -> tuple[SliceVerdict, str]:
            from pbd_viewer.core.library import load_model
            from pbd_viewer.core.records.scoring import score_slice

            loaded = load_model(model) if model else load_model()
            return score_slice(loaded, series, index), loaded.card.title

        self._channel.submit(
            work,
            lambda result: self._take_verdict(*result),
            on_error=lambda why: self._show_verdict(None, "No verdict", why),
        )

    def _take_verdict(self, verdict: SliceVerdict, model: str) -> None:
        self.judged.emit(model)
        words = verdict_words(verdict.verdict, verdict.score)
        if self.series and len(self.series.slices) > 1:
            words += " on this slice"
        self._show_verdict(verdict, words, f"{model}, on this slice as it is stored. {verdict.reason}")

    def _show_verdict(self, verdict: SliceVerdict | None, words: str, tip: str) -> None:
        palette = self.verdict.palette()
        palette.setColor(
            self.verdict.foregroundRole(), theme.VERDICT_COLOURS[verdict.verdict if verdict else None]
        )
        self.verdict.setPalette(palette)
        self.verdict.setText(words)
        self.verdict.setToolTip(tooltip(tip))
        self.original.verdict = verdict
        self.original.update()
