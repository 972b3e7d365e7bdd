"""Falling down, dropping things and passing out."""

from tacmap.rules.common.weapons import NO_ID, find_weapon
from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.model.effects import Grenade, WaitingFire
from tacmap.rules.gurps.model.in_hand import after_firing, carries_bottles, let_go_of, ranged_held
from tacmap.rules.gurps.model.melee_modes import hands_held, in_off_hand, with_melee, without_melee_weapon
from tacmap.rules.gurps.model.places import beneath
from tacmap.rules.gurps.model.sheet import sheet_of, with_state, with_weapon
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.rules.gurps.rolls import dexterity, roll_against
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

_MOST_BOTTLES = 20


def lose_aim(token: Token) -> Token:
    return with_state(token, aim=None, designating=None)


def is_vehicle(scene: Scene, token: Token) -> bool:
    return "vehicle" in sheet_of(token).traits or bool(scene.occupants(token))


def fall(resolution: Resolution, token_id: int) -> None:
    """Knocks a figure prone if it can fall, and rolls for any Molotovs that it carries to break."""
    token = resolution.token(token_id)
    if token.posture == "prone" or token.vehicle or token.has("immobile") or is_vehicle(resolution.scene, token):
        return
    resolution.put(token.dropped_prone())
    resolution.log_public(t("gurps.falls", "{who} falls.", who=token.ref))
    for wielded in carries_bottles(token):
        label, bottles = t("gurps.roll.bottle", "Bottle (breaks on 1-4)"), min(wielded.rounds or 1, _MOST_BOTTLES)
        rolls = tuple(resolution.roll("bottle", D6, label, by=token, on=token) for _ in range(bottles))
        resolution.log_gm(t("gurps.bottle_rolls", "Each bottle breaks on 1-4: {rolls}.", rolls=rolls))
        break_bottles(resolution, token_id, wielded, sum(roll <= 4 for roll in rolls))


def break_bottles(resolution: Resolution, token_id: int, wielded: Wielded, broken: int) -> None:
    if not broken:
        return
    token = resolution.token(token_id).with_conditions("soaked")
    if wielded.rounds is not None:
        token = with_weapon(
            token, wielded.id, **{"loaded" if wielded.shots.magazine else "quantity": wielded.rounds - broken}
        )
    resolution.put(token)
    resolution.log_public(t("gurps.soaked", "Glass breaks, and {who} is soaked in fuel.", who=token.ref))


def drop_weapon(resolution: Resolution, token_id: int, hand: str = "") -> None:
    """Makes a figure drop its weapon and any live grenade.

    `hand` is `left` or `right` if only one lets go: a two-handed weapon is then kept on a DX roll, and a one-handed one
    is taken to be in the right.
    """
    token = resolution.token(token_id)
    wielded, hands = ranged_held(token), hands_held(token)
    if hand and hands.left is not None and hands.left == hands.right:
        if roll_against(resolution, "grip", t("gurps.roll.grip", "Keeping hold"), token, dexterity(token)).success:
            return
    elif hand == "left":
        if second := in_off_hand(sheet_of(token)):
            resolution.put(with_state(with_melee(token, second.id, ready=False), off_hand=None))
            resolution.log_public(t("gurps.drops", "{who} drops a weapon.", who=token.ref))
        return
    cease_fire(resolution, token_id)
    for grenade in list(resolution.scene.effects_of(Grenade)):
        if grenade.holder == token_id:
            resolution.swap_effect(
                grenade, replace(grenade.moved_to(beneath(resolution.scene, token)), holder=None, weapon_id=NO_ID)
            )
            token = resolution.put(without_grenade(token, grenade))
    if (unarmed := without_melee_weapon(token)) != token:
        resolution.put(unarmed)
        resolution.log_public(t("gurps.drops", "{who} drops a weapon.", who=token.ref))
    elif wielded and wielded.weapon.ready and wielded.weapon.kind != "innate" and not wielded.on_tripod:
        resolution.put(with_weapon(let_go_of(lose_aim(token), wielded.id), wielded.id, ready=False))
        resolution.log_public(t("gurps.drops", "{who} drops a weapon.", who=token.ref))


def without_grenade(token: Token, grenade: Grenade) -> Token:
    """The token with this grenade deducted from its weapons."""
    if find_weapon(sheet_of(token).weapons, grenade.weapon_id) is None:
        return token
    return after_firing(token, grenade.weapon_id, 1)


def cease_fire(resolution: Resolution, token_id: int) -> None:
    """Ends a figure's suppression and its watch."""
    for effect in list(resolution.scene.effects_of(WaitingFire)):
        if effect.owner == token_id:
            resolution.swap_effect(effect, None)


def put_out_of_action(resolution: Resolution, token_id: int, condition: str) -> None:
    """Makes a figure `unconscious`, `dying` or `dead`. It falls and drops its weapon."""
    token = resolution.token(token_id)
    if token.has("dead", condition) or (condition == "unconscious" and token.has("dying")):
        return
    resolution.put(lose_aim(token).without_conditions("stunned", "unconscious", "dying").with_conditions(condition))
    told = {
        "dead": t("gurps.dies", "{who} is dead.", who=token.ref),
        "dying": t("gurps.dying", "{who} is mortally wounded.", who=token.ref),
        "unconscious": t("gurps.passes_out", "{who} passes out.", who=token.ref),
    }
    down = t("gurps.goes_down", "{who} is out of the fight.", who=token.ref)
    resolution.log_gm(told[condition], "result", None if token.has("unconscious", "dying") else down)
    fall(resolution, token_id)
    drop_weapon(resolution, token_id)
