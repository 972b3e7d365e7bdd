"""What stops a projectile on its way, and where it then is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Point3D
from tacmap.rules.common.lob import lob, stopped_at
from tacmap.rules.common.panes import glass_before
from tacmap.rules.common.trace import Impact, trace_flights
from tacmap.rules.gurps.combat.target import Target, hex_target
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.scene import Position, Scene
from tacmap.scene.materials import materials
from tacmap.text import Text, t, verbatim

_HEIGHTS_YD = (1.0, 0.25, 1.6, 1.9)
"""The heights above a place at which a line to it is tried, in order."""
_MAN_YD = 2


class Stop(NamedTuple):
    """Where a projectile is stopped short of its goal."""

    position: Position
    impact: Impact
    altitude: float = 0
    """How far above `position` it strikes, if that is out of a man's reach."""


def stop_at(scene: Scene, source: Point3D, impact: Impact) -> Stop:
    position = stopped_at(scene, source, impact)
    above = impact.point[2] - scene.elevation(position)
    return Stop(position, impact, above - 1 if above > _MAN_YD and impact.floor is None else 0)


def first_impacts(
    scene: Scene, wielded: Wielded, source: Point3D, target: Target, heights: Sequence[float] = _HEIGHTS_YD
) -> list[Impact | None]:
    """What the projectile first strikes on a line to each height above a target's floor. Most break a thin pane."""
    pane = -1 if wielded.breaks_no_glass else materials()["glass"].protection["gurps"]
    own = target.cover.id if target.cover else -math.inf
    terrain = scene.terrain
    ends = np.array([(*terrain.standing_place(target.point), target.floor + height) for height in heights])
    lines = trace_flights(terrain, (*terrain.standing_place(source[:2]), source[2]), ends)
    return [
        next((each for each in line if each.cover != own and (each.opaque or each.protection > pane)), None)
        for line in lines
    ]


def straight_stop(scene: Scene, wielded: Wielded, source: Point3D, target: Target) -> Stop | None:
    """Where a projectile that flies straight is stopped, unless some line to the target is clear."""
    impacts = [each for each in first_impacts(scene, wielded, source, target) if each]
    return stop_at(scene, source, impacts[0]) if len(impacts) == len(_HEIGHTS_YD) else None


def stop_on_cover(scene: Scene, wielded: Wielded, source: Point3D, target: Target) -> Stop | None:
    """Where a projectile is that has struck the cover of a figure, some of whom may show."""
    impact = next(filter(None, first_impacts(scene, wielded, source, target)), None)
    return impact and stop_at(scene, source, impact)


def lobbed_stop(scene: Scene, wielded: Wielded, source: Point3D, goal: Position) -> Stop | None:
    """Where a thing comes down that no arc takes to its goal."""
    landing = lob(scene, source, goal, wielded.breaks_no_glass)
    glazed = landing.stopped_by and wielded.breaks_no_glass and not lob(scene, source, goal).stopped_by
    if glazed and (on_the_pane := stop_on_cover(scene, wielded, source, hex_target(scene, *goal))):
        return on_the_pane._replace(altitude=0)
    return landing.stopped_by and Stop(landing.position, landing.stopped_by)


def glass_on_the_way(scene: Scene, wielded: Wielded, source: Point3D, target: Target, lobbed: bool) -> list[int | None]:
    """The cover whose glass a thrown thing or a shell breaks. A bottle gets no farther than the first."""
    if not any(each.has_glass for each in scene.cover):
        return []
    if lobbed:
        met: list[int | None] = [*lob(scene, source, target.position).through]
    else:
        place = scene.terrain.standing_place(target.point)
        met = glass_before(scene, source, ((*place, target.floor + height) for height in _HEIGHTS_YD))
    return met[:1] if wielded.breaks_no_glass else met


def stopped_note(scene: Scene, stop: Stop) -> Text:
    """Says what stops it. That may be cover which the players do not know of."""
    cover, floor = scene.find_cover(stop.impact.cover), stop.impact.floor
    what = cover.label if cover else verbatim(floor) if floor else t("gurps.the_ground", "the ground")
    return t("gurps.stopped_by", "It is stopped short by: {what}.", what=what)
