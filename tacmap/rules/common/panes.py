"""Breaking the glass of windows, in any system. Bullets leave it standing."""

from collections.abc import Callable, Iterable

import numpy as np

from tacmap.geometry.hexes import Point3D
from tacmap.rules.common.cover import nearest_point, public_label
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.trace import trace_flight, trace_flights
from tacmap.rules.engine.resolution import Resolution
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

_SHATTERS = t("pane.shatters", "A window shatters.")


def break_panes(resolution: Resolution, cover_ids: Iterable[int | None]) -> bool:
    """Breaks the pane of each of these that is a shut window. Returns whether there was one."""
    named = map(resolution.scene.find_cover, dict.fromkeys(cover_ids))
    windows = [each for each in named if each and each.has_glass]
    for window in windows:
        resolution.scene = resolution.scene.with_cover(replace(window, pane="broken", locked=False))
    if windows:
        resolution.log_gm(_SHATTERS, "result", _SHATTERS if any(map(public_label, windows)) else None)
    return bool(windows)


def glass_before(scene: Scene, start: Point3D, ends: Iterable[Point3D]) -> list[int | None]:
    """The see-through cover on the clearest of the lines to these points, nearest first. None if all are walled."""
    lines = trace_flights(scene.terrain, start, np.array(list(ends)))
    unwalled = (line for line in lines if not any(impact.opaque for impact in line))
    return [impact.cover for impact in min(unwalled, key=len, default=[])]


def glass_between(scene: Scene, attacker: Token, target: Token) -> list[int | None]:
    """The see-through cover that a blow or a thrown thing must pass to reach a figure."""
    if not any(each.has_glass for each in scene.cover):
        return []
    perception = Perception(scene)
    body = perception.body(target).placed(scene.terrain)
    ends = ((*body.at, float(height)) for height in np.linspace(*body.span, 7)[1:-1])
    return glass_before(scene, perception.body(attacker).placed(scene.terrain).muzzle, ends)


def glass_in_blast(scene: Scene, centre: Point3D, reach_yd: float, breaks: Callable[[float], bool]) -> list[int]:
    """The shut windows that a blast has a clear line to, and `breaks` at their distance in yards."""
    found = []
    for obstacle in scene.terrain.near(centre[:2], reach_yd):
        if (window := scene.find_cover(obstacle.id)) and window.has_glass:
            at = nearest_point(window, centre[:2])
            floor = scene.terrain.elevation(scene.grid.hex_at(at), window.level)
            middle = (*at, floor + sum(window.opening or window.preset.opening or ()) / 2)
            met = trace_flight(scene.terrain, centre, middle)
            walled = any(each.opaque and each.cover != window.id and each.share < 0.99 for each in met)
            if not walled and breaks(float(np.linalg.norm(np.subtract(middle, centre)))):
                found.append(window.id)
    return found
