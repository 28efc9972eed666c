"""The header of the visible slice, searchable."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from pbd_viewer.core.export.identity import HIDDEN, without_patient
from pbd_viewer.gui.review.frames import Frame, Request
from pbd_viewer.gui.review.tools import Tools
from pbd_viewer.gui.widgets import SearchBox, column, label, row
from pbd_viewer.gui.worker import Worker

if TYPE_CHECKING:
    from pbd_viewer.core.images.tags import Tag

_MOST_ROWS = 1500


class TagPanel(QWidget):
    def __init__(self, worker: Worker, tools: Tools) -> None:
        super().__init__()
        self._tools = tools
        self._channel = worker.channel("tags")
        self._request: Request | None = None
        self._tags: tuple[Tag, ...] = ()
        self.search = SearchBox("Search by tag, name or value")
        self.search.textChanged.connect(self._fill)
        self.count = label(role="muted")
        self.table = QTreeWidget()
        self.table.setHeaderLabels(["Tag", "Name", "Value"])
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setColumnWidth(1, 290)
        self.setLayout(column(row(self.search, self.count), self.table, margin=4))
        self._rest = QTimer(self, singleShot=True, interval=60)
        self._rest.timeout.connect(self._read)
        tools.hide_identity.toggled.connect(self._follow_identity)
        self._follow_identity()

    def show_frame(self, frame: Frame | None) -> None:
        request = frame.request if frame else None
        if not (request and self._request and request.slice == self._request.slice):
            self._request = request
            self._channel.cancel()
            self._receive(())
            self._rest.start()

    def _follow_identity(self) -> None:
        self.search.set_identity_shown(self._tools.identity)
        self._fill()

    def _read(self) -> None:
        def read(job: object) -> tuple[Tag, ...]:
            from pbd_viewer.core.images.tags import read_tags

            return read_tags(request.slice) if request else ()

        request = self._request
        self._channel.submit(read, self._receive, on_error=lambda _: self.count.setText("Cannot be read"))

    def _receive(self, tags: tuple[Tag, ...]) -> None:
        self._tags = tags
        self._fill()

    def _value(self, tag: Tag) -> str:
        if self._tools.identity or not (tag.value and self._request):
            return tag.value
        return HIDDEN if tag.identifying else without_patient(tag.value, self._request.series)

    def _fill(self) -> None:
        words = self.search.text().casefold().split()
        rows = ([tag.tag, "    " * tag.depth + tag.name, self._value(tag)] for tag in self._tags)
        found = [
            cells
            for cells in rows
            if all(word in "".join(cells).replace(" ", "").casefold() for word in words)
        ]
        self.table.clear()
        self.table.addTopLevelItems([QTreeWidgetItem(cells) for cells in found[:_MOST_ROWS]])
        self.count.setText(f"{self.table.topLevelItemCount()} of {len(self._tags)}" if self._tags else "")
