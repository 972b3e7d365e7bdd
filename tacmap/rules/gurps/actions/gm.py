"""Damage, falls and healing that the GM applies by hand."""

from typing import Annotated

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Verdict
from tacmap.rules.api.protocol import Offer
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.hit_location import no_such_location, roll_location
from tacmap.rules.gurps.combat.maneuvers import action_title
from tacmap.rules.gurps.harm.afflictions import resist_damage
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.collisions import fall_from
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.harm.recovery import restore_hp
from tacmap.rules.gurps.model.body import HitLocation, location_named
from tacmap.rules.gurps.model.notation.damage import Damage, parse_damage
from tacmap.rules.gurps.model.notation.dr import location_key
from tacmap.rules.gurps.model.options import RANDOM
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import OUT
from tacmap.scene import Scene, Token
from tacmap.schema import Control, Field, Record, replace
from tacmap.text import t

HARM = t("gurps.harm", "Take damage")
HEAL = t("gurps.heal", "Heal")
FALL = t("gurps.fall", "Fall from a height")


class HarmOptions(Record, frozen=True):
    damage: Annotated[str, Field(check=parse_damage)] = "1d cr"
    location: Annotated[str, Field(longest=200)] = "torso"


class HealOptions(Record, frozen=True):
    amount: Annotated[int, Field(low=0)] = 1


class FallOptions(Record, frozen=True):
    yards: Annotated[int, Field(low=1, high=100_000)] = 3
    soft: bool = False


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
    """Applies damage or an affliction that the GM has typed, with what is linked to it or follows it up."""
    token = resolution.token(action.actor)
    damage, location = typed_harm(token, action)
    resolution.log_gm(action_title(token, HARM), "heading", t("gurps.harm.hits", "Something hits {who}", who=token.ref))
    location = location or roll_location(resolution, None, token)
    got_in = _apply(resolution, token, damage, location, "damage")
    linked = damage.linked
    while linked:
        _apply(resolution, token, linked, location, "linked_damage")
        linked = linked.linked
    if damage.follow_up and (got_in or damage.follow_up.explosive):
        _apply(resolution, token, damage.follow_up, location, "follow_up_damage", inside=got_in)


def _apply(
    resolution: Resolution, token: Token, damage: Damage, location: HitLocation, purpose: str, inside: bool = False
) -> bool:
    """Applies one effect, and returns whether it penetrated. DR is no help against a typed affliction."""
    if damage.resist:
        resist_damage(resolution, token.id, damage, None)
        return False
    blow = Blow(damage, inside=inside and damage.explosive)
    basic = roll_damage(resolution, blow, None, token, purpose)
    hurt = wound(resolution, token.id, location, blow, basic, dr=0 if inside else None, told=purpose == "damage")
    return hurt.penetrating > 0


def check_heal(scene: Scene, action: Action) -> Verdict:
    return Verdict(action_title(scene.token(action.actor), HEAL))


def heal(resolution: Resolution, action: Action) -> None:
    """Restores HP. Healing to full also undoes death, a mortal wound and a knockout."""
    resolution.log_gm(action_title(resolution.token(action.actor), HEAL), "heading")
    restore_hp(resolution, action.actor, action.options.amount)
    sheet = sheet_of(token := resolution.token(action.actor))
    lifted = [each for each in (*OUT, "stunned") if token.has(each) and each not in sheet.state.lasting]
    if not sheet.injury and token.has(*OUT) and lifted:
        resolution.put(token.without_conditions(*lifted))
        resolution.log_public(t("gurps.wakes_after_rest", "{who} comes round.", who=token.ref))


def check_fall(scene: Scene, action: Action) -> Verdict:
    return Verdict(action_title(scene.token(action.actor), FALL))


def take_fall(resolution: Resolution, action: Action) -> None:
    resolution.log_public(action_title(resolution.token(action.actor), FALL), "heading")
    fall_from(resolution, action.actor, action.options.yards, action.options.soft)


def describe_fall(scene: Scene, action: Action, plan: Plan) -> Plan:
    controls = (
        Control("yards", t("gurps.fall.yards", "Yards"), "number", action.options.yards, low=1, high=100_000),
        Control("soft", t("gurps.fall.soft", "Soft ground or water"), "switch", action.options.soft),
    )
    return replace(plan, controls=controls)


def fall_offer(token: Token) -> Offer:
    return Offer(Action(token.id, "fall", FallOptions()), FALL, folded=True)
