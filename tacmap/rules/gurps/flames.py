"""Molotovs, burning ground and burning figures."""

from tacmap.geometry.hexes import Hex, distance
from tacmap.rules.action import Action
from tacmap.rules.dice import Dice
from tacmap.rules.gurps.acting import doing, simple_plan, take_maneuver
from tacmap.rules.gurps.body import WHOLE_BODY, armour, large_area_armour, places_of, torso_of
from tacmap.rules.gurps.damage import Damage, parse_damage
from tacmap.rules.gurps.effects import Clinging, Flames
from tacmap.rules.gurps.injury import burning_time, roll_damage, set_alight, wound
from tacmap.rules.gurps.kindling import consume, fuel_at, light
from tacmap.rules.gurps.objects import damage_shield
from tacmap.rules.gurps.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.shot import Shot
from tacmap.rules.gurps.success import dexterity, roll_against
from tacmap.rules.gurps.wounding import Blow
from tacmap.rules.plan import Plan
from tacmap.rules.table import Refused, Table
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

PUT_OUT = t("gurps.put_out", "Put out clothes")
DOUSE = t("gurps.douse", "Douse flames")
START_FIRE = t("gurps.start_fire", "Start a fire")
_HARD_DR = 3
_ROLLING_READIES = 3
_ALIGHT = ("burning", "ablaze")


def burst_on_figure(table: Table, shot: Shot, victim: Token, on_shield: bool) -> bool:
    """Whether the bottle breaks on the figure, and not on the ground at its feet."""
    sheet = sheet_of(victim)
    place = shot.way.place or torso_of(sheet)
    if not on_shield and armour(sheet, place, "") < _HARD_DR:
        table.say(t("gurps.bounces", "The bottle needs DR 3 to break on, and bounces off {whom}.", whom=victim.ref))
        return False
    table.tell(t("gurps.bursts_on", "The bottle bursts on {whom}.", whom=victim.ref))
    _sear(table, victim, shot.arm.damage, on_shield, shot.shooter)
    set_alight(table, victim.id, shot.shooter, on_shield)
    return True


def _sear(table: Table, victim: Token, damage: Damage, on_shield: bool, by: Token | None) -> None:
    blow, sheet = Blow(damage, wide=True), sheet_of(victim)
    if on_shield and "shield_damage" in table.scene.switches.optional:
        damage_shield(table, victim.id, blow, roll_damage(table, blow, by, victim))
    elif on_shield:
        table.say(t("gurps.shield_burns", "{who}'s shield burns, and will last until the fight ends.", who=victim.ref))
    elif "sealed" in sheet.traits and damage.type == "burn":
        table.say(t("gurps.sealed", "Sealed armour keeps the fire from {who}.", who=victim.ref))
    else:
        wound(table, victim.id, torso_of(sheet), blow, roll_damage(table, blow, by, victim), ignites=False)


def set_ground_alight(table: Table, by: Token, at: Hex, radius_yd: int) -> None:
    table.tell(t("gurps.ground_burns", "The ground bursts into flame."))
    table.add_effect(Flames(by.id, at, burning_time(table, by), radius_yd))


def in_flames(scene: Scene, token: Token, at: Hex) -> bool:
    if token.altitude or token.inside:
        return False
    return any(distance(each.at, at) < each.radius_yd + token.radius for each in scene.effects_of(Flames))


def scorch(table: Table, token_id: int, adds: int, purpose: str = "fire_damage", ignites: bool = True) -> None:
    """A second of fire, as a large-area injury."""
    token = table.token(token_id)
    sheet, blow = sheet_of(token), Blow(Damage(Dice(1, adds=adds), "burn"), wide=True)
    if token.has("dead") or "sealed" in sheet.traits:
        return
    table.tell(t("gurps.burns", "Fire burns {who}.", who=token.ref))
    dr = large_area_armour(sheet, "burn", places_of(sheet))
    wound(table, token_id, WHOLE_BODY, blow, roll_damage(table, blow, None, token, purpose), dr=dr, ignites=ignites)


def burn_on(table: Table, token_id: int) -> None:
    """As a figure's turn begins: what clings to it, its clothes, and the ground that it set alight."""
    token = table.token(token_id)
    if token.has("underwater"):
        token = table.put(token.without_conditions(*_ALIGHT, "clinging"))
    for fuel in [each for each in table.scene.effects_of(Clinging) if each.owner == token_id]:
        burns = token.has("clinging") and not token.has("dead")
        table.swap_effect(fuel, replace(fuel, seconds=fuel.seconds - 1) if burns and fuel.seconds > 1 else None)
        if burns:
            bearer = table.token(token_id)
            shielded = fuel.on_shield and bool(sheet_of(bearer).shield_db or not sheet_of(bearer).shield)
            if shielded or not fuel.on_shield:
                _sear(table, bearer, parse_damage(fuel.damage), shielded, None)
    if token.has("clinging") and all(each.owner != token_id for each in table.scene.effects_of(Clinging)):
        table.put(table.token(token_id).without_conditions("clinging"))
    if token.has(*_ALIGHT):
        scorch(table, token_id, -1 if token.has("ablaze") else -4, ignites=False)
    for flames in [each for each in table.scene.effects_of(Flames) if each.owner == token_id]:
        consume(table, flames)


def stand_in_flames(table: Table, token_id: int) -> None:
    """As a turn ends. One who moved has already paid for part of a turn."""
    token = table.token(token_id)
    if in_flames(table.scene, token, token.hex) and not state_of(token).moved_yd:
        scorch(table, token_id, -1, "damage")


def plan_put_out(scene: Scene, action: Action) -> Plan:
    token = scene.token(action.actor)
    if not token.has(*_ALIGHT):
        raise Refused(t("gurps.not_alight", "{who}'s clothes are not alight.", who=token.ref))
    return simple_plan(token, PUT_OUT)


def put_out(table: Table, action: Action) -> None:
    token = take_maneuver(table, action.actor, "ready", rooted=True)
    table.tell(t("gurps.beats_flames", "{who} fights the flames.", who=token.ref), "heading")
    if token.has("ablaze"):
        rolled = (state_of(token).rolled + 1) % _ROLLING_READIES
        token = table.put(with_state(replace(token, posture="prone"), rolled=rolled))
        if rolled:
            table.say(t("gurps.rolling", "Rolling on the ground: Ready {done} of 3.", done=rolled), "result")
            return
    if roll_against(table, "put_out", PUT_OUT, token, dexterity(token)).success:
        table.put(token.without_conditions(*_ALIGHT))
        table.tell(t("gurps.fire_out", "The fire on {who} is out.", who=token.ref))
    else:
        table.tell(t("gurps.still_alight", "{who} is still alight.", who=token.ref))


def _flames_at(scene: Scene, action: Action) -> list[Flames]:
    found = [
        each for each in scene.effects_of(Flames) if any(distance(each.at, at) < each.radius_yd for at in action.hexes)
    ]
    if not found:
        raise Refused(t("gurps.no_flames", "Nothing is burning there."))
    return found


def plan_douse(scene: Scene, action: Action) -> Plan:
    _flames_at(scene, action)
    return Plan(doing(scene.token(action.actor), DOUSE), waits=False)


def douse(table: Table, action: Action) -> None:
    for flames in _flames_at(table.scene, action):
        table.swap_effect(flames, None)
    table.tell(t("gurps.doused", "The flames go out."), "heading")


def plan_start_fire(scene: Scene, action: Action) -> Plan:
    if not action.hexes:
        raise Refused(t("gurps.no_hex", "Pick a hex."))
    return Plan(START_FIRE, waits=False)


def start_fire(table: Table, action: Action) -> None:
    table.tell(t("gurps.fire_starts", "A fire starts."), "heading")
    light(table, table.token(action.actor), action.hexes[0], fuel_at(table.scene, action.hexes[0]))
