"""The `force_door` action: a Strength test against a locked door, for one action."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.doors import DOOR_STRENGTH, door_to_force, forcing_title, try_the_door
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.engine.modifiers import Modifier, with_gm_modifiers
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.spending import action_refusals, overtime_warnings, spend_actions
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.melee.setup import in_reach
from tacmap.rules.inquisitor.rolls import characteristic, passes
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t

_REACH_YD = 1
_A_POINT_OF_ARMOUR = -5


def forcing_lines(scene: Scene, action: Action) -> tuple[Modifier, ...]:
    """Strength, less 5 for each point of the door's armour."""
    actor, door = scene.token(action.actor), door_to_force(scene, action)
    sturdy = Modifier("door", _A_POINT_OF_ARMOUR * round(door.protection_in(scene.system)), DOOR_STRENGTH)
    return with_gm_modifiers((characteristic(actor, "s"), sturdy), action, replace(actor, modifiers=()))


def check_force_door(scene: Scene, action: Action) -> Verdict:
    actor, door = scene.token(action.actor), door_to_force(scene, action)
    refusals = action_refusals(actor)
    if not in_reach(scene, actor, _REACH_YD, door):
        refusals += (Refusal(t("inq.refuse.door_far", "Move {who} up to the door first.", who=actor.ref)),)
    return Verdict(forcing_title(actor), refusals, warnings=overtime_warnings(actor))


def force_door(resolution: Resolution, action: Action) -> None:
    door, lines = door_to_force(resolution.scene, action), forcing_lines(resolution.scene, action)
    lose_aim_and_watch(resolution, action.actor)
    actor = resolution.put(spend_actions(facing_its_target(resolution.scene, action)))
    try_the_door(resolution, actor, door, lambda: passes(resolution, "check", lines[0].reason, actor, *lines))
