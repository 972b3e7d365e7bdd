"""Cyclic damage, as it recurs."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.harm.side_effects import shrugs_off, works_inside
from tacmap.rules.gurps.model.body import location_named, torso_of
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.sheet import sheet_of, with_recovery
from tacmap.rules.gurps.model.traits import Cycle
from tacmap.schema import replace
from tacmap.text import t


def run_cycles(resolution: Resolution, token_id: int) -> None:
    """Counts down a figure's recurring damage as its turn begins. Clearing the condition by hand ends it all."""
    token = resolution.token(token_id)
    if not (cycles := sheet_of(token).recovery.cycles):
        return
    goes_on = token.has("cyclic") and not token.has("dead")
    left = tuple(filter(None, [_after_a_second(resolution, token_id, each) for each in cycles] if goes_on else ()))
    token = with_recovery(resolution.token(token_id), cycles=left)
    resolution.put(token if left else token.without_conditions("cyclic"))


def _after_a_second(resolution: Resolution, token_id: int, cycle: Cycle) -> Cycle | None:
    if cycle.due_s > 1:
        return replace(cycle, due_s=cycle.due_s - 1)
    sheet, damage = sheet_of(token := resolution.token(token_id)), parse_damage(cycle.damage)
    resolution.log_gm(t("gurps.recurs", "The damage to {who} recurs.", who=token.ref), "heading")
    if shrugs_off(resolution, token_id, damage):
        return None
    blow, location = Blow(damage, recurs=True), location_named(sheet, cycle.location) or torso_of(sheet)
    basic = roll_damage(resolution, blow, None, token, "cyclic_damage")
    wound(
        resolution, token_id, location, blow, basic, dr=0 if works_inside(damage) else None, ignites=False, rider=True
    )
    return replace(cycle, left=cycle.left - 1, due_s=damage.enhancements.every_s) if cycle.left > 1 else None
