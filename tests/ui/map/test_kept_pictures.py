"""Frames and pictures are mended where play changes them, and must come out as if they had been made anew."""

import math
from itertools import cycle
from random import Random

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from tacmap.geometry.hexes import neighbour
from tacmap.play.state.encounter import Encounter, Turn
from tacmap.schema import replace
from tacmap.ui.features.players.screen import Screen
from tacmap.ui.features.players.veil import Veil
from tacmap.ui.map import map_painter
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import blank, smooth_painter
from tacmap.ui.map.images import Images
from tacmap.ui.map.light_painter import GM_NIGHT, NightPainter
from tacmap.ui.map.map_painter import MapPainter
from tacmap.ui.map.token_painter import paint_token, token_sprite
from tacmap.ui.shell.theme import DARK
from tacmap.views import gm, light, players
from tacmap.views.floors import SMALL, drawn_at, figures_near
from tacmap.views.frame import Backdrop, CoverView, Frame, TokenView, extent
from tacmap.views.presenter import Showing
from tests.benchmarks.scenes import box_of, night_scene
from tests.views.test_kept_frames import edits

SHARE = 0.06
ROUNDING = 3
"""How far a colour may differ where the layer of night was patched."""


def pixels(image):
    return np.array(image.constBits(), dtype=np.uint8).astype(int)


class GmMap:
    def __init__(self):
        self._map, self._night, self._veil = MapPainter(Images({})), NightPainter(GM_NIGHT), Veil(DARK)

    def picture(self, scene, level, camera, ratio):
        image = QImage(round(camera.width * ratio), round(camera.height * ratio), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        coats = [self._night.coat(light.gm_night(scene, level=level)), *self._veil.coats(scene, level)]
        with QPainter(image) as painter:
            self._map.paint(painter, gm.gm_frame(scene, 1, (2,), level=level), camera, DARK, "en", under=coats)
        return pixels(image)


def test_a_drag_draws_the_figures_as_its_drop_will():
    settled = night_scene(SHARE)
    foe = settled.tokens[6]
    settled = settled.with_token(replace(settled.tokens[5], level="first"))
    for at in (settled.tokens[5].hex, neighbour(foe.hex, 0, 9), neighbour(settled.tokens[0].hex, 0, 1)):
        draft = settled.with_token(replace(foe, hex=at))
        assert gm.gm_frame(draft, 1, (foe.id,), settled=settled) == gm.gm_frame(draft, 1, (foe.id,))


def test_a_dragged_crowd_keeps_its_marks_of_who_is_seen():
    settled = night_scene(0.15)
    draft = replace(settled, tokens=tuple(replace(each, hex=neighbour(each.hex, 0, 500)) for each in settled.tokens))
    before, during = gm.gm_frame(settled, 1).tokens, gm.gm_frame(draft, 1, settled=settled).tokens
    assert [each.unseen for each in during] == [each.unseen for each in before]
    assert [each.at for each in during] == [each.at for each in gm.gm_frame(draft, 1).tokens]


def test_the_extent_follows_cover_that_comes_and_goes():
    random, cover = Random(1), []
    for _ in range(200):
        x, y = random.uniform(-99, 99), random.uniform(-99, 99)
        cover.append(CoverView(((x, y), (x + 20, y + 20)), False, "wall", 3))
        cover = random.sample(cover, max(1, len(cover) - random.choice((0, 0, 1, 3))))
        xs, ys = zip(*(point for each in cover for point in each.points), strict=True)
        assert extent(Frame(Backdrop(cover=tuple(cover)))) == (min(xs), min(ys), max(xs), max(ys))


@pytest.mark.parametrize(
    ("level", "scale", "ratio"), [("ground", 32, 1), ("ground", 21, 1.25), ("first", 8, 1), ("ground", 3, 1.5)]
)
def test_the_gms_kept_map_looks_like_a_fresh_one(qapp, level, scale, ratio):
    kept, scenes = GmMap(), list(edits(1))
    camera = Camera(scenes[0].grid.centre(scenes[0].tokens[0].hex), scale, 700, 600)
    for scene in scenes:
        picture, fresh = (each.picture(scene, level, camera, ratio) for each in (kept, GmMap()))
        assert np.abs(picture - fresh).max() <= ROUNDING


def test_a_floor_that_is_shown_again_has_caught_up(qapp):
    kept, scenes = GmMap(), list(edits(3))
    camera = Camera(scenes[0].map.levels[0].floor[0][0], 12, 500, 400)
    for scene, level in zip(scenes, cycle(("ground", "first", "first")), strict=False):
        picture, fresh = (each.picture(scene, level, camera, 1) for each in (kept, GmMap()))
        assert np.abs(picture - fresh).max() <= ROUNDING


def test_a_floor_that_is_slow_to_draw_comes_in_steps(qapp, monkeypatch):
    monkeypatch.setattr(map_painter, "_NEW_FLOOR_SECONDS", 0)
    scene, kept = night_scene(SHARE), MapPainter(Images({}))
    ground, first = (gm.gm_frame(scene, 1, level=level) for level in ("ground", "first"))
    camera = Camera(scene.map.levels[0].floor[0][0], 12, 500, 400)

    def painted(painter_of_maps, frame):
        image = blank(camera.width, camera.height, 1)
        with QPainter(image) as painter:
            return painter_of_maps.paint(painter, frame, camera, DARK, "en", hurry=True), image

    assert painted(kept, ground)[0]
    assert not painted(kept, first)[0]
    assert any(kept.refill(first.backdrop, camera, DARK, 1) for _ in range(50))
    assert painted(kept, first) == painted(MapPainter(Images({})), first)


@pytest.mark.parametrize(("seed", "size"), [(1, (960, 540)), (2, (701, 433, 1.25))])
def test_the_players_kept_picture_looks_like_a_fresh_one(qapp, seed, size):
    kept, different = Screen(Images({})), set()
    for active, scene in enumerate(edits(seed), 1):
        showing = Showing(players.player_frame(Encounter(scene, Turn(1, active))), box=box_of(SHARE))
        picture, fresh = (pixels(each.picture(showing, *size)) for each in (kept, Screen(Images({}))))
        assert np.abs(picture - fresh).max() <= ROUNDING
        different.add(int(picture.sum()))
    assert len(different) > 3


def test_no_figure_that_is_drawn_near_a_point_is_passed_over():
    scene, random = night_scene(SHARE), Random(1)
    levels = scene.map.level_names
    stacked = (replace(each, hex=(random.randrange(3), 0), level=random.choice(levels)) for each in scene.tokens[:8])
    scene, met = replace(scene, tokens=(*stacked, *scene.tokens[8:])), 0
    for _ in range(300):
        point, level = (random.uniform(-3, 5), random.uniform(-3, 3)), random.choice(levels)
        near = {each.id for each in scene.tokens if math.dist(drawn_at(scene, each, level), point) <= 0.5 + SMALL}
        assert near <= {each.id for each in figures_near(scene, point, SMALL)}
        met += len(near)
    assert met > 100


@pytest.mark.parametrize("marks", [{}, {"active": True, "selected": True}, {"out": True}, {"health": 0.5}])
@pytest.mark.parametrize("side", ["players", "foes", "neutral"])
def test_a_small_figures_sprite_holds_all_of_it(qapp, side, marks):
    for bearing in (0, 90, 180, 270):
        view, images = TokenView((0, 0), "Guard", "G12", side, bearing, "standing", 0.46, **marks), Images({})
        stamped, painted = blank(80, 80, 1), blank(80, 80, 1)
        with smooth_painter(stamped) as painter:
            reach, image = token_sprite(view, 9, images, DARK, 1)
            painter.drawImage(40 - reach, 40 - reach, image)
        with smooth_painter(painted) as painter:
            paint_token(painter, view, QPointF(40, 40), 9, images, DARK)
        assert np.abs(pixels(stamped) - pixels(painted)).max() <= ROUNDING
