"""Damage and healing that the GM applies by hand."""

from typing import Annotated

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.actions.treat import location_to_heal, with_injury_level
from tacmap.rules.inquisitor.harm.apply import take_hit, wound
from tacmap.rules.inquisitor.model.options import ANYWHERE, LocationOptions
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields
from tacmap.rules.inquisitor.tables import LOCATIONS
from tacmap.scene import Scene
from tacmap.schema import Field
from tacmap.text import t


class DamageOptions(LocationOptions, frozen=True):
    amount: Annotated[int, Field(low=0, high=9999)] = 0
    ignore_armour: bool = False


class HealOptions(LocationOptions, frozen=True):
    amount: Annotated[int, Field(low=0, high=9999)] = 0
    """What comes off the injury total."""
    levels: Annotated[int, Field(low=0, high=5)] = 0
    """The levels of injury healed at the location."""


def struck_location(action: Action) -> str:
    options: DamageOptions = action.options
    return "chest" if options.location == ANYWHERE else options.location


def check_damage(scene: Scene, action: Action) -> Verdict:
    return Verdict(t("inq.title.damage", "Damage to {who}", who=scene.token(action.actor).ref))


def damage(resolution: Resolution, action: Action) -> None:
    victim, options, location = resolution.token(action.actor), action.options, struck_location(action)
    resolution.log_public(
        t("inq.is_hit", "{whom} is hit: {location}.", whom=victim.ref, location=LOCATIONS[location]), "heading"
    )
    if options.ignore_armour:
        resolution.hit(victim, location, options.amount)
        wound(resolution, victim.id, location, options.amount)
    else:
        take_hit(resolution, victim, location, options.amount, "solid")


def check_heal(scene: Scene, action: Action) -> Verdict:
    return Verdict(t("inq.title.heal", "Heal {who}", who=scene.token(action.actor).ref))


def heal(resolution: Resolution, action: Action) -> None:
    patient, options = resolution.token(action.actor), action.options
    sheet = sheet_of(patient)
    location, total = location_to_heal(sheet, action), max(0, sheet.injury_total - options.amount)
    level = max(0, sheet.injuries.get(location, 0) - options.levels)
    worst = {**sheet.worst, location: level} if options.levels else sheet.worst
    patient = with_fields(with_injury_level(patient, location, level), injury_total=total, worst=worst)
    if not total:
        patient = patient.without_conditions("dead")
    resolution.put(patient.without_conditions("unconscious") if total <= sheet.consciousness else patient)
    resolution.log_public(t("inq.healed", "{who} is healed.", who=patient.ref), "heading")
    resolution.log_gm(
        t("inq.rallies", "{who}'s injury total falls to {total}.", who=patient.ref, total=total), "result"
    )
