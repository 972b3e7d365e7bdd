"""The `healing` action: the power to heal by touch."""

import math
from typing import Annotated

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal, Verdict
from tacmap.rules.api.protocol import Offer
from tacmap.rules.common.figures import range_between
from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.modifiers import Modifier, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.actions.rolls.check import with_roll
from tacmap.rules.gurps.combat.maneuvers import simple_verdict, take_maneuver
from tacmap.rules.gurps.harm.death import lose_fp, lose_hp
from tacmap.rules.gurps.harm.recovery import restore_hp
from tacmap.rules.gurps.model.sheet import sheet_of, with_recovery
from tacmap.rules.gurps.model.state import CONDITIONS, OUT
from tacmap.rules.gurps.model.traits import TRAIT_NAMES
from tacmap.rules.gurps.rolls import IQ, SHOCK, itemised_score, roll_against
from tacmap.scene import Scene, Token
from tacmap.schema import Control, Field, Record, replace
from tacmap.text import t

_HEALING = TRAIT_NAMES["healing"]
_HP = t("gurps.roll.healing", "HP restored")


class HealingOptions(Record, frozen=True):
    amount: Annotated[int | None, Field(low=1, high=100_000)] = None
    """The HP to restore. None is as many as the patient lacks and the healer can pay for and keep 1 FP."""


def _patient(scene: Scene, action: Action) -> Token:
    return scene.token(action.targets[0] if action.targets else action.actor)


def _amount(scene: Scene, action: Action) -> int:
    healer, injury = sheet_of(scene.token(action.actor)), sheet_of(_patient(scene, action)).injury
    amount: int = action.options.amount or 2 * (healer.full_fp - healer.fatigue - 1)
    return max(1, min(injury, amount))


def _skill(scene: Scene, action: Action) -> tuple[Modifier, ...]:
    sheet, patient = sheet_of(healer := scene.token(action.actor)), _patient(scene, action)
    again = (-3 * sheet_of(patient).recovery.healings, t("gurps.mod.healed_before", "Healed before"))
    asleep = (-2 if patient.has(*OUT) else 0, CONDITIONS["unconscious"])
    return with_gm_modifiers(itemised_score(sheet.iq, IQ, (-sheet.shock, SHOCK), asleep, again), action, healer)


def check_healing(scene: Scene, action: Action) -> Verdict:
    healer, patient, reasons = scene.token(action.actor), _patient(scene, action), []
    if patient.has("dead"):
        raise Refused(t("gurps.dies", "{who} is dead.", who=patient.ref))
    if not sheet_of(patient).injury:
        raise Refused(t("gurps.first_aid.unhurt", "{who} is not hurt.", who=patient.ref))
    if "healing" not in sheet_of(healer).traits:
        reasons.append(t("gurps.no_healing", "{who} has no power of Healing.", who=healer.ref))
    if healer.level != patient.level or range_between(healer, patient) > 1:
        reasons.append(t("gurps.first_aid.far", "{who} is out of reach.", who=patient.ref))
    return replace(simple_verdict(healer, _HEALING, *map(Refusal, reasons)), waits=True)


def healing(resolution: Resolution, action: Action) -> None:
    """Rolls IQ to heal, at 1 FP for 2 HP. A failure costs 1d FP, and a critical one harms the patient by 1d too."""
    scene = resolution.scene
    patient, amount, lines = _patient(scene, action), _amount(scene, action), _skill(scene, action)
    healer = take_maneuver(resolution, action.actor, "concentrate")
    resolution.log_public(t("gurps.tries", "{who} tries: {what}.", who=healer.ref, what=_HEALING), "heading")
    check, fp = roll_against(resolution, "healing_power", _HEALING, healer, lines), math.ceil(amount / 2)
    if check.success:
        resolution.put(with_recovery(resolution.token(patient.id), healings=sheet_of(patient).recovery.healings + 1))
        restore_hp(resolution, patient.id, amount)
        resolution.log_public(t("gurps.healing_works", "The wounds of {who} close.", who=patient.ref))
    else:
        resolution.log_public(t("gurps.gets_nowhere", "{who} gets nowhere.", who=healer.ref))
        fp = resolution.roll("fatigue", D6, t("gurps.fatigue", "FP lost"), by=healer, on=healer)
    if check.fumble:
        hp = resolution.roll("damage", D6, t("gurps.damage", "Damage"), by=healer, on=patient)
        text = t("gurps.first_aid.botched", "It goes wrong, and {who} loses {hp} HP.", who=patient.ref, hp=hp)
        resolution.log_gm(text, "result")
        lose_hp(resolution, patient.id, hp)
    resolution.log_gm(t("gurps.tires", "{who} loses {fp} FP.", who=healer.ref, fp=fp), "result")
    lose_fp(resolution, healer.id, fp)


def describe_healing(scene: Scene, action: Action, plan: Plan) -> Plan:
    amount = Control("amount", _HP, "number", _amount(scene, action), low=1, high=100_000)
    note = t("gurps.healing.note", "It costs 1 FP for each 2 HP, or 1d FP if it fails.")
    return replace(with_roll(plan, _skill(scene, action), amount), notes=(note,))


def healing_offers(scene: Scene, token: Token) -> list[Offer]:
    """Buttons for a figure with the power to heal itself, if it is hurt, and another, if any is."""
    if "healing" not in sheet_of(token).traits or token.has(*OUT):
        return []
    action, offers = Action(token.id, "healing", HealingOptions()), []
    if sheet_of(token).injury:
        offers.append(Offer(action, t("gurps.healing.own", "Healing on itself")))
    if any(each.id != token.id and sheet_of(each).injury and not each.has("dead") for each in scene.tokens):
        offers.append(Offer(action, _HEALING, "figure", folded=True))
    return offers
