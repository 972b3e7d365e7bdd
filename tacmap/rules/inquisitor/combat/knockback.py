"""Knockback, which is an optional rule."""

from tacmap.geometry.hexes import facing_towards, neighbour
from tacmap.geometry.paths import climb_yd
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.sight import CoverArmour
from tacmap.rules.inquisitor.harm.apply import knock_down, lose_aim_and_watch
from tacmap.rules.inquisitor.harm.formula import Struck
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.tables import half_up
from tacmap.schema import replace
from tacmap.text import t

KNOCKBACK_YD = 2


def knock_back(resolution: Resolution, victim_id: int, shelter: CoverArmour, hits: list[Struck]) -> None:
    """Pushes the victim back, and may knock it down, if the optional rule is on.

    It applies once for an attack, by the hardest hit.
    """
    victim = resolution.token(victim_id)
    damage, value = max((hit.damage for hit in hits), default=0), half_up(sheet_of(victim).s, 10)
    if "knockback" not in resolution.scene.switches.optional or damage <= value or victim.vehicle:
        return
    at, away = victim.hex, facing_towards(shelter.origin, victim.hex, victim.facing + 3)
    for _ in range(KNOCKBACK_YD):
        onto = neighbour(at, away)
        blocked = climb_yd(resolution.scene.terrain, at, onto, victim.altitude) > 0
        if blocked or any(other.id != victim_id for other in resolution.scene.tokens_at(onto)):
            break
        at = onto
    if at != victim.hex:
        resolution.put(replace(victim, hex=at))
        lose_aim_and_watch(resolution, victim_id)
        resolution.log_public(t("inq.knocked_back", "{who} is knocked back.", who=victim.ref))
    if damage > 2 * value:
        knock_down(resolution, victim_id)
