"""The way into reach of a foe, and the way back out of it."""

import math
from collections.abc import Iterator

from tacmap.geometry.hexes import Hex, directions_to, disc, distance, neighbour, ring, turns_between
from tacmap.geometry.paths import climb_yd
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.cover import nearest_hex_of, nearest_point
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.space import has_floor
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.common.walking import route
from tacmap.rules.gurps.combat.movement import PathStep, immobility_refusals, move_of, path_steps
from tacmap.rules.gurps.combat.sight import LYING, sides_from_facing
from tacmap.rules.gurps.melee.placement import barred_locations
from tacmap.rules.gurps.model.body import locations_of
from tacmap.rules.gurps.model.melee_modes import Mode
from tacmap.rules.gurps.model.melee_weapon import CLOSE
from tacmap.rules.gurps.model.sheet import sheet_of, state_of
from tacmap.scene import Cover, Scene, Token
from tacmap.schema import replace
from tacmap.text import t

Way = tuple[tuple[PathStep, ...], tuple[Refusal, ...]]
"""The steps of a move, and any reasons why it cannot be made."""

_MOST_TRIED = 12
_HALF_A_HEX_YD = 0.6
_CHEST_YD = 1.3
_AT_ITS_FACE = 0.98
_HIGHEST_BACK_STEP_YD = 0.5


def way_to(scene: Scene, mover: Token, at: Hex, level: str, foe: Token) -> Way:
    """The move to a hex. Entering the hex of the foe who is attacked costs nothing extra."""
    found = route(scene, mover, (at,), level)
    return path_steps(scene, mover, found, foe), found.refusals


def can_strike(scene: Scene, attacker: Token, target: Token, mode: Mode) -> bool:
    """Whether the foe is at one of the mode's reaches, with some part of it open."""
    if range_between(attacker, target) not in mode.reaches_now:
        return False
    return len(barred_locations(scene, attacker, target, mode, {})) < len(locations_of(sheet_of(target)))


def way_into_reach(scene: Scene, attacker: Token, target: Token, mode: Mode) -> Way:
    """The cheapest move after which the mode can strike the foe. There is none if it can already, or never could."""
    if can_strike(scene, attacker, target, mode):
        return (), ()
    apart = attacker.radius + target.radius
    taken = {at for each in scene.tokens if each.id != attacker.id and each.level == target.level for at in each.hexes}
    gap = range_between(attacker, target)
    reaches = sorted(mode.reaches_now, key=lambda reach: abs(reach - gap))[:3]
    places = [at for reach in reaches for at in ring(target.hex, reach + apart) if reach == CLOSE or at not in taken]
    x, y = scene.grid.centre(attacker.hex)

    def nearness(at: Hex) -> tuple[int, float]:
        there = scene.grid.centre(at)
        return distance(attacker.hex, at), (there[0] - x) ** 2 + (there[1] - y) ** 2

    best: Way | None = None
    barred: Way | None = None
    tried, beyond_a_move = 0, gap - mode.longest > 2 * move_of(attacker)
    for at in sorted(places, key=nearness):
        if (best or barred) and tried >= _MOST_TRIED:
            break
        if (
            best
            and not _pushes_on(attacker, target, best)
            and (beyond_a_move or distance(attacker.hex, at) >= best[0][-1].spent)
        ):
            break
        there = replace(attacker, hex=at, level=target.level)
        if not (can_strike(scene, there, target, mode) and (there.altitude or has_floor(scene, there.position))):
            continue
        way, tried = way_to(scene, attacker, at, target.level, target), tried + 1
        if _needs_evading(scene, attacker, way):
            barred = barred or way
            continue
        if way[0] and (best is None or _cost(attacker, way, target) < _cost(attacker, best, target)):
            best = way
        if way[1] and best and best[1]:  # A search that fails is slow, and its neighbours would fail too.
            break
    return best or barred or ((), ())


def _cost(mover: Token, way: Way, foe: Token | None = None) -> tuple[bool, bool, bool, float]:
    path, refusals = way
    return bool(refusals), len(path) > sheet_of(mover).step_yd, _pushes_on(mover, foe, way), path[-1].spent


def _pushes_on(mover: Token, foe: Token | None, way: Way) -> bool:
    """Whether a way leaves the foe's hex by one of the mover's front hexes."""
    return foe is not None and foe.position == mover.position and sides_from_facing(mover, way[0][0].at) <= 1


def apparent_hex(attacker: Token, defender: Token) -> Hex:
    """Where an attack comes from, for arcs and retreats. In a shared hex that is the side by which they met."""
    if attacker.hex != defender.hex:
        return attacker.hex
    own, other = state_of(attacker).came_from, state_of(defender).came_from
    if own is not None and distance(own, attacker.hex) == 1:
        return own
    if other is not None and distance(other, defender.hex) == 1:
        return neighbour(defender.hex, directions_to(other, defender.hex)[0])
    return neighbour(defender.hex, defender.facing)


def evasion_refusals(scene: Scene, mover: Token, onto: Hex) -> Iterator[Refusal]:
    """Yields a refusal if the first step leaves a close combat on the foe's side of the hex."""
    for foe in scene.tokens_at(mover.hex):
        met = sheet_of(mover).state.came_from or sheet_of(foe).state.came_from
        bars = foe.opposes(mover) and foe.position == mover.position and foe.posture not in LYING
        if met and bars and onto != mover.hex and distance(apparent_hex(mover, foe), onto) > 1:
            yield Refusal(t("gurps.must_evade", "{whom} is in the way: step back, or evade.", whom=foe.ref))


def _needs_evading(scene: Scene, mover: Token, way: Way) -> bool:
    return bool(way[0]) and any(evasion_refusals(scene, mover, way[0][0].at))


def retreat_hexes(scene: Scene, attacker: Token, defender: Token) -> list[Hex]:
    """The free hexes to which a figure may retreat, the one straight away from the attacker first."""
    sheet, state = sheet_of(defender), state_of(defender)
    unable = (
        defender.has("grappled")
        or defender.posture in ("sitting", "kneeling")
        or state.retreated_from is not None
        or state.maneuver == "move_and_attack"
        or state.ran_yd > move_of(defender)
        or not sheet.move_now
    )
    if unable or immobility_refusals(scene, defender):
        return []
    origin, here = apparent_hex(attacker, defender), defender.hex
    away = directions_to(origin, here)
    others = [each for each in scene.tokens if each.id != defender.id and each.level == defender.level]

    def is_free(at: Hex) -> bool:
        there = replace(defender, hex=at)
        level = abs(scene.height_of(there) - scene.height_of(defender)) <= 1 and has_floor(scene, there.position)
        open_way = climb_yd(scene.terrain, here, at, defender.altitude, defender.level) <= _HIGHEST_BACK_STEP_YD
        return level and open_way and all(range_between(there, each) for each in others if not each.vehicle)

    sides = sorted(range(6), key=lambda side: min(turns_between(side, each) for each in away))
    hexes = (neighbour(here, side) for side in sides)
    return [at for at in hexes if distance(origin, at) > distance(origin, here) and is_free(at)]


def touches(scene: Scene, figure: Token, cover: Cover, reach_yd: int) -> bool:
    """Whether a figure can reach a piece of cover from where it stands, with no other wall between."""
    here = scene.terrain.standing_place(scene.grid.centre(figure.hex))
    there = nearest_point(cover, here)
    if cover.level != figure.level or math.dist(here, there) - figure.radius > reach_yd + _HALF_A_HEX_YD:
        return False
    chest = scene.height_of(figure) + _CHEST_YD
    impacts = trace_flight(scene.terrain, (*here, chest), (*there, chest))
    return all(each.cover == cover.id or each.share > _AT_ITS_FACE for each in impacts)


def way_to_cover(scene: Scene, mover: Token, cover: Cover, reach_yd: int) -> Way:
    """The cheapest move after which a figure can reach a door or the like. There is none if it can already."""
    if touches(scene, mover, cover, reach_yd):
        return (), ()
    taken = {at for each in scene.tokens if each.id != mover.id and each.level == cover.level for at in each.hexes}
    round_it = disc(nearest_hex_of(scene, cover, mover.hex), min(reach_yd + mover.radius, _MOST_TRIED) + 1)
    best: Way = ((), ())
    for at in sorted(round_it, key=lambda at: distance(at, mover.hex)):
        there = replace(mover, hex=at, level=cover.level)
        if best[0] and distance(mover.hex, at) >= best[0][-1].spent:
            break
        if at not in taken and has_floor(scene, there.position) and touches(scene, there, cover, reach_yd):
            found = route(scene, mover, (at,), cover.level)
            if found.refusals:  # A search that fails is slow, and the places farther off would fail too.
                break
            way = path_steps(scene, mover, found), ()
            if _needs_evading(scene, mover, way):
                continue
            best = way if way[0] and (not best[0] or _cost(mover, way) < _cost(mover, best)) else best
    return best
