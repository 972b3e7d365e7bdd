"""A weapon's profile, kept as it is printed, and what has become of the weapon in the fight."""

import builtins
import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from tacmap.rules.common.weapons import WeaponMode
from tacmap.rules.engine.dice import parse_dice
from tacmap.rules.inquisitor.tables import RANGE_CHART
from tacmap.schema import Field, InputError, plain, read
from tacmap.text import Text, t

Mode = Literal["single", "semi", "full", "flame"]
MODES: dict[str, Text] = {
    "single": t("inq.mode.single", "Single shot"),
    "semi": t("inq.mode.semi", "Semi-auto"),
    "full": t("inq.mode.full", "Full auto"),
    "flame": t("inq.mode.flame", "Flame"),
}
TYPES: dict[str, Text] = {
    "pistol": t("inq.type.pistol", "Pistol"),
    "basic": t("inq.type.basic", "Basic"),
    "heavy": t("inq.type.heavy", "Heavy"),
    "thrown": t("inq.type.thrown", "Thrown"),
    "grenade": t("inq.type.grenade", "Grenade"),
}
KINDS: dict[str, Text] = {
    "solid": t("inq.kind.solid", "Solid"),
    "laser": t("inq.kind.laser", "Laser"),
    "plasma": t("inq.kind.plasma", "Plasma"),
    "heat": t("inq.kind.heat", "Heat"),
}
MOST_SHOTS = 100
MOST_CARRIED = 1_000_000
_Accuracy = Annotated[int, Field(low=-999, high=999)]
_MODE = re.compile(
    r"(single|semi|full|flame)(?:[ -]?auto(?:matic)?)?\s*(?:\(?\s*(\d{1,4})\s*(?:[/-]\s*(\d{1,4})\s*)?\)?)?"
)


@lru_cache(maxsize=256)
def parse_modes(typed: str) -> dict[str, range]:
    """Parses `single, semi(2/4), full(10)` into the shots that one action may fire in each mode."""
    text = plain(typed).lower()
    modes = {name: _shots(name, first, last) for name, first, last in _MODE.findall(text)}
    if not modes or not all(modes.values()) or _MODE.sub("", text).strip(" ,;/"):
        cause = t(
            "inq.bad_mode",
            "“{typed}” is not a list of modes such as single, semi(4), full(10), with at most {most} shots each",
            typed=typed[:60],
            most=MOST_SHOTS,
        )
        raise InputError(cause)
    return modes


def _shots(mode: str, first: str, last: str) -> range:
    if mode in ("single", "flame"):
        return range(0) if first else range(1, 2)
    most = int(last or first or 0)
    least = int(first) if last else 1 if mode == "semi" else most
    return range(least, most + 1) if 1 <= least <= most <= MOST_SHOTS else range(0)


@lru_cache(maxsize=256)
def parse_range(typed: str) -> str | int:
    """Parses a range into a letter of the range chart, or a greatest range in yards."""
    text = plain(typed).upper()
    if text in RANGE_CHART:
        return text
    if match := re.fullmatch(r"\(?\s*(\d{1,5})\s*(?:YDS?)?\s*\)?", text):
        return int(match[1])
    raise InputError(t("inq.bad_range", "“{typed}” is not a letter from A to J or a range in yards", typed=typed[:60]))


@lru_cache(maxsize=256)
def parse_accuracy(typed: str) -> int:
    """Parses an accuracy modifier. A dash is 0, as weapon tables print it."""
    return 0 if plain(typed) == "-" else int(read(typed, _Accuracy))


class Reload(NamedTuple):
    """How a weapon reloads: in `number` actions, `number` rounds an action, in `number` turns, or never."""

    way: Literal["actions", "rounds", "turns", "never"]
    number: int = 0


@lru_cache(maxsize=256)
def parse_reload(typed: str) -> Reload:
    text = plain(typed).lower().replace(" ", "")
    if text in ("x", "-"):
        return Reload("never")
    if match := re.fullmatch(r"\(([1-9]\d{0,2})\)", text):
        return Reload("rounds", int(match[1]))
    if match := re.fullmatch(r"([1-9]\d{0,2})(turns?)?", text):
        return Reload("turns" if match[2] else "actions", int(match[1]))
    raise InputError(t("inq.bad_reload", "“{typed}” is not a reload such as 2, (3), 3 turns or X", typed=typed[:60]))


class Weapon(WeaponMode, frozen=True):
    name: Annotated[str, Field(t("inq.weapon.name", "Name"), longest=300)] = "Weapon"
    type: Annotated[str, Field(t("inq.weapon.type", "Type"), words=TYPES)] = "pistol"
    range: Annotated[str, Field(t("inq.weapon.range", "Range"), check=parse_range)] = "E"
    mode: Annotated[str, Field(t("inq.weapon.mode", "Mode"), check=parse_modes)] = "single"
    acc: Annotated[str, Field(t("inq.weapon.acc", "Accuracy"), check=parse_accuracy)] = "0"
    damage: Annotated[str, Field(t("inq.weapon.damage", "Damage"), check=parse_dice)] = "2D6"
    shots: Annotated[int | None, Field(t("inq.weapon.shots", "Shots"), 0, MOST_CARRIED)] = None
    """How many shots it holds or, for a thrown weapon, how many are carried."""
    loaded: Annotated[int | None, Field(t("inq.weapon.loaded", "Loaded"), 0, MOST_CARRIED, wear=True)] = None
    weight: Annotated[int, Field(t("inq.weapon.weight", "Weight"), 0, 9999)] = 0
    reload: Annotated[str, Field(t("inq.weapon.reload", "Reload"), check=parse_reload, folded=True)] = "2"
    area: Annotated[float, Field(t("inq.weapon.area", "Area"), 0, 50, folded=True, length=True)] = 0.0
    blast: Annotated[int, Field(t("inq.weapon.blast", "Blast"), 0, 50, folded=True)] = 0
    kind: Annotated[str | None, Field(t("inq.weapon.kind", "Kind of damage"), words=KINDS, folded=True)] = None
    jams: Annotated[bool, Field(t("inq.weapon.jams", "Can jam"), folded=True)] = False
    infrascope: Annotated[bool, Field(t("inq.weapon.infrascope", "Infrascope"), folded=True)] = False
    ready: Annotated[bool, Field(t("inq.weapon.ready", "Drawn or primed"), folded=True, wear=True)] = True
    jammed: Annotated[int, Field(t("inq.weapon.jammed", "Actions to unjam"), 0, 99, folded=True, wear=True)] = 0
    dropped: Annotated[bool, Field(t("inq.weapon.dropped", "Dropped"), folded=True, wear=True)] = False
    destroyed: Annotated[bool, Field(t("inq.weapon.destroyed", "Destroyed"), folded=True, wear=True)] = False
    reloading: Annotated[int, Field(wear=True)] = 0
    """The actions or turns that have gone into the present reload."""
    last_mode: Mode | None = None
    last_shots: int | None = None

    @property
    def modes(self) -> dict[str, builtins.range]:
        return parse_modes(self.mode)

    @property
    def rounds(self) -> int | None:
        """What is left to fire. None if it is not counted."""
        return self.shots if self.loaded is None else self.loaded

    @property
    def thrown(self) -> bool:
        return self.type in ("thrown", "grenade")

    @property
    def explodes(self) -> bool:
        return self.blast > 0 or self.area > 0 or self.type == "grenade"

    @property
    def two_handed(self) -> bool:
        return self.type in ("basic", "heavy")

    @property
    def needs_drawing(self) -> bool:
        """Whether it takes an action to draw or prime first. A knife is drawn in the action that throws it."""
        return not self.ready and self.type != "thrown"

    @property
    def energy(self) -> str:
        """The kind of damage. If none is set, the mode or the name tells."""
        return self.kind or (
            "heat" if "flame" in self.modes else "plasma" if "plasma" in self.name.lower() else "solid"
        )

    @property
    def risky(self) -> bool:
        """Whether using it is a risky action: it is a grenade, a plasma weapon or one that can jam."""
        return self.type == "grenade" or self.energy == "plasma" or self.jams
