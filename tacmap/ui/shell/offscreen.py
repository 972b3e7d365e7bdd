"""Draws an encounter into a picture with the window's own painters, with no display."""

import os
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from tacmap.files.io.atomic import replacing
from tacmap.files.pictures.store import Pictures
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.shapes import Shape
from tacmap.ui.features.players.screen import Screen
from tacmap.ui.features.players.veil import Veil
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.ground_picture import Coat
from tacmap.ui.map.images import Images
from tacmap.ui.map.light_painter import GM_NIGHT, NightPainter
from tacmap.ui.map.map_painter import MapPainter
from tacmap.ui.shell.theme import DARK
from tacmap.views.frame import extent
from tacmap.views.gm import gm_frame
from tacmap.views.light import gm_night
from tacmap.views.players import player_frame
from tacmap.views.presenter import Showing


def render_to_file(
    encounter: Encounter,
    shapes: tuple[Shape, ...],
    pictures: Pictures,
    out: Path,
    size: tuple[int, int],
    for_players: bool,
    language: str,
) -> None:
    """Writes a PNG of the encounter, as the GM or the players see it."""
    if QGuiApplication.instance() is None:
        QGuiApplication(
            ["tacmap", "-platform", "windows" if os.name == "nt" else "offscreen"]
        )  # Offscreen has no fonts on Windows.
    images = Images(pictures, wait=True)
    if for_players:
        image = Screen(images).picture(Showing(player_frame(encounter, shapes), language), *size)
    else:
        image = _gm_picture(encounter, shapes, images, size, language)
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    with replacing(out) as stream:
        stream.write(buffer.data().data())


def _gm_picture(
    encounter: Encounter, shapes: tuple[Shape, ...], images: Images, size: tuple[int, int], language: str
) -> QImage:
    image = QImage(*size, QImage.Format.Format_RGB32)
    frame = gm_frame(encounter.scene, encounter.turn.active, shapes=shapes)
    camera = Camera(width=size[0], height=size[1]).framing(extent(frame))
    with QPainter(image) as painter:
        night = Coat(NightPainter(GM_NIGHT).paint, gm_night(encounter.scene, level=frame.backdrop.level))
        coats = [night, *Veil(DARK).coats(encounter.scene)]
        MapPainter(images).paint(painter, frame, camera, DARK, language, under=coats)
    return image
