"""The small manoeuvres, and the GM's own damage and healing."""

from tacmap.rules.action import Action
from tacmap.rules.gurps.acting import doing, options_of, simple_plan, take_maneuver
from tacmap.rules.gurps.afflictions import resist
from tacmap.rules.gurps.body import Place, place_named, places_of, random_place
from tacmap.rules.gurps.damage import Damage, parse_damage
from tacmap.rules.gurps.dr_notation import word
from tacmap.rules.gurps.injury import roll_damage, wound
from tacmap.rules.gurps.options import RANDOM
from tacmap.rules.gurps.sheet import sheet_of, with_fields, with_state
from tacmap.rules.gurps.shot import no_such_location
from tacmap.rules.gurps.state import MANEUVERS
from tacmap.rules.gurps.wounding import Blow
from tacmap.rules.plan import Location, Plan, Refusal
from tacmap.rules.table import Refused, Table
from tacmap.scene import Scene, Token
from tacmap.scene.token import POSTURES
from tacmap.schema import Control, replace
from tacmap.text import t

HARM = t("gurps.harm", "Take damage")
HEAL = t("gurps.heal", "Heal")
_UPRIGHT = ("standing", "crouching")


def plan_pass(scene: Scene, action: Action) -> Plan:
    return Plan(doing(scene.token(action.actor), MANEUVERS["nothing"]), waits=False)


def do_nothing(table: Table, action: Action) -> None:
    token = take_maneuver(table, action.actor, "nothing")
    table.tell(t("gurps.does_nothing", "{who} does nothing.", who=token.ref), "heading")


def plan_defend(scene: Scene, action: Action) -> Plan:
    return simple_plan(scene.token(action.actor), MANEUVERS["defend"])


def defend(table: Table, action: Action) -> None:
    token = take_maneuver(table, action.actor, "defend")
    table.tell(t("gurps.guards", "{who} only defends.", who=token.ref), "heading")


def plan_posture(scene: Scene, action: Action) -> Plan:
    token, posture = scene.token(action.actor), options_of(action).posture
    if posture is None:
        raise Refused(t("gurps.no_posture", "Pick a posture."))
    twice = Refusal(t("gurps.rise_twice", "From lying down, first kneel, sit or crawl."))
    return simple_plan(token, POSTURES[posture], *[twice] * (token.posture == "prone" and posture in _UPRIGHT))


def change_posture(table: Table, action: Action) -> None:
    token = table.token(action.actor)
    posture, sheet = options_of(action).posture or token.posture, sheet_of(token)
    both = {token.posture, posture}
    token = table.put(replace(token, posture=posture))
    table.tell(
        t("gurps.posture", "{who} changes posture: {posture}.", who=token.ref, posture=POSTURES[posture]), "heading"
    )
    if both <= {*_UPRIGHT}:
        return
    if both <= {*_UPRIGHT, "kneeling"} and not sheet.state.moved_yd:  # It takes the place of a step.
        table.put(with_state(token, moved_yd=sheet.step_yd, spent=float(sheet.move_now), began_at=token.hex))
    else:
        take_maneuver(table, token.id, "posture", rooted=True)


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
