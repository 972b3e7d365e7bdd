"""Draws a whole frame. Both windows and `tacmap render` use it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QMargins, QRect, Qt
from PySide6.QtGui import QPainter

from tacmap.ui.map.annotation_painter import paint_annotations
from tacmap.ui.map.backdrop.ground_painter import map_theme
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.damage import Stamp, animated_part, changed_part, differing_stamps, part_stamped
from tacmap.ui.map.drawing import SMOOTH, saved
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
_FAR_ZOOM = 2
"""Zoomed out further than this at once, figures take their new size, since many more come into view."""
_ROOM_FOR_LABELS = QMargins(120, 70, 120, 70)
"""Most labels that change lie this near to another change, which spares a second pass for them."""


class _Sharp(NamedTuple):
    """A ground that was painted with all its tiles."""

    ground: GroundPicture
    backdrop: Backdrop
    camera: Camera


class _Mended(NamedTuple):
    """What a picture shows that is kept to be mended."""

    setting: object
    """All that it depends on as a whole."""
    frame: Frame
    progress: float
    labels: list[Stamp]


class MapPainter:
    def __init__(self, images: Images, label_pixels: int = 11) -> None:
        self.images, self.label_pixels = images, label_pixels
        self._ground: Callable[[str], GroundPicture] = lru_cache(_FLOORS_KEPT)(lambda _: GroundPicture(images))
        """The ground of each floor that was shown lately."""
        self._sharp: _Sharp | None = None
        self._mended: _Mended | None = None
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
        theme, ratio = map_theme(frame.backdrop, theme), painter.device().devicePixelRatioF()
        self._stretching, self._mended = hurry and self._can_stretch(frame.backdrop, camera, theme, ratio), None
        if not self._stretching:
            self._update_ground(frame.backdrop, under, camera, theme, ratio)
        assert self._sharp
        sized_for = self._sharp.camera.scale
        look = Look(camera, sized_for if sized_for < _FAR_ZOOM * camera.scale else camera.scale, theme, language, ratio)
        self._figures.place(side_by_side(gliding(frame, progress)), look)
        self._draw(painter, frame, look, over, progress)
        return not self._stretching

    def mend(
        self,
        painter: QPainter,
        frame: Frame,
        camera: Camera,
        theme: Theme,
        language: str,
        *,
        under: Sequence[Coat] = (),
        progress: float = 1.0,
    ) -> QRect:
        """Draws a frame over the one that was mended last, only where they differ. Returns that part of the view.

        After `forget` or `paint`, it draws the whole.
        """
        backdrop, last, self._mended, self._stretching = frame.backdrop, self._mended, None, False
        theme, ratio = map_theme(backdrop, theme), painter.device().devicePixelRatioF()
        look = Look(camera, camera.scale, theme, language, ratio)
        setting = look, self.label_pixels, backdrop.level, backdrop.grid, backdrop.dressing.annotations
        part = self._update_ground(backdrop, under, camera, theme, ratio)
        part |= self._figures.move(side_by_side(gliding(frame, progress)), look)
        if last is None or last.setting != setting:
            part = QRect(0, 0, camera.width, camera.height)
        else:
            part |= changed_part(last.frame, frame, camera)
            part |= animated_part(frame, camera) if progress != last.progress else QRect()
            part = part.marginsAdded(_ROOM_FOR_LABELS) if part else part
        labels = self._draw_within(part, painter, frame, look, progress)
        pushed = part_stamped(differing_stamps(last.labels, labels)) if last else QRect()
        if pushed and not part.contains(pushed & QRect(0, 0, camera.width, camera.height)):
            self._draw_within(pushed, painter, frame, look, progress)
        self._mended = _Mended(setting, frame, progress, labels)
        return part | pushed

    def forget(self) -> None:
        """Notes that the last picture is no longer there to be mended."""
        self._mended = None

    def _update_ground(
        self, backdrop: Backdrop, under: Sequence[Coat], camera: Camera, theme: Theme, ratio: float
    ) -> QRect:
        ground = self._ground(backdrop.level)
        part = ground.update(backdrop, under, camera, theme, ratio)
        self._sharp, self._refilled = _Sharp(ground, backdrop, camera), None
        return part

    def _draw_within(self, part: QRect, painter: QPainter, frame: Frame, look: Look, progress: float) -> list[Stamp]:
        with saved(painter):
            painter.setClipRect(part, Qt.ClipOperation.IntersectClip)
            return self._draw(painter, frame, look, (), progress)

    def _draw(
        self, painter: QPainter, frame: Frame, look: Look, over: Sequence[PaintLayer], progress: float
    ) -> list[Stamp]:
        """Draws the ground and the figures, which must be up to date, and all else. Returns the labels."""
        assert self._sharp
        camera, theme, labels = look.camera, look.theme, Labels(look.camera.width, look.camera.height)
        if self._stretching:
            self._sharp.ground.stretch(painter, camera, theme)
        else:
            self._sharp.ground.paint(painter)
        painter.setRenderHints(SMOOTH)
        overlays = OverlayPainter(painter, frame.backdrop.grid, camera, theme, labels, look.language, progress)
        paint_annotations(painter, frame.backdrop.dressing.annotations, camera, theme, labels)
        overlays.under_tokens(frame.shapes)
        self._figures.paint(painter, theme, labels, self._stretching)
        overlays.over_tokens(frame.shapes, frame.tokens)
        for layer in over:
            layer(painter, camera, labels)
        if self._stretching:
            labels.paint_as_before(painter, self.label_pixels, theme, self._label_places)
        else:
            self._label_places = labels.paint(painter, self.label_pixels, theme)
        return labels.stamps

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

    def refill(
        self, backdrop: Backdrop, camera: Camera, theme: Theme, ratio: float, seconds: float = _REFILL_SECONDS
    ) -> bool:
        """Draws tiles for about so long. Returns whether the next paint will be sharp."""
        tiles = self._ground(backdrop.level).tiles
        full = tiles.fill(backdrop, camera, map_theme(backdrop, theme), ratio, seconds)
        self._refilled = (backdrop.level, camera.scale) if full else None
        return full
