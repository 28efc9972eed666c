"""Fills the menus, and holds the few actions that belong to no workspace."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMessageBox

from pbd_viewer import DISCLAIMER, __version__
from pbd_viewer.gui.actions import action
from pbd_viewer.gui.dialogs import ask_existing
from pbd_viewer.gui.widgets import tell

if TYPE_CHECKING:
    from pbd_viewer.core.library import ModelEntry
    from pbd_viewer.gui.shell import Shell

_ABOUT = f"""PBD Viewer {__version__}

Pathological brain detection in MR images. {DISCLAIMER}

It runs on this computer and opens no network connection. The code is under the MIT licence; each model's \
card gives the terms of the data that it learnt from."""


def _fill(menu: QMenu, *actions: QAction | None) -> None:
    for each in actions:
        if each is None:
            menu.addSeparator()
        else:
            menu.addAction(each)


class Menus(QObject):
    listing_shortcuts = Signal()
    """The moment for a workspace that has not been built yet to add its own."""

    def __init__(
        self,
        window: Shell,
        exports: Sequence[QAction],
        pin: Callable[[], object],
        close_all: Callable[[], object],
    ) -> None:
        super().__init__(window)
        self._window = window
        review, opening, menus = window.review, window.opening, window.menus
        _fill(
            menus["File"],
            *(opening.files, opening.folder, opening.recent.menuAction(), opening.samples),
            action(self, "&Close all", close_all, "Ctrl+W"),
            None,
            *exports,
            None,
            review.explorer.exports.menu_action,
            action(self, "Save &a screenshot…", self._ask_screenshot),
            None,
            action(self, "&Quit", window.close, "Ctrl+Q"),
        )
        tabs = window.tabs
        _fill(
            menus["View"],
            *(
                action(self, tabs.tabText(at), partial(tabs.setCurrentIndex, at), f"Ctrl+{at + 1}")
                for at in range(tabs.count())
            ),
            action(self, "Pin to Compare", pin, "P"),
            review.viewer.tools.hide_identity,
        )
        _fill(menus["Image"], *review.commands.view_menu())
        _fill(
            menus["Review"],
            *review.reviews.actions(),
            None,
            action(self, "Model &card…", review.judge.panel.show_main_card),
            action(self, "Add a mode&l…", self._ask_model),
        )
        _fill(
            menus["Help"],
            action(self, "&Shortcuts", self._show_shortcuts, "F1"),
            action(self, "&About", lambda: tell(window, "About", _ABOUT).setIcon(QMessageBox.Icon.NoIcon)),
        )

    def offer_review(self, offered: bool) -> None:
        """Keys for the image and the reader's opinion work only while the image is in view."""
        self._window.menus["Image"].menuAction().setEnabled(offered)
        self._window.review.reviews.setEnabled(offered)
        self._window.review.explorer.exports.menu_action.setVisible(offered)

    def add_workspace_actions(self, actions: Sequence[QAction]) -> None:
        _fill(self._window.menus["View"], None, *actions)

    def add_model(self, path: str) -> None:
        def add(job: object) -> ModelEntry:
            from pbd_viewer.core.library import add_model

            return add_model(path)

        self._window.saving.enqueue(
            add, lambda entry: self._window.review.judge.choose_model(entry.reference)
        )

    def _ask_model(self) -> None:
        ask_existing(self._window, "Add a model", "Models (*.pbdmodel);;All files (*)", self.add_model)

    def _ask_screenshot(self) -> None:
        from pbd_viewer.gui.screenshot import ask_screenshot

        ask_screenshot(self._window)

    def _show_shortcuts(self) -> None:
        from pbd_viewer.gui.help import ShortcutsDialog

        self.listing_shortcuts.emit()
        ShortcutsDialog(self._window, self._window.menuBar()).show()
