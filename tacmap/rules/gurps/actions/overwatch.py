"""Opportunity fire: watching some hexes, and shooting whoever enters one."""

import dataclasses

from tacmap.geometry.hexes import distance, line
from tacmap.rules.api.action import Action
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Refused, Table
from tacmap.rules.gurps.combat.maneuvers import take_maneuver
from tacmap.rules.gurps.combat.target import on_figure
from tacmap.rules.gurps.model.effects import Watch
from tacmap.rules.gurps.model.sheet import with_state
from tacmap.rules.gurps.ranged.resolve import announce, fire, make_noise
from tacmap.rules.gurps.ranged.setup import Attack, attack_of, waiting_attack, weapon_trouble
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
    return max(attack.arm.least_shots, min(sum(attack.options.counts) or 1, attack.arm.most_shots))


def watch_of(scene: Scene, action: Action) -> tuple[Attack, Watch]:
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


def wait(table: Table, action: Action) -> None:
    attack, watch = watch_of(table.scene, action)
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
            dataclasses.replace(attack, extra=_lines(watch)), on_figure(table.scene, mover), shots_to_fire(attack)
        ).at_the_torso()
        if shot.refusals():
            continue
        if watch.options.check_target:
            label = t("gurps.ask.fire", "Does {who} fire at {whom}?", who=attack.shooter.ref, whom=mover.ref)
            default = "hold" if mover.side in (attack.shooter.side, "neutral") else "fire"
            if table.choose("opportunity", _CHOICES, label, by=attack.shooter, default=default) == "hold":
                continue
        table.swap_effect(watch, None)
        announce(table, shot)
        table.say(t("gurps.sprung", "Opportunity fire: {whom} has entered a watched hex.", whom=mover.ref))
        fire(table, shot)
        make_noise(table, attack)
