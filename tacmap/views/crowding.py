"""Makes room for figures that share a hex."""

import math
from collections import defaultdict

from tacmap.geometry.hexes import Point
from tacmap.schema import replace
from tacmap.views.frame import TokenView


def side_by_side(tokens: tuple[TokenView, ...]) -> tuple[TokenView, ...]:
    """Returns the tokens, with those of one size that share a hex made smaller and set round its middle."""
    if len({token.at for token in tokens}) == len(tokens):
        return tokens
    crowds: defaultdict[tuple[Point, float], list[int]] = defaultdict(list)
    for n, token in enumerate(tokens):
        crowds[token.at, token.radius_yd].append(n)
    moved = list(tokens)
    for ((x, y), radius), crowd in crowds.items():
        if len(crowd) == 1:
            continue
        away = radius * (0.62 if len(crowd) == 2 else 0.72)
        size = min(radius * 0.7, 1.12 * away * math.sin(math.pi / len(crowd)))
        for place, n in enumerate(sorted(crowd, key=lambda n: tokens[n].name)):
            angle = math.tau * (place / len(crowd) + 7 / 12)
            moved[n] = replace(tokens[n], at=(x + away * math.cos(angle), y + away * math.sin(angle)), radius_yd=size)
    return tuple(moved)
