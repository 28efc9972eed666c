"""The parts of the window that the first image needs, and their layout."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QTabBar

from pbd_viewer import DISCLAIMER
from pbd_viewer.core.errors import PbdError
from pbd_viewer.gui.settings import Settings

if TYPE_CHECKING:
    from pbd_viewer.core.images.series import Series

WORKSPACES = ("Review", "Compare", "Worklist", "Cohort")
_ROOMY, _LAPTOP = QSize(1600, 900), QSize(1366, 768)


class Shell(QMainWindow):
    """Empty until `furnish`, so that it can be on screen before those parts are imported."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.setWindowTitle("PBD Viewer")
        self._restore_geometry()

    def furnish(self, paths: Sequence[str], *, stack: bool) -> None:
        from pbd_viewer.gui.browser.panel import Browser
        from pbd_viewer.gui.opening import Opening
        from pbd_viewer.gui.review.workspace import ReviewWorkspace
        from pbd_viewer.gui.widgets import tell
        from pbd_viewer.gui.worker import Worker

        self.worker = Worker(self)
        self.worker.failed.connect(lambda message: tell(self, "PBD Viewer", message))
        self.saving = self.worker.channel("saving")
        self.browser = Browser(self.worker, stack=stack or self.settings.get("stack", False))
        self.browser.stack.toggled.connect(lambda ticked: self.settings.set("stack", ticked))
        # Before the scan shows it, or it would flash up as a window of its own.
        self.statusBar().addPermanentWidget(self.browser.progress)
        self.opening = Opening(self, self.worker, self.settings)
        self.opening.requested.connect(self.browser.open)
        self.opening.open(paths)

        self.review = ReviewWorkspace(self.worker)
        viewer = self.review.viewer
        viewer.tools.hide_identity.toggled.connect(lambda hidden: self.browser.set_identity_shown(not hidden))
        viewer.tools.hide_identity.setChecked(self.settings.get("hide_identity", False))
        viewer.neighbour_requested.connect(self.browser.tree.step)
        viewer.handled.connect(self.browser.stay)
        self.browser.chosen.connect(viewer.show_series)
        self.browser.grown.connect(self._follow_growth)
        self._lay_out()
        for name, each in self._splitters().items():
            each.restoreState(self._stored(f"{name}_splitter"))
        self.review.setFocus()

    def _lay_out(self) -> None:
        from pbd_viewer.gui.widgets import column, holding, label, row, splitter

        self.setAcceptDrops(True)
        self.menus = {
            title: self.menuBar().addMenu(f"&{title}")
            for title in ("File", "View", "Image", "Review", "Help")
        }
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name in WORKSPACES:
            self.tabs.addTab(name)
        self.tool_row = row(self.tabs, None, spacing=1)
        self.tool_row.setContentsMargins(0, 0, 6, 0)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.review)
        self.columns = splitter(Qt.Orientation.Horizontal, (self.browser, 216, 0), (self.pages, 1150, 1))
        body = column(self.tool_row, self.columns, spacing=2)
        body.setStretch(1, 1)
        self.setCentralWidget(holding(body))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(label(f" {DISCLAIMER} ", "muted"))

    def _follow_growth(self, series: Series) -> None:
        viewer = self.review.viewer
        if viewer.chosen and viewer.chosen.key == series.key:
            viewer.show_series(series)

    def _splitters(self) -> dict[str, QSplitter]:
        return {"browser": self.columns, "verdict": self.review.columns, "features": self.review.rows}

    def _stored(self, name: str) -> QByteArray:
        return QByteArray.fromBase64(self.settings.get(name, "").encode())

    def _restore_geometry(self) -> None:
        if not self.restoreGeometry(self._stored("geometry")):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(_ROOMY))
            if QGuiApplication.platformName() == "offscreen":
                self.resize(_LAPTOP)
            elif room.height() < _ROOMY.height() + 60:  # Its frame would push it off the screen.
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def save_settings(self) -> None:
        self.review.restore_panels()
        self.browser.show()
        states = {f"{name}_splitter": each.saveState() for name, each in self._splitters().items()}
        for name, state in {"geometry": self.saveGeometry(), **states}.items():
            self.settings.set(name, state.toBase64().toStdString())
        self.settings.set("hide_identity", not self.review.viewer.tools.identity)
        try:
            self.settings.save()
        except PbdError as error:
            print(f"The layout was not saved. {error}", file=sys.stderr)
