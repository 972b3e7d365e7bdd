"""What stands between a hit and the body. From the outside in: cover, force field, ablative armour, armour."""

from tacmap.rules.engine.dice import D6, parse_dice
from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.model.sheet import MOST_INJURY, edited, sheet_of
from tacmap.rules.inquisitor.tables import LOCATIONS
from tacmap.scene import Token
from tacmap.text import t


def past_field(table: Table, victim: Token, damage: int, cover: int = 0) -> int:
    """The damage that the field leaves, with the cover still to come off. 0 if nothing reaches the figure."""
    dice = sheet_of(victim).force_field
    if dice is None or damage <= cover:
        return damage
    roll = max(0, table.roll("field", parse_dice(dice), t("inq.sheet.field", "Force field"), by=victim, on=victim))
    if damage - cover <= roll:
        table.say(
            t("inq.field_stops", "The force field rolls {roll} and stops all {n}.", roll=roll, n=damage - cover),
            "result",
        )
        return 0
    table.say(t("inq.field_takes", "The force field takes {roll} off {damage}.", roll=roll, damage=damage))
    return damage - roll


def burn_off(table: Table, victim_id: int, location: str) -> int:
    """Uses up a location's ablative armour, and returns what it was worth."""
    victim = table.token(victim_id)
    sheet = sheet_of(victim)
    if points := sheet.ablative_at(location):
        layers = {"all": sheet.ablative} if isinstance(sheet.ablative, int) else sheet.ablative
        table.put(edited(victim, ablative={**layers, location: 0}))
        where = LOCATIONS[location]
        table.say(t("inq.ablates", "{location}: ablative armour adds {n} and is used up.", location=where, n=points))
    return points


def past_armour(
    table: Table, victim: Token, location: str, damage: int, energy: str, cover: int = 0, ablative: int = 0
) -> int:
    sheet = sheet_of(victim)
    armour = sheet.armour_at(location)
    if armour and sheet.resists(energy):
        armour += table.roll("armour", D6, t("inq.roll.armour", "Extra armour"), by=victim, on=victim)
    injury = min(max(0, damage - armour - ablative - cover), MOST_INJURY)
    table.say(
        t(
            "inq.damage_sum", "Damage {damage} − armour {armour} − cover {cover} = {injury}.",
            damage=damage, armour=armour + ablative, cover=cover, injury=injury,
        )
    )  # fmt: skip
    return injury
