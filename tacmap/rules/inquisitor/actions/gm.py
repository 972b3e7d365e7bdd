"""Damage and healing that the GM applies by hand."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.actions.treat import location_control, location_to_heal, with_injury_level
from tacmap.rules.inquisitor.harm.apply import take_hit, wound
from tacmap.rules.inquisitor.model.options import ANYWHERE, options_of
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields
from tacmap.rules.inquisitor.tables import LOCATIONS
from tacmap.scene import Scene
from tacmap.schema import Control
from tacmap.text import t


def _struck_location(action: Action) -> str:
    return "chest" if (named := options_of(action).location) == ANYWHERE else named


def plan_damage(scene: Scene, action: Action) -> Plan:
    options = options_of(action)
    return Plan(
        t("inq.title.damage", "Damage to {who}", who=scene.token(action.actor).ref),
        controls=(
            Control("amount", t("inq.control.damage", "Damage"), "number", options.amount, low=0),
            location_control(_struck_location(action)),
            Control("ignore_armour", t("inq.control.ignore_armour", "Ignore armour"), "switch", options.ignore_armour),
        ),
    )


def damage(resolution: Resolution, action: Action) -> None:
    victim, options, location = resolution.token(action.actor), options_of(action), _struck_location(action)
    resolution.log_public(
        t("inq.is_hit", "{whom} is hit: {location}.", whom=victim.ref, location=LOCATIONS[location]), "heading"
    )
    if options.ignore_armour:
        resolution.hit(victim, location, options.amount)
        wound(resolution, victim.id, location, options.amount)
    else:
        take_hit(resolution, victim, location, options.amount, "solid")


def plan_heal(scene: Scene, action: Action) -> Plan:
    patient, options = scene.token(action.actor), options_of(action)
    return Plan(
        t("inq.title.heal", "Heal {who}", who=patient.ref),
        controls=(
            Control("amount", t("inq.control.healed", "Off the injury total"), "number", options.amount, low=0),
            location_control(location_to_heal(sheet_of(patient), action)),
            Control("levels", t("inq.control.levels", "Levels healed"), "number", options.levels, low=0, high=5),
        ),
    )


def heal(resolution: Resolution, action: Action) -> None:
    patient, options = resolution.token(action.actor), options_of(action)
    sheet = sheet_of(patient)
    location, total = location_to_heal(sheet, action), max(0, sheet.injury_total - options.amount)
    level = max(0, sheet.injuries.get(location, 0) - options.levels)
    worst = {**sheet.worst, location: level} if options.levels else sheet.worst
    patient = with_fields(with_injury_level(patient, location, level), injury_total=total, worst=worst)
    resolution.put(patient.without_conditions("unconscious") if total <= sheet.consciousness else patient)
    resolution.log_public(t("inq.healed", "{who} is healed.", who=patient.ref), "heading")
    resolution.log_gm(
        t("inq.rallies", "{who}'s injury total falls to {total}.", who=patient.ref, total=total), "result"
    )
