"""Names for hexes that can be said aloud, such as F12: letters for the column and a number for the row.

They count from the map's origin, never from its edge, which would tell how large it is.
"""

import re
from string import ascii_uppercase

from tacmap.geometry.hexes import FARTHEST, Grid, Hex
from tacmap.schema.reader import plain

_COLUMNS = 26 * 27
"""A to Z, then AA to ZZ, and round again."""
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


def coordinate(grid: Grid, at: Hex) -> str:
    column, row = column_and_row(grid, at)
    return f"{letters(column)}{row}"


def hex_called(grid: Grid, typed: str, near: Hex) -> Hex | None:
    """Parses a coordinate such as F12, or returns None. Letters repeat, so it takes the column nearest `near`."""
    if not (match := _TYPED.fullmatch(plain(typed).upper())):
        return None
    middle = column_and_row(grid, near)[0]
    column = next(n for n in range(middle - _COLUMNS // 2, middle + _COLUMNS // 2) if letters(n) == match[1])
    at = hex_in(grid, column, int(match[2]))
    return at if max(map(abs, at)) <= FARTHEST else None
