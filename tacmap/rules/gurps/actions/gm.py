"""Damage and healing that the GM applies by hand."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Location, Plan
from tacmap.rules.engine.resolution import Refused, Table
from tacmap.rules.gurps.combat.hit_location import no_such_location, random_place
from tacmap.rules.gurps.combat.maneuvers import doing
from tacmap.rules.gurps.harm.afflictions import resist
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.body import Place, place_named, places_of
from tacmap.rules.gurps.model.notation.damage import Damage, parse_damage
from tacmap.rules.gurps.model.notation.dr import word
from tacmap.rules.gurps.model.options import RANDOM, options_of
from tacmap.rules.gurps.model.sheet import sheet_of, with_fields, with_state
from tacmap.scene import Scene, Token
from tacmap.schema import Control, replace
from tacmap.text import t

HARM = t("gurps.harm", "Take damage")
HEAL = t("gurps.heal", "Heal")


def _harm(token: Token, action: Action) -> tuple[Damage, Place | None]:
    options = options_of(action)
    place = place_named(sheet_of(token), options.location)
    if place is None and word(options.location) != RANDOM:
        raise Refused(no_such_location(token, options.location), "location")
    return parse_damage(options.damage).settled(10), place


def plan_harm(scene: Scene, action: Action) -> Plan:
    token, options = scene.token(action.actor), options_of(action)
    _, chosen = _harm(token, action)
    places = places_of(sheet_of(token))
    controls = (Control("damage", t("gurps.damage", "Damage"), "text", options.damage),)
    locations = tuple(
        Location(
            each.key, each.label, (each.like,), "exposed", None, replace(options, location=each.key), each == chosen
        )
        for each in places
    )
    label = t("gurps.random_location", "Random")
    locations += (Location(RANDOM, label, (), "exposed", None, replace(options, location=RANDOM), chosen is None),)
    note = t("gurps.note.harm", "Type dice or a total, with the type: 2d+1 cut, 7(2) imp. DR applies.")
    return Plan(doing(token, HARM), controls=controls, locations=locations, notes=(note,))


def harm(table: Table, action: Action) -> None:
    token = table.token(action.actor)
    damage, place = _harm(token, action)
    table.say(doing(token, HARM), "heading")
    if damage.resist:
        resist(table, token.id, damage.resist)
        return
    place = place or random_place(table, None, token)
    wound(table, token.id, place, Blow(damage), roll_damage(table, Blow(damage), None, token))


def plan_heal(scene: Scene, action: Action) -> Plan:
    amount = Control("amount", t("gurps.hp", "HP"), "number", options_of(action).amount, low=0, high=1_000_000)
    note = t("gurps.note.heal", "At full HP, crippled locations work again.")
    return Plan(doing(scene.token(action.actor), HEAL), controls=(amount,), notes=(note,))


def heal(table: Table, action: Action) -> None:
    token = table.token(action.actor)
    sheet = sheet_of(token)
    healed = min(sheet.injury, options_of(action).amount)
    token = with_fields(token, injury=sheet.injury - healed)
    if healed == sheet.injury:
        token = with_state(token, crippled=(), numb={}, hurt=0, shock=0)
    table.put(token)
    text = t(
        "gurps.healed",
        "{who} regains {healed} HP: {left}/{hp}.",
        who=token.ref,
        healed=healed,
        left=sheet.hp_left + healed,
        hp=sheet.full_hp,
    )
    table.say(text, "heading")
