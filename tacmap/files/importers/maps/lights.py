"""The lights of an imported map."""

import math
import re

from tacmap.files.importers.node import Node
from tacmap.files.importers.remarks import Remarks
from tacmap.geometry.hexes import FARTHEST, Point
from tacmap.scene.light import LARGEST_RADIUS_YD, MOST_LIGHTS, WARM, FixedLight
from tacmap.schema import InputError
from tacmap.text import t


def colour_in(node: Node, key: str, default: str = WARM) -> str:
    """Reads RRGGBB or AARRGGBB, with or without a #."""
    found = re.fullmatch(r"#?(?:[0-9a-f]{2})?([0-9a-f]{6})", str(node.fields.get(key)).strip().lower())
    return f"#{found[1]}" if found else default


def light_at(at: Point, radius_yd: float, colour: str) -> FixedLight:
    x, y = (round(each, 4) for each in at)
    return FixedLight(at=(x, y), radius=round(min(radius_yd, LARGEST_RADIUS_YD), 4), colour=colour)


def kept_lights(lights: list[FixedLight], size: Point | None, remarks: Remarks) -> tuple[FixedLight, ...]:
    """Returns the lights that reach a picture of this size, and remarks on them. Raises InputError for too many."""

    def reaches(light: FixedLight) -> bool:
        if light.radius <= 0 or max(map(abs, light.at)) > FARTHEST:
            return False
        return not size or math.hypot(*(max(-a, a - b, 0) for a, b in zip(light.at, size, strict=True))) <= light.radius

    kept = tuple(filter(reaches, lights))
    if len(kept) > MOST_LIGHTS:
        raise InputError(t("light.too_many", "An encounter holds at most {most} lights.", most=MOST_LIGHTS), "lights")
    if lost := len(lights) - len(kept):
        remarks.skipped.append(t("import.lights_lost", "Lights that light nothing on the map left out: {n}.", n=lost))
    if kept:
        remarks.guessed.append(
            t(
                "import.lights_as_torches",
                "The map has {n} {n:light|lights}, each taken to be as bright as a torch. Lights show once it is dark.",
                n=len(kept),
            )
        )
    return kept


def suggest_darkness(share: float, remarks: Remarks) -> None:
    """Remarks on the darkness that a file suggests, as a share from 0 to 1. The scene's own is left alone."""
    if steps := round(10 * min(max(share, 0), 1)):
        remarks.skipped.append(t("import.darkness", "The map suggests darkness {n}, which was not set.", n=steps))
