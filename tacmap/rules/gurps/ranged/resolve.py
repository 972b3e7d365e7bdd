"""Rolls an attack and hands its hits to whatever the weapon does."""

from tacmap.rules.api.shapes import Line
from tacmap.rules.common.light_actions import flash
from tacmap.rules.common.trace import passes_own_cover
from tacmap.rules.common.weapons import NO_ID
from tacmap.rules.engine.dice import D6, THREE_D
from tacmap.rules.engine.modifiers import total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.impact import resolve_area_attack
from tacmap.rules.gurps.combat.defence import Defended
from tacmap.rules.gurps.combat.defence_roll import defend
from tacmap.rules.gurps.combat.hearing import roll_hearing
from tacmap.rules.gurps.combat.maneuvers import take_maneuver
from tacmap.rules.gurps.harm.criticals import critical_miss
from tacmap.rules.gurps.harm.death import lose_fp
from tacmap.rules.gurps.model.attacks import with_attacks_made
from tacmap.rules.gurps.model.in_hand import after_firing
from tacmap.rules.gurps.model.sheet import state_of, with_state, with_weapon
from tacmap.rules.gurps.model.wielded import GUNS
from tacmap.rules.gurps.ranged.incoming import incoming_shot, unawares
from tacmap.rules.gurps.ranged.log import notes_on
from tacmap.rules.gurps.ranged.malfunctions import malfunction
from tacmap.rules.gurps.ranged.projectiles import land_hits, strays, strike_shield
from tacmap.rules.gurps.ranged.setup import Attack
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.ranged.telling import attack_in_public, say_if_unhit, say_missed
from tacmap.rules.gurps.rolls import SuccessRoll, report, show_sum
from tacmap.rules.gurps.special.snares import ensnare, takes_hold
from tacmap.schema import replace
from tacmap.text import t

ATTACK = t("gurps.maneuver.attack", "Attack")


def begin_attack(resolution: Resolution, attack: Attack, past_cover: bool, maneuver: str | None = None) -> None:
    """Turns the shooter to face the target, exposes him if he fires past cover, and takes his manoeuvre."""
    shooter, wielded = resolution.token(attack.shooter.id), attack.wielded
    shown = shooter.firing or (past_cover and attack.maneuver != "pop_up")
    shooter = replace(shooter, facing=attack.shooter.facing, firing=shown)
    resolution.put(shooter if wielded.id == NO_ID else with_state(shooter, in_hand=wielded.id))
    rooted = maneuver == "suppress" or attack.maneuver == "pop_up" or (wielded.on_tripod and not shooter.vehicle)
    shooter = take_maneuver(resolution, shooter.id, maneuver or attack.maneuver, rooted=rooted)
    if attack.action.turn_to_face and maneuver is None:
        resolution.put(with_attacks_made(shooter, attack.maneuver, [wielded.id]))


def past_cover(shot: Shot) -> bool:
    """Whether the shooter must show himself beside or above cover that he is next to."""
    if shot.view:
        return shot.view.seen.past_own_cover
    scene, shooter = shot.attack.scene, shot.shooter
    return passes_own_cover(scene.terrain, scene.grid.centre(shooter.hex), shot.target.point, shooter.level)


def announce(resolution: Resolution, shot: Shot) -> None:
    """Logs an attack's heading, and records the target's exposure."""
    who, whom = shot.shooter.ref, shot.target.name
    text = t(
        "gurps.attacks_with", "{who} attacks {whom} with {weapon}.", who=who, whom=whom, weapon=shot.wielded.weapon.name
    )
    resolution.log_gm(text, "heading", attack_in_public(shot))
    resolution.exposure = shot.view.levels if shot.view else None


def give_away(resolution: Resolution, attack: Attack) -> None:
    """Shows a gun's flash. With a silencer, which also hides the flash, it rolls for who hears the shot."""
    if attack.wielded.weapon.kind in GUNS and not attack.wielded.weapon.silencer:
        flash(resolution, attack.shooter.id)
    if attack.wielded.weapon.silencer:
        roll_hearing(resolution, attack.shooter, attack.wielded)


def attack_target(resolution: Resolution, shot: Shot) -> None:
    """Resolves a whole turn's attack on one target."""
    announce(resolution, shot)
    begin_attack(resolution, shot.attack, past_cover(shot))
    resolution.put(with_weapon(resolution.token(shot.shooter.id), shot.wielded.id, burst=shot.shots))
    if fire(resolution, shot) is not None:
        give_away(resolution, shot.attack)


def _roll(resolution: Resolution, shot: Shot) -> SuccessRoll:
    by, on = shot.shooter, shot.target.token
    lines = (*shot.lines, *resolution.gm_modifier("attack", on or by))
    need = total(lines)
    for note in notes_on(shot):
        resolution.log_gm(note)
    show_sum(resolution, lines)
    chance = shot.chance(need)
    rolled = resolution.roll(
        "attack", THREE_D, ATTACK, by=by, on=on, need=need, chance=chance, range_yd=shot.range_yd, modifiers=lines
    )
    return SuccessRoll(rolled, need)


def spend_ammunition(resolution: Resolution, attack: Attack, shots: int) -> None:
    """Takes the rounds from the weapon, and any cost in FP from its user."""
    if attack.wielded.id == NO_ID or not shots:
        return
    shooter = resolution.put(after_firing(resolution.token(attack.shooter.id), attack.wielded.id, shots))
    if fp := attack.fp_cost * shots:
        text = t("gurps.pays_fp", "{who} spends {fp} FP.", who=shooter.ref, fp=fp)
        resolution.log_gm(text, "result", text if shooter.side == "players" else None)
        lose_fp(resolution, shooter.id, fp)


def fire(resolution: Resolution, shot: Shot, rounds: int | None = None) -> int | None:
    """Makes one attack roll and resolves it, with ammunition, malfunctions and critical misses.

    Returns how many projectiles struck, or None if the weapon can fire no more. `rounds` is the ammunition that this
    roll uses, if that is not the shot's own.
    """
    check, rounds = _roll(resolution, shot), shot.shots if rounds is None else rounds
    if check.total >= shot.malf:
        _resolve_malfunction(resolution, shot, check, min(rounds, 1))
        return None
    report(resolution, ATTACK, shot.shooter, check)
    spend_ammunition(resolution, shot.attack, rounds)
    struck = resolve_hits(resolution, shot, check)
    _put_on_guard(resolution, shot)
    if check.fumbled_shot and shot.wielded.id != NO_ID and not shot.wielded.homes:
        critical_miss(resolution, shot.shooter.id, shot.wielded)
        return None
    return struck


def _put_on_guard(resolution: Resolution, shot: Shot) -> None:
    """Makes a target that was taken unawares expect this attacker's next shot."""
    if shot.target.token and unawares(shot, target := resolution.token(shot.target.token.id)):
        resolution.put(with_state(target, wary_of=(*state_of(target).wary_of, shot.shooter.id)))


def _resolve_malfunction(resolution: Resolution, shot: Shot, check: SuccessRoll, rounds: int) -> None:
    sequel = malfunction(resolution, shot, check.total)
    if sequel not in ("nothing", "one_shot"):
        spend_ammunition(resolution, shot.attack, rounds)
    if sequel == "late":
        seconds = resolution.roll("delay", D6, t("gurps.roll.delay", "Seconds late"), by=None)
        resolution.log_gm(t("gurps.late", "The fuse is faulty: it goes off {seconds} s late.", seconds=seconds))
        resolve_area_attack(resolution, shot, check, seconds)
    elif sequel == "one_shot":
        fire(resolution, shot.single, rounds)


def resolve_hits(resolution: Resolution, shot: Shot, check: SuccessRoll) -> int:
    """Resolves the defence, hits and strays of an attack roll. Returns how many projectiles struck."""
    result, target = shot.result(check, shot.placement), shot.target
    if shot.wielded.scatters:
        on_target = resolve_area_attack(resolution, shot, check)
        _tracer(resolution, shot, on_target > 0)
        return on_target
    if result.hits and shot.projectiles > 1:
        resolution.log_gm(
            t(
                "gurps.hit_count",
                "At Rcl {rcl}, {hits} of {count} hit.",
                rcl=shot.rcl,
                hits=result.hits,
                count=shot.projectiles,
            )
        )
    defended = Defended()
    if target.token and result.critical:
        resolution.log_gm(t("gurps.critical_hit", "A critical hit allows no defence."))
    elif target.token and result.hits and not shot.stopped:
        defended = defend(
            resolution, incoming_shot(shot, resolution.token(target.token.id)), target.token.id, result.hits
        )
    if target.token and not result.hits:
        say_missed(resolution, target.token, in_a_spray=shot.extra_rcl > 0)
    elif not result.hits:
        resolution.log_public(t("gurps.miss", "{who} misses.", who=shot.shooter.ref))
    earlier = len(resolution.hits)
    _land(resolution, shot, result, defended)
    if target.token and result.hits > defended.avoided and shot.kind != "net":
        say_if_unhit(resolution, target.token, earlier)
    struck = result.hits > defended.avoided and (target.token is None or takes_hold(shot))
    _tracer(resolution, shot, struck or len(resolution.hits) > earlier)
    land = ensnare if takes_hold(shot) else None
    if not result.hits:
        strays(resolution, shot, shot.line, shot.projectiles, land)
    elif defended.avoided and defended.choice.startswith("dodge") and not defended.on_shield:
        strays(resolution, shot, shot.beyond, defended.avoided, land)
    return result.hits - defended.avoided


def _land(resolution: Resolution, shot: Shot, result: Result, defended: Defended) -> None:
    if result.hits and takes_hold(shot):
        ensnare(resolution, shot, result, defended)
        return
    land_hits(resolution, shot, result, result.hits - defended.avoided)
    if shot.target.token:
        strike_shield(resolution, shot, defended)


def _tracer(resolution: Resolution, shot: Shot, hit: bool) -> None:
    target = (shot.target.token.id,) if shot.target.token else ()
    end = shot.stop.impact.point[:2] if shot.stopped and shot.stop else shot.target.point
    ends = (resolution.scene.grid.centre(shot.shooter.hex), end)
    resolution.draw(Line(ends, tracer=True, dashed=not hit, public=True, betrays=(shot.shooter.id, *target)))
