"""The manual, the list of keys and the search for a command."""

import re

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QApplication

from tacmap.ui.features.help.manual import Manual


def test_the_manual_opens_beside_the_map_and_follows_links(gm):
    me = gm()
    me.key("Shift+F1")
    manual = me.window.findChild(Manual)
    first = manual.page.toPlainText()
    assert (manual.isVisible(), QApplication.activeModalWidget()) == (True, None)
    manual.follow(QUrl("dressing.md#the-grid"))
    assert manual.page.toPlainText().startswith("Dress the map")
    assert manual.page.verticalScrollBar().value() > 0
    manual.back()
    assert manual.page.toPlainText() == first
    manual.search.setText("crossed-out eye")
    assert manual.page.textCursor().selectedText() == "crossed-out eye"


def test_the_list_of_keys_is_in_the_windows_language(gm):
    me = gm(language="zh_CN")
    me.window.commands.trigger("help.keys")
    assert re.search(r"Y\s+布置地图", me.window.findChild(Manual).page.toPlainText())


@pytest.mark.parametrize(
    ("typed", "found"),
    [("measure", "Ruler"), ("oops", "Undo"), ("测量", "Ruler"), ("grass", "Paint the ground"), ("qqq", "Nothing")],
)
def test_the_search_knows_other_words(gm, typed, found):
    me = gm(tokens=[{"name": "Ash", "hex": [0, 0]}])
    me.key("N", "Ctrl+K")
    me.window.search.entry.setText(typed)
    results = me.window.search.list
    assert any(found in results.item(n).text() for n in range(results.count()))


def test_a_chinese_term_finds_the_english_pages(gm):
    me = gm(language="zh_CN")
    me.window.commands.trigger("help.keys")
    manual = me.window.findChild(Manual)
    assert "文件\n" in manual.page.toPlainText()
    manual.search.setText("招架")
    assert manual.page.textCursor().selectedText().casefold() in ("parry", "parries", "parried")
