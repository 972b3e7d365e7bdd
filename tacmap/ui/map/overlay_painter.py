"""Draws the shapes that the rules return."""

import math
from collections import defaultdict
from functools import lru_cache

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPainterPath

from tacmap.geometry.hexes import Grid, Hex, Point
from tacmap.rules.api.shapes import Hexes, Line, Marker, Outline, Shape
from tacmap.text import render
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.damage import OUTCOMES, blast_of
from tacmap.ui.map.drawing import hex_path, path_through, pen, saved
from tacmap.ui.map.labels import Label, Labels, pill
from tacmap.ui.map.outcome_painter import paint_blast, paint_outcome, paint_tracer
from tacmap.ui.map.token_painter import radius_of
from tacmap.ui.shell.theme import Theme, font, glyph
from tacmap.views.frame import TokenView
from tacmap.views.telling.gliding import travelled

_GRADES = 10
_NOTE_PIXELS = 12
_LEGEND_STEPS = 5


@lru_cache(maxsize=64)
def _widest(notes: tuple[str, ...]) -> int:
    return max(map(QFontMetrics(font(_NOTE_PIXELS)).horizontalAdvance, set(notes)))


def notes_fit(notes: tuple[str, ...], scale: float) -> bool:
    """Whether hexes are large enough to hold these numbers with clear ground between them."""
    return scale >= 2 * _widest(notes)


def _grade(strength: float) -> int:
    return round(math.pow(max(0, min(1, strength)), 0.7) * _GRADES)


def _opacity(grade: int) -> float:
    return 0.05 + 0.45 * grade / _GRADES


@lru_cache(maxsize=16)
def _legend_steps(strengths: tuple[float, ...], notes: tuple[str, ...]) -> list[tuple[int, str]]:
    """A few of a graded area's numbers, from its strongest to its weakest, each with the grade of its fill."""
    grades = {note: _grade(strength) for strength, note in zip(strengths, notes, strict=False) if note}
    steps = sorted({grade: note for note, grade in grades.items()}.items())
    picked = np.linspace(len(steps) - 1, 0, min(len(steps), _LEGEND_STEPS)).round().astype(int)
    return [steps[n] for n in picked.tolist()]


@lru_cache(maxsize=64)
def _by_grade(hexes: tuple[Hex, ...], strengths: tuple[float, ...]) -> dict[int, tuple[Hex, ...]]:
    grades = defaultdict(list)
    for at, strength in zip(hexes, strengths, strict=False):
        grades[_grade(strength)].append(at)
    return {grade: tuple(each) for grade, each in grades.items()}


def _with_a_legend(shapes: tuple[Shape, ...]) -> Hexes | None:
    """Returns the uppermost graded area, if it has shades to tell apart. The legend's title then names it."""
    graded = [shape for shape in shapes if isinstance(shape, Hexes) and shape.strengths and shape.notes]
    return graded[-1] if graded and len(_legend_steps(graded[-1].strengths, graded[-1].notes)) > 1 else None


class OverlayPainter:
    """Draws one frame's hex areas, outlines, lines and markers. `progress` runs from 0 to 1 while a result animates."""

    def __init__(
        self,
        painter: QPainter,
        grid: Grid,
        camera: Camera,
        theme: Theme,
        labels: Labels,
        language: str,
        progress: float,
    ) -> None:
        self.painter, self.grid, self.camera, self.theme = painter, grid, camera, theme
        self.labels, self.language, self.progress = labels, language, progress
        self._noted: set[Hex] = set()

    def under_tokens(self, shapes: tuple[Shape, ...]) -> None:
        with saved(self.painter):
            self.painter.setWorldTransform(self.camera.transform, True)
            for shape in shapes:
                if isinstance(shape, Hexes) and shape.hexes:
                    self._hexes(shape)
                    if shape.label and (shape.bordered or shape is not _with_a_legend(shapes)):
                        self._label(shape, self._top_in_view(shape.hexes))
                elif isinstance(shape, Outline) and shape.points:
                    self._outline(shape)
        for shape in reversed(shapes):  # Where two shapes write in one hex, the upper one wins.
            if isinstance(shape, Hexes) and shape.notes and notes_fit(shape.notes, self.camera.scale):
                self._notes(shape)
        for shape in shapes:
            if isinstance(shape, Line) and len(shape.points) > 1:
                (self._trail if shape.trail else self._line)(shape)
            elif isinstance(shape, Hexes) and shape.burst and shape.hexes:
                self._blast(shape)

    def over_tokens(self, shapes: tuple[Shape, ...], tokens: tuple[TokenView, ...]) -> None:
        markers = [shape for shape in shapes if isinstance(shape, Marker)]
        marked = {marker.at for marker in markers}
        faces = {token.at: radius_of(token, self.camera) for token in tokens if token.at in marked} if marked else {}
        for marker in markers:
            self._marker(marker, faces.get(marker.at, 0))
        if graded := _with_a_legend(shapes):
            self._legend(graded)

    def _label(self, shape: Shape, at: Point, clearance: float = 0, above: bool = False) -> None:
        if shape.label:
            colour = "dim" if shape.tone == "shadow" else shape.tone
            text = ((render(shape.label, self.language), colour),)
            strong = above or shape.tone not in ("info", "shadow")
            self.labels.add(Label(text, self.camera.to_screen(at), clearance, strong, above))

    def _stroke(self, path: QPainterPath, shape: Line | Outline | Hexes, width: float) -> None:
        """Strokes a path in the shape's tone. A solid line gets a contrasting edge, to be readable on any picture."""
        if not shape.dashed:
            self.painter.strokePath(path, pen(self.theme.colour("window", 0.45), width + 2))
        self.painter.strokePath(path, pen(self.theme.colour(shape.tone, 0.92), width, shape.dashed))

    def _hexes(self, shape: Hexes) -> None:
        flash = 0.5 * (1 - self.progress) if shape.burst else 0
        if shape.strengths:
            for grade, hexes in _by_grade(shape.hexes, shape.strengths).items():
                alpha = _opacity(grade) + flash
                self.painter.fillPath(hex_path(self.grid, hexes), self.theme.colour(shape.tone, alpha))
        elif shape.filled:
            alpha = (0.3 if shape.tone == "shadow" else 0.2 if shape.bordered else 0.1) + flash
            self.painter.fillPath(hex_path(self.grid, shape.hexes), self.theme.colour(shape.tone, alpha))
        if shape.bordered:
            self._stroke(hex_path(self.grid, shape.hexes), shape, 1.5)
        elif shape.filled and not (shape.strengths or shape.notes):  # So faint a fill alone is lost on a texture.
            self.painter.strokePath(hex_path(self.grid, shape.hexes), pen(self.theme.colour(shape.tone, 0.55), 1))

    def _top_in_view(self, hexes: tuple[Hex, ...]) -> Point:
        centres = self.grid.centres(hexes)
        left, top, right, bottom = self.camera.box
        x, y = centres.T
        shown = centres[(x > left) & (x < right) & (y > top + 0.5) & (y < bottom)]
        shown = shown if len(shown) else centres
        best = shown[(shown[:, 1] + 0.3 * abs(shown[:, 0] - shown[:, 0].mean())).argmin()]
        return float(best[0]), float(best[1]) - 0.5

    def _notes(self, shape: Hexes) -> None:
        ratio = self.painter.device().devicePixelRatioF()
        for at, note in zip(shape.hexes, shape.notes, strict=False):
            if note and at not in self._noted and self.camera.shows(centre := self.grid.centre(at)):
                self._noted.add(at)
                spot = self.camera.to_screen(centre)
                image = pill(((note, "text"),), False, _NOTE_PIXELS - 1, self.theme, ratio)
                self.painter.drawImage(spot.toPoint() - (image.rect().center() / ratio), image)

    def _legend(self, shape: Hexes) -> None:
        """Draws what a graded area's shades mean, at the bottom left."""
        steps, wide = _legend_steps(shape.strengths, shape.notes), _widest(shape.notes) + 14
        title = render(shape.label, self.language) if shape.label else ""
        wide = max(wide, math.ceil(QFontMetrics(font(_NOTE_PIXELS)).horizontalAdvance(title) / len(steps)))
        high = 60 if title else 42
        card = QRectF(8, self.camera.height - high - 8, len(steps) * wide + 12, high)
        self.painter.setPen(pen(self.theme.colour("line"), 1))
        self.painter.setBrush(self.theme.colour("panel", 0.94))
        self.painter.drawRoundedRect(card, 6, 6)
        self.painter.setFont(font(_NOTE_PIXELS))
        self.painter.setPen(self.theme.colour("text"))
        self.painter.drawText(card.adjusted(6, 4, 0, 0), title)
        for n, (grade, note) in enumerate(steps):
            swatch = QRectF(card.left() + 6 + n * wide, card.bottom() - 36, wide, 14)
            self.painter.fillRect(swatch, self.theme.colour(shape.tone, _opacity(grade)))
            self.painter.drawText(swatch.adjusted(0, 14, 0, 20), Qt.AlignmentFlag.AlignCenter, note)
        self.labels.keep_clear((card.left(), card.top(), card.right(), card.bottom()))

    def _outline(self, shape: Outline) -> None:
        path = path_through(shape.points, closed=True)
        if shape.filled:
            self.painter.fillPath(path, self.theme.colour(shape.tone, 0.3 if shape.tone == "shadow" else 0.1))
        self._stroke(path, shape, 1.3)
        if shape.label:
            left, top, right, bottom = self.camera.box
            inset = 24 / self.camera.scale
            edge = shapely.LineString([*shape.points, shape.points[0]])
            shown = shapely.clip_by_rect(edge, left + inset, top + inset, right - inset, bottom - inset)
            if points := [(x, y) for x, y in shapely.get_coordinates(shown).tolist()]:
                self._label(shape, max(points, key=lambda point: math.dist(point, shape.points[0])))

    def _blast(self, shape: Hexes) -> None:
        (heart, reach), camera = blast_of(self.grid, shape), self.camera
        paint_blast(self.painter, camera.to_screen(heart), reach * camera.scale, self.theme, shape.tone, self.progress)

    def _trail(self, shape: Line) -> None:
        """Draws the way that a figure went as a dotted line from a ring, as far as it has got."""
        points = [self.camera.to_screen(point) for point in travelled(shape.points, self.progress)]
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.setPen(pen(self.theme.colour(shape.tone, 0.85), 2.5))
        self.painter.drawEllipse(points[0], 5, 5)
        self.painter.setPen(pen(self.theme.colour(shape.tone, 0.85), 2.5, dashed=True))
        self.painter.drawPolyline(points)

    def _line(self, shape: Line) -> None:
        points = [self.camera.to_screen(point) for point in shape.points]
        if shape.arrow and (last := QLineF(points[-2], points[-1])).length() > (short := self.camera.scale * 0.36):
            points[-1] = last.pointAt(1 - short / last.length())  # The head stops short of what the hex says.
        path = path_through((point.x(), point.y()) for point in points)
        self._stroke(path, shape, (1.6 if shape.dashed else 2.2) + (1 if shape.tracer else 0))
        if shape.arrow and points[-2] != points[-1]:
            with saved(self.painter):
                self.painter.translate(points[-1])
                self.painter.rotate(-QLineF(points[-2], points[-1]).angle())
                self.painter.fillPath(path_through(((3, 0), (-10, 6), (-10, -6))), self.theme.colour(shape.tone))
        if shape.tracer and self.progress < 1:
            paint_tracer(self.painter, path, self.theme, self.progress)
        if shape.label:
            self._label(shape, self.camera.to_map(path.pointAtPercent(0.5)) if path.length() else shape.points[0])

    def _marker(self, shape: Marker, token_radius: float) -> None:
        """Draws a marker.

        On a token it keeps off the face: a point of impact becomes four ticks, and an icon goes to a corner.
        """
        at = self.camera.to_screen(shape.at)
        if shape.icon in OUTCOMES:
            radius = token_radius or self.camera.scale / 2
            paint_outcome(self.painter, shape, at, radius, self.theme, self.progress)
            self._label(shape, shape.at, radius + 14, above=True)
            return
        self._label(shape, shape.at, max(15, token_radius + 5))
        if token_radius and shape.icon == "cross":
            self.painter.setPen(pen(self.theme.colour(shape.tone), 2.5))
            for way in (QPointF(x, y) * 0.707 for x in (-1, 1) for y in (-1, 1)):
                self.painter.drawLine(at + way * (token_radius + 2), at + way * (token_radius + 10))
        elif not (token_radius and shape.icon == "dot"):
            self._icon(shape, at + QPointF(-token_radius, token_radius * 0.7))

    def _icon(self, shape: Marker, at: QPointF) -> None:
        if shape.icon == "cross":  # A real cross would read as a figure that is out.
            self.painter.setBrush(Qt.BrushStyle.NoBrush)
            self.painter.setPen(pen(self.theme.colour(shape.tone), 2.5))
            for radius in (2, 9):
                self.painter.drawEllipse(at, radius, radius)
            return
        if shape.icon != "dot":
            self.painter.setPen(pen(self.theme.colour(shape.tone), 1.2))
            self.painter.setBrush(self.theme.colour("window", 0.85))
            self.painter.drawEllipse(at, 9, 9)
        half = 10 if shape.icon == "dot" else 6.5
        box = QRectF(at - QPointF(half, half), at + QPointF(half, half))
        self.painter.drawImage(box, glyph(shape.icon, getattr(self.theme, shape.tone), 60))
        self.labels.keep_clear((at.x() - 7, at.y() - 7, at.x() + 7, at.y() + 7))
