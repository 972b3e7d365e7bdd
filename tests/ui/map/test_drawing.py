import numpy as np
import pytest
from PySide6.QtGui import QPainterPath

from tacmap.ui.map.drawing import path_of_lines, polygon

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
