"""Marks wounds on a figure, and drops it when it is out of the fight."""

from tacmap.rules.engine.resolution import Table
from tacmap.rules.fudge.harm.formula import (
    DEAD,
    LEVELS,
    SCRATCH,
    WOUND_NAMES,
    box_for,
    free_boxes,
    is_out,
    level_for,
    worst_wound,
)
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.sheet import changed, sheet_of
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import Text, t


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
        table.put(changed(victim, wounds=(*sheet_of(victim).wounds, WOUND_NAMES[box]), aim=None))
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
