"""Catching fire, and burning."""

from tacmap.rules.engine.dice import D100, parse_dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch, wound
from tacmap.rules.inquisitor.harm.armour import past_armour
from tacmap.rules.inquisitor.harm.formula import Struck
from tacmap.rules.inquisitor.model.sheet import Fire, sheet_of, with_fields
from tacmap.rules.inquisitor.rolls import happens
from tacmap.rules.inquisitor.tables import LOCATION_BY_ROLL, LOCATIONS
from tacmap.scene import Token
from tacmap.text import t

IGNITES = 50
GOES_OUT = SPREADS = BEATEN_OUT = 25


def ignite(resolution: Resolution, victim_id: int, hits: list[Struck], damage: str) -> None:
    """Rolls for each location that a flame has damaged to catch fire."""
    for location in dict.fromkeys(hit.location for hit in hits if hit.damage):
        victim = resolution.token(victim_id)
        label = t("inq.roll.ignite", "Catching fire ({location})", location=LOCATIONS[location])
        if (
            not victim.has("dead")
            and not _alight(victim, location)
            and happens(resolution, "ignite", label, victim, IGNITES)
        ):
            _set_alight(resolution, victim, Fire(location, damage))


def _alight(token: Token, location: str) -> bool:
    return any(fire.location == location for fire in sheet_of(token).fires)


def _set_alight(resolution: Resolution, token: Token, fire: Fire) -> None:
    resolution.put(with_fields(token, fires=(*sheet_of(token).fires, fire)))
    lose_aim_and_watch(resolution, token.id)
    resolution.log_public(
        t("inq.ignites", "{who} catches fire: {location}.", who=token.ref, location=LOCATIONS[fire.location])
    )


def put_out_fire(resolution: Resolution, token: Token, fire: Fire) -> None:
    resolution.put(with_fields(token, fires=tuple(each for each in sheet_of(token).fires if each != fire)))
    resolution.log_public(
        t("inq.fire_out", "A fire on {who} is out: {location}.", who=token.ref, location=LOCATIONS[fire.location])
    )


def burn(resolution: Resolution, token_id: int) -> None:
    """Rolls for each fire on the figure to go out, or else do damage and perhaps spread.

    Called at the end of its turn.
    """
    if fires := sheet_of(token := resolution.token(token_id)).fires:
        resolution.log_public(t("inq.on_fire", "{who} is on fire.", who=token.ref), "heading")
    for fire in fires:
        token = resolution.token(token_id)
        if token.has("dead") or happens(
            resolution, "fire_out", t("inq.roll.fire_out", "Fire dying down"), token, GOES_OUT
        ):
            put_out_fire(resolution, token, fire)
            continue
        resolution.log_public(
            t("inq.burns", "{who} burns: {location}.", who=token.ref, location=LOCATIONS[fire.location])
        )
        label = t("inq.roll.fire_damage", "Fire damage")
        damage = resolution.roll("fire_damage", parse_dice(fire.damage), label, by=token, on=token)
        wound(resolution, token_id, fire.location, past_armour(resolution, token, fire.location, damage, "heat"))
        alive = not resolution.token(token_id).has("dead")
        if alive and happens(resolution, "fire_spread", t("inq.roll.fire_spread", "Fire spreading"), token, SPREADS):
            roll = resolution.roll(
                "fire_location", D100, t("inq.roll.fire_location", "Where it spreads"), by=token, on=token
            )
            if not _alight(token := resolution.token(token_id), LOCATION_BY_ROLL[roll]):
                _set_alight(resolution, token, Fire(LOCATION_BY_ROLL[roll], fire.damage))
