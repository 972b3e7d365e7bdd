"""Drives the GM's window with mouse and key events."""

from random import Random

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit

from tacmap.files.store.settings import Settings
from tacmap.play.run.session import Session
from tacmap.ui.features.documents.document import OpenFile
from tacmap.ui.shell.app import build_window
from tacmap.ui.shell.language import words
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.chips import chips_of
from tests.playing import encounter_of, log_of

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN = Qt.KeyboardModifier.NoModifier
SHIFT, CTRL, ALT = (
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.AltModifier,
)


class Gm:
    """A place is a token's name, a hex as two ints, a point in yards as two floats, or a QPointF on screen."""

    def __init__(self, qtbot, language="en", **document):
        self.qtbot = qtbot
        self.workspace = Workspace(Session(encounter_of(**document), Random(1)), Settings(language=language))
        self.session = self.workspace.session
        self.window = build_window(self.workspace, OpenFile(self.workspace))
        self.view, self.side = self.window.view, self.window.side
        self.attack = self.side.attack
        self.window.resize(1366, 740)
        with qtbot.waitActive(self.window):
            self.window.show()
        self.view.look(self.view.camera._replace(scale=min(32.0, self.view.camera.scale)))
        self._held = Qt.MouseButton.NoButton

    def close(self):
        self.window.may_close.clear()
        self.window.close()
        self.window.deleteLater()
        self.workspace.deleteLater()

    @property
    def scene(self):
        return self.session.scene

    @property
    def log(self):
        return log_of(self.session.encounter)

    @property
    def notice(self):
        return words(self.window.notices.notice.text) if self.window.notices.notice else ""

    def token(self, name):
        return self.scene.named(name)

    def report(self, name):
        return self.session.system.report(self.token(name))

    def pixel(self, place):
        if isinstance(place, QPointF):
            return place
        place = self.token(place).hex if isinstance(place, str) else place
        return self.view.camera.to_screen(self.scene.grid.centre(place) if isinstance(place[0], int) else place)

    def sharp_picture(self):
        """After a zoom the view shows its old picture, stretched, until it has drawn the new tiles."""
        self.qtbot.waitUntil(lambda: not self.view.grab().isNull() and self.view.sharp)
        return self.view.grab().toImage()

    def chip(self, weapon=0):
        return chips_of(self.scene, self.workspace.token, self.view.camera, self.view.tool.covered)[
            weapon
        ].rect.center()

    def mouse(self, kind, place, button=Qt.MouseButton.NoButton, keys=PLAIN, on=None):
        on, at = on or self.view, self.pixel(place)
        QApplication.sendEvent(on, QMouseEvent(kind, at, on.mapToGlobal(at), button, self._held, keys))

    def press(self, place, keys=PLAIN, button=LEFT, on=None):
        self._held = button
        self.view.setFocus()
        self.mouse(QEvent.Type.MouseButtonPress, place, button, keys, on)

    def move(self, place, keys=PLAIN, on=None):
        self.mouse(QEvent.Type.MouseMove, place, keys=keys, on=on)

    def release(self, place, keys=PLAIN, button=LEFT, on=None):
        self._held = Qt.MouseButton.NoButton
        self.mouse(QEvent.Type.MouseButtonRelease, place, button, keys, on)
        QApplication.processEvents()

    def click(self, place, keys=PLAIN, button=LEFT, on=None):
        self.drag(place, keys=keys, button=button, on=on)

    def double_click(self, place):
        self.click(place)
        self.mouse(QEvent.Type.MouseButtonDblClick, place, LEFT)
        self.release(place)

    def drag(self, *places, keys=PLAIN, button=LEFT, on=None):
        pixels = [self.pixel(place) for place in places]
        self.press(pixels[0], keys, button, on)
        for pixel in pixels[1:]:
            self.move(pixel, keys, on)
            QApplication.processEvents()
        self.release(pixels[-1], keys, button, on)

    def wheel(self, place, notches, keys=PLAIN, pixels=None):
        """With `pixels`, as two fingers on a trackpad."""
        at = self.pixel(place)
        phase = Qt.ScrollPhase.ScrollUpdate if pixels else Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, at, pixels or QPoint(), QPoint(0, 120 * notches), self._held, keys, phase, False)
        QApplication.sendEvent(self.view, event)

    def key(self, *keys):
        """Each as a menu would print it: "Return", "Ctrl+Z", "9"."""
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()

    def type_total(self, total):
        self.key(*str(total), "Return")

    def drop(self, *paths, at=(0, 0)):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        spot = self.view.mapTo(self.window, self.pixel(at))
        QApplication.sendEvent(self.window, QDragEnterEvent(spot, Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        QApplication.sendEvent(self.window, QDropEvent(spot, Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        QApplication.processEvents()

    def field(self, name, kind=QLineEdit):
        QApplication.processEvents()
        return next(w for w in self.window.findChildren(kind) if w.isVisible() and w.accessibleName() == name)

    def fill(self, name, text):
        field = self.field(name)
        field.setFocus()
        field.selectAll()
        field.insert(text)
        self.key("Return")

    def choose(self, name, text):
        combo = self.field(name, QComboBox)
        index = combo.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, [combo.itemText(n) for n in range(combo.count())]
        combo.setCurrentIndex(index)
        combo.activated.emit(index)

    def push(self, text):
        """Clicks the visible button or check box whose text or accessible name starts so."""
        QApplication.processEvents()
        shown = [each for each in self.window.findChildren(QAbstractButton) if each.isVisible()]
        found = next(each for each in shown if each.text().startswith(text) or each.accessibleName().startswith(text))
        QTest.mouseClick(found, LEFT, pos=QPoint(7, found.height() // 2))
        QApplication.processEvents()

    def command(self, text):
        """Through Ctrl+K."""
        self.key("Ctrl+K")
        self.window.search.entry.insert(text)
        first = self.window.search.list.item(0)
        assert self.window.search.isVisible(), "Ctrl+K did not open the search"
        assert first and first.flags() & Qt.ItemFlag.ItemIsEnabled, f"Ctrl+K finds nothing for {text!r}"
        self.key("Return")
