"""Cover as a target, in any system."""

import shapely

from tacmap.geometry.hexes import Hex, Point
from tacmap.scene import Cover, Scene
from tacmap.scene.materials import LABELS
from tacmap.text import Text


def nearest_point(cover: Cover, origin: Point) -> Point:
    x, y = shapely.shortest_line(cover.shape, shapely.Point(origin)).coords[0]
    return x, y


def nearest_hex_of(scene: Scene, cover: Cover, origin: Hex) -> Hex:
    return scene.grid.hex_at(nearest_point(cover, scene.grid.centre(origin)))


def public_label(cover: Cover) -> Text | None:
    """Returns what the players' log calls a piece of cover, or None if it is hidden or secret.

    That is its material, since its name is for the GM alone.
    """
    return None if cover.hidden or cover.secret else LABELS[cover.material]
