"""The malfunction table: what each row means for each kind of weapon, for real rolls and for the odds."""

from functools import lru_cache
from typing import Literal

from tacmap.rules.common.weapons import NO_ID
from tacmap.rules.gurps.model.weapon import Fault
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.rules.gurps.rolls import ROLLS

MalfunctionResult = Literal["nothing", "dud", "explodes", "one_shot", "late"]
"""What a malfunction does to the shot.

`nothing`: nothing leaves the weapon. `dud`: the round is gone to no effect. `explodes`: the weapon blows up.
`one_shot`: one shot is fired. `late`: the grenade flies but goes off late.
"""


def can_explode(wielded: Wielded) -> bool:
    weapon = wielded.weapon
    repeats = weapon.kind == "revolver" or wielded.rof.most > 1 or (wielded.shots.capacity or 1) > 1
    risky = weapon.kind == "grenade" or weapon.breechloader or repeats
    return weapon.kind in ("firearm", "revolver", "grenade") and (weapon.tl <= 3 or (weapon.tl == 4 and risky))


def always_a_dud(wielded: Wielded) -> bool:
    """Whether a malfunction needs no roll on the table: a Molotov, a flask, or a missile that is already in flight."""
    weapon = wielded.weapon
    return weapon.kind == "molotov" or weapon.flask or bool(weapon.guidance and wielded.id == NO_ID)


def fault_for(wielded: Wielded, roll: int) -> Fault:
    if 9 <= roll <= 11:
        return "mechanical" if wielded.weapon.kind == "beam" else "stoppage"
    return "mechanical" if roll <= 4 or roll >= 15 else "misfire"


def result_for(wielded: Wielded, roll: int) -> MalfunctionResult:
    fault = fault_for(wielded, roll)
    if always_a_dud(wielded):
        return "dud"
    if roll >= 15 and can_explode(wielded):
        return "explodes"
    if wielded.weapon.kind == "grenade":
        return "late" if fault == "mechanical" else "dud"
    if fault == "stoppage":
        return "dud" if wielded.shots.disposable else "one_shot"
    return "nothing"


@lru_cache(maxsize=512)
def share_of(wielded: Wielded, result: MalfunctionResult) -> float:
    """The share of a weapon's malfunctions that end this way."""
    return sum(chance for roll, chance in ROLLS if result_for(wielded, roll) == result)
