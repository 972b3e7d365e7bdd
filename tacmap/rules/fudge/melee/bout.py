"""Two fighters compared: who lands a blow on whom, once the dice are known. The odds and the resolver both ask here."""

from typing import NamedTuple

from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.fudge.harm.formula import Blow
from tacmap.rules.fudge.model.melee_weapon import MeleeWeapon
from tacmap.rules.fudge.model.tactics import Tactic
from tacmap.rules.fudge.rolls import FOUR_DF
from tacmap.rules.fudge.tables import CALLED_BLOW_NEEDS
from tacmap.scene import Token

CLEAR_WIN = 2
"""The degree by which a lone fighter who only ties one foe must beat another to wound him."""


class Fighter(NamedTuple):
    """One figure as it faces one other."""

    token: Token
    weapon: MeleeWeapon
    lines: tuple[Modifier, ...]
    """Its skill and modifiers, with its tactic's offence."""
    tactic: Tactic
    blow: Blow
    reaches: tuple[str, ...]
    """The other's hit locations that it can strike. With none, its win does no damage."""
    least: int
    """The least result that hits."""
    resists: bool = True
    """Whether it opposes the other's attack."""
    rolls: bool = True
    """Whether it throws dice. If not, its result is its skill."""
    aims_at: str | None = None

    @property
    def level(self) -> int:
        return total(self.lines)

    def guard(self, roll: int) -> int:
        """Returns the result that the other must beat."""
        stance_counts = all(line.on for line in self.lines if line.key == "tactic")
        return self.level + roll + (self.tactic.defence - self.tactic.offence if stance_counts else 0)

    def with_lines(self, *lines: Modifier) -> "Fighter":
        return self._replace(lines=(*self.lines, *lines))

    def within_reach(self, location: str) -> str:
        """Returns the location, or the nearest thing to it that is not behind cover or out of reach."""
        return location if location in self.reaches else self.reaches[0]


class Landing(NamedTuple):
    """A blow that lands."""

    degree: int
    blow: Blow
    """With what both tactics add."""
    location: str | None
    """The part that was aimed at, if the result was good enough for it."""


def margin(fighter: Fighter, roll: int, other: Fighter, others_roll: int) -> int:
    """Returns by how much a fighter beats the other's defence, or the difficulty if there is none."""
    return fighter.level + roll - (other.guard(others_roll) if other.resists else fighter.least)


def landing(fighter: Fighter, roll: int, other: Fighter, others_roll: int) -> Landing | None:
    """Returns the blow that a fighter lands on the other, or None."""
    result, degree = fighter.level + roll, margin(fighter, roll, other, others_roll)
    wins = degree > 0 or (degree == 0 and (not other.resists or bool(other.tactic.opening)))
    held_back = fighter.tactic.parries_only and roll < FOUR_DF.most
    if not (wins and fighter.reaches and result >= fighter.least) or held_back:
        return None
    blow = fighter.blow._replace(odf=fighter.blow.odf + fighter.tactic.damage + other.tactic.opening)
    on_the_mark = fighter.aims_at in fighter.reaches and result >= CALLED_BLOW_NEEDS[fighter.aims_at or "torso"]
    return Landing(degree, blow, fighter.aims_at if on_the_mark else None)


class Bout(NamedTuple):
    """The lone fighter of an exchange against one of his foes."""

    lone: Fighter
    foe: Fighter

    def pressure(self, lone_roll: int, foe_roll: int) -> int:
        """Returns 1 if the foe beats the lone fighter, 0 for a tie, and -1 if he loses or does not fight."""
        degree = margin(self.foe, foe_roll, self.lone, lone_roll) if self.foe.resists else -1
        return (degree > 0) - (degree < 0)


def gets_through(blow: Landing, pressure: int) -> bool:
    """Whether a lone fighter's blow stands, given the greatest `Bout.pressure` of his other foes."""
    return pressure < 0 or (pressure == 0 and blow.degree >= CLEAR_WIN)
