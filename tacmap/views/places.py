"""The names by which the GM and the players call the hexes of a map."""

from tacmap.geometry.coordinates import HexNames, column_and_row
from tacmap.scene import Map

_ORIGIN_OF_A_BARE_MAP = (12, 11)
"""How many columns and rows the origin is from A1 on a new map. Columns A to Z then span its first view."""


def hex_names(place: Map) -> HexNames:
    """Returns a map's coordinates. No figure or cover moves them.

    Short ones start at the picture's top left or, with no picture, at the hex that the map names.
    """
    if not place.short_coordinates:
        return HexNames(place.grid)
    if place.picture:
        column, row = column_and_row(place.grid, place.grid.hex_at(place.picture.origin))
        return HexNames(place.grid, (column, row - 1))  # Every other column starts half a hex higher.
    if place.dressing.first_hex:
        return HexNames(place.grid, column_and_row(place.grid, place.dressing.first_hex))
    return HexNames(place.grid, (-_ORIGIN_OF_A_BARE_MAP[0], -_ORIGIN_OF_A_BARE_MAP[1]))
