"""The choices that go with an attack: a step's own fields, and the panel's controls."""

from typing import Annotated, Literal

from tacmap.rules.api.action import Action
from tacmap.rules.engine.resolution import Refused
from tacmap.scene import HexField
from tacmap.schema import Field, Record
from tacmap.text import Text, t

Defence = Literal["none", "dodge", "dodge_and_drop", "block", "parry"]
RANDOM = "random"
NOBODY = "-"
OPTIONAL_RULES: dict[str, Text] = {
    "shield_damage": t("gurps.optional.shield_damage", "Shields take damage, and help against bullets"),
    "blast_torso_dr": t("gurps.optional.blast_torso_dr", "Torso DR alone protects against blasts"),
    "bleeding": t("gurps.optional.bleeding", "Bleeding"),
    "no_knockback": t("gurps.optional.no_knockback", "No knockback"),
}


class AttackOptions(Record, frozen=True):
    """The choices of a ranged attack, and of the Aim or Wait that prepares one."""

    shots: Annotated[int | tuple[int, ...] | None, Field(low=0, high=100_000, longest=200)] = None
    """The shots to fire: one number, or one for each target or zone."""
    location: Annotated[str, Field(longest=200)] = "torso"
    through_cover: bool = False
    maneuver: Literal["attack", "determined", "move_and_attack", "pop_up"] | None = None
    defense: Defence | None = None
    """What defenders do unless they are asked."""
    braced: bool = False
    off_hand: bool = False
    chinks: bool = False
    laser: bool = True
    close: bool | None = None
    """The GM's word on whether pellets are still bunched."""
    points: Annotated[int, Field(low=1, high=1000)] = 1
    fp: Annotated[int | None, Field(low=0, high=1000)] = None
    """The FP paid for each shot, if the GM sets it in place of the weapon's cost."""
    speed: Annotated[int | None, Field(low=0)] = None
    """The target's speed in yards a second, if the GM sets it."""
    behind: Annotated[str, Field(longest=200)] = ""
    """The name of whoever a shot that passes through is to hit, or `-` for nobody."""
    reverse: bool = False
    """A spray runs from its last target to its first."""
    airburst: bool = False
    lands: HexField | None = None
    """The GM's landing point, in place of scatter."""
    keep_hold: bool = False
    """A small net is swung like a lariat."""
    check_target: bool = False

    @property
    def counts(self) -> tuple[int, ...]:
        """`shots` as a tuple, empty if it is not set."""
        return () if self.shots is None else (self.shots,) if isinstance(self.shots, int) else self.shots

    def counts_for(self, parts: int) -> tuple[int, ...]:
        """The shots for each of `parts` targets or zones, or empty if not set. Raises Refused if they do not fit."""
        counts = (self.shots,) * parts if isinstance(self.shots, int) else self.counts
        if counts and (len(counts) != parts or min(counts) < 1):
            raise Refused(
                t("gurps.shots_each", "Give each of the {parts} targets or zones at least one shot.", parts=parts)
            )
        return counts


_NO_OPTIONS = AttackOptions()


def options_of(action: Action) -> AttackOptions:
    options: AttackOptions = action.options or _NO_OPTIONS
    return options


class HoldOptions(Record, frozen=True):
    hand: Literal["right", "left"] = "right"
    shield: bool = False
    """Whether the left hand takes the shield."""
