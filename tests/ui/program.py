"""The whole program as it starts, with autosave and error handling, under the usual driver."""

from random import Random

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from tacmap.files.store.saves import save
from tacmap.files.store.settings import load_settings
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Encounter
from tacmap.ui.shell.app import Program
from tacmap.ui.shell.workspace import Workspace
from tests.playing import encounter_of
from tests.ui.driver import Gm

_DUEL = {
    "switches": {"own_dice": ["players", "foes"]},
    "tokens": [
        {
            "name": "Ash",
            "side": "players",
            "sheet": {"weapons": [{"name": "Pistol", "skill": 14, "damage": "2d pi", "range": "100/1000"}]},
        },
        {"name": "Guard", "hex": [0, -4], "facing": 3},
    ],
}


class Started(Gm):
    def __init__(self, qtbot, file, demo):
        self.qtbot, self._held = qtbot, Qt.MouseButton.NoButton
        self.workspace = Workspace(Session(Encounter(), Random(1)), load_settings(language="en"))
        self.session, self.program = self.workspace.session, Program(self.workspace)
        self.document, self.autosaver = self.program.document, self.program.autosaver
        with qtbot.waitActive(self.window):
            self.program.show()
            self.program.begin(file, demo)
        qtbot.waitUntil(lambda: self.program.is_ready)

    window = property(lambda self: self.program.window)
    view = property(lambda self: self.window.view)
    side = property(lambda self: self.window.side)
    attack = property(lambda self: self.side.attack)

    def wait_for_autosave(self):
        self.qtbot.waitUntil(lambda: self.autosaver.idle)

    def nudge(self, name="Guard"):
        """Any small change."""
        self.workspace.select([self.token(name).id])
        self.view.setFocus()
        self.key("E")


@pytest.fixture
def start(qtbot):
    """Each call is another run of the program. An earlier one is left as it is, as if it had been killed."""
    runs = []

    def run(file=None, demo=False):
        runs.append(Started(qtbot, file, demo))
        return runs[-1]

    yield run
    for each in runs:
        each.autosaver.flush()
        each.close()
        each.program.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def duel(tmp_path):
    save(tmp_path / "Duel.tacmap", encounter_of(**_DUEL), {})
    return tmp_path / "Duel.tacmap"
