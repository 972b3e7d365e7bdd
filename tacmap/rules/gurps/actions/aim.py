"""Aim, with bracing, lock-on and laser designation."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import simple_verdict, take_maneuver
from tacmap.rules.gurps.combat.target import target_of
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import MANEUVERS, Aim, Designation
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.rules.gurps.ranged.resolve import past_cover
from tacmap.rules.gurps.ranged.setup import attack_of, readiness
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import SHOCK, itemised_score, roll_against
from tacmap.rules.gurps.special.missiles import DESIGNATE, hold_beam
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Name, Text, t


def aimed_shot(scene: Scene, action: Action) -> Shot:
    """The shot that an Aim action prepares, worked out as a plain Attack."""
    options = action.options and replace(action.options, maneuver="attack")
    return Shot(attack_of(scene, replace(action, options=options)), target_of(scene, action))


def cannot_see(who: Token, whom: Name | Text) -> Refusal:
    return Refusal(t("gurps.cannot_see", "{who} cannot see {whom}.", who=who.ref, whom=whom))


def only_designates(shot: Shot) -> bool:
    """Whether Aim only keeps the laser on a figure, because the semi-active launcher is empty."""
    return shot.wielded.weapon.guidance == "semi_active" and shot.wielded.rounds == 0 and shot.target.token is not None


def check_aim(scene: Scene, action: Action) -> Verdict:
    shot = aimed_shot(scene, action)
    if only_designates(shot):
        return check_designate(scene, action)
    unseen = [cannot_see(shot.shooter, shot.target.name)] if shot.blind else []
    return simple_verdict(shot.shooter, MANEUVERS["aim"], *readiness(shot.attack), *unseen, *shot.facing_refusals())


def aim(resolution: Resolution, action: Action) -> None:
    """Takes the Aim manoeuvre: adds a second of aim, and rolls lock-on for a homing weapon."""
    shot = aimed_shot(resolution.scene, action)
    if only_designates(shot):
        designate(resolution, action)
        return
    shooter, wielded, target, before = shot.shooter, shot.wielded, shot.target, shot.aim
    resolution.log_public(t("gurps.aims", "{who} aims at {whom}.", who=shooter.ref, whom=target.public_name), "heading")
    still = not state_of(shooter).moved_yd
    braced = shot.attack.options.braced or (still and (wielded.strength.has("R") or bool(before and before.braced)))
    locked = bool(before and before.locked)
    if wielded.homes and not locked:
        lines = itemised_score(wielded.weapon.skill, t("weapon.skill", "Skill"), (-sheet_of(shooter).shock, SHOCK))
        locked = roll_against(resolution, "lock_on", t("gurps.roll.lock_on", "Lock-on"), shooter, lines).success
    if wielded.weapon.guidance == "semi_active" and target.token and sheet_of(shooter).forward_observer is None:
        shooter = with_state(shooter, designating=Designation(target.token.id, locked))  # One roll stands for both.
    victim, cover = target.token.id if target.token else None, target.cover.id if target.cover else None
    held = Aim(
        wielded.id, target.at, victim, cover, before.seconds + 1 if before else 1, braced, locked, target.position.level
    )
    shooter = replace(shooter, firing=shooter.firing or past_cover(shot))
    resolution.put(with_state(shooter, aim=held, in_hand=wielded.id))
    take_maneuver(
        resolution,
        shooter.id,
        "aim",
        keeps_aim=True,
        rooted=wielded.two_handed and (braced or wielded.on_bipod(shooter)),
    )
    resolution.log_gm(_outcome(wielded, held), "result")


def _outcome(wielded: Wielded, held: Aim) -> Text:
    name = wielded.weapon.name
    if not wielded.homes:
        return t("gurps.aimed_for", "{weapon}: {seconds} s of Aim.", weapon=name, seconds=held.seconds)
    if held.locked:
        return t("gurps.locks_on", "{weapon} is locked on.", weapon=name)
    return t("gurps.no_lock", "{weapon} has no lock, and would fire without its Acc.", weapon=name)


def _designated(scene: Scene, action: Action) -> Token:
    if (target := target_of(scene, action).token) is None:
        raise Refused(t("gurps.no_figure", "Pick a figure."))
    return target


def check_designate(scene: Scene, action: Action) -> Verdict:
    actor, target = facing_its_target(scene, action), _designated(scene, action)
    return simple_verdict(
        actor, DESIGNATE, *([cannot_see(actor, target.ref)] if not Perception(scene).sees(actor, target) else [])
    )


def designate(resolution: Resolution, action: Action) -> None:
    """Spends the turn holding a laser designator on a figure, for a semi-active missile."""
    actor, target = resolution.put(facing_its_target(resolution.scene, action)), _designated(resolution.scene, action)
    resolution.log_gm(t("gurps.designates", "{who} holds a beam on {whom}.", who=actor.ref, whom=target.ref), "heading")
    hold_beam(resolution, actor.id, target)
    resolution.put(with_state(resolution.token(actor.id), aim=None))
    take_maneuver(resolution, actor.id, "aim", keeps_aim=True)
