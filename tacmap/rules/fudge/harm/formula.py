"""From a relative degree to a damage number, and from that to a box on the wound track."""

from typing import NamedTuple

from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.sheet import CONDITIONS, WOUNDS, sheet_of
from tacmap.scene import Scene, Token
from tacmap.text import Text

SCRATCH, HURT, VERY_HURT, INCAPACITATED, NEAR_DEATH, DEAD = range(6)
LEVELS: tuple[Text, ...] = (*WOUNDS.values(), CONDITIONS["dead"])
Boxes = tuple[int, ...]
"""A count for each of `LEVELS`."""
WOUND_NAMES = tuple(WOUNDS)
_HEAVIEST = {SCRATCH: 2, HURT: 4, VERY_HURT: 6}
"""The greatest damage number that is no worse than each wound."""
_PAIN = {"low": -1, "normal": 0, "high": 1}


class Blow(NamedTuple):
    """Everything but the dice that decides the damage of one hit."""

    odf: int
    ddf: int
    """The target's defensive damage factor, cover included."""
    graze: bool = False
    locations: bool = False

    def grazes(self, degree: int) -> bool:
        return self.graze and degree <= 1

    def damage(self, degree: int, location: str | None = None) -> int:
        """Returns the damage number for a relative degree, allowing for grazes and the hit location."""
        factor = self.odf - self.ddf
        damage = degree + factor + (location == "head")
        if self.grazes(degree):
            damage = 0 if factor < 0 else min(max(1, damage), _HEAVIEST[HURT if factor >= 5 else SCRATCH])
        if location in ("extremity", "leg", "arm"):
            damage = min(damage, _HEAVIEST[VERY_HURT])
        return max(0, damage)


def level_for(damage: int) -> int | None:
    """Returns the wound level for a damage number, or None for no damage."""
    return min(NEAR_DEATH, (damage - 1) // 2) if damage > 0 else None


def boxes_of(scene: Scene, token: Token) -> Boxes:
    """Returns how many boxes the figure's wound track has at each level."""
    if token.minor and scene.switches.minor_foes_drop:
        return (3, 1, 0, 1, 1, 1)
    return (4, 2, 1, 1, 1, 1) if "cinematic" in scene.switches.optional else (3, 1, 1, 1, 1, 1)


def marks_of(token: Token) -> Boxes:
    """Returns how many boxes are marked at each wound level."""
    return (*map(sheet_of(token).wounds.count, WOUND_NAMES), int(token.has("dead")))


def free_boxes(scene: Scene, token: Token) -> Boxes:
    return tuple(max(0, boxes - marks) for boxes, marks in zip(boxes_of(scene, token), marks_of(token), strict=True))


def box_for(free: Boxes, damage: int) -> int | None:
    """Returns the wound level whose box this damage marks, or None if it marks none.

    A wound whose boxes are full moves up to the next free one. The dead take no more.
    """
    level = level_for(damage)
    if level is None or not free[DEAD]:
        return None
    return next(each for each in range(level, len(free)) if free[each])


def worst_wound(token: Token) -> int | None:
    return max((level for level, marks in enumerate(marks_of(token)) if marks), default=None)


def is_out(token: Token) -> bool:
    """Whether the figure is out of the fight: Incapacitated or worse."""
    return any(marks_of(token)[INCAPACITATED:])


def wound_penalty(token: Token) -> int:
    """Returns the modifier for the worst wound, adjusted for pain threshold. Hurt and Very Hurt do not add."""
    level = min(worst_wound(token) or SCRATCH, VERY_HURT)
    return -level + _PAIN[sheet_of(token).pain] if level else 0


def wound_lines(token: Token) -> tuple[Modifier, ...]:
    """Returns the wound penalty as a line of a roll, or nothing if there is none."""
    penalty = wound_penalty(token)
    return (Modifier("wound", penalty, LEVELS[HURT if worst_wound(token) == HURT else VERY_HURT]),) if penalty else ()


def muscle_factor(token: Token) -> int:
    """Returns what Strength and Scale add to the damage of a muscle-powered weapon."""
    return level_of(sheet_of(token).strength) + sheet_of(token).scale


def defensive_factor(token: Token) -> int:
    """Returns what armour, toughness and Scale take from each hit."""
    return level_of(sheet_of(token).ddf) + sheet_of(token).scale
