"""Bolas, nets, lariats and harpoons taking hold."""

import numpy as np

from tacmap.rules.engine.dice import Dice
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.combat.defence import Defended
from tacmap.rules.gurps.combat.hit_location import Way
from tacmap.rules.gurps.harm.apply import Wound, roll_damage, wound
from tacmap.rules.gurps.harm.falling import drop_weapon, fall, lose_aim
from tacmap.rules.gurps.harm.formula import Blow, Guard, multiplier
from tacmap.rules.gurps.model.body import Place, of_kind, torso_of
from tacmap.rules.gurps.model.effects import NET_HP, SMALL_NET_HP, Snare
from tacmap.rules.gurps.model.notation.damage import Damage, parse_damage
from tacmap.rules.gurps.model.sheet import sheet_of, with_weapon
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import SNARES
from tacmap.rules.gurps.ranged.projectiles import land_hit, strike
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.rolls import ST, dexterity, quick_contest, roll_against, score
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t

ROPE_DR, ROPE_HP = 1, 2
_MELEE_NET_YD = 2
_LONGEST_ROPE_YD = 1000


def takes_hold(shot: Shot) -> bool:
    return shot.arm.weapon.kind in (*SNARES, "harpoon") and shot.mark.token is not None


def can_keep_hold(shot: Shot) -> bool:
    """A small net can be swung like a lariat at arm's length."""
    return shot.arm.weapon.kind == "net" and shot.arm.weapon.small and shot.range_yd <= _MELEE_NET_YD


def ensnare(table: Table, shot: Shot, result: Result, defended: Defended) -> None:
    assert shot.mark.token
    victim, kind = table.token(shot.mark.token.id), shot.arm.weapon.kind
    kind = "lariat" if can_keep_hold(shot) and shot.attack.options.keep_hold else kind
    parrying, parried = defended.choice == "parry", bool(defended.avoided)
    if parrying and parried and sheet_of(victim).blade and kind != "harpoon":
        _cut_in_flight(table, shot, victim)
        return
    if parrying and (kind == "bolas" or (kind == "lariat" and not parried)):
        table.say(t("gurps.wraps_arm", "It wraps round the parrying arm."))
        struck = strike(table, shot, Way(None), at=of_kind(sheet_of(victim), "arm"))
    elif defended.avoided:
        return
    elif kind == "net":
        struck = torso_of(sheet_of(victim)), Wound(0)
    else:
        struck = land_hit(table, shot, result, 0)
    if struck and kind == "harpoon":
        _barb(table, shot, *struck)
    elif struck:
        _wrap(table, shot, kind, struck[0])


def _cord_hp(weapon: Weapon) -> int:
    whole = ROPE_HP if weapon.kind != "net" else SMALL_NET_HP if weapon.small else NET_HP
    return max(1, whole - weapon.frayed)


def cord_guard(kind: str, blow: Blow) -> Guard:
    """A rope is Homogenous, and a net Diffuse."""
    if kind != "net":
        return Guard(0, blow.against(ROPE_DR), multiplier("homogenous", "torso", blow))
    pointed = blow.damage.piercing or blow.damage.type == "imp"
    return Guard(0, blow.against(ROPE_DR), multiplier("diffuse", "torso", blow), 1 if pointed else 2)


def _cut_in_flight(table: Table, shot: Shot, victim: Token) -> None:
    """The damage stays with the weapon, unless the thrower has another to take its place."""
    weapon, blow = shot.arm.weapon, Blow(parse_damage("sw cut").settled(sheet_of(victim).st_now))
    injury = left = _cord_hp(weapon)
    if weapon.kind != "bolas":
        basic = roll_damage(table, blow, victim, None, "rope_damage")
        injury = int(cord_guard(weapon.kind, blow).injury(np.array([basic]))[0])
    thrower, counted = table.token(shot.shooter.id), shot.arm.rounds is not None
    if injury >= left:
        table.tell(t("gurps.cuts_cords", "{who} cuts the cords.", who=victim.ref))
        ruined = None if counted or shot.arm.shots.thrown else "broken"
        table.put(with_weapon(thrower, shot.arm.index, frayed=0, fault=ruined))
        return
    text = t("gurps.rope_damaged", "The cords take {injury} damage: {hp} HP left.", injury=injury, hp=left - injury)
    table.say(text, "result")
    table.put(with_weapon(thrower, shot.arm.index, frayed=(weapon.frayed + injury) * ((shot.arm.rounds or 0) <= 1)))


def _tethered(shot: Shot, snare: Snare) -> Snare:
    length_yd = int(min(shot.arm.range.most, _LONGEST_ROPE_YD))
    thrower, arm = shot.shooter.id, shot.arm
    return replace(
        snare, holder=thrower, length_yd=length_yd, tether_st=arm.weapon.tether_st, thrower=thrower, slot=arm.index
    )


def _barb(table: Table, shot: Shot, place: Place, hurt: Wound) -> None:
    assert shot.mark.token
    if hurt.penetrating and hurt.injury:
        victim = table.put(table.token(shot.mark.token.id).with_conditions("harpooned"))
        table.add_effect(_tethered(shot, Snare(victim.id, "harpoon", place.kind, wound=hurt.injury)))
        table.tell(t("gurps.barbed", "The harpoon sticks in {whom}.", whom=victim.ref))


def _wrap(table: Table, shot: Shot, kind: str, place: Place) -> None:
    assert shot.mark.token
    victim, small, hp = table.token(shot.mark.token.id), shot.arm.weapon.small, _cord_hp(shot.arm.weapon)
    if kind == "net":
        snare = Snare(victim.id, "net", small=small, hp=hp)
    else:
        snare = (
            Snare(victim.id, "bolas", place.kind)
            if kind == "bolas"
            else _tethered(shot, Snare(victim.id, "lariat", place.kind, hp=hp))
        )
    if not place.carried:
        table.add_effect(snare)
        chokes = ("suffocating",) * (kind == "bolas" and place.kind == "neck")
        victim = table.put(lose_aim(victim).with_conditions("entangled", *chokes))
        table.tell(t("gurps.entangled", "{who} is entangled.", who=victim.ref))
    if kind == "bolas" and place.kind in ("arm", "hand"):
        skill = score(shot.arm.weapon.skill, t("weapon.skill", "Skill"))
        label = t("gurps.roll.disarm", "Disarming")
        if quick_contest(table, label, (shot.shooter, skill), (victim, score(sheet_of(victim).st_now, ST))) > 0:
            drop_weapon(table, victim.id)
    elif place.kind in ("leg", "foot") and kind != "net":
        _trip(table, victim, lariat=kind == "lariat")


def _trip(table: Table, victim: Token, lariat: bool) -> None:
    sheet = sheet_of(victim)
    running = max(sheet.state.ran_yd, sheet.state.moved_yd) > sheet.step_yd
    if victim.posture == "prone" or not (running or lariat):
        return
    lines = dexterity(victim, (-4 * (running and lariat), t("gurps.mod.running", "Running")))
    if not roll_against(table, "balance", t("gurps.roll.balance", "Keeping upright"), victim, lines).success:
        fall(table, victim.id)
        blow = Blow(Damage(Dice(1, adds=-2 if running else -4)))
        wound(table, victim.id, torso_of(sheet), blow, roll_damage(table, blow, None, victim, "fall_damage"))
