"""Opportunity fire: watching some hexes, and shooting whoever enters one."""

import dataclasses

from tacmap.geometry.hexes import distance, line
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import action_title, second_action_warnings, step_refusals, take_maneuver
from tacmap.rules.gurps.combat.target import figure_target, hex_target
from tacmap.rules.gurps.model.effects import Watch
from tacmap.rules.gurps.model.sheet import with_state
from tacmap.rules.gurps.ranged.resolve import announce, fire, give_away
from tacmap.rules.gurps.ranged.setup import Attack, attack_of, readiness, waiting_attack, weapon_trouble
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.tables import watch_modifier
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, replace
from tacmap.text import t

WAIT = t("gurps.wait", "Opportunity fire")
CHECK_TARGET = t("gurps.check_target", "Check who it is first")
_CHOICES = (Choice("fire", t("gurps.choice.fire", "Fire")), Choice("hold", t("gurps.choice.hold", "Hold fire")))


def _lines(watch: Watch) -> tuple[Modifier, ...]:
    hexes = watch.hexes
    first = max(hexes, key=lambda at: distance(at, hexes[0]))
    last = max(hexes, key=lambda at: distance(at, first))
    one_line = (
        any({*hexes} == {*line(first, last, lean)} for lean in (1, -1)) if distance(first, last) < len(hexes) else False
    )
    reason = t("gurps.mod.watch", "Watching {count} {count:hex|hexes}", count=len(hexes))
    return Modifier("watch", watch_modifier(len(hexes), one_line), reason), Modifier(
        "check", -2 * watch.options.check_target, CHECK_TARGET
    )


def shots_to_fire(attack: Attack) -> int:
    return max(attack.wielded.least_shots, min(sum(attack.options.counts) or 1, attack.wielded.most_shots))


def watch_of(scene: Scene, action: Action) -> tuple[Attack, Watch]:
    """The attack and the Watch effect that a `wait` action would set up. Raises Refused with no hexes."""
    attack, hexes = attack_of(scene, action), tuple(dict.fromkeys(action.hexes))
    if not hexes:
        raise Refused(t("gurps.no_hex", "Pick a hex."))
    aim = attack.aim if len(hexes) == 1 and attack.aim and attack.aim.position == action.positions[0] else None
    watch = Watch(
        action.actor,
        hexes,
        weapon=attack.wielded.id,
        options=attack.options,
        aim=aim,
        off=action.off,
        modifiers=action.modifiers,
        level=action.level,
    )
    return dataclasses.replace(attack, aim=aim, maneuver="attack", style="opportunity", extra=_lines(watch)), watch


def check_wait(scene: Scene, action: Action) -> Verdict:
    attack, watch = watch_of(scene, action)
    unreached = (
        each for at in watch.hexes for each in Shot(attack, hex_target(scene, at, watch.level)).reach_refusals()
    )
    refusals = (*readiness(attack), *step_refusals(attack.shooter), *dict.fromkeys(unreached))
    return Verdict(action_title(attack.shooter, WAIT), refusals, warnings=second_action_warnings(attack.shooter))


def wait(resolution: Resolution, action: Action) -> None:
    """Takes the Wait manoeuvre, watching the chosen hexes for opportunity fire."""
    attack, watch = watch_of(resolution.scene, action)
    resolution.put(with_state(replace(attack.shooter, firing=attack.shooter.stance is not None), in_hand=watch.weapon))
    token = take_maneuver(resolution, action.actor, "wait", rooted=True)
    resolution.add_effect(watch)
    resolution.log_public(t("gurps.waits", "{who} waits.", who=token.ref), "heading")
    text = t("gurps.will_fire", "{who} will fire at a figure that enters the watched hexes.", who=token.ref)
    resolution.log_gm(text, "result")


def watching(scene: Scene, mover: Token) -> list[Watch]:
    """Other figures' watches that cover a hex that the mover is in."""
    return [
        each
        for each in scene.effects_of(Watch)
        if each.owner != mover.id and each.level == mover.level and not {*each.hexes}.isdisjoint(mover.hexes)
    ]


def trigger_overwatch(resolution: Resolution, mover_id: int) -> None:
    """Resolves the opportunity fire of every able watcher at a figure that has just appeared."""
    for watch in watching(resolution.scene, resolution.token(mover_id)):
        mover, attack = resolution.token(mover_id), waiting_attack(resolution.scene, watch, "opportunity")
        if watch not in resolution.scene.effects or attack is None or weapon_trouble(attack.wielded):
            continue
        shot = Shot(
            dataclasses.replace(attack, extra=_lines(watch)),
            figure_target(resolution.scene, mover),
            shots_to_fire(attack),
        ).at_the_torso()
        if shot.refusals():
            continue
        if watch.options.check_target:
            label = t("gurps.ask.fire", "Does {who} fire at {whom}?", who=attack.shooter.ref, whom=mover.ref)
            default = "hold" if mover.side in (attack.shooter.side, "neutral") else "fire"
            if resolution.choose("opportunity", _CHOICES, label, by=attack.shooter, default=default) == "hold":
                continue
        resolution.swap_effect(watch, None)
        announce(resolution, shot)
        resolution.log_gm(t("gurps.sprung", "Opportunity fire: {whom} has entered a watched hex.", whom=mover.ref))
        fire(resolution, shot)
        give_away(resolution, attack)
