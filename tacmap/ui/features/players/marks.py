"""Coordinates and pings, which let people talk about a place that they cannot point at."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tacmap.geometry.coordinates import HexNames, column_and_row, hex_in
from tacmap.geometry.hexes import ROW_YD, Grid, Hex
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import pen
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.shell.theme import Theme, font

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


def _ticks(grid: Grid, camera: Camera, gap_pixels: float, even: bool = False) -> tuple[range, range]:
    """The columns and rows in view, thinned until they are this far apart."""
    left, top, right, bottom = camera.box

    def along(low: float, high: float, pitch_yd: float) -> range:
        step = math.ceil(gap_pixels / (pitch_yd * camera.scale))
        step += even and step % 2
        return range(math.ceil(low / pitch_yd / step) * step, math.floor(high / pitch_yd) + 1, step)

    return along(left, right, 1 if grid.pointy else ROW_YD), along(top, bottom, ROW_YD if grid.pointy else 1)


def paint_hex_names(painter: QPainter, names: HexNames, camera: Camera, theme: Theme, pixels: int) -> None:
    """Writes the coordinates of a sparse lattice of hexes, to count from."""
    if camera.scale < 1.5 * pixels:
        return
    grid = names.grid
    painter.setFont(font(pixels))
    columns, rows = _ticks(grid, camera, 9 * pixels, even=True)
    for at in (hex_in(grid, column, row) for column in columns for row in rows):
        spot = camera.to_screen(grid.centre(at))
        box = painter.boundingRect(QRectF(spot, spot), _CENTRED, names.of(at)).adjusted(-3, 0, 3, 0)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("ground", 0.5))  # It shows only over a picture, where bare text would be lost.
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(theme.colour("text", 0.75))
        painter.drawText(box, _CENTRED, names.of(at))


def _margin_ticks(names: HexNames, camera: Camera, pixels: int) -> tuple[range, range]:
    columns, rows = _ticks(names.grid, camera, 1.55 * pixels)
    letters = max((len(names.column(n)) for n in columns), default=1)
    return _ticks(names.grid, camera, (0.55 + letters) * pixels)[0], rows  # Longer names would run together.


def marked_ticks(names: HexNames, camera: Camera, pixels: int, active: Hex | None) -> list[int | None]:
    """Returns the active figure's column and row, or None for either that the margins do not name."""
    places = column_and_row(names.grid, active) if active else (None, None)
    return [n if n in ticks else None for n, ticks in zip(places, _margin_ticks(names, camera, pixels), strict=True)]


def paint_margins(
    painter: QPainter, names: HexNames, camera: Camera, theme: Theme, pixels: int, active: Hex | None
) -> None:
    """Writes column letters above the map and row numbers to its left, highlighting the active figure's."""
    grid, marked = names.grid, marked_ticks(names, camera, pixels, active)
    for axis, ticks in enumerate(_margin_ticks(names, camera, pixels)):
        for n in ticks:
            spot = camera.to_screen(grid.centre(hex_in(grid, *((0, n) if axis else (n, 0)))))
            if pixels / 2 < (spot.y() if axis else spot.x()) < (camera.height if axis else camera.width) - pixels / 2:
                spot = QPointF(-1.15 * pixels, spot.y()) if axis else QPointF(spot.x(), -0.8 * pixels)
                painter.setFont(font(pixels - (not axis and len(names.column(n)) > 1), bold=n == marked[axis]))
                painter.setPen(theme.colour("accent" if n == marked[axis] else "text"))
                painter.drawText(QRectF(spot, spot), _CENTRED, str(names.row(n)) if axis else names.column(n))


def paint_ping(painter: QPainter, names: HexNames, at: Hex, camera: Camera, theme: Theme, labels: Labels) -> None:
    spot, radius = camera.to_screen(names.grid.centre(at)), max(14.0, camera.scale * 0.7)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for ring, alpha in ((1.0, 1.0), (1.6, 0.6), (2.2, 0.3)):
        for colour, width in ((theme.colour("window", alpha), 6), (theme.colour("safe", alpha), 3)):
            painter.setPen(pen(colour, width))
            painter.drawEllipse(spot, radius * ring, radius * ring)
    labels.add(Label(((names.of(at), "safe"),), spot, radius * 2.2, strong=True))
