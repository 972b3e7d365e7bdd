"""Falls from a floor's edge."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.harm.apply import fall_if_out, inflict, visible_wound
from tacmap.schema import replace
from tacmap.text import t

HARMLESS_YD = 1


def fall_from(resolution: Resolution, token_id: int, yards: float) -> None:
    """Leaves a figure prone, with a point of damage for each whole yard that it has fallen. Armour does not count."""
    if yards <= HARMLESS_YD:
        return
    victim = resolution.put(replace(resolution.token(token_id), posture="prone"))
    inflict(resolution, token_id, int(yards))
    if state := visible_wound(victim, resolution.token(token_id)):
        resolution.log_public(t("fudge.falls_and", "{who} falls, and is now {state}.", who=victim.ref, state=state))
    else:
        resolution.log_public(t("fudge.falls", "{who} falls.", who=victim.ref))
    fall_if_out(resolution, victim)
