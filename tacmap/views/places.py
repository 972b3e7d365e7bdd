"""The names by which the GM and the players call the hexes of a map."""

from tacmap.geometry.coordinates import HexNames, column_and_row
from tacmap.scene import Map

_ORIGIN_OF_A_BARE_MAP = (20, 29)
"""How many columns and rows the origin is from A1 where there is no picture, since figures go all round it."""


def hex_names(place: Map) -> HexNames:
    """Returns a map's coordinates. Short ones start at the picture's top left, and no figure or cover moves them."""
    if not place.short_coordinates:
        return HexNames(place.grid)
    if place.picture:
        column, row = column_and_row(place.grid, place.grid.hex_at(place.picture.origin))
        return HexNames(place.grid, (column, row - 1))  # Every other column starts half a hex higher.
    return HexNames(place.grid, (-_ORIGIN_OF_A_BARE_MAP[0], -_ORIGIN_OF_A_BARE_MAP[1]))
