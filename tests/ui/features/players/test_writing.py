"""The pictures of words in the players' panels."""

import pytest
from PySide6.QtCore import QRectF

from tacmap.ui.features.players.writing import LEFT, RIGHT, TOP, _wrapping, _written
from tacmap.ui.map.drawing import blank, smooth_painter
from tacmap.ui.shell.app import application
from tacmap.ui.shell.theme import DARK, font


@pytest.mark.parametrize("scale", [0.5, 1, 1.5, 3])
@pytest.mark.parametrize("align", [LEFT, RIGHT, TOP])
@pytest.mark.parametrize(
    "words", ["Roll 3d6: 10 or less", "Wolf\nA longer second line", "轮到守卫", "שלום", "il W " * 40]
)
def test_a_picture_narrower_than_its_box_loses_no_ink(words, align, scale):
    application()
    whole = blank(900 * scale, 200 * scale, 1)
    with smooth_painter(whole) as painter:
        painter.scale(scale, scale)
        painter.setFont(font(20, True))
        painter.setPen(DARK.colour("text"))
        painter.drawText(QRectF(0, 0, 900, 200), words, _wrapping(align))
    assert _written(words, 900, 200, 20, "text", True, align, scale).copy(whole.rect()) == whole
