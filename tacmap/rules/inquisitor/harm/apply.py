"""What a hit does to a figure: injury levels, the injury total, shock and stun."""

from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Hit, Resolution
from tacmap.rules.inquisitor.harm.armour import burn_off, past_armour, past_field
from tacmap.rules.inquisitor.harm.formula import Struck
from tacmap.rules.inquisitor.model.effects import drop_weapon, end_watch
from tacmap.rules.inquisitor.model.injuries import InjuryRow, levels_of, lying, out_of_action_condition, row_at
from tacmap.rules.inquisitor.model.sheet import MOST_INJURY, sheet_of, with_fields
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.rules.inquisitor.rolls import characteristic, passes
from tacmap.rules.inquisitor.tables import D3, LOCATIONS, half_up
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import Text, t


def take_hit(
    resolution: Resolution, victim: Token, location: str, damage: int, energy: str, cover: int = 0, field: bool = True
) -> Struck:
    """Takes a hit's damage through cover, force field and armour, and wounds the victim with the rest."""
    if cover and damage <= cover:
        resolution.log_gm(t("inq.cover_stops", "Cover of {cover} stops all {damage}.", cover=cover, damage=damage))
        stop_at_cover(resolution, victim, location)
        return Struck(location, 0, 0, covered=True)
    left = past_field(resolution, victim, damage, cover) if field else damage
    if damage and not left:
        resolution.hit(victim, location, 0)
        return Struck(location, 0, 0)
    ablative = burn_off(resolution, victim.id, location) if left > cover else 0
    injury = past_armour(resolution, victim, location, left, energy, cover, ablative)
    resolution.hit(victim, location, injury)
    wound(resolution, victim.id, location, injury)
    return Struck(location, left, injury)


def stop_at_cover(resolution: Resolution, victim: Token, location: str) -> None:
    """Records a hit that the ground or cover takes in the victim's place."""
    resolution.hits.append(Hit(victim.name, location, 0))
    resolution.befalls(victim, "covered")


def wound(resolution: Resolution, victim_id: int, location: str, injury: int) -> None:
    """Applies injury that has got past armour, and tests for stun after a head hit.

    Of several injury levels crossed at once, only the last has its effect.
    """
    victim = resolution.token(victim_id)
    sheet = sheet_of(victim)
    if injury:
        level = min(sheet.injuries.get(location, 0) - (-injury // sheet.base_injury), levels_of(location))
        worst = {**sheet.worst, location: max(level, sheet.worst.get(location, 0))}
        resolution.put(with_fields(victim, injuries={**sheet.injuries, location: level}, worst=worst))
        _suffer(resolution, victim, location, injury, row_at(location, level))
    if location == "head" and not out_of_action_condition(victim := resolution.token(victim_id)):
        label = t("inq.roll.head", "Toughness test for a head hit")
        if not passes(resolution, "toughness", label, victim, characteristic(victim, "t")):
            stun(resolution, victim, 1)


def _suffer(resolution: Resolution, victim: Token, location: str, injury: int, row: InjuryRow) -> None:
    sheet = sheet_of(victim)
    label = t("inq.roll.extra", "Further injury")
    extra = resolution.roll("extra_injury", row.extra, label, by=victim, on=victim) if row.extra else 0
    where = LOCATIONS[location]
    if extra:
        cause = t("inq.extra", "{location}: {level}, which adds {extra}.", location=where, level=row.label, extra=extra)
    else:
        cause = t("inq.level", "{location}: {level}.", location=where, level=row.label)
    add_to_total(resolution, victim.id, injury + extra, cause)
    if row.fatal:
        _fall(resolution, victim.id, "dead", t("inq.dies", "{who} dies.", who=victim.ref))
    if out_of_action_condition(resolution.token(victim.id)):
        return
    tests = (injury >= sheet.shock_value) + (row.shock == "test")
    label = t("inq.roll.shock", "System shock test")
    steady = (passes(resolution, "shock", label, victim, characteristic(victim, "t")) for _ in range(tests))
    if row.shock == "certain" or not all(steady):
        _fall(resolution, victim.id, "out_of_action", t("inq.shocked", "{who} collapses from shock.", who=victim.ref))
        return
    if row.prone or row.crawling:
        knock_down(resolution, victim.id)
    if row.stun:
        turns = resolution.roll("stun", D3, t("inq.roll.stun", "Turns stunned"), by=victim, on=victim)
        stun(resolution, resolution.token(victim.id), turns)
    if row.drops or row.useless:
        _lose_grip(resolution, resolution.token(victim.id), location, certain=row.useless)


def add_to_total(resolution: Resolution, token_id: int, injury: int, cause: Text) -> None:
    """Adds to the figure's injury total and logs it. Past its limits the figure falls unconscious or dies."""
    token = resolution.token(token_id)
    sheet = sheet_of(token)
    total = min(sheet.injury_total + injury, MOST_INJURY)
    resolution.put(with_fields(token, injury_total=total))
    limit = sheet.consciousness
    resolution.log_gm(
        t("inq.total", "{cause} Injury total {total}/{limit}.", cause=cause, total=total, limit=limit), "result"
    )
    if total > sheet.t:
        _fall(resolution, token_id, "dead", t("inq.dies", "{who} dies.", who=token.ref))
    elif total > sheet.consciousness:
        _fall(resolution, token_id, "unconscious", t("inq.passes_out", "{who} falls unconscious.", who=token.ref))


def _fall(resolution: Resolution, token_id: int, condition: str, news: Text) -> None:
    token = resolution.token(token_id)
    if not token.has(condition, "dead"):
        token = token.without_conditions("unconscious", "out_of_action") if condition == "dead" else token
        resolution.put(replace(token.with_conditions(condition), posture="prone", stance=None, firing=False))
        lose_aim_and_watch(resolution, token_id)
        resolution.log_public(news)


def lose_aim_and_watch(resolution: Resolution, token_id: int) -> None:
    """Ends the figure's aim and its overwatch."""
    resolution.put(with_fields(resolution.token(token_id), aim=None))
    end_watch(resolution, token_id)


def knock_down(resolution: Resolution, token_id: int) -> None:
    if not lying(token := resolution.token(token_id)):
        resolution.put(replace(token, posture="prone", stance=None, firing=False))
        lose_aim_and_watch(resolution, token_id)
        resolution.log_public(t("inq.falls", "{who} falls prone.", who=token.ref))


def stun(resolution: Resolution, token: Token, turns: int) -> None:
    turns = max(turns, sheet_of(token).stun_turns if token.has("stunned") else 0)
    resolution.put(with_fields(token.with_conditions("stunned"), stun_turns=turns))
    lose_aim_and_watch(resolution, token.id)
    resolution.log_gm(
        t("inq.stunned_for", "{who} is stunned for {turns} {turns:turn|turns}.", who=token.ref, turns=turns),
        "result",
        t("inq.stunned", "{who} is stunned.", who=token.ref),
    )


def _lose_grip(resolution: Resolution, token: Token, arm: str, certain: bool) -> None:
    sheet = sheet_of(token)
    weapon = sheet.wielded
    if arm != sheet.arm() and not (weapon and weapon.two_handed):
        weapon = next((each for each in sheet.melee if each.in_off_hand and each.usable), None)
    if weapon is None or weapon.dropped or weapon.destroyed or not weapon.ready:
        return
    if isinstance(weapon, Weapon) and weapon.thrown:
        return
    lines = [characteristic(token, "s")]
    if not weapon.two_handed:
        lines.append(Modifier("one_handed", half_up(sheet.s, 2) - sheet.s, t("inq.control.one_handed", "One-handed")))
    if certain or not passes(resolution, "grip", t("inq.roll.grip", "Strength test to hold on"), token, *lines):
        drop_weapon(resolution, token.id, weapon.id)
