"""Risky actions that go wrong."""

from tacmap.rules.engine.dice import D6, Dice
from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.area.blasts import explode
from tacmap.rules.inquisitor.area.scatter import Drift, land
from tacmap.rules.inquisitor.harm.apply import wound
from tacmap.rules.inquisitor.harm.armour import past_armour
from tacmap.rules.inquisitor.harm.formula import harm_of
from tacmap.rules.inquisitor.model.effects import drop_weapon
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_doings, with_weapon
from tacmap.rules.inquisitor.ranged.setup import Attack
from tacmap.rules.inquisitor.tables import D10
from tacmap.text import t

ACTIONS_TO_UNJAM = 2
OVERHEAT = Dice(2)


def goes_wrong(table: Table, token_id: int) -> bool:
    """Only the first risky action of a turn can."""
    token = table.token(token_id)
    if due := sheet_of(token).doings.mishap:
        table.put(with_doings(token, mishap=False))
        table.say(t("inq.risky_fails", "The risky action goes wrong."))
    return due


def weapon_mishap(table: Table, attack: Attack) -> None:
    """The shot is lost."""
    shooter, weapon = table.token(attack.shooter.id), attack.weapon
    if weapon.type != "grenade" and weapon.energy != "plasma":
        table.put(with_weapon(shooter, attack.slot, jammed=ACTIONS_TO_UNJAM))
        table.say(
            t("inq.jams", "{who}'s {weapon} jams.", who=shooter.ref, weapon=weapon.name),
            "result",
            t("inq.jams_a_weapon", "{who}'s weapon jams.", who=shooter.ref),
        )
        return
    roll = table.roll("mishap", D6, t("inq.roll.mishap", "Mishap"), by=shooter, on=shooter)
    table.say(t("inq.mishap_roll", "Mishap roll: {roll}.", roll=roll))
    (_grenade if weapon.type == "grenade" else _plasma)(table, attack, roll)


def _grenade(table: Table, attack: Attack, roll: int) -> None:
    thrower = attack.shooter
    if roll >= 5:
        table.tell(t("inq.dud", "{who}'s grenade is a dud.", who=thrower.ref))
        return
    table.tell(t("inq.fumbles", "{who} fumbles the grenade.", who=thrower.ref))
    centre = land(table, thrower, thrower.hex, Drift(D10) if roll >= 3 else None, "mishap_distance")
    explode(table, thrower, attack.weapon, [centre])


def _plasma(table: Table, attack: Attack, roll: int) -> None:
    shooter, weapon = table.token(attack.shooter.id), attack.weapon
    if roll <= 2:
        table.put(with_weapon(shooter, attack.slot, destroyed=True))
        table.say(
            t("inq.blows_up", "{who}'s {weapon} blows apart.", who=shooter.ref, weapon=weapon.name),
            "result",
            t("inq.blows_up_a_weapon", "{who}'s weapon blows apart.", who=shooter.ref),
        )
        _scorch(table, attack, harm_of(weapon, sheet_of(shooter)).dice)
        return
    table.say(
        t("inq.overheats", "{who}'s {weapon} overheats.", who=shooter.ref, weapon=weapon.name),
        "result",
        t("inq.overheats_a_weapon", "{who}'s weapon overheats.", who=shooter.ref),
    )
    label = t("inq.roll.cooling", "Turns to cool")
    drop_weapon(table, shooter.id, attack.slot, table.roll("cooling", D10, label, by=shooter) if roll <= 4 else 0)
    if roll <= 4:
        _scorch(table, attack, OVERHEAT)


def _scorch(table: Table, attack: Attack, dice: Dice) -> None:
    shooter = table.token(attack.shooter.id)
    arm = sheet_of(shooter).arm(attack.options.off_hand)
    damage = table.roll("mishap_damage", dice, t("inq.roll.mishap_damage", "Damage to the arm"), by=shooter, on=shooter)
    injury = past_armour(table, shooter, arm, damage, "plasma")
    table.hit(shooter, arm, injury)
    wound(table, shooter.id, arm, injury)
