"""Tells what a file is by its content, and hands it to the right importer."""

import json
import re
from pathlib import Path

from tacmap.files.importers.imported import SQUARE_YD, Imported
from tacmap.files.importers.maps import foundry
from tacmap.files.importers.maps.uvtt import read_map
from tacmap.files.importers.node import Node
from tacmap.files.io.reading import decode_json, decode_legacy_text, read_bytes
from tacmap.files.pictures.store import Pictures, keep, picture_format, pixel_size
from tacmap.scene import Picture
from tacmap.schema import InputError, within
from tacmap.text import t

_PIXELS_A_YARD = 42
_STRAY_CONTROLS = 4
"""More than this near its start, and a file is not text."""
_ENCOUNTER = t("import.encounter", "it is an encounter; open it instead of importing it")
_WORKBOOK = t("import.workbook", "it is a workbook; save it as CSV, or copy its rows and paste them")
_TEMPLATE = t("import.template", "it is a GCS template; apply it to a character in GCS, and import that character")
_UNKNOWN = t(
    "import.unknown",
    "it is not a picture (PNG, JPEG, WebP, GIF or BMP), a Universal VTT map, a Foundry scene, "
    "a GCS or GCA5 character, a GCS equipment library, a stat block or a table of weapons",
)


def import_file(path: Path, pictures: Pictures, square_yd: float = SQUARE_YD) -> Imported:
    """Imports a file of any supported kind, and adds its pictures to the store. Raises InputError."""
    with within(file=str(path)):
        data = read_bytes(path)
        if picture_format(data):
            return import_picture(data, pictures)
        if data.startswith(b"PK\x03\x04"):
            raise InputError(_ENCOUNTER if b"encounter.json" in data else _WORKBOOK if _is_workbook(data) else _UNKNOWN)
        opening = data[:4096].decode(json.detect_encoding(data), errors="replace").lstrip("\ufeff").lstrip()
        if not opening or re.match(r"(?:(?:```|//|/\*|#).*\n\s*)*\{", opening):
            return _import_json(Node(decode_json(data, repeats=True)), path, pictures, square_yd)
        if opening.startswith("<"):
            from tacmap.files.importers.gurps import gca

            return gca.read_character(decode_legacy_text(data), path, pictures)
        return _import_table(data, path)


def _is_workbook(data: bytes) -> bool:
    return b"xl/workbook" in data or b"opendocument.spreadsheet" in data


def import_picture(data: bytes, pictures: Pictures) -> Imported:
    width, height = pixel_size(data)
    yards = (width / _PIXELS_A_YARD, height / _PIXELS_A_YARD)
    return Imported(is_map=True, picture=Picture(keep(pictures, data), (width, height), yards))


def _import_table(data: bytes, path: Path) -> Imported:
    from tacmap.files.importers.text.pasted import read_text

    try:
        text = decode_legacy_text(data)
        if len(re.findall(r"[\x00-\x08]", text[:4096].rstrip("\0"))) > _STRAY_CONTROLS:
            raise InputError(_UNKNOWN)
        return read_text(text, path.stem)
    except InputError:
        if path.suffix.lower() in (".csv", ".tsv", ".txt"):
            raise
        raise InputError(_UNKNOWN) from None


def _is_template(root: Node) -> bool:
    """Whether a GCS file has a character's lists but no character."""
    lists = any(key in root for key in ("traits", "advantages", "skills", "spells", "equipment"))
    return "version" in root and lists and not any(key in root for key in ("profile", "attributes", "ST"))


def _import_json(root: Node, path: Path, pictures: Pictures, square_yd: float) -> Imported:
    if "resolution" in root or "line_of_sight" in root:
        return read_map(root, path.parent, pictures, square_yd)
    if foundry.is_scene(root):
        return foundry.read_scene(root, path.parent, pictures, square_yd)
    if any(key in root for key in ("tokens", "cover", "steps", "system", "map", "ground")):
        raise InputError(_ENCOUNTER)
    from tacmap.files.importers.gurps.gcs import read as gcs

    if path.suffix.lower() == ".gct" or root.fields.get("type") == "template" or _is_template(root):
        raise InputError(_TEMPLATE)
    if "rows" in root:
        return gcs.read_library(root)
    if any(key in root for key in ("profile", "attributes", "ST")):
        return gcs.read_character(root, path.stem, pictures)
    raise InputError(_UNKNOWN)
