"""The elevation brush."""

from collections.abc import Iterable
from typing import Literal

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Hex, disc

Stroke = Literal["raise", "lower", "set", "smooth"]
HIGHEST_YD = 10_000


def sculpted(ground: Heights, hexes: Iterable[Hex], stroke: Stroke, amount_yd: float) -> Heights:
    """Each hex changes once, however often a stroke passes over it."""

    def height(at: Hex) -> float:
        if stroke == "smooth":
            return round(sum(ground.at(near) for near in disc(at, 1)) / 7 * 4) / 4
        if stroke == "set":
            return amount_yd
        return round(ground.at(at) + (amount_yd if stroke == "raise" else -amount_yd), 3)

    return ground.changed({at: max(-HIGHEST_YD, min(HIGHEST_YD, height(at))) for at in hexes})
