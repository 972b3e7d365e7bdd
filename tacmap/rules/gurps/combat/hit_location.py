"""Where a hit lands on a figure, and whether cover takes it first."""

import math
from typing import NamedTuple

from tacmap.rules.engine.dice import D6, THREE_D, Dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.combat.sight import LocationCover
from tacmap.rules.gurps.model.body import HitLocation, location_of_kind, locations_of, torso_of
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.scene import Token
from tacmap.text import Text, t


class Placement(NamedTuple):
    """Where on a figure an attack is aimed."""

    location: HitLocation | None
    """The location aimed at, or None for a random one."""
    through: bool = False
    """Whether the attack is meant to go through cover."""


def locations_for_roll(sheet: Sheet, roll: int, from_behind: bool) -> list[HitLocation]:
    """The locations that a 3d hit location roll can mean. There may be several, such as both hands."""
    found = [location for location in locations_of(sheet) if roll in location.rolls] or [torso_of(sheet)]
    return [
        (from_behind and location.kind == "face" and location_of_kind(sheet, "skull")) or location for location in found
    ]


def roll_location(
    resolution: Resolution, by: Token | None, victim: Token, incoming: Incoming | None = None
) -> HitLocation:
    """Rolls where a hit lands. Without `incoming` it has no direction, as with a fall or a fragment."""
    if len(locations := locations_of(sheet_of(victim))) == 1:
        return locations[0]
    roll = resolution.roll("location", THREE_D, t("gurps.roll.location", "Hit location"), by=by, on=victim)
    found = locations_for_roll(sheet_of(victim), roll, bool(incoming and incoming.from_behind))
    location = found[0]
    if len(found) > 1:
        die = Dice(1, len(found)) if 6 % len(found) else D6
        side = resolution.roll("side", die, t("gurps.roll.side", "Which side"), by=by, on=victim)
        location = found[(side - 1) * len(found) // die.sides]
    resolution.log_gm(t("gurps.location", "Hit location {roll}: {place}.", roll=roll, place=location.label))
    return location


def cover_chance(shelter: LocationCover, placement: Placement) -> float:
    """The chance that a hit on a location strikes its cover first."""
    if shelter.level == "exposed" or shelter.by_posture:
        return 0
    if shelter.level == "covered" or placement.through:
        return 1
    return 0 if placement.location else 0.5


def cover_behind(shelter: LocationCover, placement: Placement) -> float:
    """The DR that a hit meets if it strikes a location's cover.

    Cover that the GM declared, and the map lacks, stops a shot outright unless the shot is meant to go through it.
    """
    return (0 if placement.through else math.inf) if shelter.behind is None else shelter.behind


def cover_met(
    resolution: Resolution, by: Token | None, victim: Token, shelter: LocationCover, placement: Placement
) -> float:
    """The cover DR that a hit meets, rolling 1d if half cover leaves it to chance."""
    chance = cover_chance(shelter, placement)
    if 0 < chance < 1:
        roll = resolution.roll(
            "half_cover", D6, t("gurps.roll.half_cover", "Half cover (4-6 strikes it)"), by=by, on=victim
        )
        resolution.log_gm(t("gurps.half_cover", "Half exposed: 1d shows {roll}, and 4-6 strikes the cover.", roll=roll))
        chance = roll >= 4
    return cover_behind(shelter, placement) if chance else shelter.glass


def stopped_by_cover(resolution: Resolution, victim: Token, dr: float) -> None:
    """Logs that cover stopped a hit."""
    text = t("gurps.cover_stops", "Cover (DR {dr}) stops what would have hit {whom}.", dr=dr, whom=victim.ref)
    resolution.log_gm(text, "result", t("gurps.missed", "{whom} is not hit.", whom=victim.ref))


def no_such_location(target: Token, typed: str) -> Text:
    known = tuple(location.key for location in locations_of(sheet_of(target)))
    return t(
        "gurps.no_location",
        "{who} has no location “{typed}”; use one of: {known}.",
        who=target.ref,
        typed=typed[:60],
        known=known,
    )
