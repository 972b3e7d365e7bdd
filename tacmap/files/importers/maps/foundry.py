"""Foundry VTT scenes, versions 9 to 13: walls, doors, windows, lights, and the picture if it lies beside the file."""

import math
from collections import Counter
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from tacmap.files.importers.imported import Imported
from tacmap.files.importers.maps.lights import colour_in, kept_lights, light_at, suggest_darkness
from tacmap.files.importers.node import Node
from tacmap.files.importers.remarks import Remarks
from tacmap.files.io.reading import read_beside
from tacmap.files.pictures.store import Pictures, keep, pixel_size
from tacmap.geometry.hexes import FARTHEST, ROW_YD, Point
from tacmap.scene import Cover, Picture
from tacmap.scene.edits import COVER_FULL, MOST_COVER, check_on_map
from tacmap.scene.light import FixedLight
from tacmap.schema import InputError, replace, within
from tacmap.text import Text, t

_YARDS_IN = {
    **dict.fromkeys(("ft", "foot", "feet", "'", "英尺", "尺"), 1 / 3),
    **dict.fromkeys(("yd", "yds", "yard", "yards", "码"), 1.0),
    **dict.fromkeys(("m", "meter", "meters", "metre", "metres", "米"), 1 / 0.9144),
    **dict.fromkeys(("km",), 1000 / 0.9144),
    **dict.fromkeys(("mi", "mile", "miles"), 1760.0),
}
_HEX_ROWS, _HEX_COLUMNS = (2, 3), (4, 5)
_DOOR, _SECRET_DOOR = 1, 2
_OPEN, _LOCKED = 1, 2
_NONE, _LIMITED, _NORMAL, _PROXIMITY, _DISTANCE = 0, 10, 20, 30, 40
_OLD_SENSES = {1: _NORMAL, 2: _LIMITED}
_OTHER_THINGS = {
    "tokens": t("foundry.tokens", "Tokens"),
    "tiles": t("foundry.tiles", "Tiles"),
    "drawings": t("foundry.drawings", "Drawings"),
    "notes": t("foundry.notes", "Notes"),
    "sounds": t("foundry.sounds", "Sounds"),
    "templates": t("foundry.templates", "Templates"),
    "regions": t("foundry.regions", "Regions"),
}
_CHANGES = {
    "windows": t("foundry.windows", "Walls that can be seen through, taken for windows"),
    "curtains": t("foundry.curtains", "Walls that hide but can be walked through, taken for thicket"),
    "terrain": t("foundry.terrain", "Terrain walls, taken for whole walls"),
    "one_way": t("foundry.one_way", "One-way walls, which block both ways here"),
    "heights": t("foundry.heights", "Walls whose heights from a module were not used"),
    "nothing": t("foundry.nothing", "Walls that stop neither sight nor movement, or have no length"),
}


def is_scene(root: Node) -> bool:
    return "walls" in root.fields and any(key in root for key in ("grid", "gridType", "width", "padding"))


def read_scene(root: Node, folder: Path, pictures: Pictures, square_yd: float) -> Imported:
    """Imports a scene. `square_yd` is used only if it names no unit that is known. Raises InputError."""
    remarks, (kind, pixels, own_yd) = Remarks(), _grid(root)
    if own_yd is None:
        remarks.guessed.append(
            t("foundry.no_scale", "The scene gives no known unit, so a square is taken as {yd} yd.", yd=square_yd)
        )
    scale, corner = (own_yd or square_yd) / pixels, _picture_corner(root, kind, pixels)
    walls, changed = root.children("walls"), Counter[str]()
    if len(walls) > MOST_COVER:
        raise InputError(COVER_FULL)
    cover = [piece for wall in walls if (piece := _cover(wall, corner, scale, changed))]
    for what, count in changed.items():
        (remarks.skipped if what in ("nothing", "heights") else remarks.guessed).append(_counted(_CHANGES[what], count))
    for key, things in _OTHER_THINGS.items():
        if count := len(root.children(key)):
            remarks.skipped.append(t("foundry.left_out", "{what} left out: {n}.", what=things, n=count))
    picture = _picture(root, folder, scale, pictures, remarks)
    asked_yd = None if own_yd else square_yd
    lights = kept_lights([_light(each, corner, scale, pixels, root) for each in root.children("lights")], None, remarks)
    suggest_darkness(root.child("environment").number("darknessLevel", root.number("darkness")), remarks)
    imported = Imported(
        is_map=True, to_scale=True, cover=tuple(cover), picture=picture, lights=lights, square_yd=asked_yd
    )
    return remarks.added_to(imported)


def _light(source: Node, corner: Point, scale: float, pixels: float, root: Node) -> FixedLight:
    """Converts a light, whose radii are in the scene's own units. One that sheds darkness gets no radius."""
    config = source.child("config") if "config" in source else source
    space = (
        root.child("grid").number("distance")
        if isinstance(root.fields.get("grid"), dict)
        else root.number("gridDistance")
    )
    spaces = max(config.number("dim"), config.number("bright")) / (space if space > 0 else 5)
    dark = config.flag("negative") or config.number("luminosity") < 0
    at = (source.number("x") - corner[0]) * scale, (source.number("y") - corner[1]) * scale
    light = light_at(
        at, 0 if dark else spaces * pixels * scale, colour_in(config, config.first_of("color", "tintColor"))
    )
    light = replace(light, on=not source.flag("hidden"))
    if 0 < (angle := config.number("angle")) < 360:  # An unturned cone points south.
        return replace(light, cone=max(1, angle), bearing=(source.number("rotation") + 180) % 360)
    return light


def _counted(what: Text, count: int) -> Text:
    return t("foundry.counted", "{what}: {n}.", what=what, n=count)


def _grid(root: Node) -> tuple[int, float, float | None]:
    """The kind of grid, and the size of one space in pixels and in yards. Version 9 has these at the top level."""
    nested = isinstance(root.fields.get("grid"), dict)
    grid = root.child("grid") if nested else root
    kind, size, length, units = (
        ("type", "size", "distance", "units") if nested else ("gridType", "grid", "gridDistance", "gridUnits")
    )
    if (pixels := grid.number(size, 100)) < 1:
        raise InputError(t("foundry.grid_size", "a grid space cannot be {n} pixels", n=pixels), *grid.place, size)
    yards = grid.number(length) * _YARDS_IN.get(grid.text(units).casefold().rstrip("."), 0)
    return round(grid.number(kind, 1)), pixels, yards if yards > 0 else None


def _picture_corner(root: Node, kind: int, pixels: float) -> Point:
    """Where the picture begins among the walls' pixels: after the padding, which is a whole number of spaces."""
    padding, background = root.number("padding", 0.25), root.child("background")
    across = pixels * ROW_YD if kind in _HEX_COLUMNS else pixels
    down = pixels * ROW_YD if kind in _HEX_ROWS else pixels
    x, y = (
        math.ceil(padding * root.number(side) / step - 1e-9) * step
        for side, step in (("width", across), ("height", down))
    )
    return x - background.number("offsetX", root.number("shiftX")), y - background.number(
        "offsetY", root.number("shiftY")
    )


def _cover(wall: Node, corner: Point, scale: float, changed: Counter[str]) -> Cover | None:
    """Converts one wall, and counts in `changed` whatever had to be guessed or left out."""
    x0, y0, x1, y1 = wall.get("c", tuple[float, float, float, float], (0.0, 0.0, 0.0, 0.0))
    line = tuple(
        (round((x - corner[0]) * scale, 4), round((y - corner[1]) * scale, 4)) for x, y in ((x0, y0), (x1, y1))
    )
    with within(*wall.place, "c"):
        check_on_map(line)
    sight = round(wall.number(wall.first_of("sight", "sense"), _NORMAL))
    sight, stops, door = _OLD_SENSES.get(sight, sight), wall.number("move", _NORMAL) != _NONE, wall.number("door")
    if line[0] == line[1] or not (door or stops or sight):
        changed["nothing"] += 1
        return None
    if wall.number("dir"):
        changed["one_way"] += 1
    flags = wall.child("flags")
    if any(flags.child(flags.first_of("wall-height", "wallHeight")).fields.values()):
        changed["heights"] += 1
    if door in (_DOOR, _SECRET_DOOR):
        state, secret = wall.number("ds"), door == _SECRET_DOOR
        return Cover(
            line=line,
            material="wooden_door",
            secret=secret,
            open=state == _OPEN,
            locked=state == _LOCKED,
            to_ceiling=True,
        )
    material = "wall"
    if not stops:
        material, changed["curtains"] = "thicket", changed["curtains"] + 1
    elif sight in (_NONE, _PROXIMITY, _DISTANCE):
        material, changed["windows"] = "window", changed["windows"] + 1
    elif sight == _LIMITED:
        changed["terrain"] += 1
    return Cover(line=line, material=material, to_ceiling=True)


def _picture(root: Node, folder: Path, scale: float, pictures: Pictures, remarks: Remarks) -> Picture | None:
    """Reads the picture from beside the file, where it is looked for by its name, or adds a remark."""
    path = root.child("background").text("src") or root.text("img")
    if not path:
        remarks.skipped.append(t("import.no_picture", "The file holds no picture. Drop one on the map."))
        return None
    try:
        data = read_beside(folder, PurePosixPath(unquote(path)).name)
        pixels = pixel_size(data)
    except InputError as error:
        remarks.skipped.append(t("import.bad_picture", "The picture was left out: {why}.", why=error.text))
        return None
    width, height = root.number("width", pixels[0]) * scale, root.number("height", pixels[1]) * scale
    if not 0.01 <= min(width, height) <= max(width, height) < FARTHEST:
        raise InputError(t("scale.absurd", "that would make the map {w} by {h} yd", w=width, h=height), "width")
    return Picture(keep(pictures, data), pixels, (round(width, 4), round(height, 4)))
