"""Review's actions, and the row of buttons for the most used."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QToolBar, QToolButton

from pbd_viewer.gui.actions import action, switch
from pbd_viewer.gui.review.frames import Look
from pbd_viewer.gui.review.viewer import Viewer

_PRESETS = ("Default", "Automatic", "High contrast", "Full range")
_CT_PRESETS = ("CT brain", "CT stroke", "CT subdural", "CT bone")


class Commands(QObject):
    turned = Signal(object)
    """The series, rotated or flipped."""
    was_reset = Signal()
    erase_requested = Signal()

    def __init__(self, viewer: Viewer, jump: Callable[[int], object]) -> None:
        super().__init__(viewer)
        self._viewer = viewer
        self.presets = [
            action(self, name, partial(viewer.set_look, window=name), str(key))
            for key, name in enumerate(_PRESETS + _CT_PRESETS, 1)
        ]
        self.invert = switch(self, "&Invert", lambda on: viewer.set_look(invert=on), "I")
        self.fit = action(self, "&Fit", viewer.link.fit, "F", tip="Fit the image to its panel")
        self.actual_size = action(
            self, "1:1", viewer.canvas.show_actual_size, "Z", tip="One pixel to a pixel"
        )
        self.reset = action(self, "Re&set", self._reset, "Esc", tip="Reset window, zoom and panels")
        self.rotate = action(self, "Rotate right", partial(self._turn, 1), "]")
        self.rotate.setIconText("Rotate")
        self.rotate_left = action(self, "Rotate left", partial(self._turn, -1), "[")
        self.flip = action(self, "Flip left to right", partial(self._turn, 0, mirrored=True), "Shift+F")
        self.flip.setIconText("Flip")
        self.next_finding = action(self, "&Next finding", partial(jump, 1), "N")
        self.previous_finding = action(self, "Pre&vious finding", partial(jump, -1), "Shift+N")
        self.erase = action(self, "Erase the last measurement", self.erase_requested.emit, "Del")
        self.reformats = switch(
            self, "Refor&mats", lambda _: None, "X", tip="The two other planes of a volume"
        )
        self.tags = switch(self, "&Tags", lambda _: None, "T", tip="The DICOM header")
        self.lower_pane = QActionGroup(self)
        self.lower_pane.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        self.lower_pane.addAction(self.reformats)
        self.lower_pane.addAction(self.tags)
        self.preset_menu = QMenu("Window &presets", viewer.canvas)
        self.preset_menu.addActions(self.presets)
        viewer.shown.connect(self._enable)
        self._enable()

    def view_menu(self) -> list[QAction | None]:
        tools = self._viewer.tools
        return [
            *(self.next_finding, self.previous_finding, None),
            *(self.preset_menu.menuAction(), self.invert, self.fit, self.actual_size, self.reset, None),
            *(self.rotate, self.rotate_left, self.flip, None),
            *(tools.outlines, tools.corner_text, self.reformats, self.tags, None),
            *(*tools.left_button.actions(), self.erase),
        ]

    def build_bar(self) -> QToolBar:
        """What a narrow window has no room for goes behind the bar's arrow."""
        tools, presets = self._viewer.tools, self.preset_menu.menuAction()
        presets.setIconText("Presets ▾")
        bar = QToolBar()
        for group in (
            tools.left_button.actions(),
            [presets, self.invert, self.fit, self.actual_size, self.reset],
            [self.rotate, self.flip],
            [tools.outlines, self.next_finding, self.reformats, self.tags],
        ):
            bar.addActions(group)
            bar.addSeparator()
        for each in bar.findChildren(QToolButton):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return bar

    def _enable(self) -> None:
        source = self._viewer.source
        for each in (self.rotate, self.rotate_left, self.flip):
            each.setEnabled(bool(source and source.complete and source.slices[0].geometry is None))
        for each in self.presets[len(_PRESETS) :]:
            each.setVisible(bool(source and source.modality == "CT"))

    def _turn(self, quarter_turns: int, *, mirrored: bool = False) -> None:
        from pbd_viewer.core.images.orientation import turned

        if self._viewer.chosen:
            self.turned.emit(turned(self._viewer.chosen, quarter_turns, mirrored))

    def _reset(self) -> None:
        """In a text field, Esc only leads back to the image."""
        typing = isinstance(self._viewer.canvas.window().focusWidget(), QLineEdit | QPlainTextEdit)
        self._viewer.canvas.setFocus()
        if typing:
            return
        self.invert.setChecked(False)
        self._viewer.set_look(window=Look().window)
        self._viewer.link.fit()
        self._viewer.tools.window.setChecked(True)
        self.was_reset.emit()
        self._viewer.canvas.setFocus()
