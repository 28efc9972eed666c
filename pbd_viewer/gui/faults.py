"""An unexpected error becomes a log entry and a dialog, and the window stays open."""

import sys
from types import TracebackType

from PySide6.QtWidgets import QWidget


class FaultReporter:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._showing = False
        self.count = 0

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """The interpreter's exception hook."""
        from pbd_viewer.core.faults import log_fault
        from pbd_viewer.gui.widgets import tell

        self.count += 1
        # A fault in painting recurs with every repaint; one dialog and one entry at a time are enough.
        if not self._showing:
            self._showing = True
            message = log_fault(error)
            print(message, file=sys.stderr)
            tell(self._window, "Unexpected error", message).finished.connect(self._dismissed)

    def _dismissed(self) -> None:
        self._showing = False
