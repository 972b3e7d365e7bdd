"""Edits to the ground: the elevation brush, and a change of grid."""

from collections.abc import Iterable
from typing import Literal

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Grid, Hex, disc
from tacmap.scene.scene import Scene
from tacmap.schema import replace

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


def regridded(scene: Scene, grid: Grid) -> Scene:
    """Tokens and ground keep their places on the picture, as nearly as the new hexes allow."""
    old = scene.grid
    tokens = tuple(replace(token, hex=grid.hex_at(old.centre(token.hex))) for token in scene.tokens)
    near = {at for was, _ in scene.ground.items() for at in disc(grid.hex_at(old.centre(was)), 1)}
    ground = Heights({at: scene.ground.at(old.hex_at(grid.centre(at))) for at in near})
    return replace(scene, grid=grid, tokens=tokens, ground=ground)
