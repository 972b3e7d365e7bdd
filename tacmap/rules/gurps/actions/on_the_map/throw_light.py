"""The `throw_light` action: an Attack on a hex, as with a grenade."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Verdict
from tacmap.rules.common.thrown_light import (
    THROW,
    begin_throw,
    end_throw,
    strayed,
    throw_verdict,
    throw_yd,
    with_flight,
)
from tacmap.rules.engine.modifiers import Modifier, with_gm_modifiers
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.actions.rolls.check import with_roll
from tacmap.rules.gurps.combat.maneuvers import (
    incapacity_refusals,
    second_action_warnings,
    step_refusals,
    take_maneuver,
)
from tacmap.rules.gurps.model.melee_modes import skill_level
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import dexterity, roll_against
from tacmap.rules.gurps.tables import range_modifier
from tacmap.scene import Scene
from tacmap.text import t

_DEFAULT, _AT_AN_AREA = -3, 4


def _lines(scene: Scene, action: Action) -> tuple[Modifier, ...]:
    """Throwing or its default from DX, the range, and the bonus for attacking an area."""
    actor, yards = scene.token(action.actor), throw_yd(scene, action)
    sheet = sheet_of(actor)
    level = max(skill_level(sheet, "throwing") or 0, sheet.dx + _DEFAULT)
    _, *hindrances = dexterity(actor)
    lines = (
        Modifier("skill", level, t("light.throwing", "Throwing"), base=True),
        Modifier("range", range_modifier(yards), t("spot.range", "Range {yards} yd", yards=yards)),
        Modifier("area", _AT_AN_AREA, t("gurps.mod.area", "Attacking an area")),
        *hindrances,
    )
    return with_gm_modifiers(lines, action, actor)


def check_throw_light(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    refusals = (*incapacity_refusals(actor, "held_down", "entangled"), *step_refusals(actor))
    return throw_verdict(scene, action, refusals, second_action_warnings(actor))


def describe_throw_light(scene: Scene, action: Action, plan: Plan) -> Plan:
    return with_flight(scene, action, with_roll(plan, _lines(scene, action)))


def throw_light(resolution: Resolution, action: Action) -> None:
    lines = _lines(resolution.scene, action)
    actor, aimed = begin_throw(resolution, action)
    roll = roll_against(resolution, "throw", THROW, take_maneuver(resolution, actor.id, "attack"), lines)
    end_throw(resolution, action, aimed, aimed if roll.success else strayed(resolution, action, aimed, roll.margin))
