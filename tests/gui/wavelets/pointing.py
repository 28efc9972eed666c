"""Using the wavelet widgets as a person does."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from pbd_viewer.core.wavelets.subbands import Subband

NO_KEY = Qt.KeyboardModifier.NoModifier


def cell(panel, name):
    """Where a subband is on a panel."""
    painting = panel.painting()
    (frame,) = painting.mosaic.frames_of(Subband.named(name))
    return painting.box(frame)


def within(box, across, down):
    return box.topLeft() + QPointF(across * box.width(), down * box.height())


def hover(widget, position):
    none = Qt.MouseButton.NoButton
    move = QMouseEvent(QEvent.Type.MouseMove, position, widget.mapToGlobal(position), none, none, NO_KEY)
    QApplication.sendEvent(widget, move)


def click(panel, name, modifier=NO_KEY):
    QTest.mouseClick(panel, Qt.MouseButton.LeftButton, modifier, cell(panel, name).center().toPoint())


def choose(box, text):
    """Walk a combo box to an item with the arrow keys."""
    steps = box.findText(text, Qt.MatchFlag.MatchStartsWith) - box.currentIndex()
    for _ in range(abs(steps)):
        QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
    assert box.currentText().startswith(text)


def on_screen(widget, box=None):
    """The red, green and blue of a widget, or of a box of it less a rim that holds borders and names."""
    picture = widget.grab(box.toRect()) if box else widget.grab()
    image = picture.toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    return pixels[16:-3, 3:-3] if box else pixels


def save_as(exports, what, path):
    """Choose an entry of the Export menu, then a file, agreeing to replace it."""
    next(each for each in exports.actions if each.text().startswith(f"Save the {what}")).trigger()
    dialog = exports.parent().findChildren(QFileDialog)[-1]
    dialog.selectFile(str(path))
    dialog.accept()
    if question := exports.parent().findChild(QMessageBox):
        next(each for each in question.buttons() if each.text() == "Replace").click()
