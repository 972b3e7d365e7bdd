"""Works the Last rolls table as a GM does."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def click_cell(me, row, column):
    table = me.side.record.rolls
    me.side.record.setCurrentWidget(table)
    QApplication.processEvents()
    index = table.model().index(row, column)
    table.scrollTo(index)
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(index).center())
    QApplication.processEvents()


def retype_roll(me, row, column, text):
    click_cell(me, row, column)
    me.key(*text, "Return")
    QApplication.processEvents()
