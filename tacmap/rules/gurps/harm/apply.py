"""What a blow does to a figure: injury, shock, crippling and knockdown."""

from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Hex
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.burning import ignite_figure, roll_to_catch_fire
from tacmap.rules.gurps.harm.death import blow_up, lose_fp, lose_hp
from tacmap.rules.gurps.harm.falling import drop_weapon, fall, is_vehicle, lose_aim, put_out_of_action
from tacmap.rules.gurps.harm.formula import (
    ORDINARY,
    Blow,
    Critical,
    Protection,
    can_cripple,
    crippling_injury,
    is_immune,
    protection_of,
    trait_notes,
    wounded_as,
)
from tacmap.rules.gurps.harm.knockback import knock_back
from tacmap.rules.gurps.harm.recovery import start_bleeding
from tacmap.rules.gurps.harm.side_effects import apply_enhancements, shrugs_off
from tacmap.rules.gurps.model.body import EXTREMITIES, HEAD, LIMBS, WHOLE_BODY, HitLocation
from tacmap.rules.gurps.model.notation.damage import Damage, unread_notes
from tacmap.rules.gurps.model.notation.wording import damage_text
from tacmap.rules.gurps.model.sheet import MOST_INJURY, Sheet, sheet_of, with_fields, with_state
from tacmap.rules.gurps.model.state import OUT
from tacmap.rules.gurps.model.traits import TRAIT_NAMES
from tacmap.rules.gurps.rolls import WILL, health, itemised_score, roll_against
from tacmap.scene import Token
from tacmap.text import Text, t


class Wound(NamedTuple):
    """What one hit did: its basic damage, the part that penetrated DR, and the HP lost."""

    basic: int
    penetrating: int = 0
    injury: int = 0


def roll_damage(resolution: Resolution, blow: Blow, by: Token | None, on: Token | None, purpose: str = "damage") -> int:
    """Rolls and logs a blow's basic damage, and returns it. Asks the GM if the blow has no dice."""
    dice, label = blow.damage.dice, t("gurps.damage", "Damage")
    for note in unread_notes(blow.damage.alone):
        resolution.log_gm(note, "result")
    if dice is None:
        rolled = resolution.ask_number(purpose, label, on=on)
    elif not dice.count or blow.critical.maximum:
        rolled = dice.most
    else:
        rolled = resolution.roll(purpose, dice, label, by=by, on=on)
    basic = int(blow.basic(np.array([rolled]))[0])
    shown = damage_text(blow.damage.alone._replace(unread=(), notes=()))
    steps = [t("gurps.damage.rolled", "{dice} gives {total}", dice=shown, total=rolled)]
    if blow.halved:
        steps.append(t("gurps.damage.halved", "halved at 1/2D"))
    if blow.divided_by > 1:
        steps.append(t("gurps.damage.divided", "÷{by} for distance", by=blow.divided_by))
    if blow.critical.times > 1:
        steps.append(t("gurps.damage.times", "×{times} for the critical", times=blow.critical.times))
    if basic == rolled:
        resolution.log_gm(t("gurps.damage.plain", "Damage: {steps}.", steps=tuple(steps)))
    else:
        resolution.log_gm(t("gurps.damage.basic", "Damage: {steps} = {basic}.", steps=tuple(steps), basic=basic))
    return basic


def wound(
    resolution: Resolution,
    victim_id: int,
    location: HitLocation,
    blow: Blow,
    basic: int,
    *,
    cover: int = 0,
    dr: int | None = None,
    source: Hex | None = None,
    ignites: bool = True,
    told: bool = True,
    rider: bool = False,
) -> Wound:
    """Applies one hit to a location, through cover and DR, with all that follows.

    `cover` is the damage already stopped, `dr` replaces the location's own, and `source` is where knockback comes from.
    Unless `told`, the players get no line for the hit, as for a second wound from one attack. A `rider` is a
    follow-up or linked damage, which is part of a hit that has been told.
    """
    victim = resolution.token(victim_id)
    protection = protection_of(sheet_of(victim), location, blow, cover, dr)
    through, injury = (int(each(np.array([basic]))[0]) for each in (protection.penetrating, protection.injury))
    for note in trait_notes(sheet_of(victim), location, blow, own_dr=dr is None):
        resolution.log_gm(note)
    if is_immune(sheet_of(victim), blow.damage):
        through, ignites = 0, False
    elif injury != basic or protection.dr or protection.cover:
        resolution.log_gm(_sum(basic, protection, through, injury))
    if (through or injury) and not blow.recurs and shrugs_off(resolution, victim_id, blow.damage):
        resolution.hit(victim, location.key, 0)
        return Wound(basic)
    victim = _wear_armour(resolution, victim, max(0, basic - cover), protection.dr)
    if blow.damage.type == "fat":
        resolution.log_gm(t("gurps.tires", "{who} loses {fp} FP.", who=victim.ref, fp=injury), "result")
        resolution.hit(victim, location.key, lose_fp(resolution, victim_id, injury))
        apply_enhancements(resolution, victim_id, location, blow, through, injury)
        return Wound(basic, through)
    resolution.hit(victim, location.key, injury)
    if rider and not injury:
        resolution.log_gm(t("gurps.no_more_harm", "It does {who} no further harm.", who=victim.ref))
    else:
        _announce(resolution, victim, location, injury, told and not rider)
    if injury:
        _suffer(resolution, victim, location, injury, blow.critical, blow.damage)
    _critical_extras(resolution, victim_id, blow.critical)
    if not is_immune(sheet_of(victim), blow.damage):
        apply_enhancements(resolution, victim_id, location, blow, through, injury)
    if ignites and basic > cover:
        ignite_figure(resolution, victim_id, blow, basic - cover)
    if source is not None and (blow.damage.type == "cr" or (blow.damage.type == "cut" and not through)):
        knock_back(resolution, victim_id, blow, basic - cover, source)
    return Wound(basic, through, injury)


def _wear_armour(resolution: Resolution, victim: Token, basic: int, dr: int) -> Token:
    """Wears away ablative DR by what it stopped, and semi-ablative DR by a tenth of what struck it."""
    sheet = sheet_of(victim)
    ablative, semi = max(0, sheet.ablative - sheet.dr_lost), sheet.ablative + sheet.semi_ablative - sheet.dr_lost
    lost = min(basic, dr, ablative) if ablative else min(basic // 10, semi)
    if lost <= 0 or not dr:
        return victim
    resolution.log_gm(t("gurps.ablates", "{who}'s ablative DR loses {lost}.", who=victim.ref, lost=lost))
    return resolution.put(with_fields(victim, dr_lost=sheet.dr_lost + lost))


def _sum(basic: int, protection: Protection, through: int, injury: int) -> Text:
    steps = [t("gurps.sum.basic", "{basic} damage", basic=basic)]
    if protection.cover:
        steps.append(t("gurps.sum.cover", "less cover DR {dr}", dr=protection.cover))
    if protection.dr:
        steps.append(t("gurps.sum.dr", "less DR {dr}", dr=protection.dr))
    if through and protection.multiplier != 1:
        steps.append(t("gurps.sum.multiplier", "×{times} for the wound", times=str(protection.multiplier)))
    if injury and protection.reduction > 1:
        steps.append(t("gurps.sum.reduction", "÷{by} for Damage Reduction", by=protection.reduction))
    if through and injury == protection.most:
        steps.append(t("gurps.sum.most", "at most {most} there", most=protection.most))
    if injury and not through:
        steps.append(t("gurps.sum.blunt", "as blunt trauma"))
    return t("gurps.sum", "{steps} = {injury} injury.", steps=tuple(steps), injury=injury)


def _announce(resolution: Resolution, victim: Token, location: HitLocation, injury: int, told: bool = True) -> None:
    sheet = sheet_of(victim)
    text = t(
        "gurps.injured",
        "{who} is hit ({place}) for {injury}: {left}/{hp} HP.",
        who=victim.ref,
        place=location.label,
        injury=injury,
        left=sheet.hp_left - injury,
        hp=sheet.full_hp,
    )
    if not injury:
        text = t("gurps.unhurt_by_hit", "{who} is hit ({place}) but not hurt.", who=victim.ref, place=location.label)
    public = t("gurps.is_hit", "{who} is hit ({place}).", who=victim.ref, place=location.label)
    if location == WHOLE_BODY:
        public = t("gurps.whole.is_hit", "{who} is hit.", who=victim.ref)
    resolution.log_gm(text, "result", public if told else None)


def injure(resolution: Resolution, victim_id: int, location: HitLocation, injury: int) -> None:
    """Applies injury directly to a location, ignoring armour, with shock, crippling and knockdown."""
    victim = resolution.token(victim_id)
    resolution.hit(victim, location.key, injury)
    if injury:
        sheet, who, place = sheet_of(victim), victim.ref, location.label
        text = t(
            "gurps.injured_directly",
            "{who} is hurt ({place}) for {injury}: {left}/{hp} HP.",
            who=who,
            place=place,
            injury=injury,
            left=sheet.hp_left - injury,
            hp=sheet.full_hp,
        )
        resolution.log_gm(text, "result", t("gurps.is_hurt", "{who} is hurt ({place}).", who=who, place=place))
        _suffer(resolution, victim, location, injury, ORDINARY, None)


def _suffer(
    resolution: Resolution, victim: Token, location: HitLocation, injury: int, critical: Critical, damage: Damage | None
) -> None:
    sheet = sheet_of(victim)
    kind = wounded_as(sheet, location)
    tender = kind == "groin" and "female" not in sheet.traits
    doubled = critical.shocks or (tender and damage is not None and damage.type == "cr")
    hurt = min(MOST_INJURY, sheet.state.hurt + injury * (1 + doubled))
    resolution.put(with_state(victim, hurt=hurt, doubled=doubled or sheet.state.doubled))
    lose_hp(resolution, victim.id, injury, damage)
    frail = can_cripple(sheet_of(resolution.token(victim.id)))
    crippled = frail and injury >= (crippling_injury(sheet, kind) or MOST_INJURY + 1)
    if crippled or (frail and critical.shocks and kind in (*LIMBS, *EXTREMITIES)):
        disable(resolution, victim.id, location, None if crippled else max(2, 16 - sheet.ht))
    if crippled and kind != "eye" and "fragile_brittle" in sheet.traits:
        broken = t("gurps.breaks_off", "{who} loses a limb ({place}).", who=victim.ref, place=location.label)
        resolution.log_public(broken)
    major = crippled or critical.major or 2 * injury > sheet.full_hp
    shocking = injury >= sheet.full_hp // 10 and "high_pain_threshold" not in sheet.traits
    if major or (shocking and kind in (*HEAD, "vitals")):
        penalty = -10 if kind in ("skull", "eye") else -5 * (tender or kind in ("face", "vitals"))
        _knockdown(resolution, victim.id, sheet, (penalty * major, location.label), major)
    if major:
        roll_to_catch_fire(resolution, victim.id, kind, injury, damage)
    if damage:
        start_bleeding(resolution, victim.id, damage, major)
    _keep_aim(resolution, resolution.token(victim.id))


def disable(resolution: Resolution, victim_id: int, location: HitLocation, seconds: int | None) -> None:
    """Cripples a location, or numbs it for a while."""
    victim = resolution.token(victim_id)
    state = sheet_of(victim).state
    if seconds is not None:
        resolution.put(with_state(victim, numb={**state.numb, location.key: seconds}))
    elif location.key in state.crippled:
        return
    else:
        resolution.put(with_state(victim, crippled=(*state.crippled, location.key)))
    text = t("gurps.crippled", "{who} loses the use of a limb ({place}).", who=victim.ref, place=location.label)
    if location.kind == "eye":
        text = t("gurps.crippled.eye", "{who} loses the use of an eye.", who=victim.ref)
    resolution.log_public(text)
    if location.kind in ("leg", "foot"):
        fall(resolution, victim_id)
    elif location.kind in ("arm", "hand"):
        drop_weapon(resolution, victim_id, hand=location.like.partition("_")[0])


def _knockdown(resolution: Resolution, victim_id: int, sheet: Sheet, where: tuple[int, Text], major: bool) -> None:
    victim = resolution.token(victim_id)
    explosive = major and "fragile_explosive" in sheet.traits
    if victim.has(*OUT) or is_vehicle(resolution.scene, victim):
        label = TRAIT_NAMES["fragile_explosive"]
        if (
            explosive
            and not victim.has("dead")
            and roll_against(resolution, "fragile", label, victim, health(sheet)).fumble
        ):
            blow_up(resolution, victim_id)
        return
    if sheet.durable:
        trait = TRAIT_NAMES["supernatural_durability"]
        resolution.log_gm(t("gurps.stays_up", "{trait}: {who} needs no roll.", trait=trait, who=victim.ref))
        return
    pain = 3 * ("high_pain_threshold" in sheet.traits) - 4 * ("low_pain_threshold" in sheet.traits)
    lines = health(sheet, where, (pain, t("gurps.mod.pain", "Pain threshold")))
    check = roll_against(resolution, "knockdown", t("gurps.roll.knockdown", "Knockdown"), victim, lines)
    if check.success:
        return
    if explosive and check.fumble:
        blow_up(resolution, victim_id)
        return
    if check.margin >= 5 + sheet.hard_to_subdue or check.fumble:
        put_out_of_action(resolution, victim_id, "unconscious")
        return
    if check.margin >= 5:
        resolution.log_gm(t("gurps.not_subdued", "Hard to Subdue keeps {who} conscious.", who=victim.ref))
    resolution.put(lose_aim(victim).with_conditions("stunned"))
    if not victim.has("stunned"):
        resolution.log_public(t("gurps.stunned", "{who} is stunned.", who=victim.ref))
    fall(resolution, victim_id)
    drop_weapon(resolution, victim_id)


def _keep_aim(resolution: Resolution, victim: Token) -> None:
    sheet = sheet_of(victim)
    if sheet.state.aim or sheet.state.designating:
        label = t("gurps.roll.keep_aim", "Keeping aim")
        if not roll_against(resolution, "will", label, victim, itemised_score(sheet.willpower, WILL)).success:
            resolution.put(lose_aim(victim))


def _critical_extras(resolution: Resolution, victim_id: int, critical: Critical) -> None:
    if critical.dazes:
        resolution.put(with_state(resolution.token(victim_id), dazed=True))
    if critical.disarms:
        drop_weapon(resolution, victim_id)
