"""The main window. It opens as a `Shell`; `Wiring` adds the rest once the first image is on screen.

A lone picture file is shown sooner still, by a `Glimpse` in the empty shell.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent

from pbd_viewer.gui import glimpse
from pbd_viewer.gui.settings import Settings
from pbd_viewer.gui.shell import Shell

if TYPE_CHECKING:
    from pbd_viewer.gui.wiring import Wiring

_LONGEST_WAIT_MS = 600
"""For the first image, before the rest of the window is built regardless."""
_DRAWING = (QEvent.Type.UpdateRequest, QEvent.Type.LayoutRequest)


class MainWindow(Shell):
    glimpsed = Signal()
    first_image_shown = Signal()
    completed = Signal()

    def __init__(
        self, paths: Sequence[str] = (), *, stack: bool = False, remembers: bool = True, hurries: bool = False
    ) -> None:
        """A window that does not remember starts from the defaults and leaves the settings alone.

        One that hurries may stay an empty shell until the event loop has turned.
        """
        super().__init__(Settings(stored=remembers))
        self.wiring: Wiring | None = None
        self._paths, self._stack = paths, stack
        self._glimpse: glimpse.Glimpse | None = None
        self._steps = self._completing()
        self._next_step = QTimer(self)
        self._next_step.timeout.connect(self._take_step)
        if hurries and glimpse.suits(paths):
            self._glimpse = glimpse.Glimpse(paths[0], self.settings)
            self._glimpse.over.connect(self._end_glimpse)
            self.setCentralWidget(self._glimpse)
            QTimer.singleShot(_LONGEST_WAIT_MS, self, self._end_glimpse)
        else:
            self._open()

    def open_files(self) -> set[str]:
        worklist = self.wiring.worklist.built if self.wiring else None
        return self.browser.listing().files() | (worklist.run.listing.files() if worklist else set())

    def _end_glimpse(self) -> None:
        if self._glimpse:
            picture, self._glimpse = self._glimpse.end(), None
            if picture:
                self.glimpsed.emit()
            self._open()
            self.review.viewer.canvas.set_picture(picture)

    def _open(self) -> None:
        self.furnish(self._paths, stack=self._stack)
        if self._paths:
            once_on_screen = (
                Qt.ConnectionType.QueuedConnection.value | Qt.ConnectionType.SingleShotConnection.value
            )
            self.review.viewer.canvas.painted.connect(self._first_painted, Qt.ConnectionType(once_on_screen))
            QTimer.singleShot(_LONGEST_WAIT_MS, self, self._next_step.start)
        else:
            for _ in self._steps:
                pass

    def _completing(self) -> Iterator[None]:
        """Yields wherever the event loop may take a turn."""
        yield from self.review.finish()
        from pbd_viewer.gui.wiring import Wiring

        yield
        if not self.review.viewer.frame:  # The core may have refused what was glimpsed.
            self.review.viewer.canvas.picture = None
        self.wiring = Wiring(self)
        self.completed.emit()

    def _take_step(self) -> None:
        if self.worker.closed or next(self._steps, True):
            self._next_step.stop()

    def stop(self) -> None:
        """End every thread."""
        self._end_glimpse()
        self.worker.close()

    def event(self, event: QEvent) -> bool:
        if event.type() not in _DRAWING or self.wiring is None:
            return super().event(event)
        with self.worker.right_of_way():
            return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if not (self.wiring and self.wiring.take_dropped(paths)):
            self.opening.open(paths)
        # Never a move, after which the file manager would delete the originals.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self.stop()
        if self.wiring:
            self.settings.set("wavelets", self.review.explorer.save_state())
            self._remember_original()
        self.save_settings()

    def _remember_original(self) -> None:
        canvas = self.review.viewer.canvas
        box = canvas.view_box().translated(canvas.mapTo(self, canvas.rect().topLeft()))
        glimpse.remember_place(self.settings, self, box)

    def _first_painted(self) -> None:
        self.first_image_shown.emit()
        self._next_step.start()
