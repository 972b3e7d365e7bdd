"""Shows in the status line that a save is being written."""

from PySide6.QtWidgets import QProgressBar, QWidget

from tacmap.ui.features.documents.saver import Saver
from tacmap.ui.shell.language import tr
from tacmap.ui.widgets.basic import label, row

_BAR_WIDTH = 96


class SavingBar(QWidget):
    def __init__(self, saver: Saver) -> None:
        super().__init__()
        self._saver, self.title = saver, label()
        bar = QProgressBar(textVisible=False, maximum=0)
        bar.setFixedWidth(_BAR_WIDTH)
        bar.setAccessibleName(tr("loading.progress", "Progress"))
        self.setLayout(row(self.title, bar))
        saver.busy_changed.connect(self.present)

    def present(self) -> None:
        if saving := self._saver.saving:
            self.title.setText(tr("file.saving", "Saving {name}…", name=saving.path.name))
        self.setVisible(saving is not None)
