"""The critical hit and critical miss tables."""

from tacmap.rules.engine.dice import D6, THREE_D
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.harm.apply import disable, roll_damage, wound
from tacmap.rules.gurps.harm.falling import drop_weapon
from tacmap.rules.gurps.harm.formula import ORDINARY, Blow, Critical
from tacmap.rules.gurps.model.body import HEAD, Place, of_kind, torso_of
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, with_state, with_weapon
from tacmap.rules.gurps.model.wielded import Arm
from tacmap.scene import Token
from tacmap.text import Text, t

_TRIPLE, _DOUBLE, _MAXIMUM, _MAJOR = Critical(3), Critical(2), Critical(maximum=True), Critical(major=True)
_THIN, _THIN_MAJOR = Critical(armour="half_down"), Critical(armour="half_up", major=True)
_BODY = {
    3: _TRIPLE, 4: _THIN, 5: _DOUBLE, 6: _MAXIMUM, 7: _MAJOR, 8: Critical(shocks=True), 12: Critical(disarms=True),
    13: _MAJOR, 14: _MAJOR, 15: _MAXIMUM, 16: _DOUBLE, 17: _THIN, 18: _TRIPLE,
}  # fmt: skip
_HEAD = {
    3: Critical(maximum=True, armour="none"), 4: _THIN_MAJOR, 5: _THIN_MAJOR, 6: Critical(eye=True),
    7: Critical(eye=True), 8: Critical(dazes=True), 12: Critical(scars=True), 13: Critical(scars=True),
    14: Critical(disarms=True), 15: _MAXIMUM, 16: _DOUBLE, 17: Critical(armour="half_up"), 18: _TRIPLE,
}  # fmt: skip
_BREAKS = (3, 4, 17, 18)
_SPRAIN_SECONDS = 1800


def critical_row(sheet: Sheet, place: Place, roll: int, from_behind: bool) -> tuple[Place, Critical]:
    row = (_HEAD if place.kind in HEAD else _BODY).get(roll, ORDINARY)
    if not row.eye:
        return place, row
    eye = None if from_behind or place.kind == "eye" else of_kind(sheet, "eye")
    return (eye, row) if eye else (place, _THIN_MAJOR)


def _described(row: Critical) -> tuple[Text, ...]:
    effects = (
        (row.times > 1, t("gurps.critical.times", "damage ×{times}", times=row.times)),
        (row.maximum, t("gurps.critical.maximum", "maximum damage")),
        (row.armour.startswith("half"), t("gurps.critical.half_dr", "half DR")),
        (row.armour == "none", t("gurps.critical.no_dr", "no DR")),
        (row.eye, t("gurps.critical.eye", "it finds the eye")),
        (row.major, t("gurps.critical.major", "any injury is a major wound")),
        (row.shocks, t("gurps.critical.shock", "double shock")),
        (row.dazes, t("gurps.critical.dazes", "the victim loses a turn")),
        (row.disarms, t("gurps.critical.disarms", "the victim drops what is held")),
        (row.scars, t("gurps.critical.scars", "the victim is deafened or scarred")),
        (row == ORDINARY, t("gurps.critical.ordinary", "normal damage")),
    )
    return tuple(text for applies, text in effects if applies)


def roll_critical(table: Table, by: Token, victim: Token, place: Place, from_behind: bool) -> tuple[Place, Critical]:
    roll = table.roll("critical", THREE_D, t("gurps.roll.critical", "Critical hit table"), by=by, on=victim)
    place, row = critical_row(sheet_of(victim), place, roll, from_behind)
    table.say(t("gurps.critical", "Critical hit table {roll}: {effects}.", roll=roll, effects=_described(row)))
    return place, row


def critical_miss(table: Table, shooter_id: int, arm: Arm) -> None:
    shooter, weapon = table.token(shooter_id), arm.weapon

    def roll() -> int:
        row = table.roll("critical_miss", THREE_D, t("gurps.roll.critical_miss", "Critical miss table"), by=shooter)
        table.say(t("gurps.critical_miss", "Critical miss table: {roll}.", roll=row))
        return row

    row = roll()
    if row in (5, 6):
        row = roll()
    sturdy = weapon.quality in ("fine", "very_fine") or (weapon.kind in ("firearm", "revolver") and not weapon.guidance)
    if row in _BREAKS and sturdy and roll() not in _BREAKS:
        row = 14
    held = weapon.kind != "innate"
    if row in (5, 6):
        _hit_self(table, shooter, arm, halved=row == 6)
    elif row == 15 and (limb := of_kind(sheet_of(shooter), "arm")):
        disable(table, shooter_id, limb, _SPRAIN_SECONDS)
    elif row in (7, 13, 15, 16) or not held:
        table.put(with_state(shooter, off_balance=True))
        table.tell(t("gurps.off_balance", "{who} is off balance.", who=shooter.ref))
    elif row in _BREAKS or (row in (9, 10, 11) and weapon.quality == "cheap"):
        table.put(with_weapon(shooter, arm.index, fault="broken"))
        table.tell(t("gurps.breaks", "{who}'s weapon breaks.", who=shooter.ref))
    elif row in (8, 12):
        table.put(with_weapon(shooter, arm.index, ready=False))
        table.tell(t("gurps.slips", "{who} must ready the weapon again.", who=shooter.ref))
    else:
        drop_weapon(table, shooter_id)


def _hit_self(table: Table, shooter: Token, arm: Arm, halved: bool) -> None:
    table.tell(t("gurps.own_goal", "The attack strikes {who} instead.", who=shooter.ref))
    if arm.damage.dice:
        limb = table.roll("side", D6, t("gurps.roll.limb", "Arm (1-3) or leg"), by=shooter, on=shooter)
        place = of_kind(sheet_of(shooter), "arm" if limb <= 3 else "leg") or torso_of(sheet_of(shooter))
        blow = Blow(arm.damage, halved, tight_beam=arm.tight_beam)
        wound(table, shooter.id, place, blow, roll_damage(table, blow, shooter, shooter, "own_damage"))
