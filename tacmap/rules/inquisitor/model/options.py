"""The choices that go with an action, and the table's optional rules."""

from typing import Annotated, Literal

from tacmap.rules.api.action import Action
from tacmap.rules.inquisitor.model.weapon import Mode
from tacmap.rules.inquisitor.tables import LOCATIONS, PaceName
from tacmap.scene import HexField
from tacmap.schema import Field, Record
from tacmap.text import Text, t

MOST_DECLARED = 6
ANYWHERE = "random"
PLACES: dict[str, Text] = {ANYWHERE: t("inq.location.random", "As rolled"), **LOCATIONS}

OPTIONAL_RULES: dict[str, Text] = {
    "target_movement": t("inq.optional.target_movement", "Moving targets are harder to hit"),
    "recovery": t("inq.optional.recovery", "Recover from injury at the end of each turn"),
    "knockback": t("inq.optional.knockback", "Heavy hits knock figures back"),
    "nearer_limb": t("inq.optional.nearer_limb", "A limb hit strikes the nearer limb"),
    "smooth_flame": t("inq.optional.smooth_flame", "Flames hit D3+1 times at 11-15 yd"),
    "hex_scatter": t("inq.optional.hex_scatter", "Scatter follows a hex side (D6)"),
    "darkness": t("inq.optional.darkness", "Each step of darkness is -5 to hit"),
    "dodge_reach": t("inq.optional.dodge_reach", "Reach also counts for a dodge"),
}


class Moving(Record, frozen=True):
    """The destination and pace of a move made in the same action as a shot."""

    to: HexField
    pace: PaceName = "walk"


class LocationOptions(Record, frozen=True):
    location: Annotated[str, Field(words=PLACES)] = ANYWHERE
    """Where damage, healing, treatment or beating out a fire applies."""


class AttackOptions(Record, frozen=True):
    mode: Mode | None = None
    shots: Annotated[int | None, Field(low=1, high=9999)] = None
    keep_shots: bool = False
    """Whether `shots` is the panel's count for semi-auto, which is kept while another mode is chosen."""
    moving: Moving | None = None
    """A move that is made in the same action as the shot."""
    combined: bool = False
    """The shot is part of the move that has just been made."""
    indirect: bool = False
    rested: bool = False
    off_hand: bool = False
    two_weapons: bool = False
    one_handed: bool = False
    draw: bool = False
    """First spend an action to draw the weapon or prime the grenade."""
    location: Annotated[str, Field(words=PLACES)] = ANYWHERE
    """Where a placed shot goes if it can."""


DefenceName = Literal["parry", "dodge", "none", "best"]


class StrikeOptions(Record, frozen=True):
    defense: DefenceName = "parry"
    """The defence that the target makes unless told otherwise."""
    location: Annotated[str, Field(words=PLACES)] = ANYWHERE
    """Where the blow goes if raising the location roll gets it there."""
    off_hand: bool = False
    two_weapons: bool = False
    one_handed: bool = False


def options_of(action: Action) -> AttackOptions:
    return action.options if isinstance(action.options, AttackOptions) else AttackOptions()
