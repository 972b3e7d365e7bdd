"""Makes room for figures that share a hex."""

import math
from collections import defaultdict

from tacmap.geometry.hexes import Point
from tacmap.schema import replace
from tacmap.views.frame import TokenView


def places_round(middle: Point, radius: float, count: int) -> list[Point]:
    """Returns where figures of this radius are drawn when so many share a hex, in the order of their names."""
    away = radius * 0.74
    angles = (math.tau * (place / count + 7 / 12) for place in range(count))
    return [(middle[0] + away * math.cos(angle), middle[1] + away * math.sin(angle)) for angle in angles]


def _bearing(start: Point, end: Point) -> int:
    return round(math.degrees(math.atan2(end[0] - start[0], start[1] - end[1]))) % 360


def side_by_side(tokens: tuple[TokenView, ...]) -> tuple[TokenView, ...]:
    """Returns the tokens, with those of one size that share a hex made smaller and set round its middle."""
    if len({token.at for token in tokens}) == len(tokens):
        return tokens
    crowds: defaultdict[tuple[Point, float], list[int]] = defaultdict(list)
    for n, token in enumerate(tokens):
        crowds[token.at, token.radius_yd].append(n)
    moved = list(tokens)
    for (middle, radius), crowd in crowds.items():
        if len(crowd) == 1:
            continue
        places = places_round(middle, radius, len(crowd))
        size = min(radius * 0.7, 0.52 * math.dist(places[0], places[1]))
        apart = [
            replace(tokens[n], at=at, radius_yd=size, outward=_bearing(middle, at))
            for at, n in zip(places, sorted(crowd, key=lambda n: tokens[n].name), strict=True)
        ]
        apart.sort(key=lambda each: not (each.active or each.selected))  # Rings go under the neighbours.
        for n, token in zip(crowd, apart, strict=True):
            moved[n] = token
    return tuple(moved)
