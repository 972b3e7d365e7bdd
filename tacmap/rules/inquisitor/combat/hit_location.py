"""Where a hit lands, with placed shots and the cover at that location."""

from tacmap.rules.engine.dice import D100
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.incoming import Incoming
from tacmap.rules.inquisitor.combat.sight import CoverArmour, off_facing
from tacmap.rules.inquisitor.harm.apply import take_hit
from tacmap.rules.inquisitor.harm.formula import Struck
from tacmap.rules.inquisitor.model.options import ANYWHERE
from tacmap.rules.inquisitor.tables import LOCATION_BY_ROLL, LOCATIONS, kind_of, within_shift
from tacmap.scene import Scene, Token
from tacmap.schema import Choice
from tacmap.text import t


def limb_side(scene: Scene, victim: Token, shelter: CoverArmour) -> str | None:
    """Returns the side, "left" or "right", whose limbs take every limb hit.

    None if the `nearer_limb` rule is off, or the shot comes from straight ahead or behind.
    """
    angle = off_facing(scene, victim, shelter.origin)
    if "nearer_limb" not in scene.switches.optional or abs(angle) in (0, 180):
        return None
    return "right" if angle > 0 else "left"


def location_for(roll: int, side: str | None, wanted: str = ANYWHERE) -> str:
    """Returns the hit location for a D100 roll. A placed shot goes to `wanted` if the roll is near enough."""
    reachable = [_on_side(each, side) for each in within_shift(roll)] if wanted != ANYWHERE else []
    return wanted if wanted in reachable else _on_side(LOCATION_BY_ROLL[roll], side)


def _on_side(location: str, side: str | None) -> str:
    return f"{side}_{kind_of(location)}" if side and kind_of(location) != location else location


def _locate(
    resolution: Resolution, shooter: Token, victim: Token, roll: int, side: str | None, placed: str | None
) -> str:
    location = location_for(roll, side)
    if placed is None:
        return location
    reachable = dict.fromkeys(_on_side(each, side) for each in within_shift(roll))
    resolution.log_gm(
        t(
            "inq.placed",
            "A placed shot, which can go to: {places}.",
            places=tuple(map(LOCATIONS.__getitem__, reachable)),
        )
    )
    return resolution.choose(
        "placed",
        [Choice(each, LOCATIONS[each]) for each in reachable],
        t("inq.choose.placed", "Place the shot"),
        by=shooter,
        default=location_for(roll, side, placed),
        instead={each: location for each in LOCATIONS if each not in reachable},
    )


def strike(resolution: Resolution, incoming: Incoming, victim: Token) -> Struck:
    """Resolves one hit: rolls its location and damage, and applies them."""
    shooter, blow, shelter, placed = incoming
    roll = resolution.roll("location", D100, t("inq.roll.location", "Hit location"), by=shooter, on=victim)
    location = _locate(resolution, shooter, victim, roll, limb_side(resolution.scene, victim, shelter), placed)
    cover, whom, where = shelter.armour[location], victim.ref, LOCATIONS[location]
    resolution.log_gm(
        t("inq.is_hit_on", "{whom} is hit: {location} (rolled {roll}).", whom=whom, location=where, roll=roll),
        "result",
        t("inq.is_hit", "{whom} is hit: {location}.", whom=whom, location=where) if cover is not None else None,
    )
    if cover is None:
        resolution.hit(victim, location, 0)
        resolution.log_public(t("inq.ground_stops", "The ground shields {whom} from a hit.", whom=whom))
        return Struck(location, 0, 0)
    label = t("inq.roll.damage", "Damage ({location})", location=where)
    damage = resolution.roll("damage", blow.dice, label, by=shooter, on=victim)
    return take_hit(resolution, victim, location, damage, blow.energy, cover)
