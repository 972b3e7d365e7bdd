"""A roof hides the rooms that the players have not seen, and leaves those that they remember."""

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from tacmap.geometry.mask import Mask
from tacmap.play.knowledge.fog import Fog
from tacmap.ui.features.players.fog_painter import FogPainter
from tacmap.ui.map.camera import Camera
from tacmap.views.frame import FloorView

ROOF = FloorView("roof", (((-4, -4), (4, -4), (4, 4), (-4, 4)),))
KNOWN = Mask.at(np.mgrid[-3.5:-0.5:0.05, -1.5:1.5:0.05].reshape(2, -1).T)
CAMERA = Camera(scale=20, width=240, height=240)


def colour_at(point, ground, roofs):
    image = QImage(240, 240, QImage.Format.Format_RGB32)
    image.fill(QColor(ground))
    with QPainter(image) as painter:
        FogPainter(QColor("black"), 0.55, 1).paint(painter, Fog(Mask(), KNOWN), CAMERA, roofs)
    return image.pixelColor(CAMERA.to_screen(point).toPoint()).name()


def test_only_unknown_ground_takes_the_look_of_the_roof(qapp):
    remembered, unknown = (-2, 0.2), (2, 0.2)
    assert colour_at(remembered, "white", (ROOF,)) == colour_at(remembered, "white", ()) != "#000000"
    assert colour_at(unknown, "white", (ROOF,)) == colour_at(unknown, "red", (ROOF,)) != "#000000"
    assert colour_at((5, 0), "white", (ROOF,)) == "#000000"
