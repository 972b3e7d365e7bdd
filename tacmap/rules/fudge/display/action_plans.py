"""What the panel and the map show of the actions that are not attacks."""

from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.api.shapes import Line, Tone
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.walking import path_line, route
from tacmap.rules.fudge.actions.aim import aim_so_far
from tacmap.rules.fudge.actions.move import yards_left
from tacmap.rules.fudge.actions.overwatch import threats, warnings_of, watch_from
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.combat.sight import sighting
from tacmap.rules.fudge.display.attack_plan import firing_controls, plan_attack
from tacmap.rules.fudge.display.overlays import watched_shape
from tacmap.rules.fudge.display.range_rings import rings
from tacmap.rules.fudge.model.options import WIDEST_WATCH_YD
from tacmap.rules.fudge.model.sheet import sheet_of, weapon_id_for
from tacmap.rules.fudge.ranged.modifiers import PITCH_DARK
from tacmap.scene import Scene
from tacmap.schema import Control, replace
from tacmap.text import t


def plan_aim(scene: Scene, action: Action) -> Plan:
    actor, weapon_id = scene.token(action.actor), weapon_id_for(scene, action)
    title = t("fudge.title.aim", "{who} aims", who=actor.ref)
    if (weapon := sheet_of(actor).weapon(weapon_id)) is None:
        return Plan(title, (refusals.unarmed(actor),))
    if len(action.targets) != 1 or actor.id in action.targets:
        return Plan(title, (refusals.no_target(),))
    target = scene.token(action.targets[0])
    band, stops = weapon.band_at(range_between(actor, target)), list(refusals.unable_to_fire(actor, weapon))
    if band is None:
        stops.append(refusals.too_far(weapon))
    if sighting(scene, actor, target, action.exposure).concealed or scene.map.darkness >= PITCH_DARK:
        stops.append(Refusal(t("fudge.refuse.unseen", "{who} cannot see the target.", who=actor.ref)))
    if actor.has("evading"):
        stops.append(Refusal(t("fudge.refuse.evading", "{who} cannot aim while evading.", who=actor.ref)))
    return Plan(
        title,
        tuple(stops),
        waits=bool(stops or refusals.busy(actor)),
        caption=aim_so_far(actor, weapon_id, target),
        warnings=refusals.busy(actor),
        shapes=(
            *rings(scene, actor, weapon, band),
            Line((scene.grid.centre(actor.hex), scene.grid.centre(target.hex)), dashed=True, arrow=True),
        ),
    )


def plan_move(scene: Scene, action: Action) -> Plan:
    mover = scene.token(action.actor)
    sheet, way, left = sheet_of(mover), route(scene, mover, action.hexes), yards_left(mover)
    cost = len(way.climbs) + sum(way.climbs)
    stops = [*way.refusals, *refusals.rooted(mover)]
    if cost > left:
        stops.append(
            Refusal(
                t("fudge.refuse.move", "That takes {cost} yd of movement, and {left} yd is left.", cost=cost, left=left)
            )
        )
    watches, warnings = threats(scene, mover, way.hexes[1:]), []
    runs = sheet.round.moved_yd + cost > sheet.walk
    if runs:
        caption = t("fudge.caption.run", "Run {cost} of {left} yd · shots are wild", cost=cost, left=left)
    else:
        caption = t("fudge.caption.walk", "Move {cost} of {left} yd", cost=cost, left=left)
    if runs and not sheet.running and sheet.round.targets:
        warnings.append(t("fudge.warn.run", "Running would have made this round's shots wild."))
    tone: Tone = "danger" if stops or watches else "warning" if runs else "safe"
    return Plan(
        t("fudge.title.move", "{who} moves", who=mover.ref),
        tuple(stops),
        waits=bool(stops or watches),
        caption=caption,
        warnings=(*warnings, *warnings_of(scene, watches)),
        shapes=(*(watched_shape(scene, watch) for watch in watches), path_line(scene, way.hexes, tone)),
    )


def plan_watch(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    title = t("fudge.title.watch", "{who} covers an area", who=actor.ref)
    if (weapon := sheet_of(actor).weapon(weapon_id_for(scene, action))) is None:
        return Plan(title, (refusals.unarmed(actor),))
    if not action.hexes:
        return Plan(title, (Refusal(t("fudge.refuse.no_area", "Choose the hexes to cover."), final=True),))
    watch, stops = watch_from(scene, action), list(refusals.unable_to_fire(actor, weapon))
    if all(distance(actor.hex, at) - actor.radius > weapon.bands[-1] for at in watch.hexes):
        stops.append(refusals.too_far(weapon))
    radius = Control(
        "radius", t("fudge.control.radius", "Radius, yd"), "number", action.options.radius, low=0, high=WIDEST_WATCH_YD
    )
    return Plan(
        title,
        tuple(stops),
        caption=t("fudge.caption.watch", "Opportunity fire · {n} {n:hex|hexes}", n=len(watch.hexes)),
        controls=(radius, *firing_controls(scene, weapon, action.options)),
        warnings=refusals.busy(actor),
        notes=(
            t("fudge.note.watch", "Until this figure's next turn, it may fire on an enemy who shows himself here."),
        ),
        shapes=(*rings(scene, actor, weapon), watched_shape(scene, watch)),
    )


def plan_shot(scene: Scene, action: Action) -> Plan:
    plan, actor = plan_attack(scene, action), scene.token(action.actor)
    watches = threats(scene, actor, [actor.hex]) if action.options.pop_up else []
    return replace(plan, warnings=(*plan.warnings, *warnings_of(scene, watches)))
