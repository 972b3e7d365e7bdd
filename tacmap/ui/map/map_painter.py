"""Draws a whole frame. Both windows and `tacmap render` use it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import Point
from tacmap.text import render
from tacmap.ui.map.annotation_painter import paint_annotations
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.ground_painter import map_theme
from tacmap.ui.map.ground_picture import Coat, GroundPicture
from tacmap.ui.map.images import Images
from tacmap.ui.map.labels import Label, LabelPlaces, Labels
from tacmap.ui.map.overlay_painter import OverlayPainter
from tacmap.ui.map.token_painter import Sprite, edge_arrow, paint_token, radius_of, token_sprite
from tacmap.ui.shell.theme import Theme
from tacmap.views.crowding import side_by_side
from tacmap.views.frame import Backdrop, Frame, TokenView
from tacmap.views.telling.gliding import gliding

PaintLayer = Callable[[QPainter, Camera, Labels], None]
"""Something extra that a window draws, in screen pixels."""

_NAMES_FROM_SCALE = 11
_FLOORS_KEPT = 4
_REFILL_SECONDS = 0.008
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


class _Placed(NamedTuple):
    """A token as one camera shows it."""

    token: TokenView
    x: float
    y: float
    radius: float
    sprite: Sprite | None
    label: Label | None = None


class MapPainter:
    def __init__(self, images: Images, label_pixels: int = 11) -> None:
        self.images, self.label_pixels = images, label_pixels
        self._ground: Callable[[str], GroundPicture] = lru_cache(_FLOORS_KEPT)(lambda _: GroundPicture(images))
        """The ground of each floor that was shown lately."""
        self._sharp: tuple[str, Camera] | None = None
        """The last floor and camera that had all their tiles."""
        self._stretching = False
        self._refilled_scale: float | None = None
        self._placed_for: tuple[object, ...] = ()
        self._tokens: tuple[TokenView, ...] = ()
        self._placed: list[_Placed] = []
        self._label_places: LabelPlaces = {}

    def paint(
        self,
        painter: QPainter,
        frame: Frame,
        camera: Camera,
        theme: Theme,
        language: str,
        *,
        under: Sequence[Coat] = (),
        over: Sequence[PaintLayer] = (),
        progress: float = 1.0,
        hurry: bool = False,
    ) -> bool:
        """Draws a frame, and returns whether the view is sharp.

        `under` goes on the ground and `over` on the tokens. With `hurry`, a zoom stretches the last sharp ground, and
        names keep their places by their figures, until `refill` has drawn the new tiles.
        """
        theme, ground = map_theme(frame.backdrop, theme), self._ground(frame.backdrop.level)
        labels, ratio = Labels(camera.width, camera.height), painter.device().devicePixelRatioF()
        self._stretching = hurry and self._can_stretch(frame.backdrop, camera, theme, ratio)
        if self._stretching:
            ground.stretch(painter, camera, theme)
        else:
            ground.paint(painter, frame.backdrop, under, camera, theme)
            self._sharp = frame.backdrop.level, camera
        painter.setRenderHints(_SMOOTH)
        overlays = OverlayPainter(painter, frame.backdrop.grid, camera, theme, labels, language, progress)
        paint_annotations(painter, frame.backdrop.dressing.annotations, camera, theme, labels)
        overlays.under_tokens(frame.shapes)
        self._paint_tokens(painter, side_by_side(gliding(frame, progress)), camera, theme, labels, language)
        overlays.over_tokens(frame.shapes, frame.tokens)
        for layer in over:
            layer(painter, camera, labels)
        if self._stretching:
            labels.paint_as_before(painter, self.label_pixels, theme, self._label_places)
        else:
            self._label_places = labels.paint(painter, self.label_pixels, theme)
        return not self._stretching

    def _can_stretch(self, backdrop: Backdrop, camera: Camera, theme: Theme, ratio: float) -> bool:
        ground = self._ground(backdrop.level)
        old = ground.camera
        if old is None or self._sharp != (backdrop.level, old) or camera.scale in (old.scale, self._refilled_scale):
            return False
        return self._stretching or ground.tiles.fill(backdrop, old, theme, ratio, seconds=0)

    def refill(self, backdrop: Backdrop, camera: Camera, theme: Theme, ratio: float) -> bool:
        """Draws a few tiles. Returns whether the next paint will be sharp."""
        tiles = self._ground(backdrop.level).tiles
        full = tiles.fill(backdrop, camera, map_theme(backdrop, theme), ratio, _REFILL_SECONDS)
        self._refilled_scale = camera.scale if full else None
        return full

    def _paint_tokens(
        self,
        painter: QPainter,
        tokens: tuple[TokenView, ...],
        camera: Camera,
        theme: Theme,
        labels: Labels,
        language: str,
    ) -> None:
        """Draws the tokens and queues their labels.

        Their places are cached, since most frames differ from the last only in their overlays.
        """
        ratio = painter.device().devicePixelRatioF()
        # Pictures at every size that a zoom passes through would cost more than the rest.
        sized = self._sharp[1] if self._sharp else camera
        if self._placed_for != (key := (camera, sized, theme, language, ratio)):
            self._placed_for, self._tokens, self._placed = key, (), []
        if self._tokens != tokens:
            old, (left, top), scale = {each.token.at: each for each in self._placed}, camera.offset, camera.scale
            placed = (
                same
                if (same := old.get(token.at)) and (same.token is token or same.token == token)
                else self._place(token, (token.at[0] * scale + left, token.at[1] * scale + top), *key)
                for token in tokens
            )
            self._tokens, self._placed = tokens, [each for each in placed if each]
        for token, x, y, radius, sprite, label in self._placed:
            if sprite:
                painter.drawImage(*sprite)
            else:
                paint_token(painter, token, QPointF(x, y), radius, self.images, theme)
            if label and token.radius_yd < 1 and not self._stretching:  # Riders are labelled over their vehicle.
                labels.keep_clear((x - radius, y - radius, x + radius, y + radius))
            if label:
                labels.add(label)

    def _place(
        self, token: TokenView, at: Point, camera: Camera, sized: Camera, theme: Theme, language: str, ratio: float
    ) -> _Placed | None:
        (x, y), radius = at, radius_of(token, sized)
        if not (-radius <= x <= camera.width + radius and -radius <= y <= camera.height + radius):
            return None if token.out else _Placed(token, x, y, radius, edge_arrow(token, at, camera, theme, ratio))
        sprite = token_sprite(token, at, radius, self.images, theme, ratio)
        if camera.scale < _NAMES_FROM_SCALE and not (token.selected or token.active):
            return _Placed(token, x, y, radius, sprite)
        behind = 150 <= token.bearing <= 210  # So that the cover in front of the figure shows.
        label = Label(_name_lines(token, language), QPointF(x, y), radius + 5, above=behind, names_a_figure=True)
        return _Placed(token, x, y, radius, sprite, label)


def _name_lines(token: TokenView, language: str) -> tuple[tuple[str, str], ...]:
    name = token.name, "dim" if token.out else "text"
    if not token.badges:
        return (name,)
    return name, (" · ".join(render(badge.label, language) for badge in token.badges), token.badges[0].tone)
