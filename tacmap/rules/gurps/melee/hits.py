"""What a melee attack does once it is past the defence: a wound, a broken weapon, a slam, a shove or a hold."""

import math
from collections import defaultdict

import numpy as np

from tacmap.geometry.hexes import distance
from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.binding import bind
from tacmap.rules.gurps.combat.hit_location import locations_for_roll, roll_location
from tacmap.rules.gurps.combat.holds import release
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.combat.sight import sides_from_facing
from tacmap.rules.gurps.harm.afflictions import resist_damage
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.collisions import collision_dice
from tacmap.rules.gurps.harm.criticals import roll_critical
from tacmap.rules.gurps.harm.falling import drop_weapon, fall, lose_aim
from tacmap.rules.gurps.harm.formula import ORDINARY, Blow
from tacmap.rules.gurps.harm.knockback import knock_back
from tacmap.rules.gurps.harm.objects import damage_shield, object_protection
from tacmap.rules.gurps.melee.criticals import break_weapon, drop, keep_upright, limb_of
from tacmap.rules.gurps.melee.modifiers import DISARM, skill_lines, strong_bonus
from tacmap.rules.gurps.melee.setup import Strike
from tacmap.rules.gurps.model.body import HitLocation, armour, location_named, location_of_kind, torso_of
from tacmap.rules.gurps.model.in_hand import ranged_held
from tacmap.rules.gurps.model.melee_modes import Mode, melee_held, skill_bonus, with_adds, with_melee
from tacmap.rules.gurps.model.notation.damage import Damage, is_no_damage
from tacmap.rules.gurps.model.sheet import MOST_INJURY, sheet_of, state_of, with_state, with_weapon
from tacmap.rules.gurps.model.state import Hold
from tacmap.rules.gurps.rolls import ROLLS, itemised_score, roll_against
from tacmap.scene import Token
from tacmap.text import t

_HARD_DR = 3
_HAFTED_DR = 4
_MOST_REROLLS = 10


def random_locations(strike: Strike, from_behind: bool) -> dict[HitLocation, float]:
    """The chance of each random location. One that is out of reach is rolled again."""
    chances = defaultdict[HitLocation, float](float)
    for roll, chance in ROLLS:
        found = locations_for_roll(sheet_of(strike.target), roll, from_behind)
        for location in found:
            if location.key not in strike.barred:
                chances[location] += chance / len(found)
    whole = sum(chances.values())
    return {location: chance / whole for location, chance in chances.items()} or {_easiest(strike): 1.0}


def _easiest(strike: Strike) -> HitLocation:
    return max(strike.open_locations, key=lambda each: each.penalty, default=torso_of(sheet_of(strike.target)))


def random_location(resolution: Resolution, strike: Strike, incoming: Incoming) -> HitLocation:
    """Rolls a location until it is one within reach. Dice that keep missing it settle for the easiest."""
    possible = random_locations(strike, incoming.from_behind)
    for _ in range(_MOST_REROLLS * (1 + len(strike.barred))) if len(possible) > 1 else ():
        if (location := roll_location(resolution, strike.attacker, strike.target, incoming)) in possible:
            return location
    return max(possible, key=lambda each: possible[each])


def riders_of(mode: Mode) -> tuple[tuple[Damage, ...], Damage | None]:
    """A mode's linked damage, and its follow-up."""
    linked, damage = [], mode.damage.linked
    while damage:
        linked.append(damage)
        damage = damage.linked
    return tuple(linked), mode.follow_up or mode.damage.follow_up


def land_blow(
    resolution: Resolution, strike: Strike, mode: Mode, incoming: Incoming, location: HitLocation, critical: bool
) -> None:
    """Rolls and applies a blow's damage, with whatever it carries and whatever it does to the striker."""
    attacker, victim, row = resolution.token(strike.attacker.id), resolution.token(strike.target.id), ORDINARY
    if critical:
        location, row = roll_critical(resolution, attacker, victim, location, incoming.from_behind)
    blow, (linked, follow_up) = incoming.blow._replace(critical=row), riders_of(mode)
    if mode.weapon.binding:
        bind(resolution, victim.id, mode.weapon.binding, attacker, "sticky" in blow.damage.notes)
    if blow.damage.resist:
        resolution.befalls(victim, "hit")
        resolution.log_public(t("gurps.is_hit", "{who} is hit ({place}).", who=victim.ref, place=location.label))
        resist_damage(resolution, victim.id, blow.damage, location)
        return
    basic = 0 if is_no_damage(mode.weapon.damage) else roll_damage(resolution, blow, attacker, victim)
    hurt = wound(resolution, victim.id, location, blow, basic, source=strike.origin)
    carried = [(follow_up, "follow_up_damage", 0)] if follow_up and hurt.penetrating else []
    for damage, purpose, dr in (*((each, "linked_damage", None) for each in linked), *carried):
        if damage.resist:
            resist_damage(resolution, victim.id, damage, location if dr is None else None)
        elif damage.dice:
            rider = Blow(damage)
            wound(
                resolution, victim.id, location, rider, roll_damage(resolution, rider, attacker, victim, purpose), dr=dr
            )
    if mode.sticks and hurt.penetrating and hurt.injury and not mode.weapon.unarmed:
        stuck = with_melee(resolution.token(attacker.id), mode.id, stuck_in=victim.id)
        resolution.put(with_state(stuck, stuck_injury=hurt.injury))
        resolution.log_public(t("gurps.sticks", "{who}'s weapon sticks fast.", who=attacker.ref))
    if mode.weapon.unarmed and blow.damage.type == "cr":
        _hurt_striker(resolution, attacker, mode, basic, armour(sheet_of(victim), location, "cr"))


def _hurt_striker(resolution: Resolution, attacker: Token, mode: Mode, basic: int, dr: int) -> None:
    sheet = sheet_of(attacker)
    part = location_of_kind(sheet, mode.weapon.unarmed or "") or limb_of(sheet, mode)
    if dr >= _HARD_DR and (jolt := min(basic // 5, dr)) > armour(sheet, part, "cr"):
        resolution.log_gm(t("gurps.hurts_self", "Striking hard armour bare hurts {who}.", who=attacker.ref))
        wound(resolution, attacker.id, part, Blow(Damage()), jolt)


def strike_shield(resolution: Resolution, strike: Strike, blow: Blow) -> None:
    """Damages a shield that took a blow, and passes what it cannot stop on to its bearer."""
    bearer = resolution.token(strike.target.id)
    sheet = sheet_of(bearer)
    (dr, hp), basic = sheet.shield_figures, roll_damage(resolution, blow, strike.attacker, bearer)
    damage_shield(resolution, bearer.id, blow, basic)
    if basic > (stopped := blow.against(dr + hp // 4)):
        label = t("gurps.roll.shield_arm", "Shield arm on 1-2")
        on_arm = resolution.roll("shield_arm", D6, label, by=strike.attacker, on=bearer) <= 2
        location = (location_named(sheet, "left_arm") if on_arm else strike.location) or torso_of(sheet)
        wound(resolution, bearer.id, location, blow, basic, cover=stopped)


def strike_weapon(resolution: Resolution, strike: Strike, mode: Mode, blow: Blow) -> None:
    """Resolves a hit on the foe's weapon: damage to it, or a contest to disarm."""
    victim = resolution.token(strike.target.id)
    held = melee_held(sheet_of(victim))
    resolution.befalls(victim, "hit")
    resolution.log_public(t("gurps.weapon_struck", "{who}'s weapon is struck.", who=victim.ref))
    if strike.options.disarm:
        _disarm(resolution, strike, mode, victim)
    elif held is None or not held.weapon.weight:
        resolution.log_gm(t("gurps.weightless", "It has no weight on its sheet, so it does not break."))
    else:
        dr, hp = _HAFTED_DR if held.weapon.dr is None else held.weapon.dr, math.ceil(8 * math.cbrt(held.weapon.weight))
        basic = 0 if is_no_damage(mode.weapon.damage) else roll_damage(resolution, blow, strike.attacker, victim)
        injury = int(object_protection(dr, blow).injury(np.array([basic]))[0])
        taken = min(MOST_INJURY, held.weapon.injury + injury)
        resolution.put(with_melee(victim, held.id, injury=taken))
        text = t(
            "gurps.weapon_damaged",
            "{weapon} (DR {dr}) takes {injury}: {left}/{hp} HP.",
            weapon=held.label,
            dr=dr,
            injury=injury,
            left=hp - taken,
            hp=hp,
        )
        resolution.log_gm(text, "result")
        if taken >= hp:
            break_weapon(resolution, victim.id, held)


def _disarm(resolution: Resolution, strike: Strike, mode: Mode, victim: Token) -> None:
    held, gun = melee_held(sheet_of(victim)), ranged_held(victim)
    if (weapon := held or gun) is None:
        return
    snags = Modifier("snags", 2 if mode.weapon.snags else 0, t("gurps.snags", "Made for disarming"))
    grip = (2 if weapon.two_handed else 0, t("gurps.mod.two_hands", "Two hands"))
    skill = held.weapon.skill if held else sheet_of(victim).dx
    own = roll_against(resolution, "contest", DISARM, strike.attacker, (*skill_lines(strike, mode), snags))
    other = roll_against(resolution, "contest", DISARM, victim, itemised_score(skill, t("weapon.skill", "Skill"), grip))
    lead = (own.need - own.total) - (other.need - other.total)
    if own.fumble and not mode.weapon.unarmed:
        drop(resolution, strike.attacker.id, mode)
    elif lead > 0:
        drop_weapon(resolution, victim.id)
    elif lead > -3:
        unready = with_melee if held else with_weapon
        resolution.put(unready(lose_aim(victim), weapon.id, ready=False))
        resolution.log_public(t("gurps.slips", "{who} must ready the weapon again.", who=victim.ref))


def slam_velocity(strike: Strike) -> int:
    """The yards that the attacker has run, and the foe's too if he was coming head-on."""
    foe, state = state_of(strike.target), strike.sheet.state
    start = state.began_at or strike.origin
    closing = foe.began_at is not None and distance(foe.began_at, start) > distance(strike.target.hex, start)
    head_on = closing and sides_from_facing(strike.target, strike.origin) == 0
    return max(1, state.moved_yd) + (foe.ran_yd if head_on else 0)


def slam_blows(strike: Strike) -> tuple[Blow, Blow]:
    """The damage that the attacker deals in a slam, and that which he takes."""
    sheet, velocity = strike.sheet, slam_velocity(strike)
    own, other = (collision_dice(each.full_hp, velocity) for each in (sheet, sheet_of(strike.target)))
    per_die = max(skill_bonus(sheet, "brawling"), skill_bonus(sheet, "sumo wrestling"))
    shield = sheet.shield_db if strike.options.slam == "shield" else 0
    adds = strong_bonus(strike, own.count) + per_die * own.count + shield
    return Blow(with_adds(Damage(own), adds)), Blow(Damage(other))


def land_slam(resolution: Resolution, strike: Strike) -> None:
    attacker, victim = resolution.token(strike.attacker.id), resolution.token(strike.target.id)
    own, other = slam_blows(strike)
    resolution.log_gm(t("gurps.slam.velocity", "They collide at {yards} yd a second.", yards=slam_velocity(strike)))
    dealt, taken = roll_damage(resolution, own, attacker, victim), roll_damage(resolution, other, victim, attacker)
    wound(resolution, victim.id, torso_of(sheet_of(victim)), own, dealt)
    if strike.options.slam == "shield":
        damage_shield(resolution, attacker.id, other, taken)
    else:
        wound(resolution, attacker.id, torso_of(strike.sheet), other, taken)
    if dealt and dealt >= 2 * taken:
        fall(resolution, victim.id)
    elif taken and taken >= 2 * dealt:
        fall(resolution, attacker.id)
    elif dealt and dealt >= taken:
        keep_upright(resolution, victim.id)


def shove_blow(strike: Strike) -> Blow:
    """A shove's damage, which is doubled and only knocks back."""
    damage = strike.mode.damage
    dice = damage.dice.count if damage.dice else 0
    per_die = skill_bonus(strike.sheet, "sumo wrestling") - (strike.options.arms == 1)
    return Blow(with_adds(damage, per_die * dice + strong_bonus(strike, dice))._replace(tags=("dkb",)))


def land_shove(resolution: Resolution, strike: Strike) -> None:
    victim, blow = resolution.token(strike.target.id), shove_blow(strike)
    basic = roll_damage(resolution, blow, strike.attacker, victim)
    resolution.befalls(victim, "hit")
    resolution.log_public(t("gurps.shoved", "{who} is shoved.", who=victim.ref))
    knock_back(resolution, victim.id, blow, basic, strike.origin)


def land_grapple(resolution: Resolution, strike: Strike, location: HitLocation) -> None:
    release(resolution, strike.attacker.id)
    hold = Hold(strike.target.id, location.key, strike.options.arms)
    attacker = resolution.put(with_state(resolution.token(strike.attacker.id), hold=hold))
    victim = resolution.put(lose_aim(resolution.token(strike.target.id)).with_conditions("grappled"))
    resolution.befalls(victim, "hit")
    resolution.log_public(
        t("gurps.holds", "{who} has hold of {whom} ({place}).", who=attacker.ref, whom=victim.ref, place=location.label)
    )
