"""Draws the players' whole window into a picture. The window, its thumbnail, the clipboard and `render` all use it."""

from collections.abc import Iterator

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QRegion

from tacmap.geometry.hexes import distance
from tacmap.rules.api.shapes import Hexes, Line
from tacmap.schema import replace
from tacmap.text import render, t
from tacmap.text.units import length_unit
from tacmap.ui.features.players.card import CardPainter
from tacmap.ui.features.players.fog_painter import FogPainter
from tacmap.ui.features.players.marks import marked_ticks, paint_hex_names, paint_margins, paint_ping
from tacmap.ui.features.players.panels import SidePainter
from tacmap.ui.map.backdrop.ground_painter import BoldGrid
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import saved, smooth_painter
from tacmap.ui.map.ground_picture import Coat
from tacmap.ui.map.images import Images
from tacmap.ui.map.labels import Labels
from tacmap.ui.map.light_painter import PLAYERS_NIGHT, NightPainter
from tacmap.ui.map.map_painter import MapPainter
from tacmap.ui.map.shading_painter import ShadingPainter, label_best_cover, paint_legend
from tacmap.ui.shell.theme import DARK, font, glyph
from tacmap.views.players import PlayerFrame, known_extent
from tacmap.views.presenter import Showing
from tacmap.views.shading import Shading
from tacmap.views.telling.reach import walk_outline

WIDTH, HEIGHT = 1280, 720
"""The size that the layout is made for. Any other size scales it."""
_SIDE, _CARD, _LETTERS, _NUMBERS = 310, 112, 24, 34


def _layout(width: int, height: int) -> tuple[QRect, float]:
    """Returns the part of a window that the map and its margins take, and the pixels to a unit of the layout."""
    unit = min(width / WIDTH, height / HEIGHT)
    return QRect(0, 0, width - round(_SIDE * unit), height - round(_CARD * unit)), unit


def _camera(showing: Showing, frame: PlayerFrame, view: QRect, unit: float) -> Camera:
    camera = Camera(width=view.width() - round(_NUMBERS * unit), height=view.height() - round(_LETTERS * unit))
    return camera.framing(showing.box, 0) if showing.box else camera.framing(known_extent(frame), 20 * unit)


class Screen:
    """Renders a `Showing` as an image of the players' whole window."""

    def __init__(self, images: Images) -> None:
        self._map = MapPainter(images)
        self._night = NightPainter(PLAYERS_NIGHT)
        self._grid = BoldGrid()
        self._shading = ShadingPainter()
        self._fog = FogPainter(DARK.colour("shadow"), remembered=0.55, unknown=1)
        self._image = QImage()
        self._drawn_from: dict[str, object] = {}
        """What each part of the image shows. A part is drawn again only when that changes."""
        self._changed = QRegion()

    def take_changes(self) -> QRegion:
        """Returns the part of the picture that has been drawn since the last call."""
        changed, self._changed = self._changed, QRegion()
        return changed

    def draw_tiles(self, showing: Showing, width: int, height: int, ratio: float, seconds: float) -> bool:
        """Draws for about so long the tiles that `picture` would need. Returns whether they are all there."""
        if (frame := showing.frame) is None:
            return True
        camera = _camera(showing, frame, *_layout(width, height))
        return self._map.refill(frame.map.backdrop, camera, DARK, ratio, seconds)

    def picture(self, showing: Showing, width: int, height: int, ratio: float = 1.0) -> QImage:
        """Returns the window's image."""
        frame, language, (view, unit) = showing.frame, showing.language, _layout(width, height)
        whole = QRectF(0, 0, width / unit, height / unit)
        if self._drawn_from.get("all") != (layout := (frame is None, language, length_unit(), width, height, ratio)):
            self._drawn_from, self._changed = {"all": layout}, QRegion(0, 0, width, height)
            self._map.forget()
            self._image = QImage(round(width * ratio), round(height * ratio), QImage.Format.Format_RGB32)
            self._image.setDevicePixelRatio(ratio)
            self._image.fill(DARK.colour("window"))
        with smooth_painter(self._image) as painter:
            if frame:
                self._paint_panels(painter, frame, language, whole, view, unit)
                painter.setClipRect(view)
                self._paint_map(painter, showing, frame, view, unit)
            elif self._is_new("curtain", True):
                painter.scale(unit, unit)
                _paint_curtain(painter, whole, language)
        return QImage(self._image)  # Qt copies the pixels only if this is still held when the next one is drawn.

    def _is_new(self, part: str, subject: object) -> bool:
        """Notes what a part is to show, and returns whether it shows something else."""
        old, self._drawn_from[part] = self._drawn_from.get(part), subject
        return old != subject

    def _note_change(self, painter: QPainter, box: QRectF | QRect) -> None:
        if box:
            self._changed += painter.worldTransform().mapRect(QRectF(box)).toAlignedRect().adjusted(-1, -1, 1, 1)

    def _paint_panels(
        self, painter: QPainter, frame: PlayerFrame, language: str, whole: QRectF, view: QRect, unit: float
    ) -> None:
        side, foot = view.width() / unit, view.height() / unit
        active = [entry for entry in frame.order if entry.active]
        with saved(painter):
            painter.scale(unit, unit)
            if self._is_new("side", (frame.round, frame.order, frame.log, frame.unfolding)):
                painter.setClipRect(box := whole.adjusted(side, 0, 0, 0))
                self._note_change(painter, box)
                SidePainter(painter, box, language).paint(frame)
            if self._is_new("card", (active, frame.cards, frame.headline, frame.declared, bool(frame.reach))):
                painter.setClipRect(box := QRectF(0, foot, side, whole.height() - foot))
                self._note_change(painter, box)
                CardPainter(painter, box, language).paint(frame)

    def _paint_map(self, painter: QPainter, showing: Showing, frame: PlayerFrame, view: QRect, unit: float) -> None:
        camera, grid = _camera(showing, frame, view, unit), frame.map.backdrop.grid
        left, top = view.width() - camera.width, view.height() - camera.height

        def over(painter: QPainter, camera: Camera, labels: Labels) -> None:
            if showing.shading:
                label_best_cover(showing.shading, camera, labels, showing.language)
            if showing.ping:
                paint_ping(painter, frame.names, showing.ping, camera, DARK, labels)

        drawn = frame.map
        if frame.reach:
            reach = Hexes(frame.reach, filled=not showing.shading, tone="safe")
            drawn = replace(drawn, shapes=(reach, *walk_outline(() if showing.shading else frame.walk), *drawn.shapes))
        if span := showing.ruler:
            yards = t("ruler.yards", "{yards} yd", yards=distance(*span))
            ruler = (Hexes(span, tone="safe"), Line(tuple(map(grid.centre, span)), tone="safe", label=yards))
            drawn = replace(drawn, shapes=(*drawn.shapes, *ruler))
        self._map.label_pixels = max(6, round(15 * unit))
        with saved(painter):
            ratio = painter.device().devicePixelRatioF()
            painter.translate(round(left * ratio) / ratio, round(top * ratio) / ratio)  # Whole pixels are not blurred.
            active = next((grid.hex_at(token.at) for token in drawn.tokens if token.active), None)
            pixels = max(4, round(14 * unit))
            if self._is_new("margins", (frame.names, camera, marked_ticks(frame.names, camera, pixels, active))):
                above = QRect(-left - 1, -top - 1, view.width() + 2, top + 1)
                beside = QRect(-left - 1, 0, left + 1, view.height())
                with saved(painter):
                    painter.setClipRegion(QRegion(above) + beside, Qt.ClipOperation.IntersectClip)
                    for margin in (above, beside):
                        painter.fillRect(margin.adjusted(-1, -1, 1, 1), DARK.colour("window"))
                        self._note_change(painter, margin)
                    paint_margins(painter, frame.names, camera, DARK, pixels, active)
            painter.setClipRect(0, 0, camera.width, camera.height, Qt.ClipOperation.IntersectClip)
            under, language = [*self._coats(frame, showing.shading, unit)], showing.language
            if not (showing.shading or showing.ping):
                part = self._map.mend(painter, drawn, camera, DARK, language, under=under, progress=showing.progress)
                self._note_change(painter, part)
                return
            self._map.paint(painter, drawn, camera, DARK, language, under=under, over=[over], progress=showing.progress)
            self._changed += view
            if showing.shading:
                paint_legend(painter, showing.shading, unit, DARK, language)

    def _coats(self, frame: PlayerFrame, shading: Shading | None, unit: float) -> Iterator[Coat]:
        """Yields what lies on the players' ground. The fog comes last, so that it hides the rest."""
        backdrop = frame.map.backdrop
        yield self._night.coat(frame.night)
        yield Coat(self._grid.paint, backdrop.grid, (DARK, backdrop.dressing, bool(backdrop.picture)))
        if shading:
            yield self._shading.coat(shading, DARK, backdrop)
        art = backdrop.picture or backdrop.dressing.patches or any(floor.picture for floor in backdrop.floors)
        if not art and not any(isinstance(shape, Hexes) and shape.notes for shape in frame.map.shapes):
            yield Coat(paint_hex_names, frame.names, (DARK, round(12 * unit)))
        if frame.fog:
            yield self._fog.coat(frame.fog, backdrop.roofs)


def _paint_curtain(painter: QPainter, whole: QRectF, language: str) -> None:
    middle = whole.center()
    painter.drawImage(QRectF(middle.x() - 48, middle.y() - 96, 96, 96), glyph("curtain", DARK.accent, 288))
    painter.setFont(font(28))
    painter.setPen(DARK.colour("dim"))
    words = render(t("players.curtain_up", "The GM is setting the scene."), language)
    painter.drawText(whole.translated(0, 40), Qt.AlignmentFlag.AlignCenter, words)
