"""The verdict on the series and on the visible slice, the model and its record."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea, QWidget

from pbd_viewer.core.export.wording import percent
from pbd_viewer.gui import theme
from pbd_viewer.gui.review.card import CardDialog
from pbd_viewer.gui.review.opinions import Opinions
from pbd_viewer.gui.review.verdict_feed import VerdictFeed
from pbd_viewer.gui.widgets import (
    Choice,
    Paragraph,
    button,
    column,
    holding,
    label,
    row,
    say,
    unbroken,
    verdict_words,
)
from pbd_viewer.gui.worker import Worker

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import SeriesVerdict, SliceVerdict, Verdict
    from pbd_viewer.core.library import ModelEntry


class Headline(QWidget):
    """A verdict in its colour and shape, with the score apart so that it is not read as a confidence."""

    def __init__(self, pixels: int) -> None:
        super().__init__()
        self.verdict: Verdict | None = None
        self.words = self.score = ""
        self._font = self.font()
        self._font.setPixelSize(pixels)
        self._font.setBold(True)
        self.setFixedHeight(QFontMetrics(self._font).height())
        self.setToolTip(
            "The higher the score, the more suspicious the image. The lesion map's score is about "
            "lesions alone; widened sulci and ventricles are a finding of their own."
        )

    def announce(self, result: SliceVerdict | SeriesVerdict | None, instead: str = "") -> None:
        self.verdict = result.verdict if result else None
        self.words = instead or verdict_words(self.verdict)
        self.score = f"score {percent(result.score)}" if result and result.score is not None else ""
        self.setAccessibleName(f"{self.words} {self.score}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(
                self.rect(), Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, self.score
            )
            painter.setFont(self._font)
            painter.setPen(QColor(theme.VERDICT_COLOURS[self.verdict]))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.words)


def _titles(entries: Sequence[ModelEntry]) -> list[str]:
    """Models of one title are told apart by their files' names."""
    repeats = Counter(each.card.title for each in entries)
    return [
        each.card.title if repeats[each.card.title] == 1 else Path(each.reference).stem for each in entries
    ]


class VerdictPanel(QScrollArea):
    model_chosen = Signal(str)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._entries: Sequence[ModelEntry] = ()
        self.subject = label(role="heading")
        self.headline = Headline(19)
        self.reason = label(wrap=True)
        self.notes = label(role="caution", wrap=True)
        self.slice_subject = label("THIS SLICE", "heading")
        self.slice_headline = Headline(13)
        self.slice_reason = Paragraph()
        self._slice_part = holding(
            column(self.slice_subject, self.slice_headline, self.slice_reason, spacing=2)
        )
        self.elsewhere = label(role="caution", wrap=True)
        self.study = label(role="note", wrap=True)
        self.models = Choice("Main model")
        self.models.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.models.activated.connect(lambda index: self.model_chosen.emit(self._entries[index].reference))
        self.card_button = button("Card…", self.show_main_card)
        self.record = label(role="note", wrap=True)
        self.opinions = Opinions(worker)
        self.opinions.card_requested.connect(self._show_card)
        choice = row(self.models, self.card_button)
        choice.setStretch(0, 1)
        verdict = column(
            self.subject, self.headline, self.reason, self.elsewhere, self.notes, self.study, spacing=4
        )
        model = column(label("MODEL", "heading"), choice, self.record, spacing=4)
        self.setWidget(
            holding(column(verdict, self._slice_part, model, self.opinions, None, margin=10, spacing=12))
        )
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def set_models(self, entries: Sequence[ModelEntry], main: str) -> None:
        self._entries = entries
        self.models.clear()
        self.models.addItems(_titles(entries))
        index = next((at for at, each in enumerate(entries) if each.reference == main), -1)
        self.models.setCurrentIndex(index)
        self.record.setText(unbroken(entries[index].card.record) if index >= 0 else "")
        self.opinions.set_models([each for each in entries if each.reference != main])
        for before, after in pairwise([self.card_button, *self.opinions.rows]):
            self.setTabOrder(before, after)

    def show_series(self, feed: VerdictFeed) -> None:
        count, verdict = len(feed.slices), feed.scored.verdict if feed.scored else None
        self.subject.setText("SERIES" if count > 1 else "IMAGE")
        self.headline.announce(verdict, "No verdict" if feed.failure else "")
        if verdict:
            reason = unbroken(verdict.reason)
        elif feed.failure:
            reason = feed.failure
        elif feed.series and not feed.series.complete:
            reason = "Its files are not all listed. If you cancelled that, open them again."
        else:
            reason = f"{feed.done} of {count} slices scored." if count > 1 else ""
        say(self.reason, reason)
        say(self.notes, "\n".join(verdict.notes if verdict else feed.series.notes if feed.series else ()))
        self._slice_part.setVisible(count > 1)
        if not feed.done:
            self.slice_reason.set_text("")
            self.slice_reason.shrink()

    def show_slice(self, verdict: SliceVerdict | None) -> None:
        self.slice_headline.announce(verdict)
        self.slice_reason.set_text(unbroken(verdict.reason) if verdict else "")

    def show_study(self, summary: str, elsewhere: str) -> None:
        say(self.elsewhere, elsewhere)
        say(self.study, summary)

    def show_main_card(self) -> None:
        if self.models.currentIndex() >= 0:
            self._show_card(self._entries[self.models.currentIndex()])

    def _show_card(self, entry: ModelEntry) -> None:
        dialog = CardDialog(self, entry.card, main=self._entries.index(entry) == self.models.currentIndex())
        dialog.accepted.connect(lambda: self.model_chosen.emit(entry.reference))
        dialog.open()
