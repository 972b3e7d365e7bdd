"""Draws a whole frame. Both windows and `tacmap render` use it."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QPainter

from tacmap.text import render
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.images import Images
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.map.overlay_painter import OverlayPainter
from tacmap.ui.map.tiles import Tiles
from tacmap.ui.map.token_painter import paint_edge_arrow, paint_token, radius_of
from tacmap.ui.theme import Theme
from tacmap.views.frame import Frame, TokenView

Layer = Callable[[QPainter, Camera, Labels], None]
"""Something extra that a window draws, in screen pixels."""

_NAMES_FROM_SCALE = 11


class MapPainter:
    def __init__(self, images: Images, label_pixels: int = 11) -> None:
        self.images, self.label_pixels = images, label_pixels
        self._tiles = Tiles(images)

    def paint(
        self,
        painter: QPainter,
        frame: Frame,
        camera: Camera,
        theme: Theme,
        language: str,
        *,
        under: Sequence[Layer] = (),
        over: Sequence[Layer] = (),
        progress: float = 1.0,
        hurry: bool = False,
    ) -> bool:
        """`under` goes on the ground and `over` on the tokens. Returns whether the view is sharp yet."""
        sharp = self._tiles.paint(painter, frame.backdrop, camera, theme, hurry)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        labels = Labels(camera.width, camera.height)
        for layer in under:
            layer(painter, camera, labels)
        overlays = OverlayPainter(painter, frame.backdrop.grid, camera, theme, labels, language, progress)
        overlays.under_tokens(frame.shapes)
        for token in frame.tokens:
            self._token(painter, token, camera, theme, labels, language)
        overlays.over_tokens(frame.shapes)
        for layer in over:
            layer(painter, camera, labels)
        labels.paint(painter, self.label_pixels, theme)
        return sharp

    def _token(
        self, painter: QPainter, token: TokenView, camera: Camera, theme: Theme, labels: Labels, language: str
    ) -> None:
        at, radius = camera.to_screen(token.at), radius_of(token, camera)
        x, y = at.x(), at.y()
        if not (-radius <= x <= camera.width + radius and -radius <= y <= camera.height + radius):
            if not token.out:
                paint_edge_arrow(painter, token, camera, theme)
            return
        paint_token(painter, token, at, radius, self.images, theme)
        if camera.scale < _NAMES_FROM_SCALE and not (token.selected or token.active):
            return
        if token.radius_yd < 1:  # Riders are labelled over their vehicle.
            labels.keep_clear((x - radius, y - radius, x + radius, y + radius))
        badges = [(render(badge.label, language), badge.tone) for badge in token.badges[:3]]
        labels.add(Label(((token.name, "dim" if token.out else "text"), *badges), at, radius + 5))
