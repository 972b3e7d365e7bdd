"""The move that takes a fighter into reach of what it strikes."""

import math

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Hex, disc, distance
from tacmap.rules.api.action import Action
from tacmap.rules.common.cover import nearest_hex_of
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.space import has_floor
from tacmap.rules.engine.dispatch import NoOptions
from tacmap.rules.fudge.actions.move import cost_yd, route_of, yards_left
from tacmap.rules.fudge.combat.reach import open_locations
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.melee.breaking import reaches_cover
from tacmap.rules.fudge.melee.setup import weapon_for
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace

_MOST_DEAD_ENDS = 3
"""How many hexes with no way to them are tried, since each costs a search of the whole map."""


@by_identity()
def approach_of(scene: Scene, action: Action) -> Action | None:
    """Returns the cheapest move to a free hex from which a strike reaches, or None if it needs none or none helps."""
    if not action.options.approach or not (action.targets or scene.find_cover(action.cover)):
        return None
    return move_into_reach(scene, action, reach=weapon_for(scene, action).reach)


@by_identity()
def move_into_reach(scene: Scene, action: Action, *, reach: int) -> Action | None:
    """Returns the cheapest move that brings the action's targets, or else its cover, within this reach."""
    actor, cover = scene.token(action.actor), scene.find_cover(action.cover)
    targets = [*map(scene.token, action.targets)]

    def reaches(fighter: Token) -> bool:
        if not targets and cover:
            return reaches_cover(scene, fighter, cover, reach)
        return all(
            range_between(fighter, each) <= reach and open_locations(scene, fighter, each, reach) for each in targets
        )

    if reaches(actor):
        return None
    if not targets and cover:
        mark, radius = Position(nearest_hex_of(scene, cover, actor.hex), cover.level), 0
    else:
        mark, radius = targets[0].position, targets[0].radius
    best, least_cost, dead_ends = None, math.inf, 0
    for at in _free_hexes(scene, actor, mark, reach + radius + actor.radius):
        too_far = best is not None and distance(actor.hex, at) > yards_left(actor)
        if too_far or distance(actor.hex, at) >= least_cost or dead_ends == _MOST_DEAD_ENDS:
            break
        if reaches(replace(actor, hex=at, level=mark.level)):
            move = Action(actor.id, "move", NoOptions(), hexes=(at,), level=mark.level, force=action.force)
            way = route_of(scene, move)
            cost = math.inf if way.refusals else cost_yd(way)
            dead_ends += bool(way.refusals)
            if best is None or cost < least_cost:
                best, least_cost = move, cost
    return best


def _free_hexes(scene: Scene, actor: Token, mark: Position, radius: int) -> list[Hex]:
    """Returns the hexes round a place in which the actor has room to stand, nearest to the actor first."""
    others = [each for each in scene.tokens if each.id != actor.id and each.level == mark.level and not is_out(each)]
    near = [each for each in others if distance(each.hex, mark.hex) <= radius + each.radius + actor.radius]
    free = (
        at
        for at in disc(mark.hex, radius)
        if all(distance(at, each.hex) > each.radius + actor.radius for each in near)
        and (actor.altitude or has_floor(scene, Position(at, mark.level)))
    )
    start = scene.grid.centre(actor.hex)
    return sorted(free, key=lambda at: (distance(actor.hex, at), math.dist(start, scene.grid.centre(at))))


def after_approach(scene: Scene, action: Action) -> Scene:
    """Returns the scene with the actor where it will strike from, if nothing stops it on the way."""
    move = approach_of(scene, action)
    if move is None:
        return scene
    return scene.with_token(replace(scene.token(action.actor), hex=move.hexes[-1], level=move.level, vehicle=None))
