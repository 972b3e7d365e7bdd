"""The words in the players' panels."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetrics, QTextLayout, QTextOption

from tacmap.ui.features.players.writing import LEFT, RIGHT, TOP, Writer, listed
from tacmap.ui.map.drawing import blank, smooth_painter
from tacmap.ui.shell.app import application
from tacmap.ui.shell.theme import DARK, font


def ink(scale, draw):
    """Returns the first and last row and column that are drawn on."""
    application()
    image = blank(1000 * scale, 300 * scale, 1)
    with smooth_painter(image) as painter:
        painter.scale(scale, scale)
        draw(painter)
    inked = np.argwhere(np.array(image.constBits()).view(np.uint32).reshape(image.height(), -1))
    return np.array((inked.min(axis=0), inked.max(axis=0)))


@pytest.mark.parametrize("scale", [0.5, 1, 1.5, 3])
@pytest.mark.parametrize("align", [LEFT, RIGHT, TOP])
@pytest.mark.parametrize(
    "words", ["Roll 3d6: 10 or less", "Wolf\nA longer second line", "轮到守卫", "שלום", "il W " * 40]
)
def test_words_lie_where_qt_would_draw_them(words, align, scale):
    box = QRectF(20, 20, 900, 200)

    def plainly(painter):
        painter.setFont(font(20, True))
        painter.setPen(DARK.colour("text"))
        painter.drawText(box, words, QTextOption(align))

    written = ink(scale, lambda painter: Writer(painter, "en").write(box, words, 20, "text", True, align))
    assert np.abs(written - ink(scale, plainly)).max() <= 1


@pytest.mark.parametrize("height", [5, 20, 60])
def test_too_many_words_stay_in_their_box(height):
    box = QRectF(20, 20, 200, height)
    first, last = ink(1, lambda painter: Writer(painter, "en").write(box, "many words " * 90, 20, "text", align=TOP))
    assert first.min() >= 20 and last[0] < 24 + height and last[1] <= 220


def test_a_chinese_weapon_is_not_broken_across_lines():
    application()
    first, weapon = "还剩 3 个动作", "火焰喷射器 6/6"
    words = listed([first, weapon], "zh_CN")
    layout = QTextLayout(words, font(15))
    layout.beginLayout()
    line = layout.createLine()
    line.setLineWidth(QFontMetrics(font(15)).horizontalAdvance(f"{first} · 火焰喷"))
    layout.endLayout()
    assert words[line.textLength()] == "火"
