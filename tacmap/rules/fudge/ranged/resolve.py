"""Rolls a volley."""

from collections import Counter

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.light_actions import flash, has_lamp, shoot_out
from tacmap.rules.engine.modifiers import Modifier, itemised, total
from tacmap.rules.engine.resolution import Fate, Refused, Resolution
from tacmap.rules.fudge.combat.defence import AVOIDED, declare_defence, roll_defence
from tacmap.rules.fudge.combat.hit_location import roll_location
from tacmap.rules.fudge.combat.sight import fires_past_cover
from tacmap.rules.fudge.combat.telling import public_weapon
from tacmap.rules.fudge.harm.apply import inflict, log_damage_sum
from tacmap.rules.fudge.model.ladder import rung
from tacmap.rules.fudge.model.sheet import with_fields, with_round, with_weapon
from tacmap.rules.fudge.ranged.automatic_fire import RoundsOnTarget, recoil_lines
from tacmap.rules.fudge.ranged.log import name_of, show_outcome
from tacmap.rules.fudge.ranged.modifiers import difficulty_of
from tacmap.rules.fudge.ranged.setup import Shot, Volley, targets_after, volley_of
from tacmap.rules.fudge.rolls import relative_degree, roll_4df
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t


def attack(resolution: Resolution, action: Action) -> None:
    """Rolls a whole volley: recoil, defence, hits and wounds. Then spends the ammunition and logs the outcome."""
    volley = volley_of(resolution.scene, action)
    if isinstance(volley, Refusal):
        raise Refused(volley.reason)
    resolution.put(volley.actor)
    if not volley.weapon.thrown and volley.weapon.kind not in ("bow", "crossbow"):
        flash(resolution, volley.actor.id)
    _announce(resolution, action, volley)
    penalty, explained = volley.recoil.start, None
    struck: Counter[int] = Counter()
    escapes: dict[int, Fate] = {}
    for n, firing in enumerate(volley.firings):
        penalty = _recoil(resolution, volley, penalty)
        for number in firing.shots:
            shot = volley.shots[number]
            lines = (
                *shot.lines(not n and not number, penalty),
                *resolution.gm_modifier("attack", shot.target or volley.actor),
            )
            defence = declare_defence(resolution, shot.incoming(volley.actor)) if shot.target else "none"
            if explained != (number, lines):
                explained = (number, lines)
                _explain(resolution, shot, lines)
            on_target, degree = _roll_to_hit(resolution, volley.actor, shot, lines, defence)
            if on_target and shot.stopped_at:
                escapes[number] = "covered"
            elif on_target and shot.target is None and has_lamp(resolution.scene, shot.place):
                shoot_out(resolution, volley.actor, shot.place)
            elif degree is not None:
                struck[number] += _strike(resolution, volley.actor, shot, degree, firing.spread)
            elif on_target:
                escapes[number] = AVOIDED[defence]
    _spend(resolution, action, volley, penalty)
    show_outcome(resolution, action, volley, struck, escapes)


def _announce(resolution: Resolution, action: Action, volley: Volley) -> None:
    """Logs the attack's heading. The players' version does not say whether anybody is in a hex that is fired at."""
    who, whom = volley.actor.ref, tuple(map(name_of, volley.shots))
    named, weapon = (
        tuple(resolution.token(each).ref for each in dict.fromkeys(action.targets)),
        public_weapon(volley.actor, volley.weapon),
    )
    if volley.weapon.thrown and named:
        public = t("fudge.throws_at", "{who} throws {weapon} at {whom}.", who=who, weapon=weapon, whom=named)
    elif volley.weapon.thrown:
        public = t("fudge.throws", "{who} throws {weapon}.", who=who, weapon=weapon)
    elif named:
        public = t("fudge.shoots_at", "{who} shoots at {whom} with {weapon}.", who=who, whom=named, weapon=weapon)
    else:
        public = t("fudge.opens_fire_with", "{who} opens fire with {weapon}.", who=who, weapon=weapon)
    heading = t("fudge.attacks_with", "{who} attacks {whom} ({weapon}).", who=who, whom=whom, weapon=volley.weapon.name)
    resolution.log_gm(heading, "heading", public)
    if len(volley.shots) == 1 and (sight := volley.shots[0].sight):
        resolution.exposure = sight.levels


def _recoil(resolution: Resolution, volley: Volley, before: int) -> int:
    penalty, need, actor = volley.recoil.certain(before), volley.recoil.need, volley.actor
    if penalty is not None or need is None:
        return penalty or 0
    label = t("fudge.roll.recoil", "{who}: Strength against Recoil", who=actor.ref)
    lines = (*recoil_lines(actor, volley.weapon), *resolution.gm_modifier("recoil", actor))
    roll, need = roll_4df(resolution, "recoil", label, lines, by=actor, on=actor), -total(lines)
    if roll >= need:
        resolution.log_gm(
            t(
                "fudge.recoil_held",
                "Strength rolls {roll:+}, needing {need:+}: the recoil is held.",
                roll=roll,
                need=need,
            )
        )
    else:
        resolution.log_gm(
            t(
                "fudge.recoil_failed",
                "Strength rolls {roll:+}, needing {need:+}: the weapon kicks.",
                roll=roll,
                need=need,
            )
        )
    return int(roll < need)


def _explain(resolution: Resolution, shot: Shot, lines: tuple[Modifier, ...]) -> None:
    resolution.log_gm(
        t(
            "fudge.sum",
            "{whom}, {yards} yd ({band}). {items}: needs {need:+}.",
            whom=name_of(shot),
            band=shot.band.label,
            yards=shot.range_yd,
            items=itemised(lines),
            need=-total(lines),
        )
    )


def _roll_to_hit(
    resolution: Resolution, actor: Token, shot: Shot, lines: tuple[Modifier, ...], defence: str
) -> tuple[bool, int | None]:
    """Whether the roll met the difficulty, and the relative degree if it also beat any defence."""
    need, difficulty = -total(lines), difficulty_of(lines)
    trait = difficulty - need
    label = t("fudge.roll.attack", "{who}: attack on {whom}", who=actor.ref, whom=name_of(shot))
    roll = roll_4df(resolution, "attack", label, lines, by=actor, on=shot.target, range_yd=shot.range_yd)
    resolution.log_gm(
        t(
            "fudge.rolls",
            "{trait} rolls {roll:+}: {result} against {difficulty}, {verdict}.",
            trait=rung(trait),
            roll=roll,
            result=rung(trait + roll),
            difficulty=rung(difficulty),
            verdict=t("fudge.on_target", "on target") if roll >= need else t("fudge.a_miss", "a miss"),
        )
    )
    opposed = None
    if roll >= need and shot.target and defence != "none":
        opposed = roll_defence(resolution, shot.incoming(actor), defence, trait + roll)
    return roll >= need, relative_degree(roll, need, trait, opposed)


def _strike(resolution: Resolution, actor: Token, shot: Shot, degree: int, spread: RoundsOnTarget) -> int:
    """Rolls how many rounds hit, inflicts their wounds, and returns that number."""
    blow, target, rounds = shot.blow, shot.target, 1
    if target is None:
        return rounds
    if spread.dice:
        roll = resolution.roll("rounds", spread.dice, t("fudge.control.die", "Rounds that hit"), by=actor, on=target)
        rounds = spread.hits(roll)
        resolution.log_gm(
            t(
                "fudge.rounds_hit",
                "{dice} shows {roll}: {n} of {most} rounds hit.",
                dice=str(spread.dice),
                roll=roll,
                n=rounds,
                most=spread.most,
            )
        )
    log_damage_sum(resolution, blow, degree)
    if blow.locations:
        for _ in range(rounds):
            location = roll_location(resolution, shot.incoming(actor))
            inflict(resolution, target.id, blow.damage(degree, location), location)
    else:
        inflict(resolution, target.id, blow.damage(degree), rounds=rounds)
    return rounds


def _spend(resolution: Resolution, action: Action, volley: Volley, penalty: int) -> None:
    actor, weapon = resolution.token(volley.actor.id), volley.weapon
    use = replace(
        weapon.use,
        fired=weapon.use.fired + len(volley.firings),
        climb=penalty if volley.mode == "continuous" else weapon.use.climb,
        readies=weapon.rate.rounds - 1,
        mode=volley.mode,
        firings=action.options.firings(volley.mode),
    )
    loaded = None if weapon.ammo is None else max(0, weapon.ammo - sum(each.rounds for each in volley.firings))
    if loaded is not None:
        resolution.log_gm(t("fudge.left", "{weapon} has {n} {n:round|rounds} left.", weapon=weapon.name, n=loaded))
    fired = replace(weapon, use=use, loaded=loaded, ready=True)
    actor = with_fields(with_weapon(actor, fired), in_hand=volley.weapon.id, aim=None, foe=None)
    showing = actor.firing or any(_past_own_cover(resolution, action, actor, shot) for shot in volley.shots)
    resolution.put(replace(with_round(actor, acted=True, targets=targets_after(actor, action)), firing=showing))


def _past_own_cover(resolution: Resolution, action: Action, actor: Token, shot: Shot) -> bool:
    if shot.target and shot.sight and shot.target.id in action.targets:
        return shot.sight.view.past_own_cover
    return fires_past_cover(resolution.scene, actor, shot.place)
