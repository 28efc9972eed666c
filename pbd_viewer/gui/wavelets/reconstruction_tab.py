"""The image rebuilt from the subbands that are on, and what it lacks."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from pbd_viewer.core.wavelets.subbands import PRESETS
from pbd_viewer.gui.canvas import ViewLink
from pbd_viewer.gui.wavelets.inset import InsetCanvas
from pbd_viewer.gui.wavelets.results import Shown
from pbd_viewer.gui.widgets import button, column, label, row


class ReconstructionTab(QWidget):
    preset_chosen = Signal(str)

    def __init__(self, link: ViewLink) -> None:
        super().__init__()
        self.picture = InsetCanvas(link, "Reconstruction")
        self.difference = InsetCanvas(link, "Difference")
        self.error = label(wrap=True)
        self.buttons = {name: button(name, partial(self.preset_chosen.emit, name)) for name in PRESETS}
        buttons = QGridLayout()
        for at, each in enumerate(self.buttons.values()):
            buttons.addWidget(each, *divmod(at, 2))
        hint = label("Click a subband above to switch it off or on.", "muted", wrap=True)
        layout = row(
            self.picture, self.difference, column(self.error, None, hint, buttons, margin=6), spacing=4
        )
        for at in range(3):
            layout.setStretch(at, 1)
        self.setLayout(layout)

    def show_result(self, shown: Shown | None) -> None:
        from pbd_viewer.core.wavelets.scaling import number

        if not (shown and shown.rebuilt and (rebuilt := shown.view.rebuilt)):
            self.picture.set_picture(None)
            self.difference.title = "Difference"
            self.difference.set_picture(None)
            self.error.clear()
            return
        result = rebuilt.reconstruction
        self.picture.set_picture(shown.rebuilt[0], aspect=rebuilt.aspect)
        if result.exact:
            self.difference.title = "Difference"
            self.difference.set_picture(None, message="None: the reconstruction is exact.")
            self.error.setText(f"Exact, to rounding.\nLargest error {result.largest_error:.1g}")
            return
        largest = number(result.largest_error)
        self.difference.title = f"Difference · magnitude, 0 to {largest}"
        self.difference.set_picture(shown.rebuilt[1], aspect=rebuilt.aspect)
        lines = (
            f"RMS error {number(result.rms_error)}",
            f"Largest error {largest}",
            f"PSNR {result.psnr_db:.1f} dB",
        )
        self.error.setText("\n".join(filter(None, (*lines, rebuilt.note))))
