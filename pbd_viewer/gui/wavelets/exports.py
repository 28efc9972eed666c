"""The ways out of Review's wavelets and of Compare: files and the clipboard."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QGuiApplication, QPixmap
from PySide6.QtWidgets import QMenu, QWidget

from pbd_viewer.core.wavelets.settings import Viewing
from pbd_viewer.gui.actions import action
from pbd_viewer.gui.wavelets.controls import separator
from pbd_viewer.gui.wavelets.results import Table
from pbd_viewer.gui.widgets import label, tell
from pbd_viewer.gui.worker import Worker

if TYPE_CHECKING:
    from pbd_viewer.core.wavelets.subject import Subject


@dataclass(frozen=True)
class Exportable:
    """What is on screen at one moment."""

    subjects: tuple[Subject, ...]
    viewing: Viewing
    table: Table | None
    burned_in_text: bool


Write = Callable[[Exportable, Path, bool], object]


class WaveletExports(QObject):
    """An export holds what was on screen when it was asked for, whatever is shown later."""

    status = Signal(str)

    def __init__(
        self,
        worker: Worker,
        window: QWidget,
        current: Callable[[], Exportable | None],
        title: str,
        panels: Mapping[str, QWidget],
    ) -> None:
        super().__init__(window)
        self._channel = worker.channel("wavelet-exports")
        self._window, self._current = window, current
        figures = [
            action(
                self,
                f"Save the figure as {kind.upper()}…",
                partial(self._ask, "decomposition", kind, _figure),
            )
            for kind in ("png", "svg", "pdf")
        ]
        self._pictures = QMenu("Copy a picture of", window)
        for name, panel in panels.items():
            self.offer_picture(name, panel.grab)
        self.actions: list[QAction] = [
            *figures,
            action(self, "Save the coefficients…", partial(self._ask, "coefficients", "npz", _coefficients)),
            action(self, "Save the features…", partial(self._ask, "features", "csv", _features)),
            separator(self),
            action(self, "Copy the features", self.copy_features),
            action(self, "Copy Python code for this view", self.copy_snippet),
            self._pictures.menuAction(),
        ]
        self._menu = QMenu(title, window)
        self._menu.addActions(self.actions)
        self.menu_action = self._menu.menuAction()
        self.set_enabled(False)

    def offer_picture(self, name: str, grab: Callable[[], QPixmap]) -> None:
        self._pictures.addAction(action(self, name, lambda: self.copy_picture(grab())))

    def set_enabled(self, enabled: bool) -> None:
        for each in (self.menu_action, *self.actions):
            each.setEnabled(enabled)

    def copy_features(self) -> None:
        from pbd_viewer.gui.wavelets.table import copy_table

        if (current := self._current()) and current.table:
            copy_table(current.table)
            self.status.emit("Copied the features")

    def copy_snippet(self) -> None:
        from pbd_viewer.core.export.snippet import snippet

        if current := self._current():
            QGuiApplication.clipboard().setText(snippet(current.subjects, current.viewing))
            self.status.emit("Copied Python code for this view. It holds the path of each image.")

    def copy_picture(self, picture: QPixmap) -> None:
        def copy() -> None:
            QGuiApplication.clipboard().setPixmap(picture)
            self.status.emit("Copied the picture")

        if current := self._current():
            self._after_warning(current.burned_in_text, copy)

    def _ask(self, stem: str, kind: str, write: Write) -> None:
        from pbd_viewer.gui.dialogs import ask_file

        if current := self._current():
            then = partial(self._write, write, current)
            ask = partial(
                ask_file,
                self._window,
                f"Save the {stem}",
                f"{stem}.{kind}",
                f"{kind.upper()} (*.{kind})",
                then,
            )
            self._after_warning(current.burned_in_text and kind != "csv", ask)

    def _after_warning(self, burned_in_text: bool, then: Callable[[], object]) -> None:
        from pbd_viewer.core.export.identity import BURNED_IN
        from pbd_viewer.gui.dialogs import explain

        if burned_in_text:
            explain(
                self._window, "Text in the picture", [label(BURNED_IN, "caution", wrap=True)], "Go on", then
            )
        else:
            then()

    def _write(self, write: Write, current: Exportable, path: Path, overwrite: bool) -> None:
        def work(_: object) -> None:
            from pbd_viewer.core.atomic import check_targets

            check_targets([path], [subject.slice.file for subject in current.subjects], overwrite=overwrite)
            write(current, path, overwrite)

        def failed(message: str) -> None:
            self.status.emit("")
            tell(self._window, "Not saved", message)

        self.status.emit(f"Saving {path.name}…")
        self._channel.enqueue(work, lambda _: self.status.emit(f"Saved {path.name}"), on_error=failed)


def _figure(current: Exportable, path: Path, overwrite: bool) -> None:
    from pbd_viewer.core.export.figure import save_figure
    from pbd_viewer.core.wavelets.rows import rows_of
    from pbd_viewer.core.wavelets.subject import shift_note

    subjects = current.subjects
    rows = rows_of(
        [each.image() for each in subjects], [each.transform for each in subjects], current.viewing.style
    )
    save_figure(rows, path, note=shift_note(subjects), overwrite=overwrite)


def _coefficients(current: Exportable, path: Path, overwrite: bool) -> None:
    from pbd_viewer.core.export.coefficients import save_coefficients
    from pbd_viewer.core.wavelets.decomposition import decompose_image

    save_coefficients(
        [decompose_image(each.image(), each.transform) for each in current.subjects],
        path,
        overwrite=overwrite,
    )


def _features(current: Exportable, path: Path, overwrite: bool) -> None:
    from pbd_viewer.core.errors import PbdError
    from pbd_viewer.core.export.coefficients import save_table

    if current.table is None:
        raise PbdError(f"{path}: there were no features on screen to save")
    save_table(current.table, path, overwrite=overwrite)
