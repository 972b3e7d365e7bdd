"""Rolls an attack and hands its hits to whatever the weapon does."""

from tacmap.rules.dice import THREE_D
from tacmap.rules.gurps.acting import take_maneuver
from tacmap.rules.gurps.arms import after_firing
from tacmap.rules.gurps.attack import Attack
from tacmap.rules.gurps.body import torso_of
from tacmap.rules.gurps.criticals import critical_miss
from tacmap.rules.gurps.defence import Defended, defend
from tacmap.rules.gurps.hits import strays, strike, strike_cover, strike_shield
from tacmap.rules.gurps.panel import notes_on
from tacmap.rules.gurps.sheet import sheet_of, with_state, with_weapon
from tacmap.rules.gurps.shot import Result, Shot, Way
from tacmap.rules.gurps.success import Check, report
from tacmap.rules.shapes import Line, Marker
from tacmap.rules.table import Table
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
    return shot.view.seen.past_own_cover if shot.view else shot.shooter.stance is not None


def shoot(table: Table, shot: Shot) -> None:
    """A whole turn's attack on one target."""
    who, whom = shot.shooter.ref, shot.mark.name
    text = t(
        "gurps.attacks_with", "{who} attacks {whom} with {weapon}.", who=who, whom=whom, weapon=shot.arm.weapon.name
    )
    seen = whom if shot.mark.token else t("gurps.a_place", "a spot on the map")
    table.say(text, "heading", t("gurps.attacks", "{who} attacks {whom}.", who=who, whom=seen))
    take_up(table, shot.attack, past_cover(shot))
    table.put(with_weapon(table.token(shot.shooter.id), shot.arm.index, burst=shot.shots))
    table.exposure = shot.view.levels if shot.view else None
    fire(table, shot)


def _roll(table: Table, shot: Shot) -> Check:
    need = shot.need
    for note in notes_on(shot):
        table.say(note)
    table.explain(shot.lines, need)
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
    report(table, ATTACK, shot.shooter, check)
    spend(table, shot.attack, shot.shots)
    struck = deliver(table, shot, check)
    if check.fumbled_shot and shot.arm.index is not None:
        critical_miss(table, shot.shooter.id, shot.arm)
        return None
    return struck


def deliver(table: Table, shot: Shot, check: Check) -> int:
    result, mark = shot.result(check, shot.way), shot.mark
    _tracer(table, shot, bool(result.hits))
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
    _land(table, shot, result, defended)
    if not result.hits:
        strays(table, shot, shot.line, shot.projectiles)
    elif defended.avoided and defended.choice.startswith("dodge") and not defended.on_shield:
        strays(table, shot, shot.beyond, defended.avoided)
    return result.hits - defended.avoided


def _land(table: Table, shot: Shot, result: Result, defended: Defended) -> None:
    target = shot.mark.token
    if result.near_miss:
        table.say(t("gurps.near_miss", "A miss by 1 on that location hits the torso."))
    for n in range(result.hits - defended.avoided):
        if target and result.near_miss:
            strike(table, shot, Way(None, shot.way.through), at=torso_of(sheet_of(target)))
        elif target:
            strike(table, shot, shot.way, critical=result.critical and not n)
        elif shot.mark.cover:
            strike_cover(table, shot)
    if target:
        strike_shield(table, shot, defended)


def _tracer(table: Table, shot: Shot, hit: bool) -> None:
    target = (shot.mark.token.id,) if shot.mark.token else ()
    ends = (table.scene.grid.centre(shot.shooter.hex), shot.mark.point)
    table.draw(Line(ends, tracer=True, dashed=not hit, public=True, betrays=(shot.shooter.id, *target)))
    table.draw(
        Marker(ends[1], "cross" if hit else "dot", tone="danger" if hit else "info", public=True, betrays=target)
    )
