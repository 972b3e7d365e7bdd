"""Wounds that the GM deals or heals by hand."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.harm.apply import fall_if_out, inflict, visible_wound
from tacmap.rules.fudge.harm.formula import LEVELS, box_for, free_boxes, worst_wound
from tacmap.rules.fudge.model.options import MOST_DAMAGE
from tacmap.rules.fudge.model.sheet import WOUNDS, sheet_of, with_fields
from tacmap.scene import Scene
from tacmap.schema import Choice, Control
from tacmap.text import t


def plan_wound(scene: Scene, action: Action) -> Plan:
    victim, damage = scene.token(action.actor), action.options.damage
    box = box_for(free_boxes(scene, victim), damage)
    if box is None:
        note = t("fudge.note.no_box", "This marks no box.")
    else:
        note = t("fudge.note.box", "This marks {wound}.", wound=LEVELS[box])
    return Plan(
        t("fudge.title.wound", "Damage to {who}", who=victim.ref),
        controls=(
            Control(
                "damage", t("fudge.control.damage", "Damage after armour"), "number", damage, low=0, high=MOST_DAMAGE
            ),
        ),
        notes=(note,),
    )


def wound(resolution: Resolution, action: Action) -> None:
    victim = resolution.token(action.actor)
    resolution.log_gm(t("fudge.gm_wounds", "The GM deals damage to {who}.", who=victim.ref), "heading")
    inflict(resolution, victim.id, action.options.damage)
    if state := visible_wound(victim, resolution.token(victim.id)):
        resolution.log_public(t("fudge.now", "{who} is now {state}.", who=victim.ref, state=state))
    fall_if_out(resolution, victim)


def plan_heal(scene: Scene, action: Action) -> Plan:
    patient, chosen = scene.token(action.actor), action.options.wound
    wounds = sheet_of(patient).wounds
    listed = (Choice(word, label) for word, label in WOUNDS.items() if word in (*wounds, chosen))
    choices = (Choice(None, t("fudge.all_wounds", "Every wound")), *listed)
    nothing = Refusal(t("fudge.refuse.unhurt", "{who} has no such wound to heal.", who=patient.ref), final=True)
    return Plan(
        t("fudge.title.heal", "Heal {who}", who=patient.ref),
        () if chosen in wounds or (chosen is None and worst_wound(patient) is not None) else (nothing,),
        controls=(Control("wound", t("fudge.heal", "Heal"), "choice", chosen, choices),),
    )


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
