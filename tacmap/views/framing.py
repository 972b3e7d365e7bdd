"""Where the players' camera looks. It goes by their frame alone, so it can point at no secret."""

from collections.abc import Iterable

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Box, Point
from tacmap.rules.api.shapes import Line, Marker
from tacmap.views.frame import corners_of_figures
from tacmap.views.players import PlayerFrame, known_extent

_NEEDED_YD, _WANTED_YD = 5, 12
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
    needed = _within(_grown(heart, _NEEDED_YD), known)
    wanted = _within(_grown(heart, _WANTED_YD), _grown(known, _BEYOND_THE_KNOWN_YD))
    return old if old and _within(needed, old) == needed and _area(old) <= _MOST_SLACK * _area(wanted) else wanted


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
