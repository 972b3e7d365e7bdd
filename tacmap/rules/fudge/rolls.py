"""The Fudge dice, and how a roll is compared with a difficulty or a defence."""

from tacmap.rules.engine.dice import fudge_dice

FOUR_DF = fudge_dice(4)
ONE_DF = fudge_dice(1)


def chance_of(need: int) -> float:
    """Returns the chance that 4dF shows `need` or more."""
    return float(FOUR_DF.chances[max(0, need - FOUR_DF.least) :].sum()) if need > FOUR_DF.least else 1.0


def relative_degree(roll: int, need: int, trait: int, defence: int | None) -> int | None:
    """Returns the margin by which an attack beats the difficulty or the defence, or None for a miss.

    A tie with the difficulty hits; a tie with the defender's result does not.
    """
    if roll < need:
        return None
    if defence is None:
        return roll - need
    return trait + roll - defence if trait + roll > defence else None
