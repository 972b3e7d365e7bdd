"""The rows of the card's list of scores: attributes side by side, then skills in two columns, then a fold."""

import html
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QImage, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QListView,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from tacmap.ui.map.drawing import blank
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import Theme, font, theme
from tacmap.ui.widgets.basic import ENTER_KEYS, abridged, named

_LEAST_PIXELS, _ROW_PIXELS, _SCROLL_BAR_PIXELS, _PAD = 43, 20, 14, 5
_LIT = QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus


class Row(NamedTuple):
    name: str
    level: str
    kind: str
    """`attribute`, `skill` or `fold`."""


@lru_cache(maxsize=128)
def _picture_of(row: Row, width: int, height: int, used: int, lit: bool, colours: Theme, ratio: float) -> QImage:
    """Returns a row's picture. `used` is how wide its name and level are together."""
    (name, level, kind), box, image = row, QRect(0, 0, width, height), blank(width, height, ratio)
    with QPainter(image) as painter:
        if lit or kind == "attribute":
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colours.colour("accent" if lit else "line"))
            painter.setBrush(colours.colour("raised"))
            painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        else:
            painter.fillRect(_PAD, box.bottom(), width - 2 * _PAD, 1, colours.colour("line", 0.5))
        pad, middle = max(1, (width - used) // 2) if kind == "attribute" else _PAD, Qt.AlignmentFlag.AlignVCenter
        box.adjust(pad, 0, -pad, 0)
        painter.setPen(colours.colour("dim" if kind == "fold" else "text"))
        painter.setFont(font(12, bold=kind != "fold"))
        painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, level)
        room = box.width() - painter.fontMetrics().horizontalAdvance(level) - 2
        painter.setFont(font(11 if kind == "attribute" else 12, bold=kind == "fold"))
        painter.drawText(box, middle, abridged(name, painter.fontMetrics(), room))
    return image


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: "ScoreRows") -> None:
        super().__init__(rows)
        self._list = rows

    @guarded
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        lit = bool(option.state & _LIT)
        box, row, used = option.rect, self._list.rows[index.row()], self._list.widths[index.row()]
        ratio = painter.device().devicePixelRatioF()
        painter.drawImage(box.topLeft(), _picture_of(row, box.width() - 2, box.height() - 1, used, lit, theme(), ratio))


class ScoreRows(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.widths: list[int] = []
        """How wide each row's name and level are together."""
        self._attributes = self._widest_attribute = self._sized_for = 0
        named(self, "scores")
        self.setAccessibleName(tr("scores.name", "Attributes and skills"))
        self.setItemDelegate(_RowPainter(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setMouseTracking(True)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(_LEAST_PIXELS)

    def present(self, rows: Sequence[Row]) -> None:
        self.clear()
        small, plain, bold = (QFontMetrics(each) for each in (font(11), font(12), font(12, bold=True)))
        self.widths = [
            (small if kind == "attribute" else plain).horizontalAdvance(name) + bold.horizontalAdvance(level) + 4
            for name, level, kind in rows
        ]
        widths = [width + 6 for width, row in zip(self.widths, rows, strict=True) if row.kind == "attribute"]
        self.rows, self._attributes, self._widest_attribute = rows, len(widths), max(widths, default=0)
        for row in rows:
            item = QListWidgetItem(f"{row.name} {row.level}".strip(), self)
            if row.kind == "skill":
                item.setToolTip(f"<qt>{html.escape(item.text())}</qt>")
        self._size_the_rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.width() != self._sized_for:
            self._size_the_rows()
        super().resizeEvent(event)

    def _size_the_rows(self) -> None:
        """Gives each row its size, so that Qt need not ask for them all whenever the list's height changes."""
        self._sized_for = self.width()
        for number in range(self.count()):
            self.item(number).setSizeHint(self._size_of(number))

    def _size_of(self, number: int) -> QSize:
        """A skill takes half a line if it fits. Attributes share out whole lines, so that skills start on a new one."""
        width, kind = max(2, self.width() - _SCROLL_BAR_PIXELS - 4), self.rows[number].kind
        if kind != "attribute":
            long = self.widths[number] + 2 * _PAD + 2 > width // 2
            return QSize(width if long or kind == "fold" else width // 2, _ROW_PIXELS)
        lines = -(-self._attributes // max(1, width // self._widest_attribute))
        across = -(-self._attributes // lines)
        on_the_last_line = self._attributes % across or across
        last = number >= self._attributes - on_the_last_line
        return QSize(width // (on_the_last_line if last else across), _ROW_PIXELS + 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Space) and (item := self.currentItem()):
            self.itemClicked.emit(item)
        else:
            super().keyPressEvent(event)
