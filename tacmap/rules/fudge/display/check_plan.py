"""The plan of a check or a contest."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan
from tacmap.rules.common.thrown_light import with_flight
from tacmap.rules.engine.dice import fudge_dice
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.fudge.actions.check import Roller, rollers_of
from tacmap.rules.fudge.actions.force_door import forcing_lines
from tacmap.rules.fudge.actions.throw_light import throwing_lines
from tacmap.rules.fudge.model.ladder import level_of, rung
from tacmap.rules.fudge.model.traits import traits_of
from tacmap.rules.fudge.rolls import chance_of, difficulty_line, foreseen_modifier, named_level
from tacmap.scene import Scene
from tacmap.schema import Choice, Control, controls_of, replace
from tacmap.text import Text, percent, t

_DIFFERENCE = fudge_dice(8)
"""One 4dF less another."""


def describe_force_door(scene: Scene, action: Action, plan: Plan) -> Plan:
    return _with_lines(scene, action, plan, forcing_lines(scene, action))


def describe_throw_light(scene: Scene, action: Action, plan: Plan) -> Plan:
    return with_flight(scene, action, _with_lines(scene, action, plan, throwing_lines(scene, action)))


def _with_lines(scene: Scene, action: Action, plan: Plan, lines: tuple[Modifier, ...]) -> Plan:
    need = -total(lines) - foreseen_modifier(action, "check", scene.token(action.actor))
    bar = -sum(line.value for line in lines if line.key == "difficulty")
    return replace(
        plan,
        caption=t("fudge.caption.check", "{chance} to succeed", chance=percent(chance_of(need))),
        modifiers=lines,
        need=t("fudge.need", "Roll ≥ {need:+} for {rung}", need=need, rung=rung(bar)),
    )


def describe_check(scene: Scene, action: Action, plan: Plan) -> Plan:
    actor, foe = rollers_of(scene, action)
    level = total(actor.lines) + foreseen_modifier(action, "check", actor.token)
    against = _trait_control("against", t("fudge.a_roll", "Roll"), actor)
    if foe is None:
        difficulty = level_of(action.options.difficulty)
        return replace(
            plan,
            caption=t("fudge.caption.check", "{chance} to succeed", chance=percent(chance_of(difficulty - level))),
            modifiers=(*actor.lines, difficulty_line(difficulty)),
            need=t("fudge.need", "Roll ≥ {need:+} for {rung}", need=difficulty - level, rung=rung(difficulty)),
            controls=(against, *controls_of(action.options)),
        )
    other = total(foe.lines) + foreseen_modifier(action, "check", foe.token)
    wins = sum(chance for lead, chance in _DIFFERENCE.outcomes() if level + lead > other)
    ties = sum(chance for lead, chance in _DIFFERENCE.outcomes() if level + lead == other)
    return replace(
        plan,
        caption=t("fudge.caption.contest", "{wins} to win · {ties} to tie", wins=percent(wins), ties=percent(ties)),
        modifiers=actor.lines,
        need=t("fudge.need.opposed", "Roll {own} against {other}", own=rung(level), other=rung(other)),
        controls=(
            against,
            _trait_control("versus", t("fudge.control.versus", "{whom} rolls", whom=foe.token.ref), foe),
        ),
    )


def _trait_control(key: str, label: Text, roller: Roller) -> Control:
    traits = {trait.key: trait for trait in (*traits_of(roller.token), roller.trait)}
    choices = tuple(Choice(each.key, named_level(each.label, each.level)) for each in traits.values())
    return Control(key, label, "choice", roller.trait.key, choices)
