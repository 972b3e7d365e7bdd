"""Readying, reloading and picking up weapons."""

from typing import Any, NamedTuple

from tacmap.rules.action import Action
from tacmap.rules.inquisitor.actions import hindrances, overtime, spent
from tacmap.rules.inquisitor.attack import unarmed
from tacmap.rules.inquisitor.effects import Counter
from tacmap.rules.inquisitor.sheet import edited, sheet_of, weapon_index, with_weapon
from tacmap.rules.inquisitor.view import yards_to
from tacmap.rules.inquisitor.weapon import MOST_CARRIED, Weapon, parse_reload
from tacmap.rules.inquisitor.wounds import distract
from tacmap.rules.plan import Plan, Refusal
from tacmap.rules.table import Table
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

ARMS_LENGTH_YD = 1


class Chore(NamedTuple):
    """What one action does for a weapon."""

    label: Text
    changes: dict[str, Any]


def _wants_loading(weapon: Weapon) -> bool:
    return not weapon.thrown and weapon.shots is not None and (weapon.rounds or 0) < weapon.shots


def _towards_full(weapon: Weapon, needed: int) -> dict[str, Any]:
    done = weapon.reloading + 1
    return {"loaded": weapon.shots, "reloading": 0} if done >= needed else {"reloading": done}


def next_chore(weapon: Weapon) -> Chore | None:
    name, reload = weapon.name, parse_reload(weapon.reload)
    if weapon.destroyed or weapon.dropped:
        return None
    if weapon.jammed:
        return Chore(t("inq.chore.unjam", "Unjam {weapon}", weapon=name), {"jammed": weapon.jammed - 1})
    if weapon.needs_drawing and weapon.type != "grenade":
        return Chore(t("inq.chore.draw", "Draw {weapon}", weapon=name), {"ready": True})
    if weapon.needs_drawing and weapon.rounds != 0:
        return Chore(t("inq.chore.prime", "Prime {weapon}", weapon=name), {"ready": True})
    if not _wants_loading(weapon) or reload.way in ("never", "turns"):
        return None
    if reload.way == "rounds":
        loaded = min((weapon.rounds or 0) + reload.number, weapon.shots or 0)
        return Chore(t("inq.chore.load", "Load {weapon}", weapon=name), {"loaded": loaded})
    label = t("inq.chore.reload", "Reload {weapon} ({n}/{of})", weapon=name, n=weapon.reloading + 1, of=reload.number)
    return Chore(label, _towards_full(weapon, reload.number))


def plan_ready(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    title, index = t("inq.title.ready", "{who} readies a weapon", who=actor.ref), weapon_index(actor, action.weapon)
    if index is None:
        return Plan(title, (unarmed(actor),))
    weapon = sheet_of(actor).weapons[index]
    if (chore := next_chore(weapon)) is None:
        warning = t("inq.warn.no_chore", "An action can do nothing for the {weapon}.", weapon=weapon.name)
        return Plan(title, hindrances(actor), warnings=(warning,))
    return Plan(chore.label, hindrances(actor), waits=False, warnings=overtime(actor))


def ready(table: Table, action: Action) -> None:
    distract(table, action.actor)
    actor = table.put(spent(table.token(action.actor)))
    index = weapon_index(actor, action.weapon) or 0
    weapon = sheet_of(actor).weapons[index]
    table.say(
        t("inq.readies", "{who} readies the {weapon}.", who=actor.ref, weapon=weapon.name),
        "heading",
        t("inq.readies_a_weapon", "{who} readies a weapon.", who=actor.ref),
    )
    if chore := next_chore(weapon):
        table.put(edited(with_weapon(actor, index, **chore.changes), in_hand=index))
        table.say(chore.label)


def recharge(table: Table, token_id: int) -> None:
    """As its turn begins."""
    for index, weapon in enumerate(sheet_of(table.token(token_id)).weapons):
        reload = parse_reload(weapon.reload)
        if reload.way == "turns" and _wants_loading(weapon) and not (weapon.destroyed or weapon.dropped):
            changes = _towards_full(weapon, reload.number)
            token = table.put(with_weapon(table.token(token_id), index, **changes))
            if "loaded" in changes:
                table.say(t("inq.recharged", "{who}'s {weapon} has recharged.", who=token.ref, weapon=weapon.name))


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
