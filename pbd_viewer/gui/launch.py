"""The `pbd-viewer` program. Every import here delays the first image."""

import argparse
import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from pbd_viewer import DISCLAIMER, __version__
from pbd_viewer.core.images.isolation import serve_if_asked
from pbd_viewer.gui import preflight
from pbd_viewer.gui.collector import favour_the_window

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from pbd_viewer.gui.window import MainWindow


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "pbd-viewer", description="View brain MR images, their wavelets and a verdict.", epilog=DISCLAIMER
    )
    parser.add_argument("paths", metavar="PATH", nargs="*", help="files, folders or ZIP archives to open")
    parser.add_argument("--stack", action="store_true", help="read each folder of pictures as one series")
    parser.add_argument(
        "--screenshot", metavar="FILE", type=Path, help="save the window once the verdict is drawn, and quit"
    )
    parser.add_argument("--identity", action="store_true", help="show names and IDs in the screenshot")
    parser.add_argument("--overwrite", action="store_true", help="let the screenshot replace a file")
    parser.add_argument("--version", action="version", version=f"pbd-viewer {__version__}")
    return parser.parse_intermixed_args()


def main() -> None:
    run(*start())


def run(application: QApplication, window: MainWindow) -> None:
    try:
        sys.exit(application.exec())
    finally:
        window.stop()


def start() -> tuple[QApplication, MainWindow]:
    # A windowed Windows build has no console, and the first library to write to one would crash.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    serve_if_asked()
    # The window has threads of its own. Those of OpenBLAS would spin beside them, from its import on.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What the imports create is never garbage, so the collector need not look through it.
    gc.disable()
    arguments = _arguments()
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        preflight.give_up(preflight.missing_library(error))
    with preflight.explaining_failure():
        application = QApplication(sys.argv[:1])
    return application, _open_window(application, arguments)


def _open_window(application: QApplication, arguments: argparse.Namespace) -> MainWindow:
    from PySide6.QtGui import QIcon

    from pbd_viewer.core.locations import RESOURCES
    from pbd_viewer.gui.faults import FaultReporter
    from pbd_viewer.gui.theme import apply_theme
    from pbd_viewer.gui.window import MainWindow

    favour_the_window()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application.setApplicationName("PBD Viewer")
    application.setDesktopFileName("pbd-viewer")
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
    apply_theme(application)
    for_a_person = arguments.screenshot is None
    window = MainWindow(arguments.paths, stack=arguments.stack, remembers=for_a_person, hurries=for_a_person)
    sys.excepthook = FaultReporter(window)
    if arguments.screenshot:
        from pbd_viewer.gui.screenshot import AutomaticScreenshot

        AutomaticScreenshot(
            window, arguments.screenshot, identity=arguments.identity, overwrite=arguments.overwrite
        )
    window.show()
    gc.freeze()
    gc.enable()
    return window
