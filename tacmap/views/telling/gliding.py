"""Where a moving figure is drawn while its move is animated."""

from tacmap.geometry.hexes import Point
from tacmap.rules.api.shapes import Line
from tacmap.schema import replace
from tacmap.views.frame import Frame, TokenView

_ARRIVES_AT = 0.7
"""The share of the animation that a move takes."""


def travelled(points: tuple[Point, ...], progress: float) -> tuple[Point, ...]:
    """Returns the part of a trail that has been walked when the animation has got this far."""
    if progress >= _ARRIVES_AT:
        return points
    steps, part = divmod(progress / _ARRIVES_AT * (len(points) - 1), 1)
    (x, y), (next_x, next_y) = points[int(steps)], points[int(steps) + 1]
    return (*points[: int(steps) + 1], (x + (next_x - x) * part, y + (next_y - y) * part))


def gliding(frame: Frame, progress: float) -> tuple[TokenView, ...]:
    """Returns the frame's tokens, with one at the end of each trail put back along it."""
    if progress >= _ARRIVES_AT:
        return frame.tokens
    tokens = list(frame.tokens)
    for trail in (shape for shape in frame.shapes if isinstance(shape, Line) and shape.trail):
        there = [n for n, token in enumerate(tokens) if token.at == trail.points[-1]]
        if there:
            mover = max(there, key=lambda n: (tokens[n].active, not tokens[n].out))
            tokens[mover] = replace(tokens[mover], at=travelled(trail.points, progress)[-1])
    return tuple(tokens)
