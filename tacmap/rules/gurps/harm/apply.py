"""What a blow does to a figure: injury, shock, crippling, knockdown, death and knockback."""

from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import FARTHEST, Hex, facing_towards, neighbour
from tacmap.geometry.paths import climb_yd
from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.harm.falling import drop_weapon, fall, is_vehicle, lose_aim, put_out_of_action
from tacmap.rules.gurps.harm.formula import ORDINARY, Blow, Critical, Guard, crippling_injury, guard_of, wounded_as
from tacmap.rules.gurps.model.body import EXTREMITIES, HEAD, LIMBS, Place
from tacmap.rules.gurps.model.effects import Clinging
from tacmap.rules.gurps.model.sheet import MOST_INJURY, Sheet, sheet_of, with_fields, with_state
from tacmap.rules.gurps.model.state import OUT
from tacmap.rules.gurps.rolls import DX, HT, WILL, roll_against, score
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import Text, t

FUEL_DICE = replace(D6, count=10)
BURNING_FUEL_EACH_SECOND = "1d(5) burn"
_FARTHEST_KNOCKBACK_YD = 100


class Wound(NamedTuple):
    basic: int
    penetrating: int = 0
    injury: int = 0


def roll_damage(table: Table, blow: Blow, by: Token | None, on: Token | None, purpose: str = "damage") -> int:
    """Basic damage."""
    dice, label = blow.damage.dice, t("gurps.damage", "Damage")
    if dice is None:
        rolled = table.ask_number(purpose, label, on=on)
    elif not dice.count or blow.critical.maximum:
        rolled = dice.most
    else:
        rolled = table.roll(purpose, dice, label, by=by, on=on)
    basic = int(blow.basic(np.array([rolled]))[0])
    shown = str(blow.damage._replace(linked=None, fragments=None)) or "?"
    steps = [t("gurps.damage.rolled", "{dice} gives {total}", dice=shown, total=rolled)]
    steps += [t("gurps.damage.halved", "halved at 1/2D")] * blow.halved
    steps += [t("gurps.damage.divided", "÷{by} for distance", by=blow.divided_by)] * (blow.divided_by > 1)
    steps += [t("gurps.damage.times", "×{times} for the critical", times=blow.critical.times)] * (
        blow.critical.times > 1
    )
    if basic == rolled:
        table.say(t("gurps.damage.plain", "Damage: {steps}.", steps=tuple(steps)))
    else:
        table.say(t("gurps.damage.basic", "Damage: {steps} = {basic}.", steps=tuple(steps), basic=basic))
    return basic


def wound(
    table: Table,
    victim_id: int,
    place: Place,
    blow: Blow,
    basic: int,
    *,
    cover: int = 0,
    dr: int | None = None,
    source: Hex | None = None,
    ignites: bool = True,
) -> Wound:
    """`cover` is what has already been stopped, and `source` is what knockback goes away from."""
    victim = table.token(victim_id)
    guard = guard_of(sheet_of(victim), place, blow, cover, dr)
    through, injury = (int(each(np.array([basic]))[0]) for each in (guard.penetrating, guard.injury))
    if injury != basic or guard.dr or guard.cover:
        table.say(_sum(basic, guard, through, injury))
    if blow.damage.type == "fat":
        table.say(t("gurps.tires", "{who} loses {fp} FP.", who=victim.ref, fp=injury), "result")
        table.hit(victim, place.key, tire(table, victim_id, injury))
        return Wound(basic, through)
    table.hit(victim, place.key, injury)
    _announce(table, victim, place, injury)
    if injury:
        _suffer(table, victim, place, injury, blow.critical, blow.damage.type)
    _critical_extras(table, victim_id, blow.critical)
    if ignites and basic > cover:
        _ignite(table, victim_id, blow, basic - cover)
    if source is not None and (blow.damage.type == "cr" or (blow.damage.type == "cut" and not through)):
        _knock_back(table, victim_id, blow, basic - cover, source)
    return Wound(basic, through, injury)


def _sum(basic: int, guard: Guard, through: int, injury: int) -> Text:
    steps = [t("gurps.sum.basic", "{basic} damage", basic=basic)]
    steps += [t("gurps.sum.cover", "less cover DR {dr}", dr=guard.cover)] * bool(guard.cover)
    steps += [t("gurps.sum.dr", "less DR {dr}", dr=guard.dr)] * bool(guard.dr)
    if through and guard.multiplier != 1:
        steps.append(t("gurps.sum.multiplier", "×{times} for the wound", times=str(guard.multiplier)))
    if through and injury == guard.most:
        steps.append(t("gurps.sum.most", "at most {most} there", most=guard.most))
    steps += [t("gurps.sum.blunt", "as blunt trauma")] * bool(injury and not through)
    return t("gurps.sum", "{steps} = {injury} injury.", steps=tuple(steps), injury=injury)


def _announce(table: Table, victim: Token, place: Place, injury: int) -> None:
    sheet = sheet_of(victim)
    text = t(
        "gurps.injured",
        "{who} is hit ({place}) for {injury}: {left}/{hp} HP.",
        who=victim.ref,
        place=place.label,
        injury=injury,
        left=sheet.hp_left - injury,
        hp=sheet.full_hp,
    )
    if not injury:
        text = t("gurps.unhurt_by_hit", "{who} is hit ({place}) but not hurt.", who=victim.ref, place=place.label)
    table.say(text, "result", t("gurps.is_hit", "{who} is hit ({place}).", who=victim.ref, place=place.label))


def injure(table: Table, victim_id: int, place: Place, injury: int) -> None:
    """Injury that no armour stops."""
    victim = table.token(victim_id)
    table.hit(victim, place.key, injury)
    if injury:
        _announce(table, victim, place, injury)
        _suffer(table, victim, place, injury, ORDINARY, "")


def _suffer(table: Table, victim: Token, place: Place, injury: int, critical: Critical, damage_type: str) -> None:
    sheet = sheet_of(victim)
    kind = wounded_as(sheet, place)
    tender = kind == "groin" and "female" not in sheet.traits
    doubled = critical.shocks or (tender and damage_type == "cr")
    hurt = min(MOST_INJURY, sheet.state.hurt + injury * (1 + doubled))
    table.put(with_state(victim, hurt=hurt, doubled=doubled or sheet.state.doubled))
    lose_hp(table, victim.id, injury)
    crippled = injury >= (crippling_injury(sheet, kind) or MOST_INJURY + 1)
    if crippled or (critical.shocks and kind in (*LIMBS, *EXTREMITIES)):
        disable(table, victim.id, place, None if crippled else max(2, 16 - sheet.ht))
    major = crippled or critical.major or 2 * injury > sheet.full_hp
    shocking = injury >= sheet.full_hp // 10 and "high_pain_threshold" not in sheet.traits
    if major or (shocking and kind in (*HEAD, "vitals")):
        penalty = -10 if kind in ("skull", "eye") else -5 * (tender or kind in ("face", "vitals"))
        _knockdown(table, victim.id, sheet, (penalty * major, place.label))
    _keep_aim(table, table.token(victim.id))


def lose_hp(table: Table, victim_id: int, injury: int) -> None:
    """With the rolls to stay alive that it calls for."""
    before = sheet_of(table.token(victim_id))
    victim = table.put(with_fields(table.token(victim_id), injury=min(MOST_INJURY, before.injury + injury)))
    hp, left = before.full_hp, sheet_of(victim).hp_left
    if left <= -5 * hp:
        put_out_of_action(table, victim_id, "dead")
    for times in range(1, 5):
        if left <= -times * hp < before.hp_left and not table.token(victim_id).has("dead"):
            label = t("gurps.roll.death", "Death check at {hp} HP", hp=-times * hp)
            if not (check := roll_against(table, "death", label, victim, score(before.ht, HT))).success:
                put_out_of_action(
                    table, victim_id, "dying" if check.margin <= 2 and not victim.has("dying") else "dead"
                )
                victim = table.token(victim_id)
    if left <= 0 and victim.minor and table.scene.switches.minor_foes_drop:
        put_out_of_action(table, victim_id, "unconscious")


def tire(table: Table, victim_id: int, fp: int) -> int:
    """Returns the HP that it costs, since fatigue below 0 FP injures."""
    sheet = sheet_of(table.token(victim_id))
    left = sheet.full_fp - sheet.fatigue
    table.put(with_fields(table.token(victim_id), fatigue=min(sheet.fatigue + fp, 2 * sheet.full_fp)))
    if injury := max(0, fp - max(0, left)):
        lose_hp(table, victim_id, injury)
    if fp and left - fp <= -sheet.full_fp:
        put_out_of_action(table, victim_id, "unconscious")
    return injury


def disable(table: Table, victim_id: int, place: Place, seconds: int | None) -> None:
    """Cripples a location, or numbs it for a while."""
    victim = table.token(victim_id)
    state = sheet_of(victim).state
    if seconds is not None:
        table.put(with_state(victim, numb={**state.numb, place.key: seconds}))
    elif place.key in state.crippled:
        return
    else:
        table.put(with_state(victim, crippled=(*state.crippled, place.key)))
    table.tell(t("gurps.crippled", "{who} loses the use of: {place}.", who=victim.ref, place=place.label))
    if place.kind in ("leg", "foot"):
        fall(table, victim_id)
    elif place.kind in ("arm", "hand"):
        drop_weapon(table, victim_id, hand=place.like.partition("_")[0])


def _knockdown(table: Table, victim_id: int, sheet: Sheet, where: tuple[int, Text]) -> None:
    victim = table.token(victim_id)
    if victim.has(*OUT) or is_vehicle(table.scene, victim):
        return
    pain = 3 * ("high_pain_threshold" in sheet.traits) - 4 * ("low_pain_threshold" in sheet.traits)
    lines = score(sheet.ht, HT, where, (pain, t("gurps.mod.pain", "Pain threshold")))
    check = roll_against(table, "knockdown", t("gurps.roll.knockdown", "Knockdown"), victim, lines)
    if check.success:
        return
    if check.margin >= 5 or check.fumble:
        put_out_of_action(table, victim_id, "unconscious")
        return
    table.put(lose_aim(victim).with_conditions("stunned"))
    if not victim.has("stunned"):
        table.tell(t("gurps.stunned", "{who} is stunned.", who=victim.ref))
    fall(table, victim_id)
    drop_weapon(table, victim_id)


def _keep_aim(table: Table, victim: Token) -> None:
    sheet = sheet_of(victim)
    if sheet.state.aim or sheet.state.designating:
        label = t("gurps.roll.keep_aim", "Keeping aim")
        if not roll_against(table, "will", label, victim, score(sheet.willpower, WILL)).success:
            table.put(lose_aim(victim))


def _critical_extras(table: Table, victim_id: int, critical: Critical) -> None:
    if critical.dazes:
        table.put(with_state(table.token(victim_id), dazed=True))
    if critical.disarms:
        drop_weapon(table, victim_id)


def burning_time(table: Table, by: Token | None) -> int:
    seconds = table.roll("duration", FUEL_DICE, t("gurps.roll.duration", "Seconds of burning"), by=by)
    table.say(t("gurps.burns_for", "The fuel burns for {seconds} s.", seconds=seconds), "result")
    return seconds


def set_alight(table: Table, victim_id: int, by: Token | None, on_shield: bool = False) -> None:
    table.put(table.token(victim_id).with_conditions("clinging"))
    table.add_effect(Clinging(victim_id, BURNING_FUEL_EACH_SECOND, burning_time(table, by), on_shield))


def _ignite(table: Table, victim_id: int, blow: Blow, basic: int) -> None:
    victim = table.token(victim_id)
    heat = blow.heat(basic)
    if victim.has("underwater") or not (heat or blow.damage.type == "burn"):
        return
    if victim.has("soaked"):
        table.put(victim.without_conditions("soaked"))
        set_alight(table, victim_id, None)
    elif heat < 3 or "sealed" in sheet_of(victim).traits or victim.has("ablaze", "ablaze" if heat >= 10 else "burning"):
        return
    else:
        table.put(victim.without_conditions("burning").with_conditions("ablaze" if heat >= 10 else "burning"))
    table.tell(t("gurps.catches_fire", "{who} catches fire.", who=victim.ref))


def _knock_back(table: Table, victim_id: int, blow: Blow, basic: int, source: Hex) -> None:
    victim, tags = table.token(victim_id), blow.damage.tags
    sheet = sheet_of(victim)
    vehicle = is_vehicle(table.scene, victim)
    yards = basic * (1 + ("dkb" in tags)) // max(1, (sheet.full_hp if vehicle or not sheet.st else sheet.st) - 2)
    fixed = victim.has("immobile") or victim.inside or "no_knockback" in table.scene.switches.optional
    if yards <= 0 or fixed or "nkb" in tags:
        return
    away, at = (facing_towards(victim.hex, source, victim.facing) + 3) % 6, victim.hex
    for _ in range(min(yards, _FARTHEST_KNOCKBACK_YD)):
        onto = neighbour(at, away)
        if max(map(abs, onto)) > FARTHEST or climb_yd(table.scene.terrain, at, onto, victim.altitude) > 0.5:
            break
        if any(each.id != victim_id and each.inside != victim.name for each in table.scene.tokens_at(onto)):
            break
        at = onto
    victim = table.put(replace(victim, hex=at))
    public = t("gurps.thrown_back", "{who} is knocked back.", who=victim.ref)
    table.say(
        t("gurps.knockback", "{who} takes {yards} yd of knockback.", who=victim.ref, yards=yards), "result", public
    )
    if victim.posture != "prone" and not vehicle:
        lines = score(sheet.dx, DX, (1 - min(yards, 100), t("gurps.mod.knockback", "Knockback")))
        if not roll_against(table, "balance", t("gurps.roll.balance", "Keeping upright"), victim, lines).success:
            fall(table, victim_id)
