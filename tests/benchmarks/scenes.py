"""The scenes that the benchmarks run on, made from a seed."""

import math
from random import Random

import numpy as np

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import ROW_YD, Grid
from tacmap.rules.api.registry import system_named
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.scene import Cover, Knowledge, Map, Scene, Token
from tacmap.schema import replace

BIG, USUAL = 1.0, 0.1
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


def scene_of(share=BIG, system="gurps", seed=8, pointy=False):
    """The big scene, or one with that share of its hexes, cover and tokens."""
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
