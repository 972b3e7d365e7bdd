"""Places a frame's figures in a view, each as a picture with its name, or as an arrow at the edge."""

from collections.abc import Iterator, Sequence
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import Floats, Point
from tacmap.text import render
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.damage import Stamp, part_stamped
from tacmap.ui.map.images import Images
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.map.token_painter import ARROW, LEAST_RADIUS, arrow_sprite, paint_token, token_sprite
from tacmap.ui.shell.theme import Theme
from tacmap.views.frame import TokenView

_NAMES_FROM_SCALE = 11
_MOST_NAMED_AFAR = 20
"""From further off only selected figures are named, and not if they are more than this."""
_ARROW_DEGREES = 6
_Circle = tuple[float, float, float]
"""The x, y and radius of a figure on screen."""


class Look(NamedTuple):
    """All that decides how figures are drawn."""

    camera: Camera
    scale: float
    """The zoom that they are sized for. Pictures at every size that a zoom passes through would be slow."""
    theme: Theme
    language: str
    ratio: float


_Placed = tuple[TokenView, Stamp | None, _Circle | None, Label | None]
"""A figure, its picture if it has one, its circle if it is in view, and its name if that shows."""


def _arrows(tokens: Sequence[TokenView], pixels: Floats, look: Look) -> Iterator[_Placed]:
    """Places an arrow at the edge of the view for each figure outside it, but for those that are out."""
    middle = np.array((look.camera.width, look.camera.height)) / 2
    away = pixels - middle
    share = ((middle - ARROW) / np.abs(away).clip(min=1e-9)).min(axis=1, keepdims=True)
    lefts, tops = (np.rint(middle + away * share).astype(int) - ARROW).T.tolist()
    turns = np.rint(np.degrees(np.arctan2(away[:, 1], away[:, 0])) / _ARROW_DEGREES).astype(int) * _ARROW_DEGREES
    theme, ratio = look.theme, look.ratio
    for token, left, top, degrees in zip(tokens, lefts, tops, turns.tolist(), strict=True):
        stamp = None if token.out else (left, top, arrow_sprite(token.side, token.active, degrees, theme, ratio))
        yield token, stamp, None, None


def _name(token: TokenView, x: float, y: float, radius: float, language: str) -> Label:
    lines: tuple[tuple[str, str], ...] = ((token.name, "dim" if token.out else "text"),)
    if token.badges:
        lines += ((" · ".join(render(badge.label, language) for badge in token.badges), token.badges[0].tone),)
    behind = 150 <= token.bearing <= 210  # So that the cover in front of the figure shows.
    return Label(lines, QPointF(x, y), radius + 5, above=behind, names_a_figure=True)


class FigureLayer:
    """It keeps the figures' places, since most frames differ from the last only in a few or in their overlays."""

    def __init__(self, images: Images) -> None:
        self._images = images
        self._look: Look | None = None
        self._tokens: tuple[TokenView, ...] = ()
        self._placed: list[_Placed] = []

    def place(self, tokens: tuple[TokenView, ...], look: Look) -> None:
        if look != self._look:
            self._look, self._placed = look, self._place(tokens, look)
        elif tokens != self._tokens:
            self._placed = self._place_changed(tokens, look)
        self._tokens = tokens

    def move(self, tokens: tuple[TokenView, ...], look: Look) -> QRect:
        """Places the figures, and returns the part of the view in which they look different, apart from names."""
        old = self._placed
        self.place(tokens, look)
        if old is self._placed:
            return QRect()
        were, are = ({id(each): each for each in placed} for placed in (old, self._placed))
        changed = [were.get(key) or are[key] for key in were.keys() ^ are.keys()]
        if any(circle and not stamp for _, stamp, circle, _ in changed):
            return QRect(0, 0, look.camera.width, look.camera.height)
        return part_stamped(stamp for _, stamp, _, _ in changed if stamp)

    def paint(self, painter: QPainter, theme: Theme, labels: Labels, hurry: bool) -> None:
        """Draws the figures and queues their names. Unless in a `hurry`, it keeps names off the figures."""
        draw, afar = painter.drawImage, self._look and self._look.camera.scale < _NAMES_FROM_SCALE
        crowd = afar and sum(map(attrgetter("selected"), self._tokens)) > _MOST_NAMED_AFAR
        for token, stamp, circle, label in self._placed:
            if stamp:
                draw(*stamp)
            elif circle:
                paint_token(painter, token, QPointF(*circle[:2]), circle[2], self._images, theme)
            if label and circle and (token.active or not crowd):
                if token.radius_yd < 1 and not hurry:  # Riders are labelled over their vehicle.
                    x, y, radius = circle
                    labels.keep_clear((x - radius, y - radius, x + radius, y + radius))
                labels.add(label)

    def _place_changed(self, tokens: tuple[TokenView, ...], look: Look) -> list[_Placed]:
        old: dict[Point, _Placed] = {each[0].at: each for each in self._placed}
        kept = [
            same if (same := old.get(token.at)) and (same[0] is token or same[0] == token) else None for token in tokens
        ]
        fresh = iter(self._place([token for token, same in zip(tokens, kept, strict=True) if not same], look))
        return [same or next(fresh) for same in kept]

    def _place(self, tokens: Sequence[TokenView], look: Look) -> list[_Placed]:
        if not tokens:
            return []
        camera = look.camera
        xs, ys = zip(*map(attrgetter("at"), tokens), strict=True)
        pixels = np.array((xs, ys)).T * camera.scale + camera.offset
        radii = np.maximum(LEAST_RADIUS, np.array([each.radius_yd for each in tokens]) * look.scale)[:, None]
        in_view = ((pixels >= -radii) & (pixels - radii <= (camera.width, camera.height))).all(axis=1)
        flags, circles = in_view.tolist(), zip(*np.hstack((pixels, radii))[in_view].T.tolist(), strict=True)
        inside = self._in_view(zip(compress(tokens, flags), circles, strict=True), look)
        outside = _arrows([*compress(tokens, (~in_view).tolist())], pixels[~in_view], look)
        return [next(inside if flag else outside) for flag in flags]

    def _in_view(self, circles: Iterator[tuple[TokenView, _Circle]], look: Look) -> Iterator[_Placed]:
        images, theme, ratio, named = self._images, look.theme, look.ratio, look.camera.scale >= _NAMES_FROM_SCALE
        for token, circle in circles:
            x, y, radius = circle
            sprite = token_sprite(token, round(radius), images, theme, ratio)
            stamp = (round(x) - sprite.reach, round(y) - sprite.reach, sprite.image) if sprite else None
            label = _name(token, x, y, radius, look.language) if named or token.selected or token.active else None
            yield token, stamp, circle, label
