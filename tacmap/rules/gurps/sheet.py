"""A GURPS character sheet."""

from typing import Annotated, Literal

from tacmap.rules.gurps.weapon import Weapon
from tacmap.scene import Token
from tacmap.schema import Field, Record
from tacmap.text import t

BodyKind = Literal["living", "unliving", "homogenous", "diffuse"]
Trait = Literal[
    "combat_reflexes", "high_pain_threshold", "low_pain_threshold", "peripheral_vision", "360_vision", "dark_vision",
    "infravision", "no_brain", "no_vitals", "no_eyes", "no_neck", "no_head", "sealed", "ambidexterity", "gunslinger",
    "fast_draw_ammo", "fast_draw_arrow", "doesnt_breathe", "female",
]  # fmt: skip


class BodyPart(Record, frozen=True):
    """One location of a body that is not humanoid."""

    key: str
    """Unique on the sheet, and the key of its DR."""
    label: str
    like: str = "torso"
    """The humanoid location whose place and wounding it shares: `right_arm` for a wing."""
    penalty: Annotated[int, Field(low=-99, high=99)] = 0
    rolls: tuple[int, ...] = ()
    """The 3d totals that hit it."""


class Sheet(Record, frozen=True):
    st: Annotated[int, Field(t("gurps.st", "ST"), 0, 100_000)] = 10
    dx: Annotated[int, Field(t("gurps.dx", "DX"), 0, 1000)] = 10
    iq: Annotated[int, Field(t("gurps.iq", "IQ"), 0, 1000)] = 10
    ht: Annotated[int, Field(t("gurps.ht", "HT"), 0, 1000)] = 10
    hp: Annotated[int | None, Field(t("gurps.hp", "HP"), 1, 1_000_000)] = None
    """The maximum. This and the other derived figures follow from the attributes when left out."""
    injury: Annotated[int, Field(t("gurps.injury", "HP lost"), 0)] = 0
    speed: Annotated[float | None, Field(t("gurps.speed", "Speed"), 0, 1000)] = None
    move: Annotated[int | None, Field(t("gurps.move", "Move"), 0, 10_000)] = None
    dodge: Annotated[int | None, Field(t("gurps.dodge", "Dodge"), 0, 1000)] = None
    """With load and Combat Reflexes counted, but not wounds."""
    sm: Annotated[int, Field(t("gurps.sm", "SM"), -20, 30)] = 0
    dr: Annotated[int | dict[str, int], Field(low=0)] = 0
    """All over, or by location. The skull's own 2 is added in play."""
    dr_against: dict[str, dict[str, int]] = {}
    """By damage type (`cr`, `burn`, and `pi` for all piercing) and location: what is added to `dr`."""
    flexible: tuple[str, ...] = ()
    """The locations whose armour is flexible."""
    body: BodyKind = "living"
    locations: tuple[BodyPart, ...] = ()
    """Empty for a humanoid."""
    will: Annotated[int | None, Field(t("gurps.will", "Will"), 0, 1000, folded=True)] = None
    per: Annotated[int | None, Field(t("gurps.per", "Per"), 0, 1000, folded=True)] = None
    fp: Annotated[int | None, Field(t("gurps.fp", "FP"), 0, 100_000, folded=True)] = None
    fatigue: Annotated[int, Field(t("gurps.fatigue", "FP lost"), 0, folded=True)] = 0
    parry: Annotated[int | None, Field(t("gurps.parry", "Parry"), 0, 1000, folded=True)] = None
    block: Annotated[int | None, Field(t("gurps.block", "Block"), 0, 1000, folded=True)] = None
    shield: Annotated[int, Field(t("gurps.shield", "Shield DB"), 0, 10, folded=True)] = 0
    night_vision: Annotated[int, Field(t("gurps.night_vision", "Night Vision"), 0, 9, folded=True)] = 0
    armoury: Annotated[int | None, Field(t("gurps.armoury", "Armoury"), 0, 1000, folded=True)] = None
    traits: tuple[Trait, ...] = ()
    weapons: Annotated[tuple[Weapon, ...], Field(longest=500)] = ()


def sheet_of(token: Token) -> Sheet:
    sheet: Sheet = token.sheets.get("gurps") or Sheet()
    return sheet
