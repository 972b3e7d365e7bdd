"""The list of scenes, with thumbnails, that the side panel shows while nothing is selected."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFont, QImage, QPainter, QPen, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from tacmap.play.state.campaign import SceneEntry
from tacmap.ui.features.scenes.model import Scenes
from tacmap.ui.features.scenes.thumbnails import HEIGHT, WIDTH
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import back_to_the_map

_PAD = 4
_ROW = HEIGHT + 2 * _PAD
_REDRAW_MS = 300
_ID = Qt.ItemDataRole.UserRole
_Index = QModelIndex | QPersistentModelIndex


class Row(NamedTuple):
    caption: str
    thumbnail: QImage
    is_open: bool
    badge: str
    """Marks the scene that the players are in."""


class _RowPainter(QStyledItemDelegate):
    def __init__(self, parent: QWidget, rows: dict[int, Row]) -> None:
        super().__init__(parent)
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(WIDTH, _ROW)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: _Index) -> None:
        editor.setGeometry(option.rect.adjusted(WIDTH + 2 * _PAD, _PAD, -_PAD, -_ROW // 2 + 2))

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        row, box, colour = self._rows[index.data(_ID)], option.rect, theme().colour
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if row.is_open or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(QPen(colour("accent" if row.is_open else "raised")))
            painter.setBrush(colour("raised"))
            painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        picture = QRect(box.left() + _PAD, box.top() + _PAD, WIDTH, HEIGHT)
        painter.fillRect(picture, colour("ground"))
        painter.drawImage(picture, row.thumbnail)
        text = box.adjusted(WIDTH + 3 * _PAD + 2, _PAD + 5, -2 * _PAD, -_PAD - 5)
        painter.setPen(colour("safe"))
        painter.drawText(text, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, row.badge)
        room = text.width() - painter.fontMetrics().horizontalAdvance(row.badge) - _PAD
        painter.setPen(colour("dim"))
        painter.drawText(text, Qt.AlignmentFlag.AlignBottom, _fitted(painter, row.caption, room))
        bold = QFont(painter.font())
        bold.setBold(True)
        painter.setFont(bold)
        painter.setPen(colour("text"))
        painter.drawText(text, Qt.AlignmentFlag.AlignTop, _fitted(painter, index.data(), text.width()))
        painter.restore()


def _fitted(painter: QPainter, text: str, pixels: int) -> str:
    return painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, pixels)


class SceneList(QListWidget):
    """A click opens a scene, a double click renames it, and a drag reorders."""

    menu_wanted = Signal(int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._scenes = workspace, workspace.part(Scenes)
        self.rows: dict[int, Row] = {}
        self._picture = QImage()
        """The open scene's thumbnail, which is redrawn only after a pause."""
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self._draw_the_map)
        self._drawn_map: object = None
        self.setAccessibleName(tr("scenes.title", "Scenes"))
        self.setItemDelegate(_RowPainter(self, self.rows))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._ask_for_menu)
        self.itemClicked.connect(self._open)
        self.itemActivated.connect(self._open)
        self.itemChanged.connect(self._renamed)
        self.itemDelegate().closeEditor.connect(self._done_typing)
        self.model().rowsMoved.connect(self._dragged)
        self._scenes.changed.connect(self._present_all)
        workspace.changed.connect(self._present)
        workspace.images.decoded.connect(self._draw_the_map)
        self._present_all()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._present()

    def rename(self, scene_id: int) -> None:
        """Lets the GM type a scene's name."""
        self.editItem(self.item(self._scenes.campaign.place_of(scene_id)))

    def _draw_the_map(self) -> None:
        scene = self._workspace.scene
        self._picture, self._drawn_map = self._scenes.thumbnails.of(scene), scene.map
        self._present()

    def _present_all(self) -> None:
        entries = self._scenes.campaign.scenes
        self._draw_the_map()
        self.blockSignals(True)
        while self.count() > len(entries):
            self.takeItem(self.count() - 1)
        for place, entry in enumerate(entries):
            if place == self.count():
                self.addItem(QListWidgetItem())
            item = self.item(place)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setText(words(entry.title))
            item.setData(_ID, entry.id)
            self.rows[entry.id] = self._row(entry)
        self.blockSignals(False)
        self.setFixedHeight(_ROW * len(entries) + 2 * self.frameWidth())
        self._repaint_rows()

    def _repaint_rows(self) -> None:
        """Asking for the viewport instead would have PySide set up every kind of widget, to find out which it is."""
        for place in range(self.count()):
            self.update(self.indexFromItem(self.item(place)))

    def _present(self) -> None:
        """Keeps the open scene's row up to date, but only while the list is in view."""
        if self.isVisible():
            campaign = self._scenes.campaign
            if (row := self._row(campaign.entry(campaign.open_id))) != self.rows.get(campaign.open_id):
                self.rows[campaign.open_id] = row
                self._repaint_rows()
            if self._workspace.scene.map is not self._drawn_map:
                self._redraw.start()

    def _row(self, entry: SceneEntry) -> Row:
        campaign, packed, encounter = self._scenes.campaign, entry.packed, self._workspace.session.encounter
        figures, turns = (
            (packed.figures, packed.round) if packed else (len(encounter.scene.tokens), encounter.turn.round)
        )
        parts = [tr("scenes.figures", "{count} {count:figure|figures}", count=figures)]
        if turns:
            parts.append(tr("turn.round", "Round {round}", round=turns))
        marked = entry.id == campaign.shown_id and len(campaign.scenes) > 1
        return Row(
            " · ".join(parts),
            self._scenes.thumbnails.named(entry.thumbnail) if packed else self._picture,
            packed is None,
            tr("scenes.players_here", "Players are here") if marked else "",
        )

    def _open(self, item: QListWidgetItem) -> None:
        with self._workspace.reporting():
            self._scenes.open(item.data(_ID))

    def _renamed(self, item: QListWidgetItem) -> None:
        self._scenes.rename(item.data(_ID), item.text())
        self._present_all()

    def _done_typing(self) -> None:
        back_to_the_map(self)

    def _dragged(self, _: QModelIndex, start: int, __: int, ___: QModelIndex, before: int) -> None:
        self._scenes.move(self._scenes.campaign.scenes[start].id, before - (before > start))

    def _ask_for_menu(self, at: QPoint) -> None:
        if item := self.itemAt(at):
            self.menu_wanted.emit(item.data(_ID))
