"""What the window shows while nothing is open."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QLabel

from pbd_viewer.core.locations import RESOURCES
from pbd_viewer.gui.widgets import Page, button, column, label, row


class Welcome(Page):
    def __init__(self, openers: Sequence[QAction], samples: QAction) -> None:
        super().__init__()
        icon = QLabel()
        icon.setPixmap(QIcon(str(RESOURCES / "icon.png")).pixmap(96, 96))
        title = label("Open a brain MR study", "title")
        how = label(
            "Drop files, a folder, a disc or a ZIP here.\nDICOM, NIfTI, GIF, JPG, PNG and TIFF all open."
        )
        what = label("Two synthetic axial T2 slices, one with a lesion, and a real sagittal head.", "muted")
        for each in (icon, title, how, what):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = [button(each.text().replace("&", ""), each.trigger) for each in openers]
        self.samples_button = button("Try the samples", samples.trigger, primary=True)
        self.first = self.samples_button
        self.setLayout(
            column(
                None, icon, title, how, row(None, *buttons, self.samples_button, None), what, None, spacing=16
            )
        )
