"""Picking up a weapon from the ground."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.combat.sight import yards_to
from tacmap.rules.inquisitor.combat.spending import hindrances, overtime, spent
from tacmap.rules.inquisitor.harm.apply import distract
from tacmap.rules.inquisitor.model.effects import Counter
from tacmap.rules.inquisitor.model.sheet import edited, sheet_of, with_weapon
from tacmap.rules.inquisitor.model.weapon import MOST_CARRIED, Weapon
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

ARMS_LENGTH_YD = 1


def cool(table: Table, token_id: int) -> None:
    for counter in table.scene.effects_of(Counter):
        if counter.owner == token_id and counter.hot_turns > 0:
            table.swap_effect(counter, replace(counter, hot_turns=counter.hot_turns - 1))


def nearest_counter(scene: Scene, token: Token, action: Action | None = None) -> Counter | None:
    """Of those on the action's hex, if it names one."""
    counters = [c for c in scene.effects_of(Counter) if not (action and action.hexes) or c.place(scene) in action.hexes]
    return min(counters, key=lambda c: (yards_to(token, c.place(scene)), c.hot_turns), default=None)


def plan_pick_up(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    title, counter = (
        t("inq.title.pick_up", "{who} picks up a weapon", who=actor.ref),
        nearest_counter(scene, actor, action),
    )
    if counter is None:
        return Plan(title, (Refusal(t("inq.refuse.nothing_there", "No weapon lies there."), final=True),))
    refusals, name = hindrances(actor), counter.weapon.name
    if yards_to(actor, counter.place(scene)) > ARMS_LENGTH_YD:
        refusals += (Refusal(t("inq.refuse.out_of_reach", "The {weapon} is more than 1 yd away.", weapon=name)),)
    if counter.hot_turns:
        refusals += (Refusal(t("inq.refuse.hot", "The {weapon} is too hot to touch.", weapon=name)),)
    return Plan(title, refusals, waits=False, warnings=overtime(actor))


def pick_up(table: Table, action: Action) -> None:
    distract(table, action.actor)
    actor = table.token(action.actor)
    if counter := nearest_counter(table.scene, actor, action):
        table.swap_effect(counter, None)
        table.put(_carrying(spent(actor), counter.weapon))
        table.say(
            t("inq.picks_up", "{who} picks up the {weapon}.", who=actor.ref, weapon=counter.weapon.name),
            "heading",
            t("inq.picks_up_a_weapon", "{who} picks up a weapon.", who=actor.ref),
        )


def _carrying(token: Token, found: Weapon) -> Token:
    weapons = sheet_of(token).weapons
    for index, own in enumerate(weapons):
        if own.name == found.name and own.dropped:
            return edited(token, weapons=(*weapons[:index], found, *weapons[index + 1 :]), in_hand=index)
        if own.name == found.name and own.thrown and found.thrown:
            return token if own.rounds is None else with_weapon(token, index, loaded=min(own.rounds + 1, MOST_CARRIED))
    return edited(token, weapons=(*weapons, found))
