"""The end of a fight: what passes, and first aid, rest and reloading."""

from collections.abc import Sequence
from functools import partial

from tacmap.rules.api.action import Action
from tacmap.rules.api.aftermath import Aftermath
from tacmap.rules.engine.modifiers import total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.actions.rolls.first_aid import (
    FirstAidOptions,
    first_aid,
    first_aid_skill,
    tech_level,
    untreated,
)
from tacmap.rules.gurps.harm.recovery import roll_how_long_crippled
from tacmap.rules.gurps.model.body import disabled_locations
from tacmap.rules.gurps.model.effects import Clinging, Grenade, Missile, Snare, WaitingFire
from tacmap.rules.gurps.model.hands import using
from tacmap.rules.gurps.model.in_hand import in_hand, wielded_weapon
from tacmap.rules.gurps.model.melee_modes import with_melee
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.reloading import after_reloading, load_to_put_in, why_not
from tacmap.rules.gurps.model.sheet import sheet_of, with_fields, with_recovery, with_weapon
from tacmap.rules.gurps.model.state import HELPLESS, State
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

_PASSING = (
    *("stunned", "surprised", "head_down", "entangled", "pinned", "grappled", "held_down", "harpooned"),
    *("burning", "ablaze", "clinging"),
)
_MINUTES_AN_FP = 10
_MINUTE_S = 60


def stand_down(token: Token) -> Token:
    """Ends a figure's manoeuvre, aim, shock, stun, holds, flames and timed afflictions. Wounds and bleeding stay."""
    sheet = sheet_of(token)
    old, recovery = sheet.state, sheet.recovery
    slow = tuple(each for each in recovery.cycles if parse_damage(each.damage).enhancements.every_s >= _MINUTE_S)
    calm = with_fields(
        token,
        state=State(in_hand=old.in_hand, off_hand=old.off_hand, crippled=old.crippled, grasp=old.grasp),
        recovery=replace(recovery, frozen=0, fright=None, surprise=None, tries=0, cycles=slow),
        weapons=tuple(replace(each, alight=0, armed=None if each.armed else each.armed) for each in sheet.weapons),
        melee=tuple(replace(each, stuck_in=None) for each in sheet.melee),
    )
    return calm.without_conditions(*_PASSING, *old.lasting, *([] if slow else ["cyclic"]))


def get_up(resolution: Resolution, token: Token) -> None:
    """Has a figure take up what it last held, and stand unless a leg is crippled."""
    if token.has(*HELPLESS):
        return
    sheet = sheet_of(token)
    held = (sheet.state.in_hand, sheet.state.off_hand)
    for mode in (each for each in sheet.melee if each.id in held and not each.ready):
        token = with_melee(token, mode.id, ready=True)
    if (wielded := in_hand(token)) and not wielded.weapon.ready and (wielded.rounds != 0 or wielded.shots.magazine):
        token = with_weapon(token, wielded.id, ready=True)
    if sheet.state.grasp and sheet.state.grasp.right is None and not (wielded and wielded.rounds == 0):
        token = using(token, sheet.state.in_hand)
    resolution.put(token if disabled_locations(sheet, "leg", "foot") else replace(token, posture="standing"))


def treat_the_party(resolution: Resolution, party: Sequence[int]) -> None:
    """Rolls how long crippling lasts, and has the best medic still standing give First Aid for new wounds."""
    for patient in map(resolution.token, party):
        sheet, scene = sheet_of(patient), resolution.scene
        if sheet.body != "living" or patient.has("dead"):
            continue
        roll_how_long_crippled(resolution, patient.id)
        offers = [
            Action(medic.id, "first_aid", FirstAidOptions(tech_level(scene, medic)), targets=(patient.id,))
            for medic in map(scene.token, party)
            if not medic.has(*HELPLESS) and sheet_of(medic).body == "living"
        ]
        if offers and (untreated(sheet) or sheet.recovery.bleeding):
            first_aid(resolution, max(offers, key=partial(_fitness_to_treat, scene)))


def _fitness_to_treat(scene: Scene, action: Action) -> tuple[int, bool, int]:
    """Ranks medics by skill. Among equals, a friend comes before the patient, and then the least hurt."""
    hurt = sheet_of(scene.token(action.actor)).injury
    return total(first_aid_skill(scene, action)), action.actor not in action.targets, -hurt


def rest(resolution: Resolution, party: Sequence[int]) -> None:
    """Restores every FP, and wakes the unconscious who are above 0 HP."""
    for token in map(resolution.token, party):
        sheet = sheet_of(token := resolution.put(with_recovery(token, healings=0)))
        wakes = token.has("unconscious") and sheet.hp_left > 0
        if token.has("dead", "dying") or not (sheet.fatigue or wakes):
            continue
        rested = with_fields(token, fatigue=0)
        resolution.put(rested.without_conditions("unconscious") if wakes else rested)
        if sheet.fatigue:
            minutes = _MINUTES_AN_FP * sheet.fatigue
            text = t(
                "gurps.rests",
                "{who} regains {fp} FP in {minutes} min.",
                who=token.ref,
                fp=sheet.fatigue,
                minutes=minutes,
            )
            resolution.log_gm(text, "result", t("aftermath.rested", "{who} is rested.", who=token.ref))
        if wakes:
            resolution.log_public(t("gurps.wakes_after_rest", "{who} comes round.", who=token.ref))


def reload(resolution: Resolution, party: Sequence[int]) -> None:
    """Clears misfires and stoppages, and fills each weapon as far as its spare rounds go."""
    for token in map(resolution.token, party):
        armed = token
        for weapon in () if token.has("dead") else sheet_of(token).weapons:
            if weapon.fault in ("misfire", "stoppage"):
                armed = with_weapon(armed, weapon.id, fault=None, diagnosed=False, job="", readies=0)
            armed = _filled(armed, weapon.id)
        if sheet_of(armed) != sheet_of(token):
            resolution.put(armed)
            resolution.log_public(t("aftermath.reloads", "{who} reloads.", who=token.ref))


def _filled(token: Token, weapon_id: int) -> Token:
    """Reloads a weapon again and again, since some take one round at a time."""
    while True:
        wielded = wielded_weapon(token, weapon_id)
        shots, load = wielded.shots, load_to_put_in(wielded)
        full = load == wielded.weapon.load and (wielded.rounds or 0) >= (shots.capacity or 0)
        if full or not shots.magazine or shots.thrown or shots.disposable or why_not(wielded, load):
            return token
        token = with_weapon(token, weapon_id, **after_reloading(wielded, load), job="", readies=0)


AFTERMATH = Aftermath(
    stand_down,
    (WaitingFire, Grenade, Clinging, Snare, Missile),
    {"first_aid": treat_the_party, "rest": rest, "reload": reload},
    get_up,
)
