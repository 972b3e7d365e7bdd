"""The card in a corner of the map that says what the shading means."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from tacmap.geometry.body import Posture
from tacmap.scene.token import POSTURES
from tacmap.ui.features.odds.maps import OddsMaps
from tacmap.ui.map.shading_painter import paint_ramp
from tacmap.ui.map.view import MapView
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import theme
from tacmap.ui.widgets.basic import MARGIN, button, column, icon_button, label, named, row, tip

CHOICES: tuple[Posture, ...] = ("standing", "kneeling", "prone")
_WIDTH = 300


class _Ramp(QWidget):
    def __init__(self, maps: OddsMaps) -> None:
        super().__init__()
        self._maps = maps
        self.setFixedHeight(25)
        self.setAccessibleName(tr("odds.ramp", "Colours from 0% to 100%"))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_ramp(painter, QRectF(self.rect()), self._maps.kind or "fire", theme())


class OddsLegend(QWidget):
    def __init__(self, view: MapView, maps: OddsMaps) -> None:
        super().__init__(view)
        named(self, "card")
        self._view, self._maps = view, maps
        self._shown: object = None
        self.title, self.progress = label(role="strong", wrap=True), QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("odds.progress", "Working out the map"))
        self.postures = {each: button(words(POSTURES[each]), partial(maps.assume, each), "way") for each in CHOICES}
        for each in self.postures.values():
            each.setCheckable(True)
            each.clicked.connect(self._mark_posture)
            tip(each, tr("odds.posture", "The posture of whoever is shot at"))
        head = row(self.title, icon_button("close", tr("odds.hide", "Hide the map"), self._close))
        head.setStretch(0, 1)
        caveat = label(tr("odds.caveat", "Colours leave out figures in the way."), "dim", wrap=True)
        postures = row(*self.postures.values(), gap=4)
        self.setLayout(column(head, _Ramp(maps), caveat, postures, self.progress, gap=4, margin=8))
        self.setFixedWidth(_WIDTH)
        self.hide()
        maps.changed.connect(self._present)
        maps.mapping.progressed.connect(self._progressed)
        view.camera_moved.connect(self._place)
        self._present()

    def _close(self) -> None:
        if self._maps.kind:
            self._maps.toggle(self._maps.kind)

    def _mark_posture(self) -> None:
        for posture, each in self.postures.items():
            each.setChecked(posture == self._maps.posture)

    def _present(self) -> None:
        maps = self._maps
        if (shown := (maps.kind, maps.posture, maps.shading, maps.mapping.busy)) == self._shown:
            return
        self._shown = shown
        self.title.setText(words(maps.shading.title) if maps.shading else tr("odds.select", "Select a figure"))
        tip(self.title, tr("odds.meaning", "One attack each, before any defence. Hits on cover do not count."))
        self._mark_posture()
        self.progress.hide()
        self.setVisible(maps.kind is not None)
        self._place()
        self.update()

    def _progressed(self, share: float) -> None:
        self.title.setText(tr("odds.progress", "Working out the map"))
        self.progress.setValue(round(100 * share))
        self.progress.show()
        self._place()

    def _place(self) -> None:
        if self._maps.kind:
            self.resize(_WIDTH, self.heightForWidth(_WIDTH))
            self.move(self._view.width() - _WIDTH - MARGIN, MARGIN)
