"""One ranged mode of a GURPS weapon. Its statistics stay as the books print them."""

from typing import Annotated, Literal

from tacmap.schema import Field, Record
from tacmap.text import t

Kind = Literal[
    "firearm", "revolver", "beam", "bow", "crossbow", "thrown", "grenade", "molotov", "bolas", "net", "lariat",
    "harpoon", "innate",
]  # fmt: skip


class Weapon(Record, frozen=True):
    name: Annotated[str, Field(t("weapon.name", "Name"), longest=300)] = "Weapon"
    skill: Annotated[int, Field(t("weapon.skill", "Skill"), -99, 999)] = 10
    st_in_skill: bool = False
    """An imported skill already includes the penalty for too little ST."""
    damage: str = ""
    ask_damage: bool = False
    """The damage text cannot be read, so the GM is asked after a hit."""
    linked: str = ""
    """Further damage that comes with every hit."""
    follow_up: str = ""
    """Further damage, if the hit penetrates."""
    acc: str = "0"
    range: str = ""
    rof: str = "1"
    shots: str = ""
    st: str = ""
    bulk: str = ""
    rcl: str = "1"
    kind: Kind = "firearm"
    tl: int = 8
    quality: Literal["cheap", "good", "fine"] = "good"
    malf: int | None = None
    rated_st: int | None = None
    area: int | None = None
    cone: bool | float = False
    dissipates: bool = False
    resist: int | None = None
    fuse: int | None = None
    flaming: bool = False
    guidance: Literal["guided", "homing", "semi_active"] | None = None
    mount: Literal["bipod", "tripod"] | None = None
    scope: int = 0
    fixed_scope: bool = False
    laser: Literal["visible", "infrared"] | None = None
    quantity: int | None = None
    """How many are carried, of a thrown weapon."""
    loaded: int | None = None
    ready: bool = True
