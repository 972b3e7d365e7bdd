"""The library card: search it, drag a weapon onto a token, or pick a figure or a cover preset to place."""

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QGraphicsOpacityEffect, QLineEdit, QWidget

from tacmap.files.store.library import Entry
from tacmap.rules.api.shapes import Hexes
from tacmap.scene import Token
from tacmap.text import t, verbatim
from tacmap.ui.features.library.entry_list import EntryList
from tacmap.ui.features.library.model import LibraryModel, give
from tacmap.ui.map.view import MapView
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.workspace import Notice, Preview
from tacmap.ui.tools.picking import SNAP_PIXELS, token_under
from tacmap.ui.widgets.basic import (
    ENTER_KEYS,
    MARGIN,
    back_to_the_map,
    button,
    column,
    icon_button,
    label,
    named,
    row,
    tip,
)

_WIDTH, _TOP, _MOST_HEIGHT = 380, 54, 440
_LIFT_PIXELS, _FADED = 24, 0.12
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class LibraryCard(QWidget):
    def __init__(self, view: MapView, place: Callable[[Entry], None]) -> None:
        """Builds the card, hidden. `place` is called with a figure or cover preset that the GM picks to place."""
        super().__init__(view)
        named(self, "card")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._view, self._workspace, self._place_entry = view, view.workspace, place
        self._shelf, self._system = view.workspace.part(LibraryModel), ""
        self._held: Entry | None = None
        self._pressed = QPointF()
        self._fade = QGraphicsOpacityEffect(self, opacity=_FADED)
        """On while a weapon is carried, so that it can be dropped on a token under the card."""
        self._fade.setEnabled(False)
        self.setGraphicsEffect(self._fade)
        self.search, self.list = QLineEdit(), EntryList()
        self.search.setAccessibleName(tr("library.search", "Search the library"))
        self.search.setPlaceholderText(self.search.accessibleName())
        self.search.textChanged.connect(self.list.narrow)
        self.search.installEventFilter(self)
        self.list.viewport().installEventFilter(self)
        view.installEventFilter(self)
        self.list.currentRowChanged.connect(self._present_choice)
        self._hint = label(role="small", wrap=True)
        self._keep = button(tr("library.keep_short", "Save selection"), self._shelf.keep_selection)
        tip(self._keep, tr("library.keep", "Save the selection to the library"))
        self._remove = button(tr("library.remove", "Remove"), self._remove_one)
        self._remove_file = button(tr("library.remove_file", "Remove file"), self._remove_origin)
        tip(self._remove_file, tr("library.remove_file_tip", "Remove all that came from the same file"))
        head = row(self.search, icon_button("close", tr("library.close", "Close the library"), self.dismiss))
        foot = row(self._keep, None, self._remove_file, self._remove, gap=4)
        self.setLayout(column(head, self.list, self._hint, foot, margin=8))
        self.hide()
        self._shelf.changed.connect(self._fill)
        self._workspace.changed.connect(self._changed)
        view.camera_moved.connect(self._place)

    def open(self) -> None:
        self._place()
        self.show()
        self.raise_()
        self._shelf.refresh()
        self.search.selectAll()
        self.search.setFocus()

    def dismiss(self) -> None:
        back_to_the_map(self)
        self._fade.setEnabled(False)
        self.hide()

    def _place(self) -> None:
        height = min(_MOST_HEIGHT, self._view.height() - _TOP - MARGIN)
        self.setGeometry(self._view.width() - _WIDTH - MARGIN, _TOP, _WIDTH, height)

    def _fill(self) -> None:
        if self.isVisible():
            self._system = self._workspace.scene.system
            self.list.fill(self._shelf.listed(), self.search.text())
            self._present_choice()

    def _changed(self) -> None:
        if self.isVisible() and self._workspace.session.action:
            self.dismiss()
        elif self._workspace.scene.system != self._system:
            self._fill()
        elif self.isVisible():
            self._present_choice()

    def _present_choice(self) -> None:
        entry, workspace = self.list.entry, self._workspace
        self._keep.setEnabled(bool(workspace.token_ids or workspace.cover_ids))
        self._remove.setEnabled(entry in self._shelf.library.entries)
        self._remove_file.setVisible(bool(entry and entry.origin))
        if entry is None:
            hint = tr("library.none", "Nothing matches. Drop an equipment file or paste a stat line to add weapons.")
        elif entry.kind == "weapon":
            hint = tr("library.hint_give", "Drag it onto a token. Enter gives it to those selected. Esc closes.")
        else:
            hint = tr("library.hint_place", "Click it or press Enter, then place it on the map.")
        self._hint.setText(hint)

    def _remove_one(self) -> None:
        if entry := self.list.entry:
            self._shelf.remove([entry], entry.item.name)

    def _remove_origin(self) -> None:
        if entry := self.list.entry:
            self._shelf.remove(
                [each for each in self._shelf.library.entries if each.origin == entry.origin], entry.origin
            )

    def _use(self, entry: Entry) -> None:
        if entry.kind != "weapon":
            self.dismiss()
            self._place_entry(entry)
        elif self._workspace.token_ids:
            give(self._workspace, self._workspace.token_ids, entry.item)
            self._search_again()
        else:
            self._workspace.noticed.emit(Notice(t("library.nobody", "Select a token, or drag the weapon onto one.")))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and watched is self.list.viewport():
            self._mouse(event)
            return True
        if not isinstance(event, QKeyEvent) or not self.isVisible():
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            return watched is self.search and _for_the_window(event)
        on_the_map = event.key() == Qt.Key.Key_Escape and not self._view.dragging
        return event.type() == QEvent.Type.KeyPress and (watched is self.search or on_the_map) and self._key(event)

    def _key(self, event: QKeyEvent) -> bool:
        if event.key() in ENTER_KEYS:
            if self.list.entry and not event.isAutoRepeat():
                self._use(self.list.entry)
        elif event.key() == Qt.Key.Key_Escape:
            self._held = None
            self.dismiss()
        elif event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.list, event)
        else:
            return False
        return True

    def _mouse(self, event: QMouseEvent) -> None:
        kind, pixel = event.type(), self.list.viewport().mapTo(self._view, event.position())
        if kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            index = self.list.indexAt(event.position().toPoint())
            self.list.setCurrentIndex(index)
            self.search.setFocus()
            self._pressed = pixel
            self._held = self.list.entry if index.isValid() and event.button() == Qt.MouseButton.LeftButton else None
            if kind == QEvent.Type.MouseButtonDblClick and self._held and self._held.kind == "weapon":
                entry, self._held = self._held, None
                self._use(entry)
        elif kind == QEvent.Type.MouseMove:
            if self._held and self._held.kind == "weapon":
                if (pixel - self._pressed).manhattanLength() > _LIFT_PIXELS:
                    self._fade.setEnabled(True)
                self._carry(self._held, self._taker(pixel))
        else:
            self._let_go(pixel)
            self._fade.setEnabled(False)

    def _on_the_map(self, pixel: QPointF) -> bool:
        covered = self.geometry().contains(pixel.toPoint()) and not self._fade.isEnabled()
        return self._view.rect().contains(pixel.toPoint()) and not covered

    def _taker(self, pixel: QPointF) -> Token | None:
        pointer = self._view.pointer_at(pixel)
        return token_under(self._workspace.scene, pointer, SNAP_PIXELS) if self._on_the_map(pixel) else None

    def _carry(self, entry: Entry, taker: Token | None) -> None:
        self.list.viewport().setCursor(Qt.CursorShape.DragCopyCursor if taker else Qt.CursorShape.ClosedHandCursor)
        shapes = (Hexes(taker.hexes, tone="safe", label=verbatim(entry.item.name)),) if taker else ()
        self._workspace.show(Preview(shapes=shapes))

    def _let_go(self, pixel: QPointF) -> None:
        entry, self._held = self._held, None
        self.list.viewport().unsetCursor()
        self._workspace.show(Preview())
        if entry and entry.kind != "weapon":
            self._use(entry)
            if self._on_the_map(pixel):
                self._view.tool.press(self._view.pointer_at(pixel))
        elif entry and (taker := self._taker(pixel)):
            selected = self._workspace.token_ids
            give(self._workspace, selected if taker.id in selected else (taker.id,), entry.item)
            self._search_again()

    def _search_again(self) -> None:
        """Keeps the keyboard in the search, since the next weapon's name would otherwise be read as shortcuts."""
        self.search.setFocus()
        self.search.selectAll()


def _for_the_window(event: QKeyEvent) -> bool:
    """Whether a key in the search field should work as on the map: undo, or pasting a file or stat line."""
    if event.matches(QKeySequence.StandardKey.Paste):
        return bool(re.search(r"^$|^file:|\n|\dd.* .* ", QApplication.clipboard().text().strip()))
    return event.matches(QKeySequence.StandardKey.Undo)
