"""Makes the manual's pictures by playing the demos in the real window, with no display.

python packaging/screenshots.py
"""

import os
import tempfile
from pathlib import Path
from random import Random
from typing import Any

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from tacmap.files.store.settings import Settings
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.action import Gesture
from tacmap.text import verbatim
from tacmap.ui.features.documents.document import OpenFile
from tacmap.ui.features.players.window import PlayerWindow
from tacmap.ui.shell.app import application, build_window
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.aiming import drafted

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "pictures"
_SETTLE_MS = 900


def opened(demo: str, settings: Settings | None = None) -> MainWindow:
    """At the start of the first turn."""
    workspace = Workspace(Session(Encounter(), Random(5)), settings or Settings(language="en"))
    window = build_window(workspace, OpenFile(workspace))
    window.resize(1366, 740)
    window.show()
    window.document.open_demo(demo)
    window.commands.trigger("turn.end")
    return window


def attack(window: MainWindow, *names: str, **marks: Any) -> None:
    """By the figure whose turn it is."""
    workspace = window.workspace
    targets = tuple(token.id for name in names for token in workspace.scene.tokens if token.name == name)
    workspace.session.declare(drafted(workspace, Gesture(workspace.token_ids[0], targets=targets, **marks)))


def save(widget: QWidget, name: str) -> None:
    QTest.qWait(_SETTLE_MS)
    widget.grab().save(str(PICTURES / f"{name}.png"))


def first_fight() -> None:
    window = opened("first-fight")
    attack(window, "Guard 1")
    save(window, "shot")
    window.workspace.session.roll("7")
    save(window, "result")
    window.commands.trigger("turn.end")
    window.workspace.session.commit(verbatim(""), window.workspace.scene.with_knowledge(fog="sight"))
    window.commands.trigger("players.window")
    attack(window, "Guard 2")
    save(next(each for each in application().topLevelWidgets() if isinstance(each, PlayerWindow)), "players")


def templates() -> None:
    window = opened("spray")
    attack(window, "Gunman 1", "Gunman 2", "Gunman 3")
    save(window, "spray")
    window = opened("grenade")
    attack(window, hexes=((24, -2),))
    save(window, "grenade")
    window = opened("first-fight", Settings(language="zh_CN"))
    attack(window, "Guard 1")
    save(window, "shot-zh")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TACMAP_HOME=home, QT_QPA_PLATFORM="offscreen")
        application()
        first_fight()
        templates()
