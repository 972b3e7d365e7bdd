"""The `shoot` and `spray` actions: what a drag means, and paying for it."""

from tacmap.rules.action import Action
from tacmap.rules.inquisitor import groups
from tacmap.rules.inquisitor.actions import spent
from tacmap.rules.inquisitor.attack import aim_points, prepare
from tacmap.rules.inquisitor.firing import fire
from tacmap.rules.inquisitor.injury_table import row_of
from tacmap.rules.inquisitor.moving import walk
from tacmap.rules.inquisitor.options import options_of
from tacmap.rules.inquisitor.sheet import sheet_of, weapon_index, with_doings
from tacmap.rules.inquisitor.view import look
from tacmap.rules.inquisitor.weapon import Mode, Weapon
from tacmap.rules.plan import Refusal
from tacmap.rules.table import Table
from tacmap.scene import Scene
from tacmap.schema import replace

_MOST_BRIDGES = 6


def shoot(table: Table, action: Action) -> None:
    attack, actor = prepare(table.scene, action), table.token(action.actor)
    if isinstance(attack, Refusal):
        return
    cost, before = attack.cost, sheet_of(actor).doings
    if attack.way:
        if not walk(table, spent(actor, cost), attack.way):
            return
        cost = 0
        attack = prepare(table.scene, replace(action, options=replace(attack.options, moving=None, combined=True)))
        if isinstance(attack, Refusal):
            return
    first_of_two = attack.options.two_weapons and not before.other_hand_due
    shooter = with_doings(
        spent(attack.shooter, cost), other_hand_due=first_of_two, just_moved=first_of_two and attack.options.combined
    )
    fire(table, attack._replace(shooter=shooter))


def _likely_mode(weapon: Weapon, named: int, at_the_ground: bool) -> Mode | None:
    group = ("full", "flame") if named > 1 or (at_the_ground and not weapon.explodes) else ()
    remembered = (weapon.last_mode,) if weapon.last_mode in ("single", "semi") else ()
    order: tuple[Mode, ...] = (*group, *remembered, "single", "semi", "full", "flame")
    return next((mode for mode in order if mode in weapon.modes), None)


def draft(scene: Scene, gesture: Action) -> Action:
    actor = scene.token(gesture.actor)
    index, named = weapon_index(actor, gesture.weapon), aim_points(scene, actor, gesture)
    if index is None or not named:
        return gesture
    sheet = sheet_of(actor)
    weapon = sheet.weapons[index]
    mode = _likely_mode(weapon, len(named), bool(gesture.hexes) and not gesture.targets)
    view, grouped = look(scene, actor, named[0]), mode in ("full", "flame")
    indirect = weapon.explodes and not view.seen and gesture.cover is None
    options = replace(
        options_of(gesture),
        mode=mode,
        shots=_likely_shots(weapon),
        keep_shots=True,
        indirect=indirect,
        rested=view.past_own_cover and not (weapon.thrown or indirect or grouped),
        off_hand=row_of(sheet, sheet.arm()).useless,
        draw=weapon.needs_drawing,
    )
    action = replace(gesture, weapon=index, options=options)
    if grouped and len(named) > 1:
        spaces = groups.bridges(groups.members(scene, actor, gesture.targets, gesture.hexes), _MOST_BRIDGES)
        return replace(action, kind="spray", hexes=(*gesture.hexes, *spaces))
    return action


def _likely_shots(weapon: Weapon) -> int | None:
    """For semi-auto, whether or not that is the mode chosen, so that switching to it needs no second click."""
    if (allowed := weapon.modes.get("semi")) is None:
        return None
    return max(allowed[0], min(weapon.last_shots or 2, allowed[-1], weapon.rounds or allowed[-1]))
