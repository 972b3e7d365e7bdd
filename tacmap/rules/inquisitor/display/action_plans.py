"""What the panel and the map show of the actions that are not attacks."""

from collections.abc import Iterable
from math import comb

from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Odds, Plan, TextTable
from tacmap.rules.api.shapes import Line, Marker, Shape, Tone
from tacmap.rules.common.walking import path_line
from tacmap.rules.engine.modifiers import total
from tacmap.rules.inquisitor.actions.action_dice import declared_actions, mishap_chance
from tacmap.rules.inquisitor.actions.aim import levels_so_far, nerve_lines, threat_to_aim
from tacmap.rules.inquisitor.actions.check import chance_to_win, own_modifiers, rival_of, scores_of
from tacmap.rules.inquisitor.actions.fight_fire import fire_fought
from tacmap.rules.inquisitor.actions.force_door import forcing_lines
from tacmap.rules.inquisitor.actions.gm import struck_location
from tacmap.rules.inquisitor.actions.move import dangers
from tacmap.rules.inquisitor.actions.overwatch import watched_area
from tacmap.rules.inquisitor.actions.treat import location_to_heal
from tacmap.rules.inquisitor.combat.movement import Stride, allowance_yd, stride
from tacmap.rules.inquisitor.combat.spending import most_actions
from tacmap.rules.inquisitor.display.overlays import watch_shape
from tacmap.rules.inquisitor.harm.burning import BEATEN_OUT
from tacmap.rules.inquisitor.melee.break_off import break_off_modifiers, left_behind
from tacmap.rules.inquisitor.model.injuries import speed
from tacmap.rules.inquisitor.model.sheet import sheet_of, weapon_of
from tacmap.rules.inquisitor.ranged.modifiers import AIM_BONUS
from tacmap.rules.inquisitor.ranged.setup import aim_points
from tacmap.rules.inquisitor.tables import LOCATIONS, PACES
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, Control, replace
from tacmap.text import Text, percent, t, verbatim


def _with_test(plan: Plan, need: int) -> Plan:
    """Adds the number and the odds of a D100 test."""
    chance = min(max(need, 0), 100) / 100
    return replace(plan, need=t("inq.need", "Roll ≤ {need}", need=need), odds=Odds(chance, chance))


def _location_control(location: str, among: Iterable[str] = LOCATIONS) -> Control:
    choices = tuple(Choice(key, LOCATIONS[key]) for key in among)
    return Control("location", t("inq.control.location", "Location"), "choice", location, choices)


def describe_roll(scene: Scene, action: Action, plan: Plan) -> Plan:
    actor = scene.token(action.actor)
    dice, declared = speed(sheet_of(actor)), declared_actions(actor, action)
    chances = [1.0, *(sum(comb(dice, k) for k in range(n, dice + 1)) / 2**dice for n in range(2, declared + 1))]
    risk = percent(mishap_chance(dice))
    return replace(
        plan,
        need=t("inq.need.actions", "{dice}D6, each 4 or more", dice=dice),
        controls=(Control("declared", t("inq.declared", "Declared"), "number", declared, (), 1, most_actions(actor)),),
        table=TextTable(
            (t("inq.column.actions", "Actions"), t("inq.column.at_least", "At least this many")),
            tuple((verbatim(n), verbatim(percent(chance))) for n, chance in enumerate(chances, 1)),
        ),
        notes=(t("inq.note.mishap", "A risky action goes wrong on more ones than sixes: {chance}.", chance=risk),),
    )


def describe_aim(scene: Scene, action: Action, plan: Plan) -> Plan:
    actor = scene.token(action.actor)
    weapon, target = weapon_of(actor, action.weapon), aim_points(scene, actor, action)[0]
    assert weapon
    bonus = AIM_BONUS * (levels_so_far(actor, weapon.id, target) + 1)
    line = Line((scene.grid.centre(actor.hex), scene.grid.centre(target.hex)), dashed=True, tone="info")
    plan = replace(plan, caption=t("inq.caption.aim", "Aim {bonus:+}%", bonus=bonus), shapes=(line,))
    if lines := nerve_lines(threat_to_aim(scene, actor, target)[1], action):
        return _with_test(replace(plan, modifiers=lines), total(lines))
    return plan


def way_shapes(scene: Scene, mover: Token, way: Stride) -> tuple[Shape, ...]:
    """Returns the arrow along a planned move, and a marker at each danger."""
    markers = [Marker(scene.grid.centre(at), "warning", tone="warning") for at, _ in dangers(scene, mover, way)]
    tone: Tone = "danger" if way.refusals else "warning" if markers or way.actions > 1 else "safe"
    return (path_line(scene, way.path, tone), *markers) if len(way.path) > 1 else ()


def describe_move(scene: Scene, action: Action, plan: Plan) -> Plan:
    mover = scene.token(action.actor)
    way = stride(scene, mover, action.hexes, action.options.pace, action.level)
    choices = tuple(
        Choice(name, t("inq.pace_yards", "{pace} ({yards} yd)", pace=each.label, yards=allowance_yd(mover, name)))
        for name, each in PACES.items()
    )
    pace = PACES[way.pace].label
    controls = [Control("pace", t("inq.control.pace", "Pace"), "choice", way.pace, choices)]
    if foes := left_behind(scene, mover, way):
        label = t("inq.control.break_off", "Test to break off")
        controls.append(Control("break_off", label, "switch", action.options.break_off))
        plan = _with_test(plan, total(break_off_modifiers(mover, foes))) if action.options.break_off else plan
    return replace(
        plan,
        caption=t("move.caption.fall", "Falls {yards} yd", yards=round(way.fall_yd, 1))
        if way.fall_yd
        else t(
            "inq.caption.move",
            "{pace} · {yards} yd · {n} {n:action|actions}",
            pace=pace,
            yards=way.cost_yd,
            n=way.actions,
        ),
        controls=tuple(controls),
        shapes=way_shapes(scene, mover, way),
    )


def describe_overwatch(scene: Scene, action: Action, plan: Plan) -> Plan:
    actor, hexes = scene.token(action.actor), watched_area(action)
    return replace(
        plan,
        caption=t("inq.caption.overwatch", "Overwatch · {yards} yd", yards=distance(actor.hex, hexes[0])),
        notes=(t("inq.note.overwatch", "One snap shot at an enemy who enters, until this figure's next turn."),),
        shapes=(watch_shape(hexes, actor),),
    )


def describe_extinguish(scene: Scene, action: Action, plan: Plan) -> Plan:
    victim, fire = fire_fought(scene, action)
    assert fire
    control = _location_control(fire.location, (each.location for each in sheet_of(victim).fires))
    return _with_test(replace(plan, controls=(control,)), BEATEN_OUT)


def describe_treat(scene: Scene, action: Action, plan: Plan) -> Plan:
    sheet = sheet_of(scene.token(action.actor))
    note = t("inq.note.treat", "A location heals one level, to at most two below its worst.")
    return _with_test(
        replace(plan, controls=(_location_control(location_to_heal(sheet, action)),), notes=(note,)), sheet.t
    )


def describe_damage(scene: Scene, action: Action, plan: Plan) -> Plan:
    options = action.options
    controls = (
        Control("amount", t("inq.control.damage", "Damage"), "number", options.amount, low=0),
        _location_control(struck_location(action)),
        Control("ignore_armour", t("inq.control.ignore_armour", "Ignore armour"), "switch", options.ignore_armour),
    )
    return replace(plan, controls=controls)


def describe_heal(scene: Scene, action: Action, plan: Plan) -> Plan:
    options = action.options
    controls = (
        Control("amount", t("inq.control.healed", "Off the injury total"), "number", options.amount, low=0),
        _location_control(location_to_heal(sheet_of(scene.token(action.actor)), action)),
        Control("levels", t("inq.control.levels", "Levels healed"), "number", options.levels, low=0, high=5),
    )
    return replace(plan, controls=controls)


def _score_control(key: str, label: Text, token: Token, chosen: str | int) -> Control:
    choices = [
        Choice(score.key, t("inq.score", "{score} {level}", score=score.label, level=score.level))
        for score in scores_of(token)
    ]
    if all(choice.value != chosen for choice in choices):
        choices.append(Choice(chosen, verbatim(chosen)))
    return Control(key, label, "choice", chosen, tuple(choices))


def describe_force_door(scene: Scene, action: Action, plan: Plan) -> Plan:
    lines = forcing_lines(scene, action)
    return _with_test(replace(plan, modifiers=lines), total(lines))


def describe_test(scene: Scene, action: Action, plan: Plan) -> Plan:
    options, lines = action.options, own_modifiers(scene, action)
    own = _score_control("against", t("inq.control.against", "Test"), scene.token(action.actor), options.against)
    plan = _with_test(replace(plan, modifiers=lines, controls=(own,)), total(lines))
    if (rival := rival_of(scene, action)) is None:
        return plan
    other, base = rival
    chosen = options.against if options.versus is None else options.versus
    chance = chance_to_win(total(lines), base.value)
    return replace(
        plan,
        controls=(own, _score_control("versus", t("inq.control.versus", "Against"), other, chosen)),
        odds=Odds(chance, chance, assumes=t("inq.odds.contest", "The chance to have the better margin."), contest=True),
    )
