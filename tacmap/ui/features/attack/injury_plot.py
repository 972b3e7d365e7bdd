"""A small bar chart of how much injury an attack may do."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tacmap.geometry.hexes import Floats
from tacmap.play.odds.compare import Option
from tacmap.text import percent
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import font, theme

_MOST_BARS = 30
_TAIL = 0.01
_LINE = 14
_Align = Qt.AlignmentFlag


def bars_of(injury: tuple[float, ...]) -> tuple[Floats, int]:
    """The chance of each span of injury from 1 up, and the width of a span. The last bar takes in the long tail."""
    chances = np.array(injury[1:] or (0.0,))
    shown = min(len(chances), int(chances.cumsum().searchsorted(chances.sum() * (1 - _TAIL))) + 1)
    span = -(-shown // _MOST_BARS)
    return np.add.reduceat(chances, np.arange(0, shown, span)), span


class InjuryPlot(QWidget):
    """A bar chart of the chance of each amount of injury.

    No injury is usually the likeliest result and would dwarf the rest, so it is written and not drawn.
    """

    def __init__(self) -> None:
        super().__init__()
        self.option: Option | None = None
        self.setFixedHeight(74)
        self.setAccessibleName(tr("compare.plot", "Chance of each amount of injury"))

    def present(self, option: Option | None) -> None:
        self.option = option
        if option:
            none = percent(option.odds.injury[0] if option.odds.injury else 1)
            caption = tr("compare.plot_of", "{option}: {chance} no injury", option=option.label, chance=none)
            self.setAccessibleDescription(caption)
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.option is None:
            return
        bars, span = bars_of(self.option.odds.injury)
        whole = QRectF(self.rect())
        plot = whole.adjusted(0, _LINE + 2, 0, -_LINE)
        step = plot.width() / max(len(bars), 8)
        with QPainter(self) as painter:
            painter.setFont(font(11))
            painter.setPen(theme().colour("dim"))
            painter.drawText(whole, _Align.AlignLeft, self.accessibleDescription())
            painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), theme().colour("line"))
            if not bars.any():
                return
            painter.drawText(whole, _Align.AlignRight, tr("compare.peak", "peak {chance}", chance=percent(bars.max())))
            for n, height in enumerate((bars / bars.max() * plot.height()).tolist()):
                painter.fillRect(
                    QRectF(n * step + 1, plot.bottom() - height, step - 2, height), theme().colour("accent")
                )
            last = len(bars) - 1
            for n in {*range(0, last - 1, len(bars) // 8 + 1), last}:
                figure = f"{n * span + 1}{'+' * (n == last and len(self.option.odds.injury) - 1 > n * span + 1)}"
                left = max(0, min(whole.width() - 24, (n + 0.5) * step - 12))
                painter.drawText(
                    QRectF(left, plot.bottom() + 1, 24, _LINE), _Align.AlignCenter | Qt.TextFlag.TextDontClip, figure
                )
