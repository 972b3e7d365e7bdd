"""All that lies under the shapes and figures of a view, kept as one picture: tiles, night, shading and fog."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPainter, QRegion

from tacmap.geometry.hexes import Box
from tacmap.ui.map.backdrop.tiles import Tiles
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import saved
from tacmap.ui.map.images import Images
from tacmap.ui.shell.theme import Theme
from tacmap.views.frame import Backdrop

_BLUR_PIXELS = 14
"""How far a change may show beyond its box, when the map is small."""


class Coat(NamedTuple):
    """Something painted over the tiles, by `paint(painter, subject, camera, *more)`.

    Its look may depend on nothing else, since equal coats are not painted again.
    """

    paint: Callable[..., None]
    subject: object
    more: tuple[object, ...] = ()
    changes: Callable[[Any, Any], Iterable[Box] | None] | None = None
    """Given two subjects, the boxes in yards outside which they look alike, or None if they may differ anywhere."""


def _changes(old: Sequence[Coat], new: Sequence[Coat]) -> list[Box] | None:
    """Returns the boxes in which two lists of coats look different, or None if that may be anywhere."""
    if len(old) != len(new):
        return None
    boxes: list[Box] = []
    for was, coat in zip(old, new, strict=True):
        if was != coat:
            alike = (was.paint, was.more) == (coat.paint, coat.more)
            if not (alike and coat.changes) or (found := coat.changes(was.subject, coat.subject)) is None:
                return None
            boxes += found
    return boxes


def _pixels_round(boxes: list[Box], camera: Camera) -> QRect:
    """Returns the part of the view that holds all that shows of some boxes."""
    whole, found, to_screen = QRect(0, 0, camera.width + 1, camera.height + 1), QRect(), camera.transform.mapRect
    for left, top, right, bottom in boxes:
        box = to_screen(QRectF(left, top, right - left, bottom - top)).toAlignedRect()
        found |= box.adjusted(-_BLUR_PIXELS, -_BLUR_PIXELS, _BLUR_PIXELS, _BLUR_PIXELS) & whole
    return found


class GroundPicture:
    """One floor's tiles with their coats, as one camera shows them."""

    def __init__(self, images: Images) -> None:
        self.tiles = Tiles(images)
        self.camera: Camera | None = None
        """The one that the picture was last made for."""
        self._made_for: object = None
        self._coats: Sequence[Coat] = ()
        self._picture = QImage()

    def update(self, backdrop: Backdrop, coats: Sequence[Coat], camera: Camera, theme: Theme, ratio: float) -> QRect:
        """Brings the picture up to date, and returns the part of the view that this changed."""
        self.tiles.fill(backdrop, camera, theme, ratio)
        # If a coat fails, half a picture must not pass for the last whole one.
        made_for, self._made_for = self._made_for, None
        changed, mended = _changes(self._coats, coats), self.tiles.take_changes()
        if changed is None or mended is None or made_for != (camera, ratio):
            self._make(coats, camera, ratio)
            part = QRect(0, 0, camera.width, camera.height)
        elif part := _pixels_round(changed + mended, camera):
            self._make(coats, camera, ratio, part)
        self._made_for, self._coats, self.camera = (camera, ratio), tuple(coats), camera
        return part

    def paint(self, painter: QPainter) -> None:
        painter.drawImage(0, 0, self._picture)

    def _make(self, coats: Sequence[Coat], camera: Camera, ratio: float, part: QRect | None = None) -> None:
        if self._picture.size() != (size := QSize(int(camera.width * ratio + 1), int(camera.height * ratio + 1))):
            self._picture = QImage(size, QImage.Format.Format_RGB32)
        self._picture.setDevicePixelRatio(ratio)
        with QPainter(self._picture) as painter:
            if part:
                painter.setClipRect(part)
            self.tiles.paint(painter, camera)
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for coat in coats:
                coat.paint(painter, coat.subject, camera, *coat.more)

    def stretch(self, painter: QPainter, camera: Camera, theme: Theme) -> None:
        """Paints the last picture where another camera would show it."""
        assert self.camera
        old, ratio = self.camera, self._picture.devicePixelRatio()
        box = QRectF(camera.to_screen(old.box[:2]), camera.to_screen(old.box[2:]))
        with saved(painter):
            painter.setRenderHints(painter.renderHints(), False)
            covered = QRegion(box.toAlignedRect().adjusted(2, 2, -2, -2))
            for bare in QRegion(0, 0, camera.width, camera.height) - covered:  # type: ignore[attr-defined]
                painter.fillRect(bare, theme.colour("ground"))
            painter.drawImage(box, self._picture, QRectF(0, 0, old.width * ratio, old.height * ratio))
