"""Aim, with bracing, lock-on and laser designation."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.common.figures import facing_its_mark
from tacmap.rules.engine.resolution import Refused, Table
from tacmap.rules.gurps.combat.maneuvers import simple_plan, take_maneuver
from tacmap.rules.gurps.combat.sight import sees
from tacmap.rules.gurps.combat.target import mark_of
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import Aim, Designation
from tacmap.rules.gurps.model.wielded import Arm
from tacmap.rules.gurps.ranged.resolve import past_cover
from tacmap.rules.gurps.ranged.setup import attack_of
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import SHOCK, roll_against, score
from tacmap.rules.gurps.special.missiles import DESIGNATE, hold_beam
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Name, Text, t


def aimed_shot(scene: Scene, action: Action) -> Shot:
    options = action.options and replace(action.options, maneuver="attack")
    return Shot(attack_of(scene, replace(action, options=options)), mark_of(scene, action))


def cannot_see(who: Token, whom: Name | Text) -> Refusal:
    return Refusal(t("gurps.cannot_see", "{who} cannot see {whom}.", who=who.ref, whom=whom))


def only_designates(shot: Shot) -> bool:
    """The launcher is empty, and its missile needs the beam kept on the target."""
    return shot.arm.weapon.guidance == "semi_active" and shot.arm.rounds == 0 and shot.mark.token is not None


def aim(table: Table, action: Action) -> None:
    shot = aimed_shot(table.scene, action)
    if only_designates(shot):
        designate(table, action)
        return
    shooter, arm, mark, before = shot.shooter, shot.arm, shot.mark, shot.aim
    table.tell(t("gurps.aims", "{who} aims at {whom}.", who=shooter.ref, whom=mark.public_name), "heading")
    still = not state_of(shooter).moved_yd
    braced = shot.attack.options.braced or (still and (arm.strength.has("R") or bool(before and before.braced)))
    locked = bool(before and before.locked)
    if arm.homes and not locked:
        lines = score(arm.weapon.skill, t("weapon.skill", "Skill"), (-sheet_of(shooter).shock, SHOCK))
        locked = roll_against(table, "lock_on", t("gurps.roll.lock_on", "Lock-on"), shooter, lines).success
    if arm.weapon.guidance == "semi_active" and mark.token and sheet_of(shooter).forward_observer is None:
        shooter = with_state(shooter, designating=Designation(mark.token.id, locked))  # One roll stands for both.
    target, cover = mark.token.id if mark.token else None, mark.cover.id if mark.cover else None
    held = Aim(arm.index, mark.at, target, cover, before.seconds + 1 if before else 1, braced, locked)
    shooter = replace(shooter, firing=shooter.firing or past_cover(shot))
    table.put(with_state(shooter, aim=held, in_hand=arm.index or 0))
    take_maneuver(table, shooter.id, "aim", keeps_aim=True, rooted=arm.two_handed and (braced or arm.on_bipod(shooter)))
    table.say(_outcome(arm, held), "result")


def _outcome(arm: Arm, held: Aim) -> Text:
    name = arm.weapon.name
    if not arm.homes:
        return t("gurps.aimed_for", "{weapon}: {seconds} s of Aim.", weapon=name, seconds=held.seconds)
    if held.locked:
        return t("gurps.locks_on", "{weapon} is locked on.", weapon=name)
    return t("gurps.no_lock", "{weapon} has no lock, and would fire without its Acc.", weapon=name)


def _designated(scene: Scene, action: Action) -> Token:
    if (target := mark_of(scene, action).token) is None:
        raise Refused(t("gurps.no_figure", "Pick a figure."))
    return target


def plan_designate(scene: Scene, action: Action) -> Plan:
    actor, target = facing_its_mark(scene, action), _designated(scene, action)
    return simple_plan(actor, DESIGNATE, *[cannot_see(actor, target.ref)] * (not sees(scene, actor, target)))


def designate(table: Table, action: Action) -> None:
    actor, target = table.put(facing_its_mark(table.scene, action)), _designated(table.scene, action)
    table.say(t("gurps.designates", "{who} holds a beam on {whom}.", who=actor.ref, whom=target.ref), "heading")
    hold_beam(table, actor.id, target)
    table.put(with_state(table.token(actor.id), aim=None))
    take_maneuver(table, actor.id, "aim", keeps_aim=True)
