"""Knockback, which is an optional rule."""

from tacmap.geometry.hexes import Hex, facing_towards
from tacmap.rules.common.space import Drop, comes_down
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.movement import shoved
from tacmap.rules.inquisitor.combat.sight import CoverArmour
from tacmap.rules.inquisitor.harm.apply import knock_down, lose_aim_and_watch
from tacmap.rules.inquisitor.harm.falling import fall
from tacmap.rules.inquisitor.harm.formula import Struck
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.tables import half_up
from tacmap.schema import replace
from tacmap.text import t

KNOCKBACK_YD = 2


def push_back(resolution: Resolution, victim_id: int, origin: Hex, yards: int) -> None:
    """Moves the victim straight away from a hex, as far as there is room. Over an edge it falls."""
    victim = resolution.token(victim_id)
    moved = shoved(
        resolution.scene, victim, facing_towards(origin, victim.hex, victim.facing + 3), yards, over_edges=True
    )
    if moved.hex != victim.hex:
        drop = Drop(moved.position, 0) if moved.altitude else comes_down(resolution.scene, moved.position)
        resolution.put(replace(moved, level=drop.position.level))
        lose_aim_and_watch(resolution, victim_id)
        resolution.log_public(t("inq.knocked_back", "{who} is knocked back.", who=victim.ref))
        if drop.yards:
            fall(resolution, victim_id, drop.yards)


def knock_back(
    resolution: Resolution, victim_id: int, shelter: CoverArmour, hits: list[Struck], times: int = 1
) -> None:
    """Pushes the victim back, and may knock it down, if the optional rule is on.

    It applies once for an attack, by the hardest hit, whose damage counts `times` over.
    """
    victim = resolution.token(victim_id)
    damage, value = times * max((hit.damage for hit in hits), default=0), half_up(sheet_of(victim).s, 10)
    if "knockback" not in resolution.scene.switches.optional or damage <= value or victim.vehicle:
        return
    push_back(resolution, victim_id, shelter.origin, KNOCKBACK_YD)
    if damage > 2 * value:
        knock_down(resolution, victim_id)
