"""Turns a drag into the attack that the GM most likely means."""

from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.common.light_actions import has_lamp
from tacmap.rules.common.lighting import is_daylit
from tacmap.rules.fudge.combat.light import is_pitch_dark
from tacmap.rules.fudge.model.options import AttackOptions, StrikeOptions
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.rules.fudge.ranged.setup import as_last_fired
from tacmap.scene import Scene, Token
from tacmap.schema import replace


def draft(scene: Scene, gesture: Gesture) -> Action:
    """Makes a drag a strike if the weapon is for melee, or else a shot, a spray or, on the ground, opportunity fire."""
    actor = scene.token(gesture.actor)
    sheet = sheet_of(actor)
    weapon_id = sheet.held if gesture.weapon is None else gesture.weapon
    if sheet.melee_weapon(weapon_id):
        targets = [scene.token(each) for each in gesture.targets]
        unaware = bool(targets) and all(_is_surprised(scene, actor, target) for target in targets)
        options = StrikeOptions(unaware=unaware, approach=True, together=True)
        return replace(gesture, weapon=weapon_id).as_action("strike", options)
    if (weapon := sheet.weapon(weapon_id)) is None:
        return gesture.as_action("shoot", AttackOptions())
    places = gesture.as_action("shoot", AttackOptions()).positions
    at_a_lamp = len(places) == 1 and has_lamp(scene, places[0]) and not is_daylit(scene)
    on_the_ground = gesture.hexes and not gesture.targets and gesture.cover is None
    kind = "watch" if on_the_ground and not at_a_lamp else "spray" if len(gesture.targets) > 1 else "shoot"
    return replace(gesture, weapon=weapon.id).as_action(
        kind, as_last_fired(weapon, AttackOptions(), len(gesture.targets))
    )


def _is_surprised(scene: Scene, attacker: Token, target: Token) -> bool:
    """Whether this is the first blow of an attacker whom the target cannot see."""
    unseen = attacker.hidden or is_pitch_dark(scene, target, attacker.position)
    return unseen and sheet_of(attacker).foe != target.id and sheet_of(target).foe != attacker.id
