"""Opportunity fire: watching some hexes, and shooting whoever enters one."""

import dataclasses

from tacmap.geometry.hexes import Hex, distance, line
from tacmap.rules.action import Action
from tacmap.rules.gurps import firing
from tacmap.rules.gurps.acting import doing, over_a_step, second_action, take_maneuver
from tacmap.rules.gurps.attack import Attack, attack_of, readiness, waiting_attack, weapon_trouble
from tacmap.rules.gurps.controls import shots_control, switch
from tacmap.rules.gurps.effects import Watch
from tacmap.rules.gurps.marks import on_figure, on_hex
from tacmap.rules.gurps.sheet import with_state
from tacmap.rules.gurps.shot import Shot
from tacmap.rules.gurps.tables import watch_modifier
from tacmap.rules.modifiers import Modifier
from tacmap.rules.plan import Plan
from tacmap.rules.shapes import Hexes
from tacmap.rules.table import Refused, Table
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, replace
from tacmap.text import t

WAIT = t("gurps.wait", "Opportunity fire")
_CHECK = t("gurps.check_target", "Check who it is first")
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
        "check", -2 * watch.options.check_target, _CHECK
    )


def _shots(attack: Attack) -> int:
    return max(attack.arm.least_shots, min(sum(attack.options.counts) or 1, attack.arm.most_shots))


def _watch(scene: Scene, action: Action) -> tuple[Attack, Watch]:
    attack, hexes = attack_of(scene, action), tuple(dict.fromkeys(action.hexes))
    if not hexes:
        raise Refused(t("gurps.no_hex", "Pick a hex."))
    aim = attack.aim if len(hexes) == 1 and attack.aim and attack.aim.at == hexes[0] else None
    watch = Watch(
        action.actor,
        hexes,
        weapon=attack.arm.index or 0,
        options=attack.options,
        aim=aim,
        off=action.off,
        modifiers=action.modifiers,
    )
    return dataclasses.replace(attack, aim=aim, maneuver="attack", style="opportunity", extra=_lines(watch)), watch


def watched_shape(owner: Token, hexes: tuple[Hex, ...]) -> Hexes:
    label = t("gurps.watched_by", "Watched by {who}", who=owner.ref)
    return Hexes(hexes, dashed=True, tone="info", label=label, public=owner.side == "players", betrays=(owner.id,))


def plan_wait(scene: Scene, action: Action) -> Plan:
    attack, watch = _watch(scene, action)
    sample = Shot(attack, on_hex(scene, watch.hexes[0]), _shots(attack))
    unreached = (each for at in watch.hexes for each in Shot(attack, on_hex(scene, at)).reach_refusals())
    return Plan(
        doing(attack.shooter, WAIT),
        (*readiness(attack), *over_a_step(attack.shooter), *dict.fromkeys(unreached)),
        modifiers=sample.lines,
        need=t("gurps.need.wait", "Wait; roll ≤ {need} later", need=sample.need),
        controls=(
            *shots_control(attack, sample.shots),
            switch("check_target", _CHECK, attack.options.check_target, folded=False),
        ),
        warnings=second_action(attack.shooter),
        notes=(
            t(
                "gurps.note.wait",
                "Unless the watcher checks first, he fires at the first figure to enter, friend or foe.",
            ),
        ),
        shapes=(watched_shape(attack.shooter, watch.hexes),),
    )


def wait(table: Table, action: Action) -> None:
    attack, watch = _watch(table.scene, action)
    table.put(with_state(replace(attack.shooter, firing=attack.shooter.stance is not None), in_hand=watch.weapon))
    token = take_maneuver(table, action.actor, "wait", rooted=True)
    table.add_effect(watch)
    table.tell(t("gurps.waits", "{who} waits.", who=token.ref), "heading")
    text = t("gurps.will_fire", "{who} will fire at a figure that enters the watched hexes.", who=token.ref)
    table.say(text, "result")


def watching(scene: Scene, mover: Token) -> list[Watch]:
    return [
        each for each in scene.effects_of(Watch) if each.owner != mover.id and not {*each.hexes}.isdisjoint(mover.hexes)
    ]


def spring(table: Table, mover_id: int) -> None:
    """Every watcher who can, fires at a figure that has just appeared."""
    for watch in watching(table.scene, table.token(mover_id)):
        mover, attack = table.token(mover_id), waiting_attack(table.scene, watch, "opportunity")
        if watch not in table.scene.effects or attack is None or weapon_trouble(attack.arm):
            continue
        shot = Shot(
            dataclasses.replace(attack, extra=_lines(watch)), on_figure(table.scene, mover), _shots(attack)
        ).at_the_torso()
        if shot.refusals():
            continue
        if watch.options.check_target:
            label = t("gurps.ask.fire", "Does {who} fire at {whom}?", who=attack.shooter.ref, whom=mover.ref)
            default = "hold" if mover.side in (attack.shooter.side, "neutral") else "fire"
            if table.choose("opportunity", _CHOICES, label, by=attack.shooter, default=default) == "hold":
                continue
        table.swap_effect(watch, None)
        firing.announce(table, shot)
        table.say(t("gurps.sprung", "Opportunity fire: {whom} has entered a watched hex.", whom=mover.ref))
        firing.fire(table, shot)
        firing.make_noise(table, attack)
