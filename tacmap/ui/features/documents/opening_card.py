"""Shows over the map how far a large file or scene has been read."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from tacmap.ui.features.documents.opener import Opener
from tacmap.ui.shell.language import tr
from tacmap.ui.widgets.basic import MARGIN, Elided, button, column, named, row

_POLL_MS = 100
_WIDTH = 424
_STEPS = 100


class OpeningCard(QWidget):
    def __init__(self, view: QWidget, opener: Opener) -> None:
        super().__init__(view)
        named(self, "card")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._view, self._opener = view, opener
        self.title, self.bar = Elided("strong"), QProgressBar(textVisible=False, maximum=_STEPS)
        self.bar.setAccessibleName(tr("loading.progress", "Progress"))
        self.cancel = button(tr("loading.cancel", "Cancel"), opener.cancel)
        self.setLayout(column(row(self.title, self.cancel), self.bar, gap=8, margin=MARGIN))
        self._timer = QTimer(self, singleShot=True, interval=_POLL_MS)
        self._timer.timeout.connect(self._present)
        opener.busy_changed.connect(self._present)
        self._present()

    def _present(self) -> None:
        opening = self._opener.opening
        if opening and self.isHidden():
            self.raise_()
        self.setVisible(opening is not None)
        if opening is None:
            self._timer.stop()
            return
        self.title.setText(tr("loading.file", "Reading {name}…", name=opening.name))
        self.bar.setValue(round(opening.share * _STEPS))
        self.resize(min(_WIDTH, self._view.width() - 2 * MARGIN), self.sizeHint().height())
        self.move(self._view.rect().center() - self.rect().center())
        self._timer.start()
