"""Tending a wound."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Odds, Plan, Refusal
from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.combat.spending import hindrances, overtime, spent
from tacmap.rules.inquisitor.model.options import ANYWHERE, options_of
from tacmap.rules.inquisitor.model.sheet import Sheet, edited, sheet_of
from tacmap.rules.inquisitor.rolls import passes
from tacmap.rules.inquisitor.tables import D3, LOCATIONS, tens_over_fifty
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, Control
from tacmap.text import t

MOST_LEVELS_HEALED = 2


def roll_recovery(table: Table, token: Token) -> bool:
    sheet = sheet_of(token)
    if not passes(table, "recovery", t("inq.roll.recovery", "Toughness test to recover"), token, sheet.t):
        return False
    roll = table.roll("recovered", D3, t("inq.roll.recovered", "Injury recovered"), by=token, on=token)
    total = max(0, sheet.injury_total - roll - tens_over_fifty(sheet.t))
    table.put(edited(token, injury_total=total))
    table.say(t("inq.rallies", "{who}'s injury total falls to {total}.", who=token.ref, total=total), "result")
    return True


def location_to_heal(sheet: Sheet, action: Action) -> str:
    """The one named, or else the worst hurt, or else the chest."""
    named = options_of(action).location
    return named if named != ANYWHERE else max(sheet.injuries, key=sheet.injuries.__getitem__, default="chest")


def location_control(location: str) -> Control:
    choices = tuple(Choice(key, label) for key, label in LOCATIONS.items())
    return Control("location", t("inq.control.location", "Location"), "choice", location, choices)


def with_injury_level(token: Token, location: str, level: int) -> Token:
    levels = {**sheet_of(token).injuries, location: level}
    return edited(token, injuries={key: each for key, each in levels.items() if each > 0})


def plan_treat(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    sheet, refusals = sheet_of(actor), hindrances(actor)
    if not sheet.injury_total and not sheet.injuries:
        refusals += (Refusal(t("inq.refuse.unhurt", "{who} is not hurt.", who=actor.ref), final=True),)
    chance = min(sheet.t, 100) / 100
    return Plan(
        t("inq.title.treat", "{who} tends a wound", who=actor.ref),
        refusals,
        need=t("inq.need", "Roll ≤ {need}", need=sheet.t),
        odds=Odds(chance, chance),
        controls=(location_control(location_to_heal(sheet, action)),),
        warnings=overtime(actor),
        notes=(t("inq.note.treat", "A location heals one level, to at most two below its worst."),),
    )


def treat(table: Table, action: Action) -> None:
    actor = table.put(spent(table.token(action.actor)))
    sheet = sheet_of(actor)
    table.tell(t("inq.treats", "{who} tends a wound.", who=actor.ref), "heading")
    location = location_to_heal(sheet, action)
    level = sheet.injuries.get(location, 0)
    worst = max(level, sheet.worst.get(location, 0))
    if roll_recovery(table, actor) and level > max(0, worst - MOST_LEVELS_HEALED):
        healed = with_injury_level(table.token(actor.id), location, level - 1)
        table.put(edited(healed, worst={**sheet.worst, location: worst}))
        table.say(t("inq.level_healed", "{location} heals one level.", location=LOCATIONS[location]), "result")
