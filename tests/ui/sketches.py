"""Small pictures and files for the tests to drop on the window."""

import base64
import json

import numpy as np
from PySide6.QtCore import QBuffer, QMimeData, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from tacmap.geometry.hexes import Grid
from tacmap.ui.features.importing.commands import Importing
from tacmap.ui.map.drawing import polygon
from tacmap.ui.shell.language import words
from tests.files.importers.samples import gcs, gear, mode, points, vtt


def image_of(pixels):
    """From rows of RGB or RGBA."""
    pixels = np.ascontiguousarray(pixels, dtype=np.uint8)
    height, width, channels = pixels.shape
    kind = QImage.Format.Format_RGBA8888 if channels == 4 else QImage.Format.Format_RGB888
    return QImage(pixels.data, width, height, width * channels, kind).copy()


def noise(width, height, channels=3):
    return image_of(np.random.default_rng(1).integers(90, 200, (height, width, channels)))


def blotches(width, height):
    return noise(width // 23, height // 23).scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)


def hex_map(pitch, pointy, size=(900, 700), origin=(13.3, 21.7), squash=1.0):
    """The picture, and the function from a printed hex to its centre in pixels."""
    image, grid, stretch = blotches(*size), Grid(pointy), np.array([pitch, pitch * squash])
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(0, 0, 0, 150), 1.5))
        for at in grid.hexes_in_box(-2, -2, size[0] / pitch + 2, size[1] / pitch + 2).tolist():
            painter.drawPolyline(polygon((grid.corners(at)[:4] * stretch + origin).tolist()))
    return image, lambda at: np.array(grid.centre(at)) * stretch + origin


def encoded(image, kind="PNG"):
    buffer = QBuffer()
    image.save(buffer, kind)
    return bytes(buffer.data().data())


def written(folder, name, content):
    path = folder / name
    path.write_bytes(json.dumps(content).encode() if isinstance(content, dict) else content)
    return path


def hall(**fields):
    """Ten squares by eight, with a wall down it near the west end."""
    picture = base64.b64encode(encoded(noise(100, 80))).decode()
    return vtt(**{"line_of_sight": [points((3, 0), (3, 8))], "image": picture, **fields})


def hero(name, level=13):
    return {**gcs(equipment=[gear("Pistol", mode(level=level))]), "id": name, "profile": {"name": name}}


def settled(me):
    me.qtbot.waitUntil(lambda: not me.window.findChild(Importing).readings.waiting, timeout=20_000)


def drop(me, *paths, at=(0, 0)):
    me.drop(*paths, at=at)
    settled(me)


def paste(me, text=None, image=None):
    data = QMimeData()
    if text is not None:
        data.setText(text)
    if image is not None:
        data.setImageData(image)
    me.window.findChild(Importing).receive(data, None)
    settled(me)


def report(me):
    notice = me.window.notices.notice
    return "\n".join(map(words, (notice.text, *notice.details)))
