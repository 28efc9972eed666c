"""Patients, studies and series, or folders and their files, as a tree."""

import os
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QHelpEvent, QImage, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QTreeWidget,
    QTreeWidgetItem,
)

from pbd_viewer.core.export import wording
from pbd_viewer.core.export.identity import series_title
from pbd_viewer.core.images.series import Series
from pbd_viewer.gui import theme
from pbd_viewer.gui.canvas import ARROWS
from pbd_viewer.gui.widgets import tooltip, verdict_words

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import SeriesVerdict
    from pbd_viewer.core.records.scoring import ScoredSeries

THUMBNAIL_SIZE = 52
_HEIGHTS = {"patient": 26, "folder": 26, "study": 22, "series": THUMBNAIL_SIZE + 6}
_NUMBER, _SPOKEN = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.AccessibleTextRole
_RENAMED_AT_ONCE = 250
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


@dataclass(slots=True, eq=False)
class Node:
    """A row. Above the series, `series` is the first one that belongs to the row."""

    kind: str
    series: Series
    item: QTreeWidgetItem
    ordinal: int
    siblings: list[Node] = field(repr=False)
    fingerprint: str = ""
    """Of the pixels that its badge speaks of."""


class SeriesTree(QTreeWidget):
    chosen = Signal(object)
    """The user, or `choose`, has moved to this `Series`."""
    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.identity = True
        self.thumbnails: dict[str, QImage] = {}
        self.badges: dict[str, SeriesVerdict] = {}
        self._nodes: list[Node] = []
        self._series: dict[str, Node] = {}
        self._groups: dict[tuple[object, ...], tuple[Node, list[Node]]] = {}
        self._roots: list[Node] = []
        self.setAccessibleName("Open series")
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_RowPainter(self))
        self.setExpandsOnDoubleClick(False)
        self.currentItemChanged.connect(self._moved)
        self.itemClicked.connect(self._fold)
        self.verticalScrollBar().valueChanged.connect(self.view_changed)
        self.itemExpanded.connect(self.view_changed)

    @property
    def series_count(self) -> int:
        return len(self._series)

    def set_identity_shown(self, shown: bool) -> None:
        self.identity = shown
        self._rename(0)
        self.viewport().update()

    def holds(self, series: Series) -> bool:
        """Whether this very series is listed, and not a later form of it."""
        node = self._series.get(series.key)
        return node is not None and node.series is series

    def add(self, series: Series) -> bool:
        """Add a series, or replace the one with its key. Says whether it replaced one."""
        if node := self._series.get(series.key):
            node.series = series
            self.thumbnails.pop(series.key, None)
            self.badges.pop(series.key, None)
            self.viewport().update()
            return True
        parent, siblings = self.invisibleRootItem(), self._roots
        for group in _lineage(series):
            if group not in self._groups:
                self._groups[group] = self._append(str(group[0]), series, parent, siblings), []
                self._groups[group][0].item.setExpanded(True)
            node, siblings = self._groups[group]
            parent = node.item
        self._series[series.key] = self._append("series", series, parent, siblings)
        return False

    def drop_incomplete(self) -> list[Series]:
        """Remove the series that a finished scan began and then refused."""
        dropped = [node for node in self._series.values() if not node.series.complete]
        for node in dropped:
            node.item.setHidden(True)
            node.siblings.remove(self._series.pop(node.series.key))
        return [node.series for node in dropped]

    def empty(self) -> None:
        self.blockSignals(True)
        self.clear()
        self.blockSignals(False)
        # Rows and their siblings refer to each other, and the collector may have set them aside.
        for _, children in self._groups.values():
            children.clear()
        for held in (self._nodes, self._series, self._groups, self._roots, self.thumbnails, self.badges):
            held.clear()

    def choose(self, series: Series) -> None:
        item = self._series[series.key].item
        if item is self.currentItem():
            self._moved(item)
        else:
            self.setCurrentItem(item)

    def step(self, by: int) -> None:
        """Move to the next series (1) or the previous one (-1)."""
        item = self.currentItem()
        while item is not None:
            item = self.itemBelow(item) if by > 0 else self.itemAbove(item)
            if item is not None and self.node(item).kind == "series":
                self.setCurrentItem(item)
                return

    def all_series(self) -> list[Series]:
        return [node.series for node in self._series.values()]

    def study_of(self, series: Series) -> list[Series]:
        """The series of its study. Pictures and NIfTI files have none."""
        node = self._series.get(series.key)
        return [each.series for each in node.siblings] if node and series.format == "dicom" else []

    def set_badge(self, scored: ScoredSeries) -> None:
        self.badges[scored.source.key] = scored.verdict
        self._series[scored.source.key].fingerprint = scored.fingerprint
        self.update_row(scored.source)

    def update_row(self, series: Series) -> None:
        self.viewport().update(self.visualItemRect(self._series[series.key].item))

    def fingerprint_of(self, series: Series) -> str:
        return self._series[series.key].fingerprint

    def visible_series(self) -> list[Series]:
        found, item = [], self.itemAt(1, 1)
        while item is not None and self.visualItemRect(item).top() < self.viewport().height():
            if (node := self.node(item)).kind == "series":
                found.append(node.series)
            item = self.itemBelow(item)
        return found

    def node(self, row: QTreeWidgetItem | QModelIndex | QPersistentModelIndex) -> Node:
        return self._nodes[row.data(0, _NUMBER) if isinstance(row, QTreeWidgetItem) else row.data(_NUMBER)]

    def caption(self, node: Node) -> str:
        series = node.series
        if node.kind == "study":
            return wording.study_title(series, identity=self.identity)
        if node.kind == "series":
            title = series_title(series, identity=self.identity)
            return title if self.identity or series.format == "dicom" else f"{title} {node.ordinal}"
        name = (
            wording.patient_name(series) if node.kind == "patient" else os.path.basename(_folder_of(series))
        )
        return name if self.identity and name else f"{node.kind.capitalize()} {node.ordinal}"

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (item := self.itemAt(event.pos())) is not None:
            node = self.node(item)
            lines = [self.caption(node)]
            if node.kind == "series":
                badge = self.badges.get(node.series.key)
                lines += [
                    node.series.slices[0].path if self.identity else "",
                    *((badge.reason, *badge.notes) if badge else ()),
                ]
            QToolTip.showText(event.globalPos(), tooltip("\n".join(filter(None, lines))), self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if arrow := ARROWS.get(Qt.Key(event.key())):
            self.step(sum(arrow))
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Letters are the window's shortcuts."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.view_changed.emit()

    def _append(self, kind: str, series: Series, parent: QTreeWidgetItem, siblings: list[Node]) -> Node:
        node = Node(kind, series, QTreeWidgetItem(), self._ordinal(kind, siblings), siblings)
        node.item.setData(0, _NUMBER, len(self._nodes))
        node.item.setSizeHint(0, QSize(0, _HEIGHTS[kind]))
        node.item.setData(0, _SPOKEN, self.caption(node))
        if kind != "series":
            node.item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        self._nodes.append(node)
        place = bisect_right(siblings, _rank(node), key=_rank)
        siblings.insert(place, node)
        parent.insertChild(place, node.item)
        return node

    def _rename(self, first: int) -> None:
        """Renew what a screen reader says, a few rows at each turn of the event loop."""
        for node in self._nodes[first : first + _RENAMED_AT_ONCE]:
            node.item.setData(0, _SPOKEN, self.caption(node))
        if first + _RENAMED_AT_ONCE < len(self._nodes):
            QTimer.singleShot(0, self, lambda: self._rename(first + _RENAMED_AT_ONCE))

    def _ordinal(self, kind: str, siblings: list[Node]) -> int:
        """Patients and folders are siblings, but each is counted on its own."""
        if siblings is not self._roots:
            return len(siblings) + 1
        patients = bisect_right(siblings, 0, key=_rank)
        return 1 + (patients if kind == "patient" else len(siblings) - patients)

    def _moved(self, item: QTreeWidgetItem | None) -> None:
        if item is not None and (node := self.node(item)).kind == "series":
            self.chosen.emit(node.series)

    def _fold(self, item: QTreeWidgetItem) -> None:
        if item.childCount():
            item.setExpanded(not item.isExpanded())


def _folder_of(series: Series) -> str:
    return os.path.dirname(os.path.abspath(series.slices[0].path))


def _rank(node: Node) -> int:
    """Patients come before folders, and a study's series in the scanner's order. The rest stay as found."""
    return (node.series.number or 0) if node.kind == "series" else node.kind == "folder"


def _lineage(series: Series) -> list[tuple[object, ...]]:
    if (study := series.study_key) is None:
        return [("folder", _folder_of(series))]
    return [("patient", study[0]), ("study", *study)]


class _RowPainter(QStyledItemDelegate):
    def __init__(self, tree: SeriesTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        node, box = self._tree.node(index), option.rect
        painter.save()
        if node.kind == "series":
            if node.item.isSelected():
                focused = self._tree.hasFocus()
                painter.fillRect(box, QColor(theme.SELECTED if focused else theme.RAISED))
                painter.fillRect(QRect(box.x(), box.y(), 3, box.height()), QColor(theme.ACCENT))
            self._paint_series(painter, node, box)
        else:
            top = node.kind != "study"
            painter.fillRect(box, QColor(theme.WINDOW if top else theme.BASE))
            font = QFont(painter.font())
            font.setBold(top)
            painter.setFont(font)
            text = f"{'▾' if node.item.isExpanded() else '▸'} {self._tree.caption(node)}"
            _write(
                painter, box.adjusted(6 if top else 12, 0, -4, 0), text, theme.TEXT if top else theme.MUTED
            )
        painter.restore()

    def _paint_series(self, painter: QPainter, node: Node, box: QRect) -> None:
        frame = QRect(box.x() + 8, box.y() + 3, THUMBNAIL_SIZE, THUMBNAIL_SIZE)
        painter.fillRect(frame, QColor(theme.CANVAS))
        if (thumbnail := self._tree.thumbnails.get(node.series.key)) and not thumbnail.isNull():
            target = QRect(
                frame.topLeft(), thumbnail.size().scaled(frame.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            target.moveCenter(frame.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target, thumbnail)
        line = QRect(frame.right() + 8, frame.y(), box.right() - frame.right() - 10, THUMBNAIL_SIZE // 3)
        _write(painter, line, self._tree.caption(node), theme.TEXT, Qt.TextElideMode.ElideMiddle)
        _write(painter, line.translated(0, line.height()), wording.series_details(node.series), theme.MUTED)
        badge = self._tree.badges.get(node.series.key)
        verdict = badge.verdict if badge else None
        words = verdict_words(verdict)
        _write(painter, line.translated(0, 2 * line.height()), words, theme.VERDICT_COLOURS[verdict])


def _write(
    painter: QPainter, box: QRect, text: str, colour: str, cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight
) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(box, _ONE_LINE, painter.fontMetrics().elidedText(text, cut, box.width()))
