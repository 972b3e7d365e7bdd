"""Draws a fire or danger map as one picture, and the ramp of its legend."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from tacmap.geometry.area import pixel_values
from tacmap.scene.materials import materials
from tacmap.text import render, t
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import path_through, pen, saved, smooth_painter
from tacmap.ui.map.ground_picture import Coat
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.shell.theme import Theme, font
from tacmap.views.frame import Backdrop, CoverView
from tacmap.views.shading import STEPS_FROM, Shading

# After viridis and inferno, whose lightness climbs evenly, so they read with any colour vision.
_RAMPS = {
    "fire": ("#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725"),
    "danger": ("#57106e", "#87216b", "#b53359", "#d94d3d", "#f3771a", "#fca50a", "#ffd24a"),
}
_OPACITIES = (0.3, 0.3, 0.31, 0.33, 0.35, 0.38, 0.42)
_WALL_YD = 0.28


def _colours(kind: str, theme: Theme) -> list[QColor]:
    """Returns the colour ramp of an odds map. The higher the chance, the further from the ground's own lightness."""
    colours = [QColor(each) for each in _RAMPS[kind][:: 1 if theme.name == "dark" else -1]]
    for colour, opacity in zip(colours, _OPACITIES, strict=True):
        colour.setAlphaF(opacity)
    return colours


class ShadingPainter:
    def __init__(self) -> None:
        self._key: object = None
        self._image = QImage()

    def coat(self, shading: Shading, theme: Theme, backdrop: Backdrop) -> Coat:
        return Coat(self._paint, shading, (theme, backdrop.floors[-1].cover if backdrop.floors else backdrop.cover))

    def _paint(
        self, painter: QPainter, shading: Shading, camera: Camera, theme: Theme, cover: tuple[CoverView, ...]
    ) -> None:
        ratio = painter.device().devicePixelRatioF()
        if self._key != (key := (shading, camera, theme, ratio, cover)):
            self._key, self._image = key, _picture(shading, camera, theme, ratio)
            _clear_of_cover(self._image, cover, camera)
        painter.drawImage(0, 0, self._image)
        if at := shading.best_cover:
            outline = camera.transform.map(path_through(shading.area.grid.corners(at).tolist(), closed=True))
            painter.strokePath(outline, pen(theme.colour("window", 0.8), 6))
            painter.strokePath(outline, pen(theme.colour("safe"), 3))


def label_best_cover(shading: Shading, camera: Camera, labels: Labels, language: str) -> None:
    if at := shading.best_cover:
        text = ((render(t("odds.best_cover", "Best cover"), language), "safe"),)
        labels.add(Label(text, camera.to_screen(shading.area.grid.centre(at)), camera.scale * 0.55 + 3, strong=True))


def _picture(shading: Shading, camera: Camera, theme: Theme, ratio: float) -> QImage:
    width, height = round(camera.width * ratio), round(camera.height * ratio)
    xs, ys = (
        ((np.arange(pixels) + 0.5) / ratio - offset) / camera.scale
        for pixels, offset in zip((width, height), camera.offset, strict=True)
    )
    steps = pixel_values(shading.area.grid, xs, ys, shading.steps_at)
    image = QImage(steps.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable([0, *(colour.rgba() for colour in _colours(shading.kind, theme))])
    image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    return image


def _clear_of_cover(image: QImage, cover: tuple[CoverView, ...], camera: Camera) -> None:
    """Rubs the shading out where solid cover stands, so that it seems to lie under it."""
    left, top, right, bottom = camera.box
    rubber = QColor("black")
    with smooth_painter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
        painter.setWorldTransform(camera.transform)
        for each in cover:
            xs, ys = zip(*each.points, strict=True)
            in_view = min(xs) <= right and max(xs) >= left and min(ys) <= bottom and max(ys) >= top
            if not in_view or each.open or each.destroyed or not materials()[each.material].solid:
                continue
            if each.closed:
                painter.fillPath(path_through(each.points, closed=True), rubber)
            else:
                painter.strokePath(path_through(each.points, closed=False), QPen(rubber, _WALL_YD))


def paint_legend(painter: QPainter, shading: Shading, unit: float, theme: Theme, language: str) -> None:
    """Draws the legend as a card at the top left, for a window that has no widgets. `unit` scales it."""
    with saved(painter):
        painter.scale(unit, unit)
        painter.setPen(pen(theme.colour("line"), 1))
        painter.setBrush(theme.colour("panel"))
        painter.drawRoundedRect(QRectF(8, 8, 360, 88), 8, 8)
        note = t("odds.public_note", "Others count as average shots with pistols.")
        for text, top, face, colour in ((shading.title, 14, font(14, bold=True), "text"), (note, 72, font(13), "dim")):
            painter.setFont(face)
            painter.setPen(theme.colour(colour))
            line = painter.fontMetrics().elidedText(render(text, language), Qt.TextElideMode.ElideRight, 340)
            painter.drawText(QRectF(18, top, 340, 20), Qt.AlignmentFlag.AlignVCenter, line)
        paint_ramp(painter, QRectF(18, 38, 340, 32), shading.kind, theme)


def paint_ramp(painter: QPainter, box: QRectF, kind: str, theme: Theme) -> None:
    """Draws the legend's colours as they look on bare ground, each over the percentage at which it begins."""
    colours = _colours(kind, theme)
    width, height = box.width() / (len(colours) + 1), box.height() * 0.45
    painter.fillRect(QRectF(box.left(), box.top(), box.width(), height), theme.colour("ground"))
    painter.setFont(font(round(height * 0.9)))
    painter.setPen(theme.colour("dim"))
    for n, figure in enumerate(("0%", f"<{STEPS_FROM[1]}", *(f"{each}+" for each in STEPS_FROM[1:]))):
        swatch = QRectF(box.left() + n * width, box.top(), width, height)
        if n:
            painter.fillRect(swatch, colours[n - 1])
        painter.drawText(swatch.adjusted(0, height, 0, box.height() - height), Qt.AlignmentFlag.AlignCenter, figure)
