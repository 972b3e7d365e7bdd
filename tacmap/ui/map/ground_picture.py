"""All that lies under the shapes and figures of a view, kept as one picture: tiles, night, shading and fog."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import saved, smooth_painter
from tacmap.ui.map.images import Images
from tacmap.ui.map.tiles import Tiles
from tacmap.ui.shell.theme import Theme
from tacmap.views.frame import Backdrop


class Coat(NamedTuple):
    """Something painted over the tiles, by `paint(painter, subject, camera, *more)`.

    Its look may depend on nothing else, since equal coats are not painted again.
    """

    paint: Callable[..., None]
    subject: object
    more: tuple[object, ...] = ()


class GroundPicture:
    """One floor's tiles with their coats, as one camera shows them."""

    def __init__(self, images: Images) -> None:
        self.tiles = Tiles(images)
        self.camera: Camera | None = None
        """The one that the picture was last made for."""
        self._made_from: object = None
        self._picture = QImage()

    def paint(self, painter: QPainter, backdrop: Backdrop, coats: Sequence[Coat], camera: Camera, theme: Theme) -> None:
        ratio = painter.device().devicePixelRatioF()
        self.tiles.fill(backdrop, camera, theme, ratio)
        made_from = (camera, ratio, self.tiles.drawn, *coats)
        if made_from != self._made_from:
            self._made_from = None  # If a coat fails, half a picture must not pass for the last whole one.
            self._make(coats, camera, ratio)
        self._made_from, self.camera = made_from, camera
        painter.drawImage(0, 0, self._picture)

    def _make(self, coats: Sequence[Coat], camera: Camera, ratio: float) -> None:
        if self._picture.size() != (size := QSize(int(camera.width * ratio + 1), int(camera.height * ratio + 1))):
            self._picture = QImage(size, QImage.Format.Format_RGB32)
        self._picture.setDevicePixelRatio(ratio)
        with QPainter(self._picture) as painter:
            self.tiles.paint(painter, camera)
        with smooth_painter(self._picture) as painter:
            for coat in coats:
                coat.paint(painter, coat.subject, camera, *coat.more)

    def stretch(self, painter: QPainter, camera: Camera, theme: Theme) -> None:
        """Paints the last picture where another camera would show it."""
        assert self.camera
        old, ratio = self.camera, self._picture.devicePixelRatio()
        box = QRectF(camera.to_screen(old.box[:2]), camera.to_screen(old.box[2:]))
        if not box.contains(whole := QRectF(0, 0, camera.width, camera.height)):
            painter.fillRect(whole, theme.colour("ground"))
        with saved(painter):
            painter.setRenderHints(painter.renderHints(), False)
            painter.drawImage(box, self._picture, QRectF(0, 0, old.width * ratio, old.height * ratio))
