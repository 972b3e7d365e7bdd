"""Encounter JSON into an encounter."""

import difflib
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from tacmap.files.format.document import Json, fields_in, read_document
from tacmap.files.format.log import collector_paused, with_log_read
from tacmap.files.format.migrations import up_to_date
from tacmap.files.format.steps import read_step
from tacmap.files.importers.imported import Imported
from tacmap.files.importers.listed_dodge import as_played
from tacmap.files.pictures.store import Pictures, pictures_used
from tacmap.play.run.perform import END_TURN
from tacmap.play.run.steps import Step
from tacmap.play.state.encounter import Encounter, Pending
from tacmap.play.state.journal import Journal
from tacmap.rules.api.registry import SYSTEMS, system_named, system_of
from tacmap.rules.engine.dispatch import read_options
from tacmap.scene import GROUND, Cover, Effect, Knowledge, Map, Picture, Scene, Token
from tacmap.scene.cover import check_cover, repaired
from tacmap.scene.edits import check_level, check_token, riding_in
from tacmap.scene.map import Stairs
from tacmap.schema import InputError, fixed_word, read, replace, unknown, within
from tacmap.text import t

Numbered = TypeVar("Numbered", Token, Cover)
TOKEN_KEYS = (
    *(key for key in Token.__struct_fields__ if key not in ("sheets", "vehicle")),
    "inside",
    "sheet",
    "other_sheets",
)


@collector_paused()
def decode(source: Json, folder: Path | None, pictures: Pictures) -> tuple[Encounter, tuple[Step, ...]]:
    """Reads encounter JSON into an encounter and its steps.

    Paths are relative to the folder. With none, as in a save, the document may name no other file.
    """
    document = read_document(with_log_read(up_to_date(source)))
    cover = [piece for n, each in enumerate(document.cover) for piece in _cover(n, each)]
    map_fields, fight = fields_in(document, Map), fields_in(document, Encounter)
    map_fields.setdefault("short_coordinates", False)
    if document.map:
        with within("map"):
            imported = _import(document.map, folder, pictures)
            if not imported.is_map:
                raise InputError(t("file.not_map", "“{path}” is not a picture or a map", path=document.map))
        cover, map_fields["picture"] = [*imported.cover, *cover], imported.picture
        map_fields["lights"] = (*imported.lights, *map_fields.get("lights", ()))
    tokens = [_token(n, each, document.system, folder, pictures) for n, each in enumerate(document.tokens)]
    scene = Scene(
        system=document.system,
        map=Map(cover=_with_ids(cover, "cover"), **map_fields),
        tokens=_with_ids(tokens, "tokens"),
        knowledge=Knowledge(**fields_in(document, Knowledge)),
        **fields_in(document, Scene),
    )
    scene = _with_riders(scene, document.tokens)
    _check_places(scene)
    _check_memory(scene)
    scene = replace(scene, effects=tuple(_effect(n, each, scene) for n, each in enumerate(document.effects)))
    if folder is not None:
        scene = _without_absent_pictures(scene, pictures)
    elif any(digest not in pictures for digest in pictures_used(scene)):
        raise InputError(t("file.no_picture", "a picture that it uses is missing from the save"))
    encounter = Encounter(scene, log=Journal(document.log), pending=_pending(document.pending, scene), **fight)
    if (active := encounter.turn.active) is not None and not scene.find(active):
        raise InputError(t("file.no_token", "no token has the id {id}", id=active), "turn", "active")
    return encounter, tuple(read_step(n, each, scene) for n, each in enumerate(document.steps))


def _without_absent_pictures(scene: Scene, pictures: Pictures) -> Scene:
    """Drops references to pictures that are not in the store, since bare JSON cannot carry them."""
    tokens = tuple(each if each.portrait in pictures else replace(each, portrait="") for each in scene.tokens)

    def kept(picture: Picture | None) -> Picture | None:
        return picture if picture and picture.hash in pictures else None

    levels = tuple(replace(level, picture=kept(level.picture)) for level in scene.map.levels)
    return replace(scene, tokens=tokens).with_map(picture=kept(scene.picture), levels=levels)


def _with_riders(scene: Scene, sources: Sequence[Json]) -> Scene:
    """Puts each token in the vehicle that its `inside` names."""
    tokens = list(scene.tokens)
    for n, source in enumerate(sources):
        for key, name in source.items():
            if name is not None and fixed_word(key, TOKEN_KEYS) == "inside":
                with within("tokens", n):
                    with within("inside"):
                        name = read(name, str)
                    tokens[n] = riding_in(scene, tokens[n], name)
    return replace(scene, tokens=tuple(tokens))


def _check_places(scene: Scene) -> None:
    """Raises InputError for a token, cover or stairs that cannot be where the file puts it."""
    if len({*scene.map.level_names}) < len(scene.map.level_names):
        raise InputError(t("file.same_level", "two levels have the same name"), "levels")
    for n, token in enumerate(scene.tokens):
        with within("tokens", n):
            check_token(scene, token)
    for n, cover in enumerate(scene.cover):
        if cover.level != GROUND:
            with within("cover", n):
                check_level(scene, cover.level)
    for n, light in enumerate(scene.map.lights):
        with within("lights", n):
            check_level(scene, light.level)
    for n, fog in enumerate(scene.knowledge.upstairs):
        with within("upstairs", n):
            check_level(scene, fog.level)
    _check_stairs(scene, scene.map.stairs, "stairs")


def _check_stairs(scene: Scene, flights: Sequence[Stairs], field: str) -> None:
    for n, stairs in enumerate(flights):
        for key, level in zip(("from", "to"), stairs.levels, strict=True):
            if level not in scene.map.level_names:
                with within(field, n, key):
                    raise unknown(level, scene.map.level_names)
        if stairs.from_level == stairs.to_level:
            raise InputError(t("file.flat_stairs", "stairs must join two different levels"), field, n)


def _check_memory(scene: Scene) -> None:
    """Raises InputError for something that the players remember, but that could not be on the map."""
    knowledge = scene.knowledge
    if len({each.id for each in knowledge.former_cover}) < len(knowledge.former_cover):
        raise InputError(t("file.same_id", "two entries have the same id"), "former_cover")
    for n, entry in enumerate(knowledge.former_cover):
        for m, part in enumerate(entry.parts):
            with within("former_cover", n, "parts", m):
                check_cover(part)
                check_level(scene, part.level)
    _check_stairs(scene, knowledge.changed_stairs, "changed_stairs")
    for field in ("changed_holes", "unseen_patches"):
        for n, each in enumerate(getattr(knowledge, field)):
            with within(field, n):
                check_level(scene, each.level)


def _import(name: str, folder: Path | None, pictures: Pictures) -> Imported:
    if folder is None:
        raise InputError(t("file.outside", "a save may not refer to another file, such as “{path}”", path=name))
    from tacmap.files.importers.detect import import_file  # Only a hand-written encounter needs the importers.

    return import_file(folder / name.replace("\\", "/"), pictures)


def _cover(number: int, cover: Cover) -> list[Cover]:
    with within("cover", number):
        return repaired(cover)


def _with_ids(items: Sequence[Numbered], field: str) -> tuple[Numbered, ...]:
    given = [item.id for item in items if item.id]
    if len(set(given)) < len(given):
        raise InputError(t("file.same_id", "two entries have the same id"), field)
    ids = count(max(given, default=0) + 1)
    return tuple(item if item.id else replace(item, id=next(ids)) for item in items)


def read_token(source: Json, system: str, folder: Path | None = None, pictures: Pictures | None = None) -> Token:
    fields = {fixed_word(key, TOKEN_KEYS): value for key, value in source.items()}
    sheet, others = fields.pop("sheet", None), fields.pop("other_sheets", None)
    fields.pop("inside", None)  # Only a scene can tell which token it names.
    token = read(fields, Token)
    sheets: dict[str, Any] = {}
    with within("other_sheets"):
        for key, other in read(others or {}, dict[str, Any]).items():
            with within(key):
                name = fixed_word(key, SYSTEMS)
                sheets[name] = read(as_played(other), system_named(name).sheet_type)
    with within("sheet"):
        if isinstance(sheet, str):
            imported = _import(sheet, folder, {} if pictures is None else pictures).tokens
            if len(imported) != 1:
                raise InputError(t("file.not_character", "“{path}” is not a character", path=sheet))
            sheets |= imported[0].sheets
            token = replace(token, portrait=imported[0].portrait, source=imported[0].source)
        elif sheet is not None:
            sheets[system] = read(as_played(sheet), system_named(system).sheet_type)
    with within("conditions"):
        conditions = dict.fromkeys(_condition(word, system, typed=folder is not None) for word in token.conditions)
    return replace(token, sheets=sheets, conditions=tuple(conditions))


def _condition(word: str, system: str, typed: bool) -> str:
    """Returns the rules' spelling of a condition, or a made-up one as it is.

    A typed one that all but spells a rule's is a slip, and raises InputError.
    """
    known, folded = list(system_named(system).conditions), word.strip().casefold().replace(" ", "_")
    if folded in known:
        return folded
    slip = typed and difflib.get_close_matches(folded, known, cutoff=0.85)
    if slip and not any(folded in system_named(other).conditions for other in SYSTEMS):
        raise unknown(word, known)
    return word


def _token(number: int, source: Json, system: str, folder: Path | None, pictures: Pictures) -> Token:
    with within("tokens", number):
        return read_token(source, system, folder, pictures)


def _effect(number: int, source: Json, scene: Scene) -> Effect:
    kinds = {kind.kind: kind for kind in system_of(scene).effect_types}
    with within("effects", number):
        kind = kinds[fixed_word(source.get("kind"), kinds)]
        effect = read({key: value for key, value in source.items() if key != "kind"}, kind)
        if not scene.find(effect.owner):
            raise InputError(t("file.no_token", "no token has the id {id}", id=effect.owner), "owner")
        check_level(scene, getattr(effect, "level", GROUND))
        return effect


def _pending(source: Json | None, scene: Scene) -> Pending | None:
    """Reads the saved action in hand. One that no longer reads is dropped: nothing of it has been spent."""
    try:
        pending = read(source, Pending)
        if pending.action.kind == END_TURN:
            return pending
        rules = system_of(scene).actions
        options = read_options(rules, fixed_word(pending.action.kind, rules), read(pending.action.options or {}, Json))
    except InputError:
        return None
    return replace(pending, action=replace(pending.action, options=options))
