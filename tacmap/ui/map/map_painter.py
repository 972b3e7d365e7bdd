"""Draws a whole frame. Both windows and `tacmap render` use it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QPainter

from tacmap.ui.map.annotation_painter import paint_annotations
from tacmap.ui.map.backdrop.ground_painter import map_theme
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import SMOOTH
from tacmap.ui.map.figure_layer import FigureLayer, Look
from tacmap.ui.map.ground_picture import Coat, GroundPicture
from tacmap.ui.map.images import Images
from tacmap.ui.map.labels import LabelPlaces, Labels
from tacmap.ui.map.overlay_painter import OverlayPainter
from tacmap.ui.shell.theme import Theme
from tacmap.views.crowding import side_by_side
from tacmap.views.frame import Backdrop, Frame
from tacmap.views.telling.gliding import gliding

PaintLayer = Callable[[QPainter, Camera, Labels], None]
"""Something extra that a window draws, in screen pixels."""

_FLOORS_KEPT = 4
_REFILL_SECONDS, _NEW_FLOOR_SECONDS = 0.008, 0.03


class _Sharp(NamedTuple):
    """A ground that was painted with all its tiles."""

    ground: GroundPicture
    backdrop: Backdrop
    camera: Camera


class MapPainter:
    def __init__(self, images: Images, label_pixels: int = 11) -> None:
        self.images, self.label_pixels = images, label_pixels
        self._ground: Callable[[str], GroundPicture] = lru_cache(_FLOORS_KEPT)(lambda _: GroundPicture(images))
        """The ground of each floor that was shown lately."""
        self._sharp: _Sharp | None = None
        self._stretching = False
        self._refilled: tuple[str, float] | None = None
        """The floor and the scale whose tiles `refill` has finished."""
        self._figures = FigureLayer(images)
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

        `under` goes on the ground and `over` on the tokens. With `hurry`, the last sharp ground stands in after a
        zoom, or for a floor that is slow to draw, and names keep their places, until `refill` has drawn the new tiles.
        """
        theme, ground = map_theme(frame.backdrop, theme), self._ground(frame.backdrop.level)
        labels, ratio = Labels(camera.width, camera.height), painter.device().devicePixelRatioF()
        self._stretching = hurry and self._can_stretch(frame.backdrop, camera, theme, ratio)
        if self._stretching and self._sharp:
            self._sharp.ground.stretch(painter, camera, theme)
        else:
            ground.paint(painter, frame.backdrop, under, camera, theme)
            self._sharp, self._refilled = _Sharp(ground, frame.backdrop, camera), None
        painter.setRenderHints(SMOOTH)
        overlays = OverlayPainter(painter, frame.backdrop.grid, camera, theme, labels, language, progress)
        paint_annotations(painter, frame.backdrop.dressing.annotations, camera, theme, labels)
        overlays.under_tokens(frame.shapes)
        look = Look(camera, self._sharp.camera.scale, theme, language, ratio)
        self._figures.paint(painter, side_by_side(gliding(frame, progress)), look, labels, self._stretching)
        overlays.over_tokens(frame.shapes, frame.tokens)
        for layer in over:
            layer(painter, camera, labels)
        if self._stretching:
            labels.paint_as_before(painter, self.label_pixels, theme, self._label_places)
        else:
            self._label_places = labels.paint(painter, self.label_pixels, theme)
        return not self._stretching

    def _can_stretch(self, backdrop: Backdrop, camera: Camera, theme: Theme, ratio: float) -> bool:
        if self._sharp is None or self._refilled == (backdrop.level, camera.scale):
            return False
        (ground, old, old_camera), tiles = self._sharp, self._ground(backdrop.level).tiles
        if backdrop.level != old.level:
            if backdrop.ground is not old.ground or backdrop.picture != old.picture:
                return False  # It is another map.
            return self._stretching or not tiles.fill(backdrop, camera, theme, ratio, _NEW_FLOOR_SECONDS)
        if camera.scale == old_camera.scale or tiles is not ground.tiles:
            return False
        return self._stretching or tiles.fill(backdrop, old_camera, theme, ratio, seconds=0)

    def refill(self, backdrop: Backdrop, camera: Camera, theme: Theme, ratio: float) -> bool:
        """Draws a few tiles. Returns whether the next paint will be sharp."""
        tiles = self._ground(backdrop.level).tiles
        full = tiles.fill(backdrop, camera, map_theme(backdrop, theme), ratio, _REFILL_SECONDS)
        self._refilled = (backdrop.level, camera.scale) if full else None
        return full
