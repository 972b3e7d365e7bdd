"""Marks wounds on a figure, and drops it when it is out of the fight."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.harm.formula import (
    DEAD,
    LEVELS,
    SCRATCH,
    WOUND_NAMES,
    Blow,
    box_for,
    free_boxes,
    is_out,
    level_for,
    worst_wound,
)
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.sheet import sheet_of, with_fields
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import Text, t


def inflict(resolution: Resolution, victim_id: int, damage: int, location: str | None = None, rounds: int = 1) -> None:
    """Marks a wound for each of `rounds` hits of the same damage, and logs them for the GM together."""
    marked = [_mark_box(resolution, victim_id, damage, location) for _ in range(rounds)]
    level, boxes = level_for(damage), [box for box in marked if box is not None]
    if level is None:
        resolution.log_gm(t("fudge.no_wound", "No damage gets through."))
        return
    if rounds == 1:
        wounds = t("fudge.wounds", "Damage {damage}: {wound}.", damage=damage, wound=LEVELS[level])
    else:
        wounds = t(
            "fudge.wounds_each", "Damage {damage}, {n} times: {wound} each time.",
            damage=damage, n=rounds, wound=LEVELS[level],
        )  # fmt: skip
    resolution.log_gm(wounds, "result")
    if higher := tuple(LEVELS[box] for box in dict.fromkeys(boxes) if box != level):
        resolution.log_gm(t("fudge.overflows", "Full boxes move wounds up to: {boxes}.", boxes=higher))


def _mark_box(resolution: Resolution, victim_id: int, damage: int, location: str | None) -> int | None:
    victim = resolution.token(victim_id)
    resolution.hit(victim, location, damage)
    box = box_for(free_boxes(resolution.scene, victim), damage)
    if box == DEAD:
        resolution.put(victim.with_conditions("dead"))
    elif box is not None:
        resolution.put(with_fields(victim, wounds=(*sheet_of(victim).wounds, WOUND_NAMES[box]), aim=None))
    return box


def visible_wound(before: Token, after: Token) -> Text | None:
    """Returns the label of the figure's worst wound if that has changed, or else None. A scratch does not show."""
    worst = worst_wound(after)
    return None if worst is None or worst in (SCRATCH, worst_wound(before)) else LEVELS[worst]


def fall_if_out(resolution: Resolution, before: Token) -> None:
    """Drops the figure prone and ends its watch, if new wounds leave it out of the fight."""
    victim = resolution.token(before.id)
    if is_out(victim) and visible_wound(before, victim):
        resolution.put(
            replace(victim.without_conditions("evading", "ducking"), posture="prone", stance=None, firing=False)
        )
        resolution.scene = without_watch(resolution.scene, victim)


def log_damage_sum(resolution: Resolution, blow: Blow, degree: int) -> None:
    """Logs for the GM what the damage number of a hit is made of."""
    resolution.log_gm(
        t(
            "fudge.damage_sum",
            "Degree {degree:+}, weapon {odf:+}, armour and cover {ddf:+}.",
            degree=degree,
            odf=blow.odf,
            ddf=-blow.ddf,
        )
    )
    if blow.grazes(degree):
        resolution.log_gm(t("fudge.graze", "So narrow a hit is only a graze."))
