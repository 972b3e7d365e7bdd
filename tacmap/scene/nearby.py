"""Finds the cover near a place by the pieces' boxes, whether it stands or not."""

import math
from collections.abc import Callable

import numpy as np
import shapely

from tacmap.cache import EachByIdentity, by_identity
from tacmap.geometry.hexes import Box, Floats, Point
from tacmap.scene.cover import Cover


def _box_of(piece: Cover) -> bytes:
    """Returns a piece's box as the bytes of an array, so that thousands can be joined at once."""
    xs, ys = zip(*piece.points, strict=True)
    return np.array((min(xs), min(ys), max(xs), max(ys)), dtype=float).tobytes()


_boxes_of = EachByIdentity(_box_of)


@by_identity()
def _boxes(cover: tuple[Cover, ...]) -> Floats:
    """Returns the rows left, top, right and bottom of the box round each piece."""
    return np.frombuffer(b"".join(_boxes_of(cover))).reshape(-1, 4).T


def _gaps(cover: tuple[Cover, ...], box: Box) -> Floats:
    """Returns, for each piece, a distance from a box that it comes no nearer than."""
    left, top, right, bottom = _boxes(cover)
    gaps: Floats = np.maximum(np.maximum(left - box[2], box[0] - right), np.maximum(top - box[3], box[1] - bottom))
    return gaps


def cover_round(cover: tuple[Cover, ...], box: Box, reach_yd: float = 0) -> list[Cover]:
    """Returns, in their order, at least the pieces that come within reach of a box."""
    return [cover[n] for n in (_gaps(cover, box) <= reach_yd).nonzero()[0].tolist()]


def nearest_cover(cover: tuple[Cover, ...], point: Point, counts: Callable[[Cover], bool]) -> Cover | None:
    """Returns the nearest piece that counts. Of several that are as near, it is the first."""
    gaps, here, best = _gaps(cover, (*point, *point)), shapely.Point(point), (math.inf, -1)
    for n in gaps.argsort().tolist():
        if gaps[n] > best[0]:
            break
        if counts(cover[n]):
            best = min(best, (here.distance(cover[n].shape), n))
    return cover[best[1]] if best[1] >= 0 else None
