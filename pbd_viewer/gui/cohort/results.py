"""The figures, the plots and the wrong cases of a validation."""

import io

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QFrame,
    QHeaderView,
    QScrollArea,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from pbd_viewer.core.validation.jobs import Outcome
from pbd_viewer.core.validation.results import METRICS
from pbd_viewer.core.validation.summary import SPLITS, basis, table_rows
from pbd_viewer.gui import theme
from pbd_viewer.gui.canvas import to_qimage
from pbd_viewer.gui.cohort.sheet import PlotSheet
from pbd_viewer.gui.cohort.wrong import WrongCases
from pbd_viewer.gui.widgets import button, column, holding, label, row, say
from pbd_viewer.gui.worker import Worker

_ROW_HEIGHT = 22
_MOST_ROWS_IN_VIEW = 8


class ResultsView(QWidget):
    """The row that is chosen in the table says whose conclusion, plots and wrong cases are shown."""

    save_requested = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.outcome = Outcome((), ())
        self._rows: list[tuple[str, ...]] = []
        self._decoding = worker.channel("cohort-plots")
        self.title = label(role="title")
        self.basis = label(role="muted", wrap=True)
        self.table = _figures_table()
        self.table.currentCellChanged.connect(lambda current, *_: self._show_method(current))
        self.conclusion, self.notes = label(wrap=True), label(role="muted", wrap=True)
        self.sheet = PlotSheet()
        plots = QScrollArea(widgetResizable=True)
        plots.setFrameShape(QFrame.Shape.NoFrame)
        plots.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        plots.setWidget(self.sheet)
        self.wrong_heading, self.wrong = label(role="heading"), WrongCases()
        cases = holding(
            column(self.wrong_heading, self.wrong, label("Click one to open it in Review.", "muted"))
        )
        cases.setFixedWidth(210)
        top = row(
            self.title,
            None,
            button("Copy table", self.copy),
            button("Save results…", self.save_requested.emit),
        )
        layout = column(top, self.basis, self.table, self.conclusion, self.notes, row(plots, cases))
        layout.setStretch(layout.count() - 1, 1)
        self.setLayout(layout)

    def show_outcome(self, outcome: Outcome) -> None:
        self.outcome, self._rows = outcome, table_rows(outcome.validations)
        first = outcome.validations[0]
        self.title.setText(SPLITS[first.split])
        self.basis.setText(f"{basis(first)}. Per cent, with 95 % intervals by subject; controls in grey.")
        self.table.setRowCount(0)
        self.table.setRowCount(len(self._rows))
        for index, cells in enumerate(self._rows):
            for place, text in enumerate(cells):
                item = QTableWidgetItem(text)
                if index >= len(outcome.validations):
                    item.setForeground(QColor(theme.MUTED))
                self.table.setItem(index, place, item)
        rows = min(len(self._rows), _MOST_ROWS_IN_VIEW)
        self.table.setFixedHeight(self.table.horizontalHeader().sizeHint().height() + rows * _ROW_HEIGHT + 2)
        self.table.setCurrentCell(0, 0)

    def copy(self) -> None:
        QApplication.clipboard().setText("\n".join(map("\t".join, [("", *METRICS.values()), *self._rows])))

    def _show_method(self, index: int) -> None:
        if not 0 <= index < len(self.outcome.validations):
            return
        validation = self.outcome.validations[index]
        beaten = all(control.beaten for control in validation.controls)
        self.conclusion.setText(validation.conclusion)
        self.conclusion.setStyleSheet(f"color: {theme.TEXT if beaten else theme.CAUTION}")
        say(self.notes, " ".join(validation.notes))
        self.wrong_heading.setText(f"WRONG CASES ({len(validation.wrong):,})")
        self.wrong.show_cases(validation.wrong)
        plots = [plot for plot in self.outcome.plots if plot.method in ("", validation.method)]
        self.sheet.show_plots((), ())
        self._decoding.submit(
            lambda job: [_decode(plot.content) for plot in plots],
            lambda images: self.sheet.show_plots([plot.title for plot in plots], images),
        )


def _decode(png: bytes) -> QImage:
    """Pillow releases the GIL while it decodes, and Qt's binding does not."""
    from PIL import Image

    return to_qimage(np.asarray(Image.open(io.BytesIO(png)).convert("RGB")))


def _figures_table() -> QTableWidget:
    table = QTableWidget(0, 1 + len(METRICS))
    table.setAccessibleName("Results")
    table.setHorizontalHeaderLabels(["Method", *METRICS.values()])
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    table.setTabKeyNavigation(False)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.verticalHeader().setMinimumSectionSize(_ROW_HEIGHT)
    table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    header = table.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    header.setHighlightSections(False)
    header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
    header.resizeSection(0, 240)
    return table
