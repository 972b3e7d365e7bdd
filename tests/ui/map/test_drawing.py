import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from tacmap.geometry.hexes import CORNER_YD, Grid, disc, ring
from tacmap.ui.map.drawing import blank, hex_path, path_of_lines, polygon
from tacmap.ui.map.token_painter import _paint_tag
from tacmap.views.frame import TokenView

SQUARE = [(0.0, 0.0), (9.5, 0.0), (9.5, 9.5), (0.0, 9.5), (0.0, 0.0)]
HOLE = [(2.0, 2.0), (4.0, 2.0), (4.0, 4.25), (2.0, 2.0)]
OPEN = [(-3.0, 1e6), (-4.0, 0.125)]


@pytest.mark.parametrize("lines", [[], [SQUARE], [SQUARE, HOLE], [OPEN, SQUARE, HOLE, OPEN]])
def test_a_path_made_in_bulk_is_the_one_made_point_by_point(lines):
    expected = QPainterPath()
    for line in lines:
        expected.addPolygon(polygon(line))
    points = np.reshape([point for line in lines for point in line], (-1, 2))
    path = path_of_lines(points, np.arange(len(lines)).repeat([len(line) for line in lines]))
    for each in (path, expected):
        each.closeSubpath()
    assert path == expected and path.boundingRect() == expected.boundingRect()


def test_a_chinese_initial_has_a_taller_tag_than_a_letter(qapp):
    def rows_of_ink(initial):
        image = blank(100, 100, 1)
        with QPainter(image) as painter:
            painter.translate(50, 50)
            _paint_tag(painter, TokenView((0, 0), initial, initial, "players", 0, "standing", 0.5), 14, QColor("blue"))
        return sum(any(image.pixelColor(x, y).alpha() for x in range(100)) for y in range(100))

    assert rows_of_ink("警") >= rows_of_ink("A") + 3


@pytest.mark.parametrize("pointy", [False, True])
def test_the_outline_of_some_hexes_holds_just_those_and_has_no_inner_edges(pointy):
    grid, hexes = Grid(pointy), (*ring((0, 0), 1), (4, 0), (4, 0))
    path = hex_path(grid, hexes)
    assert {at for at in disc((0, 0), 6) if path.contains(QPointF(*grid.centre(at)))} == {*hexes}
    assert path.length() == pytest.approx((18 + 6 + 6) * CORNER_YD)
