"""Names for hexes that can be said aloud, such as F12: letters for the column and a number for the row.

Left of column A and above row 1 they count outwards behind an arrow: "←B↑3" is said "left B, up 3".
They never count from the edge of what is on the map, which would tell how large it is.
"""

import re
from string import ascii_uppercase
from typing import NamedTuple

from tacmap.geometry.hexes import FARTHEST, Grid, Hex
from tacmap.schema.reader import plain

_COLUMNS = 26 * 27
"""A to Z, then AA to ZZ, and round again."""
_TYPED = re.compile(r"([A-Z]{1,2}) *(-?[0-9]{1,5})")
_TYPED_SHORT = re.compile(
    r"(?P<left>[←<西左-]|LEFT|WEST)? *(?P<column>[A-Z]{1,4})(?P<up> *[↑^北上-]| +UP| +NORTH)? *(?P<row>[1-9][0-9]{0,5})"
)


def column_and_row(grid: Grid, at: Hex) -> tuple[int, int]:
    q, r = at
    return (q + r // 2, r) if grid.pointy else (q, r + q // 2)


def hex_in(grid: Grid, column: int, row: int) -> Hex:
    return (column - row // 2, row) if grid.pointy else (column, row - column // 2)


def letters(number: int) -> str:
    """0 is A and 26 is AA."""
    high, low = divmod(number % _COLUMNS, 26)
    return (ascii_uppercase[high - 1] if high else "") + ascii_uppercase[low]


def _spelt(number: int) -> str:
    """As `letters`, but going on from ZZ to AAA."""
    high, low = divmod(number, 26)
    return (_spelt(high - 1) if high else "") + ascii_uppercase[low]


def _number_of(spelt: str) -> int:
    return sum((ascii_uppercase.index(each) + 1) * int(26**n) for n, each in enumerate(reversed(spelt))) - 1


class HexNames(NamedTuple):
    """The coordinates of one map."""

    grid: Grid
    first: tuple[int, int] | None = None
    """The column and row of A1. With None, A0 is the origin, and rows north of it are negative."""

    def column(self, column: int) -> str:
        if not self.first:
            return letters(column)
        number = column - self.first[0]
        return _spelt(number) if number >= 0 else f"←{_spelt(-number - 1)}"

    def row(self, row: int) -> str:
        if not self.first:
            return str(row)
        number = row - self.first[1]
        return str(number + 1) if number >= 0 else f"↑{-number}"

    def of(self, at: Hex) -> str:
        column, row = column_and_row(self.grid, at)
        return f"{self.column(column)}{self.row(row)}"

    def hex_called(self, typed: str, near: Hex) -> Hex | None:
        """Parses a coordinate such as F12, or returns None. Of names that repeat, it takes the one nearest `near`."""
        text, x = plain(typed).upper(), column_and_row(self.grid, near)[0]
        place = _counted_from(self.first, text, x) if self.first else _counted_from_the_origin(text, x)
        at = place and hex_in(self.grid, *place)
        return at if at and max(map(abs, at)) <= FARTHEST else None


def _counted_from(first: tuple[int, int], text: str, near_column: int) -> tuple[int, int] | None:
    """Reads a column and row. Three letters or more, as in "Orc 2", are a column only if that one is near."""
    if not (match := _TYPED_SHORT.fullmatch(text)):
        return None
    across, down = _number_of(match["column"]), int(match["row"])
    column = first[0] + (-across - 1 if match["left"] else across)
    if across >= _COLUMNS and abs(column - near_column) > _COLUMNS // 2:
        return None
    return column, first[1] + (-down if match["up"] else down - 1)


def _counted_from_the_origin(text: str, near_column: int) -> tuple[int, int] | None:
    if not (match := _TYPED.fullmatch(text)):
        return None
    least = near_column - _COLUMNS // 2
    return least + (_number_of(match[1]) - least) % _COLUMNS, int(match[2])
