"""A model's card: what it looks for, what was measured, what it cannot see and what it learnt from."""

from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from pbd_viewer.gui import theme
from pbd_viewer.gui.widgets import button, column, row

if TYPE_CHECKING:
    from pbd_viewer.core.models.card import Card, Measure, Result


def _muted(text: str) -> str:
    return f'<span style="color: {theme.MUTED}">{escape(text)}</span>'


def _measure(measure: Measure) -> str:
    interval = _muted("95 % interval {:.2f} to {:.2f}".format(*measure.interval)) if measure.interval else ""
    cells = f'<td width="330">{escape(measure.name)}</td><td width="50"><b>{measure.value:.2f}</b></td>'
    return f"<tr>{cells}<td>{interval}</td></tr>"


def _result(result: Result) -> str:
    rows = "".join(map(_measure, result.measures))
    title = f"<b>{escape(result.title)}</b><br>{_muted(result.basis)}"
    return f'<p style="margin-bottom: 2px">{title}</p><table>{rows}</table>'


def card_html(card: Card) -> str:
    sections = {
        "What it looks for": f"<p>{escape(card.looks_for)}</p>",
        "Its record": f"<p>{escape(card.record)} A slice is pathological from a score of "
        f"{card.threshold * 100:.0f} %.</p>",
        "Limits": "".join(f"<p>• {escape(limit)}</p>" for limit in card.limits),
        "Measured": "".join(map(_result, card.results)),
        "Learnt from": "".join(
            f"<p><b>{escape(each.name)}</b><br>{escape(each.credit)}<br>{_muted(each.terms)}</p>"
            for each in card.training_sets
        ),
    }
    heading = f'<h3 style="color: {theme.ACCENT}">{{}}</h3>'
    return f"<h2>{escape(card.title)}</h2>" + "".join(heading.format(k) + v for k, v in sections.items() if v)


class CardDialog(QDialog):
    """Accepted when the user makes the model the main one."""

    def __init__(self, parent: QWidget, card: Card, *, main: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Model card")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QTextBrowser()
        self.text.document().setDocumentMargin(16)
        self.text.setHtml(card_html(card))
        use, close = button("Make it the main model", self.accept), button("Close", self.reject)
        close.setDefault(True)
        self.setLayout(column(self.text, row(use, None, close), margin=8))
        use.setVisible(not main)
        self.resize(680, 620)
