"""Guided, homing and semi-active weapons, from launch to arrival."""

import dataclasses
import math

from tacmap.geometry.hexes import FARTHEST, Point, Point3D, distance, facing_towards
from tacmap.rules.api.action import Action
from tacmap.rules.api.shapes import Line
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.weapons import unnumbered
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.blasts import resolve_burst
from tacmap.rules.gurps.area.bursts import Burst
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.area.impact import MOST_BURSTS
from tacmap.rules.gurps.combat.target import Target, cover_target, figure_target, hex_target
from tacmap.rules.gurps.model.effects import Missile
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import Aim, Designation
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import Wielded, wield
from tacmap.rules.gurps.ranged.flight import first_impacts, stop_at, stopped_note
from tacmap.rules.gurps.ranged.resolve import announce, begin_attack, fire, give_away, past_cover, spend_ammunition
from tacmap.rules.gurps.ranged.setup import Attack
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import LEAST_SKILL, SHOCK, itemised_score, roll_against
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

_LOST_BEAM = t("gurps.lost.beam", "no steady beam marks the target")
_CHEST_YD = 1.3
_CLIMB_YD = 0.6
DESIGNATE = t("gurps.designate", "Designate")


def speed_yd(wielded: Wielded) -> float:
    """A missile's speed in yards a second: its 1/2D, or else its Max."""
    return wielded.range.half or wielded.range.most


def turns_to_target(shot: Shot) -> int:
    """The turns that a missile takes to arrive, counting the turn of firing."""
    return max(1, math.ceil(shot.range_yd / max(1, speed_yd(shot.wielded))))


def as_launched(shot: Shot) -> Shot:
    """The shot with a free Aim if it is a guided weapon that flies for over a second, being aimed as it goes."""
    if shot.wielded.weapon.guidance != "guided" or shot.aim or turns_to_target(shot) == 1:
        return shot
    aim = Aim(
        shot.wielded.id,
        shot.target.at,
        shot.target.token.id if shot.target.token else None,
        level=shot.target.position.level,
    )
    return dataclasses.replace(shot, attack=dataclasses.replace(shot.attack, aim=aim))


def figure_to_designate(weapon: Weapon, target: Target) -> Token | None:
    """The figure that must be designated. A place stays marked by the lock-on."""
    return target.token if weapon.guidance == "semi_active" else None


def _designators(scene: Scene, owner: Token, target: Token) -> list[Token]:
    beams = ((each, state_of(each).designating) for each in scene.tokens if each.side == owner.side)
    return [each for each, beam in beams if beam and beam.target == target.id and Perception(scene).sees(each, target)]


def _marked(scene: Scene, owner: Token, target: Token) -> bool:
    return any((beam := state_of(each).designating) and beam.steady for each in _designators(scene, owner, target))


def launch(resolution: Resolution, shot: Shot) -> None:
    """Fires a guided or homing weapon: attacks now if it arrives this turn, or else puts missiles in flight."""
    shooter, wielded, target, action = shot.shooter, shot.wielded, shot.target, shot.attack.action
    arrives, beam = turns_to_target(shot) == 1, state_of(shooter).designating
    announce(resolution, shot)
    begin_attack(
        resolution, shot.attack, past_cover(shot), "ready" if wielded.homes else None if arrives else "concentrate"
    )
    if victim := figure_to_designate(wielded.weapon, target):
        resolution.put(with_state(resolution.token(shooter.id), designating=beam))
        if not _designators(resolution.scene, shooter, victim):
            hold_beam(resolution, shooter.id, victim)
    if arrives and (victim is None or _marked(resolution.scene, shooter, victim)):
        if fire(resolution, shot) is not None:
            give_away(resolution, shot.attack)
        return
    spend_ammunition(resolution, shot.attack, shot.shots)
    give_away(resolution, shot.attack)
    start = resolution.scene.grid.centre(shooter.hex)
    missile = Missile(
        shooter.id,
        wielded.weapon,
        target.token.id if target.token else None,
        start,
        shot.attack.options,
        shot.aim,
        action.off,
        action.modifiers,
        place=None if target.token else target.at,
        cover=target.cover.id if target.cover else None,
        range_yd=action.range_yd if action.range_yd is None else max(0, action.range_yd),
        extra_yd=shot.range_yd - _map_yd(resolution.scene, start, target),
        level=target.position.level,
        height=shot.source[2],
    )
    for _ in range(min(shot.shots, MOST_BURSTS)):
        resolution.add_effect(missile)
        if arrives:
            lose_missile(resolution, missile, _LOST_BEAM)
        else:
            fly_on(resolution, missile, target, clear=not shot.stop)


def wielded_missile(missile: Missile) -> Wielded:
    return wield(
        replace(unnumbered(missile.weapon), fault=None, ready=True, loaded=None, quantity=None),
        10,
        missile.options.points,
    )


def goal_of(scene: Scene, missile: Missile) -> Target | None:
    """A missile's target, or None if the figure that it was after has gone."""
    if missile.place is None:
        target = scene.find(missile.target)
        return figure_target(scene, target) if target and target.id != missile.owner else None
    cover = scene.find_cover(missile.cover)
    return (
        cover_target(scene, scene.token(missile.owner), cover)
        if cover
        else hex_target(scene, missile.place, missile.level)
    )


def _map_yd(scene: Scene, at: Point, goal: Target) -> int:
    return max(0, distance(scene.grid.hex_at(at), goal.at) - (goal.token.radius if goal.token else 0))


def yards_to_go(scene: Scene, missile: Missile, goal: Target) -> int:
    return max(0, _map_yd(scene, missile.at, goal) + missile.extra_yd)


def yards_this_turn(missile: Missile) -> float:
    return min(speed_yd(wielded_missile(missile)), wielded_missile(missile).range.most - missile.flown_yd)


def lose_missile(resolution: Resolution, missile: Missile, why: Text) -> None:
    resolution.swap_effect(missile, None)
    text = t("gurps.missile_lost", "{weapon} is lost: {why}.", weapon=missile.weapon.name, why=why)
    resolution.log_gm(text, "result", t("gurps.missile_crashes", "A missile goes astray."))


def fly_on(resolution: Resolution, missile: Missile, goal: Target, clear: bool = False) -> None:
    """Moves a missile one second nearer without arriving, unless its range runs out or it strikes a wall.

    `clear` says that the whole way to the goal is known to be open.
    """
    leg_yd, left_yd = yards_this_turn(missile), yards_to_go(resolution.scene, missile, goal)
    if missile.flown_yd + leg_yd >= wielded_missile(missile).range.most:
        lose_missile(resolution, missile, t("gurps.lost.range", "it has flown its whole range"))
        return
    (x0, y0), (x1, y1) = missile.at, goal.point
    share = min(1, leg_yd / max(1, left_yd + (goal.token.radius if goal.token else 0)))
    at = (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share)
    start = (x0, y0, goal.floor + _CHEST_YD if missile.height is None else missile.height)
    end = Target(goal.position, at, start[2] + (goal.floor + _CHEST_YD - start[2]) * share)
    if (height := end.floor if clear else _leg(resolution, missile, start, end, 0, _CLIMB_YD)) is None:
        return
    left_yd, flown_yd = max(0, round(left_yd - leg_yd)), min(1e9, missile.flown_yd + leg_yd)
    extra_yd = left_yd - _map_yd(resolution.scene, at, goal)
    resolution.swap_effect(
        missile, replace(missile, at=at, flown_yd=flown_yd, extra_yd=extra_yd, steered=True, height=height)
    )
    betrays = (missile.owner, *([goal.token.id] if goal.token else []))
    resolution.draw(Line((missile.at, at), tracer=True, tone="fire", public=True, betrays=betrays))
    text = t(
        "gurps.missile_flies",
        "{weapon} flies on, {yards} yd from {whom}.",
        weapon=missile.weapon.name,
        yards=left_yd,
        whom=goal.name,
    )
    resolution.log_gm(text, "result", t("gurps.missile_in_flight", "A missile is in flight."))


def _leg(resolution: Resolution, missile: Missile, start: Point3D, end: Target, *heights: float) -> float | None:
    """The first of some heights above `end` that a missile can fly to. It rides over hills.

    If cover or a floor bars them all, it bursts there and None is returned.
    """
    scene, wielded = resolution.scene, wielded_missile(missile)
    impacts = first_impacts(scene, wielded, start, end, heights)
    for height, impact in zip(heights, impacts, strict=True):
        if impact is None or (impact.cover is None and impact.floor is None):
            return end.floor + height
    stop = stop_at(scene, start, next(filter(None, impacts)))
    resolution.swap_effect(missile, None)
    resolution.log_gm(stopped_note(scene, stop), "result", t("gurps.missile_crashes", "A missile goes astray."))
    if wielded.scatters and not wielded.weapon.cone:
        footprint = Footprint(scene.terrain, wielded, stop.position, None, stop.altitude)
        resolve_burst(resolution, Burst(footprint, scene.find(missile.owner)))
    return None


def missiles_of(scene: Scene, owner: int, *guidances: str) -> list[Missile]:
    return [each for each in scene.effects_of(Missile) if each.owner == owner and each.weapon.guidance in guidances]


def fly_homing_missiles(resolution: Resolution, owner_id: int) -> None:
    """Moves or resolves a figure's homing missiles as its turn begins, and marks its guided ones as unsteered."""
    for missile in missiles_of(resolution.scene, owner_id, "guided"):
        resolution.swap_effect(missile, replace(missile, steered=False))
    for missile in missiles_of(resolution.scene, owner_id, "homing", "semi_active"):
        owner, goal = resolution.token(owner_id), goal_of(resolution.scene, missile)
        if goal is None:
            lose_missile(resolution, missile, t("gurps.lost.target", "its target is gone"))
        elif (target := figure_to_designate(missile.weapon, goal)) and not _marked(resolution.scene, owner, target):
            lose_missile(resolution, missile, _LOST_BEAM)
        elif yards_to_go(resolution.scene, missile, goal) > yards_this_turn(missile):
            fly_on(resolution, missile, goal)
        else:
            _strike_home(resolution, missile, owner, goal)


def _strike_home(resolution: Resolution, missile: Missile, owner: Token, goal: Target) -> None:
    q, r = resolution.scene.grid.hex_at(missile.at)
    at = (max(-FARTHEST, min(q, FARTHEST)), max(-FARTHEST, min(r, FARTHEST)))
    feet = (goal.floor + _CHEST_YD if missile.height is None else missile.height) - _CHEST_YD
    under = Position(at, resolution.scene.terrain.level_under(at, feet + _CHEST_YD))
    seeker = replace(
        owner,
        hex=at,
        facing=facing_towards(at, goal.at),
        posture="standing",
        level=under.level,
        altitude=max(0.0, feet - resolution.scene.elevation(under)),
        conditions=(),
        vehicle=None,
    )
    action = Action(owner.id, "shoot", missile.options, off=missile.off, modifiers=missile.modifiers)
    shot = Shot(
        Attack(resolution.scene, action, seeker, wielded_missile(missile), aim=missile.aim), goal
    ).at_the_torso()
    if shot.out_of_sight or shot.need < LEAST_SKILL:
        lose_missile(resolution, missile, t("gurps.lost.sight", "the target is out of sight"))
        return
    # The attack is worked out from the middle of the missile's hex, which may be across a wall from it.
    middle = Target(under, resolution.scene.grid.centre(at), feet)
    if _leg(resolution, missile, (*missile.at, feet + _CHEST_YD), middle, _CHEST_YD) is None:
        return
    resolution.swap_effect(missile, None)
    resolution.log_public(t("gurps.missile_arrives", "A missile closes on {whom}.", whom=goal.public_name), "heading")
    fire(resolution, shot)


def lose_unsteered_missiles(resolution: Resolution, owner_id: int) -> None:
    """Removes the guided missiles that a figure did not steer, as its turn ends."""
    for missile in missiles_of(resolution.scene, owner_id, "guided"):
        if not missile.steered:
            lose_missile(resolution, missile, t("gurps.lost.unsteered", "nobody steered it"))


def hold_beam(resolution: Resolution, actor_id: int, target: Token) -> None:
    """Rolls Forward Observer to designate a figure. One roll lasts while the beam stays on the same target."""
    actor = resolution.token(actor_id)
    sheet = sheet_of(actor)
    if sheet.state.designating and sheet.state.designating.target == target.id:
        return
    launchers = [weapon.skill for weapon in sheet.weapons if weapon.guidance == "semi_active"]
    skill = max(launchers, default=sheet.dx - 5) if sheet.forward_observer is None else sheet.forward_observer
    lines = itemised_score(skill, t("gurps.forward_observer", "Forward Observer"), (-sheet.shock, SHOCK))
    steady = roll_against(resolution, "designate", DESIGNATE, actor, lines).success
    resolution.put(with_state(actor, designating=Designation(target.id, steady)))
