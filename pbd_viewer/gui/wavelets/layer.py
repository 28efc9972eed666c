"""The part of a widget's drawing that seldom changes, kept as a picture."""

from collections.abc import Callable

from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QWidget


class Layer:
    def __init__(self, background: str) -> None:
        self._background = QColor(background)
        self.forget()

    def forget(self) -> None:
        self._key: object = None
        self._picture = QPixmap()

    def draw(
        self, painter: QPainter, widget: QWidget, subject: object, paint: Callable[[QPainter], object]
    ) -> None:
        """Cover the widget. `paint` runs only for another `subject`, which must hold all that it draws."""
        ratio = widget.devicePixelRatioF()
        key = (subject, widget.size(), ratio, painter.font().key())
        if key != self._key:
            self._picture = QPixmap(widget.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(self._background)
            with QPainter(self._picture) as on_layer:
                on_layer.setFont(painter.font())
                paint(on_layer)
            self._key = key
        painter.drawPixmap(0, 0, self._picture)
