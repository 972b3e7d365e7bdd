"""The chance that one figure hits another, wherever on the map that other might be."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.cache import Cache, by_identity
from tacmap.geometry.area import Area
from tacmap.geometry.body import Ranks
from tacmap.geometry.hexes import Floats, Hex, Ints, facing_towards, neighbour
from tacmap.geometry.sight.relief import floors_of
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.survey import Survey
from tacmap.rules.common.lighting import carried_by, chest_yd, darkness_over, is_daylit, sources_in
from tacmap.rules.common.perception import Perception
from tacmap.scene import Map, Scene, Token
from tacmap.scene.light import ALL_ROUND, TOTAL_DARKNESS
from tacmap.schema import replace

Chances = NDArray[np.float32]
Steps = NDArray[np.uint8]
"""Steps of darkness."""
_WIDEST_TABLE = 50_000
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
        darkness.tobytes(),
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


def _darkness(scene: Scene, area: Area, threat: Threat) -> Steps:
    """Returns the darkness in each hex. The shooter's own beam points wherever it may turn."""
    shooter, _, target = threat
    if is_daylit(scene):
        return np.zeros(len(area), dtype=np.uint8)
    level, above_yd, lamps = target.level, chest_yd(target.posture), set(map(id, scene.map.lights))
    others = [s for s in sources_in(scene) if s.bearer not in (shooter.id, target.id) and id(s.light) not in lamps]
    ways = range(6 if shooter.light and shooter.light.cone < ALL_ROUND else 1)
    own = [each for way in ways for each in carried_by(scene, replace(shooter, facing=way))]
    by_lamps = _darkness_by_lamps(scene.map, area, system=scene.system, level=level, above_yd=above_yd)
    darkness = darkness_over(scene, area, level, above_yd, (*others, *own)).astype(np.uint8)
    np.minimum(darkness, by_lamps, out=darkness)
    return darkness


@by_identity()
def _darkness_by_lamps(place: Map, area: Area, *, system: str, level: str, above_yd: float) -> Steps:
    """The darkness that the map's own lights leave, which is the same for every shooter."""
    scene = Scene(system, place)
    return darkness_over(scene, area, level, above_yd, sources_in(scene)).astype(np.uint8)


@by_identity()
def _cleared(place: Map, *, levels: frozenset[str]) -> Map:
    """The map by day, with only some of its levels, and nothing on it to get in the way."""
    return Map(place.grid, levels=tuple(replace(e, floor=(), holes=()) for e in place.levels if e.name in levels))


def _chances(scene: Scene, area: Area, threat: Threat, darkness: Steps) -> Chances:
    """Finds what shows of the target in each hex, and asks the rules only about the distinct cases."""
    shooter, _, target = threat = threat._replace(shooter=replace(threat.shooter, light=None))
    scene, chances = replace(scene, tokens=(shooter, target), effects=()), np.zeros(len(area), dtype=np.float32)
    seen, ranks, past_own_cover = Perception(scene).viewshed(shooter, area, target)
    if not len(seen):
        return chances
    steps, step_of = _distinct(darkness[seen])
    surveys = _surveys(scene, threat, steps)
    ground_yd = (area.rings(shooter.hex, seen) - shooter.radius - target.radius).clip(min=0)
    rise_yd = floors_of(scene.terrain, area, target.level)[seen] - scene.height_of(shooter)
    needs = _needs(surveys, step_of, ground_yd, rise_yd)
    if past_own_cover.any():
        needs += past_own_cover * np.array([survey.rest_bonus() for survey in surveys])[step_of]
    # Darkness changes the ways to shoot only when it is total.
    ways, way_of = _distinct((rise_yd < 0) + 2 * (darkness[seen] == TOTAL_DARKNESS))
    for n, way in enumerate(ways):
        which, (blind, from_above) = np.flatnonzero(way_of == n), divmod(way, 2)
        some = ranks if len(ways) == 1 else ranks.T.take(which, axis=1).T
        chances[seen[which]] = _best_chances(surveys[-1 if blind else 0], needs[which], some, bool(from_above))
    return chances


def _surveys(scene: Scene, threat: Threat, steps: list[int]) -> list[Survey]:
    """Returns a survey of the shot in the open for each step of darkness, as if that lay over the whole map."""
    scene = replace(scene, map=_cleared(scene.map, levels=frozenset((threat.shooter.level, threat.target.level))))
    action = _drafted(scene, threat)
    return [system_of(scene).survey(scene.with_map(darkness=step), action) for step in steps]


def _distinct(numbers: NDArray[np.integer]) -> tuple[list[int], Ints]:
    """Returns the distinct numbers in order, and each one's place among them. Close numbers need no sorting."""
    least, most = int(numbers.min()), int(numbers.max())
    if least == most:
        return [least], np.zeros(len(numbers), dtype=np.int64)
    if most - least > _WIDEST_TABLE:
        values, places = np.unique(numbers, return_inverse=True)
        return values.tolist(), places
    offsets = numbers.astype(np.int64) - least
    present = np.bincount(offsets) > 0
    return (np.flatnonzero(present) + least).tolist(), (present.cumsum() - 1).take(offsets)


def _needs(surveys: list[Survey], survey_of: Ints, ground_yd: Ints, rise_yd: Floats) -> Ints:
    """Returns the roll needed to hit at each hex, by the survey at its place in `survey_of`."""
    first, (tenths, rise_of) = surveys[0], _distinct(np.rint(rise_yd * 10).astype(np.int64))
    cases, case_of = _distinct(ground_yd * len(tenths) + rise_of)
    grounds, rises = np.divmod(cases, len(tenths))
    ranges = list(map(first.range_yd, grounds.tolist(), (np.array(tenths)[rises] / 10).tolist()))
    examples: dict[Hashable, int] = {}
    stands_for = {yards: examples.setdefault(first.band(yards), yards) for yards in set(ranges)}
    asked, asked_of = _distinct(np.array([stands_for[yards] for yards in ranges])[case_of] * len(surveys) + survey_of)
    pairs = (divmod(each, len(surveys)) for each in asked)
    needs = [_OUT_OF_REACH if yards == examples.get(None) else surveys[n].need(yards) for yards, n in pairs]
    return np.array(needs, dtype=np.int64)[asked_of]


def _best_chances(survey: Survey, needs: Ints, ranks: Ranks, from_above: bool) -> Floats:
    best, in_reach = np.zeros(len(needs)), needs > _OUT_OF_REACH // 2
    needs = np.where(in_reach, needs, 0)
    for modifier, share in survey.openings(ranks, from_above):
        totals, total_of = _distinct(needs + modifier)
        np.maximum(best, share * np.array([survey.chance(each) for each in totals]).take(total_of), out=best)
    return np.where(in_reach, best, 0)
