"""Damage and healing that the GM applies by hand."""

from typing import Annotated

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.hit_location import no_such_location, roll_location
from tacmap.rules.gurps.combat.maneuvers import action_title
from tacmap.rules.gurps.harm.afflictions import resist
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.body import HitLocation, location_named
from tacmap.rules.gurps.model.notation.damage import Damage, parse_damage
from tacmap.rules.gurps.model.notation.dr import location_key
from tacmap.rules.gurps.model.options import RANDOM
from tacmap.rules.gurps.model.sheet import sheet_of, with_fields, with_state
from tacmap.scene import Scene, Token
from tacmap.schema import Field, Record
from tacmap.text import t

HARM = t("gurps.harm", "Take damage")
HEAL = t("gurps.heal", "Heal")


class HarmOptions(Record, frozen=True):
    damage: Annotated[str, Field(check=parse_damage)] = "1d cr"
    location: Annotated[str, Field(longest=200)] = "torso"


class HealOptions(Record, frozen=True):
    amount: Annotated[int, Field(low=0)] = 1


def typed_harm(token: Token, action: Action) -> tuple[Damage, HitLocation | None]:
    """The damage that the GM has typed, and its location, which is None for a random one. Raises Refused."""
    options = action.options
    location = location_named(sheet_of(token), options.location)
    if location is None and location_key(options.location) != RANDOM:
        raise Refused(no_such_location(token, options.location), "location")
    return parse_damage(options.damage).settled(10), location


def check_harm(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    typed_harm(token, action)
    return Verdict(action_title(token, HARM))


def harm(resolution: Resolution, action: Action) -> None:
    """Applies damage or an affliction that the GM has typed to the acting figure. DR applies."""
    token = resolution.token(action.actor)
    damage, location = typed_harm(token, action)
    resolution.log_gm(action_title(token, HARM), "heading")
    if damage.resist:
        resist(resolution, token.id, damage.resist)
        return
    location = location or roll_location(resolution, None, token)
    wound(resolution, token.id, location, Blow(damage), roll_damage(resolution, Blow(damage), None, token))


def check_heal(scene: Scene, action: Action) -> Verdict:
    return Verdict(action_title(scene.token(action.actor), HEAL))


def heal(resolution: Resolution, action: Action) -> None:
    """Restores HP. At full HP it also clears crippling, numbness and shock."""
    token = resolution.token(action.actor)
    sheet = sheet_of(token)
    healed = min(sheet.injury, action.options.amount)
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
