"""An encounter, or what was imported, as encounter JSON."""

from msgspec.structs import asdict

from tacmap.files.format.document import VERSION, Document, Json, keys_for
from tacmap.files.importers.imported import Imported
from tacmap.files.importers.listed_dodge import as_listed
from tacmap.play.state.encounter import Encounter
from tacmap.rules.common.weapons import WeaponMode
from tacmap.scene import Scene, Token
from tacmap.scene.edits import vehicle_name
from tacmap.schema import Record, replace, to_json
from tacmap.text import render


def encode(encounter: Encounter) -> Json:
    scene = encounter.scene
    document = Document(
        cover=scene.cover,
        tokens=tuple(_placed_token_json(token, scene) for token in scene.tokens),
        effects=tuple({"kind": effect.kind, **to_json(effect)} for effect in scene.effects),
        log=tuple(encounter.log),
        pending=to_json(encounter.pending),
    )
    result: Json = {"version": VERSION, "system": scene.system, "ground": [], **to_json(document)}
    for part in (scene.map, scene.knowledge, scene, encounter):
        result |= keys_for(part)
    result.pop("short_coordinates", None)  # Unlike other keys, its default in a file is not that of a new map.
    if scene.map.short_coordinates:
        result["short_coordinates"] = True
    return result


def _placed_token_json(token: Token, scene: Scene) -> Json:
    inside = vehicle_name(scene, token)
    return token_json(token, scene.system) | ({"inside": inside} if inside else {})


def token_json(token: Token, system: str) -> Json:
    fields: Json = {**to_json(replace(token, vehicle=None)), "hex": token.hex}
    sheets = fields.pop("sheets", {})
    if system in sheets:
        fields["sheet"] = sheets.pop(system)
    return {**fields, "other_sheets": sheets} if sheets else fields


def _in_full(record: Record) -> Json:
    """Returns a record as JSON with its defaults spelt out, for a program that reads an import.

    State that play has yet to change is left out.
    """
    fields = {key: to_json(value) for key, value in asdict(record).items() if key not in WeaponMode.__struct_fields__}
    for key in ("weapons", "melee"):
        if (modes := getattr(record, key, ())) and isinstance(modes, tuple):
            fields[key] = [_in_full(mode) for mode in modes]
    return {key: value for key, value in fields.items() if value not in (None, {}) or key in to_json(record)}


def imported_json(imported: Imported) -> Json:
    result: Json = {}
    if imported.tokens:
        system = imported.system
        result["tokens"] = [
            {
                **token_json(each, system),
                "sheet": as_listed(_in_full(each.sheets[system]), imported.dodge_extra, imported.dr_extra),
            }
            for each in imported.tokens
        ]
    elif imported.is_map:
        result |= {"cover": to_json(imported.cover), "picture": to_json(imported.picture)}
        result["lights"] = [{**to_json(light), "radius": light.radius} for light in imported.lights]
    else:
        result["weapons"] = [_in_full(weapon) for weapon in imported.weapons]
        result["melee"] = [_in_full(mode) for mode in imported.melee]
    return {**result, "skipped": list(map(render, imported.skipped)), "guessed": list(map(render, imported.guessed))}
