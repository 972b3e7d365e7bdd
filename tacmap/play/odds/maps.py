"""The fire map and the danger map: who shoots at whom, and what that comes to over the whole battlefield."""

from collections.abc import Generator
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar

import numpy as np
import shapely

from tacmap.geometry.area import Area, area_of, snapped
from tacmap.geometry.body import Posture
from tacmap.geometry.hexes import Floats, Hex, distance
from tacmap.geometry.terrain import Terrain
from tacmap.play.odds.chances import Chances, Threat, chances_over, exact_chance
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.status import Status, WeaponChip
from tacmap.scene import Scene, Token
from tacmap.schema import replace

MapKind = Literal["fire", "danger"]
T = TypeVar("T")
Work = Generator[float, None, T]
"""A long calculation as a generator. It yields the share that is done, and may be abandoned at any yield."""

_STEP_YD = 8
_LEAST_YD, _MOST_YD = 96, 256
_AS_GOOD = 0.005


class Query(NamedTuple):
    """A request for a fire map or a danger map."""

    kind: MapKind
    scene: Scene
    figure: Token
    """The shooter of a fire map, or the one in danger."""
    posture: Posture = "standing"
    """The posture of whoever is shot at."""
    weapon: int | None = None
    """The id of a fire map's weapon. None is the one in hand."""
    level: str | None = None
    """The level whose hexes are judged. None is the figure's own."""


class OddsMap(NamedTuple):
    query: Query
    threats: tuple[Threat, ...]
    area: Area
    chances: Chances
    """For each hex, the chance of at least one hit if every threat attacks once."""
    best_cover: Hex | None = None

    def estimate(self, at: Hex) -> float | None:
        index = self.area.index(at)
        return None if index is None else float(self.chances[index])


def finished(work: Work[T]) -> T:
    """Runs a `Work` generator to its end and returns its result."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result


def threats_in(query: Query) -> tuple[Threat, ...]:
    """Returns a threat for each armed, able shooter: the figure itself, or for a danger map its enemies."""
    scene, figure = query.scene, query.figure
    level = query.level or figure.level
    if query.kind == "fire":
        shooters, weapon = [figure], query.weapon
        target = Token("?", id=max(each.id for each in scene.tokens) + 1, posture=query.posture, level=level)
    else:
        shooters, weapon = [each for each in scene.tokens if each.side not in (figure.side, "neutral")], None
        target = replace(
            figure,
            posture=query.posture,
            stance=None,
            firing=False,
            vehicle=None,
            hidden=False,
            altitude=0.0,
            level=level,
        )
    states = ((each, system_of(scene).status(scene, each)) for each in shooters)
    chips = ((each, _ranged_weapon(status, weapon)) for each, status in states if not status.out)
    return tuple(Threat(each, chip.id, target) for each, chip in chips if chip)


def _ranged_weapon(status: Status, weapon: int | None) -> WeaponChip | None:
    """The weapon asked for or in hand. If the one in hand is for melee, the first that is not."""
    chip = status.weapon(status.in_hand if weapon is None else weapon)
    if chip and chip.melee:
        return next((each for each in status.weapons if not each.melee), None) if weapon is None else None
    return chip


@lru_cache(maxsize=3)
def _corners(terrain: Terrain) -> Floats:
    places = np.vstack((terrain.edges[0].reshape(-1, 2), terrain.grid.centres(terrain.ground.hexes)))
    places = np.vstack((places, *(shapely.get_coordinates(floor.outline) for floor in terrain.floors.values())))
    return np.array((places.min(axis=0), places.max(axis=0))) if len(places) else places


def area_for(scene: Scene, figure: Token) -> Area:
    """Returns the area that an odds map covers: the whole map, or on a huge one the part round the figure."""
    places = [scene.grid.centres(each.hex for each in scene.tokens), _corners(scene.terrain)]
    if picture := scene.picture:
        places.append(np.cumsum((picture.origin, picture.yards), axis=0))
    low, high = np.vstack(places).min(axis=0), np.vstack(places).max(axis=0)
    more = (_LEAST_YD - high + low).clip(min=0) / 2
    low, high = low - more, high + more
    middle = np.rint(np.array(scene.grid.centre(figure.hex)) / (4 * _STEP_YD)) * 4 * _STEP_YD
    low = np.maximum(low, np.minimum(middle - _MOST_YD / 2, high - _MOST_YD))
    (left, top), (right, bottom) = low.tolist(), np.minimum(high, low + _MOST_YD).tolist()
    return area_of(scene.grid, snapped((left, top, right, bottom), _STEP_YD))


def odds_map(query: Query) -> Work[OddsMap]:
    """Computes a fire or danger map, yielding progress before each shooter."""
    threats, area = threats_in(query), area_for(query.scene, query.figure)
    unhit = np.ones(len(area), dtype=np.float32)
    for done, threat in enumerate(threats):
        yield done / len(threats)
        unhit *= 1 - chances_over(query.scene, area, threat)
    found = OddsMap(query, threats, area, 1 - unhit)
    return found._replace(best_cover=_best_cover(found)) if query.kind == "danger" and threats else found


def _best_cover(found: OddsMap) -> Hex | None:
    """The safest free hex within this turn's move, and of those about as safe the nearest."""
    scene, figure = found.query.scene, found.query.figure
    if found.query.level not in (None, figure.level):
        return None
    taken = {
        at for token in scene.tokens if token.id != figure.id and token.level == figure.level for at in token.hexes
    }
    within = sorted({figure.hex, *system_of(scene).reach(scene, figure)} - taken)
    dangers = {at: danger for at in within if (danger := found.estimate(at)) is not None}
    least = min(dangers.values(), default=0)
    safest = (at for at, danger in dangers.items() if danger <= least + _AS_GOOD)
    return min(safest, key=lambda at: distance(at, figure.hex), default=None)


def exact_at(found: OddsMap, at: Hex) -> Work[float]:
    """Computes the exact chance of at least one hit at a hex.

    Whoever stands there gives way to the map's target, in the chosen posture.
    """
    query, unhit = found.query, 1.0
    others = tuple(each for each in query.scene.tokens if each.position != (at, query.level or query.figure.level))
    for done, threat in enumerate(found.threats):
        yield done / len(found.threats)
        unhit *= 1 - exact_chance(replace(query.scene, tokens=others), threat, at)
    return 1 - unhit
