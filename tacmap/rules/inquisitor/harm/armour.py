"""What stands between a hit and the body. From the outside in: cover, force field, ablative armour, armour."""

from tacmap.rules.engine.dice import D6, parse_dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.model.sheet import MOST_INJURY, sheet_of, with_fields
from tacmap.rules.inquisitor.tables import LOCATIONS
from tacmap.scene import Token
from tacmap.text import t


def past_field(resolution: Resolution, victim: Token, damage: int, cover: int = 0) -> int:
    """Rolls any force field and returns the damage left, with the cover still to come off.

    0 if the field stops the hit.
    """
    dice = sheet_of(victim).force_field
    if dice is None or damage <= cover:
        return damage
    roll = max(0, resolution.roll("field", parse_dice(dice), t("inq.sheet.field", "Force field"), by=victim, on=victim))
    if damage - cover <= roll:
        resolution.log_gm(
            t("inq.field_stops", "The force field rolls {roll} and stops all {n}.", roll=roll, n=damage - cover),
            "result",
        )
        return 0
    resolution.log_gm(t("inq.field_takes", "The force field takes {roll} off {damage}.", roll=roll, damage=damage))
    return damage - roll


def burn_off(resolution: Resolution, victim_id: int, location: str) -> int:
    """Uses up a location's ablative armour, and returns what it was worth."""
    victim = resolution.token(victim_id)
    sheet = sheet_of(victim)
    if points := sheet.ablative_at(location):
        layers = {"all": sheet.ablative} if isinstance(sheet.ablative, int) else sheet.ablative
        resolution.put(with_fields(victim, ablative={**layers, location: 0}))
        where = LOCATIONS[location]
        resolution.log_gm(
            t("inq.ablates", "{location}: ablative armour adds {n} and is used up.", location=where, n=points)
        )
    return points


def past_armour(
    resolution: Resolution, victim: Token, location: str, damage: int, energy: str, cover: int = 0, ablative: int = 0
) -> int:
    """Returns and logs the injury left after armour, ablative armour and cover."""
    sheet = sheet_of(victim)
    armour = sheet.armour_at(location)
    if armour and sheet.resists(energy):
        armour += resolution.roll("armour", D6, t("inq.roll.armour", "Extra armour"), by=victim, on=victim)
    injury = min(max(0, damage - armour - ablative - cover), MOST_INJURY)
    resolution.log_gm(
        t(
            "inq.damage_sum", "Damage {damage} − armour {armour} − cover {cover} = {injury}.",
            damage=damage, armour=armour + ablative, cover=cover, injury=injury,
        )
    )  # fmt: skip
    return injury
