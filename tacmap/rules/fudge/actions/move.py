"""Walking, running and crawling."""

from functools import lru_cache
from itertools import pairwise

from tacmap.geometry.hexes import Hex, facing_towards
from tacmap.geometry.paths import reachable
from tacmap.geometry.terrain import Terrain
from tacmap.rules.api.action import Action
from tacmap.rules.common.walking import closed_hexes, route
from tacmap.rules.engine.resolution import Table
from tacmap.rules.fudge.actions.overwatch import interrupt, threats
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.combat.sight import sighting
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.sheet import changed, having, sheet_of
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def yards_left(token: Token) -> int:
    """A figure on the ground crawls at half its walk, rounded up."""
    sheet = sheet_of(token)
    most = -(-sheet.walk // 2) if token.posture in ("prone", "crawling") else max(sheet.walk, sheet.run)
    return max(0, most - sheet.round.moved_yd)


def reach(scene: Scene, token: Token) -> tuple[Hex, ...]:
    if any(refusals.rooted(token)):
        return ()
    return _reach(scene.terrain, token.hex, yards_left(token), token.altitude, closed_hexes(scene, token))


@lru_cache(maxsize=32)
def _reach(terrain: Terrain, start: Hex, yards: int, altitude: float, closed: frozenset[Hex]) -> tuple[Hex, ...]:
    costs = reachable(terrain, start, 0, yards, lambda _f, _d, _at, climbs: [(1 + climbs, 0)], altitude, closed)
    return tuple(at for at in costs if at != start)


def move(table: Table, action: Action) -> None:
    mover = table.token(action.actor)
    way, spent, was_out = route(table.scene, mover, action.hexes), sheet_of(mover).round, is_out(mover)
    table.tell(t("fudge.moves", "{who} moves.", who=mover.ref), "heading")
    if not way.climbs:
        return
    table.scene = without_watch(table.scene, mover)
    mover = having(changed(mover, aim=None), start=spent.start or mover.hex)
    table.put(replace(mover, firing=False, inside=""))
    watches, moved_yd = threats(table.scene, mover, way.hexes[1:]), spent.moved_yd
    for (before, at), climbs in zip(pairwise(way.hexes), way.climbs, strict=True):
        moved_yd += 1 + climbs
        mover = having(table.token(mover.id), moved_yd=moved_yd)
        table.put(replace(mover, hex=at, facing=facing_towards(before, at)))
        watches = [watch for watch in watches if not (at in watch.hexes and interrupt(table, watch, mover.id))]
        if is_out(table.token(mover.id)) and not was_out:
            break
    table.say(t("fudge.moved", "{yards} yd moved this round.", yards=moved_yd))
    _shake_off_aim(table, table.token(mover.id))


def _shake_off_aim(table: Table, mover: Token) -> None:
    for token in table.scene.tokens:
        aim = sheet_of(token).aim
        if aim and aim.target == mover.id and sighting(table.scene, token, mover).concealed:
            table.put(changed(token, aim=None))
            table.say(t("fudge.aim_lost", "{who} loses sight of the target, and the aim.", who=token.ref))
