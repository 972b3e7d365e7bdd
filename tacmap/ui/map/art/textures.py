"""The ground's textures as pictures. `packaging/textures.py` makes them."""

from functools import cache, lru_cache
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QImageReader

from tacmap.assets import resource
from tacmap.scene.textures import Texture

SIDE_YD = 10
PIXELS = 640


@cache
def _in_full(texture: Texture) -> QImage:
    return QImageReader(str(resource("textures", f"{texture}.jpg"))).read()


def decode_textures() -> None:
    """Decodes every texture before it is wanted. Any thread may call it, and Python runs on meanwhile."""
    for texture in get_args(Texture):
        if texture != "none":
            _in_full(texture)


@lru_cache(maxsize=18)
def _sized(texture: Texture, pixels: int) -> QImage:
    return _in_full(texture).scaled(pixels, pixels, mode=Qt.TransformationMode.SmoothTransformation)


def texture_image(texture: Texture, pixels_a_yard: float) -> QImage:
    """Returns a square of `SIDE_YD` yards, at the smallest size that is sharp enough."""
    pixels = PIXELS
    while pixels > 20 and pixels / 2 >= SIDE_YD * pixels_a_yard:
        pixels //= 2
    return _sized(texture, pixels)
