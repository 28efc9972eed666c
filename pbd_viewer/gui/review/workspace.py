"""Lays out Review. Only the original panel exists at first; `finish` adds the rest once it is on screen."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from pbd_viewer.core.images.series import Series
from pbd_viewer.gui.canvas import SIDEWAYS_STEPS, SLICE_STEPS
from pbd_viewer.gui.review.slice_canvas import SliceCanvas
from pbd_viewer.gui.review.viewer import Viewer
from pbd_viewer.gui.widgets import Deferred, column, holding, row, splitter
from pbd_viewer.gui.worker import Worker

if TYPE_CHECKING:
    from pbd_viewer.gui.review.reformats import Reformats
    from pbd_viewer.gui.review.tags import TagPanel


class ReviewWorkspace(QWidget):
    status = Signal(str)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._enlarged = False
        self.wavelets_drawn = False
        self._decomposed: Series | None = None
        self._after_repaint = QTimer(self, singleShot=True, interval=1)
        self._after_repaint.timeout.connect(self._show_wavelets)
        self.viewer = Viewer(worker, self)
        self.viewer.link.enlarge_requested.connect(self.enlarge)
        self._settings_bar = Deferred(lambda: self.explorer.settings_bar)
        self._settings_bar.setMinimumHeight(30)
        self._dwt = Deferred(lambda: self.explorer.dwt_panel)
        self._wpt = Deferred(lambda: self.explorer.wpt_panel)
        self._features = Deferred(lambda: self.explorer.features_panel)
        self._side = Deferred(self._build_side)
        self._side.setMinimumWidth(270)
        self.reformats = Deferred(self._build_reformats)
        self.tags = Deferred(self._build_tags)
        self._lower = QStackedWidget()
        for each in (self._features, self.reformats, self.tags):
            self._lower.addWidget(each)
        self._panels: list[QWidget] = [self.viewer.canvas, self._dwt, self._wpt]
        panels = row(spacing=2)
        for each_panel in self._panels:
            panels.addWidget(each_panel, 1)
        self._upper = holding(column(self._settings_bar, panels, self.viewer.slider, spacing=2))
        self.rows = splitter(Qt.Orientation.Vertical, (self._upper, 400, 3), (self._lower, 270, 2))
        self.columns = splitter(Qt.Orientation.Horizontal, (self.rows, 860, 1), (self._side, 290, 0))
        self.setLayout(column(self.columns))
        self.viewer.slider.hide()
        self.setFocusProxy(self.viewer.canvas)

    def finish(self) -> Iterator[None]:
        """Yields wherever the event loop may take a turn."""
        from pbd_viewer.gui.review.judge import Judge

        viewer = self.viewer
        self.judge = Judge(self._worker, viewer)
        yield
        from pbd_viewer.gui.wavelets.explorer import WaveletExplorer

        yield
        self.explorer = WaveletExplorer(self._worker, viewer.link)
        self.explorer.exports.offer_picture("the original", lambda: viewer.tools.grab(viewer.canvas))
        yield
        from pbd_viewer.gui.review.commands import Commands
        from pbd_viewer.gui.reviews.panel import ReviewPanel

        self.reviews = ReviewPanel(self._worker)
        self.commands = Commands(viewer, self._jump)
        for each in (self._settings_bar, self._dwt, self._wpt, self._features, self._side):
            yield
            each.content()
        yield
        self.judge.model_changed.connect(self.explorer.set_model)
        self.judge.declined.connect(self.explorer.set_declined)
        self.judge.updated.connect(lambda: self.reviews.set_subject(*self.judge.subject))
        self.reviews.marks_shown.connect(viewer.slider.show_marks)
        self.commands.was_reset.connect(self.restore_panels)
        self.commands.erase_requested.connect(self._erase)
        self.commands.reformats.toggled.connect(self._choose_lower_pane)
        self.commands.tags.toggled.connect(self._choose_lower_pane)
        self.explorer.drawn.connect(lambda: setattr(self, "wavelets_drawn", True))
        viewer.shown.connect(self._follow_with_wavelets)
        viewer.shown.connect(self._show_lower_pane)
        viewer.restyled.connect(self._show_lower_pane)
        self._show_wavelets()

    def enlarge(self, panel: QWidget) -> None:
        """Give one panel all the room, or give it back."""
        was_enlarged = self._enlarged
        self.restore_panels()
        if not was_enlarged:
            self._enlarged = True
            above = self._upper.isAncestorOf(panel)
            siblings = self._panels if above else self._cuts()
            (self._lower if above else self._upper).hide()
            for each in siblings:
                each.setVisible(each is panel or each.isAncestorOf(panel))
        panel.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in SLICE_STEPS:
            self.viewer.step(SLICE_STEPS[key])
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.viewer.go_to(0 if key == Qt.Key.Key_Home else self.viewer.slider.maximum())
        elif key in SIDEWAYS_STEPS:
            self.viewer.neighbour_requested.emit(SIDEWAYS_STEPS[key])
        else:
            event.ignore()

    def _build_side(self) -> QWidget:
        side = column(self.judge.panel, column(self.reviews, margin=10), spacing=0)
        side.setStretch(0, 1)
        return holding(side)

    def _build_reformats(self) -> Reformats:
        from pbd_viewer.gui.review.reformats import Reformats

        reformats = Reformats(self._worker, self.viewer.tools, self.viewer.canvas)
        reformats.slice_requested.connect(self.viewer.go_to)
        return reformats

    def _build_tags(self) -> TagPanel:
        from pbd_viewer.gui.review.tags import TagPanel

        return TagPanel(self._worker, self.viewer.tools)

    def restore_panels(self) -> None:
        self._enlarged = False
        for each in (*self._panels, *self._cuts(), self._upper, self._lower):
            each.show()
        for cut in self._cuts():
            cut.link.fit()

    def _cuts(self) -> list[SliceCanvas]:
        return self.reformats.built.canvases if self.reformats.built else []

    def _jump(self, direction: int) -> None:
        feed = self.judge.feed
        if self.judge.jump_to_finding(direction):
            return
        if any(each and each.score is not None for each in feed.slices):
            self.status.emit("None of the assessed slices is flagged" + (" so far." if feed.running else "."))
        else:
            self.status.emit("No slice has been assessed.")

    def _erase(self) -> None:
        focused = self.focusWidget()
        (focused if isinstance(focused, SliceCanvas) else self.viewer.canvas).erase_measurement()

    def _choose_lower_pane(self) -> None:
        commands, tools = self.commands, self.viewer.tools
        pane: Deferred[Any] = self._features
        if commands.reformats.isChecked():
            pane = self.reformats
            tools.crosshair.setChecked(True)
        elif tools.crosshair.isChecked():
            tools.window.setChecked(True)
        pane = self.tags if commands.tags.isChecked() else pane
        tools.crosshair.setEnabled(pane is self.reformats)
        pane.content()
        self.restore_panels()
        self._lower.setCurrentWidget(pane)
        self._show_lower_pane()

    def _show_lower_pane(self) -> None:
        frame, pane = self.viewer.frame, self._lower.currentWidget()
        if self.reformats.built:
            self.reformats.built.show_frame(frame if pane is self.reformats else None, self.viewer.source)
        if self.tags.built:
            self.tags.built.show_frame(frame if pane is self.tags else None)

    def _follow_with_wavelets(self) -> None:
        """Within a series the slice is painted first, and its wavelets in the repaint right after."""
        frame = self.viewer.frame
        if frame and frame.request.series is self._decomposed:
            self.wavelets_drawn = False
            if not self._after_repaint.isActive():
                self._after_repaint.start()
        else:
            self._show_wavelets()

    def _show_wavelets(self) -> None:
        frame = self.viewer.frame
        self._after_repaint.stop()
        self._decomposed = frame.request.series if frame else None
        self.wavelets_drawn = not (frame and frame.image)
        if frame and frame.image:
            burned_in = frame.request.series.burned_in_text
            self.explorer.show_slice(
                frame.request.slice, upcoming=self.viewer.upcoming(), burned_in_text=burned_in
            )
        else:
            self.explorer.show_slice(None)
