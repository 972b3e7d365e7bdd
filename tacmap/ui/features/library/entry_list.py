"""The list of library entries, each as a name over a line of its statistics."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tacmap.files.store.library import Entry
from tacmap.play.setup.editing import sheet_in
from tacmap.scene import Token
from tacmap.scene.materials import LABELS
from tacmap.scene.token import SIDES
from tacmap.schema import Control, controls_of, plain
from tacmap.text.catalogue import english_for
from tacmap.ui.shell.language import language, tr, words
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import font, icon, theme
from tacmap.ui.widgets.form import translated

_ICONS = {"figure": "token", "weapon": "weapon", "melee": "blade", "cover": "cover"}
_ROW_PIXELS = 38
Index = QModelIndex | QPersistentModelIndex


def modes_of(token: Token, system: str) -> tuple[Any, ...]:
    """Returns a figure's ranged and then its melee modes."""
    sheet = sheet_in(token, system)
    return (*sheet.weapons, *sheet.melee)


def stats_of(weapon: Any) -> list[Control]:
    """Returns a weapon's main statistics that have values, typed or chosen, in the order of its form."""
    return [c for c in controls_of(weapon) if c.kind != "switch" and c.value and not c.folded and c.key != "name"]


def stat_line(stats: Iterable[Control], labelled: bool = True) -> str:
    def worded(stat: Control) -> str:
        value = next((words(choice.label) for choice in stat.choices if choice.value == stat.value), stat.value)
        return f"{words(stat.label)} {value}" if labelled else str(value)

    return " · ".join(worded(translated(each)) for each in stats)


def _details(entry: Entry) -> str:
    item = entry.item
    if entry.kind == "cover":
        return tr("library.cover", "{material} · {height} yd high", material=LABELS[item.material], height=item.top)
    if entry.kind == "figure":
        return " · ".join((words(SIDES[item.side]), *(weapon.name for weapon in modes_of(item, entry.system))))
    stats = stat_line(stat for stat in stats_of(item) if stat.key != "skill")
    return " · ".join((tr("weapons.melee", "Melee"), stats)) if entry.stored_kind == "melee" else stats


@lru_cache(maxsize=4096)
def _names(name: str, language: str) -> str:
    """Returns a name, and its English if it is a translation, since a GM may search by either."""
    return " ".join((name, *english_for(name, language)))


class _Rows(QStyledItemDelegate):
    def __init__(self, entries: "EntryList") -> None:
        super().__init__(entries)
        self._entries = entries
        self._icons = {kind: icon(name) for kind, name in _ICONS.items()}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, _ROW_PIXELS)

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, details = self._entries.shown[index.row()]
        box, chosen = option.rect, bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        if chosen:
            painter.fillRect(box, theme().colour("raised"))
        self._icons[entry.stored_kind].paint(painter, QRect(box.left() + 5, box.top() + 10, 18, 18))
        for text, top, pixels, colour in (
            (entry.item.name, 3, 13, "accent" if chosen else "text"),
            (details, 19, 11, "dim"),
        ):
            line = QRect(box.left() + 30, box.top() + top, box.width() - 34, 17)
            painter.setFont(font(pixels))
            painter.setPen(theme().colour(colour))
            fitted = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, line.width())
            if fitted.endswith("…"):  # Half a figure says nothing.
                fitted = fitted.rpartition(" · ")[0] or fitted
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, fitted)
        painter.restore()


class EntryList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self._all: list[tuple[Entry, str]] = []
        self.shown: list[tuple[Entry, str]] = []
        self.setAccessibleName(tr("library.title", "Library"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_Rows(self))

    @property
    def entry(self) -> Entry | None:
        return self.shown[self.currentRow()][0] if 0 <= self.currentRow() < len(self.shown) else None

    def fill(self, entries: Sequence[Entry], typed: str) -> None:
        known = {entry.key: (entry, details) for entry, details in self._all}
        self._all = [
            known[each.key] if each.key in known and known[each.key][0] == each else (each, _details(each))
            for each in entries
        ]
        self.narrow(typed)

    def narrow(self, typed: str) -> None:
        """Filters the list by the words typed, or by what they are nicknames for.

        A name that starts so comes first, then a match in the name, then one in the statistics or the file's name.
        """
        from tacmap.files.importers.text.template_names import without_nicknames

        wanted = plain(typed).casefold().split()
        meanings = {word: without_nicknames(word) for word in wanted}

        def matches(*texts: str) -> bool:
            text = plain(" ".join(texts)).casefold()
            return all(word in text or meant in text for word, meant in meanings.items())

        def rank(name: str) -> tuple[bool, bool]:
            return not plain(name).casefold().startswith(" ".join(wanted)), not matches(name)

        self.clear()
        self.shown = [
            each for each in self._all if matches(_names(each[0].item.name, language()), each[1], each[0].origin)
        ]
        self.shown.sort(key=lambda each: rank(each[0].item.name))
        self.addItems([entry.item.name for entry, _ in self.shown])
        self.setCurrentRow(0)
