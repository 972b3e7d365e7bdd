"""The `first_aid` action: bandaging a figure, or treating it for shock."""

from bisect import bisect_right
from typing import Annotated

from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal, Verdict
from tacmap.rules.api.protocol import Offer
from tacmap.rules.engine.dice import Dice
from tacmap.rules.engine.modifiers import Modifier, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.actions.rolls.check import with_roll
from tacmap.rules.gurps.combat.maneuvers import action_title, incapacity_refusals
from tacmap.rules.gurps.harm.death import lose_hp
from tacmap.rules.gurps.harm.recovery import restore_hp, stop_bleeding
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, with_recovery
from tacmap.rules.gurps.model.state import OUT
from tacmap.rules.gurps.rolls import IQ, SuccessRoll, itemised_score, roll_against
from tacmap.scene import Scene, Token
from tacmap.schema import Control, Field, Record, replace
from tacmap.text import t, verbatim

FIRST_AID = t("gurps.first_aid", "First Aid")
_FROM_TL = (0, 2, 4, 5, 6, 8, 9)
_MINUTES_AND_ADDS = ((30, -4), (30, -3), (30, -2), (20, -2), (20, -1), (10, 0), (10, 1))
_SKILLS = ("first aid", "physician", "esoteric medicine")
_DEFAULT = -4
_BOTCH_HP = 2
_IF_IT_FAILS = t("gurps.first_aid.if_it_fails", "On a failure the bandage alone restores 1 HP.")


class FirstAidOptions(Record, frozen=True):
    tl: Annotated[int, Field(low=0, high=99)] = 8
    bandage: bool = False
    """Only a minute's bandaging, for 1 HP."""


def _patient(scene: Scene, action: Action) -> Token:
    return scene.token(action.targets[0] if action.targets else action.actor)


def _treatment(tl: int) -> tuple[int, Dice]:
    """The minutes that First Aid takes, and the HP that it restores."""
    minutes, adds = _MINUTES_AND_ADDS[bisect_right(_FROM_TL, tl) - 1]
    return minutes, Dice(1, adds=adds)


def untreated(sheet: Sheet, bandage: bool = False) -> int:
    """The HP lost to wounds that have had no First Aid or, with `bandage`, not even a bandage."""
    return max(0, sheet.injury - (sheet.recovery.bandaged if bandage else sheet.recovery.treated))


def _is_repeat(sheet: Sheet, bandage: bool) -> bool:
    return not (untreated(sheet, bandage) or sheet.recovery.bleeding)


def tech_level(scene: Scene, medic: Token) -> int:
    """The TL at which a figure gives First Aid: that of its own best weapon, or else of its side's."""
    friends = [each for each in scene.tokens if each.side == medic.side]
    known = ([weapon.tl for each in some for weapon in sheet_of(each).weapons] for some in ([medic], friends))
    return max(next(filter(None, known), [FirstAidOptions().tl]))


def first_aid_skill(scene: Scene, action: Action) -> tuple[Modifier, ...]:
    sheet = sheet_of(medic := scene.token(action.actor))
    if known := [(level, name) for name, level in sheet.skills.items() if name.lower().startswith(_SKILLS)]:
        level, name = max(known)
        lines = itemised_score(level, verbatim(name))
    else:
        lines = itemised_score(sheet.iq, IQ, (_DEFAULT, t("gurps.first_aid.default", "No First Aid skill")))
    return with_gm_modifiers(lines, action, medic)


def check_first_aid(scene: Scene, action: Action) -> Verdict:
    medic, patient = scene.token(action.actor), _patient(scene, action)
    if patient.has("dead"):
        raise Refused(t("gurps.dies", "{who} is dead.", who=patient.ref))
    if not sheet_of(patient).injury:
        raise Refused(t("gurps.first_aid.unhurt", "{who} is not hurt.", who=patient.ref))
    refusals = [*incapacity_refusals(medic)]
    if medic.level != patient.level or distance(medic.hex, patient.hex) > 1 + medic.radius + patient.radius:
        refusals.append(Refusal(t("gurps.first_aid.far", "{who} is out of reach.", who=patient.ref)))
    if _is_repeat(sheet_of(patient), action.options.bandage):
        again = t("gurps.first_aid.again", "{who} has already been treated for these wounds.", who=patient.ref)
        refusals.append(Refusal(again))
    on_whom = t("gurps.first_aid.on", "First Aid on {whom}", whom=patient.ref)
    return Verdict(action_title(medic, on_whom), tuple(refusals))


def first_aid(resolution: Resolution, action: Action) -> None:
    """Treats the patient at once. The minutes that it takes are for the GM to keep."""
    medic, patient = resolution.token(action.actor), _patient(resolution.scene, action)
    if medic.id == patient.id:
        heading = t("gurps.first_aid.own", "{who} dresses their own wounds", who=medic.ref)
    else:
        heading = t("gurps.first_aid.gives", "{who} gives first aid to {whom}", who=medic.ref, whom=patient.ref)
    resolution.log_public(heading, "heading")
    roll = roll_against(resolution, "first_aid", FIRST_AID, medic, first_aid_skill(resolution.scene, action))
    bandage = action.options.bandage
    if roll.fumble and not bandage:
        text = t("gurps.first_aid.botched", "It goes wrong, and {who} loses {hp} HP.", who=patient.ref, hp=_BOTCH_HP)
        resolution.log_gm(text, "result")
        lose_hp(resolution, patient.id, _BOTCH_HP)
    else:
        if roll.success:
            stop_bleeding(resolution, patient.id)
        restore_hp(resolution, patient.id, _hp_restored(resolution, action, patient, roll), mends_all=False)
    sheet = sheet_of(patient := resolution.token(patient.id))
    treated = sheet.recovery.treated if bandage else sheet.injury
    resolution.put(with_recovery(patient, bandaged=sheet.injury, treated=treated))


def _hp_restored(resolution: Resolution, action: Action, patient: Token, roll: SuccessRoll) -> int:
    """Rolls what a treatment restores: no more than the new wounds cost, and the bandage's HP only once."""
    sheet, options, hp = sheet_of(patient), action.options, 1
    if roll.success and not options.bandage:
        (minutes, dice), medic = _treatment(options.tl), resolution.token(action.actor)
        label = t("gurps.roll.healing", "HP restored")
        hp = max(1, dice.most if roll.critical else resolution.roll("healing", dice, label, by=medic, on=patient))
        text = t(
            "gurps.first_aid.rolled",
            "At TL{tl} it takes {minutes} min, and {dice} (at least 1) gives {hp}.",
            tl=options.tl,
            minutes=minutes,
            dice=str(dice),
            hp=hp,
        )
        resolution.log_gm(text, "result")
    elif not options.bandage and untreated(sheet, bandage=True):
        resolution.log_public(t("gurps.first_aid.only_bandaged", "The treatment fails, but the bandage still helps."))
    times = max(1, sheet.full_hp // 10)
    if _is_repeat(sheet, options.bandage):  # The GM has forced it.
        return hp * times
    if not untreated(sheet, bandage=True):
        hp -= 1
    return min(hp * times, untreated(sheet, options.bandage))


def describe_first_aid(scene: Scene, action: Action, plan: Plan) -> Plan:
    options = action.options
    minutes, dice = (1, Dice(0, adds=1)) if options.bandage else _treatment(options.tl)
    note = t("gurps.first_aid.note", "It takes {minutes} min and restores {dice} HP.", minutes=minutes, dice=str(dice))
    controls = (
        Control("tl", t("gurps.tl", "TL"), "number", options.tl, low=0, high=99),
        Control("bandage", t("gurps.first_aid.bandage", "Bandage only"), "switch", options.bandage),
    )
    return replace(
        with_roll(plan, first_aid_skill(scene, action), *controls),
        notes=(note, *(() if options.bandage else (_IF_IT_FAILS,))),
    )


def first_aid_offers(scene: Scene, token: Token) -> tuple[Offer, ...]:
    """Buttons to treat itself, if it is hurt, and another, if any is."""
    if token.has(*OUT):
        return ()
    action, offers = Action(token.id, "first_aid", FirstAidOptions(tech_level(scene, token))), []
    if any(each.id != token.id and sheet_of(each).injury and not each.has("dead") for each in scene.tokens):
        offers.append(Offer(action, FIRST_AID, "figure", folded=True))
    if sheet_of(token).injury:
        offers.append(Offer(action, t("gurps.first_aid.self", "First Aid on itself"), folded=True))
    return tuple(offers)
