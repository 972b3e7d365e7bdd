"""The critical hit and critical miss tables."""

from tacmap.rules.engine.dice import D6, THREE_D
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.apply import disable, roll_damage, wound
from tacmap.rules.gurps.harm.falling import drop_weapon
from tacmap.rules.gurps.harm.formula import ORDINARY, Blow, Critical
from tacmap.rules.gurps.model.body import HEAD, HitLocation, location_of_kind, torso_of
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, with_state, with_weapon
from tacmap.rules.gurps.model.wielded import Wielded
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


def critical_row(sheet: Sheet, location: HitLocation, roll: int, from_behind: bool) -> tuple[HitLocation, Critical]:
    """Looks up a roll on the critical hit or head blow table. Returns the location, which may change, and the row."""
    row = (_HEAD if location.kind in HEAD else _BODY).get(roll, ORDINARY)
    if not row.eye:
        return location, row
    eye = None if from_behind or location.kind == "eye" else location_of_kind(sheet, "eye")
    return (eye, row) if eye else (location, _THIN_MAJOR)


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


def roll_critical(
    resolution: Resolution, by: Token, victim: Token, location: HitLocation, from_behind: bool
) -> tuple[HitLocation, Critical]:
    roll = resolution.roll("critical", THREE_D, t("gurps.roll.critical", "Critical hit table"), by=by, on=victim)
    location, row = critical_row(sheet_of(victim), location, roll, from_behind)
    resolution.log_gm(t("gurps.critical", "Critical hit table {roll}: {effects}.", roll=roll, effects=_described(row)))
    return location, row


def critical_miss(resolution: Resolution, shooter_id: int, wielded: Wielded) -> None:
    """Rolls on the critical miss table and applies the result to the shooter."""
    shooter, weapon = resolution.token(shooter_id), wielded.weapon

    def roll() -> int:
        row = resolution.roll(
            "critical_miss", THREE_D, t("gurps.roll.critical_miss", "Critical miss table"), by=shooter
        )
        resolution.log_gm(t("gurps.critical_miss", "Critical miss table: {roll}.", roll=row))
        return row

    row = roll()
    if row in (5, 6):
        row = roll()
    sturdy = weapon.quality in ("fine", "very_fine") or (weapon.kind in ("firearm", "revolver") and not weapon.guidance)
    if row in _BREAKS and sturdy and roll() not in _BREAKS:
        row = 14
    held = weapon.kind != "innate"
    if row in (5, 6):
        _hit_self(resolution, shooter, wielded, halved=row == 6)
    elif row == 15 and (limb := location_of_kind(sheet_of(shooter), "arm")):
        disable(resolution, shooter_id, limb, _SPRAIN_SECONDS)
    elif row in (7, 13, 15, 16) or not held:
        resolution.put(with_state(shooter, off_balance=True))
        resolution.log_public(t("gurps.off_balance", "{who} is off balance.", who=shooter.ref))
    elif row in _BREAKS or (row in (9, 10, 11) and weapon.quality == "cheap"):
        resolution.put(with_weapon(shooter, wielded.id, fault="broken"))
        resolution.log_public(t("gurps.breaks", "{who}'s weapon breaks.", who=shooter.ref))
    elif row in (8, 12):
        resolution.put(with_weapon(shooter, wielded.id, ready=False))
        resolution.log_public(t("gurps.slips", "{who} must ready the weapon again.", who=shooter.ref))
    else:
        drop_weapon(resolution, shooter_id)


def _hit_self(resolution: Resolution, shooter: Token, wielded: Wielded, halved: bool) -> None:
    resolution.log_public(t("gurps.own_goal", "The attack strikes {who} instead.", who=shooter.ref))
    if wielded.damage.dice:
        limb = resolution.roll("side", D6, t("gurps.roll.limb", "Arm (1-3) or leg"), by=shooter, on=shooter)
        location = location_of_kind(sheet_of(shooter), "arm" if limb <= 3 else "leg") or torso_of(sheet_of(shooter))
        blow = Blow(wielded.damage, halved, tight_beam=wielded.tight_beam)
        wound(resolution, shooter.id, location, blow, roll_damage(resolution, blow, shooter, shooter, "own_damage"))
