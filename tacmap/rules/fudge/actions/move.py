"""Walking, running and crawling."""

from functools import lru_cache
from itertools import pairwise

from tacmap.geometry.hexes import Hex, facing_towards
from tacmap.geometry.paths import reachable
from tacmap.geometry.terrain import Terrain
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.walking import Route, closed_hexes, route
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.actions.overwatch import interrupt, threats, warnings_of
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.combat.sight import sighting
from tacmap.rules.fudge.harm.falling import fall_from
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.sheet import sheet_of, with_fields, with_round
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def yards_left(token: Token) -> int:
    """Returns the yards that the figure can still move this round.

    On the ground it crawls at half its walk, rounded up.
    """
    sheet = sheet_of(token)
    most = -(-sheet.walk // 2) if token.posture in ("prone", "crawling") else max(sheet.walk, sheet.run)
    return max(0, most - sheet.round.moved_yd)


def reach(scene: Scene, token: Token) -> tuple[Hex, ...]:
    """Returns the hexes that the figure can still move to this round."""
    if any(refusals.rooted(token)):
        return ()
    return _reach(scene.terrain, token.position, yards_left(token), token.altitude, closed_hexes(scene, token))


def walking_reach(scene: Scene, token: Token) -> tuple[Hex, ...]:
    """Returns the hexes that the figure can get to without running, if it could run farther."""
    yards = sheet_of(token).walk - sheet_of(token).round.moved_yd
    if any(refusals.rooted(token)) or not 0 < yards < yards_left(token):
        return ()
    return _reach(scene.terrain, token.position, yards, token.altitude, closed_hexes(scene, token))


@lru_cache(maxsize=32)
def _reach(terrain: Terrain, start: Position, yards: int, altitude: float, closed: frozenset[Hex]) -> tuple[Hex, ...]:
    return tuple(at for at in reachable(terrain, start, yards, altitude, closed) if at != start.hex)


def route_of(scene: Scene, action: Action) -> Route:
    return route(scene, scene.token(action.actor), action.hexes, action.level)


def cost_yd(way: Route) -> int:
    """Returns the yards of movement that a route takes. A climb counts double, and stairs by their rise."""
    return sum(way.costs)


def must_run(mover: Token, way: Route) -> bool:
    return sheet_of(mover).round.moved_yd + cost_yd(way) > sheet_of(mover).walk


def check_move(scene: Scene, action: Action) -> Verdict:
    mover = scene.token(action.actor)
    sheet, way, left = sheet_of(mover), route_of(scene, action), yards_left(mover)
    stops = [*way.refusals, *refusals.rooted(mover)]
    if (cost := cost_yd(way)) > left:
        reason = t(
            "fudge.refuse.move", "That takes {cost} yd of movement, and {left} yd is left.", cost=cost, left=left
        )
        stops.append(Refusal(reason))
    watches, warnings = threats(scene, mover, way.positions[1:]), []
    if must_run(mover, way) and not sheet.running and sheet.round.targets:
        warnings.append(t("fudge.warn.run", "Running would have made this round's shots wild."))
    title = t("fudge.title.move", "{who} moves", who=mover.ref)
    return Verdict(
        title, tuple(stops), waits=bool(stops or watches), warnings=(*warnings, *warnings_of(scene, watches))
    )


def move(resolution: Resolution, action: Action) -> None:
    """Moves the figure hex by hex, offering opportunity fire to enemies who cover its route."""
    mover = resolution.token(action.actor)
    way, spent, was_out = route_of(resolution.scene, action), sheet_of(mover).round, is_out(mover)
    resolution.log_public(t("fudge.moves", "{who} moves.", who=mover.ref), "heading")
    if not way.climbs:
        return
    resolution.scene = without_watch(resolution.scene, mover)
    mover = with_round(
        with_fields(mover, aim=None, foe=None),
        start=spent.start or mover.hex,
        start_level=spent.start_level if spent.start else mover.level,
    )
    resolution.put(replace(mover, firing=False, vehicle=None))
    watches, moved_yd = threats(resolution.scene, mover, way.positions[1:]), spent.moved_yd
    for (before, place), cost in zip(pairwise(way.positions), way.costs, strict=True):
        moved_yd += cost
        mover = with_round(resolution.token(mover.id), moved_yd=moved_yd)
        facing = mover.facing if before.hex == place.hex else facing_towards(before.hex, place.hex)
        resolution.put(replace(mover, hex=place.hex, level=place.level, facing=facing))
        watches = [watch for watch in watches if not (watch.covers(place) and interrupt(resolution, watch, mover.id))]
        if is_out(resolution.token(mover.id)) and not was_out:
            break
    if resolution.token(mover.id).position == way.end:
        fall_from(resolution, mover.id, way.fall_yd)
    resolution.log_gm(t("fudge.moved", "{yards} yd moved this round.", yards=moved_yd))
    _shake_off_aim(resolution, resolution.token(mover.id))


def _shake_off_aim(resolution: Resolution, mover: Token) -> None:
    for token in resolution.scene.tokens:
        aim = sheet_of(token).aim
        if aim and aim.target == mover.id and sighting(resolution.scene, token, mover).concealed:
            resolution.put(with_fields(token, aim=None))
            resolution.log_gm(t("fudge.aim_lost", "{who} loses sight of the target, and the aim.", who=token.ref))
