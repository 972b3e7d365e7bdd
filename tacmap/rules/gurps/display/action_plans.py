"""What the panel and the map show of the actions that are not attacks."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import DiagramLocation, Plan
from tacmap.rules.api.shapes import Marker
from tacmap.rules.common.walking import path_line, route
from tacmap.rules.gurps.actions.aim import aimed_shot, only_designates
from tacmap.rules.gurps.actions.gm import typed_harm
from tacmap.rules.gurps.actions.moving.move import hazards_on
from tacmap.rules.gurps.actions.overwatch import CHECK_TARGET, shots_to_fire, watch_of
from tacmap.rules.gurps.combat.movement import allowance, path_steps
from tacmap.rules.gurps.combat.target import hex_target
from tacmap.rules.gurps.display.attack_plan import line_of_fire
from tacmap.rules.gurps.display.body_parts import diagram_parts
from tacmap.rules.gurps.display.controls import shots_control, switch
from tacmap.rules.gurps.display.overlays import earshot, watched_shape
from tacmap.rules.gurps.harm.collisions import falling_dice
from tacmap.rules.gurps.model.body import locations_of
from tacmap.rules.gurps.model.in_hand import wielded_weapon
from tacmap.rules.gurps.model.options import RANDOM
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Scene
from tacmap.schema import Control, replace
from tacmap.text import t


def describe_wait(scene: Scene, action: Action, plan: Plan) -> Plan:
    attack, watch = watch_of(scene, action)
    sample = Shot(attack, hex_target(scene, watch.hexes[0], watch.level), shots_to_fire(attack))
    return replace(
        plan,
        modifiers=sample.lines,
        need=t("gurps.need.wait", "Wait; roll ≤ {need} later", need=sample.need),
        controls=(
            *shots_control(attack, sample.shots),
            switch("check_target", CHECK_TARGET, attack.options.check_target, folded=False),
        ),
        notes=(
            t(
                "gurps.note.wait",
                "Unless the watcher checks first, he fires at the first figure to enter, friend or foe.",
            ),
        ),
        shapes=(watched_shape(attack.shooter, watch),),
    )


def describe_aim(scene: Scene, action: Action, plan: Plan) -> Plan:
    shot = aimed_shot(scene, action)
    return plan if only_designates(shot) else replace(plan, shapes=(next(line_of_fire(shot)),))


def describe_listen(scene: Scene, action: Action, plan: Plan) -> Plan:
    shooter = scene.token(action.actor)
    return replace(plan, shapes=tuple(earshot(scene, shooter, wielded_weapon(shooter, action.weapon))))


def describe_move(scene: Scene, action: Action, plan: Plan) -> Plan:
    mover = scene.token(action.actor)
    way, left = route(scene, mover, action.hexes, action.level), allowance(mover)
    if not (path := path_steps(scene, mover, way)):
        return plan
    caption = t("gurps.caption.move", "{cost} of {left} MP", cost=path[-1].spent, left=max(0, left.points))
    if len(path) <= left.step_yd:
        caption = t("gurps.caption.step", "Step")
    if way.fall_yd:
        dice = str(falling_dice(mover, way.fall_yd))
        caption = t("gurps.caption.fall", "Falls {yards} yd: {dice} cr", yards=round(way.fall_yd, 1), dice=dice)
    line = path_line(scene, way.hexes, "danger" if plan.refusals else "warning" if plan.warnings else "safe")
    marks = (Marker(scene.grid.centre(at), "warning", tone="danger") for at, _ in hazards_on(scene, mover, path))
    return replace(plan, caption=caption, shapes=(line, *marks))


def _damage_control(action: Action) -> Control:
    return Control("damage", t("gurps.damage", "Damage"), "text", action.options.damage)


def describe_cut(scene: Scene, action: Action, plan: Plan) -> Plan:
    note = t("gurps.note.cut", "The blade hits by itself. Rope has DR 1 and 2 HP; a net is diffuse.")
    return replace(plan, controls=(_damage_control(action),), notes=(note,))


def describe_harm(scene: Scene, action: Action, plan: Plan) -> Plan:
    token, options = scene.token(action.actor), action.options
    _, chosen = typed_harm(token, action)
    parts = diagram_parts(locations_of(sheet_of(token)))
    diagram = tuple(
        DiagramLocation(
            each.key, each.label, parts[each.key], "exposed", None, replace(options, location=each.key), each == chosen
        )
        for each in locations_of(sheet_of(token))
    )
    label = t("gurps.random_location", "Random location")
    diagram += (DiagramLocation(RANDOM, label, (), "exposed", None, replace(options, location=RANDOM), chosen is None),)
    note = t("gurps.note.harm", "Type dice or a total, with the type: 2d+1 cut, 7(2) imp. DR applies.")
    return replace(plan, controls=(_damage_control(action),), locations=diagram, notes=(note,))


def describe_heal(scene: Scene, action: Action, plan: Plan) -> Plan:
    amount = Control("amount", t("gurps.hp", "HP"), "number", action.options.amount, low=0, high=1_000_000)
    return replace(
        plan,
        controls=(amount,),
        notes=(t("gurps.note.heal_fully", "At full HP, crippling, a knockout and death are undone."),),
    )
