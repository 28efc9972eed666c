"""Compare: a pinned image above the current one."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from pbd_viewer.core.images.series import Series
from pbd_viewer.core.wavelets.pairing import Pairing, scale_caution
from pbd_viewer.core.wavelets.settings import Viewing
from pbd_viewer.gui.actions import action, switch, tool_button
from pbd_viewer.gui.canvas import SIDEWAYS_STEPS, SLICE_STEPS, ViewLink, dragged
from pbd_viewer.gui.compare.results import Compared, PicturedRow, compared, windowed
from pbd_viewer.gui.compare.row import CompareRow
from pbd_viewer.gui.compare.side import SidePanel
from pbd_viewer.gui.wavelets.controls import StyleControls, TransformControls, combo, menu_button
from pbd_viewer.gui.wavelets.exports import Exportable, WaveletExports
from pbd_viewer.gui.wavelets.spotlight import Spotlight
from pbd_viewer.gui.widgets import Page, column, holding, row
from pbd_viewer.gui.worker import Worker

if TYPE_CHECKING:
    from pbd_viewer.core.images.image import Window

_ENDS = {Qt.Key.Key_Home: -(10**6), Qt.Key.Key_End: 10**6}
_EMPTY = {"A": "Press P to pin the current image here.", "B": "Choose an image in the browser."}


class CompareWorkspace(Page):
    status = Signal(str)
    neighbour_requested = Signal(int)
    """For the lower row: the next series (1) or the one before (-1)."""

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.link, self.spotlight = ViewLink(self), Spotlight(self)
        self.rows = tuple(CompareRow(*words, worker, self.link, self.spotlight) for words in _EMPTY.items())
        self.side = SidePanel(self.spotlight)
        self.target = combo(
            "The rows that the wavelet settings apply to", ["Both rows", "Row A", "Row B"], 88
        )
        self.transform_controls = TransformControls()
        self.pin_action = action(self, "Pin B", self.pin_lower, tip="Put the lower image in the upper row")
        self.swap = action(self, "Swap", self._swap, tip="Swap the two rows' images")
        self.together = switch(self, "Scroll together", lambda _: self._pair(), on=True)
        self.match_brightness = switch(
            self, "Match the images' brightness", lambda _: self._refresh(), on=True
        )
        self.style_controls = StyleControls(self.transform_controls.full_size, self.match_brightness)
        self._stack = column(*self.rows, spacing=2)
        self._pictures = holding(self._stack)
        self.exports = WaveletExports(worker, self, self._exportable, "Export the comparison", self._panels())
        buttons = (*map(tool_button, (self.pin_action, self.swap, self.together)), self.style_controls)
        bar = row(
            self.target,
            self.transform_controls,
            None,
            *buttons,
            menu_button("Export", self.exports.actions),
            margin=3,
            spacing=4,
        )
        body = row(self._pictures, self.side, spacing=0)
        body.setStretch(0, 1)
        self.setLayout(column(bar, body, spacing=0))
        self.first = self.rows[1].original

        self._channel = worker.channel("compare")
        self._windowing = worker.channel("compare-window")
        self._window: Window | None = None
        """Of both originals, in shares of their scale. None until it is dragged."""
        self._result: Compared | None = None
        self._pairing: Pairing | None = None
        self._given: tuple[Series, int] | None = None
        self._enlarged = False
        for at, each in enumerate(self.rows):
            each.moved.connect(partial(self.go_to, at))
            each.original.window_dragged.connect(self._drag_window)
            each.judged.connect(self.side.show_model)
        self.link.stepped.connect(lambda steps: self._step(steps, under_mouse=True))
        self.link.enlarge_requested.connect(self._enlarge)
        self.target.activated.connect(self._retarget)
        self.transform_controls.changed.connect(self._apply_transform)
        self.style_controls.changed.connect(self._refresh)
        self.side.changed.connect(self._refresh)
        self.spotlight.status.connect(self.status)
        self.exports.status.connect(self.status)
        self._offer()

    def pin(self, series: Series, index: int) -> None:
        """Put a slice in the upper row."""
        self.rows[0].set_series(series, index)
        self._pair()

    def pin_lower(self) -> None:
        """Pin the slice that the lower row has been scrolled to."""
        if series := self.rows[1].series:
            self.pin(series, self.rows[1].index)

    def set_current(self, series: Series, index: int) -> None:
        """Put a slice in the lower row. A new series opens at the pinned slice's position, if it has it."""
        if self._given and self._given[0] is series and self._given[1] == index:
            return
        self._given = series, index
        lower = self.rows[1]
        same = lower.series is not None and lower.series.key == series.key
        if not same:
            self.side.shift.reset()
        lower.set_series(series, index)
        self._pair(leader=1 if same else 0)

    def clear(self) -> None:
        self._given = None
        self.side.shift.reset()
        for each in self.rows:
            each.set_series(None, 0)
        self._pair()

    def go_to(self, at: int, index: int) -> None:
        """Show a slice in one row (0 is the upper), and the one that goes with it in the other."""
        self.rows[at].set_series(self.rows[at].series, index)
        self._follow(at)

    def set_model(self, reference: str) -> None:
        for each in self.rows:
            each.set_model(reference)

    def set_identity_shown(self, shown: bool) -> None:
        for each in self.rows:
            each.set_identity_shown(shown)

    def actions(self) -> list[QAction]:
        return [self.swap, self.together, self.exports.menu_action]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._offer()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if steps := (SLICE_STEPS | _ENDS).get(key):
            self._step(steps, under_mouse=False)
        elif key in SIDEWAYS_STEPS and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            self.neighbour_requested.emit(SIDEWAYS_STEPS[key])
        elif key in (Qt.Key.Key_Escape, Qt.Key.Key_F):
            self.link.fit()
            self._show_column(None)
            if key == Qt.Key.Key_Escape and self._window:
                self._window = None
                self._refresh()
        else:
            event.ignore()

    def _step(self, steps: int, *, under_mouse: bool) -> None:
        upper, focused = self.rows[0], self.focusWidget()
        at = 0 if (upper.underMouse() if under_mouse else focused and upper.isAncestorOf(focused)) else 1
        self.go_to(at, self.rows[at].index + steps)

    def _swap(self) -> None:
        upper, lower = self.rows
        shown = (upper.series, upper.index), (lower.series, lower.index)
        upper.set_series(*shown[1])
        lower.set_series(*shown[0])
        self._pair()

    def _pair(self, leader: int = 0) -> None:
        upper, lower = self.rows
        self._pairing = (
            Pairing.of(upper.series, lower.series, lower.index - upper.index)
            if upper.series and lower.series
            else None
        )
        self.side.show_relation(self._pairing.relation if self._pairing else None)
        self._follow(leader)

    def _follow(self, leader: int) -> None:
        words, other = "", self.rows[1 - leader]
        if self._pairing and self.together.isChecked():
            index, words = self._pairing.follow(leader, self.rows[leader].index)
            if index is not None:
                other.set_series(other.series, index)
        self.side.show_scrolling(words)
        shown = [subject.slice for each in self.rows if (subject := each.subject)]
        self.side.show_caution(scale_caution(*shown) if len(shown) == 2 else "")
        self._refresh()

    def _targets(self) -> tuple[CompareRow, ...]:
        return (self.rows, self.rows[:1], self.rows[1:])[self.target.currentIndex()]

    def _retarget(self) -> None:
        with QSignalBlocker(self.transform_controls):
            self.transform_controls.set_transform(self._targets()[0].transform)
        self._apply_transform()

    def _apply_transform(self) -> None:
        for each in self._targets():
            each.transform = self.transform_controls.transform
        self._refresh()

    def _viewing(self) -> Viewing:
        style = replace(self.style_controls.chosen, match_brightness=self.match_brightness.isChecked())
        return Viewing(
            style=style, q=self.side.q_control.q, packet_features=self.side.kind.currentIndex() == 0
        )

    def _refresh(self) -> None:
        upper, lower = self.rows
        lower.shift = self.side.shift.shift
        self._offer()
        if any(each.original.subject is None for each in self.rows):
            self.side.chart.show_differences(None, self.side.chart.message)
        self._channel.cancel()
        self._windowing.cancel()
        self._result = None
        if self.isVisible():
            subjects, viewing, window = (upper.subject, lower.subject), self._viewing(), self._window
            self._channel.submit(lambda _: windowed(compared(subjects, viewing), window), self._show)

    def _drag_window(self, by: QPointF) -> None:
        from pbd_viewer.core.images.image import Window

        if result := self._result:
            self._window = window = dragged(self._window or Window(0.5, 1), by)
            self._windowing.submit(lambda _: windowed(result, window), self._show_originals)

    def _show_originals(self, result: Compared) -> None:
        for each, shown in zip(self.rows, result.rows, strict=True):
            if isinstance(shown, PicturedRow):
                each.original.set_picture(shown.original, aspect=shown.aspect)

    def _show(self, result: Compared) -> None:
        self._result = result
        for each, shown in zip(self.rows, result.rows, strict=True):
            each.show_row(shown)
        self.side.show_result(result)
        self.transform_controls.list_wavelets()
        if useful := [
            each.dwt.pictured.mosaic.decomposition.useful_level
            for each in self._targets()
            if each.dwt.pictured
        ]:
            self.transform_controls.mark_useful_level(min(useful))
        self._offer()

    def _offer(self) -> None:
        visible = self.isVisible()
        self.exports.set_enabled(visible and any(each.original.subject for each in self.rows))
        self.pin_action.setEnabled(self.rows[1].series is not None)
        for each in (self.swap, self.together):
            each.setEnabled(visible and self._pairing is not None)

    def _enlarge(self, panel: QWidget) -> None:
        found = next(each.panels.index(panel) for each in self.rows if panel in each.panels)
        self._show_column(None if self._enlarged else found)

    def _show_column(self, only: int | None) -> None:
        """One kind of panel of both rows, side by side; or all of them again."""
        self._enlarged = only is not None
        direction = QBoxLayout.Direction
        self._stack.setDirection(direction.LeftToRight if self._enlarged else direction.TopToBottom)
        for each in self.rows:
            for at, panel in enumerate(each.panels):
                panel.setVisible(only in (None, at))

    def _panels(self) -> dict[str, QWidget]:
        panels: dict[str, QWidget] = {"the differences": self.side.chart, "the shift": self.side.shift}
        for letter, each in zip(_EMPTY, self.rows, strict=True):
            panels |= {
                f"{letter}'s {name}": panel
                for name, panel in zip(("original", "DWT", "WPT"), each.panels, strict=True)
            }
        return panels

    def _exportable(self) -> Exportable | None:
        subjects = tuple(each.original.subject for each in self.rows if each.original.subject)
        apart = self.side.chart.differences
        burned_in = any(each.series.burned_in_text for each in self.rows if each.series)
        return (
            Exportable(subjects, self._viewing(), apart.table() if apart else None, burned_in)
            if subjects
            else None
        )
