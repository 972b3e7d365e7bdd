"""How floors are named, and how a figure or a shape looks on the map of a floor that is not its own."""

from collections import Counter
from itertools import chain

import numpy as np

from tacmap.cache import EachByIdentity, by_identity
from tacmap.geometry.hexes import Floats, Grid, Hex, Point
from tacmap.rules.api.shapes import Hexes, Outline, Shape
from tacmap.rules.api.status import Badge
from tacmap.scene import GROUND, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t, verbatim
from tacmap.views.frame import TokenView, storeys_from

SMALL = 0.6
"""The size of a figure of another floor, as a share of its usual size."""
_ASIDE_YD = 0.45


def level_label(level: str) -> Text:
    return t("floor.ground", "Ground") if level == GROUND else verbatim(level)


@by_identity()
def _stacked_hexes(tokens: tuple[Token, ...]) -> set[Hex]:
    """The hexes that hold figures on more than one floor."""
    floors = Counter(at for at, _ in {(each.hex, each.level) for each in tokens})
    return {at for at, count in floors.items() if count > 1}


def drawn_at(scene: Scene, token: Token, level: str) -> Point:
    """Where the GM's map of a level draws a figure. It stands aside for one in the same hex of another floor."""
    x, y = scene.grid.centre(token.hex)
    if token.level == level or token.hex not in _stacked_hexes(scene.tokens):
        return x, y
    storeys = storeys_from(scene.map, level)[token.level]
    return x + _ASIDE_YD * (abs(storeys) * 2 - 3), y + (-_ASIDE_YD if storeys > 0 else _ASIDE_YD)


def figures_near(scene: Scene, point: Point, yards: float) -> list[Token]:
    """Returns, in the scene's order, at least those figures that any floor's map draws within so far of a point."""
    xs, ys, reaches = _spots(scene.tokens, grid=scene.grid, floors=len(scene.map.levels)).T
    near = np.flatnonzero(np.hypot(xs - point[0], ys - point[1]) <= reaches + yards)
    return [scene.tokens[n] for n in near.tolist()]


def middles_of_figures(scene: Scene) -> Floats:
    """Returns a row of x and y for each figure, in the scene's order."""
    return _spots(scene.tokens, grid=scene.grid, floors=len(scene.map.levels))[:, :2]


_places_of = EachByIdentity[Token, tuple[int, int, int]](lambda token: (*token.hex, token.radius), spare=1000)


@by_identity()
def _spots(tokens: tuple[Token, ...], *, grid: Grid, floors: int) -> Floats:
    """For each figure, its middle and how far from there it can be drawn, if it stands aside for another."""
    spots = np.fromiter(chain.from_iterable(_places_of(tokens)), np.int64).reshape(-1, 3)
    return np.column_stack((grid.centres(spots[:, :2]), spots[:, 2] + 1 + 2 * _ASIDE_YD * floors))


def set_apart(shape: Shape, level: str) -> Shape:
    """The shape as the map of a level shows it: an area that lies on another floor is only a dashed outline."""
    if shape.level in (None, level) or not isinstance(shape, Hexes | Outline):
        return shape
    bare = replace(shape, filled=False, dashed=True)
    return replace(bare, notes=()) if isinstance(shape, Hexes) else bare


def seen_from(view: TokenView, storeys: int, level: str) -> TokenView:
    """The view as the map of a level shows it: small if it is on another floor, with an arrow and that floor's name.

    `storeys` is how far above that level it is.
    """
    if view.level == level:
        return view
    name = level_label(view.level)
    where = t("floor.below", "↓ {floor}", floor=name) if storeys < 0 else t("floor.above", "↑ {floor}", floor=name)
    badges = (Badge(where, "info", public=True), *view.badges)
    return replace(view, radius_yd=view.radius_yd * SMALL, floors_up=storeys, badges=badges)
