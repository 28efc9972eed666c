"""What is drawn over a slice: corner text, side letters, the scale bar, outlines and measurements."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from pbd_viewer.core.export import wording
from pbd_viewer.core.export.identity import series_title
from pbd_viewer.gui import theme
from pbd_viewer.gui.canvas import draw_text
from pbd_viewer.gui.review.frames import Frame

if TYPE_CHECKING:
    from pbd_viewer.core.detection.verdicts import Finding

_A = Qt.AlignmentFlag
_CORNERS = (_A.AlignTop | _A.AlignLeft, _A.AlignTop | _A.AlignRight, _A.AlignBottom | _A.AlignLeft)
_EDGES = (
    _A.AlignLeft | _A.AlignVCenter,
    _A.AlignTop | _A.AlignHCenter,
    _A.AlignRight | _A.AlignVCenter,
    _A.AlignBottom | _A.AlignHCenter,
)
_SCALE_LENGTHS_MM = (500, 200, 100, 50, 20, 10, 5, 2, 1, 0.5, 0.2, 0.1)


@dataclass(eq=False)
class Measurement:
    """A ruler between two points of the image, or an ellipse in the box that they span."""

    ellipse: bool
    start: QPointF
    end: QPointF
    text: str = ""


def corner_text(frame: Frame, *, identity: bool) -> tuple[str, str, str]:
    from pbd_viewer.core.images.measure import value_words
    from pbd_viewer.core.images.orientation import turn_words

    series = frame.request.series
    patient = [wording.patient_name(series), wording.patient_details(series)] if identity else []
    study = [wording.date_words(series.study.date)] if identity else []
    index, count = frame.request.index, len(series.slices)
    place = [wording.image_number(series, index).capitalize(), f"Slice {index + 1} / {count}"] * (count > 1)
    place.insert(0, turn_words(series.slices[index].user_turn))
    if frame.window:
        place.append(f"W {value_words(frame.window.width)} L {value_words(frame.window.centre)}")
    corners = (patient, [series_title(series, identity=identity), *study], place)
    left, right, foot = ("\n".join(" ".join(line.split()) for line in lines if line) for lines in corners)
    return left, right, foot


def draw_corners(painter: QPainter, box: QRectF, texts: Sequence[str]) -> None:
    metrics = painter.fontMetrics()
    for align, text in zip(_CORNERS, texts, strict=True):
        room = int(box.width() / 2 - 10)
        lines = (metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in text.split("\n"))
        draw_text(painter, box, align, "\n".join(lines), theme.MUTED)


def draw_letters(painter: QPainter, box: QRectF, letters: Sequence[str]) -> None:
    for align, letter in zip(_EDGES, letters, strict=True):
        draw_text(painter, box, align, letter, theme.CAUTION)


def draw_scale(painter: QPainter, box: QRectF, pixels_per_mm: float) -> None:
    length = next((mm for mm in _SCALE_LENGTHS_MM if mm * pixels_per_mm < box.width() / 3), None)
    if length:
        right, foot = box.right() - 1, box.bottom() - 2
        left = right - length * pixels_per_mm
        painter.setPen(QColor(theme.MUTED))
        ends = [(left, foot - 4), (left, foot), (right, foot), (right, foot - 4)]
        painter.drawPolyline([QPointF(*each) for each in ends])
        draw_text(
            painter, box.adjusted(0, 0, -4, -6), _A.AlignBottom | _A.AlignRight, f"{length} mm", theme.MUTED
        )


def draw_findings(painter: QPainter, box: QRectF, to_screen: QTransform, findings: Sequence[Finding]) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(theme.PATHOLOGICAL), 1.5))
    for finding in findings:
        for outline in finding.outlines:
            painter.drawPolygon(to_screen.map(QPolygonF([QPointF(x, y) for x, y in outline])))
    if findings:
        # In the corner, above the scale bar, where it hides no anatomy.
        words = f"{findings[0].size}\n{findings[0].side}"
        draw_text(
            painter, box.adjusted(0, 0, 0, -24), _A.AlignBottom | _A.AlignRight, words, theme.PATHOLOGICAL
        )


def draw_measurement(painter: QPainter, box: QRectF, to_screen: QTransform, each: Measurement) -> None:
    start, end = to_screen.map(each.start), to_screen.map(each.end)
    span = QRectF(start, end).normalized()
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(theme.MEASURE), 1.2))
    if each.ellipse:
        painter.drawEllipse(span)
    else:
        painter.drawLine(start, end)
    for point in (start, end):
        painter.drawRect(QRectF(point.x() - 2, point.y() - 2, 4, 4))
    _draw_tag(painter, box, QPointF(span.center().x(), span.bottom()), each.text)


def draw_crosshair(painter: QPainter, box: QRectF, at: QPointF) -> None:
    """The lines stop short of the point, which stays visible."""
    painter.setPen(QPen(QColor(theme.ACCENT), 0.8))
    x, y, gap = at.x(), at.y(), 8
    painter.drawLines(
        [
            QLineF(box.left(), y, x - gap, y),
            QLineF(x + gap, y, box.right(), y),
            QLineF(x, box.top(), x, y - gap),
            QLineF(x, y + gap, x, box.bottom()),
        ]
    )


def _draw_tag(painter: QPainter, box: QRectF, under: QPointF, text: str) -> None:
    if not text:
        return
    tag = painter.boundingRect(box, _A.AlignCenter, text).adjusted(-4, -1, 4, 1)
    tag.moveLeft(min(max(under.x() - tag.width() / 2, box.left()), box.right() - tag.width()))
    tag.moveTop(min(max(under.y() + 5, box.top()), box.bottom() - tag.height()))
    draw_text(painter, tag, _A.AlignCenter, text, theme.MEASURE)
