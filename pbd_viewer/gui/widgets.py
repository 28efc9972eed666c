"""Small building blocks. Text that passes through them is never read as markup."""

import html
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QSplitter,
    QWidget,
)

from pbd_viewer.core.export.wording import joined, percent
from pbd_viewer.gui.theme import VERDICT_MARKS

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import Verdict

Item = QWidget | QLayout | None
"""What a row or column holds. None is a stretch."""


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """A plain-text label. The theme knows the roles muted, note, caution, error, heading and title."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def unbroken(text: str) -> str:
    """Keep each percentage and each size on one line of a wrapped label."""
    return re.sub(r"(?<=\d) (?=%|×|mm\b|pixels\b)|(?<=×) ", "\N{NO-BREAK SPACE}", text)


def say(target: QLabel, text: str) -> None:
    """A label with nothing to say takes no room."""
    target.setText(text)
    target.setVisible(bool(text))


def button(text: str, on_click: Callable[[], object], *, primary: bool = False) -> QPushButton:
    made = QPushButton(text)
    made.setAutoDefault(True)  # So that Enter presses it outside dialogs too.
    made.setProperty("role", "primary" if primary else "")
    made.clicked.connect(lambda: on_click())
    return made


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup; this one shows `text` as it is, wrapped."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def menu_text(text: str) -> str:
    """Keep an ampersand in a menu or on a button from becoming a mnemonic."""
    return text.replace("&", "&&")


def verdict_words(verdict: Verdict | None, score: float | None = None) -> str:
    """The verdict with its shape and score. None is a verdict that is still to come."""
    return joined(f"{VERDICT_MARKS[verdict]} {verdict.words}", percent(score)) if verdict else "Pending…"


def row(*items: Item, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], margin: int, spacing: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def splitter(orientation: Qt.Orientation, *panes: tuple[QWidget, int, int]) -> QSplitter:
    """Each pane comes with its first size and its share of any room that is gained or lost."""
    made = QSplitter(orientation, childrenCollapsible=False)
    for at, (pane, _, stretch) in enumerate(panes):
        made.addWidget(pane)
        made.setStretchFactor(at, stretch)
    made.setSizes([size for _, size, _ in panes])
    return made


def tell(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    """Show a message without blocking the event loop."""
    box = QMessageBox(QMessageBox.Icon.Warning, title, "", QMessageBox.StandardButton.Close, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box


class Page(QWidget):
    """Hands the focus on to `first`. With a focus proxy, Tab would skip what lies before that widget."""

    first: QWidget

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.first.setFocus()


class Choice(QComboBox):
    """Neither the wheel passing over it nor the arrow keys after a click change it by accident."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SearchBox(QLineEdit):
    def __init__(self, hint: str) -> None:
        super().__init__(placeholderText=hint, clearButtonEnabled=True)
        self.setAccessibleName(hint)

    def set_identity_shown(self, shown: bool) -> None:
        """What was typed may be a name."""
        self.setEchoMode(self.EchoMode.Normal if shown else self.EchoMode.PasswordEchoOnEdit)


class Paragraph(QWidget):
    """Wrapped text that grows but does not shrink by itself, so that scrolling does not shake the layout."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.shrink()

    def shrink(self) -> None:
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self._grow()

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self._grow()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._grow()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.TextFlag.TextWordWrap, self.text)

    def _grow(self) -> None:
        needed = self.fontMetrics().boundingRect(self.rect(), Qt.TextFlag.TextWordWrap, self.text).height()
        if needed > self.height():
            self.setFixedHeight(needed)


class ProgressRow(QWidget):
    """What is running, how far it is, and Cancel. Hidden while nothing runs."""

    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.caption = label(role="muted")
        self.bar = QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedHeight(8)
        self.bar.setMinimumWidth(100)
        self.cancel_button = button("Cancel", self._cancel)
        self.cancel_button.setStyleSheet("padding: 1px 8px")
        self.setLayout(row(self.caption, self.bar, self.cancel_button))
        self.hide()

    def start(self, caption: str) -> None:
        self.caption.setText(caption)
        self.advance(0, 0)
        self.show()

    def advance(self, done: int, total: int) -> None:
        self.bar.setMaximum(total)
        self.bar.setValue(done)

    def _cancel(self) -> None:
        self.hide()
        self.cancelled.emit()


class Deferred[W: QWidget](QWidget):
    """Holds the place of a widget that is built on first use, so that it costs the launch nothing."""

    def __init__(self, build: Callable[[], W]) -> None:
        super().__init__()
        self._build = build
        self.built: W | None = None

    def content(self) -> W:
        if self.built is None:
            self.built = self._build()
            self.setLayout(column(self.built))
        return self.built
