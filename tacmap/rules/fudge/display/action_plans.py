"""What the panel and the map show of the actions that are not attacks."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan
from tacmap.rules.api.shapes import Line, Tone
from tacmap.rules.common.walking import path_line
from tacmap.rules.common.weapons import weapon_with_id
from tacmap.rules.fudge.actions.aim import aim_so_far
from tacmap.rules.fudge.actions.gm import MOST_DAMAGE
from tacmap.rules.fudge.actions.move import cost_yd, must_run, route_of, yards_left
from tacmap.rules.fudge.actions.overwatch import threats, watch_from
from tacmap.rules.fudge.display.attack_plan import firing_controls
from tacmap.rules.fudge.display.overlays import watched_shape
from tacmap.rules.fudge.display.range_rings import rings
from tacmap.rules.fudge.harm.formula import LEVELS, box_for, free_boxes
from tacmap.rules.fudge.model.options import WIDEST_WATCH_YD
from tacmap.rules.fudge.model.sheet import WOUNDS, sheet_of, weapon_id_for
from tacmap.rules.fudge.ranged.setup import range_to
from tacmap.scene import Scene
from tacmap.schema import Choice, Control, replace
from tacmap.text import t


def describe_aim(scene: Scene, action: Action, plan: Plan) -> Plan:
    actor, target = scene.token(action.actor), scene.token(action.targets[0])
    weapon = weapon_with_id(sheet_of(actor).weapons, weapon_id_for(scene, action))
    line = Line((scene.grid.centre(actor.hex), scene.grid.centre(target.hex)), dashed=True, arrow=True)
    shapes = (*rings(scene, actor, weapon, weapon.band_at(range_to(scene, actor, target))), line)
    return replace(plan, caption=aim_so_far(scene, actor, weapon.id, target), shapes=shapes)


def describe_move(scene: Scene, action: Action, plan: Plan) -> Plan:
    mover = scene.token(action.actor)
    way, left = route_of(scene, action), yards_left(mover)
    watches, runs = threats(scene, mover, way.positions[1:]), must_run(mover, way)
    if way.fall_yd:
        caption = t("move.caption.fall", "Falls {yards} yd", yards=round(way.fall_yd, 1))
    elif runs:
        caption = t("fudge.caption.run", "Run {cost} of {left} yd · shots are wild", cost=cost_yd(way), left=left)
    else:
        caption = t("fudge.caption.walk", "Move {cost} of {left} yd", cost=cost_yd(way), left=left)
    tone: Tone = "danger" if plan.refusals or watches else "warning" if runs else "safe"
    shapes = (*(watched_shape(scene, watch) for watch in watches), path_line(scene, way.hexes, tone))
    return replace(plan, caption=caption, shapes=shapes)


def describe_watch(scene: Scene, action: Action, plan: Plan) -> Plan:
    actor, watch = scene.token(action.actor), watch_from(scene, action)
    weapon, label = weapon_with_id(sheet_of(actor).weapons, watch.weapon), t("fudge.control.radius", "Radius, yd")
    radius = Control("radius", label, "number", action.options.radius, low=0, high=WIDEST_WATCH_YD)
    note = t("fudge.note.watch", "Until this figure's next turn, it may fire on an enemy who shows himself here.")
    return replace(
        plan,
        caption=t("fudge.caption.watch", "Opportunity fire · {n} {n:hex|hexes}", n=len(watch.hexes)),
        controls=(radius, *firing_controls(scene, weapon, action.options)),
        notes=(note,),
        shapes=(*rings(scene, actor, weapon), watched_shape(scene, watch)),
    )


def describe_wound(scene: Scene, action: Action, plan: Plan) -> Plan:
    damage, label = action.options.damage, t("fudge.control.damage", "Damage after armour")
    if (box := box_for(free_boxes(scene, scene.token(action.actor)), damage)) is None:
        note = t("fudge.note.no_box", "This marks no box.")
    else:
        note = t("fudge.note.box", "This marks {wound}.", wound=LEVELS[box])
    return replace(plan, controls=(Control("damage", label, "number", damage, low=0, high=MOST_DAMAGE),), notes=(note,))


def describe_heal(scene: Scene, action: Action, plan: Plan) -> Plan:
    wounds, chosen = sheet_of(scene.token(action.actor)).wounds, action.options.wound
    listed = (Choice(word, label) for word, label in WOUNDS.items() if word in (*wounds, chosen))
    choices = (Choice(None, t("fudge.all_wounds", "Every wound")), *listed)
    return replace(plan, controls=(Control("wound", t("fudge.heal", "Heal"), "choice", chosen, choices),))
