"""Follows projectiles: into cover, shields, figures and vehicles, out of them again, and on to wrong targets."""

import dataclasses
import math
from collections.abc import Callable
from typing import NamedTuple

from tacmap.geometry.hexes import distance
from tacmap.rules.api.shapes import Line, Marker
from tacmap.rules.engine.dice import D6, THREE_D
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.area.fire_spread import kindle, touch_off
from tacmap.rules.gurps.combat.defence import Defended, defend
from tacmap.rules.gurps.combat.hit_location import Way, cover_met, random_place, stopped_by_cover
from tacmap.rules.gurps.combat.sight import Bystander
from tacmap.rules.gurps.combat.target import on_figure
from tacmap.rules.gurps.combat.vehicles import spall
from tacmap.rules.gurps.harm.afflictions import resist
from tacmap.rules.gurps.harm.apply import Wound, roll_damage, wound
from tacmap.rules.gurps.harm.criticals import roll_critical
from tacmap.rules.gurps.harm.falling import break_bottles
from tacmap.rules.gurps.harm.formula import ORDINARY, Blow
from tacmap.rules.gurps.harm.objects import damage_cover, damage_shield
from tacmap.rules.gurps.model.body import Place, armour, bulk_dr, place_named, torso_of
from tacmap.rules.gurps.model.effects import Clinging
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.options import NOBODY
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.wielded import carries_bottles
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.rolls import LEAST_SKILL, Check, report, show_sum
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t

Landing = Callable[[Table, Shot, Result, Defended], None]
"""What a weapon does in place of a plain hit."""


class Flight(NamedTuple):
    """A projectile that has already gone through something."""

    blow: Blow
    basic: int
    stopped: int


def reachable(shot: Shot, victim: Token, place: Place) -> Place:
    """A lying figure's own body takes what would have hit its legs."""
    shelter = shot.view.of(place) if shot.view else None
    return torso_of(sheet_of(victim)) if shelter and shelter.by_posture and shelter.level == "covered" else place


def strike(
    table: Table, shot: Shot, way: Way, *, at: Place | None = None, critical: bool = False, flight: Flight | None = None
) -> tuple[Place, Wound] | None:
    """One hit on the shot's target. Returns what it did, if it got that far."""
    assert shot.mark.token and shot.view
    shooter, victim = shot.shooter, table.token(shot.mark.token.id)
    place = at or way.place or reachable(shot, victim, random_place(table, shooter, victim, shot.from_behind))
    cover = cover_met(table, shooter, victim, shot.view.of(place), way)
    if math.isinf(cover):
        stopped_by_cover(table, victim, cover)
        return None
    if place.carried or not (shot.arm.damage.dice or shot.arm.asks_damage):
        _harmless(table, shot, victim, place)
        return place, Wound(0)
    row = ORDINARY
    if critical:
        place, row = roll_critical(table, shooter, victim, place, shot.from_behind)
    blow = flight.blow if flight else shot.blow._replace(critical=row, chinks=shot.chinks and way.place is not None)
    basic = flight.basic if flight else roll_damage(table, blow, shooter, victim)
    stopped = blow.against_cover(cover) + (flight.stopped if flight else 0)
    if stopped and basic <= stopped:
        stopped_by_cover(table, victim, stopped)
        return None
    hurt = wound(table, victim.id, place, blow, basic, cover=stopped, source=shooter.hex)
    if flight is None:
        _riders(table, shot, victim, place, hurt)
    spall(table, shooter, victim, hurt.penetrating)
    sheet = sheet_of(victim)
    body = blow.against(2 * armour(sheet, place, blow.damage.type) * blow.dr_times + bulk_dr(sheet))
    if basic > stopped + body:
        carried_on = Flight(
            blow._replace(critical=ORDINARY, chinks=False), basic, stopped - blow.against_cover(cover) + body
        )
        _pass_through(table, shot, carried_on, body)
    return place, hurt


def land_hit(table: Table, shot: Shot, result: Result, n: int) -> tuple[Place, Wound] | None:
    """One of an attack roll's hits, counted from 0."""
    target = shot.mark.token
    if target and result.near_miss:
        table.say(t("gurps.near_miss", "A miss by 1 on that location hits the torso."))
        return strike(table, shot, Way(None, shot.way.through), at=torso_of(sheet_of(target)))
    if target:
        return strike(table, shot, shot.way, critical=result.critical and not n)
    if shot.mark.cover:
        strike_cover(table, shot)
    if not shot.arm.scatters:
        for blow in (*[shot.blow] * (shot.mark.cover is None), *map(Blow, shot.arm.linked)):
            touch_off(table, shot.shooter, shot.mark.at, blow, shot.mark.cover)
    return None


def _harmless(table: Table, shot: Shot, victim: Token, place: Place) -> None:
    table.hit(victim, place.key, 0)
    table.tell(t("gurps.is_hit", "{who} is hit ({place}).", who=victim.ref, place=place.label))
    if not place.carried:
        _riders(table, shot, victim, place, Wound(0))
    elif place.key == "bottle" and (bottles := carries_bottles(victim)):
        break_bottles(table, victim.id, bottles[0], 1)


def _riders(table: Table, shot: Shot, victim: Token, place: Place, hurt: Wound) -> None:
    """Afflictions, linked and follow-up damage, and damage that goes on."""
    arm = shot.arm
    if arm.resist:
        dr = Blow(arm.damage).against(armour(sheet_of(victim), place, "")) * bool(arm.damage.resist)
        far = (3 * shot.past_half, t("gurps.mod.past_half", "Beyond 1/2D"))
        resist(table, victim.id, arm.resist, far, (dr, t("gurps.dr", "DR")), inflicts=arm.weapon.inflicts)
    follow_up = [(arm.follow_up, "follow_up_damage", 0)] if arm.follow_up and hurt.penetrating else []
    for damage, purpose, worn in (*((each, "linked_damage", None) for each in arm.linked), *follow_up):
        if damage.resist:
            resist(table, victim.id, damage.resist, inflicts=arm.weapon.inflicts)
        else:
            blow = Blow(damage, wide=damage.explosive)
            wound(table, victim.id, place, blow, roll_damage(table, blow, shot.shooter, victim, purpose), dr=worn)
    cling(table, victim, arm.damage)


def cling(table: Table, victim: Token, damage: Damage) -> None:
    if damage.seconds and damage.dice and damage.dice.adds < 10**6:
        table.put(table.token(victim.id).with_conditions("clinging"))
        table.add_effect(Clinging(victim.id, str(Damage(damage.dice, damage.type, damage.divisor)), damage.seconds))


def astray(table: Table, shot: Shot, token: Token, rounds: int = 1) -> Shot:
    """The same fire, as it bears on someone that it was not meant for."""
    action = replace(shot.attack.action, exposure={}, range_yd=None)
    attack = dataclasses.replace(shot.attack, scene=table.scene, action=action, stray=True)
    return Shot(attack, on_figure(table.scene, table.token(token.id)), rounds, shot.extra_rcl)


def _pass_through(table: Table, shot: Shot, flight: Flight, cover_dr: int) -> None:
    attack, mark = shot.attack, shot.mark
    chosen = "" if attack.stray else attack.options.behind
    if not (table.scene.switches.overpenetration and shot.arm.pierces) or shot.arm.scatters or chosen == NOBODY:
        return
    if shot.arm.weapon.kind == "harpoon":
        return
    far_side = distance(shot.shooter.hex, mark.at) + (mark.token.radius if mark.token else 0)
    behind = [each for each in shot.beyond if mark.token is None or each.yards > far_side]
    named = table.scene.named(chosen)
    if not (named or behind):
        return
    table.say(
        t(
            "gurps.overpenetrates",
            "{basic} damage beats the cover DR {dr} of {what}, and goes on.",
            basic=flight.basic,
            dr=cover_dr,
            what=mark.name,
        )
    )
    behind = [] if named else _one_side(table, shot, behind)
    if next_to := named or next((each.token for each in behind if each.yards <= far_side + 1), None):
        _trail(table, shot, next_to)
        strike(table, astray(table, shot, next_to), Way(None), at=torso_of(sheet_of(next_to)), flight=flight)
    else:
        wrong_targets(table, shot, [each.token for each in behind], 1, flight)


def _one_side(table: Table, shot: Shot, line: list[Bystander]) -> list[Bystander]:
    """A line along hex edges goes to one side of them or the other."""
    if all(len(each.sides) == 2 for each in line):
        return line
    roll = table.roll("edge", D6, t("gurps.roll.edge", "Which side of the hex edge"), by=shot.shooter)
    table.say(t("gurps.edge", "The line runs along a hex edge; 1d picks the side: {roll}.", roll=roll))
    return [each for each in line if (1 if roll <= 3 else -1) in each.sides]


def _trail(table: Table, shot: Shot, to: Token, hit: bool = True) -> None:
    ends = (shot.mark.point, table.scene.grid.centre(to.hex))
    seen = (to.id, *([shot.mark.token.id] if shot.mark.token else []))
    table.draw(Line(ends, dashed=True, arrow=True, tone="danger", public=True, betrays=(*seen, shot.shooter.id)))
    if hit:
        table.draw(Marker(ends[1], "cross", tone="danger", public=True, betrays=(to.id,)))


def strays(table: Table, shot: Shot, line: list[Bystander], rounds: int, land: Landing | None = None) -> None:
    """Projectiles that missed or were dodged."""
    line = [each for each in line if each.yards <= shot.arm.range.most]
    if line and table.scene.switches.strays and shot.attack.style != "suppression":
        wrong_targets(table, shot, [each.token for each in _one_side(table, shot, line)], rounds, land=land)


def wrong_targets(
    table: Table,
    shot: Shot,
    figures: list[Token],
    rounds: int,
    flight: Flight | None = None,
    land: Landing | None = None,
) -> None:
    label = t("gurps.roll.stray", "Hitting the wrong target")
    for token in figures if table.scene.switches.strays and not shot.arm.scatters else ():
        stray = astray(table, shot, token, 1 if flight else shot.shots)
        if stray.need < LEAST_SKILL or (stray.view and stray.view.buried):
            table.say(t("gurps.no_stray", "{whom} is too hard to hit to be hit by chance.", whom=token.ref))
            continue
        roll = table.roll("stray", THREE_D, label, by=shot.shooter, on=token, need=stray.need, range_yd=stray.range_yd)
        table.say(t("gurps.stray", "{whom} is in the line of fire.", whom=token.ref))
        show_sum(table, stray.lines)
        report(table, label, shot.shooter, Check(roll, stray.need))
        if not (hits := min(rounds, stray.result(Check(roll, stray.need), stray.way).hits)):
            continue
        defended = defend(table, stray, token.id, hits)
        _trail(table, shot, token, defended.avoided < hits)
        if land:
            land(table, stray, Result(hits), defended)
        else:
            for _ in range(hits - defended.avoided):
                strike(table, stray, stray.way, flight=flight)
        if defended.avoided < hits or not defended.choice.startswith("dodge"):
            return


def strike_shield(table: Table, shot: Shot, defended: Defended) -> None:
    """What a shield cannot stop goes on into its bearer."""
    assert shot.mark.token
    bearer = table.token(shot.mark.token.id)
    if not (defended.on_shield and shot.arm.damage.dice):
        return
    dr, hp = sheet_of(bearer).shield_figures
    basic = roll_damage(table, shot.blow, shot.shooter, bearer)
    damage_shield(table, bearer.id, shot.blow, basic)
    if basic > (stopped := shot.blow.against(dr * shot.blow.dr_times + hp // 4)):
        roll = table.roll("shield_arm", D6, t("gurps.roll.shield_arm", "Shield arm on 1-2"), by=shot.shooter, on=bearer)
        at = place_named(sheet_of(bearer), "left_arm") if roll <= 2 else None
        strike(table, shot, shot.way, at=at, flight=Flight(shot.blow, basic, stopped))


def strike_cover(table: Table, shot: Shot) -> None:
    """One hit on a door or the like, and on whoever is behind it."""
    assert shot.mark.cover
    if not (shot.arm.damage.dice or shot.arm.asks_damage):
        return
    standing = (cover := table.scene.find_cover(shot.mark.cover.id)) is not None and cover.standing
    basic = roll_damage(table, shot.blow, shot.shooter, None)
    dr = shot.blow.against_cover(shot.mark.cover.protection_in("gurps")) * standing
    if basic > dr and standing:
        # The figure behind is sheltered by this cover, so its DR is counted there, before it can be destroyed.
        _pass_through(table, shot, Flight(shot.blow, basic, 0), dr)
    if standing:
        damage_cover(table, shot.mark.cover.id, shot.blow, basic)
        kindle(table, shot.shooter, shot.mark.cover.id, shot.mark.at, shot.blow, basic)
    else:
        _pass_through(table, shot, Flight(shot.blow, basic, 0), 0)
