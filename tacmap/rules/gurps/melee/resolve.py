"""Rolls the blows of a melee attack, with the defences against them and the retreat that follows."""

import dataclasses

from tacmap.geometry.hexes import Hex, directions_to, neighbour
from tacmap.geometry.paths import climb_yd
from tacmap.rules.api.shapes import Line
from tacmap.rules.common.panes import break_panes, glass_between
from tacmap.rules.common.space import has_floor
from tacmap.rules.engine.dice import D6, THREE_D
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.binding import touch
from tacmap.rules.gurps.combat.defence import Defended
from tacmap.rules.gurps.combat.defence_roll import defend
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.combat.maneuvers import incapacity_refusals
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.death import lose_fp
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.melee.blows import Swing
from tacmap.rules.gurps.melee.criticals import break_weapon, is_stopped, keep_upright, limb_of, melee_miss
from tacmap.rules.gurps.melee.feints import roll_feint
from tacmap.rules.gurps.melee.hits import (
    land_blow,
    land_grapple,
    land_shove,
    land_slam,
    random_location,
    strike_shield,
    strike_weapon,
)
from tacmap.rules.gurps.melee.incoming import incoming_blow, is_unexpected, retreat_hex, sees_attacker
from tacmap.rules.gurps.melee.log import announce_blow, announce_turning
from tacmap.rules.gurps.melee.modifiers import CAP, attack_lines, entangled_with
from tacmap.rules.gurps.melee.setup import Strike
from tacmap.rules.gurps.model.attacks import Limb, attacks_left, limb_for, with_attacks_made
from tacmap.rules.gurps.model.body import HitLocation, torso_of
from tacmap.rules.gurps.model.in_hand import is_shield
from tacmap.rules.gurps.model.melee_modes import Mode, in_off_hand, mode_with_id, with_melee
from tacmap.rules.gurps.model.options import RANDOM
from tacmap.rules.gurps.model.places import figures_at
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import MANEUVERS, OUT
from tacmap.rules.gurps.rolls import SuccessRoll, chance_of, itemised_score, report, roll_against, show_sum
from tacmap.scene import Position, Token
from tacmap.schema import Choice, replace
from tacmap.text import Text, t

UNEXPECTED = t(
    "gurps.note.unexpected", "The attacker is unseen, so the default is no defence against his first attack."
)
_NEAR_TORSO = ("eye", "skull", "face", "groin", "neck", "vitals")
_RUN_ON_YD = 2


def may_graze(strike: Strike) -> bool:
    """Whether a miss by 1 at the location aimed at hits the torso."""
    location, torso = strike.location, torso_of(sheet_of(strike.target))
    near = strike.kind == "strike" and location and not location.carried and location.kind in _NEAR_TORSO
    return bool(near and torso.key not in strike.barred)


def grazes_torso(strike: Strike, check: SuccessRoll) -> bool:
    """Whether a roll is a miss by 1 that hits the torso instead."""
    return check.total == check.need + 1 < 17 and not check.success and may_graze(strike)


def _now(resolution: Resolution, strike: Strike) -> Strike:
    """The same attack, with both figures as they now are.

    The attacker keeps the run and the shock that he began with, which acting out of turn clears from his sheet.
    """
    scene, sheet = resolution.scene, strike.sheet
    attacker = with_state(scene.token(strike.attacker.id), up=True, shock=sheet.shock, moved_yd=sheet.state.moved_yd)
    return dataclasses.replace(strike, scene=scene, attacker=attacker, target=scene.token(strike.target.id))


def make_attack(resolution: Resolution, strike: Strike) -> None:
    """Resolves all the blows of an attack, at its target and then at each further foe."""
    if strike.feints_first:
        roll_feint(resolution, strike)
    struck: list[Swing] = []
    fumbled: set[Limb] = set()
    goes_on = all(_strike_one_foe(resolution, part, struck, fumbled) for part in (strike, *strike.other_parts))
    if not goes_on and (lost := len(strike.all_swings) - len(struck)):
        why = t("gurps.lost.mishap", "That mishap ends the attack.")
        resolution.log_gm(t("gurps.blows_lost", "Blows lost: {n}. {why}", n=lost, why=why), "result")
    _after_attacking(resolution, strike, struck)
    if strike.action.turn_to_face:
        spent = 1 + sum(each.extra for each in struck) if goes_on else attacks_left(strike.sheet)
        attacker, modes = resolution.token(strike.attacker.id), [each.mode.id for each in struck]
        rapid = any(each.rapid for each in struck)
        resolution.put(with_attacks_made(attacker, strike.maneuver, modes, spent, rapid))


def _strike_one_foe(resolution: Resolution, strike: Strike, struck: list[Swing], fumbled: set[Limb]) -> bool:
    """Rolls the blows that can still be struck at one foe, and adds them to `struck`.

    A limb or weapon that rolls on the critical miss table joins `fumbled`. Returns False if that stops the attacker.
    """
    retreat: Hex | None = None
    was_out, goes_on, earlier = strike.target.has(*OUT), True, len(struck)
    unstruck: list[tuple[Swing, Text]] = []
    for swing in strike.swings:
        now = _now(resolution, strike)
        if limb_for(swing.mode.weapon) in fumbled:
            why: Text | None = t("gurps.lost.fumbled", "{weapon} was fumbled.", weapon=swing.mode.label)
        else:
            why = _why_no_more(now, strike, swing, was_out) if struck else None
        if why:
            unstruck.append((swing, why))
            continue
        if strike.follows and len(struck) == earlier:
            announce_turning(resolution, strike)
        announce_blow(resolution, strike, swing.mode, len(struck) - earlier + 1, len(strike.swings) - len(unstruck))
        where = retreat_hex(now, now.target)
        defended, mishap = _swing(resolution, now, swing)
        resolution.blow = None
        if mishap:
            fumbled.add(limb_for(swing.mode.weapon))
            goes_on = not is_stopped(now.attacker, resolution.token(now.attacker.id))
        struck.append(swing)
        retreat = where if defended.retreated else retreat
        if not goes_on:
            break
    if unstruck and goes_on:
        _log_unstruck(resolution, strike, unstruck)
    if retreat:
        _step_back(resolution, strike, retreat)
    return goes_on


def _log_unstruck(resolution: Resolution, strike: Strike, unstruck: list[tuple[Swing, Text]]) -> None:
    """Says why blows were not struck. In the window, an Extra Attack that was not made is still to be had."""
    counted = strike.action.turn_to_face and state_of(resolution.token(strike.attacker.id)).up
    kept, why = sum(swing.extra for swing, _ in unstruck) if counted else 0, unstruck[0][1]
    if lost := len(unstruck) - kept:
        resolution.log_gm(t("gurps.blows_lost", "Blows lost: {n}. {why}", n=lost, why=why), "result")
    if kept:
        resolution.log_gm(t("gurps.blows_kept", "Attacks kept for another drag: {n}. {why}", n=kept, why=why), "result")


def _why_no_more(now: Strike, first: Strike, swing: Swing, was_out: bool) -> Text | None:
    """Why the next blow at this foe cannot be struck, or None if it can."""
    mode, whom = mode_with_id(now.sheet, swing.mode.id), now.target.ref
    if mode is None or mode.trouble is not None or incapacity_refusals(now.attacker):
        return t("gurps.lost.unable", "{who} cannot strike again.", who=now.attacker.ref)
    if now.target.has(*OUT) != was_out:
        return t("gurps.lost.out", "{whom} is out of the fight.", whom=whom)
    if now.yards != first.yards and now.yards not in swing.mode.reaches_now:
        return t("gurps.captive_far", "{whom} is out of reach.", whom=whom)
    if first.location and first.location.carried and not now.foes_weapon:
        return t("gurps.lost.disarmed", "{whom} no longer holds the weapon.", whom=whom)
    return None


def _roll(resolution: Resolution, strike: Strike, swing: Swing) -> SuccessRoll:
    by, on, label = strike.attacker, strike.target, MANEUVERS["attack"]
    lines = attack_lines(strike, swing, strike.location, resolution.gm_modifier("attack", on))
    need = total(lines)
    show_sum(resolution, lines)
    rolled = resolution.roll(
        "attack",
        THREE_D,
        label,
        by=by,
        on=on,
        need=need,
        chance=chance_of(need),
        range_yd=strike.yards,
        modifiers=lines,
    )
    report(resolution, label, by, check := SuccessRoll(rolled, need))
    return check


def _swing(resolution: Resolution, strike: Strike, swing: Swing) -> tuple[Defended, bool]:
    """Resolves one attack roll. Returns the defence made, and whether it led to the critical miss table."""
    attacker, target, mode, options = strike.attacker, strike.target, swing.mode, strike.options
    check = _roll(resolution, strike, swing)
    grazes = grazes_torso(strike, check)
    if check.success or grazes:
        break_panes(resolution, glass_between(resolution.scene, attacker, target))
    defended, incoming = Defended(), incoming_blow(strike, swing, target)
    if check.critical:
        resolution.log_gm(t("gurps.critical_hit", "A critical hit allows no defence."))
    elif check.success or grazes:
        if is_unexpected(strike, target):
            resolution.log_gm(UNEXPECTED)
        defended = defend(resolution, incoming, target.id, 1)
    lands = (check.success or grazes) and not defended.avoided
    _trace(resolution, strike, lands)
    if lands:
        if grazes:
            resolution.log_gm(t("gurps.near_miss", "A miss by 1 on that location hits the torso."))
        location = torso_of(sheet_of(target)) if grazes else strike.location
        _land(resolution, strike, mode, incoming, _arm_instead(resolution, strike, mode, defended) or location, check)
    elif not defended.avoided:
        resolution.log_public(t("gurps.missed", "{whom} is not hit.", whom=target.ref))
        resolution.befalls(target, "missed")
        _wrong_target(resolution, strike, swing, check.need)
    _after_defence(resolution, strike, mode, incoming, defended)
    fumbled = check.fumble or bool(defended.check and defended.check.critical)
    if fumbled:
        melee_miss(resolution, attacker.id, mode, target)
    elif mode.weapon.unarmed == "foot" and not (check.success or grazes):
        keep_upright(resolution, attacker.id)
    if (attacker.hidden or not sees_attacker(strike, target)) and attacker.id not in state_of(target).wary_of:
        resolution.put(with_state(resolution.token(target.id), wary_of=(*state_of(target).wary_of, attacker.id)))
    if effort := options.mighty + (options.flurry and swing.rapid):
        lose_fp(resolution, attacker.id, effort)
    return defended, fumbled


def _trace(resolution: Resolution, strike: Strike, lands: bool) -> None:
    ends = tuple(map(resolution.scene.grid.centre, (strike.origin, strike.target.hex)))
    resolution.draw(
        Line(ends, dashed=not lands, arrow=True, public=True, betrays=(strike.attacker.id, strike.target.id))
    )


def _land(
    resolution: Resolution,
    strike: Strike,
    mode: Mode,
    incoming: Incoming,
    location: HitLocation | None,
    check: SuccessRoll,
) -> None:
    location = location or random_location(resolution, strike, incoming)
    if strike.kind == "slam":
        land_slam(resolution, strike)
    elif strike.kind == "shove":
        land_shove(resolution, strike)
    elif strike.kind == "grapple":
        land_grapple(resolution, strike, location)
    elif location.carried:
        strike_weapon(resolution, strike, mode, incoming.blow)
    else:
        land_blow(resolution, strike, mode, incoming, location, check.critical)
    if mode.weapon.unarmed and not location.carried:
        touch(resolution, strike.attacker.id, strike.target.id)


def _arm_instead(resolution: Resolution, strike: Strike, mode: Mode, defended: Defended) -> HitLocation | None:
    """The arm of one who failed to parry a weapon bare-handed, if the attacker would rather hit that."""
    used = defended.parry.mode if defended.parry else None
    if used is None or not used.weapon.unarmed or mode.weapon.unarmed:
        return None
    arm = limb_of(sheet_of(strike.target), used)
    choices = (Choice("no", t("gurps.choice.as_aimed", "Where it was aimed")), Choice("yes", arm.label))
    label = t("gurps.ask.arm", "Does {who} hit the parrying arm?", who=strike.attacker.ref)
    return arm if resolution.choose("hit_arm", choices, label, by=strike.attacker, default="no") == "yes" else None


def _after_defence(resolution: Resolution, strike: Strike, mode: Mode, incoming: Incoming, defended: Defended) -> None:
    """Applies what a defence does besides avoiding the blow: to a shield, a parrying weapon or a bare limb."""
    check, parry, target = defended.check, defended.parry, strike.target
    if defended.on_shield and strike.kind == "strike" and incoming.blow.damage.dice:
        strike_shield(resolution, strike, incoming.blow)
    if strike.kind == "slam" and defended.avoided and defended.choice == "dodge":
        _run_on(resolution, strike)
    if check is None or parry is None:
        return
    if check.fumble:
        melee_miss(resolution, target.id, parry.mode, strike.attacker)
    if not check.success or parry.mode is None or parry.mode.weapon.unarmed:
        return
    if parry.breaks_on:
        label = t("gurps.roll.breakage", "Weapon (breaks on {most} or less)", most=min(6, parry.breaks_on))
        roll = 1 if parry.breaks_on >= 6 else resolution.roll("breakage", D6, label, by=target, on=target)
        resolution.log_gm(
            t("gurps.heavy_parry", "A much heavier weapon breaks it on {most} or less.", most=parry.breaks_on)
        )
        if roll <= parry.breaks_on:
            break_weapon(resolution, target.id, parry.mode)
            return
    if mode.weapon.unarmed and strike.kind != "slam":
        _cut_limb(resolution, strike, mode, parry.mode)


def _cut_limb(resolution: Resolution, strike: Strike, limb: Mode, weapon: Mode) -> None:
    """Lets a weapon that has parried an unarmed attack wound the limb."""
    defender, blow = resolution.token(strike.target.id), Blow(weapon.damage)
    trained = (-4 if limb.weapon.style in ("judo", "karate") else 0, t("gurps.mod.trained_limb", "Judo or Karate"))
    lines = itemised_score(weapon.weapon.skill + weapon.st_short, t("weapon.skill", "Skill"), trained)
    label = t("gurps.roll.counter", "Wounding the limb")
    if blow.damage.dice and roll_against(resolution, "counter", label, defender, lines).success:
        basic = roll_damage(resolution, blow, defender, strike.attacker, "counter_damage")
        wound(resolution, strike.attacker.id, limb_of(strike.sheet, limb), blow, basic)


def _wrong_target(resolution: Resolution, strike: Strike, swing: Swing, need: int) -> None:
    """Rolls to hit the others in a close combat after a miss, until one is hit."""
    label = t("gurps.roll.stray", "Hitting the wrong target")
    for other in entangled_with(strike) if strike.scene.switches.strays and strike.kind == "strike" else ():
        lines = (Modifier("base", min(CAP, need), label, base=True), *resolution.gm_modifier("stray", other))
        by, wanted = strike.attacker, total(lines)
        rolled = resolution.roll(
            "stray", THREE_D, label, by=by, on=other, need=wanted, chance=chance_of(wanted), modifiers=lines
        )
        report(resolution, label, by, check := SuccessRoll(rolled, wanted))
        if check.success:
            options = replace(strike.options, location=RANDOM, deceptive=0, defense=None, feverish=False)
            stray = dataclasses.replace(strike, target=other, action=replace(strike.action, options=options))
            incoming = incoming_blow(stray, swing, other)
            incoming = incoming._replace(contact=incoming.contact and incoming.contact._replace(retreat_to=None))
            if not defend(resolution, incoming, other.id, 1).avoided:
                land_blow(resolution, stray, swing.mode, incoming, random_location(resolution, stray, incoming), False)
            return


def _run_on(resolution: Resolution, strike: Strike) -> None:
    """Carries a slammer who was dodged past his foe, as far as the way is clear."""
    runner, scene = resolution.token(strike.attacker.id), resolution.scene
    side = directions_to(strike.origin, strike.target.hex)[0]
    for _ in range(_RUN_ON_YD):
        onto = neighbour(runner.hex, side)
        crowded = any(
            each.id not in (runner.id, strike.target.id) for each in figures_at(scene, Position(onto, runner.level))
        )
        drops = scene.height_of(runner) - scene.height_of(replace(runner, hex=onto)) > 1
        edge = drops or not has_floor(scene, Position(onto, runner.level))
        if crowded or edge or climb_yd(scene.terrain, runner.hex, onto, runner.altitude, runner.level):
            break
        runner = resolution.put(replace(runner, hex=onto))
    resolution.log_public(t("gurps.runs_on", "{who} runs on past.", who=runner.ref))


def _step_back(resolution: Resolution, strike: Strike, to: Hex) -> None:
    """Moves a defender who retreated, unless he has since been seized, felled or knocked elsewhere."""
    defender = resolution.token(strike.target.id)
    if defender.hex == strike.target.hex and not defender.has("grappled", *OUT):
        resolution.put(replace(defender, hex=to))
        resolution.log_public(t("gurps.retreats", "{who} retreats.", who=defender.ref))


def _after_attacking(resolution: Resolution, strike: Strike, struck: list[Swing]) -> None:
    attacker = with_state(resolution.token(strike.attacker.id), feint=None, evaluation=None)
    swings = struck if strike.at_the_table else strike.all_swings
    for mode in {swing.mode.id: swing.mode for swing in swings}.values():
        attacker = having_used(attacker, mode, strike.yards)
        if mode.unready_after:
            attacker = with_melee(attacker, mode.id, ready=False)
            resolution.log_gm(t("gurps.unready_after", "{weapon} must now be readied.", weapon=mode.label))
    if strike.kind == "slam" and strike.options.slam == "tackle":
        attacker = replace(attacker, posture="prone")
    resolution.put(attacker)


def having_used(attacker: Token, mode: Mode, yards: int) -> Token:
    """The figure after attacking or feinting: the mode is in hand, held at that reach, and counts as swung."""
    state, other = state_of(attacker), in_off_hand(sheet_of(attacker))
    if mode.gripped and yards in mode.reaches:
        attacker = with_melee(attacker, mode.id, grip=yards)
    shield = is_shield(mode.sheet, mode.weapon) if state.grasp else mode.weapon.block
    if not (mode.weapon.unarmed or shield or (other and other.item == mode.item)):
        attacker = with_state(attacker, in_hand=mode.id)
    return with_state(attacker, swung=tuple(dict.fromkeys((*state.swung, mode.item))))
