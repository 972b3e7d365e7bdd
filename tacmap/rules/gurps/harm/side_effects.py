"""What an attack's enhancements do to its victim: Resistible, Side Effect, Surge, Symptoms and the start of Cyclic."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.afflictions import bonus_against, disable_for, resists, suffers
from tacmap.rules.gurps.harm.falling import cease_fire, lose_aim, put_out_of_action
from tacmap.rules.gurps.harm.formula import ORDINARY, Blow, resisting_damage
from tacmap.rules.gurps.model.body import HitLocation
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.notation.enhancements import SideEffect
from tacmap.rules.gurps.model.sheet import MOST_INJURY, sheet_of, state_of, with_recovery, with_state
from tacmap.rules.gurps.model.state import OUT
from tacmap.rules.gurps.model.traits import Cycle, Symptom
from tacmap.rules.gurps.rolls import health, roll_against
from tacmap.rules.gurps.tables import MELEE
from tacmap.schema import read
from tacmap.text import t

_SURGE = t("gurps.surge", "Surge")
_RESISTING_POISON = t("gurps.roll.resist_poison", "Resisting poison")
_RESISTING_DAMAGE = t("gurps.roll.resist_damage", "Resisting the damage")
_RESISTING_SIDE_EFFECT = t("gurps.roll.resist_side_effect", "Resisting a side effect")


def shrugs_off(resolution: Resolution, victim_id: int, damage: Damage) -> bool:
    """Rolls to resist damage that is Resistible, and returns whether it does no harm."""
    victim = resolution.token(victim_id)
    if (lines := resisting_damage(sheet_of(victim), damage)) is None:
        return False
    label = _RESISTING_POISON if damage.type == "tox" else _RESISTING_DAMAGE
    resisted = roll_against(resolution, "resist", label, victim, lines).success
    if resisted:
        resolution.log_public(resists(victim))
    return resisted


def apply_enhancements(
    resolution: Resolution, victim_id: int, location: HitLocation, blow: Blow, penetrating: int, injury: int
) -> None:
    """Applies what comes of a hit besides its injury."""
    damage, enhancements = blow.damage, blow.damage.enhancements
    if resolution.token(victim_id).has("dead"):
        return
    if "sur" in damage.tags:
        _surge(resolution, victim_id, injury, critical=blow.critical is not ORDINARY)
    for effect in enhancements.side_effects if penetrating else ():
        _side_effect(resolution, victim_id, effect, penetrating)
    for condition, share in enhancements.symptoms if injury else ():
        _add_to_symptom(resolution, victim_id, condition, share, injury)
    if enhancements.cycles > 1 and damage.dice and not blow.recurs and (penetrating or not works_inside(damage)):
        victim = resolution.token(victim_id)
        cycle = Cycle(
            str(damage.alone._replace(unread=())), location.key, enhancements.cycles - 1, enhancements.every_s
        )
        earlier = sheet_of(victim).recovery.cycles if victim.has("cyclic") else ()
        resolution.put(with_recovery(victim.with_conditions("cyclic"), cycles=(*earlier, cycle)))
        text = t(
            "gurps.will_recur",
            "The damage will recur {times} {times:time|times}, every {seconds} s.",
            times=cycle.left,
            seconds=cycle.due_s,
        )
        resolution.log_gm(text, "result")


def works_inside(damage: Damage) -> bool:
    """Whether damage that recurs does so past all DR, as a poison does."""
    return damage.type in ("tox", "fat")


def _side_effect(resolution: Resolution, victim_id: int, effect: SideEffect, penetrating: int) -> None:
    sheet = sheet_of(victim := resolution.token(victim_id))
    if victim.has(*OUT) and effect.lasts != "permanent":
        return
    penalty = -(penetrating // (effect.damage_per_penalty or MELEE.side_effect_damage_per_penalty))
    lines = health(
        sheet, (penalty, t("gurps.mod.penetrating", "Damage past DR")), bonus_against(sheet, effect.condition)
    )
    check = roll_against(resolution, "side_effect", _RESISTING_SIDE_EFFECT, victim, lines)
    if check.success:
        return
    if effect.lasts == "margin sec":
        _inflict(resolution, victim_id, effect.condition, max(1, check.margin))
    elif effect.lasts or effect.condition == "stunned":
        _inflict(
            resolution, victim_id, effect.condition, MOST_INJURY if effect.lasts else None, for_good=bool(effect.lasts)
        )
    else:
        disable_for(resolution, victim_id, effect.condition, max(1, MELEE.side_effect_minutes - sheet.ht))


def _inflict(
    resolution: Resolution, victim_id: int, condition: str, seconds: int | None, for_good: bool = False
) -> None:
    """Gives a condition for some of the victim's turns or, with no `seconds`, until it ends in the usual way."""
    victim = lose_aim(resolution.token(victim_id))
    lasting = {key: left for key, left in state_of(victim).lasting.items() if key != condition}
    if seconds and (condition == "immobile" or not for_good):  # Paralysis is known by its being timed.
        lasting[condition] = max(seconds, state_of(victim).lasting.get(condition, 0))
    resolution.put(with_state(victim, lasting=lasting))
    cease_fire(resolution, victim_id)
    if condition == "unconscious":
        put_out_of_action(resolution, victim_id, condition)
    else:
        resolution.put(resolution.token(victim_id).with_conditions(condition))
        resolution.log_public(suffers(victim, condition))
    if for_good:
        resolution.log_gm(t("gurps.lasts_for_good", "It does not wear off."))
    elif seconds:
        resolution.log_gm(t("gurps.lasts_seconds", "It lasts {seconds} s.", seconds=seconds), "result")


def _surge(resolution: Resolution, victim_id: int, injury: int, critical: bool) -> None:
    sheet = sheet_of(victim := resolution.token(victim_id))
    if "electrical" not in sheet.traits or victim.has(*OUT):
        return
    if critical:
        resolution.log_gm(t("gurps.shorts_out", "The surge shorts {who} out.", who=victim.ref))
        put_out_of_action(resolution, victim_id, "unconscious")
    elif 3 * injury > sheet.full_hp:
        check = roll_against(resolution, "surge", _SURGE, victim, health(sheet))
        if not check.success:
            _inflict(resolution, victim_id, "unconscious", max(1, check.margin), for_good=check.fumble)


def _add_to_symptom(resolution: Resolution, victim_id: int, condition: str, share: str, injury: int) -> None:
    sheet = sheet_of(victim := resolution.token(victim_id))
    alike = [each for each in sheet.recovery.symptoms if (each.condition, each.share) == (condition, share)]
    so_far = injury + sum(each.injury for each in alike)
    symptom = read({"condition": condition, "share": share, "injury": so_far}, Symptom)
    others = (each for each in sheet.recovery.symptoms if each not in alike)
    resolution.put(with_recovery(victim, symptoms=(*others, symptom)))
    if symptom.shows(sheet.full_hp) and not victim.has(condition):
        _inflict(resolution, victim_id, condition, None)
