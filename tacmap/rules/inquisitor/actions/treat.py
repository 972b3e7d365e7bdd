"""Tending a wound."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.spending import action_refusals, overtime_warnings, spend_actions
from tacmap.rules.inquisitor.model.options import ANYWHERE
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of, with_fields
from tacmap.rules.inquisitor.rolls import characteristic, passes
from tacmap.rules.inquisitor.tables import D3, LOCATIONS, tens_over_fifty
from tacmap.scene import Scene, Token
from tacmap.text import t

MOST_LEVELS_HEALED = 2


def roll_recovery(resolution: Resolution, token: Token) -> bool:
    """Rolls a Toughness test that lowers the injury total if passed. Returns whether it was passed."""
    sheet = sheet_of(token)
    label = t("inq.roll.recovery", "Toughness test to recover")
    if not passes(resolution, "recovery", label, token, characteristic(token, "t")):
        return False
    roll = resolution.roll("recovered", D3, t("inq.roll.recovered", "Injury recovered"), by=token, on=token)
    total = max(0, sheet.injury_total - roll - tens_over_fifty(sheet.t))
    resolution.put(with_fields(token, injury_total=total))
    resolution.log_gm(t("inq.rallies", "{who}'s injury total falls to {total}.", who=token.ref, total=total), "result")
    return True


def location_to_heal(sheet: Sheet, action: Action) -> str:
    """Returns the location that the action names, or else the worst hurt, or else the chest."""
    named: str = action.options.location
    return named if named != ANYWHERE else max(sheet.injuries, key=sheet.injuries.__getitem__, default="chest")


def with_injury_level(token: Token, location: str, level: int) -> Token:
    levels = {**sheet_of(token).injuries, location: level}
    return with_fields(token, injuries={key: each for key, each in levels.items() if each > 0})


def check_treat(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    sheet, refusals = sheet_of(actor), action_refusals(actor)
    if not sheet.injury_total and not sheet.injuries:
        refusals += (Refusal(t("inq.refuse.unhurt", "{who} is not hurt.", who=actor.ref), final=True),)
    return Verdict(
        t("inq.title.treat", "{who} tends a wound", who=actor.ref), refusals, warnings=overtime_warnings(actor)
    )


def treat(resolution: Resolution, action: Action) -> None:
    actor = resolution.put(spend_actions(resolution.token(action.actor)))
    sheet = sheet_of(actor)
    resolution.log_public(t("inq.treats", "{who} tends a wound.", who=actor.ref), "heading")
    location = location_to_heal(sheet, action)
    level = sheet.injuries.get(location, 0)
    worst = max(level, sheet.worst.get(location, 0))
    if roll_recovery(resolution, actor) and level > max(0, worst - MOST_LEVELS_HEALED):
        healed = with_injury_level(resolution.token(actor.id), location, level - 1)
        resolution.put(with_fields(healed, worst={**sheet.worst, location: worst}))
        resolution.log_gm(t("inq.level_healed", "{location} heals one level.", location=LOCATIONS[location]), "result")
