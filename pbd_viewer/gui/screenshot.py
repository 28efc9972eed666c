"""Pictures of the window, without patient identity unless the user asks for it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QIODevice, QObject, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QCheckBox

from pbd_viewer.core.atomic import atomic_write, check_targets
from pbd_viewer.core.errors import PbdError, printable
from pbd_viewer.core.export.identity import BURNED_IN
from pbd_viewer.core.images.series import Listing
from pbd_viewer.gui.widgets import label

if TYPE_CHECKING:
    from pbd_viewer.gui.shell import Shell
    from pbd_viewer.gui.window import MainWindow


def _grab(window: Shell, *, identity: bool) -> QImage:
    return window.review.viewer.tools.grab(window, identity=identity).toImage()


def _save(picture: QImage, path: Path, shown: Listing, *, overwrite: bool) -> None:
    check_targets([path], shown.files(), overwrite=overwrite)
    encoded = QBuffer()
    encoded.open(QIODevice.OpenModeFlag.WriteOnly)
    form = {".jpg": "JPG", ".jpeg": "JPG", ".bmp": "BMP"}.get(path.suffix.lower(), "PNG")
    # For PNG the number trades size against time, not quality.
    picture.save(encoded, form, 88)  # type: ignore[call-overload]
    with atomic_write(path, overwrite=overwrite) as stream:
        stream.write(encoded.data().data())


def _shows_burned_in_text(window: Shell) -> bool:
    from pbd_viewer.gui.wiring import COMPARE

    tree = window.browser.tree
    # Any open series may be the one that is pinned.
    others = tree.all_series() if window.tabs.currentIndex() == COMPARE else tree.visible_series()
    return any(each and each.burned_in_text for each in (window.review.viewer.source, *others))


def ask_screenshot(window: Shell) -> None:
    from pbd_viewer.gui.dialogs import ask_file, explain

    def go_on() -> None:
        picture, shown = _grab(window, identity=identity.isChecked()), window.browser.listing()

        def save(path: Path, overwrite: bool) -> None:
            window.saving.enqueue(lambda job: _save(picture, path, shown, overwrite=overwrite))

        ask_file(window, "Save a screenshot", "screenshot.png", "Pictures (*.png *.jpg *.jpeg *.bmp)", save)

    identity = QCheckBox("Show names, IDs, dates and file names")
    warnings = [label(BURNED_IN, "caution", wrap=True)] if _shows_burned_in_text(window) else []
    explain(window, "Save a screenshot", [*warnings, identity], "Continue", go_on)


class AutomaticScreenshot(QObject):
    """`--screenshot`: saves the window once the panels and the verdict are drawn, then ends the program."""

    def __init__(self, window: MainWindow, path: Path, *, identity: bool, overwrite: bool) -> None:
        super().__init__(window)
        self._window, self._path, self._identity, self._overwrite = window, path, identity, overwrite
        window.columns.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._try)
        self._timer.start()

    def _ready(self) -> bool:
        window, viewer = self._window, self._window.review.viewer
        # A file that is to be replaced may yet turn up among the inputs.
        if window.wiring is None or window.browser.may_move or (self._overwrite and window.browser.scanning):
            return False
        judge = window.review.judge
        judged = judge.feed.scored and all(row.verdict for row in judge.panel.opinions.rows[:1])
        return bool(viewer.settled and judged and window.review.wavelets_drawn) or not window.worker.busy

    def _try(self) -> None:
        if not self._ready():
            return
        self._timer.stop()
        window = self._window
        problems = [
            f"Cannot read {each.path}: {each.reason}"
            for each in window.browser.skipped.values()
            if each.failed
        ]
        if (frame := window.review.viewer.frame) and frame.failure:
            problems.append(f"Cannot read {frame.failure}")
        if _shows_burned_in_text(window):
            print(BURNED_IN, file=sys.stderr)
        try:
            picture = _grab(window, identity=self._identity)
            _save(picture, self._path, window.browser.listing(), overwrite=self._overwrite)
        except PbdError as error:
            problems.append(f"Error: {error}")
        for problem in problems:
            print(printable(problem), file=sys.stderr)
        window.close()
        QApplication.exit(1 if problems else 0)
