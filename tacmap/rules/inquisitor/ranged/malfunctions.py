"""Risky actions that go wrong."""

from tacmap.rules.engine.dice import D6, Dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.area.blasts import explode
from tacmap.rules.inquisitor.area.scatter import Drift, Spot, land
from tacmap.rules.inquisitor.harm.apply import wound
from tacmap.rules.inquisitor.harm.armour import past_armour
from tacmap.rules.inquisitor.harm.formula import blow_of
from tacmap.rules.inquisitor.model.effects import drop_weapon
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_turn_record, with_weapon
from tacmap.rules.inquisitor.ranged.setup import Attack
from tacmap.rules.inquisitor.tables import D10
from tacmap.text import t

ACTIONS_TO_UNJAM = 2
OVERHEAT = Dice(2)


def goes_wrong(resolution: Resolution, token_id: int) -> bool:
    """Returns whether a risky action goes wrong, and uses up the mishap if so.

    Only the first risky action of a turn can.
    """
    token = resolution.token(token_id)
    if due := sheet_of(token).this_turn.mishap:
        resolution.put(with_turn_record(token, mishap=False))
        resolution.log_gm(t("inq.risky_fails", "The risky action goes wrong."))
    return due


def weapon_mishap(resolution: Resolution, attack: Attack) -> None:
    """Resolves a jam, a grenade mishap or a plasma mishap in place of the shot, which is lost."""
    shooter, weapon = resolution.token(attack.shooter.id), attack.weapon
    if weapon.type != "grenade" and weapon.energy != "plasma":
        resolution.put(with_weapon(shooter, attack.weapon.id, jammed=ACTIONS_TO_UNJAM))
        resolution.log_gm(
            t("inq.jams", "{who}'s {weapon} jams.", who=shooter.ref, weapon=weapon.name),
            "result",
            t("inq.jams_a_weapon", "{who}'s weapon jams.", who=shooter.ref),
        )
        return
    roll = resolution.roll("mishap", D6, t("inq.roll.mishap", "Mishap"), by=shooter, on=shooter)
    resolution.log_gm(t("inq.mishap_roll", "Mishap roll: {roll}.", roll=roll))
    (_grenade if weapon.type == "grenade" else _plasma)(resolution, attack, roll)


def _grenade(resolution: Resolution, attack: Attack, roll: int) -> None:
    thrower = attack.shooter
    if roll >= 5:
        resolution.log_public(t("inq.dud", "{who}'s grenade is a dud.", who=thrower.ref))
        return
    resolution.log_public(t("inq.fumbles", "{who} fumbles the grenade.", who=thrower.ref))
    centre = land(
        resolution,
        thrower,
        Spot(thrower.position, thrower.altitude),
        Drift(D10) if roll >= 3 else None,
        "mishap_distance",
    )
    explode(resolution, thrower, attack.weapon, [centre])


def _plasma(resolution: Resolution, attack: Attack, roll: int) -> None:
    shooter, weapon = resolution.token(attack.shooter.id), attack.weapon
    if roll <= 2:
        resolution.put(with_weapon(shooter, attack.weapon.id, destroyed=True))
        resolution.log_gm(
            t("inq.blows_up", "{who}'s {weapon} blows apart.", who=shooter.ref, weapon=weapon.name),
            "result",
            t("inq.blows_up_a_weapon", "{who}'s weapon blows apart.", who=shooter.ref),
        )
        _scorch(resolution, attack, blow_of(weapon, sheet_of(shooter)).dice)
        return
    resolution.log_gm(
        t("inq.overheats", "{who}'s {weapon} overheats.", who=shooter.ref, weapon=weapon.name),
        "result",
        t("inq.overheats_a_weapon", "{who}'s weapon overheats.", who=shooter.ref),
    )
    label = t("inq.roll.cooling", "Turns to cool")
    drop_weapon(
        resolution, shooter.id, attack.weapon.id, resolution.roll("cooling", D10, label, by=shooter) if roll <= 4 else 0
    )
    if roll <= 4:
        _scorch(resolution, attack, OVERHEAT)


def _scorch(resolution: Resolution, attack: Attack, dice: Dice) -> None:
    shooter = resolution.token(attack.shooter.id)
    arm = sheet_of(shooter).arm(attack.options.off_hand)
    damage = resolution.roll(
        "mishap_damage", dice, t("inq.roll.mishap_damage", "Damage to the arm"), by=shooter, on=shooter
    )
    injury = past_armour(resolution, shooter, arm, damage, "plasma")
    resolution.hit(shooter, arm, injury)
    wound(resolution, shooter.id, arm, injury)
