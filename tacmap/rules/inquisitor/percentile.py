"""The game's arithmetic and its two kinds of D100 roll."""

from tacmap.rules.dice import D100, Dice
from tacmap.rules.table import Table
from tacmap.scene import Token
from tacmap.text import Text, t

D3 = Dice(1, 3)
D10 = Dice(1, 10)
ALWAYS_HITS = 5
LAST_HIT = 95


def half_up(value: int, divisor: int) -> int:
    """To the nearest whole number, halves up."""
    return (2 * value + divisor) // (2 * divisor)


def tens_begun(value: int) -> int:
    """One for every ten or part of ten."""
    return -(-value // 10)


def tens_over_fifty(value: int) -> int:
    return max(0, value - 50) // 10


def highest_hit(need: int) -> int:
    """The highest roll that hits, which is also the chance in a hundred."""
    return min(max(need, ALWAYS_HITS), LAST_HIT)


def passes(table: Table, purpose: str, label: Text, token: Token, need: int) -> bool:
    """A test of a characteristic or of a flat chance. Only rolls to hit have automatic results."""
    roll = table.roll(purpose, D100, label, by=token, on=token, need=need, chance=min(max(need, 0), 100) / 100)
    table.say(t("inq.test", "{who}, {test}: {roll} against {need}%.", who=token.ref, test=label, roll=roll, need=need))
    return roll <= need
