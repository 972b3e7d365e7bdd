"""Where a hit lands, with placed shots and the cover at that location."""

from collections.abc import Sequence

from tacmap.rules.engine.dice import D100
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.incoming import Incoming
from tacmap.rules.inquisitor.combat.sight import CoverArmour, off_facing
from tacmap.rules.inquisitor.harm.apply import stop_at_cover, take_hit
from tacmap.rules.inquisitor.harm.formula import Struck
from tacmap.rules.inquisitor.model.options import ANYWHERE
from tacmap.rules.inquisitor.tables import LOCATION_BY_ROLL, LOCATIONS, kind_of, within_shift
from tacmap.scene import Scene, Token
from tacmap.schema import Choice
from tacmap.text import Text, t


def limb_side(scene: Scene, victim: Token, shelter: CoverArmour) -> str | None:
    """Returns the side, "left" or "right", whose limbs take every limb hit.

    None if the `nearer_limb` rule is off, or the shot comes from straight ahead or behind.
    """
    angle = off_facing(scene, victim, shelter.origin)
    if "nearer_limb" not in scene.switches.optional or abs(angle) in (0, 180):
        return None
    return "right" if angle > 0 else "left"


def _reachable(roll: int, side: str | None, raises: tuple[int, ...]) -> tuple[str, ...]:
    """Returns the locations that a placed hit can be moved to from this location roll."""
    places = [LOCATION_BY_ROLL[min(100, roll + each)] for each in (0, *raises)] if raises else within_shift(roll)
    return tuple(dict.fromkeys(_on_side(each, side) for each in places))


def location_for(roll: int, side: str | None, wanted: str = ANYWHERE, raises: tuple[int, ...] = ()) -> str:
    """Returns the hit location for a D100 roll. A placed hit goes to `wanted` if the roll is near enough."""
    placed = wanted != ANYWHERE and wanted in _reachable(roll, side, raises)
    return wanted if placed else _on_side(LOCATION_BY_ROLL[roll], side)


def _on_side(location: str, side: str | None) -> str:
    return f"{side}_{kind_of(location)}" if side and kind_of(location) != location else location


def _locate(resolution: Resolution, incoming: Incoming, roll: int, side: str | None) -> str:
    location = location_for(roll, side)
    if incoming.placed is None:
        return location
    reachable = _reachable(roll, side, incoming.raises)
    if not incoming.raises:
        places = tuple(LOCATIONS[each] for each in reachable)
        resolution.log_gm(t("inq.placed", "A placed shot, which can go to: {places}.", places=places))
    return resolution.choose(
        "placed",
        [Choice(each, LOCATIONS[each]) for each in reachable],
        t("inq.choose.blow", "Place the blow") if incoming.raises else t("inq.choose.placed", "Place the shot"),
        by=incoming.attacker,
        default=location_for(roll, side, incoming.placed, incoming.raises),
        instead={each: location for each in LOCATIONS if each not in reachable},
    )


def _land_hit(resolution: Resolution, incoming: Incoming, victim: Token) -> Struck:
    """Resolves one hit: rolls its location and damage, and applies them."""
    attacker, blow, shelter = incoming.attacker, incoming.blow, incoming.shelter
    roll = resolution.roll("location", D100, t("inq.roll.location", "Hit location"), by=attacker, on=victim)
    location = _locate(resolution, incoming, roll, limb_side(resolution.scene, victim, shelter))
    cover, whom, where = shelter.armour[location], victim.ref, LOCATIONS[location]
    resolution.log_gm(
        t("inq.is_hit_on", "{whom} is hit: {location} (rolled {roll}).", whom=whom, location=where, roll=roll), "result"
    )
    if cover is None:
        stop_at_cover(resolution, victim, location)
        resolution.log_gm(
            t("inq.obstacle_stops", "The obstacle shields {whom} from the blow.", whom=whom)
            if blow.by_hand
            else t("inq.ground_stops", "The ground shields {whom} from a hit.", whom=whom),
            "result",
        )
        return Struck(location, 0, 0, covered=True)
    label = t("inq.roll.damage", "Damage ({location})", location=where)
    damage = blow.damage(resolution.roll("damage", blow.dice, label, by=attacker, on=victim))
    return take_hit(resolution, victim, location, damage, blow.energy, cover, field=not blow.by_hand)


def land_hits(resolution: Resolution, hits: Sequence[Incoming], victim: Token) -> list[Struck]:
    """Resolves an attack's hits on one figure. The players read one line for them all, ahead of their effects."""
    first = len(resolution.lines)
    struck = [_land_hit(resolution, incoming, victim) for incoming in hits]
    if struck:
        index = next(n for n in range(first, len(resolution.lines)) if resolution.lines[n].weight == "result")
        resolution.lines[index] = resolution.lines[index]._replace(public=_as_seen(victim, struck))
    return struck


def _as_seen(victim: Token, struck: list[Struck]) -> Text:
    whom, where = victim.ref, tuple(dict.fromkeys(LOCATIONS[hit.location] for hit in struck if not hit.covered))
    if not where:
        return t("inq.cover_saves", "Cover shields {whom}.", whom=whom)
    return t("inq.is_hit", "{whom} is hit: {location}.", whom=whom, location=where)
