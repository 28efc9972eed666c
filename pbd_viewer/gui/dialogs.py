"""Questions that do not block the event loop."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from pbd_viewer.core.atomic import check_targets
from pbd_viewer.core.errors import PbdError
from pbd_viewer.gui.widgets import column, tell


@runtime_checkable
class HoldsImages(Protocol):
    def open_files(self) -> set[str]: ...


def confirm(parent: QWidget, title: str, text: str, verb: str, then: Callable[[], object]) -> QMessageBox:
    """Ask before something is destroyed. Enter and Esc both decline."""
    box = QMessageBox(QMessageBox.Icon.Question, title, "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: then())
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box


def explain(
    parent: QWidget, title: str, parts: Sequence[QWidget], verb: str, then: Callable[[], object]
) -> None:
    """Say what an export will hold, and take its options, before anything is written."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setMinimumWidth(420)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setProperty("role", "primary")
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.accepted.connect(then)
    dialog.setLayout(column(*parts, None, buttons, margin=16, spacing=10))
    dialog.open()


def ask_file(
    parent: QWidget, title: str, name: str, kinds: str, then: Callable[[Path, bool], object]
) -> None:
    """Ask where to save; `then` gets the path and whether the user agreed to replace a file there."""

    def chosen(path: str) -> None:
        # Qt's own default suffix would pass over a name with a dot in it, such as a date.
        if not path.lower().endswith(tuple(re.findall(r"\*(\.[\w.]+)", kinds))):
            path += "." + name.partition(".")[2]
        if objection := _objection(parent, Path(path)):
            tell(parent, title, objection)
        elif os.path.lexists(path):
            question = f"{path} exists. Replace it?"
            confirm(parent, title, question, "Replace", lambda: then(Path(path), True))
        else:
            then(Path(path), False)

    dialog = _file_dialog(parent, title, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # Some systems ask before the suffix is added, and so about another file than the one written.
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setNameFilter(kinds)
    dialog.selectFile(name)
    dialog.open()


def _objection(asker: QWidget, path: Path) -> str:
    """No export replaces an image that is open, whichever part of the window makes it."""
    window = asker.window()
    while (above := window.parentWidget()) is not None:
        window = above.window()
    try:
        check_targets([path], window.open_files() if isinstance(window, HoldsImages) else (), overwrite=True)
    except PbdError as error:
        return str(error)
    return ""


def ask_folder(parent: QWidget, title: str, then: Callable[[Path], object], start: str = "") -> None:
    dialog = _file_dialog(parent, title, lambda path: then(Path(path)), start)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def ask_existing(parent: QWidget, title: str, kinds: str, then: Callable[[str], object]) -> None:
    dialog = _file_dialog(parent, title, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilter(kinds)
    dialog.open()


def ask_images(parent: QWidget, then: Callable[[list[str]], object], start: str) -> None:
    """With no filter, since DICOM files often have no extension."""
    dialog = _file_dialog(parent, "Open images", lambda _: then(dialog.selectedFiles()), start)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.open()


def _file_dialog(
    parent: QWidget, title: str, chosen: Callable[[str], object], start: str = ""
) -> QFileDialog:
    dialog = QFileDialog(parent, title, start)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt can list the folder on show before the one that was typed.
    dialog.accepted.connect(lambda: chosen(dialog.selectedFiles()[-1]))
    return dialog
