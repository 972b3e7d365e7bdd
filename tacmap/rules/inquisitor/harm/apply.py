"""What a hit does to a figure: injury levels, the injury total, shock and stun."""

from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.harm.armour import burn_off, past_armour, past_field
from tacmap.rules.inquisitor.harm.formula import Struck
from tacmap.rules.inquisitor.model.effects import drop_weapon, end_watch
from tacmap.rules.inquisitor.model.injuries import Row, fate, levels_of, lying, row_at
from tacmap.rules.inquisitor.model.sheet import MOST_INJURY, edited, sheet_of
from tacmap.rules.inquisitor.rolls import passes
from tacmap.rules.inquisitor.tables import D3, LOCATIONS, half_up
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import Text, t


def take_hit(table: Table, victim: Token, location: str, damage: int, energy: str, cover: int = 0) -> Struck:
    left = past_field(table, victim, damage, cover)
    if damage and not left:
        table.hit(victim, location, 0)
        return Struck(location, 0, 0)
    ablative = burn_off(table, victim.id, location) if left > cover else 0
    injury = past_armour(table, victim, location, left, energy, cover, ablative)
    table.hit(victim, location, injury)
    wound(table, victim.id, location, injury)
    return Struck(location, left, injury)


def wound(table: Table, victim_id: int, location: str, injury: int) -> None:
    """Damage that has got past armour. Of several levels crossed at once, only the last has its effect."""
    victim = table.token(victim_id)
    sheet = sheet_of(victim)
    if injury:
        level = min(sheet.injuries.get(location, 0) - (-injury // sheet.base_injury), levels_of(location))
        worst = {**sheet.worst, location: max(level, sheet.worst.get(location, 0))}
        table.put(edited(victim, injuries={**sheet.injuries, location: level}, worst=worst))
        _suffer(table, victim, location, injury, row_at(location, level))
    if location == "head" and not fate(victim := table.token(victim_id)):
        label = t("inq.roll.head", "Toughness test for a head hit")
        if not passes(table, "toughness", label, victim, sheet.t):
            _stun(table, victim, 1)


def _suffer(table: Table, victim: Token, location: str, injury: int, row: Row) -> None:
    sheet = sheet_of(victim)
    label = t("inq.roll.extra", "Further injury")
    extra = table.roll("extra_injury", row.extra, label, by=victim, on=victim) if row.extra else 0
    where = LOCATIONS[location]
    if extra:
        cause = t("inq.extra", "{location}: {level}, which adds {extra}.", location=where, level=row.label, extra=extra)
    else:
        cause = t("inq.level", "{location}: {level}.", location=where, level=row.label)
    add_to_total(table, victim.id, injury + extra, cause)
    if row.fatal:
        _fall(table, victim.id, "dead", t("inq.dies", "{who} dies.", who=victim.ref))
    if fate(table.token(victim.id)):
        return
    tests = (injury >= sheet.shock_value) + (row.shock == "test")
    label = t("inq.roll.shock", "System shock test")
    if row.shock == "certain" or not all(passes(table, "shock", label, victim, sheet.t) for _ in range(tests)):
        _fall(table, victim.id, "out_of_action", t("inq.shocked", "{who} collapses from shock.", who=victim.ref))
        return
    if row.prone or row.crawling:
        knock_down(table, victim.id)
    if row.stun:
        turns = table.roll("stun", D3, t("inq.roll.stun", "Turns stunned"), by=victim, on=victim)
        _stun(table, table.token(victim.id), turns)
    if row.drops or row.useless:
        _lose_grip(table, table.token(victim.id), location, certain=row.useless)


def add_to_total(table: Table, token_id: int, injury: int, cause: Text) -> None:
    token = table.token(token_id)
    sheet = sheet_of(token)
    total = min(sheet.injury_total + injury, MOST_INJURY)
    table.put(edited(token, injury_total=total))
    limit = sheet.consciousness
    table.say(t("inq.total", "{cause} Injury total {total}/{limit}.", cause=cause, total=total, limit=limit), "result")
    if total > sheet.t:
        _fall(table, token_id, "dead", t("inq.dies", "{who} dies.", who=token.ref))
    elif total > sheet.consciousness:
        _fall(table, token_id, "unconscious", t("inq.passes_out", "{who} falls unconscious.", who=token.ref))


def _fall(table: Table, token_id: int, condition: str, news: Text) -> None:
    token = table.token(token_id)
    if not token.has(condition, "dead"):
        token = token.without_conditions("unconscious", "out_of_action") if condition == "dead" else token
        table.put(replace(token.with_conditions(condition), posture="prone", stance=None, firing=False))
        distract(table, token_id)
        table.tell(news)


def distract(table: Table, token_id: int) -> None:
    """It loses its aim and its watch."""
    table.put(edited(table.token(token_id), aim=None))
    end_watch(table, token_id)


def knock_down(table: Table, token_id: int) -> None:
    if not lying(token := table.token(token_id)):
        table.put(replace(token, posture="prone", stance=None, firing=False))
        distract(table, token_id)
        table.tell(t("inq.falls", "{who} falls prone.", who=token.ref))


def _stun(table: Table, token: Token, turns: int) -> None:
    turns = max(turns, sheet_of(token).stun_turns if token.has("stunned") else 0)
    table.put(edited(token.with_conditions("stunned"), stun_turns=turns))
    distract(table, token.id)
    table.say(
        t("inq.stunned_for", "{who} is stunned for {turns} {turns:turn|turns}.", who=token.ref, turns=turns),
        "result",
        t("inq.stunned", "{who} is stunned.", who=token.ref),
    )


def _lose_grip(table: Table, token: Token, arm: str, certain: bool) -> None:
    sheet = sheet_of(token)
    if (index := sheet.held) is None:
        return
    weapon = sheet.weapons[index]
    in_that_hand = weapon.two_handed or arm == sheet.arm()
    if not in_that_hand or weapon.dropped or weapon.destroyed or not weapon.ready or weapon.thrown:
        return
    need = sheet.s if weapon.two_handed else half_up(sheet.s, 2)
    if certain or not passes(table, "grip", t("inq.roll.grip", "Strength test to hold on"), token, need):
        drop_weapon(table, token.id, index)
