"""Edits that need the rule system: sheets, weapons, new tokens and the choice of system."""

from typing import Any, TypeVar

from tacmap.geometry.hexes import Hex
from tacmap.play.setup.deploying import facing_their_enemies
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.registry import system_named
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.rules.common.weapons import unnumbered, weapon_with_id
from tacmap.scene import Cover, Scene, Side, Token
from tacmap.scene.edits import add_token, free_hex
from tacmap.scene.levels import edit_level
from tacmap.scene.map import Level
from tacmap.schema import replace, with_value
from tacmap.text.catalogue import shipped_name

Protective = TypeVar("Protective", Cover, Level)


def sheet_in(token: Token, system: str) -> Any:
    """Returns the token's sheet for a rule system, or a default sheet."""
    return token.sheets.get(system) or system_named(system).sheet_type()


def weapons_in(token: Token, system: str) -> tuple[Any, ...]:
    weapons: tuple[Any, ...] = sheet_in(token, system).weapons
    return weapons


def with_sheet_value(token: Token, system: str, key: str, value: object) -> Token:
    """Returns the token with one field of its sheet set. Raises InputError."""
    return token.with_sheet(system, with_value(sheet_in(token, system), key, value))


def with_weapon_value(token: Token, system: str, weapon: int, key: str, value: object) -> Token:
    """Returns the token with one field of one weapon set. Raises InputError."""
    edited = with_value(weapon_with_id(weapons_in(token, system), weapon), key, value)
    return system_named(system).with_weapon_edited(token, weapon, {key: getattr(edited, key)})


def with_weapon(token: Token, system: str, weapon: Any) -> Token:
    """Returns the token with a weapon added.

    A second of the same name is numbered, since steps and results go by name.
    """
    weapons = weapons_in(token, system)
    names = {each.name for each in weapons}
    numbered = (weapon.name, *(f"{weapon.name} {n}" for n in range(2, len(names) + 3)))
    weapon = replace(unnumbered(weapon), name=next(name for name in numbered if name not in names))
    return with_sheet_value(token, system, "weapons", (*weapons, weapon))


def without_weapon(scene: Scene, token: Token, weapon: int) -> Scene:
    kept = tuple(each for each in weapons_in(token, scene.system) if each.id != weapon)
    token = system_named(scene.system).after_removing(with_sheet_value(token, scene.system, "weapons", kept), weapon)
    effects = (left for effect in scene.effects if (left := effect.without_weapon(token.id, weapon)))
    return replace(scene.with_token(token), effects=tuple(effects))


def new_token(name: str, side: Side, system: str) -> Token:
    """An ordinary person with the system's first generic weapon, so that it can shoot at once."""
    return with_weapon(Token(name, side=side), system, generic_weapons(system)[0])


def placed(scene: Scene, token: Token, near: Hex) -> Scene:
    """Adds the token on the nearest free hex, facing the nearest enemy."""
    token = replace(token, hex=free_hex(scene, near, token.level), vehicle=None, firing=False)
    scene = add_token(scene, system_named(scene.system).equipped(token))
    return facing_their_enemies(scene, {scene.tokens[-1].id})


def with_system(encounter: Encounter, system: str) -> Encounter:
    """Switches the rule system, keeping the map, the tokens and every sheet.

    Lasting effects belong to the old rules, and end.
    """
    scene = encounter.scene
    if system == scene.system:
        return encounter

    def converted(cover: Protective) -> Protective:
        kept = {**cover.other_protection, **({} if cover.protection is None else {scene.system: cover.protection})}
        return replace(cover, protection=kept.pop(system, None), other_protection=kept)

    armed = generic_weapons(system)[0]
    tokens = tuple(each if system in each.sheets else with_weapon(each, system, armed) for each in scene.tokens)
    knowledge = scene.knowledge.with_former_cover(converted)
    changed = replace(scene, system=system, tokens=tokens, effects=(), knowledge=knowledge).with_map(
        cover=tuple(map(converted, scene.cover)), levels=tuple(map(converted, scene.map.levels))
    )
    return replace(encounter, scene=changed, pending=None)


def with_names_in(scene: Scene, language: str) -> Scene:
    """Translates a demo's labels and notes, and the names of its figures, weapons, cover and floors."""

    def named(record: Any) -> Any:
        return replace(record, name=shipped_name(record.name, language)) if record.name else record

    def token(each: Token) -> Token:
        sheets = {
            system: replace(sheet, weapons=tuple(map(named, sheet.weapons)), melee=tuple(map(named, sheet.melee)))
            for system, sheet in each.sheets.items()
        }
        renamed: Token = replace(named(each), sheets=sheets)
        return renamed

    written = (
        replace(each, text=each.text and shipped_name(each.text, language)) for each in scene.map.dressing.annotations
    )
    scene = scene.with_map(dressing=replace(scene.map.dressing, annotations=tuple(written)))
    for level in scene.map.levels:
        scene = edit_level(scene, level.name, name=shipped_name(level.name, language))
    return replace(scene, tokens=tuple(map(token, scene.tokens))).with_map(cover=tuple(map(named, scene.cover)))
