"""Says what is being read, with a preview of a picture as it comes in."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QProgressBar, QWidget

from tacmap.ui.features.importing.reading import Readings
from tacmap.ui.map.view import MapView
from tacmap.ui.shell.language import tr
from tacmap.ui.widgets.basic import MARGIN, Elided, button, column, label, named, row

_POLL_MS = 100
_WIDTH = 424
_STEPS = 100


class LoadingCard(QWidget):
    def __init__(self, view: MapView, readings: Readings) -> None:
        super().__init__(view)
        named(self, "card")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._view, self._readings, self._images = view, readings, view.workspace.images
        self.title, self.preview, self.bar = Elided("strong"), label(), QProgressBar(textVisible=False)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.bar.setAccessibleName(tr("loading.progress", "Progress"))
        self._cancel = button(tr("loading.cancel", "Cancel"), self._stop)
        self.setLayout(column(self.preview, row(self.title, self._cancel), self.bar, gap=8, margin=MARGIN))
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._present)
        self.hide()
        readings.began.connect(self._watch)
        readings.finished.connect(self._present)
        self._images.began.connect(self._watch)
        if readings.waiting:
            self._watch()

    def _watch(self) -> None:
        self._timer.start()

    def _stop(self) -> None:
        self._readings.cancel()
        self._present()

    def _present(self) -> None:
        reading = next(iter(self._readings.waiting), None)
        if not reading and not self._images.busy:
            self._timer.stop()
            self.hide()
            return
        decoding = reading.decoding if reading else self._images.decoding
        preview, share = decoding.preview, decoding.share
        self.title.setText(
            tr("loading.file", "Reading {name}…", name=reading.name)
            if reading
            else tr("loading.map", "Loading the map…")
        )
        self._cancel.setVisible(reading is not None)
        self.bar.setRange(0, 0 if share is None else _STEPS)
        self.bar.setValue(round((share or 0) * _STEPS))
        self.preview.setVisible(preview is not None)
        self.preview.setPixmap(QPixmap() if preview is None else QPixmap.fromImage(preview))
        self.resize(_WIDTH, self.sizeHint().height())
        self.move(self._view.rect().center() - self.rect().center())
        self.show()
        self.raise_()
