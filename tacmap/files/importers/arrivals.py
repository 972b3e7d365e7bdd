"""Adds what was imported to a scene."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

from tacmap.files.importers.imported import Imported
from tacmap.files.importers.rating import rated_for
from tacmap.files.importers.reimport import updated
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import Box, Hex
from tacmap.geometry.mask import Mask
from tacmap.play.setup.deploying import (
    facing_their_enemies,
    map_box,
    on_the_picture,
    redeployed,
    spot_for,
    unopposed,
    with_room,
)
from tacmap.play.setup.editing import sheet_in, weapons_in, with_sheet_value, with_weapon
from tacmap.rules.api.registry import system_named
from tacmap.rules.common.weapon_lists import generic_melee_weapons, generic_weapons
from tacmap.rules.common.weapons import unnumbered
from tacmap.scene import Knowledge, Picture, Scene, Side, Token
from tacmap.scene.edits import add_cover, add_token
from tacmap.schema import replace, to_json

_SAME_SHAPE = 0.01
_LIKE_THE_WALLS = 0.25


class Arrival(NamedTuple):
    """The scene after an import, with the ids of the tokens added and updated."""

    scene: Scene
    added: tuple[int, ...]
    updated: tuple[int, ...]


def arrive(
    scene: Scene, imports: Sequence[Imported], at: Hex | None, as_copies: bool = False, view: Box | None = None
) -> Arrival:
    """Adds imported maps and figures to the scene, updating figures that came from the same file.

    Maps with walls come first, so that a picture dropped with them is fitted to them. `view` is the part of the map
    that the GM sees. Raises InputError.
    """
    for each in sorted((each for each in imports if each.is_map), key=lambda each: not each.to_scale):
        scene, at, view = _with_map(scene, each), None, None
    newcomers, refreshed = [], []
    arriving = [token for each in imports for token in each.tokens]
    for token in (token for token in arriving if token.source):
        known = [each for each in scene.tokens if each.source == token.source]
        if as_copies or not known:
            newcomers.append(replace(token, source="") if known else token)
            continue
        for old in known:
            scene = scene.with_token(updated(old, token))
            refreshed.append(old.id)
    turning, added = unopposed(scene), list[int]()
    sided = [replace(token, side=side) for token, side in zip(newcomers, _sides(scene, newcomers), strict=True)]
    # A stat block has no source, and stays a foe: its numbers are not for the players.
    for token in (*sided, *(token for token in arriving if not token.source)):
        if scene.system not in token.sheets:
            token = with_weapon(token, scene.system, generic_weapons(scene.system)[0])
        token = system_named(scene.system).equipped(token)
        duel = any(scene.token(each).opposes(token) for each in added)  # They start in sight of each other.
        spot = spot_for(scene, token, at, None if duel else view)
        scene = add_token(scene, replace(token, hex=with_room(scene, token, spot)))
        added.append(scene.tokens[-1].id)
    scene = facing_their_enemies(scene, {*turning, *added}) if added else scene
    return Arrival(scene, tuple(added), tuple(dict.fromkeys(refreshed)))


def in_series(scene: Scene, token: Token) -> tuple[Scene, Token]:
    """Names a figure that is about to be placed. The first is `Guard`, until a second makes it `Guard 1`."""
    first = f"{token.name[:190]} 1"
    if re.search(r" \d+$", token.name):
        return scene, token
    if any(re.fullmatch(rf"{re.escape(token.name[:190])} \d+", each.name) for each in scene.tokens):
        return scene, replace(token, name=first)
    if lone := next((each for each in scene.tokens if each.name == token.name), None):
        return scene.with_token(replace(lone, name=first)), replace(token, name=first)
    return scene, token


def _sides(scene: Scene, newcomers: Sequence[Token]) -> list[Side]:
    """Chooses a side for each new figure.

    The first to come are the players. Just two are taken for a duel, and more for a party. Monsters are foes.
    """
    from tacmap.files.importers.gurps.size import is_monster

    count = len(newcomers)
    if any(token.side == "players" for token in scene.tokens):
        return ["foes"] * count
    if any(map(is_monster, newcomers)):
        return ["foes" if is_monster(token) else "players" for token in newcomers]
    return ["players", "foes"] if count == 2 and not scene.tokens else ["players"] * count


def _with_map(scene: Scene, imported: Imported) -> Scene:
    unseen = scene.with_knowledge(revealed=Mask(), explored=Mask(), left_open=())
    if imported.to_scale:  # A map with its own scale is a whole new place.
        bare = replace(unseen.with_knowledge(**Knowledge().memory), effects=()).with_map(
            picture=imported.picture, cover=(), ground=Heights(), lights=imported.lights
        )
        return redeployed(add_cover(bare, imported.cover), [token.id for token in scene.tokens])
    picture = imported.picture and _fitted(imported.picture, scene)
    scene = (unseen if picture is imported.picture else scene).with_map(picture=picture)
    return redeployed(scene, [token.id for token in scene.tokens if not on_the_picture(scene, token.hex)])


def _fitted(picture: Picture, scene: Scene) -> Picture:
    """Scales a new picture to the scene.

    Another version of the map keeps its scale, and walls that came with no picture are covered by it.
    """
    shape = picture.pixels[0] / picture.pixels[1]
    if old := scene.picture:
        same = abs(old.pixels[0] / old.pixels[1] / shape - 1) < _SAME_SHAPE
        return replace(picture, yards=old.yards, origin=old.origin) if same else picture
    left, top, right, bottom = map_box(scene) or (0, 0, 0, 0)
    if min(left, top) >= 0 and min(right, bottom) > 1 and abs(right / bottom / shape - 1) < _LIKE_THE_WALLS:
        width = max(right, bottom * shape)
        return replace(picture, yards=(width, width / shape))
    return picture


def armed_with(token: Token, system: str, weapon: Any) -> Token:
    """Gives the token a ranged or melee weapon and puts it in hand.

    A weapon with no skill of its own is rated for the token, as is a generic one for an imported character.
    """
    generic = (*generic_weapons(system), *generic_melee_weapons(system))
    if "skill" not in to_json(weapon) or (token.source and weapon in generic):
        weapon = rated_for(weapon, token)
    if isinstance(weapon, system_named(system).melee_type):
        token = _with_melee(token, system, weapon)
        return system_named(system).with_weapon_in_hand(token, sheet_in(token, system).melee[-1].id)
    token = with_weapon(token, system, weapon)
    return system_named(system).with_weapon_in_hand(token, weapons_in(token, system)[-1].id)


def _with_melee(token: Token, system: str, mode: Any) -> Token:
    """Adds a melee mode. A second of the same name is numbered, since steps and results go by name."""
    modes = sheet_in(token, system).melee
    names = {each.name for each in modes}
    name = next(name for n in count(1) if (name := f"{mode.name} {n}" if n > 1 else mode.name) not in names)
    return with_sheet_value(token, system, "melee", (*modes, replace(unnumbered(mode), name=name)))
