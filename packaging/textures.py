"""Remakes the ground's textures in resources/textures. Each is a square that repeats with no seam."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QImage

from tacmap.assets import resource
from tacmap.geometry.hexes import Floats
from tacmap.scene.textures import Texture
from tacmap.ui.map.art.textures import PIXELS, SIDE_YD

Colour = tuple[int, int, int]


def _noise(seed: int, across: float, down: float | None = None) -> Floats:
    """Smooth noise with a deviation of 1, whose blotches are about so many yards across and down."""
    fy, fx = np.fft.fftfreq(PIXELS, SIDE_YD / PIXELS)[:, None], np.fft.rfftfreq(PIXELS, SIDE_YD / PIXELS)
    spectrum = np.exp(-2 * ((fx * across) ** 2 + (fy * (down or across)) ** 2).clip(max=30)).astype(np.complex64)
    spectrum *= np.random.default_rng(seed).standard_normal((*spectrum.shape, 2), np.float32).view(np.complex64)[..., 0]
    spectrum[0, 0] = 0
    field: Floats = np.fft.irfft2(spectrum)
    field /= field.std()
    return field


def _mixed(one: Colour, other: Colour, share: Floats, light: Floats) -> Floats:
    first, second = np.array(one, np.float32), np.array(other, np.float32)
    pixels: Floats = (first + (second - first) * share.clip(0, 1)[..., None]) * (1 + light)[..., None]
    return pixels


def _embossed(heights: Floats) -> Floats:
    """The light on a bumpy surface, from the upper left."""
    return heights - np.roll(heights, (2, 2), (0, 1))


def _grass() -> Floats:
    tufts = (_noise(3, 0.16) - 1).clip(min=0)
    light = 0.045 * _noise(4, 0.035, 0.13) + 0.03 * _noise(5, 0.3) + 0.13 * _embossed(tufts)
    return _mixed((66, 96, 55), (103, 122, 66), 0.5 + 0.15 * _noise(1, 2.0) + 0.12 * _noise(2, 0.7), light)


def _earth() -> Floats:
    pebbles = (_noise(13, 0.13) - 1.7).clip(0, 0.6)
    light = 0.025 * _noise(14, 0.04) + 0.04 * _embossed(_noise(12, 0.3)) + 0.3 * _embossed(pebbles) + 0.15 * pebbles
    return _mixed((112, 91, 66), (143, 120, 88), 0.5 + 0.2 * _noise(11, 1.2), light)


def _road() -> Floats:
    wear = _noise(21, 1.8)
    cracks = (1 - np.abs(_noise(22, 1.5) + 0.06 * _noise(23, 0.15)) * 28).clip(min=0) * (wear - 0.5).clip(0, 1)
    return _mixed((72, 74, 79), (92, 92, 93), 0.5 + 0.2 * wear, 0.04 * _noise(24, 0.035) - 0.35 * cracks)


def _laid(seed: int, high: int, long: int) -> tuple[Floats, Floats]:
    """Staggered rows of pieces, so many pixels high and long: each pixel's piece's shade, and the light on its edge."""
    random, rows, pieces = np.random.default_rng(seed), PIXELS // high, PIXELS // long
    y, x = np.indices((PIXELS, PIXELS))
    x = (x + (np.arange(rows) * long // 2 + random.integers(0, long // 3, rows))[y // high]) % PIXELS
    shades = random.random((rows, pieces))[y // high, x // long]
    inside = np.minimum(y % high, x % long)
    return shades, np.select((inside < 2, inside < 4), (-0.36, 0.07))


def _boards() -> Floats:
    shades, edges = _laid(31, 20, 160)
    return _mixed((116, 82, 52), (152, 114, 74), shades, edges + 0.05 * _noise(32, 0.7, 0.03))


def _stone() -> Floats:
    shades, edges = _laid(41, 40, 64)
    light = 0.8 * edges + 0.03 * _noise(42, 0.6) + 0.025 * _embossed(_noise(43, 0.12))
    return _mixed((108, 109, 110), (137, 134, 126), shades, light)


def _water() -> Floats:
    glints = (1 - np.abs(_noise(52, 1.0, 0.4)) * 4).clip(min=0) * (0.6 + 0.5 * _noise(53, 0.9)).clip(min=0)
    return _mixed((40, 86, 112), (56, 116, 134), 0.5 + 0.22 * _noise(51, 1.8), 0.2 * glints)


_MAKERS: dict[Texture, Callable[[], Floats]] = {
    "grass": _grass,
    "earth": _earth,
    "road": _road,
    "boards": _boards,
    "stone": _stone,
    "water": _water,
}


def main() -> None:
    for texture, make in _MAKERS.items():
        pixels = np.ascontiguousarray(make().clip(0, 255), np.uint8)
        image, path = (
            QImage(pixels.data, PIXELS, PIXELS, 3 * PIXELS, QImage.Format.Format_RGB888),
            resource("textures", f"{texture}.jpg"),
        )
        if not image.save(str(path), quality=99):
            raise SystemExit(f"{path} could not be written")


if __name__ == "__main__":
    main()
