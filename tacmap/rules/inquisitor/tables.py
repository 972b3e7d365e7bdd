"""The charts of range, flame hits, hit location and pace, and the game's rounding."""

from typing import Literal, NamedTuple

from tacmap.rules.engine.dice import Dice
from tacmap.text import Text, t

BAND_YD = 5
RANGE_CHART: dict[str, tuple[int, ...]] = {
    "A": (0, -10, -20, -30, -40, -50, -60, -70, -80, -90, -100, -110, -120, -130, -140),
    "B": (0, -5, -10, -15, -20, -25, -30, -35, -40, -45, -50, -55, -60, -65, -70),
    "C": (0, -10, -10, -10, -20, -20, -20, -30, -30, -30, -40, -40, -40, -50, -50),
    "D": (0, -5, -5, -10, -10, -15, -15, -20, -20, -25, -25, -30, -30, -35, -35),
    "E": (0, 0, -5, -15, -30, -45, -60, -75, -90, -105, -120, -135, -150, -165, -180),
    "F": (0, 0, 0, 0, -15, -15, -30, -30, -45, -45, -60, -75, -90, -105, -120),
    "G": (0, -10, -10, -10, -10, -10, -20, -20, -20, -20, -20, -30, -30, -30, -30),
    "H": (-5, -5, 0, 0, 5, 5, 10, 10, 5, 5, 0, 0, -5, -5, -10),
    "I": (-50, -40, -30, -20, -20, -10, -10, -10, 0, 0, -10, -20, -30, -30, -30),
    "J": (0, 0, -10, -10, -20, -20, -30, -40, -50, -60, -70, -90, -110, -140, -170),
}
D3 = Dice(1, 3)
D10 = Dice(1, 10)


def _band(range_yd: int, bands: int) -> int:
    return min(max(range_yd - 1, 0) // BAND_YD, bands - 1)


def range_modifier(code: str, range_yd: int) -> int:
    return RANGE_CHART[code][_band(range_yd, len(RANGE_CHART[code]))]


def flame_hits(range_yd: int, smooth: bool = False) -> Dice:
    """Returns the dice for the number of flame hits at a range.

    As printed, 11-15 yd averages more hits than 6-10 yd. `smooth` takes one off that row.
    """
    chart = (Dice(1, 6, 2), Dice(1, 6), Dice(1, 3, 1 if smooth else 2), Dice(1, 3), Dice(0, adds=1))
    return chart[_band(range_yd, len(chart))]


LOCATIONS: dict[str, Text] = {
    "head": t("inq.location.head", "Head"),
    "chest": t("inq.location.chest", "Chest"),
    "abdomen": t("inq.location.abdomen", "Abdomen"),
    "groin": t("inq.location.groin", "Groin"),
    "right_arm": t("inq.location.right_arm", "Right arm"),
    "left_arm": t("inq.location.left_arm", "Left arm"),
    "right_leg": t("inq.location.right_leg", "Right leg"),
    "left_leg": t("inq.location.left_leg", "Left leg"),
}
_HIGHEST_ROLLS = {
    "left_leg": 15, "right_leg": 30, "groin": 35, "left_arm": 50, "right_arm": 65, "abdomen": 80, "chest": 95,
    "head": 100,
}  # fmt: skip
LOCATION_BY_ROLL = {roll: next(key for key, top in _HIGHEST_ROLLS.items() if roll <= top) for roll in range(1, 101)}
PLACED_SHIFT = 20


def kind_of(location: str) -> str:
    """`arm` for either arm, `leg` for either leg, and otherwise the location itself."""
    return location.rpartition("_")[2]


def within_shift(roll: int) -> tuple[str, ...]:
    """Returns the locations that a placed shot can be moved to from this location roll."""
    rolls = range(max(1, roll - PLACED_SHIFT), min(100, roll + PLACED_SHIFT) + 1)
    return tuple(dict.fromkeys(LOCATION_BY_ROLL[each] for each in rolls))


PaceName = Literal["sneak", "crawl", "walk", "evade", "run", "sprint"]


class Pace(NamedTuple):
    label: Text
    yards: int
    """The yards covered in one action."""
    steady: bool
    """Whether firing at this pace costs a penalty for each yard. At any other pace the chance is divided."""


PACES: dict[PaceName, Pace] = {
    "sneak": Pace(t("inq.pace.sneak", "Sneak"), 2, True),
    "crawl": Pace(t("inq.pace.crawl", "Crawl"), 2, False),
    "walk": Pace(t("inq.pace.walk", "Walk"), 4, True),
    "evade": Pace(t("inq.pace.evade", "Evade"), 5, False),
    "run": Pace(t("inq.pace.run", "Run"), 6, True),
    "sprint": Pace(t("inq.pace.sprint", "Sprint"), 10, False),
}


def half_up(value: int, divisor: int) -> int:
    """Divides and rounds to the nearest whole number, halves up."""
    return (2 * value + divisor) // (2 * divisor)


def tens_begun(value: int) -> int:
    """Returns the value divided by ten, rounded up."""
    return -(-value // 10)


def tens_over_fifty(value: int) -> int:
    """Returns the bonus for a characteristic: 1 for each full ten above 50."""
    return max(0, value - 50) // 10


CHARACTERISTICS: dict[str, Text] = {
    "ws": t("inq.sheet.ws", "Weapon skill"),
    "bs": t("inq.sheet.bs", "Ballistic skill"),
    "s": t("inq.sheet.s", "Strength"),
    "t": t("inq.sheet.t", "Toughness"),
    "i": t("inq.sheet.i", "Initiative"),
    "wp": t("inq.sheet.wp", "Willpower"),
    "sg": t("inq.sheet.sg", "Sagacity"),
    "nv": t("inq.sheet.nv", "Nerve"),
    "ld": t("inq.sheet.ld", "Leadership"),
}
