"""A weapon's range bands, on the map and on the ruler."""

from tacmap.geometry.hexes import DIRECTIONS
from tacmap.rules.api.shapes import Outline, Tone
from tacmap.rules.fudge.model.ladder import rung
from tacmap.rules.fudge.model.weapon import BANDS, RangeBand, Weapon
from tacmap.scene import Scene, Token
from tacmap.text import Text, t

_FROM_THE_SOUTH = (*DIRECTIONS[3:], *DIRECTIONS[:3])
"""The hex directions, starting at the south, since an outline's label goes opposite its first point."""


def rings(scene: Scene, token: Token, weapon: Weapon, chosen: RangeBand | None = None) -> tuple[Outline, ...]:
    """Returns an outline round the token for each of the weapon's range bands, highlighting `chosen`.

    Range is a count of hexes, so each ring is a hexagon that runs between the last hex in and the first out.
    """
    x, y = scene.grid.centre(token.hex)
    corners = [scene.grid.centre(direction) for direction in _FROM_THE_SOUTH]
    outlines: dict[int, Outline] = {}
    for band, limit in zip(BANDS, weapon.bands, strict=True):
        reach = limit + token.radius + 0.5
        label = t(
            "fudge.ring", "{band} · {rung} · {yards} yd", band=band.label, rung=rung(band.difficulty), yards=limit
        )
        points = tuple((x + dx * reach, y + dy * reach) for dx, dy in corners)
        tone: Tone = "attack" if band == chosen else "info"
        outlines.setdefault(limit, Outline(points, dashed=band != chosen, tone=tone, label=label))
    return tuple(outlines.values())


def range_note(weapon: Weapon, range_yd: int) -> Text:
    band = weapon.band_at(range_yd)
    return band.reason if band else t("fudge.out_of_range", "Out of range")
