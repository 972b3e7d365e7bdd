"""Fire spreading to cover and undergrowth."""

import numpy as np
import shapely

from tacmap.geometry.hexes import Floats
from tacmap.rules.common.space import comes_down
from tacmap.rules.common.trace import over_high_wall
from tacmap.rules.engine.dice import Dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.harm.apply import roll_damage
from tacmap.rules.gurps.harm.burning import burning_time
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.harm.objects import damage_cover
from tacmap.rules.gurps.model.effects import Flames
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.scene import Cover, Position, Scene, Token
from tacmap.scene.nearby import cover_round
from tacmap.schema import replace
from tacmap.text import t

_IGNITES_AT = {"brush": 1, "thicket": 3, "wooden_wall": 10, "wooden_door": 10, "crate": 10, "woods": 30}
"""The burning damage in one roll that sets each material alight."""
_TOUCHING_YD = 0.6
_FIRE = Blow(Damage(Dice(1, adds=-1), "burn"), wide=True)


def _fuels(scene: Scene, level: str, places: Floats) -> list[Cover]:
    """Returns the flammable cover of a level that may touch any of some rows of x and y."""
    (left, top), (right, bottom) = places.min(axis=0, initial=np.inf), places.max(axis=0, initial=-np.inf)
    near = cover_round(scene.cover, (left, top, right, bottom), _TOUCHING_YD)
    return [each for each in near if each.level == level and each.material in _IGNITES_AT and each.standing]


def fuel_at(scene: Scene, at: Position) -> Cover | None:
    """The most flammable cover in or touching a hex, if any."""
    centre, fuels = shapely.Point(scene.grid.centre(at.hex)), _fuels(scene, at.level, scene.grid.centres([at.hex]))
    near = (each for each in fuels if shapely.dwithin(each.shape, centre, _TOUCHING_YD))
    return min(near, key=lambda each: _IGNITES_AT[each.material], default=None)


def start_flames(resolution: Resolution, by: Token, at: Position, fuel: Cover | None) -> None:
    """Starts flames in a hex, feeding on `fuel`. Flames that are already there switch to that fuel."""
    cover = fuel.id if fuel else None
    if burning := next((each for each in resolution.scene.effects_of(Flames) if each.position == at), None):
        resolution.swap_effect(burning, replace(burning, cover=cover))
    else:
        resolution.add_effect(Flames(by.id, at.hex, burning_time(resolution, by), cover=cover, level=at.level))


def ignite_cover(resolution: Resolution, by: Token, cover_id: int, at: Position, blow: Blow, basic: int) -> None:
    """Sets a piece of cover alight if the rolled damage is hot enough for its material."""
    cover, heat = resolution.scene.find_cover(cover_id), blow.heat(basic)
    if not heat or cover is None or not cover.standing or cover.material not in _IGNITES_AT:
        return
    if heat < (need := _IGNITES_AT[cover.material]):
        text = t(
            "gurps.not_kindled",
            "{cover} does not catch fire: it needs {need} burning damage, and takes {heat}.",
            cover=cover.label,
            need=need,
            heat=heat,
        )
        resolution.log_gm(text, "result")
        return
    text = t("gurps.kindled", "{cover} catches fire.", cover=cover.label)
    resolution.log_gm(text, "result", t("gurps.fire_starts", "A fire starts."))
    start_flames(resolution, by, at, cover)


def ignite_hex(resolution: Resolution, by: Token, at: Position, blow: Blow, fuel: Cover | None = None) -> None:
    """Rolls a blow against whatever could burn in a hex."""
    dice, fuel = blow.damage.dice, fuel or fuel_at(resolution.scene, at)
    if fuel and fuel.material in _IGNITES_AT and dice and blow.heat(int(blow.basic(np.array([dice.most]))[0])):
        ignite_cover(resolution, by, fuel.id, at, blow, roll_damage(resolution, blow, None, None, "cover_damage"))


def sweep_with_fire(resolution: Resolution, by: Token, footprint: Footprint, blow: Blow, struck: int | None) -> None:
    """Rolls to ignite each piece of flammable cover where an area, cone or blast first meets it.

    `struck` is the id of cover that took the direct hit, which is skipped.
    """
    scene, origin, level = resolution.scene, footprint.origin, footprint.position.level
    if not blow.heat(1) or not scene.cover or (shaded := footprint.shaded()) is None:
        return
    hexes, divisors = shaded
    source, centres = scene.grid.centre(origin), shapely.points(places := scene.grid.centres(hexes))
    away = np.asarray(shapely.distance(shapely.Point(source), centres))
    for fuel in (each for each in _fuels(scene, level, places) if each.id != struck):
        gaps = np.asarray(shapely.distance(fuel.shape, centres))
        if touching := np.flatnonzero(gaps <= _TOUCHING_YD).tolist():
            n = min(touching, key=lambda each: (gaps[each] > 0, away[each]))
            at = int(hexes[n, 0]), int(hexes[n, 1])
            if at == origin or not over_high_wall(scene.terrain, source, scene.grid.centre(at), level):
                place = comes_down(scene, Position(at, level)).position
                ignite_hex(resolution, by, place, blow._replace(divided_by=int(divisors[n])), fuel)


def burn_one_second(resolution: Resolution, flames: Flames) -> None:
    """Counts flames down by a second and damages the cover that feeds them. They go out if it is destroyed."""
    cover, burns_on = resolution.scene.find_cover(flames.cover), flames.seconds > 1
    if cover and cover.standing and cover.full_hp:
        resolution.log_gm(t("gurps.cover_burns", "{cover} burns.", cover=cover.label), "result")
        damage_cover(resolution, cover.id, _FIRE, roll_damage(resolution, _FIRE, None, None, "cover_damage"))
        burns_on = burns_on and any(each.id == cover.id and each.standing for each in resolution.scene.cover)
    resolution.swap_effect(flames, replace(flames, seconds=flames.seconds - 1) if burns_on else None)
