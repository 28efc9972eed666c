"""The tabs below the mosaics: the features three ways, one subband, and the reconstruction."""

from enum import IntEnum
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from pbd_viewer.gui import theme
from pbd_viewer.gui.canvas import ViewLink
from pbd_viewer.gui.wavelets.bars import BarChart
from pbd_viewer.gui.wavelets.caption import Caption
from pbd_viewer.gui.wavelets.controls import QControl, combo
from pbd_viewer.gui.wavelets.results import Charted, Shown
from pbd_viewer.gui.wavelets.spotlight import Spotlight
from pbd_viewer.gui.widgets import column, row


class Tab(IntEnum):
    BARS = 0
    SPIDER_WEB = 1
    TABLE = 2
    SUBBAND = 3
    RECONSTRUCTION = 4


class Source(IntEnum):
    """Whose features are shown."""

    MODEL = 0
    WPT = 1
    DWT = 2


class FeaturesPanel(QWidget):
    changed = Signal()
    """The tab or the source."""
    preset_chosen = Signal(str)

    def __init__(self, link: ViewLink, spotlight: Spotlight) -> None:
        super().__init__()
        self.features: Charted | None = None
        self._link, self._spotlight = link, spotlight
        self._shown: Shown | None = None
        self._message: str | None = ""
        self.tabs = QTabBar()
        self.tabs.setDrawBase(False)
        self.tabs.setExpanding(False)
        self.tabs.setAccessibleName("Features")
        self.tabs.setStyleSheet("QTabBar::tab { padding: 4px 8px; }")
        for tab in Tab:
            self.tabs.addTab(tab.name.replace("_", " ").capitalize())
        self.source_box = combo(
            "Whose features to show", ["Model's features", "This view's WPT", "This view's DWT"], 128
        )
        self.q_control = QControl()
        self.caption = Caption()
        self.caption.setStyleSheet(f"color: {theme.MUTED}; font-size: 11px; padding: 1px 4px 3px;")
        self._pages: dict[Tab, Any] = {}
        self._stack = QStackedWidget()
        top = row(self.tabs, None, self.source_box, self.q_control, spacing=10)
        top.setContentsMargins(0, 2, 6, 2)
        self.setLayout(column(top, self._stack, self.caption, spacing=0))
        self.page(Tab.BARS)
        self.tabs.currentChanged.connect(self._turn)
        self.source_box.currentIndexChanged.connect(self.changed)

    @property
    def tab(self) -> Tab:
        return Tab(self.tabs.currentIndex())

    @property
    def source(self) -> Source:
        return Source(self.source_box.currentIndex())

    def page(self, tab: Tab) -> Any:
        """A tab's widget. Each is built when first needed, so that launching waits for the bars alone."""
        if tab not in self._pages:
            self._pages[tab] = self._build(tab)
            self._stack.addWidget(self._pages[tab])
        return self._pages[tab]

    def show_result(
        self, shown: Shown | None, features: Charted | None, message: str | None = None, remark: str = ""
    ) -> None:
        """What is None is still to come, unless there is a `message` to show in its place."""
        self._shown, self.features, self._message = shown, features, message
        if features:
            self.caption.set_text(f"{remark} {features.caption}".strip())
        elif message is not None:
            self.caption.set_text("")
        self._fill()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._link.enlarge_requested.emit(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._link.enlarge_requested.emit(self)
        else:
            event.ignore()

    def _turn(self) -> None:
        self._stack.setCurrentWidget(self.page(self.tab))
        self._fill()
        self.changed.emit()

    def _fill(self) -> None:
        page = self.page(self.tab)
        if self.tab == Tab.TABLE:
            page.show_table(self.features.table if self.features else None)
        elif self.tab > Tab.TABLE:
            page.show_result(self._shown)
        elif self.features is None and self._message is not None:
            page.clear(self._message)
        else:
            page.show_features(self.features)
        if self.features:
            known = self.features.explanation if self.tab <= Tab.TABLE else None
            self.q_control.show_value(known is None or known.q == self.q_control.q)
        self.source_box.setVisible(self.tab <= Tab.TABLE)
        self.q_control.setVisible(self.tab != Tab.RECONSTRUCTION)
        self.caption.setVisible(self.tab <= Tab.TABLE)

    def _build(self, tab: Tab) -> QWidget:
        match tab:
            case Tab.BARS:
                return BarChart(self._spotlight)
            case Tab.SPIDER_WEB:
                from pbd_viewer.gui.wavelets.spider import SpiderChart

                return SpiderChart(self._spotlight)
            case Tab.TABLE:
                from pbd_viewer.gui.wavelets.table import FeatureTable

                return FeatureTable(self._spotlight)
            case Tab.SUBBAND:
                from pbd_viewer.gui.wavelets.subband_tab import SubbandTab

                return SubbandTab(self._link, self._spotlight)
            case Tab.RECONSTRUCTION:
                from pbd_viewer.gui.wavelets.reconstruction_tab import ReconstructionTab

                page = ReconstructionTab(self._link)
                page.preset_chosen.connect(self.preset_chosen)
                return page
