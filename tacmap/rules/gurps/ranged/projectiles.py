"""Follows projectiles: into cover, shields, figures and vehicles, out of them again, and on to wrong targets."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tacmap.geometry.hexes import distance
from tacmap.rules.api.shapes import Line
from tacmap.rules.common.light_actions import shoot_out
from tacmap.rules.engine.dice import D6, THREE_D
from tacmap.rules.engine.modifiers import total
from tacmap.rules.engine.resolution import Resolution, WrittenLine
from tacmap.rules.gurps.area.fire_spread import ignite_cover, ignite_hex
from tacmap.rules.gurps.combat.defence import Defended
from tacmap.rules.gurps.combat.defence_roll import defend
from tacmap.rules.gurps.combat.hit_location import Placement, cover_met, roll_location
from tacmap.rules.gurps.combat.sight import Bystander
from tacmap.rules.gurps.combat.target import figure_target
from tacmap.rules.gurps.combat.vehicles import spall
from tacmap.rules.gurps.harm.apply import Wound, roll_damage, wound
from tacmap.rules.gurps.harm.criticals import roll_critical
from tacmap.rules.gurps.harm.falling import break_bottles
from tacmap.rules.gurps.harm.formula import ORDINARY, Blow
from tacmap.rules.gurps.harm.objects import damage_cover, damage_shield
from tacmap.rules.gurps.model.body import HitLocation, body_dr, location_named, torso_of
from tacmap.rules.gurps.model.in_hand import carries_bottles
from tacmap.rules.gurps.model.options import NOBODY
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.ranged.flight import Stop, stopped_note
from tacmap.rules.gurps.ranged.incoming import incoming_shot
from tacmap.rules.gurps.ranged.log import out_of_reach
from tacmap.rules.gurps.ranged.riders import apply_riders
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.ranged.telling import cover_stops, hits_in_public, unsay_escape
from tacmap.rules.gurps.rolls import LEAST_SKILL, SuccessRoll, report, show_sum
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t

HitHandler = Callable[[Resolution, Shot, Result, Defended], None]
"""What a weapon does in place of a plain hit."""


class Overpenetration(NamedTuple):
    """A projectile that has already gone through something."""

    blow: Blow
    basic: int
    stopped: int


def location_struck(shot: Shot, victim: Token, location: HitLocation) -> HitLocation:
    """Where a rolled hit really lands: the torso, if a lying figure's own body hides the one rolled."""
    shelter = shot.view.of(location) if shot.view else None
    return torso_of(sheet_of(victim)) if shelter and shelter.by_posture and shelter.level == "covered" else location


def strike(
    resolution: Resolution,
    shot: Shot,
    placement: Placement,
    *,
    at: HitLocation | None = None,
    critical: bool = False,
    flight: Overpenetration | None = None,
    told: bool = True,
) -> tuple[HitLocation, Wound] | None:
    """Resolves one hit on the target figure: location, cover, damage and overpenetration.

    Returns the location and the wound, or None if cover stopped it. `at` forces the location, and `flight` is a
    projectile that has already gone through something. Unless `told`, the caller tells the players of the hit.
    """
    assert shot.target.token and shot.view
    shooter, victim = shot.shooter, resolution.token(shot.target.token.id)
    location = (
        at
        or placement.location
        or location_struck(
            shot, victim, roll_location(resolution, shooter, victim, incoming_shot(shot, shot.target.token))
        )
    )
    cover = cover_met(resolution, shooter, victim, shot.view.of(location), placement)
    if math.isinf(cover) or (cover and shot.wielded.breaks_no_glass) or shot.stopped:
        cover_stops(resolution, victim, cover)
        return None
    if location.carried or not (shot.wielded.damage.dice or shot.wielded.asks_damage):
        _harmless(resolution, shot, victim, location, told)
        return location, Wound(0)
    row = ORDINARY
    if critical:
        location, row = roll_critical(resolution, shooter, victim, location, shot.from_behind)
    blow = (
        flight.blow
        if flight
        else shot.blow._replace(critical=row, chinks=shot.chinks and placement.location is not None)
    )
    basic = flight.basic if flight else roll_damage(resolution, blow, shooter, victim)
    stopped = blow.against_cover(cover) + (flight.stopped if flight else 0)
    if stopped and basic <= stopped:
        cover_stops(resolution, victim, stopped)
        return None
    unsay_escape(resolution, victim)
    hurt = wound(resolution, victim.id, location, blow, basic, cover=stopped, source=shooter.hex, told=told)
    if flight is None:
        apply_riders(resolution, shot, victim, location, hurt)
    spall(resolution, shooter, victim, hurt.penetrating)
    sheet = sheet_of(victim)
    body = blow.against(body_dr(sheet, location, blow.damage, blow.dr_times))
    if basic > stopped + body:
        carried_on = Overpenetration(
            blow._replace(critical=ORDINARY, chinks=False), basic, stopped - blow.against_cover(cover) + body
        )
        _pass_through(resolution, shot, carried_on, body)
    return location, hurt


def gets_past_cover(resolution: Resolution, shot: Shot) -> bool:
    """Whether a net or a bottle that hits reaches the figure. It rolls a location only if cover makes that matter."""
    assert shot.target.token and shot.view
    victim, location = shot.target.token, shot.placement.location
    if location is None and shot.view.in_cover and not shot.view.least_dr:
        location = location_struck(shot, victim, roll_location(resolution, shot.shooter, victim))
    shelter = shot.view.of(location or torso_of(sheet_of(victim)))
    if cover := cover_met(resolution, shot.shooter, victim, shelter, shot.placement):
        cover_stops(resolution, victim, cover)
    return not cover


def land_hit(
    resolution: Resolution, shot: Shot, result: Result, n: int, told: bool = True
) -> tuple[HitLocation, Wound] | None:
    """Resolves hit `n` of an attack roll, counted from 0, on a figure, cover or hex.

    Returns the location and the wound if it reached a figure.
    """
    target = shot.target.token
    if target and result.near_miss:
        resolution.log_gm(t("gurps.near_miss", "A miss by 1 on that location hits the torso."))
        return strike(resolution, shot, Placement(None, shot.placement.through), at=torso_of(sheet_of(target)))
    if target:
        return strike(resolution, shot, shot.placement, critical=result.critical and not n, told=told)
    if shot.stop and not shot.wielded.scatters and not _could_pierce(shot, shot.stop):
        resolution.log_gm(stopped_note(resolution.scene, shot.stop), "result")
        return None
    if shot.at_a_lamp:
        shoot_out(resolution, shot.shooter, shot.target.position)
    if shot.target.cover:
        strike_cover(resolution, shot)
    if not shot.wielded.scatters:
        for blow in (*([shot.blow] if shot.target.cover is None else []), *map(Blow, shot.wielded.linked)):
            ignite_hex(resolution, shot.shooter, shot.goal, blow, shot.target.cover)
    return None


def _could_pierce(shot: Shot, stop: Stop) -> bool:
    dice = shot.blow.damage.dice
    return shot.wielded.pierces_cover and (dice is None or dice.most > shot.blow.against_cover(stop.impact.protection))


def land_hits(resolution: Resolution, shot: Shot, result: Result, count: int) -> None:
    """Resolves so many hits of an attack roll. The players read of several in one line, ahead of what they do."""
    start, scene, target = len(resolution.lines), resolution.scene, shot.target.token
    landed = [land_hit(resolution, shot, result, n, told=count == 1) for n in range(count)]
    if count > 1 and target and (places := [location for location, _ in filter(None, landed)]):
        text = hits_in_public(target, places)
        resolution.lines.insert(start, WrittenLine(text, "result", text, scene))


def _harmless(resolution: Resolution, shot: Shot, victim: Token, location: HitLocation, told: bool) -> None:
    unsay_escape(resolution, victim)
    resolution.hit(victim, location.key, 0)
    text = t("gurps.is_hit", "{who} is hit ({place}).", who=victim.ref, place=location.label)
    resolution.log_gm(text, "result", text if told else None)
    if not location.carried:
        apply_riders(resolution, shot, victim, location, Wound(0))
    elif location.key == "bottle" and (bottles := carries_bottles(victim)):
        break_bottles(resolution, victim.id, bottles[0], 1)


def stray_shot(resolution: Resolution, shot: Shot, token: Token, rounds: int = 1, missed: Sequence[Token] = ()) -> Shot:
    """The same attack as a Shot at a figure that it was not meant for, after it has `missed` some others."""
    passed = (*shot.attack.passed, *(each.id for each in (shot.target.token, *missed) if each))
    action = replace(shot.attack.action, exposure={}, range_yd=None)
    attack = dataclasses.replace(shot.attack, scene=resolution.scene, action=action, stray=True, passed=passed)
    return Shot(attack, figure_target(resolution.scene, resolution.token(token.id)), rounds, shot.extra_rcl)


def _pass_through(resolution: Resolution, shot: Shot, flight: Overpenetration, cover_dr: int) -> None:
    attack, target = shot.attack, shot.target
    chosen = "" if attack.stray else attack.options.behind
    if (
        not (resolution.scene.switches.overpenetration and shot.wielded.pierces)
        or shot.wielded.scatters
        or chosen == NOBODY
    ):
        return
    if shot.wielded.weapon.kind == "harpoon":
        return
    far_side = distance(shot.shooter.hex, target.at) + (target.token.radius if target.token else 0)
    behind = [each for each in shot.beyond if target.token is None or each.yards > far_side]
    behind = [each for each in behind if each.token.id not in attack.passed]
    named = resolution.scene.named(chosen)
    if not (named or behind):
        return
    resolution.log_gm(
        t(
            "gurps.overpenetrates",
            "{basic} damage beats the cover DR {dr} of {what}, and goes on.",
            basic=flight.basic,
            dr=cover_dr,
            what=target.name,
        )
    )
    behind = [] if named else _one_side(resolution, shot, behind)
    if next_to := named or next((each.token for each in behind if each.yards <= far_side + 1), None):
        _trail(resolution, shot, next_to)
        strike(
            resolution,
            stray_shot(resolution, shot, next_to),
            Placement(None),
            at=torso_of(sheet_of(next_to)),
            flight=flight,
        )
    else:
        wrong_targets(resolution, shot, [each.token for each in behind], 1, flight)


def _one_side(resolution: Resolution, shot: Shot, line: list[Bystander]) -> list[Bystander]:
    """The bystanders on one side of a line that runs along hex edges, picked by 1d."""
    if all(len(each.sides) == 2 for each in line):
        return line
    roll = resolution.roll("edge", D6, t("gurps.roll.edge", "Which side of the hex edge"), by=None)
    resolution.log_gm(t("gurps.edge", "The line runs along a hex edge; 1d picks the side: {roll}.", roll=roll))
    return [each for each in line if (1 if roll <= 3 else -1) in each.sides]


def _trail(resolution: Resolution, shot: Shot, to: Token) -> None:
    ends = (shot.target.point, resolution.scene.grid.centre(to.hex))
    seen = (to.id, *([shot.target.token.id] if shot.target.token else []))
    resolution.draw(Line(ends, dashed=True, arrow=True, tone="danger", public=True, betrays=(*seen, shot.shooter.id)))


def strays(
    resolution: Resolution, shot: Shot, line: list[Bystander], rounds: int, land: HitHandler | None = None
) -> None:
    """Rolls for projectiles that missed or were dodged to hit the bystanders in range."""
    line = [each for each in line if each.yards <= shot.wielded.range.most]
    if line and resolution.scene.switches.strays and shot.attack.style != "suppression":
        wrong_targets(resolution, shot, [each.token for each in _one_side(resolution, shot, line)], rounds, land=land)


def wrong_targets(
    resolution: Resolution,
    shot: Shot,
    figures: list[Token],
    rounds: int,
    flight: Overpenetration | None = None,
    land: HitHandler | None = None,
) -> None:
    """Rolls to hit each of these figures by accident, in order, until one is hit, blocks or parries."""
    label = t("gurps.roll.stray", "Hitting the wrong target")
    for n, token in enumerate(figures if resolution.scene.switches.strays and not shot.wielded.scatters else ()):
        stray = stray_shot(resolution, shot, token, 1 if flight else shot.shots, figures[:n])
        if stray.need < LEAST_SKILL or (stray.view and stray.view.buried) or stray.stopped:
            resolution.log_gm(out_of_reach(stray))
            continue
        lines = (*stray.lines, *resolution.gm_modifier("stray", token))
        need = total(lines)
        roll = resolution.roll(
            "stray", THREE_D, label, by=shot.shooter, on=token, need=need, range_yd=stray.range_yd, modifiers=lines
        )
        resolution.log_gm(t("gurps.stray", "{whom} is in the line of fire.", whom=token.ref))
        show_sum(resolution, lines)
        report(resolution, label, shot.shooter, SuccessRoll(roll, need))
        if not (hits := min(rounds, stray.result(SuccessRoll(roll, need), stray.placement).hits)):
            continue
        defended = defend(resolution, incoming_shot(stray, resolution.token(token.id)), token.id, hits)
        _trail(resolution, shot, token)
        if land:
            land(resolution, stray, Result(hits), defended)
        elif flight is None:
            land_hits(resolution, stray, Result(hits), hits - defended.avoided)
        elif not defended.avoided:
            strike(resolution, stray, stray.placement, flight=flight)
        if defended.avoided < hits or not defended.choice.startswith("dodge"):
            return


def shield_cover(blow: Blow, bearer: Token) -> int:
    """The damage that a figure's shield takes from a blow that goes through it."""
    dr, hp = sheet_of(bearer).shield_figures
    return blow.against(dr * blow.dr_times + hp // 4)


def strike_shield(resolution: Resolution, shot: Shot, defended: Defended) -> None:
    """Damages a shield that took a hit, and passes what it cannot stop on to its bearer."""
    assert shot.target.token
    bearer = resolution.token(shot.target.token.id)
    if not (defended.on_shield and shot.can_strike_shield):
        return
    basic = roll_damage(resolution, shot.blow, shot.shooter, bearer)
    damage_shield(resolution, bearer.id, shot.blow, basic)
    if basic > (stopped := shield_cover(shot.blow, bearer)):
        roll = resolution.roll(
            "shield_arm", D6, t("gurps.roll.shield_arm", "Shield arm on 1-2"), by=shot.shooter, on=bearer
        )
        at = location_named(sheet_of(bearer), "left_arm") if roll <= 2 else None
        strike(resolution, shot, shot.placement, at=at, flight=Overpenetration(shot.blow, basic, stopped))


def strike_cover(resolution: Resolution, shot: Shot) -> None:
    """Resolves one hit on a door or other cover, and on whoever is behind it."""
    assert shot.target.cover
    if not (shot.wielded.damage.dice or shot.wielded.asks_damage):
        return
    standing = (cover := resolution.scene.find_cover(shot.target.cover.id)) is not None and cover.standing
    basic = roll_damage(resolution, shot.blow, shot.shooter, None)
    dr = shot.blow.against_cover(shot.target.cover.protection_in("gurps")) * standing
    if basic > dr and standing:
        # The figure behind is sheltered by this cover, so its DR is counted there, before it can be destroyed.
        _pass_through(resolution, shot, Overpenetration(shot.blow, basic, 0), dr)
    if standing:
        damage_cover(resolution, shot.target.cover.id, shot.blow, basic)
        ignite_cover(resolution, shot.shooter, shot.target.cover.id, shot.target.position, shot.blow, basic)
    else:
        _pass_through(resolution, shot, Overpenetration(shot.blow, basic, 0), 0)
