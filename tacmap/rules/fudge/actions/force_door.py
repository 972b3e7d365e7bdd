"""The `force_door` action: Strength and Scale against a locked door, after any move up to it."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.doors import DOOR_STRENGTH, door_to_force, forcing_title, try_the_door
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.actions.approach import move_into_reach
from tacmap.rules.fudge.actions.move import check_move, move
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.harm.formula import is_out, wound_lines
from tacmap.rules.fudge.melee.breaking import reaches_cover
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.sheet import sheet_of, with_fields, with_round
from tacmap.rules.fudge.rolls import log_result, roll_4df, trait_line
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t

_REACH_YD = 1


def forcing_lines(scene: Scene, action: Action) -> tuple[Modifier, ...]:
    """Strength, Scale and wounds, less the door's protection. A wooden door so takes a Good result."""
    actor, door = scene.token(action.actor), door_to_force(scene, action)
    sheet = sheet_of(actor)
    lines = (
        trait_line(t("fudge.strength", "Strength"), level_of(sheet.strength)),
        *([Modifier("scale", sheet.scale, t("fudge.scale", "Scale"))] if sheet.scale else []),
        *wound_lines(actor),
        Modifier("difficulty", -round(door.protection_in(scene.system)), DOOR_STRENGTH),
    )
    return with_gm_modifiers(lines, action, replace(actor, modifiers=()))


def check_force_door(scene: Scene, action: Action) -> Verdict:
    actor, door = scene.token(action.actor), door_to_force(scene, action)
    stops = tuple(refusals.fallen(actor))
    if approach := move_into_reach(scene, action, reach=_REACH_YD):
        stops += tuple(each for each in check_move(scene, approach).refusals if each not in stops)
    elif not reaches_cover(scene, actor, door, _REACH_YD):
        stops += (Refusal(t("fudge.refuse.reach", "{whom} is out of reach.", whom=door.label)),)
    return Verdict(forcing_title(actor), stops, warnings=refusals.busy(actor, moving_counts=False))


def force_door(resolution: Resolution, action: Action) -> None:
    """Resolves a `force_door` action. A figure that is brought down on its way does not try."""
    door, was_out = door_to_force(resolution.scene, action), is_out(resolution.token(action.actor))
    if approach := move_into_reach(resolution.scene, action, reach=_REACH_YD):
        move(resolution, approach)
    actor = facing_its_target(resolution.scene, action)
    door = resolution.scene.find_cover(door.id) or door
    if (is_out(actor) and not was_out) or not door.standing:
        return
    lines = (*forcing_lines(resolution.scene, action), *resolution.gm_modifier("check", actor))

    def gives() -> bool:
        roll = roll_4df(resolution, "check", forcing_title(actor), lines, by=actor, on=actor)
        log_result(resolution, actor, [line for line in lines if line.key != "difficulty"], roll)
        return roll + total(lines) >= 0

    try_the_door(resolution, actor, door, gives)
    resolution.put(with_round(with_fields(actor, aim=None), acted=True))
    resolution.scene = without_watch(resolution.scene, actor)
