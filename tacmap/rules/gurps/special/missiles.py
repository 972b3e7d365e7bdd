"""Guided, homing and semi-active weapons, from launch to arrival."""

import dataclasses
import math

from tacmap.geometry.hexes import FARTHEST, Point, distance, facing_towards
from tacmap.rules.api.action import Action
from tacmap.rules.api.shapes import Line
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.area.impact import MOST_BURSTS
from tacmap.rules.gurps.combat.sight import sees
from tacmap.rules.gurps.combat.target import Mark, on_cover, on_figure, on_hex
from tacmap.rules.gurps.model.effects import Missile
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import Aim, Designation
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import Arm, armed_with
from tacmap.rules.gurps.ranged.resolve import announce, fire, past_cover, spend, take_up
from tacmap.rules.gurps.ranged.setup import Attack
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import LEAST_SKILL, SHOCK, roll_against, score
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

_LOST_BEAM = t("gurps.lost.beam", "no steady beam marks the target")
DESIGNATE = t("gurps.designate", "Designate")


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


def figure_to_designate(weapon: Weapon, mark: Mark) -> Token | None:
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
    announce(table, shot)
    take_up(table, shot.attack, past_cover(shot), "ready" if arm.homes else None if arrives else "concentrate")
    if target := figure_to_designate(arm.weapon, mark):
        table.put(with_state(table.token(shooter.id), designating=beam))
        if not _designators(table.scene, shooter, target):
            hold_beam(table, shooter.id, target)
    if arrives and (target is None or _marked(table.scene, shooter, target)):
        fire(table, shot)
        return
    spend(table, shot.attack, shot.shots)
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
            lose_missile(table, missile, _LOST_BEAM)
        else:
            fly_on(table, missile, mark)


def wielded_missile(missile: Missile) -> Arm:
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


def yards_this_turn(missile: Missile) -> float:
    return min(speed_yd(wielded_missile(missile)), wielded_missile(missile).range.most - missile.flown_yd)


def lose_missile(table: Table, missile: Missile, why: Text) -> None:
    table.swap_effect(missile, None)
    text = t("gurps.missile_lost", "{weapon} is lost: {why}.", weapon=missile.weapon.name, why=why)
    table.say(text, "result", t("gurps.missile_crashes", "A missile goes astray."))


def fly_on(table: Table, missile: Missile, goal: Mark) -> None:
    """One second nearer, without arriving."""
    leg_yd, left_yd = yards_this_turn(missile), yards_to_go(table.scene, missile, goal)
    if missile.flown_yd + leg_yd >= wielded_missile(missile).range.most:
        lose_missile(table, missile, t("gurps.lost.range", "it has flown its whole range"))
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


def missiles_of(scene: Scene, owner: int, *guidances: str) -> list[Missile]:
    return [each for each in scene.effects_of(Missile) if each.owner == owner and each.weapon.guidance in guidances]


def home(table: Table, owner_id: int) -> None:
    """As its launcher's turn begins, a homing missile acts by itself, and a guided one waits to be steered."""
    for missile in missiles_of(table.scene, owner_id, "guided"):
        table.swap_effect(missile, replace(missile, steered=False))
    for missile in missiles_of(table.scene, owner_id, "homing", "semi_active"):
        owner, goal = table.token(owner_id), goal_of(table.scene, missile)
        if goal is None:
            lose_missile(table, missile, t("gurps.lost.target", "its target is gone"))
        elif (target := figure_to_designate(missile.weapon, goal)) and not _marked(table.scene, owner, target):
            lose_missile(table, missile, _LOST_BEAM)
        elif yards_to_go(table.scene, missile, goal) > yards_this_turn(missile):
            fly_on(table, missile, goal)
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
    shot = Shot(Attack(table.scene, action, seeker, wielded_missile(missile), aim=missile.aim), goal).at_the_torso()
    if shot.out_of_sight or shot.need < LEAST_SKILL:
        lose_missile(table, missile, t("gurps.lost.sight", "the target is out of sight"))
        return
    table.swap_effect(missile, None)
    table.tell(t("gurps.missile_arrives", "A missile closes on {whom}.", whom=goal.public_name), "heading")
    fire(table, shot)


def abandon(table: Table, owner_id: int) -> None:
    """As a turn ends."""
    for missile in missiles_of(table.scene, owner_id, "guided"):
        if not missile.steered:
            lose_missile(table, missile, t("gurps.lost.unsteered", "nobody steered it"))


def hold_beam(table: Table, actor_id: int, target: Token) -> None:
    """One roll lasts for as long as the beam stays on the same target."""
    actor = table.token(actor_id)
    sheet = sheet_of(actor)
    if sheet.state.designating and sheet.state.designating.target == target.id:
        return
    launchers = [weapon.skill for weapon in sheet.weapons if weapon.guidance == "semi_active"]
    skill = max(launchers, default=sheet.dx - 5) if sheet.forward_observer is None else sheet.forward_observer
    lines = score(skill, t("gurps.forward_observer", "Forward Observer"), (-sheet.shock, SHOCK))
    steady = roll_against(table, "designate", DESIGNATE, actor, lines).success
    table.put(with_state(actor, designating=Designation(target.id, steady)))
