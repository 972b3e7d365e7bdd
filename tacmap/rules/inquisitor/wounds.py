"""A hit, from its location to what it does."""

from typing import NamedTuple

from tacmap.geometry.hexes import facing_towards, neighbour
from tacmap.geometry.paths import climb_yd
from tacmap.rules.dice import D100, Dice, parse_dice
from tacmap.rules.inquisitor.charts import LOCATION_BY_ROLL, LOCATIONS, kind_of, within_shift
from tacmap.rules.inquisitor.effects import drop_weapon, end_watch
from tacmap.rules.inquisitor.injury_table import Row, fate, levels_of, lying, row_at
from tacmap.rules.inquisitor.options import ANYWHERE
from tacmap.rules.inquisitor.percentile import D3, half_up, passes, tens_over_fifty
from tacmap.rules.inquisitor.protection import burn_off, past_armour, past_field
from tacmap.rules.inquisitor.sheet import MOST_INJURY, Sheet, edited, sheet_of
from tacmap.rules.inquisitor.view import Shelter, off_facing
from tacmap.rules.inquisitor.weapon import Weapon
from tacmap.rules.table import Table
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, replace
from tacmap.text import Text, t

KNOCKBACK_YD = 2


class Harm(NamedTuple):
    """What each hit of a weapon carries."""

    dice: Dice
    energy: str


class Struck(NamedTuple):
    location: str
    damage: int
    """Before armour. 0 if the ground or a force field took the hit."""
    injury: int


def harm_of(weapon: Weapon, wielder: Sheet) -> Harm:
    dice = parse_dice(weapon.damage)
    if weapon.type == "thrown" and not weapon.explodes:
        dice = replace(dice, adds=dice.adds + tens_over_fifty(wielder.s))
    return Harm(dice, weapon.energy)


def limb_side(scene: Scene, victim: Token, shelter: Shelter) -> str | None:
    """The side whose limbs take every limb hit, if the table plays it so and the shot comes from one side."""
    angle = off_facing(scene, victim, shelter.origin)
    if "nearer_limb" not in scene.switches.optional or abs(angle) in (0, 180):
        return None
    return "right" if angle > 0 else "left"


def location_for(roll: int, side: str | None, wanted: str = ANYWHERE) -> str:
    """`wanted` is where a placed shot goes if the roll is near enough."""
    reachable = [_on_side(each, side) for each in within_shift(roll)] if wanted != ANYWHERE else []
    return wanted if wanted in reachable else _on_side(LOCATION_BY_ROLL[roll], side)


def _on_side(location: str, side: str | None) -> str:
    return f"{side}_{kind_of(location)}" if side and kind_of(location) != location else location


def _locate(table: Table, shooter: Token, victim: Token, roll: int, side: str | None, placed: str | None) -> str:
    location = location_for(roll, side)
    if placed is None:
        return location
    reachable = dict.fromkeys(_on_side(each, side) for each in within_shift(roll))
    table.say(
        t(
            "inq.placed",
            "A placed shot, which can go to: {places}.",
            places=tuple(map(LOCATIONS.__getitem__, reachable)),
        )
    )
    return table.choose(
        "placed",
        [Choice(each, LOCATIONS[each]) for each in reachable],
        t("inq.choose.placed", "Place the shot"),
        by=shooter,
        default=location_for(roll, side, placed),
        instead={each: location for each in LOCATIONS if each not in reachable},
    )


def strike(
    table: Table, shooter: Token, victim: Token, harm: Harm, shelter: Shelter, placed: str | None = None
) -> Struck:
    """One hit. `placed` is None unless it is a placed shot, and then where the shooter would like it."""
    roll = table.roll("location", D100, t("inq.roll.location", "Hit location"), by=shooter, on=victim)
    location = _locate(table, shooter, victim, roll, limb_side(table.scene, victim, shelter), placed)
    cover, whom, where = shelter.armour[location], victim.ref, LOCATIONS[location]
    table.say(
        t("inq.is_hit_on", "{whom} is hit: {location} (rolled {roll}).", whom=whom, location=where, roll=roll),
        "result",
        t("inq.is_hit", "{whom} is hit: {location}.", whom=whom, location=where) if cover is not None else None,
    )
    if cover is None:
        table.hit(victim, location, 0)
        table.tell(t("inq.ground_stops", "The ground shields {whom} from a hit.", whom=whom))
        return Struck(location, 0, 0)
    label = t("inq.roll.damage", "Damage ({location})", location=where)
    damage = table.roll("damage", harm.dice, label, by=shooter, on=victim)
    return take_hit(table, victim, location, damage, harm.energy, cover)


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


def knock_back(table: Table, victim_id: int, shelter: Shelter, hits: list[Struck]) -> None:
    """Once an attack, by its hardest hit."""
    victim = table.token(victim_id)
    damage, value = max((hit.damage for hit in hits), default=0), half_up(sheet_of(victim).s, 10)
    if "knockback" not in table.scene.switches.optional or damage <= value or victim.inside:
        return
    at, away = victim.hex, facing_towards(shelter.origin, victim.hex, victim.facing + 3)
    for _ in range(KNOCKBACK_YD):
        onto = neighbour(at, away)
        blocked = climb_yd(table.scene.terrain, at, onto, victim.altitude) > 0
        if blocked or any(other.id != victim_id for other in table.scene.tokens_at(onto)):
            break
        at = onto
    if at != victim.hex:
        table.put(replace(victim, hex=at))
        distract(table, victim_id)
        table.tell(t("inq.knocked_back", "{who} is knocked back.", who=victim.ref))
    if damage > 2 * value:
        knock_down(table, victim_id)
