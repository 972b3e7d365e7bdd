"""Catching fire, and burning."""

from tacmap.rules.engine.dice import D100, parse_dice
from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.harm.apply import distract, wound
from tacmap.rules.inquisitor.harm.armour import past_armour
from tacmap.rules.inquisitor.harm.formula import Struck
from tacmap.rules.inquisitor.model.sheet import Fire, edited, sheet_of
from tacmap.rules.inquisitor.rolls import happens
from tacmap.rules.inquisitor.tables import LOCATION_BY_ROLL, LOCATIONS
from tacmap.scene import Token
from tacmap.text import t

IGNITES = 50
GOES_OUT = SPREADS = BEATEN_OUT = 25


def ignite(table: Table, victim_id: int, hits: list[Struck], damage: str) -> None:
    for location in dict.fromkeys(hit.location for hit in hits if hit.damage):
        victim = table.token(victim_id)
        label = t("inq.roll.ignite", "Catching fire ({location})", location=LOCATIONS[location])
        if (
            not victim.has("dead")
            and not _alight(victim, location)
            and happens(table, "ignite", label, victim, IGNITES)
        ):
            _set_alight(table, victim, Fire(location, damage))


def _alight(token: Token, location: str) -> bool:
    return any(fire.location == location for fire in sheet_of(token).fires)


def _set_alight(table: Table, token: Token, fire: Fire) -> None:
    table.put(edited(token, fires=(*sheet_of(token).fires, fire)))
    distract(table, token.id)
    table.tell(t("inq.ignites", "{who} catches fire: {location}.", who=token.ref, location=LOCATIONS[fire.location]))


def put_out_fire(table: Table, token: Token, fire: Fire) -> None:
    table.put(edited(token, fires=tuple(each for each in sheet_of(token).fires if each != fire)))
    table.tell(
        t("inq.fire_out", "A fire on {who} is out: {location}.", who=token.ref, location=LOCATIONS[fire.location])
    )


def burn(table: Table, token_id: int) -> None:
    """At the end of its turn."""
    if fires := sheet_of(token := table.token(token_id)).fires:
        table.tell(t("inq.on_fire", "{who} is on fire.", who=token.ref), "heading")
    for fire in fires:
        token = table.token(token_id)
        if token.has("dead") or happens(table, "fire_out", t("inq.roll.fire_out", "Fire dying down"), token, GOES_OUT):
            put_out_fire(table, token, fire)
            continue
        table.tell(t("inq.burns", "{who} burns: {location}.", who=token.ref, location=LOCATIONS[fire.location]))
        label = t("inq.roll.fire_damage", "Fire damage")
        damage = table.roll("fire_damage", parse_dice(fire.damage), label, by=token, on=token)
        wound(table, token_id, fire.location, past_armour(table, token, fire.location, damage, "heat"))
        alive = not table.token(token_id).has("dead")
        if alive and happens(table, "fire_spread", t("inq.roll.fire_spread", "Fire spreading"), token, SPREADS):
            roll = table.roll(
                "fire_location", D100, t("inq.roll.fire_location", "Where it spreads"), by=token, on=token
            )
            if not _alight(token := table.token(token_id), LOCATION_BY_ROLL[roll]):
                _set_alight(table, token, Fire(LOCATION_BY_ROLL[roll], fire.damage))
