"""Where figures stand when they come to a map: on it, clear of walls, apart from the enemy and facing him."""

import math
from collections.abc import Collection

import numpy as np
import shapely

from tacmap.geometry.hexes import Box, Hex, Ints, Point, disc, distance, facing_towards
from tacmap.play.knowledge.audience import is_seen
from tacmap.play.setup.buildings import buildings_round
from tacmap.scene import GROUND, Scene, Token
from tacmap.scene.edits import free_hex
from tacmap.schema import replace

_APART_YD = 9
_TOO_CLOSE_YD = 3
_SPACING_YD = 3
_SPREAD_YD = 7
_ELBOW_ROOM_YD = 0.45
_SEARCH_YD = 14
_NEAR = np.array(list(disc((0, 0), _SEARCH_YD)))


def map_box(scene: Scene) -> Box | None:
    """Returns the bounding box of the picture, or else of the cover, or None if there is neither."""
    if picture := scene.picture:
        (left, top), (width, height) = picture.origin, picture.yards
        return left, top, left + width, top + height
    if not scene.cover:
        return None
    xs, ys = zip(*(point for cover in scene.cover for point in cover.points), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def on_the_picture(scene: Scene, at: Hex) -> bool:
    """Whether the hex's centre is on the map's picture. Always true if there is no picture."""
    box, (x, y) = scene.picture and map_box(scene), scene.grid.centre(at)
    return not box or (box[0] <= x <= box[2] and box[1] <= y <= box[3])


def _open_hexes(scene: Scene, near: Hex) -> Ints:
    """Returns the nearby hexes that are free, on the picture and clear of cover, nearest first."""
    taken = {at for token in scene.tokens if token.level == GROUND for at in token.hexes}
    hexes = (_NEAR + near)[[(q, r) not in taken for q, r in (_NEAR + near).tolist()]]
    centres = scene.grid.centres(hexes)
    fit = np.ones(len(hexes), dtype=bool)
    if scene.picture and (box := map_box(scene)):
        fit &= ((centres >= np.add(box[:2], 0.5)) & (centres <= np.subtract(box[2:], 0.5))).all(axis=1)
    if scene.terrain.obstacles:
        fit[scene.terrain.shapes.query(shapely.points(centres), "dwithin", _ELBOW_ROOM_YD)[0]] = False
    result: Ints = hexes[fit]
    return result


def _in_sight(scene: Scene, of: Hex) -> list[Hex]:
    """The open hexes with nothing between them and this one, nearest first."""
    hexes = _open_hexes(scene, of)
    clear = np.ones(len(hexes), dtype=bool)
    if scene.terrain.obstacles and len(hexes):
        ends = scene.grid.centres(hexes)
        lines = shapely.linestrings(np.stack((np.broadcast_to(scene.grid.centre(of), ends.shape), ends), axis=1))
        clear[scene.terrain.shapes.query(np.asarray(lines), "intersects")[0]] = False
    return [(q, r) for q, r in hexes[clear].tolist()]


def _beside(scene: Scene, at: Hex) -> Hex:
    """Returns a free hex near this one, with room round it for a name as far as the walls allow."""

    def crowding(spot: Hex) -> int:
        gaps = (distance(spot, token.hex) - token.radius for token in scene.tokens)
        return max(0, _SPACING_YD - min(gaps, default=_SPACING_YD))

    hexes = _in_sight(scene, at) or [(q, r) for q, r in _open_hexes(scene, at)[:1].tolist()]
    near = [spot for spot in hexes if distance(spot, at) <= _SPREAD_YD] or hexes[:1]
    return min(near, key=crowding) if near else free_hex(scene, at)


def _opposite(scene: Scene, enemy: Hex, towards: Hex, others: Collection[Hex] = ()) -> Hex:
    def misfit(at: Hex) -> tuple[int, int]:
        return abs(min(distance(at, each) for each in (enemy, *others)) - _APART_YD), distance(at, towards)

    return min(_in_sight(scene, enemy), key=misfit, default=None) or _beside(scene, enemy)


def _first_spot(scene: Scene, middle: Hex) -> Hex:
    """Returns the first figure's hex: left of the middle, unless that is a closet with a room nearby."""
    x, y = scene.grid.centre(middle)
    start = scene.grid.hex_at((x - _APART_YD / 2, y))
    spots = [(q, r) for q, r in _open_hexes(scene, start).tolist()]
    tried = spots[:: max(1, len(spots) // 12)]
    return min(tried, key=lambda at: abs(distance(at, _opposite(scene, at, middle)) - _APART_YD), default=middle)


def _within(view: Box, at: Point) -> bool:
    return view[0] + 1 <= at[0] <= view[2] - 1 and view[1] + 1 <= at[1] <= view[3] - 1


def _middle_of(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _in_the_open(scene: Scene, spot: Hex, enemies: list[Hex], view: Box) -> Hex:
    """Returns the spot, unless it is out of view or in the enemy's building. Then it finds one outdoors and in view.

    On a picture, what lies outside the walls may be rock. So it keeps near an entrance, or inside if there is none.
    """
    grid, middle = scene.grid, _middle_of(view)
    buildings = buildings_round(scene, middle)
    held = [each for each in buildings if any(shapely.contains_xy(each.area, *grid.centre(at)) for at in enemies)]
    house = next((each for each in held if shapely.contains_xy(each.area, *grid.centre(spot))), None)
    if (house is None and _within(view, grid.centre(spot))) or (house and scene.picture and not house.entrances):
        return spot
    if house and scene.picture:
        middle = min(house.entrances, key=lambda each: math.dist(each, middle))
    elif house and shapely.contains_xy(house.area, *middle):
        x, y = shapely.shortest_line(house.area.exterior, shapely.Point(middle)).coords[0]
        middle = x, y
    indoors = shapely.union_all([each.area for each in (held if scene.picture else buildings)])

    def misfit(at: Hex) -> tuple[bool, int]:
        gap = min((distance(at, each) for each in enemies), default=_APART_YD)
        return gap < _TOO_CLOSE_YD or not _within(view, grid.centre(at)), max(0, _APART_YD - gap)

    hexes = ((q, r) for q, r in _open_hexes(scene, grid.hex_at(middle)).tolist())
    return min((at for at in hexes if not shapely.contains_xy(indoors, *grid.centre(at))), key=misfit, default=spot)


def spot_for(scene: Scene, token: Token, wanted: Hex | None, view: Box | None = None) -> Hex:
    """Chooses a new figure's hex: where the GM dropped it, if that is on the map and not close to an enemy.

    Otherwise it goes beside its friends or opposite its enemies. Given the GM's `view`, one that was not dropped and
    has no friends stays within that, and out of the enemy's building.
    """
    enemies = [each.hex for each in scene.tokens if each.opposes(token)]
    if wanted and on_the_picture(scene, wanted) and all(distance(wanted, at) >= _TOO_CLOSE_YD for at in enemies):
        return _beside(scene, wanted) if scene.tokens_at(wanted) else wanted
    middle = scene.grid.hex_at(_middle_of(map_box(scene) or (0, 0, 0, 0)))
    near = wanted or (scene.grid.hex_at(_middle_of(view)) if view else middle)
    if friends := [each.hex for each in scene.tokens if each.side == token.side]:
        return _beside(scene, min(friends, key=lambda at: distance(at, near)))
    if enemies:
        spot = _opposite(scene, min(enemies, key=lambda at: distance(at, near)), middle, enemies)
    else:
        spot = _first_spot(scene, middle)
    return _in_the_open(scene, spot, enemies, view) if view and not wanted else spot


def with_room(scene: Scene, token: Token, spot: Hex) -> Hex:
    """Returns the hex near a spot at which a big figure covers nobody, and as little cover as it can."""
    if not token.radius:
        return spot

    def in_the_way(at: Hex) -> tuple[int, int]:
        figures = sum(distance(at, each.hex) <= token.radius + each.radius + 1 for each in scene.tokens)
        if not scene.terrain.obstacles:
            return figures, 0
        middle = shapely.Point(scene.grid.centre(at))
        return figures, len(scene.terrain.shapes.query(middle, "dwithin", token.radius + _ELBOW_ROOM_YD))

    near = (at for at in _in_sight(scene, spot) if distance(at, spot) <= 2 * token.radius + 2)
    return min(near, key=in_the_way, default=spot)


def redeployed(scene: Scene, ids: Collection[int], view: Box | None = None) -> Scene:
    """Places these figures afresh, facing their enemies. Riders and those upstairs stay where they are."""
    moving = [token for token in scene.tokens if token.id in ids and not token.vehicle and token.level == GROUND]
    waiting = {token.id for token in moving}
    for token in moving:
        settled = replace(scene, tokens=tuple(each for each in scene.tokens if each.id not in waiting))
        scene = scene.with_token(replace(token, hex=with_room(settled, token, spot_for(settled, token, None, view))))
        waiting.remove(token.id)
    return facing_their_enemies(scene, ids)


def facing_their_enemies(scene: Scene, ids: Collection[int]) -> Scene:
    """Turns some figures to their nearest enemies."""
    return replace(scene, tokens=tuple(_facing_the_enemy(scene, t) if t.id in ids else t for t in scene.tokens))


def _facing_the_enemy(scene: Scene, token: Token) -> Token:
    enemies = [other for other in scene.tokens if other.opposes(token) and other.hex != token.hex]
    if token.side == "players":  # Its facing would point the unseen out.
        enemies = [other for other in enemies if is_seen(scene, other)]
    if not enemies:
        return token
    nearest = min(enemies, key=lambda other: distance(other.hex, token.hex))
    return replace(token, facing=facing_towards(token.hex, nearest.hex))


def unopposed(scene: Scene) -> set[int]:
    """Returns every figure's id while the scene lacks players or foes, and none once it has both."""
    sides = {token.side for token in scene.tokens}
    return set() if {"players", "foes"} <= sides else {token.id for token in scene.tokens}
