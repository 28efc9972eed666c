"""What the other models say of the visible slice, each with its record."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from pbd_viewer.core.errors import PbdError
from pbd_viewer.gui import theme
from pbd_viewer.gui.review.frames import Request
from pbd_viewer.gui.widgets import column, label, tooltip, unbroken, verdict_words
from pbd_viewer.gui.worker import Job, Worker

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import SliceVerdict
    from pbd_viewer.core.library import ModelEntry

_MAIN_PAPER = "wpte-fsvm"
_REST_MS = 90


class Opinion(QAbstractButton):
    """A model's title and its verdict on one line. A click opens its card."""

    def __init__(self, entry: ModelEntry) -> None:
        super().__init__()
        self.entry = entry
        self.verdict: SliceVerdict | None = None
        self.failed = False
        self.setAccessibleName(entry.card.title)
        self.setToolTip(tooltip(f"{entry.card.title}\n{entry.card.record}\nClick for its card."))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedHeight(20)

    def show_verdict(self, verdict: SliceVerdict | None, *, failed: bool = False) -> None:
        if (verdict, failed) != (self.verdict, self.failed):
            self.verdict, self.failed = verdict, failed
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        verdict = self.verdict
        words = "Cannot be loaded" if self.failed else "…"
        if verdict:
            words = verdict_words(verdict.verdict, verdict.score)
        with QPainter(self) as painter:
            box, metrics = QRectF(self.rect()), painter.fontMetrics()
            if self.hasFocus():
                painter.fillRect(box, QColor(theme.BORDER))
            painter.setPen(QColor(theme.VERDICT_COLOURS[verdict.verdict if verdict else None]))
            painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, words)
            room = self.width() - metrics.horizontalAdvance(words) - 6
            painter.setPen(QColor(theme.TEXT))
            title = metrics.elidedText(self.entry.card.title, Qt.TextElideMode.ElideRight, room)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, title)


class Opinions(QWidget):
    card_requested = Signal(object)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.rows: list[Opinion] = []
        self._request: Request | None = None
        self._channel = worker.channel("opinions")
        self._body = QWidget()
        self._layout = column(label("OTHER METHODS, ON THIS SLICE", "heading"), self._body, spacing=2)
        self.setLayout(self._layout)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._ask)

    def set_models(self, entries: Sequence[ModelEntry]) -> None:
        self.clear()
        self.rows = [
            Opinion(entry) for entry in sorted(entries, key=lambda entry: entry.reference != _MAIN_PAPER)
        ]
        body, layout = QWidget(), column(spacing=0)
        for each in self.rows:
            each.clicked.connect(self._open_card)
            record = label(unbroken(each.entry.card.record), "note", wrap=True)
            layout.addWidget(each)
            layout.addWidget(record)
            layout.addSpacing(6)
        body.setLayout(layout)
        self._layout.replaceWidget(self._body, body)
        self._body.deleteLater()
        self._body = body

    def clear(self) -> None:
        self._request = None
        self._channel.cancel()
        for each in self.rows:
            each.show_verdict(None)

    def show_slice(self, request: Request) -> None:
        """At once after a single step; while scrolling, when it rests."""
        if self._request is None:
            self._request = request
            if not self._rest.isActive():
                self._ask()
            self._rest.start()

    def _open_card(self) -> None:
        if isinstance(row := self.sender(), Opinion):
            self.card_requested.emit(row.entry)

    def _ask(self) -> None:
        if (request := self._request) and not self._channel.busy:
            rows = [(each.entry.reference, each.show_verdict) for each in self.rows if not each.verdict]

            def score(job: Job) -> None:
                from pbd_viewer.core.library import load_model
                from pbd_viewer.core.records.scoring import score_slice

                for reference, show in rows:
                    job.check()
                    try:
                        job.post(show, score_slice(load_model(reference), request.series, request.index))
                    except PbdError:  # Choosing it as the main model gives the cause.
                        job.post(partial(show, None, failed=True))

            self._channel.submit(score, after_painting=True)
