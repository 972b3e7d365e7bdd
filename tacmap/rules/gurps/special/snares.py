"""Bolas, nets, lariats and harpoons taking hold."""

import numpy as np

from tacmap.rules.engine.dice import Dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.defence import Defended
from tacmap.rules.gurps.combat.hit_location import Placement
from tacmap.rules.gurps.harm.apply import Wound, roll_damage, wound
from tacmap.rules.gurps.harm.falling import drop_weapon, fall, lose_aim
from tacmap.rules.gurps.harm.formula import Blow, Protection, multiplier
from tacmap.rules.gurps.model.body import HitLocation, location_of_kind, torso_of
from tacmap.rules.gurps.model.effects import NET_HP, SMALL_NET_HP, Snare
from tacmap.rules.gurps.model.in_hand import hands_of, ranged_held
from tacmap.rules.gurps.model.notation.damage import Damage, parse_damage
from tacmap.rules.gurps.model.sheet import sheet_of, with_weapon
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import SNARES
from tacmap.rules.gurps.ranged.incoming import has_edge
from tacmap.rules.gurps.ranged.projectiles import gets_past_cover, land_hit, strike
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.ranged.telling import say_if_unhit
from tacmap.rules.gurps.rolls import ST, dexterity, itemised_score, quick_contest, roll_against
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t

ROPE_DR, ROPE_HP = 1, 2
_LONGEST_ROPE_YD = 1000


def takes_hold(shot: Shot) -> bool:
    """Whether the shot is a bolas, net, lariat or harpoon aimed at a figure."""
    return shot.wielded.weapon.kind in (*SNARES, "harpoon") and shot.target.token is not None


def ensnare(resolution: Resolution, shot: Shot, result: Result, defended: Defended) -> None:
    """Resolves a hit by a bolas, net, lariat or harpoon, including what a parry does to it."""
    assert shot.target.token
    victim, kind = resolution.token(shot.target.token.id), shot.kind
    parrying, parried = defended.choice == "parry", bool(defended.avoided)
    if parrying and parried and has_edge(victim, defended.parry) and kind != "harpoon":
        _cut_in_flight(resolution, shot, victim)
        return
    if parrying and (kind == "bolas" or (kind == "lariat" and not parried)):
        resolution.log_gm(t("gurps.wraps_arm", "It wraps round the parrying arm."))
        struck = strike(resolution, shot, Placement(None), at=location_of_kind(sheet_of(victim), "arm"))
    elif defended.avoided:
        return
    elif kind == "net":
        struck = (torso_of(sheet_of(victim)), Wound(0)) if gets_past_cover(resolution, shot) else None
        if struck is None:
            say_if_unhit(resolution, victim, len(resolution.hits))
    else:
        struck = land_hit(resolution, shot, result, 0)
    if struck and kind == "harpoon":
        _barb(resolution, shot, *struck)
    elif struck:
        _wrap(resolution, shot, kind, struck[0])


def _cord_hp(weapon: Weapon) -> int:
    whole = ROPE_HP if weapon.kind != "net" else SMALL_NET_HP if weapon.small else NET_HP
    return max(1, whole - weapon.frayed)


def cord_protection(kind: str, blow: Blow) -> Protection:
    """A snare's Protection against a blow. A rope is Homogenous, and a net Diffuse."""
    if kind != "net":
        return Protection(0, blow.against(ROPE_DR), multiplier("homogenous", "torso", blow))
    pointed = blow.damage.piercing or blow.damage.type == "imp"
    return Protection(0, blow.against(ROPE_DR), multiplier("diffuse", "torso", blow), 1 if pointed else 2)


def _cut_in_flight(resolution: Resolution, shot: Shot, victim: Token) -> None:
    """Damages a bolas, net or lariat that was parried with a blade.

    The damage stays with the weapon, unless the thrower has another to take its place.
    """
    weapon, blow = shot.wielded.weapon, Blow(parse_damage("sw cut").settled(sheet_of(victim).st_now))
    injury = left = _cord_hp(weapon)
    if weapon.kind != "bolas":
        basic = roll_damage(resolution, blow, victim, None, "rope_damage")
        injury = int(cord_protection(weapon.kind, blow).injury(np.array([basic]))[0])
    thrower, counted = resolution.token(shot.shooter.id), shot.wielded.rounds is not None
    if injury >= left:
        resolution.log_public(t("gurps.cuts_cords", "{who} cuts the cords.", who=victim.ref))
        ruined = None if counted or shot.wielded.shots.thrown else "broken"
        resolution.put(with_weapon(thrower, shot.wielded.id, frayed=0, fault=ruined))
        return
    text = t("gurps.rope_damaged", "The cords take {injury} damage: {hp} HP left.", injury=injury, hp=left - injury)
    resolution.log_gm(text, "result")
    resolution.put(
        with_weapon(thrower, shot.wielded.id, frayed=(weapon.frayed + injury) * ((shot.wielded.rounds or 0) <= 1))
    )


def _tethered(shot: Shot, snare: Snare) -> Snare:
    length_yd = int(min(shot.wielded.range.most, _LONGEST_ROPE_YD))
    thrower, wielded = shot.shooter.id, shot.wielded
    return replace(
        snare,
        holder=thrower,
        length_yd=length_yd,
        tether_st=wielded.weapon.tether_st,
        thrower=thrower,
        weapon_id=wielded.id,
    )


def _barb(resolution: Resolution, shot: Shot, location: HitLocation, hurt: Wound) -> None:
    assert shot.target.token
    if hurt.penetrating and hurt.injury:
        victim = resolution.put(resolution.token(shot.target.token.id).with_conditions("harpooned"))
        resolution.add_effect(_tethered(shot, Snare(victim.id, "harpoon", location.kind, wound=hurt.injury)))
        resolution.log_public(t("gurps.barbed", "The harpoon sticks in {whom}.", whom=victim.ref))


def _wrap(resolution: Resolution, shot: Shot, kind: str, location: HitLocation) -> None:
    assert shot.target.token
    victim, small, hp = resolution.token(shot.target.token.id), shot.wielded.weapon.small, _cord_hp(shot.wielded.weapon)
    if kind == "net":
        snare = Snare(victim.id, "net", small=small, hp=hp)
    else:
        snare = Snare(victim.id, "bolas", location.kind, off_hand=location.like.startswith("left"))
    if kind == "lariat":
        swung = shot.wielded.weapon.kind == "net"
        snare = _tethered(shot, replace(snare, what="lariat", small=swung, hp=hp))
    if kind == "net":
        resolution.befalls(victim, "hit")
    if not location.carried:
        resolution.add_effect(snare)
        chokes = ("suffocating",) if kind == "bolas" and location.kind == "neck" else ()
        victim = resolution.put(lose_aim(victim).with_conditions("entangled", *chokes))
        resolution.log_public(t("gurps.entangled", "{who} is entangled.", who=victim.ref))
    if kind == "bolas" and _holds_something(victim, location):
        skill = itemised_score(shot.wielded.weapon.skill, t("weapon.skill", "Skill"))
        label = t("gurps.roll.disarm", "Disarming")
        if (
            quick_contest(
                resolution, label, (shot.shooter, skill), (victim, itemised_score(sheet_of(victim).st_now, ST))
            )
            > 0
        ):
            drop_weapon(resolution, victim.id)
    elif location.kind in ("leg", "foot") and kind != "net":
        _trip(resolution, victim, lariat=kind == "lariat")


def _holds_something(victim: Token, location: HitLocation) -> bool:
    """Whether a location is a weapon, or an arm or a hand with one in it."""
    if location.kind not in ("arm", "hand"):
        return False
    wielded, hands = ranged_held(victim), hands_of(victim)
    if wielded and (wielded.weapon.kind == "innate" or not wielded.weapon.ready):
        return location.carried
    return location.carried or (hands.left if location.like.startswith("left") else hands.right) is not None


def _trip(resolution: Resolution, victim: Token, lariat: bool) -> None:
    sheet = sheet_of(victim)
    running = max(sheet.state.ran_yd, sheet.state.moved_yd) > sheet.step_yd
    if victim.posture == "prone" or not (running or lariat):
        return
    lines = dexterity(victim, (-4 * (running and lariat), t("gurps.mod.running", "Running")))
    if not roll_against(resolution, "balance", t("gurps.roll.balance", "Keeping upright"), victim, lines).success:
        fall(resolution, victim.id)
        blow = Blow(Damage(Dice(1, adds=-2 if running else -4)))
        wound(resolution, victim.id, torso_of(sheet), blow, roll_damage(resolution, blow, None, victim, "fall_damage"))
