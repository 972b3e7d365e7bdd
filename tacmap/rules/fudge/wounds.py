"""From a relative degree to a damage number, and from that to a box on the wound track."""

from typing import NamedTuple

from tacmap.rules.dice import D6
from tacmap.rules.fudge.options import without_watch
from tacmap.rules.fudge.sheet import CONDITIONS, WOUNDS, changed, sheet_of
from tacmap.rules.table import Table
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

SCRATCH, HURT, VERY_HURT, INCAPACITATED, NEAR_DEATH, DEAD = range(6)
LEVELS: tuple[Text, ...] = (*WOUNDS.values(), CONDITIONS["dead"])
Boxes = tuple[int, ...]
"""A count for each of `LEVELS`."""

_WORDS = tuple(WOUNDS)
_HEAVIEST = {SCRATCH: 2, HURT: 4, VERY_HURT: 6}
"""The greatest damage number that is no worse than each wound."""
_PAIN = {"low": -1, "normal": 0, "high": 1}
LOCATIONS: dict[str, Text] = {
    "extremity": t("fudge.location.extremity", "Hand or foot"),
    "leg": t("fudge.location.leg", "Leg"),
    "torso": t("fudge.location.torso", "Torso"),
    "arm": t("fudge.location.arm", "Arm"),
    "head": t("fudge.location.head", "Head"),
}
LOCATION_DIE = dict(zip(D6.totals, ("extremity", "leg", "torso", "torso", "arm", "head"), strict=True))


class Blow(NamedTuple):
    """All that decides the damage of a round, but for the dice."""

    odf: int
    ddf: int
    """Cover included."""
    graze: bool = False
    locations: bool = False

    def grazes(self, degree: int) -> bool:
        return self.graze and degree <= 1

    def damage(self, degree: int, location: str | None = None) -> int:
        factor = self.odf - self.ddf
        damage = degree + factor + (location == "head")
        if self.grazes(degree):
            damage = 0 if factor < 0 else min(max(1, damage), _HEAVIEST[HURT if factor >= 5 else SCRATCH])
        if location in ("extremity", "leg", "arm"):
            damage = min(damage, _HEAVIEST[VERY_HURT])
        return max(0, damage)


def level_for(damage: int) -> int | None:
    return min(NEAR_DEATH, (damage - 1) // 2) if damage > 0 else None


def boxes_of(scene: Scene, token: Token) -> Boxes:
    if token.minor and scene.switches.minor_foes_drop:
        return (3, 1, 0, 1, 1, 1)
    return (4, 2, 1, 1, 1, 1) if "cinematic" in scene.switches.optional else (3, 1, 1, 1, 1, 1)


def marks_of(token: Token) -> Boxes:
    return (*map(sheet_of(token).wounds.count, _WORDS), int(token.has("dead")))


def free_boxes(scene: Scene, token: Token) -> Boxes:
    return tuple(max(0, boxes - marks) for boxes, marks in zip(boxes_of(scene, token), marks_of(token), strict=True))


def box_for(free: Boxes, damage: int) -> int | None:
    """A wound whose boxes are full moves up to the next free one. The dead take no more."""
    level = level_for(damage)
    if level is None or not free[DEAD]:
        return None
    return next(each for each in range(level, len(free)) if free[each])


def worst_wound(token: Token) -> int | None:
    return max((level for level, marks in enumerate(marks_of(token)) if marks), default=None)


def is_out(token: Token) -> bool:
    return any(marks_of(token)[INCAPACITATED:])


def wound_penalty(token: Token) -> int:
    """Hurt and Very Hurt do not add."""
    level = min(worst_wound(token) or SCRATCH, VERY_HURT)
    return -level + _PAIN[sheet_of(token).pain] if level else 0


def inflict(table: Table, victim_id: int, damage: int, location: str | None = None, rounds: int = 1) -> None:
    """Marks a wound for each of so many like rounds, and logs them for the GM in one line."""
    marked = [_mark_box(table, victim_id, damage, location) for _ in range(rounds)]
    level, boxes = level_for(damage), [box for box in marked if box is not None]
    if level is None:
        table.say(t("fudge.no_wound", "No damage gets through."))
        return
    if rounds == 1:
        wounds = t("fudge.wounds", "Damage {damage}: {wound}.", damage=damage, wound=LEVELS[level])
    else:
        wounds = t(
            "fudge.wounds_each", "Damage {damage}, {n} times: {wound} each time.",
            damage=damage, n=rounds, wound=LEVELS[level],
        )  # fmt: skip
    table.say(wounds, "result")
    if higher := tuple(LEVELS[box] for box in dict.fromkeys(boxes) if box != level):
        table.say(t("fudge.overflows", "Full boxes move wounds up to: {boxes}.", boxes=higher))


def _mark_box(table: Table, victim_id: int, damage: int, location: str | None) -> int | None:
    victim = table.token(victim_id)
    table.hit(victim, location, damage)
    box = box_for(free_boxes(table.scene, victim), damage)
    if box == DEAD:
        table.put(victim.with_conditions("dead"))
    elif box is not None:
        table.put(changed(victim, wounds=(*sheet_of(victim).wounds, _WORDS[box]), aim=None))
    return box


def plain_to_see(before: Token, after: Token) -> Text | None:
    """The state that new wounds have visibly brought a figure to. A scratch does not show."""
    worst = worst_wound(after)
    return None if worst is None or worst in (SCRATCH, worst_wound(before)) else LEVELS[worst]


def fall_if_out(table: Table, before: Token) -> None:
    victim = table.token(before.id)
    if is_out(victim) and plain_to_see(before, victim):
        table.put(replace(victim.without_conditions("evading", "ducking"), posture="prone", stance=None, firing=False))
        table.scene = without_watch(table.scene, victim)
