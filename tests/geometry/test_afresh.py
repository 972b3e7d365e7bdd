"""A scene that was reached by many edits must show what the same scene shows when nothing has been kept."""

import sys
from collections import deque
from copy import deepcopy
from random import Random

import numpy as np
import pytest

from tacmap.cache import Cache
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import disc, neighbour
from tacmap.geometry.mask import Mask
from tacmap.geometry.regions import Inherited, RegionCache
from tacmap.geometry.sight.fields import field
from tacmap.geometry.sight.fields.looks import Look
from tacmap.geometry.sight.rows import rows_of
from tacmap.play.knowledge.audience import seen_ids
from tacmap.play.knowledge.doors import misjudged, swung
from tacmap.play.knowledge.fog import exploring, lit_by_level
from tacmap.play.knowledge.unspotted import hard_to_see
from tacmap.rules.common.lighting import sources_in
from tacmap.rules.common.perception import Perception
from tacmap.scene import GROUND, Cover
from tacmap.scene.joinery import with_openings
from tacmap.scene.sculpt import sculpted
from tacmap.schema import replace
from tacmap.views.light import gm_night, players_night
from tests.benchmarks.scenes import USUAL, night_scene

_LAYERS = ("tacmap.geometry", "tacmap.scene", "tacmap.rules.common", "tacmap.play.knowledge", "tacmap.views.light")


def forget_everything():
    for name, module in [*sys.modules.items()]:
        for member in vars(module).values() if name.startswith(_LAYERS) else ():
            if isinstance(member, Cache | Inherited | RegionCache | deque):
                member.clear()
            elif hasattr(member, "cache_clear"):
                member.cache_clear()


def start(pointy):
    """The usual scene, with one watcher in the air, one upstairs, and two foes beyond the reach of their fields."""
    scene = night_scene(USUAL, pointy=pointy)
    left, top = min(scene.map.levels[0].floor[0])
    scene = scene.with_token(replace(scene.tokens[1], hex=scene.grid.hex_at((left + 3, top + 1)), level="first"))
    scene = scene.with_token(replace(scene.tokens[0], altitude=12))
    for token, at in zip(scene.tokens[4:6], ((170, 30), (20, -125)), strict=True):
        scene = scene.with_token(replace(token, hex=scene.grid.hex_at(at)))
    return scene


def edited(scene, random):
    """The scene after one edit, most often beside a figure or at the house, where it matters."""
    token, piece = random.choice(scene.tokens[:8]), random.choice(scene.cover[-40:])
    x, y = random.choice((scene.grid.centre(token.hex), piece.points[0])) + np.array([random.gauss(0, 3) for _ in "xy"])
    x, y, number = float(x), float(y), max(each.id for each in scene.cover) + 1
    match random.choice(("swing", "swing", "destroy", "delete", "hide", "add", "add", "ground", "ground", "step")):
        case "swing":
            return scene.with_cover(swung(random.choice([c for c in scene.cover if c.door or c.is_window])))
        case "destroy":
            return scene.with_cover(replace(piece, destroyed=not piece.destroyed))
        case "delete":
            return scene.with_map(cover=tuple(each for each in scene.cover if each is not piece))
        case "hide":
            return scene.with_cover(replace(piece, hidden=not piece.hidden))
        case "add":
            material, level = random.choice(("wall", "smoke", "crate")), random.choice((GROUND, GROUND, "first"))
            block = Cover(number, polygon=((x, y), (x + 3, y + 1), (x + 1, y + 3)), material=material, level=level)
            return scene.with_map(cover=(*scene.cover, block))
        case "ground":
            hexes = disc(scene.grid.hex_at((x, y)), random.randrange(3))
            return scene.with_map(ground=sculpted(scene.ground, hexes, random.choice(("raise", "lower")), 2))
    return scene.with_token(replace(token, hex=neighbour(token.hex, random.randrange(6))))


def shown(before, after):
    scene, terrain = exploring(before, after), after.terrain
    _, used = (rows := rows_of(terrain)).of(np.arange(len(terrain.obstacles)))
    arrays = (
        *terrain.index.tables._replace(shapes=[each.wkb for each in terrain.index.tables.shapes]),
        *(column[..., used] for column in rows[2:]),
    )
    return {
        "walls": with_openings(scene.cover),
        "obstacles": terrain.obstacles,
        "arrays": [np.asarray(each).tobytes() for each in arrays],
        "eyes": [*map(Perception(scene).eye, scene.tokens)],
        "seen": seen_ids(scene),
        "hard to see": hard_to_see(scene),
        "fog": (lit := lit_by_level(scene)),
        "knowledge": scene.knowledge,
        "doors": misjudged(scene, lit),
        "lights": sources_in(scene),
        "night": (gm_night(scene), players_night(scene), gm_night(scene, level="first")),
    }


@pytest.mark.parametrize(
    ("seed", "darkness", "indoors"), [(0, 7, None), (1, 7, None), (2, 7, None), (3, 10, None), (4, 6, 10)]
)
def test_all_that_is_kept_is_what_working_afresh_gives(seed, darkness, indoors):
    scene = start(pointy=seed == 2).with_map(darkness=darkness, indoors=indoors)
    random, scenes = Random(seed), [replace(scene, switches=replace(scene.switches, spotting=bool(indoors)))]
    for _ in range(8):
        undone = len(scenes) > 2 and random.random() < 0.15
        scenes.append(scenes[-2] if undone else edited(scenes[-1], random))
    kept = [*map(shown, scenes, scenes[1:])]
    for before, after, found in zip(scenes, scenes[1:], kept, strict=False):
        forget_everything()
        after = deepcopy(after)
        shown(after, after)  # First, so that nothing is patched from the scene before.
        afresh = shown(deepcopy(before), after)
        assert [name for name in found if found[name] != afresh[name]] == []


@pytest.mark.parametrize("level", [GROUND, "first"])
def test_a_far_change_has_only_its_sector_traced_again(level, monkeypatch):
    scene = night_scene(USUAL).with_map(cover=(), ground=Heights())
    left, top = min(scene.map.levels[0].floor[0])
    watcher = replace(scene.tokens[0], hex=scene.grid.hex_at((left - 30, top + 4)))
    before, real, asked = Perception(scene).field(watcher, level=level), field.traced, []
    monkeypatch.setattr(field, "traced", lambda *given: asked.extend(given[1]) or real(*given))
    walled = scene.with_map(cover=(Cover(1, line=((left - 5, top + 3), (left - 5, top + 5)), height=9),))
    after = Perception(walled).field(watcher, level=level)
    assert [len(look.rays) < 100 for look, _ in asked] == [True]
    assert after == field.field_of_view(walled.terrain, Perception(walled).eye(watcher), level) != before


def test_fields_traced_together_are_those_traced_one_by_one():
    scene = start(pointy=False)
    eyes = [*map(Perception(scene).eye, scene.tokens[:6]), *(each.beam.source for each in sources_in(scene)[:6])]
    asked = [(Look(eye, yards), level) for eye in eyes for yards in (7, 30) for level in scene.map.level_names]
    together = [cells.mask() if cells else Mask() for cells, _ in field.traced(scene.terrain, asked)]
    assert together == [field.field_of_view(scene.terrain, look.eye, level, look.sight_yd) for look, level in asked]
    assert sum(map(bool, together)) > len(eyes) * 2
