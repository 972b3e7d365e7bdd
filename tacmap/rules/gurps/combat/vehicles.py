"""Hits on the occupants of a vehicle."""

from tacmap.rules.engine.dice import THREE_D, Dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.hit_location import roll_location
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import SuccessRoll, report
from tacmap.rules.gurps.tables import occupant_hit_number
from tacmap.scene import Token
from tacmap.text import t

_SPALL_DICE = 4
_MOST_SPALL_DICE = 200


def spall(resolution: Resolution, shooter: Token | None, vehicle: Token, penetrating: int) -> None:
    """Rolls whether damage that penetrates a vehicle hits its occupants, and wounds them."""
    if penetrating < 5 or not (riders := resolution.scene.occupants(vehicle)):
        return
    need, label = occupant_hit_number(len(riders), sheet_of(vehicle).sm), t("gurps.roll.occupant", "Occupant hit")
    check = SuccessRoll(resolution.roll("occupant", THREE_D, label, by=shooter, on=vehicle, need=need), need)
    report(resolution, label, shooter or vehicle, check)
    dice = min(penetrating // 5, _MOST_SPALL_DICE) * check.success
    for lot in range(dice, 0, -_SPALL_DICE):
        which = t("gurps.roll.which_occupant", "Which occupant")
        rider = riders[resolution.roll("which", Dice(1, len(riders)), which, by=shooter) - 1 if len(riders) > 1 else 0]
        blow, location = Blow(Damage(Dice(min(lot, _SPALL_DICE)), "cut")), roll_location(resolution, shooter, rider)
        wound(resolution, rider.id, location, blow, roll_damage(resolution, blow, shooter, rider, "occupant_damage"))
