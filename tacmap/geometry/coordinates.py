"""Names for hexes that can be said aloud, such as F12: letters for the column and a number for the row.

They never count from the edge of what is on the map, which would tell how large it is.
"""

import re
from string import ascii_uppercase
from typing import NamedTuple

from tacmap.geometry.hexes import FARTHEST, Grid, Hex
from tacmap.schema.reader import plain

_COLUMNS = 26 * 27
"""A to Z, then AA to ZZ, and round again."""
_SHORT_COLUMNS, _SHORT_ROWS = 26 * 8, 200
"""Short names run from A1 to GZ200, and round again."""
_TYPED = re.compile(r"([A-Z]{1,2}) *(-?[0-9]{1,5})")


def column_and_row(grid: Grid, at: Hex) -> tuple[int, int]:
    q, r = at
    return (q + r // 2, r) if grid.pointy else (q, r + q // 2)


def hex_in(grid: Grid, column: int, row: int) -> Hex:
    return (column - row // 2, row) if grid.pointy else (column, row - column // 2)


def letters(number: int) -> str:
    """0 is A and 26 is AA."""
    high, low = divmod(number % _COLUMNS, 26)
    return (ascii_uppercase[high - 1] if high else "") + ascii_uppercase[low]


class HexNames(NamedTuple):
    """The coordinates of one map."""

    grid: Grid
    first: tuple[int, int] | None = None
    """The column and row of A1. With None, A0 is the origin, and rows north of it are negative."""

    def column(self, column: int) -> str:
        return letters((column - self.first[0]) % _SHORT_COLUMNS if self.first else column)

    def row(self, row: int) -> int:
        return (row - self.first[1]) % _SHORT_ROWS + 1 if self.first else row

    def of(self, at: Hex) -> str:
        column, row = column_and_row(self.grid, at)
        return f"{self.column(column)}{self.row(row)}"

    def hex_called(self, typed: str, near: Hex) -> Hex | None:
        """Parses a coordinate such as F12, or returns None. Names repeat, so it takes the hex nearest `near`."""
        if not (match := _TYPED.fullmatch(plain(typed).upper())):
            return None
        x, y = column_and_row(self.grid, near)
        columns = _round_about(x, _SHORT_COLUMNS if self.first else _COLUMNS)
        rows = _round_about(y, _SHORT_ROWS) if self.first else (int(match[2]),)
        column = next((n for n in columns if self.column(n) == match[1]), None)
        row = next((n for n in rows if self.row(n) == int(match[2])), None)
        if column is None or row is None:
            return None
        at = hex_in(self.grid, column, row)
        return at if max(map(abs, at)) <= FARTHEST else None


def _round_about(middle: int, count: int) -> range:
    return range(middle - count // 2, middle + count // 2)
