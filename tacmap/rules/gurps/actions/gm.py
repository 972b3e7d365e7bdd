"""Damage and healing that the GM applies by hand."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import DiagramLocation, Plan
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.hit_location import no_such_location, roll_location
from tacmap.rules.gurps.combat.maneuvers import action_title
from tacmap.rules.gurps.harm.afflictions import resist
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.body import HitLocation, location_named, locations_of
from tacmap.rules.gurps.model.notation.damage import Damage, parse_damage
from tacmap.rules.gurps.model.notation.dr import location_key
from tacmap.rules.gurps.model.options import RANDOM, options_of
from tacmap.rules.gurps.model.sheet import sheet_of, with_fields, with_state
from tacmap.scene import Scene, Token
from tacmap.schema import Control, replace
from tacmap.text import t

HARM = t("gurps.harm", "Take damage")
HEAL = t("gurps.heal", "Heal")


def _harm(token: Token, action: Action) -> tuple[Damage, HitLocation | None]:
    options = options_of(action)
    location = location_named(sheet_of(token), options.location)
    if location is None and location_key(options.location) != RANDOM:
        raise Refused(no_such_location(token, options.location), "location")
    return parse_damage(options.damage).settled(10), location


def plan_harm(scene: Scene, action: Action) -> Plan:
    token, options = scene.token(action.actor), options_of(action)
    _, chosen = _harm(token, action)
    locations = locations_of(sheet_of(token))
    controls = (Control("damage", t("gurps.damage", "Damage"), "text", options.damage),)
    diagram = tuple(
        DiagramLocation(
            each.key, each.label, (each.like,), "exposed", None, replace(options, location=each.key), each == chosen
        )
        for each in locations
    )
    label = t("gurps.random_location", "Random")
    diagram += (DiagramLocation(RANDOM, label, (), "exposed", None, replace(options, location=RANDOM), chosen is None),)
    note = t("gurps.note.harm", "Type dice or a total, with the type: 2d+1 cut, 7(2) imp. DR applies.")
    return Plan(action_title(token, HARM), controls=controls, locations=diagram, notes=(note,))


def harm(resolution: Resolution, action: Action) -> None:
    """Applies damage or an affliction that the GM has typed to the acting figure. DR applies."""
    token = resolution.token(action.actor)
    damage, location = _harm(token, action)
    resolution.log_gm(action_title(token, HARM), "heading")
    if damage.resist:
        resist(resolution, token.id, damage.resist)
        return
    location = location or roll_location(resolution, None, token)
    wound(resolution, token.id, location, Blow(damage), roll_damage(resolution, Blow(damage), None, token))


def plan_heal(scene: Scene, action: Action) -> Plan:
    amount = Control("amount", t("gurps.hp", "HP"), "number", options_of(action).amount, low=0, high=1_000_000)
    note = t("gurps.note.heal", "At full HP, crippled locations work again.")
    return Plan(action_title(scene.token(action.actor), HEAL), controls=(amount,), notes=(note,))


def heal(resolution: Resolution, action: Action) -> None:
    """Restores HP. At full HP it also clears crippling, numbness and shock."""
    token = resolution.token(action.actor)
    sheet = sheet_of(token)
    healed = min(sheet.injury, options_of(action).amount)
    token = with_fields(token, injury=sheet.injury - healed)
    if healed == sheet.injury:
        token = with_state(token, crippled=(), numb={}, hurt=0, shock=0)
    resolution.put(token)
    text = t(
        "gurps.healed",
        "{who} regains {healed} HP: {left}/{hp}.",
        who=token.ref,
        healed=healed,
        left=sheet.hp_left + healed,
        hp=sheet.full_hp,
    )
    resolution.log_gm(text, "heading")
