"""Agree, disagree or unsure by one key, with a note and undo. Every step is saved at once."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QPushButton, QSizePolicy, QWidget

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.records.reviews import Opinion, Review
from pbd_viewer.gui.actions import action, tool_button
from pbd_viewer.gui.reviews.note import NoteBox
from pbd_viewer.gui.widgets import button, column, label, row, say
from pbd_viewer.gui.worker import Job, Worker

if TYPE_CHECKING:
    from pbd_viewer.core.records.reviewing import Reader
    from pbd_viewer.core.records.scoring import ScoredSeries
    from pbd_viewer.core.records.store import Change
    from pbd_viewer.gui.reviews.stored import StoredReviews


class ReviewPanel(QWidget):
    changed = Signal()
    """A review was saved, undone or deleted."""
    marks_shown = Signal(list)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._channel = worker.channel("reviews")
        self._reader: Reader | None = None
        self._stored: StoredReviews | None = None
        self._scored: ScoredSeries | None = None
        self._index = 0
        self._can_undo = False
        self.review: Review | None = None
        # By fingerprint: notes that are typed but not yet on disk. Each save tries them again.
        self._drafts: dict[str, tuple[ScoredSeries, str]] = {}

        self._opinions = {opinion: self._opinion_action(opinion) for opinion in Opinion}
        self._mark = action(self, "&Mark slice as diseased", self.toggle_mark, "M")
        self._undo = action(self, "Undo re&view", self.undo, "Ctrl+Z")
        self._undo.setIconText("Undo")
        stored = action(
            self, "&Stored reviews…", self.show_stored, tip="See, export and delete stored reviews"
        )
        stored.setIconText("All…")
        self.addActions([*self._opinions.values(), self._mark, self._undo, stored])

        self.buttons = {opinion: self._opinion_button(opinion) for opinion in Opinion}
        self.mark = QCheckBox("Disease shows on this slice (M)")
        self.mark.setToolTip(
            "In a series that you take to be pathological, marked slices enter an exported cohort"
        )
        self.mark.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.mark.clicked.connect(self.toggle_mark)
        self.note = NoteBox()
        self.note.textChanged.connect(self._note_typed)
        self.remark = label(role="muted", wrap=True)
        self.error = label(role="error", wrap=True)
        self.error.hide()
        heading = row(
            label("YOUR VIEW", "heading"), None, tool_button(self._undo), tool_button(stored), spacing=0
        )
        choices = row(*self.buttons.values(), spacing=4)
        # The panel grows upwards, so what comes and goes is on top, where it moves no button.
        self.setLayout(column(self.remark, self.error, heading, choices, self.mark, self.note, spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._load()

    def set_subject(self, scored: ScoredSeries | None, index: int = 0) -> None:
        """`index` is the assessed slice on screen."""
        scored = scored if scored and scored.readable else None
        self._index = index
        if scored is self._scored:
            self._show_mark()
        else:
            self._scored = scored
            self._load()

    def set_identity_shown(self, shown: bool) -> None:
        self.note.identity = shown
        self._show(self.review, with_note=True)

    def changeEvent(self, event: QEvent) -> None:
        """While the panel is disabled, its keys must not judge a series that is out of sight."""
        if event.type() == QEvent.Type.EnabledChange:
            self._show(self.review, with_note=False)
        super().changeEvent(event)

    def give(self, opinion: Opinion) -> None:
        if (scored := self._scored) and self.isEnabled():
            self._save(lambda reader: reader.give(scored, opinion))

    def toggle_mark(self) -> None:
        if (scored := self._scored) and self._mark.isEnabled():
            index = self._index
            self._save(lambda reader: reader.toggle_mark(scored, index))

    def undo(self) -> None:
        def say_where(step: Change | None) -> None:
            if step and step.fingerprint != (self._scored and self._scored.fingerprint):
                say(self.remark, "Undid your last step, which was on another series.")

        self._save(lambda reader: reader.undo(), say_where, with_note=True)

    def show_stored(self) -> StoredReviews:
        from pbd_viewer.gui.reviews.stored import StoredReviews

        if self._stored is None:
            self._stored = StoredReviews(self._worker, self.window())
            self._stored.changed.connect(self._load)
            self._stored.changed.connect(self.changed)
        self._stored.refresh(identity=self.note.identity)
        self._stored.open()
        return self._stored

    def _opinion_action(self, opinion: Opinion) -> QAction:
        return action(self, f"&{opinion.words}", partial(self.give, opinion), opinion.words[0])

    def _opinion_button(self, opinion: Opinion) -> QPushButton:
        made = button(opinion.words, partial(self.give, opinion))
        made.setCheckable(True)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setToolTip(self._opinions[opinion].toolTip())
        made.setStyleSheet("padding: 5px 2px")
        return made

    def _note_typed(self) -> None:
        if scored := self._scored:
            self._drafts[scored.fingerprint] = scored, self.note.toPlainText()
            self._save(lambda reader: None)

    def _write_drafts(self, reader: Reader) -> None:
        """On the worker. Keys may come faster than a disk commits; only the latest text is written."""
        for fingerprint in list(self._drafts):
            draft = self._drafts.pop(fingerprint)
            try:
                reader.note(*draft)
            except PbdError:
                self._drafts.setdefault(fingerprint, draft)
                raise

    def _load(self) -> None:
        def find(job: Job) -> Review | None:
            from pbd_viewer.core.records.reviewing import review_of

            return review_of(scored) if scored and scored is self._scored else None

        def found(review: Review | None) -> None:
            if scored is self._scored:
                self._show(review, with_note=True)

        scored = self._scored
        self._show(None, with_note=True)
        self.note.setReadOnly(True)
        if scored:
            self._channel.enqueue(find, found, on_error=self._fail)

    def _save[T](
        self, step: Callable[[Reader], T], then: Callable[[T], object] = bool, *, with_note: bool = False
    ) -> None:
        scored = self._scored

        def work(job: Job) -> tuple[T, Review | None, bool]:
            from pbd_viewer.core.records.reviewing import Reader, review_of

            # Made and used on the worker's thread alone.
            reader = self._reader = self._reader or Reader()
            self._write_drafts(reader)
            return step(reader), review_of(scored) if scored else None, reader.can_undo

        def done(result: tuple[T, Review | None, bool]) -> None:
            answer, review, self._can_undo = result
            self.error.hide()
            still = scored is self._scored
            self._show(
                review if still else self.review, with_note=still and (with_note or self.note.isReadOnly())
            )
            then(answer)
            self.changed.emit()

        self._can_undo = True
        self._undo.setEnabled(self.isEnabled())
        self._channel.enqueue(work, done, on_error=self._fail)

    def _fail(self, message: str) -> None:
        self._show(self.review, with_note=False)
        say(self.error, message)

    def _show(self, review: Review | None, *, with_note: bool) -> None:
        self.review, scored = review, self._scored
        opinion = review.opinion_on(scored.outcome) if review and scored else None
        for each in Opinion:
            self._opinions[each].setEnabled(scored is not None and self.isEnabled())
            self.buttons[each].setEnabled(scored is not None)
            self.buttons[each].setChecked(each is opinion)
            self.buttons[each].setText(
                f"✓ {each.words}" if each is opinion else f"{each.words} ({each.words[0]})"
            )
        elsewhere = review and scored and review.opinion and review.verdict is not scored.outcome
        say(self.remark, review.sentence if review and elsewhere else "")
        self._undo.setEnabled(self._can_undo and self.isEnabled())
        self._show_mark()
        if with_note:
            draft = self._drafts.get(scored.fingerprint) if scored else None
            self.note.show_note(draft[1] if draft else review.note if review else "")
            self.note.setEnabled(scored is not None)

    def _show_mark(self) -> None:
        markable, marked = (self.review.markable, self.review.marked) if self.review else (False, [])
        self._mark.setEnabled(markable and self.isEnabled())
        self.mark.setEnabled(markable)
        if self._scored:
            self.mark.setVisible(len(self._scored.slices) > 1)
        self.mark.setChecked(self._index in marked)
        self.marks_shown.emit(marked)
