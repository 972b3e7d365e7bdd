"""Small pictures of maps, for the list of scenes."""

from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from tacmap.files.pictures.store import keep
from tacmap.geometry.hexes import Box
from tacmap.play.setup.deploying import map_box
from tacmap.scene import GROUND, Scene
from tacmap.scene.textures import Patch, Texture
from tacmap.ui.map.art.textures import texture_image
from tacmap.ui.map.decoding import decode
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Workspace

WIDTH, HEIGHT = 80, 50
_SHARPNESS = 2
_MOST_PIXELS = 400**2


def _patches(scene: Scene) -> list[Patch]:
    return [each for each in scene.map.dressing.patches if each.level == GROUND]


def _box(scene: Scene) -> Box | None:
    """Returns the bounding box of the cover and the painted ground, or None if there is neither."""
    points = [
        (x + side * each.width / 2, y + side * each.width / 2)
        for each in _patches(scene)
        for x, y in each.points
        for side in (-1, 1)
    ]
    if box := map_box(scene):
        points += [box[:2], box[2:]]
    if not points:
        return None
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _colour_of(texture: Texture) -> QColor:
    return theme().colour("ground") if texture == "none" else texture_image(texture, 0).pixelColor(5, 5)


def _paint_patch(painter: QPainter, patch: Patch) -> None:
    colour, trace = _colour_of(patch.texture), QPolygonF([QPointF(*point) for point in patch.points])
    painter.setBrush(colour)
    if patch.width:
        painter.setPen(QPen(colour, patch.width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPoint(trace.first())
        painter.drawPolyline(trace)
    else:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawPolygon(trace)


def _drawn(scene: Scene, picture: QImage | None) -> QImage:
    """Draws the middle of a map's picture or, if it has none, its painted ground and its cover."""
    image = QImage(WIDTH * _SHARPNESS, HEIGHT * _SHARPNESS, QImage.Format.Format_ARGB32_Premultiplied)
    base = scene.map.dressing.base
    image.fill(QColor(Qt.GlobalColor.transparent) if base == "none" else _colour_of(base))
    if picture and not picture.isNull():
        fill, smooth = Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
        small = picture.scaled(image.size(), fill, smooth)
        return small.copy(
            (small.width() - image.width()) // 2, (small.height() - image.height()) // 2, *image.size().toTuple()
        )
    if box := _box(scene):
        area = QRectF(QPointF(*box[:2]), QPointF(*box[2:])).adjusted(-2, -2, 2, 2)
        scale = min(image.width() / area.width(), image.height() / area.height())
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(image.width() / 2, image.height() / 2)
            painter.scale(scale, scale)
            painter.translate(-area.center())
            for patch in _patches(scene):
                _paint_patch(painter, patch)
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
        source = scene.picture.hash if scene.picture else (scene.cover, scene.map.dressing)
        if self._last and self._last[0] == source:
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
