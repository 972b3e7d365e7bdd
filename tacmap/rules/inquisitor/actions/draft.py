"""Turns a drag into the attack that the GM most likely means."""

from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.common.light_actions import has_lamp
from tacmap.rules.common.lighting import is_daylit
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.weapons import find_weapon
from tacmap.rules.inquisitor.combat.target import bridges, members
from tacmap.rules.inquisitor.melee.setup import in_reach, longest_yd, pistol_at_arms_length, weapon_for
from tacmap.rules.inquisitor.model.injuries import row_of
from tacmap.rules.inquisitor.model.options import AttackOptions, StrikeOptions
from tacmap.rules.inquisitor.model.sheet import sheet_of, weapon_of
from tacmap.rules.inquisitor.model.weapon import Mode, Weapon
from tacmap.rules.inquisitor.ranged.setup import aim_points
from tacmap.scene import Scene
from tacmap.schema import replace

_MOST_BRIDGES = 6


def _likely_mode(weapon: Weapon, named: int, at_the_ground: bool) -> Mode | None:
    group = ("full", "flame") if named > 1 or (at_the_ground and not weapon.explodes) else ()
    remembered = (weapon.last_mode,) if weapon.last_mode in ("single", "semi") else ()
    order: tuple[Mode, ...] = (*group, *remembered, "single", "semi", "full", "flame")
    return next((mode for mode in order if mode in weapon.modes), None)


def _draft_blow(scene: Scene, gesture: Gesture) -> Action | None:
    """Returns the strike or charge that a drag means, or None if it is a shot or a throw."""
    actor = scene.token(gesture.actor)
    sheet, foe = sheet_of(actor), next((scene.token(each) for each in gesture.targets if each != actor.id), None)
    chosen = sheet.wielded if gesture.weapon is None else find_weapon(sheet.carried, gesture.weapon)
    options = StrikeOptions("best", off_hand=row_of(sheet, sheet.arm()).useless)
    action = replace(gesture.as_action("strike", options), weapon=chosen.id if chosen else None)
    if isinstance(chosen, Weapon):
        one_foe = foe if len(gesture.targets) == 1 and not gesture.hexes else None
        return action if one_foe and pistol_at_arms_length(scene, actor, chosen.id, one_foe) else None
    target = foe or scene.find_cover(gesture.cover)
    if chosen is None and (target is None or gesture.weapon is not None):
        return None
    if chosen and gesture.weapon is None and (chosen.dropped or chosen.destroyed):
        action = replace(action, weapon=None)
    near = target is None or in_reach(scene, actor, longest_yd(weapon_for(sheet, action.weapon)), target)
    if chosen is None and not near:
        return None  # A figure with no weapon at all charges only by its button, in case its gun was forgotten.
    return action if near else replace(action, kind="charge")


def draft(scene: Scene, gesture: Gesture) -> Action:
    """Returns the dragged attack with its weapon, mode and likeliest options filled in."""
    if blow := _draft_blow(scene, gesture):
        return blow
    actor, plain = scene.token(gesture.actor), gesture.as_action("shoot", AttackOptions())
    weapon, named = weapon_of(actor, gesture.weapon), aim_points(scene, actor, plain)
    if weapon is None or not named:
        return plain
    sheet = sheet_of(actor)
    at_a_lamp = len(plain.positions) == 1 and has_lamp(scene, plain.positions[0]) and not is_daylit(scene)
    mode = _likely_mode(weapon, len(named), bool(gesture.hexes) and not (gesture.targets or at_a_lamp))
    view, grouped = Perception(scene).look(actor, named[0]), mode in ("full", "flame")
    indirect = weapon.explodes and not view.seen and gesture.cover is None
    options = AttackOptions(
        mode=mode,
        shots=_likely_shots(weapon),
        keep_shots=True,
        indirect=indirect,
        rested=view.past_own_cover and not (weapon.thrown or indirect or grouped),
        off_hand=row_of(sheet, sheet.arm()).useless,
        draw=weapon.needs_drawing,
    )
    action = replace(plain, weapon=weapon.id, options=options)
    if grouped and len(named) > 1:
        spaces = bridges(scene, members(scene, actor, gesture.targets, plain.positions), _MOST_BRIDGES)
        return replace(action, kind="spray", hexes=(*gesture.hexes, *(space.hex for space in spaces)))
    return action


def _likely_shots(weapon: Weapon) -> int | None:
    """Returns the default number of semi-auto shots, or None if the weapon lacks that mode.

    It is set whichever mode is chosen, so that switching to semi-auto needs no second click.
    """
    if (allowed := weapon.modes.get("semi")) is None:
        return None
    return max(allowed[0], min(weapon.last_shots or 2, allowed[-1], weapon.rounds or allowed[-1]))
