"""Edits to tokens and cover, as functions from one scene to the next."""

import math
import re
from collections.abc import Collection, Iterable
from itertools import count

from tacmap.geometry.hexes import FARTHEST, Hex, Point, disc, ring
from tacmap.scene.cover import Cover, repaired
from tacmap.scene.position import GROUND
from tacmap.scene.scene import Scene
from tacmap.scene.token import Token
from tacmap.schema import InputError, replace, unknown, within
from tacmap.text import t

MOST_TOKENS = 2_000
MOST_COVER = 50_000
_CLOSE_BY = 10
TOKENS_FULL = t("scene.full", "an encounter holds at most {most} tokens", most=MOST_TOKENS)
COVER_FULL = t("scene.cover_full", "an encounter holds at most {most} pieces of cover", most=MOST_COVER)


def unique_name(scene: Scene, name: str) -> str:
    """The name if it is free, and otherwise the next number of its series."""
    taken = {token.name for token in scene.tokens}
    if name not in taken:
        return name
    stem = re.sub(r" \d+$", "", name)[:190]
    return next(numbered for n in count(2) if (numbered := f"{stem} {n}") not in taken)


def free_hex(scene: Scene, near: Hex, level: str = GROUND) -> Hex:
    """The nearest hex in which nobody stands on that level, with a floor if there is one close by."""
    taken = {at for token in scene.tokens if token.level == level for at in token.hexes}
    if level in scene.map.level_names[1:]:
        floored = (at for at in disc(near, _CLOSE_BY) if at not in taken and scene.terrain.has_floor(at, level))
        if found := next(floored, None):
            return found
    return next(at for radius in count() for at in ring(near, radius) if at not in taken)


def add_token(scene: Scene, token: Token) -> Scene:
    """Appends a token, giving it a new id and a unique name. Raises InputError."""
    if len(scene.tokens) >= MOST_TOKENS:
        raise InputError(TOKENS_FULL)
    check_on_map([token.hex])
    if token.level not in scene.map.level_names:  # It comes from another map.
        token = replace(token, level=GROUND)
    token_id = max([scene.spent_id, *(each.id for each in scene.tokens)]) + 1
    return replace(scene, tokens=(*scene.tokens, replace(token, id=token_id, name=unique_name(scene, token.name))))


def edit_token(scene: Scene, token: Token) -> Scene:
    """Replaces a token with what the GM has made of it, or raises InputError."""
    check_token(scene, token)
    return scene.with_token(token)


def check_token(scene: Scene, token: Token) -> None:
    """Raises InputError if the token is off the map, repeats a name or rides in no valid vehicle."""
    check_on_map([token.hex])
    if any(other.name == token.name and other.id != token.id for other in scene.tokens):
        raise InputError(t("token.same_name", "another token is already called “{name}”", name=token.name), "name")
    check_level(scene, token.level)
    if token.vehicle and ((vehicle := scene.find(token.vehicle)) is None or vehicle.id == token.id or vehicle.vehicle):
        raise _no_vehicle(vehicle.name if vehicle else str(token.vehicle))


def remove_tokens(scene: Scene, ids: Collection[int]) -> Scene:
    """Removes tokens and their effects, and lets their riders out.

    An effect that outlives its owner passes to another token.
    """
    tokens = tuple(
        replace(each, vehicle=None) if each.vehicle in ids else each for each in scene.tokens if each.id not in ids
    )

    def heir(owner: int) -> int:
        """One of the same side if there is any, since players read the count on their own side's grenades."""
        return min(tokens, key=lambda each: each.side != scene.token(owner).side).id

    effects = tuple(
        replace(effect, owner=heir(effect.owner)) if effect.owner in ids else effect
        for effect in scene.effects
        if effect.owner not in ids or (effect.outlives_owner and tokens)
    )
    return replace(scene, tokens=tokens, effects=effects, spent_id=max([scene.spent_id, *ids]))


def shift_tokens(scene: Scene, ids: Collection[int], by: Hex) -> Scene:
    """Moves tokens by whole hexes. A vehicle takes its riders along. Raises InputError if one leaves the map."""
    moving = {*ids}
    tokens = tuple(
        replace(each, hex=(each.hex[0] + by[0], each.hex[1] + by[1]))
        if each.id in moving or each.vehicle in moving
        else each
        for each in scene.tokens
    )
    check_on_map(each.hex for each in tokens)
    return replace(scene, tokens=tokens)


def add_cover(scene: Scene, covers: Iterable[Cover]) -> Scene:
    """Appends pieces of cover with new ids. Raises InputError for an outline beyond repair, or past a limit."""
    pieces = [piece for cover in covers for piece in repaired(cover)]
    if len(scene.cover) + len(pieces) > MOST_COVER:
        raise InputError(COVER_FULL)
    check_on_map(point for piece in pieces for point in piece.points)
    pieces = [piece if piece.level in scene.map.level_names else replace(piece, level=GROUND) for piece in pieces]
    ids = count(max([scene.spent_id, *(each.id for each in scene.cover)]) + 1)
    return scene.with_map(cover=(*scene.cover, *(replace(piece, id=next(ids)) for piece in pieces)))


def edit_cover(scene: Scene, cover: Cover) -> Scene:
    """Replaces the cover of the same id, splitting an outline that crosses itself. Raises InputError."""
    first, *others = repaired(cover)
    check_on_map(cover.points)
    check_level(scene, cover.level)
    return add_cover(scene.with_cover(first), others) if others else scene.with_cover(first)


def remove_cover(scene: Scene, ids: Collection[int]) -> Scene:
    kept = tuple(cover for cover in scene.cover if cover.id not in ids)
    return replace(scene, spent_id=max([scene.spent_id, *ids])).with_map(cover=kept) if ids else scene


def moved(cover: Cover, by: Point = (0, 0), degrees: float = 0, about: Point = (0, 0)) -> Cover:
    """Returns the cover turned clockwise about a point, then shifted."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    offsets = [(x - about[0], y - about[1]) for x, y in cover.points]
    x0, y0 = about[0] + by[0], about[1] + by[1]
    return cover.with_points(
        tuple((round(x0 + x * cos - y * sin, 4), round(y0 + x * sin + y * cos, 4)) for x, y in offsets)
    )


def check_on_map(points: Iterable[Point]) -> None:
    if any(abs(x) > FARTHEST or abs(y) > FARTHEST for x, y in points):
        raise InputError(t("scene.off_map", "that is more than {most} yards from the map's origin", most=FARTHEST))


def check_level(scene: Scene, level: str) -> None:
    """Raises InputError unless the map has a level of that name."""
    if level not in scene.map.level_names:
        with within("level"):
            raise unknown(level, scene.map.level_names)


def _no_vehicle(name: str) -> InputError:
    return InputError(t("token.no_vehicle", "there is no vehicle called “{name}”", name=name), "inside")


def riding_in(scene: Scene, token: Token, name: str) -> Token:
    """The token inside the vehicle of that name, or on foot if the name is empty. Raises InputError."""
    if not name:
        return replace(token, vehicle=None)
    if (vehicle := scene.named(name)) is None:
        raise _no_vehicle(name)
    return replace(token, vehicle=vehicle.id, level=vehicle.level)


def vehicle_name(scene: Scene, token: Token) -> str:
    """The name of what the token rides in. Empty if it is on foot."""
    vehicle = scene.find(token.vehicle)
    return vehicle.name if vehicle else ""
