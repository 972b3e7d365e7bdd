"""Trees, bushes and smoke are drawn over the whole of their outline, however small or narrow."""

import numpy as np
import pytest
import shapely
from PySide6.QtGui import QColor

from tacmap.ui.map.art.foliage import RADII_YD, paint_clumps
from tacmap.ui.map.drawing import blank, smooth_painter

_PIXELS_A_YARD = 10
_PATCHES = [
    *(shapely.Point(8, 8).buffer(radius, quad_segs=sides) for radius in (0.4, 1, 1.8, 2.5, 6) for sides in (1, 2, 3)),
    shapely.box(1, 8, 15, 8.5),
    shapely.LineString([(1, 1), (14, 3), (14, 14)]).buffer(0.7),
]


@pytest.mark.parametrize("material", RADII_YD)
def test_most_of_any_patch_is_covered(qapp, material):
    for patch in _PATCHES:
        with smooth_painter(image := blank(160, 160, 1)) as painter:
            painter.scale(_PIXELS_A_YARD, _PIXELS_A_YARD)
            paint_clumps(painter, material, tuple(patch.exterior.coords[:-1]), QColor("green"))
        opacity = np.array(image.constBits()).reshape(image.height(), -1, 4)[..., 3]
        y, x = (np.indices(opacity.shape) + 0.5) / _PIXELS_A_YARD
        assert (opacity[shapely.contains_xy(patch, x, y)] > 0).mean() > 0.5, patch.bounds
