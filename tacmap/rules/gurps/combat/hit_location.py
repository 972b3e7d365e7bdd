"""Where a hit lands on a figure, and whether cover takes it first."""

import math
from typing import NamedTuple

from tacmap.rules.engine.dice import D6, THREE_D, Dice
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.combat.sight import Shelter
from tacmap.rules.gurps.model.body import Place, of_kind, places_of, torso_of
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.scene import Token
from tacmap.text import Text, t


class Way(NamedTuple):
    """Where on a figure an attack is aimed."""

    place: Place | None
    """None for a random location."""
    through: bool = False


def places_on(sheet: Sheet, roll: int, from_behind: bool) -> list[Place]:
    """What a location roll can mean: both hands, for one."""
    found = [place for place in places_of(sheet) if roll in place.rolls] or [torso_of(sheet)]
    return [(from_behind and place.kind == "face" and of_kind(sheet, "skull")) or place for place in found]


def random_place(table: Table, by: Token | None, victim: Token, from_behind: bool = False) -> Place:
    if len(places := places_of(sheet_of(victim))) == 1:
        return places[0]
    roll = table.roll("location", THREE_D, t("gurps.roll.location", "Hit location"), by=by, on=victim)
    found = places_on(sheet_of(victim), roll, from_behind)
    place = found[0]
    if len(found) > 1:
        die = Dice(1, len(found)) if 6 % len(found) else D6
        side = table.roll("side", die, t("gurps.roll.side", "Which side"), by=by, on=victim)
        place = found[(side - 1) * len(found) // die.sides]
    table.say(t("gurps.location", "Hit location {roll}: {place}.", roll=roll, place=place.label))
    return place


def cover_chance(shelter: Shelter, way: Way) -> float:
    """That a hit on a location strikes its cover first."""
    if shelter.level == "exposed" or shelter.by_posture:
        return 0
    if shelter.level == "covered" or way.through:
        return 1
    return 0 if way.place else 0.5


def cover_behind(shelter: Shelter, way: Way) -> float:
    """Cover that only the GM's word put there stops a shot, unless the shot is meant to go through it."""
    return (0 if way.through else math.inf) if shelter.behind is None else shelter.behind


def cover_met(table: Table, by: Token | None, victim: Token, shelter: Shelter, way: Way) -> float:
    chance = cover_chance(shelter, way)
    if 0 < chance < 1:
        roll = table.roll("half_cover", D6, t("gurps.roll.half_cover", "Half cover (4-6 strikes it)"), by=by, on=victim)
        table.say(t("gurps.half_cover", "Half exposed: 1d shows {roll}, and 4-6 strikes the cover.", roll=roll))
        chance = roll >= 4
    return cover_behind(shelter, way) if chance else shelter.glass


def stopped_by_cover(table: Table, victim: Token, dr: float) -> None:
    text = t("gurps.cover_stops", "Cover (DR {dr}) stops what would have hit {whom}.", dr=dr, whom=victim.ref)
    table.say(text, "result", t("gurps.missed", "{whom} is not hit.", whom=victim.ref))


def no_such_location(target: Token, location: str) -> Text:
    known = tuple(place.key for place in places_of(sheet_of(target)))
    return t(
        "gurps.no_location",
        "{who} has no location “{typed}”; use one of: {known}.",
        who=target.ref,
        typed=location[:60],
        known=known,
    )
