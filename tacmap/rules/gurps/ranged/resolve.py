"""Rolls an attack and hands its hits to whatever the weapon does."""

import dataclasses

import numpy as np

from tacmap.geometry.body import NEXT_TO_YD
from tacmap.rules.api.shapes import Line, Marker
from tacmap.rules.engine.dice import D6, THREE_D
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.area.impact import bring_down
from tacmap.rules.gurps.combat.defence import Defended, defend
from tacmap.rules.gurps.combat.hearing import roll_hearing
from tacmap.rules.gurps.combat.maneuvers import take_maneuver
from tacmap.rules.gurps.harm.criticals import critical_miss
from tacmap.rules.gurps.model.sheet import with_state, with_weapon
from tacmap.rules.gurps.model.wielded import after_firing
from tacmap.rules.gurps.ranged.log import notes_on
from tacmap.rules.gurps.ranged.malfunctions import malfunction
from tacmap.rules.gurps.ranged.projectiles import land_hit, strays, strike_shield
from tacmap.rules.gurps.ranged.setup import Attack
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.rolls import Check, report, show_sum
from tacmap.rules.gurps.special.snares import ensnare, takes_hold
from tacmap.schema import replace
from tacmap.text import t

ATTACK = t("gurps.maneuver.attack", "Attack")


def take_up(table: Table, attack: Attack, past_cover: bool, maneuver: str | None = None) -> None:
    """The shooter turns, shows himself and uses up his turn."""
    shooter, arm = table.token(attack.shooter.id), attack.arm
    shown = shooter.firing or (past_cover and attack.maneuver != "pop_up")
    shooter = replace(shooter, facing=attack.shooter.facing, firing=shown)
    table.put(shooter if arm.index is None else with_state(shooter, in_hand=arm.index))
    rooted = maneuver == "suppress" or attack.maneuver == "pop_up" or (arm.on_tripod and not shooter.inside)
    take_maneuver(table, shooter.id, maneuver or attack.maneuver, rooted=rooted)


def past_cover(shot: Shot) -> bool:
    """Whether the shooter must show himself beside or above cover that he is next to."""
    if shot.view:
        return shot.view.seen.past_own_cover
    terrain, at = shot.attack.scene.terrain, shot.attack.scene.grid.centre(shot.shooter.hex)
    crossed = {each.obstacle.id for each in terrain.crossings(at, np.array([shot.mark.point]))[0]}
    return any(each.id in crossed for each in terrain.near(at, NEXT_TO_YD))


def announce(table: Table, shot: Shot) -> None:
    who, whom = shot.shooter.ref, shot.mark.name
    text = t(
        "gurps.attacks_with", "{who} attacks {whom} with {weapon}.", who=who, whom=whom, weapon=shot.arm.weapon.name
    )
    table.say(text, "heading", t("gurps.attacks", "{who} attacks {whom}.", who=who, whom=shot.mark.public_name))
    table.exposure = shot.view.levels if shot.view else None


def make_noise(table: Table, attack: Attack) -> None:
    if attack.arm.weapon.silencer:
        roll_hearing(table, attack.shooter, attack.arm)


def attack_target(table: Table, shot: Shot) -> None:
    """A whole turn's attack on one target."""
    announce(table, shot)
    take_up(table, shot.attack, past_cover(shot))
    table.put(with_weapon(table.token(shot.shooter.id), shot.arm.index, burst=shot.shots))
    if fire(table, shot) is not None:
        make_noise(table, shot.attack)


def _roll(table: Table, shot: Shot) -> Check:
    need = shot.need
    for note in notes_on(shot):
        table.say(note)
    show_sum(table, shot.lines)
    by, on = shot.shooter, shot.mark.token
    return Check(
        table.roll(
            "attack", THREE_D, ATTACK, by=by, on=on, need=need, chance=shot.chance(need), range_yd=shot.range_yd
        ),
        need,
    )


def spend(table: Table, attack: Attack, shots: int) -> None:
    shooter = table.token(attack.shooter.id)
    if attack.arm.index is not None and attack.style != "suppression":
        table.put(after_firing(shooter, attack.arm.index, shots))


def fire(table: Table, shot: Shot) -> int | None:
    """Returns how many projectiles struck, or None if the weapon can fire no more."""
    check = _roll(table, shot)
    if check.total >= (shot.attack.malf or 19):
        _falter(table, shot, check)
        return None
    report(table, ATTACK, shot.shooter, check)
    spend(table, shot.attack, shot.shots)
    struck = deliver(table, shot, check)
    if check.fumbled_shot and shot.arm.index is not None and not shot.arm.homes:
        critical_miss(table, shot.shooter.id, shot.arm)
        return None
    return struck


def _falter(table: Table, shot: Shot, check: Check) -> None:
    sequel = malfunction(table, shot, check.total)
    if sequel != "nothing":
        spend(table, shot.attack, 1)
    if sequel == "late":
        seconds = table.roll("delay", D6, t("gurps.roll.delay", "Seconds late"), by=None)
        table.say(t("gurps.late", "The fuse is faulty: it goes off {seconds} s late.", seconds=seconds))
        bring_down(table, shot, check, seconds)
    elif sequel == "one_shot":
        single = dataclasses.replace(shot, shots=1, jammed=True)
        report(table, ATTACK, shot.shooter, check := Check(check.total, single.need))
        deliver(table, single, check)


def deliver(table: Table, shot: Shot, check: Check) -> int:
    result, mark = shot.result(check, shot.way), shot.mark
    if shot.arm.scatters:
        on_target = bring_down(table, shot, check)
        _tracer(table, shot, on_target > 0)
        return on_target
    if result.hits and shot.projectiles > 1:
        table.say(
            t(
                "gurps.hit_count",
                "At Rcl {rcl}, {hits} of {count} hit.",
                rcl=shot.rcl,
                hits=result.hits,
                count=shot.projectiles,
            )
        )
    defended = Defended()
    if mark.token and result.critical:
        table.say(t("gurps.critical_hit", "A critical hit allows no defence."))
    elif mark.token and result.hits:
        defended = defend(table, shot, mark.token.id, result.hits)
    if not result.hits:
        table.tell(
            t("gurps.missed", "{whom} is not hit.", whom=mark.name)
            if mark.token
            else t("gurps.miss", "{who} misses.", who=shot.shooter.ref)
        )
    earlier = len(table.hits)
    _land(table, shot, result, defended)
    struck = result.hits > defended.avoided and (mark.token is None or takes_hold(shot))
    _tracer(table, shot, struck or len(table.hits) > earlier)
    land = ensnare if takes_hold(shot) else None
    if not result.hits:
        strays(table, shot, shot.line, shot.projectiles, land)
    elif defended.avoided and defended.choice.startswith("dodge") and not defended.on_shield:
        strays(table, shot, shot.beyond, defended.avoided, land)
    return result.hits - defended.avoided


def _land(table: Table, shot: Shot, result: Result, defended: Defended) -> None:
    if result.hits and takes_hold(shot):
        ensnare(table, shot, result, defended)
        return
    for n in range(result.hits - defended.avoided):
        land_hit(table, shot, result, n)
    if shot.mark.token:
        strike_shield(table, shot, defended)


def _tracer(table: Table, shot: Shot, hit: bool) -> None:
    target = (shot.mark.token.id,) if shot.mark.token else ()
    ends = (table.scene.grid.centre(shot.shooter.hex), shot.mark.point)
    table.draw(Line(ends, tracer=True, dashed=not hit, public=True, betrays=(shot.shooter.id, *target)))
    if hit:
        table.draw(Marker(ends[1], "cross", tone="danger", public=True, betrays=target))
