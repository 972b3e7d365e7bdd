"""The layer of night is patched where a light changes, and must look as if it had been drawn anew."""

from random import Random

import numpy as np
from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import neighbour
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
