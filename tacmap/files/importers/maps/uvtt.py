"""Universal VTT maps: .dd2vtt, .uvtt and .df2vtt."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tacmap.files.importers.imported import Imported
from tacmap.files.importers.maps.lights import colour_in, kept_lights, light_at, suggest_darkness
from tacmap.files.importers.maps.outlines import clipped_area, clipped_line, enclosed, opened_at
from tacmap.files.importers.node import Node
from tacmap.files.importers.remarks import Remarks
from tacmap.files.io.reading import read_beside
from tacmap.files.pictures.store import Pictures, from_base64, keep, picture_format, pixel_size
from tacmap.geometry.doorways import Polyline
from tacmap.geometry.hexes import FARTHEST, Point
from tacmap.scene import Cover, Picture
from tacmap.scene.cover import repaired
from tacmap.scene.edits import MOST_COVER
from tacmap.scene.light import FixedLight
from tacmap.schema import InputError, replace
from tacmap.text import t

_LARGEST_OBJECT_SQUARES = 16
"""A larger outline is more likely a room or a cave than a thing, so its inside is left free."""
_LONGEST_PATH = 1000


@dataclass(frozen=True)
class _Frame:
    """The part of the map that the picture shows, in squares."""

    origin: Point
    size: Point
    square_yd: float

    def line(self, points: list[Node]) -> Polyline:
        return tuple((round(x - self.origin[0], 5), round(y - self.origin[1], 5)) for x, y in map(_point, points))

    def in_yards(self, line: Polyline) -> Polyline:
        return tuple((round(x * self.square_yd, 4), round(y * self.square_yd, 4)) for x, y in line)

    def walls(self, lines: list[Polyline], material: str) -> list[Cover]:
        parts = [self.in_yards(part) for line in lines for part in clipped_line(line, self.size)]
        return [Cover(line=part, material=material) for part in parts if len(set(part)) > 1]


def read_map(root: Node, folder: Path, pictures: Pictures, square_yd: float) -> Imported:
    remarks = Remarks()
    frame = _frame(root.child("resolution"), square_yd)
    cover = _cover(root, frame, remarks)
    if len(cover) > MOST_COVER:
        raise InputError(t("scene.cover_full", "an encounter holds at most {most} pieces of cover", most=MOST_COVER))
    lights, picture = _lights(root, frame, remarks), _picture(root, folder, frame, pictures, remarks)
    imported = Imported(
        is_map=True, to_scale=True, cover=tuple(cover), picture=picture, lights=lights, square_yd=square_yd
    )
    return remarks.added_to(imported)


def _lights(root: Node, frame: _Frame, remarks: Remarks) -> tuple[FixedLight, ...]:
    environment, lights = root.child("environment"), []
    for each in root.children("lights"):
        (at,) = frame.in_yards(frame.line([each.child("position")]))
        light = light_at(at, each.number("range") * frame.square_yd, colour_in(each, "color"))
        lights.append(replace(light, painted=environment.flag("baked_lighting")))
    red, green, blue = bytes.fromhex(colour_in(environment, "ambient_light", "#ffffff")[1:])
    suggest_darkness(1 - (0.299 * red + 0.587 * green + 0.114 * blue) / 255, remarks)
    return kept_lights(lights, frame.in_yards((frame.size,))[0], remarks)


def _point(point: Node) -> Point:
    for axis in "xy":
        if axis not in point:
            raise InputError(t("input.missing", "it is missing"), *point.place, axis)
    return point.number("x"), point.number("y")


def _frame(resolution: Node, square_yd: float) -> _Frame:
    size, origin = resolution.child("map_size"), resolution.child("map_origin")
    width, height = _point(size)
    if not all(side > 0 and 0.01 <= side * square_yd < FARTHEST - square_yd for side in (width, height)):
        cause = t(
            "import.map_size",
            "a map cannot be {w} by {h} squares of {yd} yd; the limit is {most} yd a side",
            w=width,
            h=height,
            yd=square_yd,
            most=FARTHEST,
        )
        raise InputError(cause, *size.place)
    return _Frame((origin.number("x"), origin.number("y")), (width, height), square_yd)


def _cover(root: Node, frame: _Frame, remarks: Remarks) -> list[Cover]:
    walls, objects = ([*map(frame.line, root.lists(key))] for key in ("line_of_sight", "objects_line_of_sight"))
    doors, windows = _portals(root, frame)
    if lost := sum(not clipped_line(line, frame.size) for line in (*walls, *objects, *doors, *windows)):
        remarks.skipped.append(
            t("import.off_picture", "Walls, doors and objects off the picture or of no length left out: {n}.", n=lost)
        )
    if objects and not walls:
        walls, objects = objects, []
        remarks.guessed.append(t("import.objects_as_walls", "The map has no walls, so its objects became walls."))
    portals = [part for line in (*doors, *windows) for part in clipped_line(line, frame.size) if part[0] != part[-1]]
    walls = opened_at([part for line in walls for part in clipped_line(line, frame.size)], portals)
    panes, things = frame.walls(windows, "window"), [each for line in objects for each in _object(line, frame)]
    if panes:
        remarks.guessed.append(
            t("import.windows", "Openings taken for windows, though some may be open doors: {n}.", n=len(panes))
        )
    if things:
        remarks.guessed.append(
            t("import.objects", "Objects taken for crates, since the file gives no heights: {n}.", n=len(things))
        )
    return [*with_ceiling((*frame.walls(walls, "wall"), *frame.walls(doors, "wooden_door"), *panes), True), *things]


def with_ceiling(cover: Iterable[Cover], indoors: bool) -> tuple[Cover, ...]:
    """An imported map's cover, with walls, doors and windows that reach the ceiling or else are 3 yd high.

    The file gives no heights. Indoors is the guess that gives no secret away.
    """
    return tuple(each if each.material == "crate" else replace(each, to_ceiling=indoors) for each in cover)


def _portals(root: Node, frame: _Frame) -> tuple[list[Polyline], list[Polyline]]:
    doors: list[Polyline] = []
    windows: list[Polyline] = []
    for portal in root.children("portals"):
        if len(ends := frame.line(portal.children("bounds"))) < 2:
            raise InputError(t("import.portal", "a door or window needs two end points"), *portal.place, "bounds")
        (doors if portal.flag("closed", True) else windows).append((ends[0], ends[-1]))
    return doors, windows


def _object(outline: Polyline, frame: _Frame) -> list[Cover]:
    area = enclosed(outline)
    if 0.001 < area.area <= _LARGEST_OBJECT_SQUARES:
        loops = [Cover(polygon=frame.in_yards(loop), material="crate") for loop in clipped_area(area, frame.size)]
        return [piece for loop in loops if len(set(loop.polygon)) > 2 and loop.shape.area for piece in repaired(loop)]
    return frame.walls([outline], "crate")


def _picture(root: Node, folder: Path, frame: _Frame, pictures: Pictures, remarks: Remarks) -> Picture | None:
    """Reads the map's picture, or adds a remark and returns None, since the walls are still worth having."""
    image = root.fields.get("image")
    if not isinstance(image, str) or not image:
        remarks.skipped.append(t("import.no_picture", "The file holds no picture. Drop one on the map."))
        return None
    data = from_base64(image)
    try:
        if not picture_format(data) and len(image) < _LONGEST_PATH and "." in image:
            data = read_beside(folder, root.text("image"))
        pixels = pixel_size(data)
    except InputError as error:
        remarks.skipped.append(t("import.bad_picture", "The picture was left out: {why}.", why=error.text))
        return None
    return Picture(keep(pictures, data), pixels, frame.in_yards((frame.size,))[0])
