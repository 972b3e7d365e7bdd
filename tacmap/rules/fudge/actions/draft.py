"""Turns a drag into the attack that the GM most likely means."""

from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.fudge.model.options import AttackOptions
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.rules.fudge.ranged.setup import as_last_fired
from tacmap.scene import Scene
from tacmap.schema import replace


def draft(scene: Scene, gesture: Gesture) -> Action:
    """Makes a drag a shot, a spray at several figures, or, on the ground, opportunity fire."""
    sheet = sheet_of(scene.token(gesture.actor))
    if (weapon := sheet.weapon(sheet.held if gesture.weapon is None else gesture.weapon)) is None:
        return gesture.as_action("shoot", AttackOptions())
    on_the_ground = gesture.hexes and not gesture.targets and gesture.cover is None
    kind = "watch" if on_the_ground else "spray" if len(gesture.targets) > 1 else "shoot"
    options = as_last_fired(weapon, AttackOptions(), len(gesture.targets))
    return replace(gesture, weapon=weapon.id).as_action(kind, options)
