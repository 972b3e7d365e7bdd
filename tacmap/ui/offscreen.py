"""Draws an encounter into a picture with the window's own painters, with no display."""

import os
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from tacmap.files.atomic import replacing
from tacmap.files.pictures import Pictures
from tacmap.play.encounter import Encounter
from tacmap.rules.shapes import Shape
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.images import Images
from tacmap.ui.map.map_painter import MapPainter
from tacmap.ui.theme import DARK
from tacmap.views.frame import extent
from tacmap.views.gm import gm_frame


def render_to_file(
    encounter: Encounter,
    shapes: tuple[Shape, ...],
    pictures: Pictures,
    out: Path,
    size: tuple[int, int],
    for_players: bool,
    language: str,
) -> None:
    if QGuiApplication.instance() is None:
        QGuiApplication(
            ["tacmap", "-platform", "windows" if os.name == "nt" else "offscreen"]
        )  # Offscreen has no fonts on Windows.
    image = QImage(*size, QImage.Format.Format_RGB32)
    frame = gm_frame(encounter.scene, encounter.turn.active, shapes=shapes)
    camera = Camera(width=size[0], height=size[1]).framing(extent(frame))
    with QPainter(image) as painter:
        MapPainter(Images(pictures, wait=True)).paint(painter, frame, camera, DARK, language)
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    with replacing(out) as stream:
        stream.write(buffer.data().data())
