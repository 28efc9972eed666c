"""Features as a table that can be copied into a spreadsheet."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from pbd_viewer.core.export.spreadsheet import as_text
from pbd_viewer.core.wavelets.subbands import Subband
from pbd_viewer.gui import theme
from pbd_viewer.gui.actions import action
from pbd_viewer.gui.wavelets.results import Table
from pbd_viewer.gui.wavelets.spotlight import Spotlight

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ALIGN_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def copy_table(table: Table) -> None:
    """Tab-separated, with every digit."""
    lines = ("\t".join(" ".join(str(as_text(cell)).split()) for cell in row) for row in table)
    QGuiApplication.clipboard().setText("".join(f"{line}\n" for line in lines))


class _Rows(QAbstractTableModel):
    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__()
        self.table: Table = [()]
        self.stale = False
        """The numbers belong to a slice that was left; the rows stay for the next one's."""
        self._spotlight = spotlight

    def subband(self, row: int) -> Subband | None:
        return Subband.named(str(self.table[row + 1][0]))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table) - 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table[0])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole and section:
            return _ALIGN_RIGHT
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        if shown and section < len(self.table[0]):
            # On two lines, the eight columns of an explanation fit a small screen.
            return str(self.table[0][section]).replace(" ", "\n", int(len(self.table[0]) > 2))
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            cell = self.table[index.row() + 1][index.column()]
            return cell if isinstance(cell, str) else "" if self.stale else f"{cell:.4f}"
        if role == Qt.ItemDataRole.TextAlignmentRole and index.column():
            return _ALIGN_RIGHT
        if role == Qt.ItemDataRole.BackgroundRole and (lit := self._spotlight.lit):
            subband = self.subband(index.row())
            return QColor(theme.RAISED) if subband and subband.overlaps(lit) else None
        return None


class FeatureTable(QTableView):
    """Ctrl+C copies the selected rows under their header, or all rows if none is selected."""

    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__()
        self._spotlight = spotlight
        self._rows = _Rows(spotlight)
        self.setModel(self._rows)
        self.setAccessibleName("Features as a table")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(18)
        self.verticalHeader().setDefaultSectionSize(19)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(action(self, "Copy", self.copy))
        self.entered.connect(lambda index: spotlight.light(self._rows.subband(index.row())))
        spotlight.moved.connect(self.viewport().update)

    def show_table(self, table: Table | None) -> None:
        rows = self._rows
        rows.stale = table is None
        if table and (table[0], len(table)) != (rows.table[0], len(rows.table)):
            rows.beginResetModel()
            rows.table = table
            rows.endResetModel()
            self.horizontalHeader().resizeSections(QHeaderView.ResizeMode.ResizeToContents)
            for column in range(len(table[0])):
                self.setColumnWidth(column, max(self.columnWidth(column), 64))
        # Otherwise only the numbers change, and the selection and the scroll position stay.
        rows.table = table or rows.table
        self.viewport().update()

    def copy(self) -> None:
        if not self._rows.stale:
            header, *body = self._rows.table
            chosen = sorted(index.row() for index in self.selectionModel().selectedRows())
            copy_table([header, *([body[row] for row in chosen] or body)])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._spotlight.light(None)
