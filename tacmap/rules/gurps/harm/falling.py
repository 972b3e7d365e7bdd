"""Falling down, dropping things and passing out."""

from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.model.effects import Grenade, Interrupt
from tacmap.rules.gurps.model.sheet import sheet_of, with_state, with_weapon
from tacmap.rules.gurps.model.wielded import Arm, after_firing, carries_bottles, in_hand
from tacmap.rules.gurps.rolls import dexterity, roll_against
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

_MOST_BOTTLES = 20


def lose_aim(token: Token) -> Token:
    return with_state(token, aim=None, designating=None)


def is_vehicle(scene: Scene, token: Token) -> bool:
    return "vehicle" in sheet_of(token).traits or bool(scene.occupants(token))


def fall(table: Table, token_id: int) -> None:
    token = table.token(token_id)
    if token.posture == "prone" or token.inside or token.has("immobile") or is_vehicle(table.scene, token):
        return
    table.put(replace(token, posture="prone"))
    table.tell(t("gurps.falls", "{who} falls.", who=token.ref))
    for arm in carries_bottles(token):
        label, bottles = t("gurps.roll.bottle", "Bottle (breaks on 1-4)"), min(arm.rounds or 1, _MOST_BOTTLES)
        rolls = tuple(table.roll("bottle", D6, label, by=token, on=token) for _ in range(bottles))
        table.say(t("gurps.bottle_rolls", "Each bottle breaks on 1-4: {rolls}.", rolls=rolls))
        break_bottles(table, token_id, arm, sum(roll <= 4 for roll in rolls))


def break_bottles(table: Table, token_id: int, arm: Arm, broken: int) -> None:
    if not broken:
        return
    token = table.token(token_id).with_conditions("soaked")
    if arm.rounds is not None:
        token = with_weapon(token, arm.index, **{"loaded" if arm.shots.magazine else "quantity": arm.rounds - broken})
    table.put(token)
    table.tell(t("gurps.soaked", "Glass breaks, and {who} is soaked in fuel.", who=token.ref))


def drop_weapon(table: Table, token_id: int, hand: str = "") -> None:
    """Lets go with one hand, or with both."""
    token = table.token(token_id)
    arm = in_hand(token)
    if hand and arm and arm.two_handed and arm.weapon.ready:
        if roll_against(table, "grip", t("gurps.roll.grip", "Keeping hold"), token, dexterity(token)).success:
            return
    elif hand == "left":
        return
    cease_fire(table, token_id)
    for grenade in list(table.scene.effects_of(Grenade)):
        if grenade.holder == token_id:
            table.swap_effect(grenade, replace(grenade, holder=None, slot=None, at=token.hex))
            token = table.put(without_grenade(token, grenade))
    if arm and arm.weapon.ready and arm.weapon.kind != "innate" and not arm.on_tripod:
        table.put(with_weapon(lose_aim(token), arm.index, ready=False))
        table.tell(t("gurps.drops", "{who} drops a weapon.", who=token.ref))


def without_grenade(token: Token, grenade: Grenade) -> Token:
    if grenade.slot is None or grenade.slot >= len(sheet_of(token).weapons):
        return token
    return after_firing(token, grenade.slot, 1)


def cease_fire(table: Table, token_id: int) -> None:
    """Ends a figure's suppression and its watch."""
    for effect in list(table.scene.effects_of(Interrupt)):
        if effect.owner == token_id:
            table.swap_effect(effect, None)


def put_out_of_action(table: Table, token_id: int, condition: str) -> None:
    token = table.token(token_id)
    if token.has("dead", condition) or (condition == "unconscious" and token.has("dying")):
        return
    table.put(lose_aim(token).without_conditions("stunned", "unconscious", "dying").with_conditions(condition))
    told = {
        "dead": t("gurps.dies", "{who} is dead.", who=token.ref),
        "dying": t("gurps.dying", "{who} is mortally wounded.", who=token.ref),
        "unconscious": t("gurps.passes_out", "{who} passes out.", who=token.ref),
    }
    down = t("gurps.goes_down", "{who} is out of the fight.", who=token.ref)
    table.say(told[condition], "result", None if token.has("unconscious", "dying") else down)
    fall(table, token_id)
    drop_weapon(table, token_id)
