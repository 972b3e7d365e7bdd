"""The manual in a window of its own, which blocks nothing."""

import re
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QKeyEvent,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QLabel, QLineEdit, QListWidget, QTextBrowser, QWidget

from tacmap.assets import resource
from tacmap.text.catalogue import english_for
from tacmap.ui.shell import platform_windows
from tacmap.ui.shell.language import language, tr
from tacmap.ui.shell.theme import font, theme
from tacmap.ui.widgets.basic import button, column, row

DOCS = resource().parent / "docs"
"""Beside `resources`: in the package of a wheel or a bundle, or at the top of a checkout."""
_GROUPS = (
    ("first-fight", "quick-start.zh", "playing", "preparing", "buildings", "dressing", "light", "scenes"),
    ("sharing", "players", "odds", "keys"),
    ("map", "gurps", "gurps-melee", "gurps-traits", "fudge", "fudge-melee", "inquisitor", "inquisitor-melee"),
    ("files", "importing", "upgrading", "format", "map-fields", "gurps-fields", "fudge-fields", "inquisitor-fields"),
    ("architecture", "building", "performance"),
)
"""The pages in the README's order: the GM's, the rules, files, and the programmer's, which only a link opens."""
_WIDEST_PICTURE = 640
_SIZE = QSize(980, 660)


def pages() -> list[Path]:
    """Returns the manual's pages: in order. Any that is not listed comes last."""
    ranks = {name: n for n, name in enumerate(chain(*_GROUPS))}
    return sorted(DOCS.glob("*.md"), key=lambda page: (ranks.get(page.stem, len(ranks)), page.stem))


def anchor_of(heading: str) -> str:
    """Returns the name by which a link finds a heading."""
    return re.sub(r"[^\w\- ]", "", heading.casefold()).replace(" ", "-")


def _with_english(typed: str) -> list[str]:
    """Returns a phrase, and its English if it is one of the window's translated terms, since most pages are English."""
    return [typed, *english_for(typed.strip(), language())]


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        image = QImage(str(DOCS / QUrl(name).path()))
        if image.width() > _WIDEST_PICTURE:
            ratio = self.devicePixelRatioF()
            image = image.scaledToWidth(round(_WIDEST_PICTURE * ratio), Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(ratio)
        return image


class Manual(QWidget):
    """`keys` is the Markdown of the list of keys, which comes after the pages."""

    def __init__(self, parent: QWidget, keys: str) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(tr("help.title", "TacMap manual"))
        self._texts = {page.name: page.read_text(encoding="utf-8") for page in pages()} | {"": keys}
        self._names = list(self._texts)
        self._trail: list[tuple[int, int]] = []
        self.search, self.contents, self.page = QLineEdit(), QListWidget(), _Page()
        self.search.setPlaceholderText(tr("help.find", "Search the manual"))
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        self.contents.setAccessibleName(tr("help.contents", "Contents"))
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in self._texts.values()])
        self.contents.ensurePolished()  # Or its rows are measured without the style sheet's padding.
        self.contents.setUniformItemSizes(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.currentRowChanged.connect(self._show_row)
        self.page.setAccessibleName(self.windowTitle())
        self.page.setOpenLinks(False)
        self.page.anchorClicked.connect(self.follow)
        self._back = button(tr("help.back", "Back"), self.back)
        self._back.setEnabled(False)
        self.nothing = QLabel(tr("search.nothing", "Nothing matches. Try another word."), wordWrap=True)
        layout = row(column(self.search, self.nothing, self.contents, self._back), self.page, margin=8)
        for widget in (self.search, self.nothing, self.contents):
            widget.setFixedWidth(220)
        self.setLayout(layout)
        self.resize(_SIZE)
        if room := platform_windows.room_for(parent):
            largest = platform_windows.fitted(room.size(), room).size()  # Only a side that is too long shrinks.
            self.setGeometry(platform_windows.fitted(_SIZE.boundedTo(largest), room))
        self._narrow("")

    def open(self, name: str) -> None:
        """Shows a page by its file's name, or the list of keys for an empty name."""
        self.contents.setCurrentRow(self._names.index(name) if name in self._names else 0)
        self.show()
        self.raise_()
        self.activateWindow()

    def follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif not link.path() or link.path() in self._texts:
            self._trail.append((self.contents.currentRow(), self.page.verticalScrollBar().value()))
            self._back.setEnabled(True)
            if link.path():
                self.contents.setCurrentRow(self._names.index(link.path()))
            self._scroll_to(link.fragment())
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(DOCS / link.path()))

    def back(self) -> None:
        place, scrolled = self._trail.pop()
        self.contents.setCurrentRow(place)
        self.page.verticalScrollBar().setValue(scrolled)
        self._back.setEnabled(bool(self._trail))

    def _blocks(self) -> list[QTextBlock]:
        document = self.page.document()
        return [document.findBlockByNumber(n) for n in range(document.blockCount())]

    def _scroll_to(self, anchor: str) -> None:
        headings = (block for block in self._blocks() if block.blockFormat().headingLevel())
        if heading := next((block for block in headings if anchor_of(block.text()) == anchor), None):
            top = self.page.document().documentLayout().blockBoundingRect(heading).top()
            self.page.verticalScrollBar().setValue(int(top))

    def _show_row(self, place: int) -> None:
        document = self.page.document()
        document.setDefaultFont(font(14))
        document.setDocumentMargin(18)
        self.page.setMarkdown(self._texts[self._names[place]])
        self._style()
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _style(self) -> None:
        """Gives Qt's cramped Markdown room, and the theme's colours."""
        for block in self._blocks():
            cursor, style = QTextCursor(block), block.blockFormat()
            if style.headingLevel():
                style.setTopMargin(22)
                style.setBottomMargin(6)
                cursor.setBlockFormat(style)
            for run in block.textFormats():
                letters = run.format
                start = block.position() + run.start
                if letters.isAnchor() or letters.fontFixedPitch():
                    letters.setForeground(theme().colour("info" if letters.isAnchor() else "accent"))
                    cursor.setPosition(start)
                    cursor.setPosition(start + run.length, QTextCursor.MoveMode.KeepAnchor)
                    cursor.setCharFormat(letters)
        for table in self.page.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                rules = table.format()
                rules.setCellPadding(5)
                rules.setBorder(1)
                rules.setBorderCollapse(True)
                rules.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                rules.setBorderBrush(theme().colour("line"))
                table.setFormat(rules)

    def _narrow(self, typed: str) -> None:
        """Lists the pages that have the typed phrase, or else all of its words, or says that none has."""
        texts = ["" if Path(name).stem in _GROUPS[-1] else text.casefold() for name, text in self._texts.items()]
        phrases = [each.casefold() for each in _with_english(typed)]
        found = [bool(text) and any(each in text for each in phrases) for text in texts]
        if not any(found):
            found = [bool(text) and all(word in text for word in typed.casefold().split()) for text in texts]
        for place, has_it in enumerate(found):
            self.contents.setRowHidden(place, not has_it)
        self.nothing.setVisible(not any(found))
        if typed and any(found) and not found[self.contents.currentRow()]:
            self.contents.setCurrentRow(found.index(True))
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        """Selects the next place with the typed phrase, or if the page has none, with one of its words."""
        text, typed = self.page.toPlainText().casefold(), self.search.text()
        sought = next((each for each in (*_with_english(typed), *typed.split()) if each.casefold() in text), "")
        if sought and not self.page.find(sought):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(sought)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc closes it. No key goes on to the GM's window, where Enter would roll."""
        if event.key() == Qt.Key.Key_Escape:
            self.close()
