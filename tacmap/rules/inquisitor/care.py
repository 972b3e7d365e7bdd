"""Bleeding and recovery, and the GM's own damage and healing."""

from tacmap.rules.action import Action
from tacmap.rules.inquisitor.actions import hindrances, overtime, spent
from tacmap.rules.inquisitor.burning import burn
from tacmap.rules.inquisitor.charts import LOCATIONS
from tacmap.rules.inquisitor.injury_table import fate, lasting
from tacmap.rules.inquisitor.options import ANYWHERE, options_of
from tacmap.rules.inquisitor.percentile import D3, passes, tens_over_fifty
from tacmap.rules.inquisitor.sheet import Sheet, edited, sheet_of
from tacmap.rules.inquisitor.wounds import add_to_total, take_hit, wound
from tacmap.rules.plan import Odds, Plan, Refusal
from tacmap.rules.table import Table
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, Control
from tacmap.text import t

MOST_LEVELS_HEALED = 2


def wounds_at_turn_end(table: Table, token_id: int) -> None:
    burn(table, token_id)
    for row in lasting(sheet_of(table.token(token_id))):
        if row.bleeding and fate(token := table.token(token_id)) != "dead":
            lost = table.roll("bleeding", D3, t("inq.roll.bleeding", "Bleeding"), by=token, on=token)
            add_to_total(table, token_id, lost, t("inq.bleeds", "{who} bleeds for {lost}.", who=token.ref, lost=lost))
    token = table.token(token_id)
    if "recovery" in table.scene.switches.optional and sheet_of(token).injury_total and not fate(token):
        _rally(table, token)


def _rally(table: Table, token: Token) -> bool:
    sheet = sheet_of(token)
    if not passes(table, "recovery", t("inq.roll.recovery", "Toughness test to recover"), token, sheet.t):
        return False
    roll = table.roll("recovered", D3, t("inq.roll.recovered", "Injury recovered"), by=token, on=token)
    total = max(0, sheet.injury_total - roll - tens_over_fifty(sheet.t))
    table.put(edited(token, injury_total=total))
    table.say(t("inq.rallies", "{who}'s injury total falls to {total}.", who=token.ref, total=total), "result")
    return True


def _location(sheet: Sheet, action: Action) -> str:
    """The one named, or else the worst hurt, or else the chest."""
    named = options_of(action).location
    return named if named != ANYWHERE else max(sheet.injuries, key=sheet.injuries.__getitem__, default="chest")


def _location_control(location: str) -> Control:
    choices = tuple(Choice(key, label) for key, label in LOCATIONS.items())
    return Control("location", t("inq.control.location", "Location"), "choice", location, choices)


def _with_level(token: Token, location: str, level: int) -> Token:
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
        controls=(_location_control(_location(sheet, action)),),
        warnings=overtime(actor),
        notes=(t("inq.note.treat", "A location heals one level, to at most two below its worst."),),
    )


def treat(table: Table, action: Action) -> None:
    actor = table.put(spent(table.token(action.actor)))
    sheet = sheet_of(actor)
    table.tell(t("inq.treats", "{who} tends a wound.", who=actor.ref), "heading")
    location = _location(sheet, action)
    level = sheet.injuries.get(location, 0)
    worst = max(level, sheet.worst.get(location, 0))
    if _rally(table, actor) and level > max(0, worst - MOST_LEVELS_HEALED):
        healed = _with_level(table.token(actor.id), location, level - 1)
        table.put(edited(healed, worst={**sheet.worst, location: worst}))
        table.say(t("inq.level_healed", "{location} heals one level.", location=LOCATIONS[location]), "result")


def _struck_location(action: Action) -> str:
    return "chest" if (named := options_of(action).location) == ANYWHERE else named


def plan_damage(scene: Scene, action: Action) -> Plan:
    options = options_of(action)
    return Plan(
        t("inq.title.damage", "Damage to {who}", who=scene.token(action.actor).ref),
        controls=(
            Control("amount", t("inq.control.damage", "Damage"), "number", options.amount, low=0),
            _location_control(_struck_location(action)),
            Control("ignore_armour", t("inq.control.ignore_armour", "Ignore armour"), "switch", options.ignore_armour),
        ),
    )


def damage(table: Table, action: Action) -> None:
    victim, options, location = table.token(action.actor), options_of(action), _struck_location(action)
    table.tell(t("inq.is_hit", "{whom} is hit: {location}.", whom=victim.ref, location=LOCATIONS[location]), "heading")
    if options.ignore_armour:
        table.hit(victim, location, options.amount)
        wound(table, victim.id, location, options.amount)
    else:
        take_hit(table, victim, location, options.amount, "solid")


def plan_heal(scene: Scene, action: Action) -> Plan:
    patient, options = scene.token(action.actor), options_of(action)
    return Plan(
        t("inq.title.heal", "Heal {who}", who=patient.ref),
        controls=(
            Control("amount", t("inq.control.healed", "Off the injury total"), "number", options.amount, low=0),
            _location_control(_location(sheet_of(patient), action)),
            Control("levels", t("inq.control.levels", "Levels healed"), "number", options.levels, low=0, high=5),
        ),
    )


def heal(table: Table, action: Action) -> None:
    patient, options = table.token(action.actor), options_of(action)
    sheet = sheet_of(patient)
    location, total = _location(sheet, action), max(0, sheet.injury_total - options.amount)
    level = max(0, sheet.injuries.get(location, 0) - options.levels)
    worst = {**sheet.worst, location: level} if options.levels else sheet.worst
    patient = edited(_with_level(patient, location, level), injury_total=total, worst=worst)
    table.put(patient.without_conditions("unconscious") if total <= sheet.consciousness else patient)
    table.tell(t("inq.healed", "{who} is healed.", who=patient.ref), "heading")
    table.say(t("inq.rallies", "{who}'s injury total falls to {total}.", who=patient.ref, total=total), "result")
