"""Catching fire, burning, and beating out the flames."""

from tacmap.rules.action import Action
from tacmap.rules.dice import D100, parse_dice
from tacmap.rules.figures import range_between
from tacmap.rules.inquisitor.actions import hindrances, spent
from tacmap.rules.inquisitor.charts import LOCATION_BY_ROLL, LOCATIONS
from tacmap.rules.inquisitor.options import options_of
from tacmap.rules.inquisitor.percentile import happens, passes
from tacmap.rules.inquisitor.protection import past_armour
from tacmap.rules.inquisitor.sheet import Fire, edited, sheet_of
from tacmap.rules.inquisitor.wounds import Struck, distract, wound
from tacmap.rules.plan import Odds, Plan, Refusal
from tacmap.rules.table import Table
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, Control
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


def _put_out(table: Table, token: Token, fire: Fire) -> None:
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
            _put_out(table, token, fire)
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


def _fire_fought(scene: Scene, action: Action) -> tuple[Token, Fire | None]:
    victim = scene.token(action.targets[0] if action.targets else action.actor)
    fires = sheet_of(victim).fires
    return victim, next(
        (fire for fire in fires if fire.location == options_of(action).location), next(iter(fires), None)
    )


def plan_extinguish(scene: Scene, action: Action) -> Plan:
    actor, (victim, fire) = scene.token(action.actor), _fire_fought(scene, action)
    title = t("inq.title.extinguish", "Beat out the fire on {whom}", whom=victim.ref)
    if fire is None:
        return Plan(title, (Refusal(t("inq.refuse.no_fire", "{whom} is not on fire.", whom=victim.ref), final=True),))
    refusals = hindrances(actor, fights_fire=True)
    if range_between(actor, victim) > 1:
        refusals += (Refusal(t("inq.refuse.far_fire", "A helper must be within 1 yd.")),)
    choices = tuple(Choice(each.location, LOCATIONS[each.location]) for each in sheet_of(victim).fires)
    return Plan(
        title,
        refusals,
        need=t("inq.need", "Roll ≤ {need}", need=BEATEN_OUT),
        odds=Odds(BEATEN_OUT / 100, BEATEN_OUT / 100),
        controls=(Control("location", t("inq.control.location", "Location"), "choice", fire.location, choices),),
    )


def extinguish(table: Table, action: Action) -> None:
    actor = table.put(spent(table.token(action.actor)))
    victim, fire = _fire_fought(table.scene, action)
    table.tell(t("inq.beats", "{who} beats at the flames.", who=actor.ref), "heading")
    if fire and passes(table, "extinguish", t("inq.roll.extinguish", "Beating out a fire"), actor, BEATEN_OUT):
        _put_out(table, victim, fire)
    else:
        table.tell(t("inq.still_burns", "{whom} is still burning.", whom=victim.ref))
