"""Wounds that the GM deals or heals by hand."""

from typing import Annotated

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.harm.apply import fall_if_out, inflict, visible_wound
from tacmap.rules.fudge.harm.formula import worst_wound
from tacmap.rules.fudge.model.sheet import WOUNDS, sheet_of, with_fields
from tacmap.scene import Scene
from tacmap.schema import Field, Record
from tacmap.text import t

MOST_DAMAGE = 999


class WoundOptions(Record, frozen=True):
    damage: Annotated[int, Field(low=0, high=MOST_DAMAGE)] = 3


class HealOptions(Record, frozen=True):
    wound: Annotated[str | None, Field(words=WOUNDS)] = None
    """The wound to heal. None heals them all."""


def check_wound(scene: Scene, action: Action) -> Verdict:
    return Verdict(t("fudge.title.wound", "Damage to {who}", who=scene.token(action.actor).ref))


def wound(resolution: Resolution, action: Action) -> None:
    victim = resolution.token(action.actor)
    resolution.log_gm(t("fudge.gm_wounds", "The GM deals damage to {who}.", who=victim.ref), "heading")
    inflict(resolution, victim.id, action.options.damage)
    if state := visible_wound(victim, resolution.token(victim.id)):
        resolution.log_public(t("fudge.now", "{who} is now {state}.", who=victim.ref, state=state))
    fall_if_out(resolution, victim)


def check_heal(scene: Scene, action: Action) -> Verdict:
    patient, chosen = scene.token(action.actor), action.options.wound
    hurt = chosen in sheet_of(patient).wounds or (chosen is None and worst_wound(patient) is not None)
    nothing = Refusal(t("fudge.refuse.unhurt", "{who} has no such wound to heal.", who=patient.ref), final=True)
    return Verdict(t("fudge.title.heal", "Heal {who}", who=patient.ref), () if hurt else (nothing,))


def heal(resolution: Resolution, action: Action) -> None:
    patient, chosen = resolution.token(action.actor), action.options.wound
    resolution.log_gm(t("fudge.gm_heals", "The GM heals {who}.", who=patient.ref), "heading")
    if chosen is None:
        resolution.put(with_fields(patient.without_conditions("dead"), wounds=()))
        resolution.log_gm(t("fudge.healed_all", "Every wound is rubbed out."))
        return
    wounds = list(sheet_of(patient).wounds)
    wounds.remove(chosen)
    resolution.put(with_fields(patient, wounds=tuple(wounds)))
    resolution.log_gm(t("fudge.healed", "One box is rubbed out: {wound}.", wound=WOUNDS[chosen]))
