"""The controls for the transform, for how it is drawn, and for q."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QColor
from PySide6.QtWidgets import QComboBox, QMenu, QSlider, QToolButton, QWidget

from pbd_viewer.core.wavelets.settings import DEFAULT_Q, MAX_LEVEL, Mode, Style, Transform, families
from pbd_viewer.gui import theme
from pbd_viewer.gui.actions import switch, tool_button
from pbd_viewer.gui.widgets import Choice, label, row

_Q_STEPS = 20
_Q_RANGE = (0.1, 2.0)
_TOO_DEEP = "Past the useful depth: the borders reach every coefficient"
_CHOICES: dict[str, dict[Any, str]] = {
    "order": {"natural": "Natural order", "frequency": "Frequency order"},
    "scale": {"each": "A scale for each subband", "shared": "One scale for all subbands"},
    "signed": {False: "Magnitude", True: "Signed"},
    "colours": {"pink": "Pink", "grey": "Grey", "viridis": "Viridis (perceptually even)"},
}


def combo(name: str, items: Sequence[str], width: int) -> QComboBox:
    made = Choice(name)
    made.addItems(items)
    made.setToolTip(name)
    # It asks for more than `width` and so gets that, but gives way in a narrow window.
    made.setMinimumContentsLength(20)
    made.setMaximumWidth(width)
    made.setMinimumWidth(max(48, width * 2 // 3))
    made.setMaxVisibleItems(20)
    return made


def menu_button(text: str, actions: Sequence[QAction]) -> QToolButton:
    made = QToolButton()
    made.setText(f"{text} ▾")
    made.setMenu(QMenu(made))
    made.menu().addActions(actions)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def separator(parent: QObject) -> QAction:
    made = QAction(parent)
    made.setSeparator(True)
    return made


class TransformControls(QWidget):
    """Only settings that exist can be chosen."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.transform = Transform()
        self.family = combo("Wavelet family", ["Haar"], 108)
        self.wavelet = combo("Wavelet", ["haar"], 74)
        self.level = combo("Level", [str(level) for level in range(1, MAX_LEVEL + 1)], 52)
        self.mode = combo("Border mode: how the image is extended past its edges", get_args(Mode), 110)
        self.full_size = switch(self, "Decompose at full size", lambda on: self._change(full_size=on))
        self._useful_level = MAX_LEVEL
        self.setLayout(
            row(
                self.family,
                self.wavelet,
                label(" Level", "muted"),
                self.level,
                label(" Borders", "muted"),
                self.mode,
                spacing=4,
            )
        )
        self._show()
        self.family.textActivated.connect(self._choose_family)
        self.wavelet.textActivated.connect(lambda name: self._change(wavelet=name))
        self.level.activated.connect(lambda index: self._change(level=index + 1))
        self.mode.textActivated.connect(lambda mode: self._change(mode=mode))

    def set_transform(self, transform: Transform) -> None:
        if transform != self.transform:
            self.transform = transform
            if transform.wavelet != "haar":
                self.list_wavelets()
            self._show()
            self.changed.emit()

    def list_wavelets(self) -> None:
        """Offer every family. This waits for the first result, by when PyWavelets has been loaded."""
        if self.family.count() == 1:
            self.family.addItems([_short(name) for name in families()][1:])
            self.family.view().setMinimumWidth(self.family.view().sizeHintForColumn(0) + 12)

    def mark_useful_level(self, useful: int) -> None:
        if useful == self._useful_level:
            return
        self._useful_level = useful
        for index in range(MAX_LEVEL):
            past = index >= useful
            self.level.setItemText(index, f"{index + 1}{' ⚠' * past}")
            self.level.setItemData(index, _TOO_DEEP * past, Qt.ItemDataRole.ToolTipRole)
            self.level.setItemData(
                index, QColor(theme.CAUTION if past else theme.TEXT), Qt.ItemDataRole.ForegroundRole
            )

    def _change(self, **changes: Any) -> None:
        self.set_transform(replace(self.transform, **changes))

    def _choose_family(self, name: str) -> None:
        members = _members()[name]
        # The first members of most families are Haar again, or all but.
        usual = [each for each in members if each in ("db4", "sym4", "coif2", "bior4.4", "rbio4.4")]
        if self.transform.wavelet not in members:
            self._change(wavelet=(usual or members)[0])

    def _show(self) -> None:
        transform = self.transform
        known = _members() if self.family.count() > 1 else {"Haar": ("haar",)}
        family = next(name for name, members in known.items() if transform.wavelet in members)
        self.family.setCurrentText(family)
        if self.wavelet.findText(transform.wavelet) < 0:
            self.wavelet.clear()
            self.wavelet.addItems(known[family])
        self.wavelet.setCurrentText(transform.wavelet)
        self.level.setCurrentIndex(transform.level - 1)
        self.mode.setCurrentText(transform.mode)
        self.full_size.setChecked(transform.full_size)


def _short(family: str) -> str:
    return family.partition(" (")[0].replace("Reverse biorthogonal", "Reverse bior.").replace("Discrete ", "")


def _members() -> dict[str, tuple[str, ...]]:
    return {_short(family): members for family, members in families().items()}


class StyleControls(QWidget):
    changed = Signal()

    def __init__(self, *more: QAction) -> None:
        """`more` join the Display menu."""
        super().__init__()
        self.chosen = Style()
        self._actions: dict[tuple[str, object], QAction] = {}
        self.tree = switch(
            self,
            "Tree",
            lambda on: self._change("layout", "tree" if on else "mosaic"),
            tip="Show every level as a tree, in place of the mosaic",
        )
        self.best_basis = switch(
            self,
            "Best basis",
            partial(self._change, "best_basis"),
            tip="Split a packet only where that lowers the entropy",
        )
        menu = []
        for name, choices in _CHOICES.items():
            group = QActionGroup(self)
            for value, text in choices.items():
                self._actions[name, value] = made = group.addAction(text)
                made.setCheckable(True)
                made.triggered.connect(lambda _=False, name=name, value=value: self._change(name, value))
            menu += [*group.actions(), separator(self)]
        self.setLayout(
            row(
                tool_button(self.tree),
                tool_button(self.best_basis),
                menu_button("Display", [*menu, *more]),
                spacing=2,
            )
        )
        self._show()

    def set_style(self, style: Style) -> None:
        if style != self.chosen:
            self.chosen = style
            self._show()
            self.changed.emit()

    def _change(self, name: str, value: Any) -> None:
        self.set_style(replace(self.chosen, **{name: value}))

    def _show(self) -> None:
        self.tree.setChecked(self.chosen.layout == "tree")
        self.best_basis.setChecked(self.chosen.best_basis)
        for name in _CHOICES:
            self._actions[name, getattr(self.chosen, name)].setChecked(True)


class QControl(QWidget):
    """The slider for the q of Tsallis entropy."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(*(round(end * _Q_STEPS) for end in _Q_RANGE))
        self.slider.setPageStep(2)
        self.slider.setMinimumWidth(60)
        self.slider.setMaximumWidth(110)
        self.slider.setAccessibleName("q of the Tsallis entropy")
        self.setToolTip("q of the Tsallis entropy. At 1 it is Shannon's; the main paper uses 0.8.")
        self._caption = label()
        self._caption.setFixedWidth(self.fontMetrics().horizontalAdvance("q = 0.00 "))
        self.setLayout(row(self._caption, self.slider, spacing=2))
        self.slider.valueChanged.connect(self._moved)
        self.set_q(DEFAULT_Q)

    @property
    def q(self) -> float:
        return self.slider.value() / _Q_STEPS

    def set_q(self, q: float) -> None:
        self.slider.setValue(round(min(max(q, _Q_RANGE[0]), _Q_RANGE[1]) * _Q_STEPS))

    def show_value(self, shown: bool = True) -> None:
        """Beside features that have another q, or none, the number would mislead."""
        self._caption.setText(f"q = {self.q:.2f}" if shown else "q")

    def _moved(self) -> None:
        self.show_value()
        self.changed.emit()
