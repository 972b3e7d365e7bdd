"""Knockback, and the roll to stay upright after it."""

from tacmap.geometry.hexes import FARTHEST, Hex, facing_towards, neighbour
from tacmap.geometry.paths import climb_yd
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.falling import fall, is_vehicle
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import DX, itemised_score, roll_against
from tacmap.schema import replace
from tacmap.text import t, verbatim

_FARTHEST_KNOCKBACK_YD = 100
_BALANCE_SKILLS = ("acrobatics", "judo")


def knock_back(resolution: Resolution, victim_id: int, blow: Blow, basic: int, source: Hex) -> None:
    """Pushes a figure away from `source` by as many yards as this basic damage gives."""
    victim, tags = resolution.token(victim_id), blow.damage.tags
    sheet = sheet_of(victim)
    vehicle = is_vehicle(resolution.scene, victim)
    yards = basic * (1 + ("dkb" in tags)) // max(1, (sheet.full_hp if vehicle or not sheet.st else sheet.st) - 2)
    fixed = victim.has("immobile") or victim.vehicle or "no_knockback" in resolution.scene.switches.optional
    if yards <= 0 or fixed or "nkb" in tags:
        return
    away, at = (facing_towards(victim.hex, source, victim.facing) + 3) % 6, victim.hex
    for _ in range(min(yards, _FARTHEST_KNOCKBACK_YD)):
        onto = neighbour(at, away)
        if max(map(abs, onto)) > FARTHEST or climb_yd(resolution.scene.terrain, at, onto, victim.altitude) > 0.5:
            break
        if any(each.id != victim_id and each.vehicle != victim.id for each in resolution.scene.tokens_at(onto)):
            break
        at = onto
    victim = resolution.put(replace(victim, hex=at))
    public = t("gurps.thrown_back", "{who} is knocked back.", who=victim.ref)
    resolution.log_gm(
        t("gurps.knockback", "{who} takes {yards} yd of knockback.", who=victim.ref, yards=yards), "result", public
    )
    if victim.posture != "prone" and not vehicle:
        skills = [(level, verbatim(name)) for name, level in sheet.skills.items() if name.lower() in _BALANCE_SKILLS]
        score, name = max([(sheet.dx, DX), *skills], key=lambda each: each[0])
        lines = itemised_score(score, name, (1 - min(yards, 100), t("gurps.mod.knockback", "Knockback")))
        if not roll_against(resolution, "balance", t("gurps.roll.balance", "Keeping upright"), victim, lines).success:
            fall(resolution, victim_id)
