"""The `throw_light` action: a roll to hit that scatters as a grenade does, for one action."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Odds, Plan, Verdict
from tacmap.rules.common.thrown_light import THROW, begin_throw, end_throw, throw_verdict, throw_yd, with_flight
from tacmap.rules.engine.dice import D100
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.area.scatter import Spot, drift_after, land
from tacmap.rules.inquisitor.combat.spending import action_refusals, overtime_warnings, spend_actions
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.rolls import characteristic, highest_hit
from tacmap.rules.inquisitor.tables import range_modifier
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t

_GRENADE_RANGE = "E"


def _lines(scene: Scene, action: Action) -> tuple[Modifier, ...]:
    actor, yards = scene.token(action.actor), throw_yd(scene, action)
    reason = t("inq.mod.range", "Range {code}, {yards} yd", code=_GRENADE_RANGE, yards=yards)
    lines = (characteristic(actor, "bs"), Modifier("range", range_modifier(_GRENADE_RANGE, max(1, yards)), reason))
    return with_gm_modifiers(lines, action, actor)


def check_throw_light(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    return throw_verdict(scene, action, action_refusals(actor), overtime_warnings(actor))


def describe_throw_light(scene: Scene, action: Action, plan: Plan) -> Plan:
    lines = _lines(scene, action)
    need = highest_hit(total(lines))
    asked = t("inq.need", "Roll ≤ {need}", need=need)
    return with_flight(scene, action, replace(plan, modifiers=lines, need=asked, odds=Odds(need / 100, need / 100)))


def throw_light(resolution: Resolution, action: Action) -> None:
    lines, yards = _lines(resolution.scene, action), throw_yd(resolution.scene, action)
    lose_aim_and_watch(resolution, action.actor)
    actor, aimed = begin_throw(resolution, action)
    actor = resolution.put(spend_actions(actor))
    lines += resolution.gm_modifier("throw", actor)
    need = highest_hit(total(lines))
    resolution.explain(lines, total(lines))
    roll = resolution.roll("throw", D100, THROW, by=actor, on=actor, need=need, chance=need / 100, modifiers=lines)
    resolution.log_gm(t("inq.light_thrown", "{who} rolls {roll} against {need}%.", who=actor.ref, roll=roll, need=need))
    place = land(resolution, actor, Spot(aimed), drift_after(roll, total(lines), yards, indirect=False)).position
    end_throw(resolution, action, aimed, place)
