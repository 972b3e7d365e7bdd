"""Figures catching fire."""

from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.formula import (
    Blow,
)
from tacmap.rules.gurps.model.effects import Clinging
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.traits import TRAIT_NAMES
from tacmap.rules.gurps.rolls import health, roll_against
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t

FUEL_DICE = replace(D6, count=10)


BURNING_FUEL_EACH_SECOND = "1d(5) burn"


def burning_time(resolution: Resolution, by: Token | None) -> int:
    """Rolls and logs how many seconds fuel burns."""
    seconds = resolution.roll("duration", FUEL_DICE, t("gurps.roll.duration", "Seconds of burning"), by=by)
    resolution.log_gm(t("gurps.burns_for", "The fuel burns for {seconds} s.", seconds=seconds), "result")
    return seconds


def set_alight(resolution: Resolution, victim_id: int, by: Token | None, on_shield: bool = False) -> None:
    """Covers a figure or its shield in burning fuel, which does damage each second."""
    resolution.put(resolution.token(victim_id).with_conditions("clinging"))
    resolution.add_effect(Clinging(victim_id, BURNING_FUEL_EACH_SECOND, burning_time(resolution, by), on_shield))


def ignite_figure(resolution: Resolution, victim_id: int, blow: Blow, basic: int) -> None:
    victim = resolution.token(victim_id)
    heat = blow.heat(basic)
    if victim.has("underwater") or not (heat or blow.damage.type == "burn"):
        return
    if victim.has("soaked"):
        resolution.put(victim.without_conditions("soaked"))
        set_alight(resolution, victim_id, None)
    elif heat < 3 or "sealed" in sheet_of(victim).traits or victim.has("ablaze", "ablaze" if heat >= 10 else "burning"):
        return
    else:
        resolution.put(victim.without_conditions("burning").with_conditions("ablaze" if heat >= 10 else "burning"))
    resolution.log_public(t("gurps.catches_fire", "{who} catches fire.", who=victim.ref))


def roll_to_catch_fire(resolution: Resolution, victim_id: int, kind: str, injury: int, damage: Damage | None) -> None:
    """Rolls for a Combustible or Flammable figure that has taken a major wound to catch fire."""
    sheet = sheet_of(victim := resolution.token(victim_id))
    hot = damage is not None and (damage.comes_from("fire") or damage.explosive)
    flammable, combustible = "fragile_flammable" in sheet.traits, hot and "fragile_combustible" in sheet.traits
    if not (flammable or combustible) or victim.has("underwater", "ablaze"):
        return
    label = TRAIT_NAMES["fragile_flammable" if flammable else "fragile_combustible"]
    if combustible and injury >= 10:
        resolution.log_gm(label)
    else:
        risks = ((hot, t("gurps.mod.hot", "Fire or explosion")), (kind == "vitals", t("gurps.place.vitals", "Vitals")))
        lines = health(sheet, *((-3, reason) for applies, reason in risks if applies and flammable))
        if roll_against(resolution, "fragile", label, victim, lines).success:
            return
    resolution.put(victim.without_conditions("burning").with_conditions("ablaze"))
    resolution.log_public(t("gurps.catches_fire", "{who} catches fire.", who=victim.ref))
