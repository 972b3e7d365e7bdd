"""The rows of the card's list of scores: attributes side by side, then skills in two columns, then a fold."""

import html
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QListView,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from tacmap.ui.map.drawing import saved
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import font, theme
from tacmap.ui.widgets.basic import ENTER_KEYS, abridged, named

_LEAST_PIXELS, _ROW_PIXELS, _SCROLL_BAR_PIXELS, _PAD = 43, 20, 14, 5


class Row(NamedTuple):
    name: str
    level: str
    kind: str
    """`attribute`, `skill` or `fold`."""


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: "ScoreRows") -> None:
        super().__init__(rows)
        self._list = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return self._list.size_of(index.row())

    @guarded
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        (name, level, kind), box = self._list.rows[index.row()], option.rect.adjusted(0, 0, -2, -1)
        lit = bool(option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus))
        with saved(painter):
            if lit or kind == "attribute":
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(theme().colour("accent" if lit else "line"))
                painter.setBrush(theme().colour("raised"))
                painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            else:
                painter.fillRect(box.x() + _PAD, box.bottom(), box.width() - 2 * _PAD, 1, theme().colour("line", 0.5))
            spare = box.width() - self._list.widths[index.row()]
            pad, middle = max(1, spare // 2) if kind == "attribute" else _PAD, Qt.AlignmentFlag.AlignVCenter
            box.adjust(pad, 0, -pad, 0)
            painter.setPen(theme().colour("dim" if kind == "fold" else "text"))
            painter.setFont(font(12, bold=kind != "fold"))
            painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, level)
            room = box.width() - painter.fontMetrics().horizontalAdvance(level) - 2
            painter.setFont(font(11 if kind == "attribute" else 12, bold=kind == "fold"))
            painter.drawText(box, middle, abridged(name, painter.fontMetrics(), room))


class ScoreRows(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.widths: list[int] = []
        """How wide each row's name and level are together."""
        self._attributes = self._widest_attribute = 0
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

    def size_of(self, number: int) -> QSize:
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
