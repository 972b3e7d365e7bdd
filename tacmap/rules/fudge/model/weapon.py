"""A Fudge weapon: its range bands, its rate of fire, and the state that firing leaves it in."""

import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from tacmap.rules.common.weapons import WeaponMode
from tacmap.rules.fudge.model.ladder import TRAITS, Trait, rung, spell_traits
from tacmap.schema import Field, InputError, Record, plain
from tacmap.text import Text, t

Mode = Literal["single", "burst", "continuous"]
MODES: dict[str, Text] = {
    "single": t("fudge.mode.single", "Single shots"),
    "burst": t("fudge.mode.burst", "Bursts"),
    "continuous": t("fudge.mode.continuous", "Continuous"),
}
KINDS: dict[str, Text] = {
    "handgun": t("fudge.kind.handgun", "a handgun"),
    "rifle": t("fudge.kind.rifle", "a rifle"),
    "shotgun": t("fudge.kind.shotgun", "a shotgun"),
    "automatic": t("fudge.kind.automatic", "an automatic weapon"),
    "bow": t("fudge.kind.bow", "a bow"),
    "crossbow": t("fudge.kind.crossbow", "a crossbow"),
    "knife": t("fudge.kind.knife", "a knife"),
    "sword": t("fudge.kind.sword", "a sword"),
    "axe": t("fudge.kind.axe", "an axe"),
    "club": t("fudge.kind.club", "a club"),
    "spear": t("fudge.kind.spear", "a spear"),
    "polearm": t("fudge.kind.polearm", "a pole weapon"),
    "unarmed": t("fudge.kind.unarmed", "bare hands"),
    "other": t("fudge.kind.other", "a weapon"),
}
Kind = Annotated[str | None, Field(t("fudge.weapon.kind", "Players see"), words=KINDS, folded=True)]
"""What an onlooker would call a weapon. The players' log says this of a foe's, and never its name."""
BURST_ROUNDS = 3
MOST_FIRINGS = 20
SLOWEST_RATE = 100


class RangeBand(NamedTuple):
    label: Text
    difficulty: int
    aim_rounds: int

    @property
    def reason(self) -> Text:
        return t("fudge.range", "{band} range ({rung})", band=self.label, rung=rung(self.difficulty))


BANDS = (
    RangeBand(t("fudge.band.close", "Close"), -2, 1),
    RangeBand(t("fudge.band.short", "Short"), -1, 1),
    RangeBand(t("fudge.band.medium", "Medium"), 0, 2),
    RangeBand(t("fudge.band.long", "Long"), 1, 3),
    RangeBand(t("fudge.band.extreme", "Extreme"), 2, 4),
)


class Rate(NamedTuple):
    """A rate of fire: `firings` in `rounds` combat rounds.

    A firing is a shot, a burst or a second of continuous fire.
    """

    firings: int
    rounds: int


@lru_cache(maxsize=128)
def rate_of(typed: str) -> Rate:
    """Parses a rate of fire such as `3` or `1/6`. Raises InputError."""
    if match := re.fullmatch(r"(\d{1,3})(?:\s*[/⁄]\s*(\d{1,3}))?\**", plain(typed)):
        rate = Rate(int(match[1]), int(match[2] or 1))
        if 1 <= rate.firings <= MOST_FIRINGS and 1 <= rate.rounds <= SLOWEST_RATE and 1 in rate:
            return rate
    raise InputError(
        t(
            "fudge.not_rate",
            "“{typed}” is not a rate of fire from 1/{slowest} to {most}, such as 3 or 1/2",
            typed=typed[:60],
            slowest=SLOWEST_RATE,
            most=MOST_FIRINGS,
        )
    )


def _rising(bands: tuple[int, ...]) -> None:
    if list(bands) != sorted(bands):
        raise InputError(t("fudge.bands_fall", "each range band must reach at least as far as the one before"))


Count = Annotated[int, Field(low=0)]


class Use(Record, frozen=True):
    """How a weapon has lately been fired."""

    fired: Count = 0
    """Firings in its owner's present round."""
    fired_last_round: bool = False
    climb: Count = 0
    """The recoil penalty that continuous fire has reached."""
    readies: Count = 0
    """Rounds of reloading before a slow weapon fires again."""
    mode: Mode | None = None
    firings: Annotated[int, Field(low=1, high=MOST_FIRINGS)] = 1
    """The number of firings last chosen. The next drag starts from this and `mode`."""


class Weapon(WeaponMode, frozen=True):
    name: Annotated[str, Field(t("fudge.weapon.name", "Name"), longest=200)] = "Weapon"
    skill: Annotated[Trait, Field(t("fudge.weapon.skill", "Skill"), words=TRAITS)] = "Fair"
    odf: Annotated[int, Field(t("fudge.weapon.odf", "Damage factor"), -99, 99)] = 3
    bands: Annotated[
        tuple[int, int, int, int, int],
        Field(t("fudge.weapon.bands", "Range bands"), 0, 100_000, check=_rising, length=True),
    ] = (3, 10, 25, 50, 100)
    rof: Annotated[str, Field(t("fudge.weapon.rof", "Rate of fire"), check=rate_of)] = "1"
    mode: Annotated[Mode, Field(t("fudge.weapon.mode", "Fires"), words=MODES)] = "single"
    shots: Annotated[int | None, Field(t("fudge.weapon.shots", "Holds"), 1, 100_000)] = None
    loaded: Annotated[int | None, Field(t("fudge.weapon.loaded", "Loaded"), 0, 100_000, wear=True)] = None
    recoil: Annotated[Trait | None, Field(t("fudge.weapon.recoil", "Recoil"), words=TRAITS)] = None
    cyclic: Annotated[int, Field(t("fudge.weapon.cyclic", "Rounds a second"), 1, 200, folded=True)] = 10
    selective: Annotated[bool, Field(t("fudge.weapon.selective", "Fire selector"), folded=True)] = False
    thrown: Annotated[bool, Field(t("fudge.weapon.thrown", "Thrown"), folded=True)] = False
    muscle: Annotated[bool, Field(t("fudge.weapon.muscle", "Adds Strength"), folded=True)] = False
    two_handed: Annotated[bool, Field(t("fudge.weapon.two_handed", "Two-handed"), folded=True)] = False
    off_hand: Annotated[bool, Field(t("fudge.off_hand", "Unfavoured hand"), folded=True)] = False
    scope: Annotated[bool, Field(t("fudge.scope", "Scope"), folded=True)] = False
    laser: Annotated[bool, Field(t("fudge.laser", "Laser sight"), folded=True)] = False
    rest: Annotated[bool, Field(t("fudge.rest", "Bipod, mount or rest"), folded=True)] = False
    ready: Annotated[bool, Field(t("fudge.weapon.ready", "Drawn"), folded=True, wear=True)] = True
    use: Annotated[Use, Field(wear=True)] = Use()
    kind: Kind = None

    def __post_init__(self) -> None:
        spell_traits(self, "skill", "recoil")

    @property
    def looks_like(self) -> Text:
        """What an onlooker would call it."""
        return KINDS[self.kind or ("other" if self.mode == "single" else "automatic")]

    @property
    def rate(self) -> Rate:
        return rate_of(self.rof)

    @property
    def firings_left(self) -> int:
        return max(0, self.rate.firings - self.use.fired)

    @property
    def ammo(self) -> int | None:
        """The rounds left in the weapon, or None if it does not count ammunition."""
        return self.shots if self.loaded is None else self.loaded

    @property
    def modes(self) -> tuple[Mode, ...]:
        if self.mode == "continuous":
            return ("continuous", "burst", "single") if self.selective else ("continuous",)
        return ("burst", "single") if self.mode == "burst" else ("single",)

    def rounds_a_firing(self, mode: Mode) -> int:
        """Returns the ammunition that one shot, burst or second of fire uses."""
        return {"single": 1, "burst": BURST_ROUNDS, "continuous": self.cyclic}[mode]

    def band_at(self, range_yd: int) -> RangeBand | None:
        """Returns the range band for a distance, or None beyond Extreme."""
        return next((band for band, limit in zip(BANDS, self.bands, strict=True) if range_yd <= limit), None)
