"""A picture file on screen before the rest of the window, and before numpy and Pillow have loaded.

It is only looked at. The core reads the file like any other, and its image then takes this one's place.
"""

import os
import threading
from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QRectF, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pbd_viewer.gui import theme
from pbd_viewer.gui.settings import Settings

_FORMATS = {".png": b"png", ".jpg": b"jpeg", ".jpeg": b"jpeg", ".gif": b"gif"}
_MOST_BYTES = _MOST_PIXELS = 2**22
_PLAIN = (QImage.Format.Format_Grayscale8, QImage.Format.Format_Indexed8, QImage.Format.Format_RGB32)
_PLACE = {"original_left": 0.15, "original_top": 0.135, "original_width": 0.215, "original_height": 0.46}
"""The settings that say where the original panel lies, as shares of the window, with their defaults."""


def remember_place(settings: Settings, window: QWidget, panel: QRectF) -> None:
    lengths = panel.x(), panel.y(), panel.width(), panel.height()
    for name, length, whole in zip(_PLACE, lengths, 2 * (window.width(), window.height()), strict=True):
        settings.set(name, round(length / whole, 4))


def suits(paths: Sequence[str]) -> bool:
    return len(paths) == 1 and _format(paths[0]) is not None and os.path.isfile(paths[0])


def decode(path: str) -> QImage:
    """Null unless it is quick to decode and sure to look as the core will show it: 8 bits, unturned."""
    try:
        with open(path, "rb") as stream:
            data = stream.read(_MOST_BYTES + 1)
    except OSError:
        return QImage()
    buffer = QBuffer()
    buffer.setData(data)
    reader = QImageReader(buffer, _format(path) or b"")
    reader.setAutoDetectImageFormat(False)
    # Qt does not read the turn that a PNG's EXIF may ask for.
    if len(data) > _MOST_BYTES or b"eXIf" in data or not reader.canRead():
        return QImage()
    size = reader.size()
    if size.width() * size.height() > _MOST_PIXELS or reader.imageCount() > 1:
        return QImage()
    picture = reader.read()
    return picture if picture.format() in _PLAIN and not reader.transformation().value else QImage()


def _format(path: str) -> bytes | None:
    return _FORMATS.get(os.path.splitext(path)[1].lower())


class Glimpse(QWidget):
    """Fills the window, and draws the picture where the original panel will."""

    over = Signal()
    """The picture is on screen, or there is none to show."""
    _decoded = Signal(QImage)

    def __init__(self, path: str, settings: Settings) -> None:
        super().__init__()
        self.picture: QImage | None = None
        self._place = [settings.get(*each) for each in _PLACE.items()]
        self._decoded.connect(self._take)
        self._thread = threading.Thread(target=lambda: self._decoded.emit(decode(path)), name="pbd-glimpse")
        self._thread.start()

    def end(self) -> QImage | None:
        """Gives the picture, if there is one, and says no more."""
        self._thread.join()
        self.blockSignals(True)
        return self.picture

    def paintEvent(self, event: QPaintEvent) -> None:
        left, top, width, height = self._place
        panel = QRectF(left * self.width(), top * self.height(), width * self.width(), height * self.height())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.WINDOW))
            painter.fillRect(panel, QColor(theme.CANVAS))
            if self.picture:
                box = QRectF(self.picture.rect())
                box.setSize(box.size() * min(panel.width() / box.width(), panel.height() / box.height()))
                box.moveCenter(panel.center())
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(box, self.picture)
                QTimer.singleShot(0, self.over.emit)

    def _take(self, picture: QImage) -> None:
        if picture.isNull():
            self.over.emit()
        else:
            self.picture = picture
            self.update()
