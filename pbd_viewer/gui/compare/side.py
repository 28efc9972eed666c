"""The column beside Compare's rows: how the two relate, and how their features differ."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from pbd_viewer.core.wavelets.pairing import Relation
from pbd_viewer.gui import theme
from pbd_viewer.gui.compare.differences import DifferenceChart
from pbd_viewer.gui.compare.results import Compared
from pbd_viewer.gui.compare.shift import ShiftPanel
from pbd_viewer.gui.wavelets.controls import QControl, combo
from pbd_viewer.gui.wavelets.spotlight import Spotlight
from pbd_viewer.gui.widgets import column, label, row, say

_MARKS = {Relation.DIFFERENT_PATIENTS: "≠", Relation.UNKNOWN: "?"}


class SidePanel(QWidget):
    changed = Signal()

    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__()
        self.relation = label(wrap=True)
        self.scrolling = label(role="muted", wrap=True)
        self.caution = label(role="caution", wrap=True)
        self.kind = combo("Whose features to compare", ["WPT features", "DWT features"], 112)
        self.q_control = QControl()
        self.chart = DifferenceChart(spotlight)
        self.shift = ShiftPanel()
        settings = row(self.kind, None, self.q_control)
        self._model = label(role="muted", wrap=True)
        self._model.setStyleSheet("font-size: 11px")
        self.setLayout(
            column(
                self.relation,
                self.caution,
                self.scrolling,
                settings,
                self.chart,
                self._model,
                self.shift,
                margin=6,
            )
        )
        self.setFixedWidth(310)
        for signal in (self.kind.currentIndexChanged, self.q_control.changed, self.shift.changed):
            signal.connect(self.changed)
        self.show_relation(None)
        self.show_caution("")
        self.show_result(None)

    def show_relation(self, relation: Relation | None) -> None:
        self.relation.setVisible(relation is not None)
        if relation:
            colours = (
                (theme.CAUTION, theme.BASE)
                if relation is Relation.DIFFERENT_PATIENTS
                else (theme.RAISED, theme.TEXT)
            )
            self.relation.setText(f"{_MARKS.get(relation, '=')}  {relation}")
            self.relation.setStyleSheet(
                "background: {}; color: {}; font-weight: 600; padding: 5px 8px; border-radius: 4px".format(
                    *colours
                )
            )

    def show_model(self, title: str) -> None:
        self._model.setText(f"Verdicts by {title}. No setting here changes them.")

    def show_scrolling(self, words: str) -> None:
        say(self.scrolling, words)

    def show_caution(self, words: str) -> None:
        say(self.caution, words)

    def show_result(self, result: Compared | None) -> None:
        self.chart.show_differences(
            result.differences if result else None, "The differences show once both rows do."
        )
        self.shift.chart.show_movements(result.movements if result else ())
