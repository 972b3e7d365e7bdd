"""The benchmarks that need no window. Each times what a cache would otherwise hide."""

import math
import statistics
from functools import partial
from random import Random

import icepool
import numpy as np
import shapely

from tacmap.geometry.body import COLUMNS_YD, samples
from tacmap.geometry.hexes import ring
from tacmap.geometry.sight import exposure
from tacmap.geometry.sight.fields import field as visibility_field
from tacmap.geometry.sight.fields.polygon import visibility_polygon
from tacmap.play.odds import chances
from tacmap.play.odds.maps import Query, area_for, finished, odds_map, threats_in
from tacmap.rules.api.action import Action
from tacmap.rules.api.registry import SYSTEMS
from tacmap.rules.common.figures import figure_of
from tacmap.rules.common.perception import forget_sight
from tacmap.rules.gurps.actions.shoot import shot_of
from tacmap.rules.gurps.combat import injury_odds
from tacmap.rules.gurps.model.options import AttackOptions
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.rules.gurps.ranged import odds as gurps_odds
from tacmap.rules.gurps.ranged import outcomes
from tacmap.scene import Scene, Token
from tacmap.schema import read, replace
from tacmap.views.shading import shading_of
from tests.benchmarks.scenes import BIG, long_gun, night_scene
from tests.benchmarks.timing import by_turns, figures, forget, timed


def vision():
    """Every one of the 10,000 edges is a wall here. `ms` is the fog's whole job, with heights, floors and smoke."""
    scene = night_scene(BIG)
    terrain, reach = scene.terrain, visibility_field.SIGHT_YD
    walls, eyes = terrain.edges[0], [figure_of(scene, token).muzzle for token in scene.tokens[:40]]

    def union_of_shadows(eye):
        away = walls - eye[:2]
        far = eye[:2] + away / np.hypot(*away.T).T[..., None] * 10 * reach
        shadows = shapely.make_valid(shapely.polygons(np.concatenate((walls, far[:, ::-1]), axis=1)))
        shapely.Point(eye[:2]).buffer(reach).difference(shapely.union_all(shadows))

    times = timed(lambda eye: visibility_polygon(walls, eye[:2], reach), eyes)
    fields, unions = by_turns(
        lambda eye: visibility_field.field_of_view(terrain, eye), eyes, union_of_shadows, eyes[:2]
    )
    return figures(fields, unions, polygon_ms=statistics.median(times), field_ms=statistics.median(fields))


def line_of_fire():
    scene, random = night_scene(BIG), Random(1)
    terrain, spots = scene.terrain, {token.hex for token in scene.tokens}
    middle = np.mean([scene.grid.centre(at) for at in spots], axis=0)

    def pair(token):
        on_the_map = sorted(ring(token.hex, 100), key=lambda at: math.dist(scene.grid.centre(at), middle))[:60]
        return figure_of(scene, token), figure_of(scene, replace(token, hex=random.choice(on_the_map)))

    def a_query_for_each_ray(figures):
        shooter, target = figures
        columns, heights, _ = samples(target.posture)
        along = np.subtract(target.at, shooter.at) / math.dist(target.at, shooter.at)
        for column, _ in set(zip(columns.tolist(), heights.tolist(), strict=True)):
            ray = shapely.LineString((shooter.at, target.at + along[::-1] * (1, -1) * COLUMNS_YD[column]))
            terrain.shapes.query(ray, predicate="intersects")

    pairs = [pair(token) for token in scene.tokens[:60]]
    ours = partial(exposure.exposure, terrain)
    return figures(*by_turns(lambda two: ours(*two), pairs, a_query_for_each_ray, pairs[:20], lambda: forget(exposure)))


def odds():
    """Fifteen shots of 5d at a torso with DR 4, against Dodge 8, with critical hits. Both ways must agree."""
    shooter = Token("A", id=1, sheets={"gurps": Sheet(weapons=(replace(long_gun("gurps"), rof="15", skill=15),))})
    scene = Scene(tokens=(shooter, Token("B", (0, -5), 2, 3, sheets={"gurps": read({"dr": 4}, Sheet)})))
    action = Action(1, "shoot", AttackOptions(shots=15), 0, (2,))

    def ours(_):
        shot = shot_of(scene, action)
        return gurps_odds.odds_of(shot, shot.placement).expected

    def with_icepool(_):
        three, damage = 3 @ icepool.d6, 5 @ icepool.d6
        rows = {3: damage * 3 - 4, 4: damage - 2, 5: damage * 2 - 4, 6: 30 - 4}
        one, critical = damage - 4, three.map(lambda row: rows.get(min(row, 21 - row), damage - 4))

        def single(roll, need=13):
            landed = three.map(lambda dodge: int(dodge > 8)) @ one
            return critical if roll <= 4 else landed if roll <= need else 0

        def burst(roll, need=16):
            if roll > need:  # A stoppage still fires one shot.
                stopped = three.map(single)
                return three.map(lambda row: stopped if 9 <= row <= 11 else 0)
            hits = 1 + (need - roll) // 2
            if roll <= 6:
                return critical + (hits - 1) @ one
            landed = three.map(lambda dodge: 0 if dodge <= 4 else max(0, hits - max(0, 9 - dodge)))
            return landed @ one

        return float(three.map(burst).mean())

    assert math.isclose(ours(None), with_icepool(None)), (ours(None), with_icepool(None))
    warm = statistics.median(timed(ours, range(30)))
    times = by_turns(ours, range(60), with_icepool, range(3), lambda: forget(gurps_odds, outcomes, injury_odds))
    return figures(*times, warm_ms=warm)


def _forget_maps():
    forget_sight()
    chances._CACHE.clear()


def fire_map():
    """`twelve_foes_ms` is a danger map with nothing cached, but the index that every line of fire uses."""
    scene = night_scene(BIG)
    area = area_for(scene, scene.tokens[0])
    tops = scene.ground.at_each(area.q, area.r)
    hexes, blocks = scene.terrain.shapes.query(shapely.points(area.x, area.y), predicate="dwithin", distance=0.3)
    tops[hexes] += [scene.terrain.obstacles[n].climb_yd for n in blocks]

    def ours(token):
        shading_of(finished(odds_map(Query("fire", scene, token))))

    def a_ray_for_each_hex(token):
        (x, y, eye), rings = figure_of(scene, token).muzzle, area.rings(token.hex)
        steepest = np.full(len(area), -np.inf)
        for step in range(1, rings.max()):
            far = np.flatnonzero(rings > step)
            share = step / rings[far]
            at = scene.grid.hexes_at(x + (area.x[far] - x) * share, y + (area.y[far] - y) * share)
            steepest[far] = np.maximum(steepest[far], (tops[area.indexes(*at)] - eye) / step)

    def twelve_foes(first):
        foes = [each for each in scene.tokens if each.side == "foes"][first : first + 12]
        fresh = replace(scene, tokens=(scene.tokens[0], *foes)).with_map(cover=(*scene.cover,)[::-1])
        fresh.terrain.crossings((0, 0), np.ones((1, 2)))
        return timed(lambda _: shading_of(finished(odds_map(Query("danger", fresh, scene.tokens[0])))), [None])[0]

    return figures(
        *by_turns(ours, scene.tokens[:40], a_ray_for_each_hex, scene.tokens[:5], _forget_maps),
        twelve_foes_ms=statistics.median(twelve_foes(first) for first in range(0, 60, 12)),
    )


def agreement():
    """By rule system: the share of the big scene's hexes whose shading is within two points of the exact figure."""
    shares = {}
    for system in SYSTEMS:
        scene, random, close = night_scene(BIG, system), Random(1), []
        alone, area = replace(scene, tokens=()), area_for(scene, scene.tokens[0])
        for shooter in scene.tokens[:100]:
            [threat] = threats_in(Query("fire", scene, shooter, random.choice(("standing", "kneeling", "prone"))))
            shaded = chances.chances_over(scene, area, threat)
            for n in random.sample(range(len(area)), 20):
                close.append(
                    abs(shaded[n] - chances.exact_chance(alone, threat, (int(area.q[n]), int(area.r[n])))) <= 0.02
                )
        shares[system] = round(float(np.mean(close)), 4)
    return shares
