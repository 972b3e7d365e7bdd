"""The scenes that the benchmarks run on, made from a seed."""

import math
import os
from random import Random

import numpy as np
import shapely

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import ROW_YD, Grid
from tacmap.rules.api.registry import SYSTEMS, system_named
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.scene import GROUND, Cover, Knowledge, Map, Scene, Token
from tacmap.scene.light import PRESETS, CarriedLight, FixedLight
from tacmap.scene.map import Level, Stairs
from tacmap.schema import replace

BIG, USUAL = 1.0, 0.1
PLAIN = "TACMAP_PLAIN_SCENES"
"""Set in the environment, it leaves out buildings, lights and night, as the first release's scenes did."""
VARIANT = "TACMAP_SCENE_VARIANT"
"""Set in the environment to a rule system, `black` or `spotting`, it gives the scenes that difference."""
_STOREYS = {GROUND: 0, "first": 3, "second": 6}
_HOUSE_YD = 12, 8
_MATERIALS = {
    "crate": 30,
    "sandbags": 20,
    "low_brick_wall": 20,
    "high_brick_wall": 8,
    "wall": 8,
    "car": 5,
    "window": 3,
    "brush": 3,
    "woods": 2,
    "smoke": 1,
}


def box_of(share):
    """200 by 200 hexes at the full size."""
    side = round(200 * math.sqrt(share))
    return 0.0, 0.0, (side - 0.5) * ROW_YD, side - 0.25


def night_scene(share=BIG, system=None, seed=8, pointy=False):
    """The big scene, or one with that share of its hexes, cover, tokens, buildings and lights."""
    variant = os.environ.get(VARIANT)
    scene = scene_of(share, system or (variant if variant in SYSTEMS else "gurps"), seed, pointy)
    if os.environ.get(PLAIN):
        return scene
    scene = _by_night(_built_on(scene, share, Random(seed)), share, Random(seed))
    scene = replace(scene, switches=replace(scene.switches, spotting=variant == "spotting"))
    return scene.with_map(darkness=10) if variant == "black" else scene


def _built_on(scene, share, random):
    """Adds houses of three floors with ten doors each. They stand on level ground, the first of them near the party."""
    box, (wide, deep), plots = box_of(share), _HOUSE_YD, []
    sites = [
        (random.uniform(1, box[2] - wide - 1), random.uniform(1, box[3] - deep - 1)) for _ in range(round(300 * share))
    ]
    figures = shapely.multipoints(scene.grid.centres(each.hex for each in scene.tokens))
    for x, y in sorted(sites, key=lambda site: math.dist(site, scene.grid.centre(scene.tokens[0].hex)))[:1] + sites:
        plot = shapely.box(x, y, x + wide, y + deep)
        if len(plots) < round(10 * share) and all(plot.distance(other) > 3 for other in plots):
            plots += [plot] if not plots or plot.distance(figures) > 0.5 else []
    yards = [scene.grid.hexes_in_box(*plot.buffer(1).bounds).tolist() for plot in plots]
    pieces = [piece for plot in plots for level in _STOREYS for piece in _storey(*plot.bounds, level)]
    outlines = tuple(tuple(plot.exterior.coords[:-1]) for plot in plots)
    wells = [scene.grid.hex_at((plot.bounds[0] + 1.5, plot.bounds[1] + 1.5)) for plot in plots]
    return scene.with_map(
        ground=scene.ground.changed({tuple(at): 0 for yard in yards for at in yard}),
        cover=(*scene.cover, *(replace(each, id=n) for n, each in enumerate(pieces, len(scene.cover) + 1))),
        levels=(
            *(Level(name, height, outlines) for name, height in _STOREYS.items() if height),
            Level("roof", 9, outlines),
        ),
        stairs=tuple(Stairs(at, *ends) for at in wells for ends in (("first", GROUND), ("second", "first"))),
    )


def _storey(left, top, right, bottom, level):
    """Four rooms with three inner doors and two windows. The ground floor has a front door too."""
    x, y = (left + right) / 2, (top + bottom) / 2
    lines = {
        "wall": [
            ((left, top), (right, top), (right, bottom), (left, bottom), (left, top)),
            ((x, top), (x, bottom)),
            ((left, y), (right, y)),
        ],
        "wooden_door": [((x, y - 3), (x, y - 2)), ((x - 4, y), (x - 3, y)), ((x + 3, y), (x + 4, y))],
        "window": [((x - 4, top), (x - 2, top)), ((x + 2, bottom), (x + 4, bottom))],
    }
    if level == GROUND:
        lines["wooden_door"].append(((x - 4, bottom), (x - 3, bottom)))
    for material, drawn in lines.items():
        yield from (Cover(line=line, material=material, level=level, to_ceiling=material == "wall") for line in drawn)


def _by_night(scene, share, random):
    """Adds a light to each floor of each house, and the rest outdoors. The players' figures carry torches."""
    box, lamps = box_of(share), [PRESETS[kind].make for kind in ("torch", "lantern", "street_lamp")]
    lights = [
        FixedLight(at=(min(outline)[0] + 3, min(outline)[1] + 2), level=level, **PRESETS["room_light"].make)
        for outline in scene.map.levels[0].floor
        for level in _STOREYS
    ]
    while len(lights) < round(200 * share):
        lights.append(FixedLight(at=(random.uniform(0, box[2]), random.uniform(0, box[3])), **random.choice(lamps)))
    torch = CarriedLight(**PRESETS["torch"].make)
    tokens = tuple(replace(each, light=torch) if each.side == "players" else each for each in scene.tokens)
    return replace(scene, tokens=tokens).with_map(lights=tuple(lights), darkness=7)


def scene_of(share=BIG, system="gurps", seed=8, pointy=False):
    """Hills, cover and figures by day, with no buildings."""
    random, grid, box = Random(seed), Grid(pointy), box_of(share)
    hexes = grid.hexes_in_box(*box)
    cover = tuple(_block(random, box, number) for number in range(1, round(2500 * share) + 1))
    scene = Scene(
        system, Map(grid, _hills(random, grid, hexes, box, share), cover=cover), knowledge=Knowledge(fog="sight")
    )
    free = (at for at in map(tuple, random.sample(hexes.tolist(), len(hexes))) if _is_clear(scene, at))
    tokens = tuple(_token(random, system, number, next(free)) for number in range(1, round(200 * share) + 1))
    return replace(scene, tokens=tokens)


def _is_clear(scene, at):
    return not scene.terrain.near(scene.grid.centre(at), 0.4)


def _hills(random, grid, hexes, box, share):
    x, y = grid.centres(hexes).T
    heights = np.zeros(len(hexes))
    for _ in range(max(2, round(30 * share))):
        east, south, radius = random.uniform(0, box[2]), random.uniform(0, box[3]), random.uniform(6, 16)
        heights += random.uniform(2, 6) * np.exp(-((x - east) ** 2 + (y - south) ** 2) / radius**2)
    return Heights(dict(zip(map(tuple, hexes.tolist()), np.floor(heights).tolist(), strict=True)))


def _block(random, box, number):
    x, y, turn = random.uniform(1, box[2] - 1), random.uniform(1, box[3] - 1), random.uniform(0, math.pi)
    long, short, cos, sin = random.uniform(0.5, 1.5), random.uniform(0.2, 0.6), math.cos(turn), math.sin(turn)
    corners = ((-long, -short), (long, -short), (long, short), (-long, short))
    polygon = tuple((round(x + a * cos - b * sin, 3), round(y + a * sin + b * cos, 3)) for a, b in corners)
    return Cover(number, polygon=polygon, material=random.choices(list(_MATERIALS), list(_MATERIALS.values()))[0])


def _token(random, system, number, at):
    """Every twentieth figure or so is a player's, and there are never fewer than four."""
    side = "players" if number <= 4 or number % 33 == 0 else "foes"
    sheet = system_named(system).sheet_type(weapons=(long_gun(system),))
    name = f"{'Scout' if side == 'players' else 'Guard'} {number}"
    return Token(name, at, number, random.randrange(6), side, sheets={system: sheet})


def long_gun(system):
    return next(each for each in generic_weapons(system) if each.name == "Assault rifle")
