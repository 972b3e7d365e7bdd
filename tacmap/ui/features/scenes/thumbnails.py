"""Small pictures of maps, for the list of scenes."""

from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from tacmap.files.pictures.store import keep
from tacmap.play.setup.deploying import map_box
from tacmap.scene import GROUND, Scene
from tacmap.ui.map.decoding import decode
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Workspace

WIDTH, HEIGHT = 80, 50
_SHARPNESS = 2
_MOST_PIXELS = 400**2


def _drawn(scene: Scene, picture: QImage | None) -> QImage:
    """Draws the middle of a map's picture or, if it has none, the outlines of its cover."""
    image = QImage(WIDTH * _SHARPNESS, HEIGHT * _SHARPNESS, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    if picture and not picture.isNull():
        fill, smooth = Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
        small = picture.scaled(image.size(), fill, smooth)
        return small.copy(
            (small.width() - image.width()) // 2, (small.height() - image.height()) // 2, *image.size().toTuple()
        )
    if box := map_box(scene):
        area = QRectF(QPointF(*box[:2]), QPointF(*box[2:])).adjusted(-2, -2, 2, 2)
        scale = min(image.width() / area.width(), image.height() / area.height())
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(image.width() / 2, image.height() / 2)
            painter.scale(scale, scale)
            painter.translate(-area.center())
            painter.setPen(QPen(QColor(theme().dim), 2 / scale))
            painter.setBrush(theme().colour("dim", 0.35))
            for cover in scene.cover:
                if cover.level == GROUND:
                    outline = QPolygonF([QPointF(*point) for point in cover.points])
                    if cover.polygon:
                        painter.drawPolygon(outline)
                    else:
                        painter.drawPolyline(outline)
    return image


class Thumbnails:
    """Draws thumbnails, and keeps those of packed scenes among the file's pictures."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._decoded: dict[str, QImage] = {}
        self._last: tuple[object, QImage] | None = None

    def of(self, scene: Scene, wait: bool = False) -> QImage:
        """Returns a scene's thumbnail. Without `wait`, a picture that is still being decoded is left out."""
        source = scene.picture.hash if scene.picture else scene.cover
        if self._last and self._last[0] is source:
            return self._last[1]
        picture = self._picture(scene, wait)
        image = _drawn(scene, picture)
        if picture or not scene.picture:
            self._last = source, image
        return image

    def _picture(self, scene: Scene, wait: bool) -> QImage | None:
        workspace = self._workspace
        if scene.picture is None:
            return None
        if scene.picture == workspace.scene.picture and (levels := workspace.images.levels(scene.picture.hash)):
            return levels[-1]
        return decode(workspace.pictures.get(scene.picture.hash, b""), _MOST_PIXELS) if wait else None

    def kept(self, scene: Scene) -> str:
        """Adds a scene's thumbnail to the pictures, and returns its hash."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self.of(scene, wait=True).save(buffer, "PNG")  # type: ignore[call-overload]
        return keep(self._workspace.pictures, bytes(buffer.data().data()))

    def named(self, digest: str) -> QImage:
        """Returns a kept thumbnail, or a null image if there is none."""
        if digest not in self._decoded:
            self._decoded[digest] = decode(self._workspace.pictures.get(digest, b""), _MOST_PIXELS)
        return self._decoded[digest]
