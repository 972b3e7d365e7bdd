"""Where a shell or a thrown thing gets to before any scatter, given what the map puts in its way."""

from typing import NamedTuple

from tacmap.geometry.hexes import Hex
from tacmap.rules.common.lob import lob, stopped_at
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.space import comes_down
from tacmap.rules.common.trace import Impact, trace_flight
from tacmap.rules.inquisitor.area.scatter import Spot, short_of
from tacmap.rules.inquisitor.model.sheet import SYSTEM_ID, sheet_of
from tacmap.rules.inquisitor.ranged.setup import Attack, Target, throw_range_yd
from tacmap.scene import Position, Scene
from tacmap.scene.materials import materials


class Arrival(NamedTuple):
    spot: Spot
    stopped_by: Impact | None = None
    """What it struck, if that kept it from its mark."""
    through: tuple[int | None, ...] = ()
    """The ids of the cover whose glass it breaks on the way."""


def aim_point(attack: Attack, target: Target) -> Hex:
    """Returns the hex that a shot or throw makes for: the target's, or the farthest that a throw carries."""
    if attack.falls_short:
        return short_of(attack.shooter, target.hex, throw_range_yd(sheet_of(attack.shooter), attack.weapon))
    return target.hex


def arrival(scene: Scene, attack: Attack, target: Target) -> Arrival:
    """Returns where a blast or a thrown weapon ends if it does not scatter.

    Indirect fire and a throw at a hex are lobbed. Anything else flies straight, and breaks through ordinary glass.
    """
    goal, perception = Position(aim_point(attack, target), target.position.level), Perception(scene)
    at_a_hex = target.named is None and attack.cover is None
    if attack.options.indirect or attack.falls_short or (attack.weapon.thrown and at_a_hex):
        landing = lob(scene, perception.body(attack.shooter).muzzle, goal)
        return Arrival(Spot(landing.position), landing.stopped_by, landing.through)
    flying = target.token.altitude if target.token else 0
    mark = Spot(goal, flying) if flying else Spot(comes_down(scene, goal).position)
    if attack.cover is None and 0 in target.shelter.armour.values():
        return Arrival(mark)
    body, pane = perception.body(target.token or goal).placed(scene.terrain), materials()["glass"].protection[SYSTEM_ID]
    through: tuple[int | None, ...] = ()
    for impact in trace_flight(scene.terrain, target.view.source, (*body.at, sum(body.span) / 2)):
        through += () if impact.opaque else (impact.cover,)
        on_the_mark = attack.cover is not None and impact.cover == attack.cover.id
        if on_the_mark or impact.opaque or impact.protection > pane:
            return Arrival(
                Spot(stopped_at(scene, target.view.source, impact)), None if on_the_mark else impact, through
            )
    return Arrival(mark, None, through)


def end_of_flight(scene: Scene, attack: Attack, target: Target) -> Hex:
    """Returns the hex that the line of an attack is drawn to."""
    return arrival(scene, attack, target).spot.hex if attack.bursts else aim_point(attack, target)
