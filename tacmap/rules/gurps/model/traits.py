"""The traits that play applies, and their names."""

import re
from fractions import Fraction
from typing import Annotated, Literal

from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.notation.sources import listed
from tacmap.schema import Field, InputError, Record, plain
from tacmap.text import LANGUAGES, render, t

Trait = Literal[
    "combat_reflexes", "high_pain_threshold", "low_pain_threshold", "peripheral_vision", "360_vision", "dark_vision",
    "infravision", "no_brain", "no_vitals", "no_eyes", "no_neck", "no_head", "sealed", "ambidexterity", "gunslinger",
    "fast_draw_ammo", "fast_draw_arrow", "doesnt_breathe", "female", "paws", "hooves", "ultravision", "vehicle",
    "fit", "very_fit", "unfit", "very_unfit", "flight", "supernatural_durability", "unfazeable", "no_blood",
    "tough_skin", "fragile_brittle", "fragile_combustible", "fragile_explosive", "fragile_flammable",
    "fragile_unnatural", "weapon_master", "trained_by_a_master", "electrical", "healing", "clinging", "multi_strike",
]  # fmt: skip
Regeneration = Literal["slow", "regular", "fast", "very_fast", "extreme"]

TRAIT_NAMES = {
    "combat_reflexes": t("gurps.trait.combat_reflexes", "Combat Reflexes"),
    "high_pain_threshold": t("gurps.trait.high_pain_threshold", "High Pain Threshold"),
    "low_pain_threshold": t("gurps.trait.low_pain_threshold", "Low Pain Threshold"),
    "fit": t("gurps.trait.fit", "Fit"),
    "very_fit": t("gurps.trait.very_fit", "Very Fit"),
    "unfit": t("gurps.trait.unfit", "Unfit"),
    "very_unfit": t("gurps.trait.very_unfit", "Very Unfit"),
    "flight": t("gurps.trait.flight", "Flight"),
    "supernatural_durability": t("gurps.trait.supernatural_durability", "Supernatural Durability"),
    "unfazeable": t("gurps.trait.unfazeable", "Unfazeable"),
    "electrical": t("gurps.trait.electrical", "Electrical"),
    "clinging": t("gurps.trait.clinging", "Clinging"),
    "healing": t("gurps.trait.healing", "Healing"),
    "no_blood": t("gurps.trait.no_blood", "No Blood"),
    "tough_skin": t("gurps.trait.tough_skin", "Tough Skin"),
    "fragile_brittle": t("gurps.trait.fragile_brittle", "Fragile (Brittle)"),
    "fragile_combustible": t("gurps.trait.fragile_combustible", "Fragile (Combustible)"),
    "fragile_explosive": t("gurps.trait.fragile_explosive", "Fragile (Explosive)"),
    "fragile_flammable": t("gurps.trait.fragile_flammable", "Fragile (Flammable)"),
    "fragile_unnatural": t("gurps.trait.fragile_unnatural", "Fragile (Unnatural)"),
}
"""The names of the traits that the log speaks of."""
FITNESS = {"very_fit": 2, "fit": 1, "very_unfit": -2, "unfit": -1}
"""What each trait adds to HT rolls."""
REGENERATIONS = {
    "slow": t("gurps.regeneration.slow", "Slow"),
    "regular": t("gurps.regeneration.regular", "Regular"),
    "fast": t("gurps.regeneration.fast", "Fast"),
    "very_fast": t("gurps.regeneration.very_fast", "Very Fast"),
    "extreme": t("gurps.regeneration.extreme", "Extreme"),
}
REGENERATION_RATES = {
    "slow": (1, 43_200), "regular": (1, 3600), "fast": (1, 60), "very_fast": (1, 1), "extreme": (10, 1),
}  # fmt: skip
"""So many HP in so many seconds."""

HARDENED = t("gurps.hardened", "Hardened")
HARD_TO_KILL = t("gurps.hard_to_kill", "Hard to Kill")
HARD_TO_SUBDUE = t("gurps.hard_to_subdue", "Hard to Subdue")
UNKILLABLE = t("gurps.unkillable", "Unkillable")
FEARLESSNESS = t("gurps.fearlessness", "Fearlessness")
BAD_GRIP = t("gurps.bad_grip", "Bad Grip")
NICTITATING = t("gurps.nictitating", "Nictitating Membrane")
MAGIC_RESISTANCE = t("gurps.magic_resistance", "Magic Resistance")


class Cycle(Record, frozen=True):
    """Damage that a Cyclic attack will do again."""

    damage: Annotated[str, Field(check=parse_damage)]
    location: str
    left: Annotated[int, Field(low=1)]
    due_s: Annotated[int, Field(low=1)]
    """The turns until the next time."""


class Symptom(Record, frozen=True):
    """The injury so far from attacks that cause a condition once they have taken a share of HP."""

    condition: Literal["stunned", "unconscious", "blind", "immobile"]
    share: Literal["1/3", "1/2", "2/3"]
    injury: Annotated[int, Field(low=0)]

    def shows(self, full_hp: int) -> bool:
        return self.injury > Fraction(self.share) * full_hp


class Recovery(Record, frozen=True):
    """What is healing, bleeding or wearing off."""

    seconds: Annotated[int, Field(low=0)] = 0
    """The turns that it has begun while hurt."""
    bleeding: bool = False
    clotting: Annotated[int, Field(low=0)] = 0
    """The bleeding rolls that it has made in a row."""
    frozen: Annotated[int, Field(low=0)] = 0
    """The seconds of stun left before it may roll to recover."""
    fright: int | None = None
    """The modifier to the Will roll that ends its stun, if fright caused that."""
    surprise: Literal["partial", "total"] | None = None
    """The surprise that stunned it, which an IQ roll ends."""
    tries: Annotated[int, Field(low=0)] = 0
    """The rolls to get over partial surprise that it has failed."""
    cycles: tuple[Cycle, ...] = ()
    symptoms: tuple[Symptom, ...] = ()
    healings: Annotated[int, Field(low=0)] = 0
    """The times that the Healing power has worked on it since it last rested."""
    treated: Annotated[int, Field(low=0)] = 0
    """The HP still lost to wounds that have had First Aid."""
    bandaged: Annotated[int, Field(low=0)] = 0
    """The HP still lost to wounds that have been bandaged, with First Aid or without."""
    crippling: dict[str, Literal["temporary", "lasting", "permanent"]] = {}
    """How long each crippled location stays so, once that has been rolled."""


def skills_entered(typed: str) -> dict[str, str]:
    """Parses a list such as `Stealth 13, Guns (Pistol)-14`. A name may have commas in it."""
    item = r"\s*(.+?)(?:[\s:=]+|-|(?<=[^\x00-\x7f]))(-?\d+)\s*(?:[,;、]|$)"
    if rest := re.sub(item, "", plain(typed)).strip():
        raise InputError(
            t("gurps.unreadable", "“{typed}” is not written like {example}", typed=rest[:60], example="Stealth 13")
        )
    return dict(re.findall(item, plain(typed)))


def traits_entered(typed: str) -> list[str]:
    """Turns typed names, such as `Very Fit, Fragile (Brittle)`, in either language, into keys."""
    named = {plain(render(name, language)): key for key, name in TRAIT_NAMES.items() for language in LANGUAGES}
    return [named.get(item) or re.sub(r"[()'’°]", "", item) for item in listed(typed)]
