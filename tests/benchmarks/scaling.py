"""How the cost of sight and light grows with ten times the watchers, or ten times the lights. It needs no window."""

import math
from random import Random

from tacmap.geometry.beams import forget_light
from tacmap.geometry.hexes import disc, line, neighbour
from tacmap.play.knowledge.audience import seen_ids
from tacmap.play.knowledge.fog import exploring, lit_by_level
from tacmap.rules.common.perception import forget_sight
from tacmap.scene import GROUND
from tacmap.scene.light import PRESETS, FixedLight
from tacmap.scene.sculpt import sculpted
from tacmap.schema import replace
from tacmap.views.light import gm_night, players_night
from tests.benchmarks.scenes import BIG, box_of, night_scene
from tests.benchmarks.timing import timed


def _with(watchers, lights):
    """The big scene with so many watchers and lamps. Its 100 foes are always the same."""
    scene, random, box = night_scene(BIG), Random(1), box_of(BIG)
    party = (replace(each, side="players", light=None) for each in scene.tokens[:watchers])
    foes = (replace(each, side="foes", light=None) for each in scene.tokens[100:])
    lamp = PRESETS["lantern"].make
    lamps = (FixedLight(at=(random.uniform(0, box[2]), random.uniform(0, box[3])), **lamp) for _ in range(lights))
    return replace(scene, tokens=(*party, *foes)).with_map(lights=tuple(lamps))


def _show(scene):
    seen_ids(scene), lit_by_level(scene), gm_night(scene), players_night(scene)


def _costs(scene):
    """Milliseconds for the first sight of a scene, and the mean for each kind of change."""

    def door(piece):
        nonlocal scene
        _show(scene := exploring(scene, scene.with_cover(replace(piece, open=True))))

    def move(token):
        nonlocal scene
        way = line(token.hex, neighbour(token.hex, token.id % 6, 3))
        _show(scene := exploring(scene, scene.with_token(replace(token, hex=way[-1])), {token.id: way}))

    def brush(token):
        nonlocal scene
        _show(scene := scene.with_map(ground=sculpted(scene.ground, disc(token.hex, 1), "raise", 1)))

    doors = [each for each in scene.cover if each.door and each.level == GROUND][::2]
    _show(replace(scene, tokens=()).with_map(lights=()))
    forget_sight()
    forget_light()
    runs = {"first": (_show, [scene]), "door": (door, doors), "move": (move, scene.tokens[:10])}
    runs["brush"] = brush, scene.tokens[-20:]
    return {name: math.fsum(timed(run, cases)) / len(cases) for name, (run, cases) in runs.items()}


def scaling():
    """From 10 watchers and 100 lights to 100 watchers, and to 1000 lights. Each `_times` should be at most 10."""
    base = _costs(_with(10, 100))
    found = {f"{name}_ms": ms for name, ms in base.items()}
    for more, scene in (("watchers", _with(100, 100)), ("lights", _with(10, 1000))):
        found |= {f"{more}_{name}_times": ms / base[name] for name, ms in _costs(scene).items()}
    return {name: round(value, 1) for name, value in found.items()}
