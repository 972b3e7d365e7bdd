"""Guided, homing and semi-active weapons, from launch to arrival."""

import dataclasses
import math

from tacmap.geometry.hexes import FARTHEST, Point, distance, facing_towards
from tacmap.rules.action import Action
from tacmap.rules.gurps import firing
from tacmap.rules.gurps.acting import options_of, simple_plan, take_maneuver
from tacmap.rules.gurps.aiming import designate, hold_beam, plan_designate
from tacmap.rules.gurps.area_panel import with_area
from tacmap.rules.gurps.arms import Arm, armed_with
from tacmap.rules.gurps.attack import Attack, attack_of
from tacmap.rules.gurps.effects import Missile
from tacmap.rules.gurps.landing import MOST_BURSTS
from tacmap.rules.gurps.marks import Mark, in_sight, on_cover, on_figure, on_hex
from tacmap.rules.gurps.options import Options
from tacmap.rules.gurps.panel import shot_plan
from tacmap.rules.gurps.sheet import state_of, with_state
from tacmap.rules.gurps.shot import Shot
from tacmap.rules.gurps.state import Aim
from tacmap.rules.gurps.success import LEAST_SKILL
from tacmap.rules.gurps.view import sees
from tacmap.rules.gurps.weapon import Weapon
from tacmap.rules.plan import Plan, Refusal
from tacmap.rules.shapes import Line
from tacmap.rules.table import Refused, Table
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

GUIDE = t("gurps.guide", "Guide missile")
_LOST_BEAM = t("gurps.lost.beam", "no steady beam marks the target")


def speed_yd(arm: Arm) -> float:
    return arm.range.half or arm.range.most


def turns_to_target(shot: Shot) -> int:
    """Counting the turn of firing."""
    return max(1, math.ceil(shot.range_yd / max(1, speed_yd(shot.arm))))


def as_launched(shot: Shot) -> Shot:
    """A guided weapon that flies for more than a second is aimed as it goes."""
    if shot.arm.weapon.guidance != "guided" or shot.aim or turns_to_target(shot) == 1:
        return shot
    aim = Aim(shot.arm.index, shot.mark.at, shot.mark.token.id if shot.mark.token else None)
    return dataclasses.replace(shot, attack=dataclasses.replace(shot.attack, aim=aim))


def with_flight(plan: Plan, shot: Shot) -> Plan:
    refusals = [
        Refusal(t("gurps.lock_first", "{weapon} must lock on first: Aim at the target.", weapon=shot.arm.weapon.name))
    ]
    notes = [
        t(
            "gurps.note.flight",
            "It arrives on turn {turns}, counting this one; the roll waits until then.",
            turns=turns_to_target(shot),
        )
    ]
    notes *= turns_to_target(shot) > 1
    if _needs_beam(shot.arm.weapon, shot.mark):
        notes.append(t("gurps.note.beam", "Someone must designate the target until it hits."))
    if turns_to_target(shot) > 1:
        plan = replace(plan, need=t("gurps.need.launch", "Launch; roll ≤ {need} later", need=shot.need))
    return replace(
        plan, refusals=(*plan.refusals, *refusals * (shot.arm.homes and not shot.aim)), notes=(*plan.notes, *notes)
    )


def _needs_beam(weapon: Weapon, mark: Mark) -> Token | None:
    """The figure that must be designated. A place stays marked by the lock-on."""
    return mark.token if weapon.guidance == "semi_active" else None


def _designators(scene: Scene, owner: Token, target: Token) -> list[Token]:
    beams = ((each, state_of(each).designating) for each in scene.tokens if each.side == owner.side)
    return [each for each, beam in beams if beam and beam.target == target.id and sees(scene, each, target)]


def _marked(scene: Scene, owner: Token, target: Token) -> bool:
    return any((beam := state_of(each).designating) and beam.steady for each in _designators(scene, owner, target))


def launch(table: Table, shot: Shot) -> None:
    shooter, arm, mark, action = shot.shooter, shot.arm, shot.mark, shot.attack.action
    arrives, beam = turns_to_target(shot) == 1, state_of(shooter).designating
    firing.announce(table, shot)
    firing.take_up(
        table, shot.attack, firing.past_cover(shot), "ready" if arm.homes else None if arrives else "concentrate"
    )
    if target := _needs_beam(arm.weapon, mark):
        table.put(with_state(table.token(shooter.id), designating=beam))
        if not _designators(table.scene, shooter, target):
            hold_beam(table, shooter.id, target)
    if arrives and (target is None or _marked(table.scene, shooter, target)):
        firing.fire(table, shot)
        return
    firing.spend(table, shot.attack, shot.shots)
    start = table.scene.grid.centre(shooter.hex)
    missile = Missile(
        shooter.id,
        arm.weapon,
        mark.token.id if mark.token else None,
        start,
        shot.attack.options,
        shot.aim,
        action.off,
        action.modifiers,
        place=None if mark.token else mark.at,
        cover=mark.cover.id if mark.cover else None,
        range_yd=action.range_yd if action.range_yd is None else max(0, action.range_yd),
        extra_yd=shot.range_yd - _map_yd(table.scene, start, mark),
    )
    for _ in range(min(shot.shots, MOST_BURSTS)):
        table.add_effect(missile)
        if arrives:
            _crash(table, missile, _LOST_BEAM)
        else:
            _fly(table, missile, mark)


def _arm(missile: Missile) -> Arm:
    return armed_with(
        replace(missile.weapon, fault=None, ready=True, loaded=None, quantity=None), None, 10, missile.options.points
    )


def goal_of(scene: Scene, missile: Missile) -> Mark | None:
    """None if the figure that it was after has gone."""
    if missile.place is None:
        target = scene.find(missile.target)
        return on_figure(scene, target) if target and target.id != missile.owner else None
    cover = scene.find_cover(missile.cover)
    return on_cover(scene, scene.token(missile.owner), cover) if cover else on_hex(scene, missile.place)


def _map_yd(scene: Scene, at: Point, goal: Mark) -> int:
    return max(0, distance(scene.grid.hex_at(at), goal.at) - (goal.token.radius if goal.token else 0))


def yards_to_go(scene: Scene, missile: Missile, goal: Mark) -> int:
    return max(0, _map_yd(scene, missile.at, goal) + missile.extra_yd)


def _leg_yd(missile: Missile) -> float:
    return min(speed_yd(_arm(missile)), _arm(missile).range.most - missile.flown_yd)


def _crash(table: Table, missile: Missile, why: Text) -> None:
    table.swap_effect(missile, None)
    text = t("gurps.missile_lost", "{weapon} is lost: {why}.", weapon=missile.weapon.name, why=why)
    table.say(text, "result", t("gurps.missile_crashes", "A missile goes astray."))


def _fly(table: Table, missile: Missile, goal: Mark) -> None:
    """One second nearer, without arriving."""
    leg_yd, left_yd = _leg_yd(missile), yards_to_go(table.scene, missile, goal)
    if missile.flown_yd + leg_yd >= _arm(missile).range.most:
        _crash(table, missile, t("gurps.lost.range", "it has flown its whole range"))
        return
    (x0, y0), (x1, y1) = missile.at, goal.point
    share = min(1, leg_yd / max(1, left_yd + (goal.token.radius if goal.token else 0)))
    at = (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share)
    left_yd, flown_yd = max(0, round(left_yd - leg_yd)), min(1e9, missile.flown_yd + leg_yd)
    extra_yd = left_yd - _map_yd(table.scene, at, goal)
    table.swap_effect(missile, replace(missile, at=at, flown_yd=flown_yd, extra_yd=extra_yd, steered=True))
    betrays = (missile.owner, *([goal.token.id] if goal.token else []))
    table.draw(Line((missile.at, at), tracer=True, tone="fire", public=True, betrays=betrays))
    text = t(
        "gurps.missile_flies",
        "{weapon} flies on, {yards} yd from {whom}.",
        weapon=missile.weapon.name,
        yards=left_yd,
        whom=goal.name,
    )
    table.say(text, "result", t("gurps.missile_in_flight", "A missile is in flight."))


def _own(scene: Scene, owner: int, *guidances: str) -> list[Missile]:
    return [each for each in scene.effects_of(Missile) if each.owner == owner and each.weapon.guidance in guidances]


def home(table: Table, owner_id: int) -> None:
    """As its launcher's turn begins, a homing missile acts by itself, and a guided one waits to be steered."""
    for missile in _own(table.scene, owner_id, "guided"):
        table.swap_effect(missile, replace(missile, steered=False))
    for missile in _own(table.scene, owner_id, "homing", "semi_active"):
        owner, goal = table.token(owner_id), goal_of(table.scene, missile)
        if goal is None:
            _crash(table, missile, t("gurps.lost.target", "its target is gone"))
        elif (target := _needs_beam(missile.weapon, goal)) and not _marked(table.scene, owner, target):
            _crash(table, missile, _LOST_BEAM)
        elif yards_to_go(table.scene, missile, goal) > _leg_yd(missile):
            _fly(table, missile, goal)
        else:
            _strike_home(table, missile, owner, goal)


def _strike_home(table: Table, missile: Missile, owner: Token, goal: Mark) -> None:
    q, r = table.scene.grid.hex_at(missile.at)
    at = (max(-FARTHEST, min(q, FARTHEST)), max(-FARTHEST, min(r, FARTHEST)))
    seeker = replace(
        owner,
        hex=at,
        facing=facing_towards(at, goal.at),
        posture="standing",
        altitude=max(owner.altitude, goal.token.altitude if goal.token else 0),
        conditions=(),
        inside="",
    )
    action = Action(owner.id, "shoot", missile.options, off=missile.off, modifiers=missile.modifiers)
    shot = Shot(Attack(table.scene, action, seeker, _arm(missile), aim=missile.aim), goal).at_the_torso()
    if shot.out_of_sight or shot.need < LEAST_SKILL:
        _crash(table, missile, t("gurps.lost.sight", "the target is out of sight"))
        return
    table.swap_effect(missile, None)
    table.tell(t("gurps.missile_arrives", "A missile closes on {whom}.", whom=goal.public_name), "heading")
    firing.fire(table, shot)


def abandon(table: Table, owner_id: int) -> None:
    """As a turn ends."""
    for missile in _own(table.scene, owner_id, "guided"):
        if not missile.steered:
            _crash(table, missile, t("gurps.lost.unsteered", "nobody steered it"))


def _steered(scene: Scene, action: Action) -> Missile:
    if not (missiles := _own(scene, action.actor, "guided") or _own(scene, action.actor, "semi_active", "homing")):
        raise Refused(t("gurps.no_missile", "{who} has no missile in flight.", who=scene.token(action.actor).ref))
    return missiles[0]


def _arrival(scene: Scene, action: Action, missile: Missile, goal: Mark) -> Shot | None:
    if yards_to_go(scene, missile, goal) > _leg_yd(missile):
        return None
    options = missile.options if options_of(action) == Options() else options_of(action)
    action = replace(
        action,
        options=options,
        targets=(goal.token.id,) if goal.token else (),
        hexes=() if goal.token else (goal.at,),
        range_yd=missile.range_yd if action.range_yd is None else action.range_yd,
        off=(*action.off, *missile.off),
        modifiers=action.modifiers or missile.modifiers,
    )
    return Shot(dataclasses.replace(attack_of(scene, action, _arm(missile)), aim=missile.aim), goal)


def _in_view(scene: Scene, action: Action, missile: Missile) -> Mark | None:
    goal, firer = goal_of(scene, missile), scene.token(action.actor)
    if goal is None or firer.has("blind"):
        return None
    return goal if (sees(scene, firer, goal.token) if goal.token else in_sight(scene, firer, goal)) else None


def plan_guide(scene: Scene, action: Action) -> Plan:
    missile = _steered(scene, action)
    goal = _in_view(scene, action, missile)
    if goal and (target := _needs_beam(missile.weapon, goal)):
        return plan_designate(scene, replace(action, targets=(target.id,)))
    if goal and missile.weapon.guidance == "guided" and (shot := _arrival(scene, action, missile, goal)):
        return with_area(shot_plan(shot), shot) if shot.arm.scatters else shot_plan(shot)
    return simple_plan(scene.token(action.actor), GUIDE)


def guide(table: Table, action: Action) -> None:
    missile = _steered(table.scene, action)
    goal, guidance = _in_view(table.scene, action, missile), missile.weapon.guidance
    if goal and (target := _needs_beam(missile.weapon, goal)):
        designate(table, replace(action, targets=(target.id,)))
    elif goal and guidance == "guided" and (shot := _arrival(table.scene, action, missile, goal)):
        table.swap_effect(missile, None)
        firing.shoot(table, shot)
    else:
        token = take_maneuver(table, action.actor, "concentrate")
        watches = t("gurps.steers", "{who} watches the missile.", who=token.ref)
        steers = t("gurps.guides", "{who} steers the missile.", who=token.ref)
        table.tell(steers if guidance == "guided" else watches, "heading")
        if guidance == "guided" and goal:
            _fly(table, missile, goal)
        elif guidance == "guided":
            _crash(table, missile, t("gurps.lost.sight", "the target is out of sight"))
