"""Afflictions, stun and suffocation: how each takes hold and wears off."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.apply import lose_fp
from tacmap.rules.gurps.harm.falling import cease_fire, lose_aim, put_out_of_action
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_fields, with_state
from tacmap.rules.gurps.model.state import CONDITIONS, OUT
from tacmap.rules.gurps.rolls import HT, WILL, itemised_score, roll_against
from tacmap.text import Text, t

_POTENCY = t("gurps.mod.potency", "Potency")
_BRAIN_DAMAGE_S, _DEATH_BY_SUFFOCATION_S = 120, 240


def resist(
    resolution: Resolution,
    victim_id: int,
    roll: tuple[str, int],
    *bonuses: tuple[int, Text],
    inflicts: str | None = None,
) -> None:
    """Rolls to resist an affliction, and applies it on a failure. `roll` is the attribute and its modifier."""
    victim = resolution.token(victim_id)
    sheet, (attribute, modifier) = sheet_of(victim), roll
    scores = {"will": sheet.willpower, "per": sheet.per or sheet.iq, "st": sheet.st, "dx": sheet.dx, "iq": sheet.iq}
    name = HT if attribute == "ht" else t("gurps.attribute", "{name}", name=attribute.upper())
    lines = itemised_score(scores.get(attribute, sheet.ht), name, (modifier, _POTENCY), *bonuses)
    check = roll_against(resolution, "resist", t("gurps.roll.resist", "Resistance"), victim, lines)
    if check.success:
        resolution.log_public(t("gurps.resists", "{who} is not affected.", who=victim.ref))
    elif inflicts is None or victim.has(*OUT):
        resolution.put(victim.with_conditions("afflicted"))
        resolution.log_public(t("gurps.afflicted", "{who} is afflicted.", who=victim.ref))
    elif inflicts == "stunned":
        resolution.put(with_state(lose_aim(victim).with_conditions("stunned"), stun_modifier=modifier))
        cease_fire(resolution, victim_id)
        resolution.log_public(t("gurps.stunned", "{who} is stunned.", who=victim.ref))
    else:
        _disable(resolution, victim_id, inflicts, minutes=max(1, check.margin))


def _disable(resolution: Resolution, victim_id: int, condition: str, minutes: int) -> None:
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
        condition=CONDITIONS[condition],
        minutes=minutes,
    )
    if condition == "unconscious":
        resolution.log_gm(text, "result")
        put_out_of_action(resolution, victim_id, condition)
    else:
        resolution.put(resolution.token(victim_id).with_conditions(condition))
        resolution.log_gm(text, "result", t("gurps.afflicted", "{who} is afflicted.", who=victim.ref))


def wear_off(resolution: Resolution, token_id: int) -> None:
    """Counts down a figure's afflictions as its turn begins, and lifts those that run out.

    What the GM has cleared by hand is forgotten.
    """
    token = resolution.token(token_id)
    state = state_of(token)
    left = {each: seconds - 1 for each, seconds in state.lasting.items() if token.has(each) and seconds}
    over = [each for each in state.lasting if token.has(each) and each not in left]
    token = with_state(token, lasting=left, stun_modifier=state.stun_modifier * token.has("stunned"))
    resolution.put(token.without_conditions(*over) if over else token)
    if over and not token.has("dead"):
        resolution.log_public(t("gurps.wears_off", "The affliction on {who} wears off.", who=token.ref))


def recover_from_stun(resolution: Resolution, token_id: int) -> None:
    token = resolution.token(token_id)
    sheet = sheet_of(token)
    if not token.has("stunned") or token.has(*OUT) or sheet.state.maneuver not in (None, "nothing"):
        return
    lines = itemised_score(sheet.ht, HT, (sheet.state.stun_modifier, _POTENCY))
    if roll_against(resolution, "recover", t("gurps.roll.recover", "Recovering from stun"), token, lines).success:
        resolution.put(with_state(token.without_conditions("stunned"), recovering=True, stun_modifier=0))
        resolution.log_public(t("gurps.recovers", "{who} is no longer stunned.", who=token.ref))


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
    if not roll_against(resolution, "brain_damage", label, token, itemised_score(sheet.ht, HT)).success:
        resolution.put(with_fields(token, iq=max(0, sheet.iq - 1)))
        resolution.log_gm(t("gurps.brain_damage", "{who} loses 1 IQ for good.", who=token.ref), "result")
