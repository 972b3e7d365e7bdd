"""The chance that one figure hits another, wherever on the map that other might be."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.cache import Cache
from tacmap.geometry.area import Area
from tacmap.geometry.body import Ranks
from tacmap.geometry.hexes import Flags, Floats, Hex, Ints, facing_towards, neighbour
from tacmap.geometry.sight.relief import floors_of
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.survey import Survey
from tacmap.rules.common.lighting import carried_by, chest_yd, darkness_over, is_daylit, sources_in
from tacmap.rules.common.perception import Perception
from tacmap.scene import Scene, Token
from tacmap.schema import replace

Chances = NDArray[np.float32]
_MOST_CACHED = 256
_DRAFT_YD = 10
_OUT_OF_REACH = -(10**6)


class Threat(NamedTuple):
    """A shooter, one of his weapons, and the figure to be shot at, whose level matters and whose hex does not."""

    shooter: Token
    weapon: int
    target: Token


_CACHE: Cache[tuple[Threat, Chances]] = Cache(_MOST_CACHED)


def _facing_him(threat: Threat, at: Hex) -> Token:
    return replace(threat.target, hex=at, facing=facing_towards(at, threat.shooter.hex))


def _drafted(scene: Scene, threat: Threat) -> Action:
    return system_of(scene).draft(scene, Gesture(threat.shooter.id, threat.weapon, (threat.target.id,)))


def exact_chance(scene: Scene, threat: Threat, at: Hex) -> float:
    """Returns the chance to hit the target if it stood at this hex.

    It uses the true line of fire, with other figures in the way, and the options that a drag would choose.
    """
    others = (each for each in scene.tokens if each.id not in (threat.shooter.id, threat.target.id))
    scene = replace(scene, tokens=(threat.shooter, _facing_him(threat, at), *others))
    return system_of(scene).survey(scene, _drafted(scene, threat)).exact()


def chances_over(scene: Scene, area: Area, threat: Threat) -> Chances:
    """Returns the estimated chance to hit the target in each hex of the area.

    Cached until the shooter, the target, the terrain, the light or the table's settings change.
    """
    shooter = replace(threat.shooter, facing=0)
    at = neighbour(shooter.hex, 0, _DRAFT_YD + shooter.radius + threat.target.radius)
    threat = Threat(shooter, threat.weapon, _facing_him(threat, at))
    darkness = _darkness(scene, area, threat)
    key = (
        scene.terrain,
        area,
        darkness if isinstance(darkness, int) else darkness.astype(np.uint8).tobytes(),
        scene.switches,
        shooter.id,
        threat.target.id,
        threat.target.posture,
        threat.target.level,
    )
    known = _CACHE.get(key)
    if known is None or known[0] != threat:
        known = threat, _chances(scene, area, threat, darkness)
        _CACHE.put(key, known)
    return known[1]


def _darkness(scene: Scene, area: Area, threat: Threat) -> int | Ints:
    """Returns the darkness in each hex, or one number for all. The shooter's own beam points wherever it may turn."""
    shooter, _, target = threat
    if is_daylit(scene):
        return 0
    others = [each for each in sources_in(scene) if each.bearer not in (shooter.id, target.id)]
    own = dict.fromkeys(each for way in range(6) for each in carried_by(scene, replace(shooter, facing=way)))
    return darkness_over(scene, area, target.level, chest_yd(target.posture), (*others, *own))


def _in_the_open(scene: Scene) -> Scene:
    levels = tuple(replace(level, floor=(), holes=()) for level in scene.map.levels)
    return scene.with_map(cover=(), ground=Scene().ground, levels=levels)


def _chances(scene: Scene, area: Area, threat: Threat, darkness: int | Ints) -> Chances:
    """Works out the chances once for each step of darkness that occurs, as if it lay over the whole map."""
    threat = threat._replace(shooter=replace(threat.shooter, light=None))
    scene = replace(scene, tokens=(threat.shooter, threat.target), effects=())
    chances = np.zeros(len(area), dtype=np.float32)
    for step in np.unique(darkness).tolist():
        even = scene.with_map(darkness=step, lights=(), indoors=None)
        _fill(chances, even, area, threat, np.broadcast_to(darkness == step, len(area)))
    return chances


def _fill(chances: Chances, scene: Scene, area: Area, threat: Threat, wanted: Flags) -> None:
    shooter, _, target = threat
    survey = system_of(scene).survey(scene, _drafted(_in_the_open(scene), threat))
    seen, ranks, past_own_cover = Perception(scene).viewshed(shooter, area, target)
    if not (kept := wanted[seen]).all():
        seen, ranks, past_own_cover = seen[kept], ranks[kept], past_own_cover[kept]
    ground_yd = (area.rings(shooter.hex)[seen] - shooter.radius - target.radius).clip(min=0)
    rise_yd = floors_of(scene.terrain, area, target.level)[seen] - scene.height_of(shooter)
    needs = _needs(survey, ground_yd, rise_yd) + past_own_cover * survey.rest_bonus()
    for from_above in (False, True):
        if len(which := np.flatnonzero((rise_yd < 0) == from_above)):
            chances[seen[which]] = _best_chances(survey, needs[which], ranks[which], from_above)


def _needs(survey: Survey, ground_yd: Ints, rise_yd: Floats) -> Ints:
    """Returns the roll needed to hit at each hex. The rules are asked once for each distinct case."""
    rises, rise_of = np.unique(rise_yd.round(1), return_inverse=True)
    cases, case_of = np.unique(ground_yd * len(rises) + rise_of, return_inverse=True)
    pairs = zip((cases // max(1, len(rises))).tolist(), rises[cases % max(1, len(rises))].tolist(), strict=True)
    ranges, range_of = np.unique([survey.range_yd(*pair) for pair in pairs], return_inverse=True)
    bands = [survey.band(each) for each in ranges.tolist()]
    examples = dict(zip(bands, ranges.tolist(), strict=True))
    needs = {band: _OUT_OF_REACH if band is None else survey.need(yards) for band, yards in examples.items()}
    return np.array([needs[band] for band in bands], dtype=np.int64)[range_of][case_of]


def _best_chances(survey: Survey, needs: Ints, ranks: Ranks, from_above: bool) -> Floats:
    best = np.zeros(len(needs))
    for modifier, share in survey.openings(ranks, from_above):
        totals, total_of = np.unique(needs + modifier, return_inverse=True)
        np.maximum(best, share * np.array([survey.chance(each) for each in totals.tolist()])[total_of], out=best)
    return np.where(needs < _OUT_OF_REACH // 2, 0, best)
