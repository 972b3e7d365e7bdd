"""Draws labels, pen lines and pinned notes. What the players cannot see is dashed, or has a crossed-out eye."""

from functools import lru_cache

import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPainterPath

from tacmap.scene.annotations import Annotation
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import blank, path_through, pen, smooth_painter
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.shell.theme import Theme, font, glyph

INK_COLOURS = {
    "white": "#f6f3ea",
    "yellow": "#ffd95a",
    "orange": "#ff9457",
    "blue": "#8ccaff",
    "green": "#6fe0bd",
    "black": "#14161b",
}
_LEAST_PIXELS, _MOST_PIXELS, _WIDEST_LABEL = 11, 96, 1600
_PIN = QRectF(-9, -24, 18, 25)
_PICK_PIXELS = 7


def _edge(ink: str) -> QColor:
    return QColor(255, 255, 255, 190) if ink == "black" else QColor(8, 10, 14, 190)


@lru_cache(maxsize=256)
def _lettering(text: str, ink: str, public: bool, pixels: int, ratio: float) -> QImage:
    face = font(pixels, bold=True)
    metrics, rim, eye = QFontMetrics(face), 2 + pixels / 9, 0 if public else min(pixels, 16) + 3
    line = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, _WIDEST_LABEL)
    width, height = metrics.horizontalAdvance(line) + 2 * rim + eye, metrics.height() + 2 * rim
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    path.addText(rim + eye, rim + metrics.ascent(), face, line)
    image = blank(width, height, ratio)
    with smooth_painter(image) as painter:
        painter.strokePath(path, pen(_edge(ink), rim * ratio))
        painter.fillPath(path, QColor(INK_COLOURS[ink]))
        if eye:
            box = QRectF(0, (height - eye) / 2, eye, eye)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_edge(ink))
            painter.drawEllipse(box)
            painter.drawImage(box.adjusted(2, 2, -2, -2), glyph("unseen", INK_COLOURS[ink], 36))
    return image


@lru_cache(maxsize=32)
def _pin(ink: str, public: bool, ratio: float) -> QImage:
    path = QPainterPath(QPointF(9, 24))
    path.arcTo(QRectF(1, 1, 16, 16), -35, 250)
    path.closeSubpath()
    image = blank(_PIN.width(), _PIN.height(), ratio)
    with smooth_painter(image) as painter:
        painter.setPen(pen(_edge(ink), 1.5))
        painter.setBrush(QColor(INK_COLOURS[ink]))
        painter.drawPath(path)
        painter.drawImage(QRectF(3, 3, 12, 12), glyph("dot" if public else "unseen", _edge(ink).name(), 36))
    return image


def _image(annotation: Annotation, camera: Camera, ratio: float) -> QImage:
    if annotation.kind == "note":
        return _pin(annotation.ink, annotation.public, ratio)
    pixels = round(min(_MOST_PIXELS, max(_LEAST_PIXELS, annotation.size * camera.scale)))
    return _lettering(annotation.text, annotation.ink, annotation.public, pixels, ratio)


@lru_cache(maxsize=1024)
def _line(annotation: Annotation) -> QPainterPath:
    x, y = annotation.points[-1]
    return path_through((*annotation.points, (x + 1e-3, y)))  # So that a single point is drawn as a dot.


def screen_box(annotation: Annotation, camera: Camera, ratio: float = 1.0) -> QRectF:
    """Returns where an annotation is drawn, in pixels."""
    at = camera.to_screen(annotation.points[0])
    if annotation.kind == "pen":
        return camera.transform.mapRect(_line(annotation).boundingRect())
    if annotation.kind == "note":
        return _PIN.translated(at)
    box = QRectF(QPointF(), _image(annotation, camera, ratio).deviceIndependentSize())
    return box.translated(at - box.center())


def is_under(annotation: Annotation, camera: Camera, pixel: QPointF) -> bool:
    """Whether a click at a pixel is on an annotation."""
    if annotation.kind != "pen":
        return screen_box(annotation, camera).contains(pixel)
    line = shapely.LineString((*annotation.points, annotation.points[-1]))
    return bool(line.distance(shapely.Point(camera.to_map(pixel))) < _PICK_PIXELS / camera.scale + annotation.size / 10)


def paint_annotations(
    painter: QPainter, annotations: tuple[Annotation, ...], camera: Camera, theme: Theme, labels: Labels
) -> None:
    """Draws them in screen pixels. A public note's text is written beside its pin."""
    ratio = painter.device().devicePixelRatioF()
    for each in annotations:
        if each.kind == "pen":
            path, width = camera.transform.map(_line(each)), max(2, each.size / 5 * camera.scale)
            if each.public:
                painter.strokePath(path, pen(_edge(each.ink), width + 1.5))
            painter.strokePath(path, pen(QColor(INK_COLOURS[each.ink]), width, dashed=not each.public))
        elif camera.shows(each.points[0], margin=-_WIDEST_LABEL / 2):
            box = screen_box(each, camera, ratio)
            painter.drawImage(round(box.x()), round(box.y()), _image(each, camera, ratio))
            labels.keep_clear((box.left(), box.top(), box.right(), box.bottom()))
            if each.kind == "note" and each.public:
                labels.add(Label(((each.text, "text"),), box.center(), 14, strong=True, above=True))
