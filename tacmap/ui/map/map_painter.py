"""Draws a whole frame. Both windows and `tacmap render` use it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from tacmap.text import render
from tacmap.ui.map.annotation_painter import paint_annotations
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import saved
from tacmap.ui.map.ground_painter import map_theme
from tacmap.ui.map.images import Images
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.map.overlay_painter import OverlayPainter
from tacmap.ui.map.tiles import Tiles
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
    at: QPointF
    radius: float
    sprite: Sprite | None
    label: Label | None = None


class MapPainter:
    def __init__(self, images: Images, label_pixels: int = 11) -> None:
        self.images, self.label_pixels = images, label_pixels
        self._tiles: Callable[[str], Tiles] = lru_cache(_FLOORS_KEPT)(lambda _: Tiles(images))
        """The tiles of each floor that was shown lately."""
        self._sharp: Camera | None = None
        """The last camera that had all its tiles."""
        self._stand_in: QImage | None = None
        self._refilled_scale: float | None = None
        self._placed_for: tuple[object, ...] = ()
        self._tokens: tuple[TokenView, ...] = ()
        self._placed: list[_Placed] = []

    def paint(
        self,
        painter: QPainter,
        frame: Frame,
        camera: Camera,
        theme: Theme,
        language: str,
        *,
        under: Sequence[PaintLayer] = (),
        over: Sequence[PaintLayer] = (),
        progress: float = 1.0,
        hurry: bool = False,
    ) -> bool:
        """Draws a frame, and returns whether the view is sharp.

        `under` goes on the ground and `over` on the tokens. With `hurry`, a zoom stretches the last sharp ground until
        `refill` has drawn the new tiles.
        """
        theme = map_theme(frame.backdrop, theme)
        labels, ratio = Labels(camera.width, camera.height), painter.device().devicePixelRatioF()
        sharp = not (hurry and self._can_stand_in(frame.backdrop, camera, theme, ratio))
        if sharp:
            self._paint_ground(painter, frame.backdrop, camera, theme, under, labels)
            self._sharp, self._stand_in = camera, None
        else:
            self._paint_stand_in(painter, frame.backdrop, camera, theme, under)
        painter.setRenderHints(_SMOOTH)
        overlays = OverlayPainter(painter, frame.backdrop.grid, camera, theme, labels, language, progress)
        paint_annotations(painter, frame.backdrop.dressing.annotations, camera, theme, labels)
        overlays.under_tokens(frame.shapes)
        self._paint_tokens(painter, side_by_side(gliding(frame, progress)), camera, theme, labels, language)
        overlays.over_tokens(frame.shapes, frame.tokens)
        for layer in over:
            layer(painter, camera, labels)
        labels.paint(painter, self.label_pixels, theme)
        return sharp

    def _can_stand_in(self, backdrop: Backdrop, camera: Camera, theme: Theme, ratio: float) -> bool:
        old = self._sharp
        if old is None or camera.scale in (old.scale, self._refilled_scale):
            return False
        return self._stand_in is not None or self._tiles(backdrop.level).fill(backdrop, old, theme, ratio, seconds=0)

    def refill(self, backdrop: Backdrop, camera: Camera, theme: Theme, ratio: float) -> bool:
        """Draws a few tiles. Returns whether the next paint will be sharp."""
        full = self._tiles(backdrop.level).fill(backdrop, camera, map_theme(backdrop, theme), ratio, _REFILL_SECONDS)
        self._refilled_scale = camera.scale if full else None
        return full

    def _paint_ground(
        self,
        painter: QPainter,
        backdrop: Backdrop,
        camera: Camera,
        theme: Theme,
        under: Sequence[PaintLayer],
        labels: Labels,
    ) -> None:
        self._tiles(backdrop.level).paint(painter, backdrop, camera, theme)
        painter.setRenderHints(_SMOOTH)
        for layer in under:
            layer(painter, camera, labels)

    def _paint_stand_in(
        self, painter: QPainter, backdrop: Backdrop, camera: Camera, theme: Theme, under: Sequence[PaintLayer]
    ) -> None:
        old, ratio = self._sharp, painter.device().devicePixelRatioF()
        assert old
        if self._stand_in is None:
            self._stand_in = QImage(round(old.width * ratio), round(old.height * ratio), QImage.Format.Format_RGB32)
            self._stand_in.setDevicePixelRatio(ratio)
            with QPainter(self._stand_in) as ground:
                self._paint_ground(ground, backdrop, old, theme, under, Labels(old.width, old.height))
        box = QRectF(camera.to_screen(old.box[:2]), camera.to_screen(old.box[2:]))
        if not box.contains(whole := QRectF(0, 0, camera.width, camera.height)):
            painter.fillRect(whole, theme.colour("ground"))
        with saved(painter):
            painter.setRenderHints(_SMOOTH, False)
            painter.drawImage(box, self._stand_in)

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
        sized = self._sharp or camera
        if self._placed_for != (key := (camera, sized, theme, language, ratio)):
            self._placed_for, self._tokens, self._placed = key, (), []
        if self._tokens != tokens:
            old = {each.token.at: each for each in self._placed}
            placed = (
                same
                if (same := old.get(token.at)) and same.token == token
                else self._place(token, camera, radius_of(token, sized), theme, language, ratio)
                for token in tokens
            )
            self._tokens, self._placed = tokens, [each for each in placed if each]
        for token, at, radius, sprite, label in self._placed:
            if sprite:
                painter.drawImage(*sprite)
            else:
                paint_token(painter, token, at, radius, self.images, theme)
            if label and token.radius_yd < 1:  # Riders are labelled over their vehicle.
                labels.keep_clear((at.x() - radius, at.y() - radius, at.x() + radius, at.y() + radius))
            if label:
                labels.add(label)

    def _place(
        self, token: TokenView, camera: Camera, radius: float, theme: Theme, language: str, ratio: float
    ) -> _Placed | None:
        at = camera.to_screen(token.at)
        if not (-radius <= at.x() <= camera.width + radius and -radius <= at.y() <= camera.height + radius):
            return None if token.out else _Placed(token, at, radius, edge_arrow(token, at, camera, theme, ratio))
        placed = _Placed(token, at, radius, token_sprite(token, at, radius, self.images, theme, ratio))
        if camera.scale < _NAMES_FROM_SCALE and not (token.selected or token.active):
            return placed
        lines = [(token.name, "dim" if token.out else "text")]
        if token.badges:
            lines.append((" · ".join(render(badge.label, language) for badge in token.badges), token.badges[0].tone))
        # Behind the figure, so that the cover in front of it shows.
        return placed._replace(
            label=Label(tuple(lines), at, radius + 5, above=150 <= token.bearing <= 210, names_a_figure=True)
        )
