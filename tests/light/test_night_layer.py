"""The layer of night is patched where a light changes, and must look as if it had been drawn anew."""

from random import Random

import numpy as np
import pytest
from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import neighbour
from tacmap.scene import Map, Scene
from tacmap.scene.light import PRESETS, FixedLight
from tacmap.schema import replace
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import blank
from tacmap.ui.map.light_painter import GM_NIGHT, NightPainter
from tacmap.views.light import gm_night
from tests.benchmarks.scenes import USUAL, box_of, night_scene


def drawn(night_painter, scene):
    camera = Camera(width=500, height=400).framing(box_of(USUAL))
    image = blank(camera.width, camera.height, 1)
    with QPainter(image) as painter:
        night_painter.paint(painter, gm_night(scene), camera)
    return np.array(image.constBits(), dtype=np.uint8).astype(int)


def test_a_patched_layer_looks_like_a_fresh_one(qapp):
    scene, random, kept = night_scene(USUAL), Random(1), NightPainter(GM_NIGHT)
    last = drawn(kept, scene)
    for _ in range(5):
        bearer = random.choice(scene.tokens[:4])
        scene = scene.with_token(replace(bearer, hex=neighbour(bearer.hex, random.randrange(6), 3)))
        patched = drawn(kept, scene)
        assert np.abs(patched - last).max() > 20
        assert np.abs(patched - drawn(NightPainter(GM_NIGHT), scene)).max() <= 3
        last = patched


@pytest.mark.parametrize("scale", [2, 5, 9, 20])
@pytest.mark.parametrize("at", [(3, 28), (-45, 2), (17, -70)])
def test_a_lamp_lights_a_disc_round_itself_at_any_zoom(qapp, at, scale):
    lamp = FixedLight(at=at, **PRESETS["street_lamp"].make)
    camera, image = Camera(at, scale, 900, 900), blank(899, 899, 1)
    with QPainter(image) as painter:
        NightPainter(GM_NIGHT).paint(painter, gm_night(Scene(map=Map(lights=(lamp,), darkness=8))), camera)

    def colour(yards, turn):
        spot = at[0] + yards * np.cos(turn), at[1] + yards * np.sin(turn)
        return image.pixelColor(camera.to_screen(spot).toPoint())

    for turn in np.linspace(0, 2 * np.pi, 12):
        assert colour(lamp.radius - 2.5, turn).red() > 50
        assert colour(lamp.radius + 2.5, turn).red() < 10
