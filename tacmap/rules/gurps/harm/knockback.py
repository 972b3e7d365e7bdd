"""Knockback, and the roll to stay upright after it."""

from tacmap.geometry.hexes import FARTHEST, Hex, facing_towards, neighbour
from tacmap.geometry.paths import climb_yd
from tacmap.rules.common.space import comes_down
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.falling import fall, is_vehicle
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.places import figures_at
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import DX, itemised_score, roll_against
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import t, verbatim

_FARTHEST_KNOCKBACK_YD = 100
_HIGHEST_KERB_YD = 0.51
_HIGHEST_STEP_YD = 1.5
_BALANCE_SKILLS = ("acrobatics", "judo")


def _pushed(scene: Scene, victim: Token, direction: int, yards: int) -> Token:
    """The figure where a push leaves it. One that goes over an edge is left in the air, for `settle_falls`."""
    for _ in range(yards):
        onto = Position(neighbour(victim.hex, direction), victim.level)
        if max(map(abs, onto.hex)) > FARTHEST:
            break
        if any(each.id != victim.id and each.vehicle != victim.id for each in figures_at(scene, onto)):
            break
        below = comes_down(scene, onto).position
        drop_yd = scene.elevation(victim.position) - scene.elevation(below)
        over_an_edge = below != onto or drop_yd > _HIGHEST_STEP_YD
        if over_an_edge:
            shins = scene.height_of(victim) + _HIGHEST_KERB_YD
            ends = [(*scene.terrain.standing_place(scene.grid.centre(at)), shins) for at in (victim.hex, onto.hex)]
            if trace_flight(scene.terrain, ends[0], ends[1]):
                break
            return replace(victim, hex=below.hex, level=below.level, altitude=victim.altitude + max(0.0, drop_yd))
        if climb_yd(scene.terrain, victim.hex, onto.hex, victim.altitude, victim.level) > _HIGHEST_KERB_YD:
            break
        victim = replace(victim, hex=onto.hex)
    return victim


def knock_back(resolution: Resolution, victim_id: int, blow: Blow, basic: int, source: Hex) -> None:
    """Pushes a figure away from `source` by as many yards as this basic damage gives."""
    victim, tags = resolution.token(victim_id), blow.damage.tags
    sheet = sheet_of(victim)
    vehicle = is_vehicle(resolution.scene, victim)
    yards = basic * (1 + ("dkb" in tags)) // max(1, (sheet.full_hp if vehicle or not sheet.st else sheet.st) - 2)
    fixed = victim.has("immobile") or victim.vehicle or "no_knockback" in resolution.scene.switches.optional
    if yards <= 0 or fixed or "nkb" in tags:
        return
    away, aloft = (facing_towards(victim.hex, source, victim.facing) + 3) % 6, victim.altitude
    victim = resolution.put(_pushed(resolution.scene, victim, away, min(yards, _FARTHEST_KNOCKBACK_YD)))
    public = t("gurps.thrown_back", "{who} is knocked back.", who=victim.ref)
    resolution.log_gm(
        t("gurps.knockback", "{who} takes {yards} yd of knockback.", who=victim.ref, yards=yards), "result", public
    )
    if victim.posture != "prone" and not vehicle and victim.altitude == aloft:
        skills = [(level, verbatim(name)) for name, level in sheet.skills.items() if name.lower() in _BALANCE_SKILLS]
        score, name = max([(sheet.dx, DX), *skills], key=lambda each: each[0])
        lines = itemised_score(score, name, (1 - min(yards, 100), t("gurps.mod.knockback", "Knockback")))
        if not roll_against(resolution, "balance", t("gurps.roll.balance", "Keeping upright"), victim, lines).success:
            fall(resolution, victim_id)
