"""Picking up a weapon from the ground."""

from msgspec.structs import asdict

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.weapons import unnumbered
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.sight import yards_to
from tacmap.rules.inquisitor.combat.spending import action_refusals, overtime_warnings, spend_actions
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.model.effects import DroppedWeapon
from tacmap.rules.inquisitor.model.melee_weapon import MeleeWeapon
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields, with_weapon
from tacmap.rules.inquisitor.model.weapon import MOST_CARRIED, Weapon
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

ARMS_LENGTH_YD = 1


def cool_dropped_weapons(resolution: Resolution, token_id: int) -> None:
    for dropped in resolution.scene.effects_of(DroppedWeapon):
        if dropped.owner == token_id and dropped.hot_turns > 0:
            resolution.swap_effect(dropped, replace(dropped, hot_turns=dropped.hot_turns - 1))


def nearest_dropped_weapon(scene: Scene, token: Token, action: Action | None = None) -> DroppedWeapon | None:
    """Returns the dropped weapon nearest the token, or None. If the action names hexes, only weapons on them count."""
    on_the_ground = [
        each
        for each in scene.effects_of(DroppedWeapon)
        if each.level_in(scene) == token.level and (not (action and action.hexes) or each.place(scene) in action.hexes)
    ]
    return min(on_the_ground, key=lambda c: (yards_to(token, c.place(scene)), c.hot_turns), default=None)


def check_pick_up(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    title, dropped = (
        t("inq.title.pick_up", "{who} picks up a weapon", who=actor.ref),
        nearest_dropped_weapon(scene, actor, action),
    )
    if dropped is None:
        return Verdict(title, (Refusal(t("inq.refuse.nothing_there", "No weapon lies there."), final=True),))
    refusals, name = action_refusals(actor), dropped.name
    if yards_to(actor, dropped.place(scene)) > ARMS_LENGTH_YD:
        refusals += (Refusal(t("inq.refuse.out_of_reach", "The {weapon} is more than 1 yd away.", weapon=name)),)
    if dropped.hot_turns:
        refusals += (Refusal(t("inq.refuse.hot", "The {weapon} is too hot to touch.", weapon=name)),)
    return Verdict(title, refusals, waits=False, warnings=overtime_warnings(actor))


def pick_up(resolution: Resolution, action: Action) -> None:
    lose_aim_and_watch(resolution, action.actor)
    actor = resolution.token(action.actor)
    if dropped := nearest_dropped_weapon(resolution.scene, actor, action):
        resolution.swap_effect(dropped, None)
        actor = spend_actions(actor)
        resolution.put(_wielding(actor, dropped.melee) if dropped.melee else _carrying(actor, dropped.weapon))
        news = t("inq.picks_up", "{who} picks up the {weapon}.", who=actor.ref, weapon=dropped.name)
        vague = t("inq.picks_up_a_weapon", "{who} picks up a weapon.", who=actor.ref)
        resolution.log_gm(news, "heading", news if actor.side == "players" else vague)


def _wielding(token: Token, found: MeleeWeapon) -> Token:
    melee = sheet_of(token).melee
    if own := next((each for each in melee if each.name == found.name and each.dropped), None):
        token = with_weapon(token, own.id, **asdict(found) | {"id": own.id, "item": own.item})
        return token if found.in_off_hand else with_fields(token, in_hand=own.id)
    return with_fields(token, melee=(*melee, unnumbered(found)))


def _carrying(token: Token, found: Weapon) -> Token:
    weapons = sheet_of(token).weapons
    for own in weapons:
        if own.name == found.name and own.dropped:
            fields = asdict(found) | {"id": own.id, "item": own.item}
            return with_fields(with_weapon(token, own.id, **fields), in_hand=own.id)
        if own.name == found.name and own.thrown and found.thrown:
            return token if own.rounds is None else with_weapon(token, own.id, loaded=min(own.rounds + 1, MOST_CARRIED))
    return with_fields(token, weapons=(*weapons, unnumbered(found)))
