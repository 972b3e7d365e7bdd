"""Afflictions, stun and suffocation: how each takes hold and wears off."""

from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.harm.apply import tire
from tacmap.rules.gurps.harm.falling import cease_fire, lose_aim, put_out_of_action
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_fields, with_state
from tacmap.rules.gurps.model.state import CONDITIONS, OUT
from tacmap.rules.gurps.rolls import HT, WILL, roll_against, score
from tacmap.text import Text, t

_POTENCY = t("gurps.mod.potency", "Potency")
_BRAIN_DAMAGE_S, _DEATH_BY_SUFFOCATION_S = 120, 240


def resist(
    table: Table, victim_id: int, roll: tuple[str, int], *bonuses: tuple[int, Text], inflicts: str | None = None
) -> None:
    """The roll against an affliction."""
    victim = table.token(victim_id)
    sheet, (attribute, modifier) = sheet_of(victim), roll
    scores = {"will": sheet.willpower, "per": sheet.per or sheet.iq, "st": sheet.st, "dx": sheet.dx, "iq": sheet.iq}
    name = HT if attribute == "ht" else t("gurps.attribute", "{name}", name=attribute.upper())
    lines = score(scores.get(attribute, sheet.ht), name, (modifier, _POTENCY), *bonuses)
    check = roll_against(table, "resist", t("gurps.roll.resist", "Resistance"), victim, lines)
    if check.success:
        table.tell(t("gurps.resists", "{who} is not affected.", who=victim.ref))
    elif inflicts is None or victim.has(*OUT):
        table.put(victim.with_conditions("afflicted"))
        table.tell(t("gurps.afflicted", "{who} is afflicted.", who=victim.ref))
    elif inflicts == "stunned":
        table.put(with_state(lose_aim(victim).with_conditions("stunned"), stun_modifier=modifier))
        cease_fire(table, victim_id)
        table.tell(t("gurps.stunned", "{who} is stunned.", who=victim.ref))
    else:
        _disable(table, victim_id, inflicts, minutes=max(1, check.margin))


def _disable(table: Table, victim_id: int, condition: str, minutes: int) -> None:
    """A condition that the victim already has for good does not wear off with the affliction."""
    victim = table.token(victim_id)
    lasting = state_of(victim).lasting
    if condition in lasting or not victim.has(condition):
        lasting = {**lasting, condition: max(60 * minutes, lasting.get(condition, 0))}
    table.put(with_state(lose_aim(victim), lasting=lasting))
    cease_fire(table, victim_id)
    text = t(
        "gurps.afflicted_for",
        "{who}: {condition} for {minutes} min.",
        who=victim.ref,
        condition=CONDITIONS[condition],
        minutes=minutes,
    )
    if condition == "unconscious":
        table.say(text, "result")
        put_out_of_action(table, victim_id, condition)
    else:
        table.put(table.token(victim_id).with_conditions(condition))
        table.say(text, "result", t("gurps.afflicted", "{who} is afflicted.", who=victim.ref))


def wear_off(table: Table, token_id: int) -> None:
    """As a figure's turn begins. What the GM has cleared by hand is forgotten."""
    token = table.token(token_id)
    state = state_of(token)
    left = {each: seconds - 1 for each, seconds in state.lasting.items() if token.has(each) and seconds}
    over = [each for each in state.lasting if token.has(each) and each not in left]
    token = with_state(token, lasting=left, stun_modifier=state.stun_modifier * token.has("stunned"))
    table.put(token.without_conditions(*over) if over else token)
    if over and not token.has("dead"):
        table.tell(t("gurps.wears_off", "The affliction on {who} wears off.", who=token.ref))


def recover_from_stun(table: Table, token_id: int) -> None:
    token = table.token(token_id)
    sheet = sheet_of(token)
    if not token.has("stunned") or token.has(*OUT) or sheet.state.maneuver not in (None, "nothing"):
        return
    lines = score(sheet.ht, HT, (sheet.state.stun_modifier, _POTENCY))
    if roll_against(table, "recover", t("gurps.roll.recover", "Recovering from stun"), token, lines).success:
        table.put(with_state(token.without_conditions("stunned"), recovering=True, stun_modifier=0))
        table.tell(t("gurps.recovers", "{who} is no longer stunned.", who=token.ref))


def suffocate(table: Table, token_id: int) -> None:
    token = table.token(token_id)
    sheet = sheet_of(token)
    choking = token.has("suffocating") and not token.has("dead") and "doesnt_breathe" not in sheet.traits
    seconds = sheet.state.airless + 1 if choking else 0
    token = table.put(with_state(token, airless=seconds))
    if not choking:
        if sheet.state.airless > _BRAIN_DAMAGE_S and not token.has("dead"):
            _brain_damage(table, token_id)
        return
    text = t("gurps.suffocates", "{who} has been without air for {seconds} s.", who=token.ref, seconds=seconds)
    table.say(text, "result")
    if seconds >= _DEATH_BY_SUFFOCATION_S:
        put_out_of_action(table, token_id, "dead")
    elif not token.has(*OUT):
        tire(table, token_id, 1)
        label = t("gurps.roll.consciousness", "Staying conscious")
        if (
            sheet.fatigue + 1 >= sheet.full_fp
            and not roll_against(table, "consciousness", label, token, score(sheet.willpower, WILL)).success
        ):
            put_out_of_action(table, token_id, "unconscious")


def _brain_damage(table: Table, token_id: int) -> None:
    token = table.token(token_id)
    sheet, label = sheet_of(token), t("gurps.roll.brain_damage", "Avoiding brain damage")
    if not roll_against(table, "brain_damage", label, token, score(sheet.ht, HT)).success:
        table.put(with_fields(token, iq=max(0, sheet.iq - 1)))
        table.say(t("gurps.brain_damage", "{who} loses 1 IQ for good.", who=token.ref), "result")
