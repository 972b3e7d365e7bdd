"""Changes of the map's scale and place, and ground made from a picture."""

import math
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import FARTHEST, ROW_YD, Floats, Grid, Hex, Ints, Point, disc, ring
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, Mask
from tacmap.play.knowledge.former_ground import ground_as_remembered
from tacmap.play.setup.settling import Walls
from tacmap.scene import Coordinate, Cover, HexField, Knowledge, Picture, Position, Scene
from tacmap.scene.annotations import Dressing
from tacmap.scene.cover import check_cover
from tacmap.scene.edits import add_cover, check_on_map, check_token
from tacmap.scene.levels import checked_level
from tacmap.scene.light import LARGEST_RADIUS_YD
from tacmap.scene.map import Level, Stairs
from tacmap.scene.memory import FormerGround
from tacmap.schema import InputError, Record, replace
from tacmap.schema.record import hints_of
from tacmap.text import t

R = TypeVar("R", bound=Record)
_MOST_GROWTH = 8
_MOST_GROUND_HEXES = 1_000_000
_MOST_FOG_CHUNKS = 1000
_MOST_SQUASH = 0.04
"""The greatest difference allowed between the scales across and down.

Printed grids are often a little wider or taller than true hexes, but beyond this it is a slip or a miscount.
"""
_LONG_ENOUGH_YD = 4
_TERRACES = 20


class Stretch(NamedTuple):
    """Takes the point `anchor` to `to`, and scales the rest about it."""

    across: float = 1.0
    down: float = 1.0
    anchor: Point = (0.0, 0.0)
    to: Point = (0.0, 0.0)

    def of(self, point: Point) -> Point:
        x, y = point[0] - self.anchor[0], point[1] - self.anchor[1]
        return round(self.to[0] + x * self.across, 6), round(self.to[1] + y * self.down, 6)

    def undone(self, points: Floats) -> Floats:
        """Maps stretched points back to where they were."""
        before: Floats = (points - self.to) / (self.across, self.down) + self.anchor
        return before


def stretched_picture(picture: Picture, stretch: Stretch) -> Picture:
    """Raises InputError."""
    width, height = picture.yards[0] * stretch.across, picture.yards[1] * stretch.down
    origin = stretch.of(picture.origin)
    if min(width, height) < 0.5 or max(width, height) + max(map(abs, origin)) > FARTHEST:
        raise InputError(t("scale.absurd", "that would make the map {w} by {h} yd", w=width, h=height))
    return replace(picture, yards=(width, height), origin=origin)


def rescaled(scene: Scene, stretch: Stretch, grid: Grid | None = None) -> Scene:
    """Returns the scene with its map stretched, optionally onto a new grid.

    All that is on the map, the fog included, keeps its place on the picture, and each figure its room. Heights stay.
    Raises InputError.
    """
    grid, picture = grid or scene.grid, scene.picture and stretched_picture(scene.picture, stretch)
    cover = [each.with_points(tuple(map(stretch.of, each.points))) for each in scene.cover]
    add_cover(Scene(), cover)  # Refuses what has shrunk to nothing or left the map.
    result = scene.with_map(grid=grid, picture=picture, cover=tuple(cover), ground=_ground(scene, stretch, grid))
    stairs = _stairs(scene.map.stairs, stretch, scene.grid, grid)
    levels = tuple(_level(each, stretch) for each in scene.map.levels)
    lights = tuple(
        replace(each, at=stretch.of(each.at), radius=min(each.radius * stretch.across, LARGEST_RADIUS_YD))
        for each in scene.map.lights
    )
    result = result.with_map(levels=levels, stairs=stairs, lights=lights)
    knowledge = _with_memory_moved(scene, result, stretch)
    result = result.with_map(dressing=scene.map.dressing.moved(stretch.of, stretch.across))
    for fog in map(knowledge.on, scene.map.level_names):
        revealed, explored = _mask(fog.revealed, stretch), _mask(fog.explored, stretch)
        knowledge = knowledge.with_level(fog.level, revealed=revealed, explored=explored)
    result = replace(result, knowledge=knowledge)
    places: dict[Position, Hex] = {}
    walls = {level: Walls(result, level) for level in {token.level for token in scene.tokens}}
    taken: dict[str, set[Hex]] = {level: set() for level in walls}
    for token in scene.tokens:
        if not token.vehicle:
            if token.position not in places:  # Shrinking must not pile up figures that stood apart.
                spot = stretch.of(scene.grid.centre(token.hex))
                places[token.position] = walls[token.level].hex_for(token, spot, taken[token.level])
            token = replace(token, hex=places[token.position])
            check_token(result, token)
            result = result.with_token(token)
            taken[token.level].update(token.hexes)
    carrier = _Carrier(stretch, scene.grid, grid, {was.hex: at for was, at in places.items()})
    tokens = tuple(
        replace(token, sheets={system: carrier.record(sheet) for system, sheet in token.sheets.items()})
        for token in result.tokens
    )
    return replace(result, tokens=tokens, effects=tuple(map(carrier.record, scene.effects)))


def _stairs(stairs: tuple[Stairs, ...], stretch: Stretch, old: Grid, new: Grid) -> tuple[Stairs, ...]:
    return tuple(replace(each, hex=new.hex_at(stretch.of(old.centre(each.hex)))) for each in stairs)


def _with_memory_moved(old: Scene, new: Scene, stretch: Stretch) -> Knowledge:
    """Stretches what the players remember, and forgets what has shrunk to nothing. Raises InputError."""

    def moved(part: Cover) -> Cover | None:
        part = part.with_points(tuple(map(stretch.of, part.points)))
        check_on_map(part.points)
        with suppress(InputError):
            check_cover(part)
            return part
        return None

    knowledge, former = old.knowledge.with_former_cover(moved), old.knowledge.former_ground
    if former:
        believed = _ground(old.with_map(ground=ground_as_remembered(old.ground, former)), stretch, new.grid)
        hexes = believed.differences(new.ground)
        former = FormerGround().with_more(hexes, believed.at_each(*hexes.T))
    holes = (replace(each, outline=tuple(map(stretch.of, each.outline))) for each in knowledge.changed_holes)
    stairs = _stairs(knowledge.changed_stairs, stretch, old.grid, new.grid)
    patches = Dressing(patches=knowledge.unseen_patches).moved(stretch.of, stretch.across).patches
    knowledge = replace(knowledge, former_ground=former, unseen_patches=patches)
    return replace(knowledge, changed_stairs=stairs, changed_holes=tuple(holes))


def _level(level: Level, stretch: Stretch) -> Level:
    floor, holes = (tuple(tuple(map(stretch.of, ring)) for ring in rings) for rings in (level.floor, level.holes))
    picture = level.picture and stretched_picture(level.picture, stretch)
    return checked_level(replace(level, floor=floor, holes=holes, picture=picture))


class _Carrier(NamedTuple):
    """Moves the places that a rule system remembers, such as a fuse, a zone or an aim. Their types tell them."""

    stretch: Stretch
    old: Grid
    new: Grid
    figures: dict[Hex, Hex]
    """Each figure's new hex by its old one, so that what lay at its feet stays there."""

    def record(self, record: R) -> R:
        hints = hints_of(type(record))
        return replace(record, **{name: self._value(getattr(record, name), hint) for name, hint in hints.items()})

    def _value(self, value: Any, hint: Any) -> Any:
        if isinstance(value, Record):
            return self.record(value)
        if not isinstance(value, tuple):
            return value
        if hint in (Hex, HexField, HexField | None):
            return self._hex(value)
        if hint in (tuple[Hex, ...], tuple[HexField, ...]):
            return self._area(value)
        return self.stretch.of(value) if hint in (Point, Coordinate) else value

    def _hex(self, at: Hex) -> Hex:
        q, r = self.figures.get(at) or self.new.hex_at(self.stretch.of(self.old.centre(at)))
        return max(-FARTHEST, min(q, FARTHEST)), max(-FARTHEST, min(r, FARTHEST))

    def _area(self, hexes: tuple[Hex, ...]) -> tuple[Hex, ...]:
        """Moves a set of hexes, filling in the gaps if it grows."""
        moved, held = [*map(self._hex, hexes)], set(hexes)
        reach = min(_MOST_GROWTH, math.ceil(max(self.stretch.across, self.stretch.down)))
        near = [*dict.fromkeys(each for at in moved for each in disc(at, reach))]
        sources = self.stretch.undone(np.array([*map(self.new.centre, near)]).reshape(-1, 2)).tolist()
        filled = (at for at, source in zip(near, sources, strict=True) if self.old.hex_at(source) in held)
        return tuple(dict.fromkeys((*moved, *filled)))


def _hexes_in(grid: Grid, corner: Point, opposite: Point) -> Ints:
    if (opposite[0] - corner[0]) * (opposite[1] - corner[1]) / ROW_YD > _MOST_GROUND_HEXES:
        raise InputError(
            t("scale.too_much_ground", "the ground would cover over {most} hexes", most=_MOST_GROUND_HEXES)
        )
    return grid.hexes_in_box(*corner, *opposite)


def _heights(hexes: Ints, heights: Floats) -> Heights:
    return Heights(dict(zip(map(tuple, hexes[heights != 0].tolist()), heights[heights != 0].tolist(), strict=True)))


def _ground(scene: Scene, stretch: Stretch, grid: Grid) -> Heights:
    if not scene.ground:
        return scene.ground
    centres = scene.grid.centres(scene.ground.hexes)
    hexes = _hexes_in(grid, stretch.of(tuple(centres.min(axis=0) - 1)), stretch.of(tuple(centres.max(axis=0) + 1)))
    return _heights(hexes, scene.ground.at_each(*scene.grid.hexes_at(*stretch.undone(grid.centres(hexes)).T)))


def _mask(mask: Mask, stretch: Stretch) -> Mask:
    """Returns the fog mask stretched. One too wide to carry over comes back empty, which reveals nothing."""
    if not mask or stretch == Stretch():
        return mask
    corners = np.array([stretch.of(mask.bounds[:2]), stretch.of(mask.bounds[2:])])
    first, last = (corners * CELLS_A_YARD // CHUNK).astype(int)
    if (last - first + 1).prod() > _MOST_FOG_CHUNKS:
        return Mask()
    cells, result = np.stack(np.meshgrid(np.arange(CHUNK), np.arange(CHUNK)), axis=-1) + 0.5, Mask()
    for step in np.ndindex(*(last - first + 1)):
        x, y = ((first + step) * CHUNK).tolist()
        held = mask.holds(stretch.undone((cells + np.array((x, y))) / CELLS_A_YARD))
        result |= Mask.of(held.reshape(CHUNK, CHUNK), (x, y))
    return result


def to_length(a: Point, b: Point, length_yd: float) -> Stretch:
    """Returns the stretch about `a` that puts `b` this many yards from it."""
    factor = length_yd / math.dist(a, b)
    return Stretch(factor, factor, a, a)


def onto_hexes(a: Point, b: Point, count: int, grid: Grid) -> Stretch:
    """Puts both points on hex centres, `count` steps apart. With both pinned, nothing drifts between them."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    x, y = max(map(grid.centre, ring((0, 0), count)), key=lambda at: (at[0] * dx + at[1] * dy) / math.hypot(*at))
    across = down = math.hypot(x, y) / math.hypot(dx, dy)
    if min(abs(x), abs(y)) >= _LONG_ENOUGH_YD and dx and abs(x * dy / (y * dx) - 1) <= _MOST_SQUASH:
        across, down = x / dx, y / dy
    return Stretch(across, down, a, grid.centre(grid.hex_at(a)))


def ground_from(greys: NDArray[np.uint8], over: Picture, grid: Grid, white_yd: float) -> Heights:
    """Makes ground heights from a greyscale height map, in which black is level ground.

    Heights come in round steps, so that they read as terraces. Raises InputError.
    """
    hexes = _hexes_in(grid, over.origin, (over.origin[0] + over.yards[0], over.origin[1] + over.yards[1]))
    size = np.array(greys.shape[::-1])
    columns, rows = ((grid.centres(hexes) - over.origin) / over.yards * size).astype(int).clip(0, size - 1).T
    step_yd = next((step for step in (0.25, 0.5) if white_yd <= step * _TERRACES), 1.0)
    return _heights(hexes, np.round(greys[rows, columns] / 255 * white_yd / step_yd) * step_yd)
