"""Where the players' camera looks. It goes by their frame alone, so it can point at no secret."""

from collections.abc import Iterable
from math import dist

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Box, Point
from tacmap.rules.api.shapes import Line, Marker
from tacmap.views.frame import corners_of_figures
from tacmap.views.players import PlayerFrame, known_extent

_NEEDED_YD, _WANTED_YD = 5, 12
_IN_MELEE_NEEDED_YD, _IN_MELEE_WANTED_YD = 2, 5
_MELEE_GAP_YD = 2
_BEYOND_THE_KNOWN_YD = 1
_MOST_SLACK = 1.8


def round_the_figures(frame: PlayerFrame, old: Box | None, pointed: Iterable[Point] = ()) -> Box:
    """Returns the box that the players' camera shows, round the figures and any points marked.

    The old box is kept while it serves, since a picture that shifts at each step smears in a video call.
    """
    known, points = known_extent(frame), list(pointed)
    if not frame.map.tokens:
        return _joined(known, points)
    heart = _joined(_heart(frame), points)
    known = _joined(known, [heart[:2], heart[2:]])
    least, most = (_IN_MELEE_NEEDED_YD, _IN_MELEE_WANTED_YD) if _in_melee(frame) else (_NEEDED_YD, _WANTED_YD)
    needed = _within(_grown(heart, least), known)
    wanted = _within(_grown(heart, most), _grown(known, _BEYOND_THE_KNOWN_YD))
    return old if old and _within(needed, old) == needed and _area(old) <= _MOST_SLACK * _area(wanted) else wanted


@by_identity()
def _in_melee(frame: PlayerFrame) -> bool:
    """Whether one of their figures is at blows with a foe, when single hexes and facings matter most."""
    standing = [each for each in frame.map.tokens if not each.out]
    foes = [each for each in standing if each.side == "foes"]
    return any(
        dist(own.at, foe.at) - own.radius_yd - foe.radius_yd <= _MELEE_GAP_YD
        for own in standing
        if own.side == "players"
        for foe in foes
    )


@by_identity()
def _heart(frame: PlayerFrame) -> Box:
    """Returns the box round a frame's figures, its marks and any attack or move."""
    points = [*corners_of_figures(frame.map.tokens)]
    for shape in frame.map.shapes:
        if isinstance(shape, Marker):
            points.append(shape.at)
        elif isinstance(shape, Line) and (frame.declared or shape.trail):
            points += shape.points
    return _joined((*points[0], *points[0]), points)


def _joined(box: Box, points: list[Point]) -> Box:
    xs, ys = zip(box[:2], box[2:], *points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _grown(box: Box, by: float) -> Box:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def _within(box: Box, limit: Box) -> Box:
    return max(box[0], limit[0]), max(box[1], limit[1]), min(box[2], limit[2]), min(box[3], limit[3])


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
