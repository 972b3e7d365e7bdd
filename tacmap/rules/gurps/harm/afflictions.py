"""Afflictions, stun and suffocation: how each takes hold and wears off."""

from typing import Literal

from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.death import lose_fp
from tacmap.rules.gurps.harm.falling import cease_fire, lose_aim, put_out_of_action
from tacmap.rules.gurps.harm.formula import Blow, against_hardened, is_immune
from tacmap.rules.gurps.harm.recovery import pass_a_second
from tacmap.rules.gurps.model.body import HitLocation, armour
from tacmap.rules.gurps.model.notation.damage import Damage, unread_notes
from tacmap.rules.gurps.model.notation.wording import damage_text
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, state_of, with_fields, with_recovery, with_state
from tacmap.rules.gurps.model.state import CONDITIONS, OUT, PARALYSED
from tacmap.rules.gurps.model.traits import HARD_TO_SUBDUE, MAGIC_RESISTANCE, NICTITATING, TRAIT_NAMES
from tacmap.rules.gurps.rolls import IQ, WILL, health, itemised_score, roll_against
from tacmap.scene import Token
from tacmap.text import Text, t

_POTENCY = t("gurps.mod.potency", "Potency")
_BRAIN_DAMAGE_S, _DEATH_BY_SUFFOCATION_S = 120, 240


def _resistance(sheet: Sheet, roll: tuple[str, int], *bonuses: tuple[int, Text]) -> tuple[Modifier, ...]:
    attribute, modifier = roll
    if attribute == "ht":
        return health(sheet, (modifier, _POTENCY), *bonuses)
    scores = {"will": sheet.willpower, "per": sheet.perception, "st": sheet.st, "dx": sheet.dx, "iq": sheet.iq}
    name = t("gurps.attribute", "{name}", name=attribute.upper())
    return itemised_score(scores[attribute], name, (modifier, _POTENCY), *bonuses)


def _dr_bonus(sheet: Sheet, damage: Damage, location: HitLocation | None) -> tuple[int, Text]:
    dr = armour(sheet, location, damage) if location and "tough_skin" not in sheet.traits else 0
    return against_hardened(sheet, Blow(damage)).against(dr), t("gurps.dr", "DR")


def _magic_bonus(sheet: Sheet, damage: Damage) -> tuple[int, Text]:
    return sheet.magic_resistance if "magic" in damage.sources else 0, MAGIC_RESISTANCE


def bonus_against(sheet: Sheet, inflicts: str | None) -> tuple[int, Text]:
    """What a figure's traits add to a roll to resist this condition."""
    if inflicts == "blind":
        return sheet.nictitating, NICTITATING
    return sheet.hard_to_subdue if inflicts == "unconscious" else 0, HARD_TO_SUBDUE


def resist_lines(
    sheet: Sheet, damage: Damage, location: HitLocation | None, *bonuses: tuple[int, Text], inflicts: str | None = None
) -> tuple[Modifier, ...]:
    """The itemised roll that `resist_damage` makes, for the odds."""
    subdual = bonus_against(sheet, damage.inflicts or inflicts)
    return _resistance(
        sheet,
        damage.resist or ("ht", 0),
        *bonuses,
        _dr_bonus(sheet, damage, location),
        subdual,
        _magic_bonus(sheet, damage),
    )


def resists(victim: Token) -> Text:
    """Says that an effect fails. It reads the same for a roll that is made as for an immunity."""
    return t("gurps.resists", "{who} resists the effect.", who=victim.ref)


def suffers(victim: Token, condition: str) -> Text:
    """Says that a figure is stunned, blinded or paralysed, or else only that it is afflicted."""
    return {
        "stunned": t("gurps.stunned", "{who} is stunned.", who=victim.ref),
        "blind": t("gurps.blinded", "{who} is blinded.", who=victim.ref),
        "immobile": t("gurps.is_paralysed", "{who} is paralysed.", who=victim.ref),
    }.get(condition) or t("gurps.afflicted", "{who} is afflicted.", who=victim.ref)


def in_plain_words(damage: Damage) -> Text:
    """Damage for the GM to read: an affliction as its roll and what a failure does, and anything else as written."""
    if not damage.resist:
        return damage_text(damage)
    attribute, modifier = damage.resist
    roll = ("Will" if attribute == "will" else attribute.upper()) + (f"{modifier:+}" if modifier else "")
    condition = PARALYSED if damage.inflicts == "immobile" else CONDITIONS[damage.inflicts or "afflicted"]
    return t("gurps.roll_or_suffer", "a roll against {roll} to avoid being {condition}", roll=roll, condition=condition)


def resist_damage(
    resolution: Resolution,
    victim_id: int,
    damage: Damage,
    location: HitLocation | None,
    *bonuses: tuple[int, Text],
    inflicts: str | None = None,
) -> None:
    """Rolls to resist an affliction written as damage. The DR of `location`, if one is given, adds to the roll."""
    sheet = sheet_of(victim := resolution.token(victim_id))
    for note in unread_notes(damage.alone):
        resolution.log_gm(note, "result")
    if is_immune(sheet, damage):
        resolution.log_gm(t("gurps.note.immune", "Immune: this does no harm."))
        resolution.log_public(resists(victim))
        return
    roll, dr = damage.resist or ("ht", 0), _dr_bonus(sheet, damage, location)
    resist(resolution, victim_id, roll, *bonuses, dr, _magic_bonus(sheet, damage), inflicts=damage.inflicts or inflicts)


def resist(
    resolution: Resolution,
    victim_id: int,
    roll: tuple[str, int],
    *bonuses: tuple[int, Text],
    inflicts: str | None = None,
) -> None:
    """Rolls to resist an affliction, and applies it on a failure. `roll` is the attribute and its modifier."""
    victim = resolution.token(victim_id)
    sheet, modifier = sheet_of(victim), roll[1]
    lines = _resistance(sheet, roll, *bonuses, bonus_against(sheet, inflicts))
    label = t("gurps.roll.resist_affliction", "Resisting an affliction")
    check = roll_against(resolution, "resist", label, victim, lines)
    if check.success:
        resolution.log_public(resists(victim))
    elif inflicts is None or victim.has(*OUT):
        resolution.put(victim.with_conditions("afflicted"))
        resolution.log_public(t("gurps.afflicted", "{who} is afflicted.", who=victim.ref))
    elif inflicts == "stunned":
        resolution.put(with_state(lose_aim(victim).with_conditions("stunned"), stun_modifier=modifier))
        cease_fire(resolution, victim_id)
        resolution.log_public(suffers(victim, inflicts))
    else:
        disable_for(resolution, victim_id, inflicts, minutes=max(1, check.margin))


def disable_for(resolution: Resolution, victim_id: int, condition: str, minutes: int) -> None:
    """Gives the victim a condition for some minutes.

    One that the victim already has for good does not wear off with the affliction.
    """
    victim = resolution.token(victim_id)
    lasting = state_of(victim).lasting
    if condition in lasting or not victim.has(condition):
        lasting = {**lasting, condition: max(60 * minutes, lasting.get(condition, 0))}
    resolution.put(with_state(lose_aim(victim), lasting=lasting))
    cease_fire(resolution, victim_id)
    text = t(
        "gurps.afflicted_for",
        "{who}: {condition} for {minutes} min.",
        who=victim.ref,
        condition=PARALYSED if condition == "immobile" else CONDITIONS[condition],
        minutes=minutes,
    )
    if condition == "unconscious":
        resolution.log_gm(text, "result")
        put_out_of_action(resolution, victim_id, condition)
    else:
        resolution.put(resolution.token(victim_id).with_conditions(condition))
        resolution.log_gm(text, "result", suffers(victim, condition))


def is_paralysed(token: Token) -> bool:
    """Whether an attack has made a figure immobile. One that is merely fixed in place can still act."""
    if not token.has("immobile"):
        return False
    sheet = sheet_of(token)
    return "immobile" in sheet.state.lasting or any(
        each.shows(sheet.full_hp) for each in sheet.recovery.symptoms if each.condition == "immobile"
    )


def wear_off(resolution: Resolution, token_id: int) -> None:
    """Counts down a figure's afflictions as its turn begins, and lifts those that run out.

    What the GM has cleared by hand is forgotten. Regeneration and bleeding run too.
    """
    pass_a_second(resolution, token_id)
    token = resolution.token(token_id)
    if not token.has("stunned"):
        token = _clear_headed(token)
    state = state_of(token)
    left = {each: seconds - 1 for each, seconds in state.lasting.items() if token.has(each) and seconds}
    over = [each for each in state.lasting if token.has(each) and each not in left]
    token = with_state(token, lasting=left, stun_modifier=state.stun_modifier * token.has("stunned"))
    resolution.put(token.without_conditions(*over) if over else token)
    if over and not token.has("dead"):
        resolution.log_public(t("gurps.wears_off", "The affliction on {who} wears off.", who=token.ref))


def stun(
    resolution: Resolution,
    token_id: int,
    frozen: int = 0,
    fright: int | None = None,
    surprise: Literal["partial", "total"] | None = None,
) -> None:
    """Stuns a figure's mind: for `frozen` seconds, and then until it makes any roll that fright or surprise needs."""
    token = lose_aim(resolution.token(token_id)).with_conditions("stunned")
    resolution.put(with_recovery(token, frozen=frozen, fright=fright, surprise=surprise, tries=0))
    cease_fire(resolution, token_id)
    text = t("gurps.stunned", "{who} is stunned.", who=token.ref)
    timed = t("gurps.stunned_for", "{who} is stunned for {seconds} s.", who=token.ref, seconds=frozen)
    resolution.log_gm(timed if frozen else text, "result", text)


def _recovery_lines(sheet: Sheet) -> tuple[Modifier, ...]:
    recovery = sheet.recovery
    if recovery.surprise:
        tries = (recovery.tries, t("gurps.mod.tries", "Earlier tries"))
        return itemised_score(sheet.iq, IQ, (6 * sheet.reflexes, TRAIT_NAMES["combat_reflexes"]), tries)
    if recovery.fright is not None:
        return itemised_score(sheet.willpower, WILL, (recovery.fright, t("gurps.fright", "Fright Check")))
    return health(sheet, (sheet.state.stun_modifier, _POTENCY))


def recover_from_stun(resolution: Resolution, token_id: int) -> None:
    token = resolution.token(token_id)
    sheet = sheet_of(token)
    if not token.has("stunned") or token.has(*OUT) or sheet.state.maneuver not in (None, "nothing"):
        return
    recovery, label = sheet.recovery, t("gurps.roll.recover", "Recovering from stun")
    if sheet.state.lasting.get("stunned") or any(
        each.shows(sheet.full_hp) for each in recovery.symptoms if each.condition == "stunned"
    ):
        return
    if recovery.frozen > 1 or (recovery.frozen and recovery.surprise):
        resolution.put(with_recovery(token, frozen=recovery.frozen - 1))
    elif recovery.frozen or roll_against(resolution, "recover", label, token, _recovery_lines(sheet)).success:
        token = _clear_headed(token.without_conditions("stunned"))
        resolution.put(with_state(token, recovering=True, stun_modifier=0))
        resolution.log_public(t("gurps.recovers", "{who} is no longer stunned.", who=token.ref))
    elif recovery.surprise == "partial":
        resolution.put(with_recovery(token, tries=recovery.tries + 1))


def _clear_headed(token: Token) -> Token:
    return with_recovery(token, frozen=0, fright=None, surprise=None, tries=0)


def suffocate(resolution: Resolution, token_id: int) -> None:
    """Applies a second without air, or rolls for brain damage if a long spell without it has just ended."""
    token = resolution.token(token_id)
    sheet = sheet_of(token)
    choking = token.has("suffocating") and not token.has("dead") and "doesnt_breathe" not in sheet.traits
    seconds = sheet.state.airless + 1 if choking else 0
    token = resolution.put(with_state(token, airless=seconds))
    if not choking:
        if sheet.state.airless > _BRAIN_DAMAGE_S and not token.has("dead"):
            _brain_damage(resolution, token_id)
        return
    text = t("gurps.suffocates", "{who} has been without air for {seconds} s.", who=token.ref, seconds=seconds)
    resolution.log_gm(text, "result")
    if seconds >= _DEATH_BY_SUFFOCATION_S:
        put_out_of_action(resolution, token_id, "dead")
    elif not token.has(*OUT):
        lose_fp(resolution, token_id, 1)
        label = t("gurps.roll.consciousness", "Staying conscious")
        if (
            sheet.fatigue + 1 >= sheet.full_fp
            and not roll_against(
                resolution, "consciousness", label, token, itemised_score(sheet.willpower, WILL)
            ).success
        ):
            put_out_of_action(resolution, token_id, "unconscious")


def _brain_damage(resolution: Resolution, token_id: int) -> None:
    token = resolution.token(token_id)
    sheet, label = sheet_of(token), t("gurps.roll.brain_damage", "Avoiding brain damage")
    if not roll_against(resolution, "brain_damage", label, token, health(sheet)).success:
        resolution.put(with_fields(token, iq=max(0, sheet.iq - 1)))
        resolution.log_gm(t("gurps.brain_damage", "{who} loses 1 IQ for good.", who=token.ref), "result")
