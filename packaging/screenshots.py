"""Makes the manual's pictures by playing the demos in the real window, with no display.

python packaging/screenshots.py
"""

import os
import tempfile
from pathlib import Path
from random import Random
from typing import Any, Literal

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from tacmap.files.store.settings import Settings
from tacmap.geometry.hexes import Box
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
_SETTLE_MS = 2500
_QUALITY = 91
"""The lowest at which Qt keeps a JPEG's colours sharp. A textured map as PNG is four times the size."""
_FARMYARD = (2.0, 1.2, 26.2, 19.2)


def opened(demo: str, box: Box | None = None, language: Literal["en", "zh_CN"] = "en") -> MainWindow:
    """Opens a demo at the start of the first turn, zoomed to a box of the map."""
    workspace = Workspace(Session(Encounter(), Random(5)), Settings(language=language))
    window = build_window(workspace, OpenFile(workspace))
    window.resize(1440, 790)
    window.show()
    window.document.open_demo(demo)
    window.commands.trigger("turn.end")
    if box:
        application().processEvents()
        window.view.look(window.view.camera.framing(box))
    return window


def attack(window: MainWindow, attacker: int, *targets: int, **marks: Any) -> None:
    """Declares an attack. Figures go by their place in the demo's file, since their names are translated."""
    workspace = window.workspace
    actor, *victims = (workspace.scene.tokens[place].id for place in (attacker, *targets))
    workspace.select([actor])
    workspace.session.declare(drafted(workspace, Gesture(actor, targets=tuple(victims), **marks)))


def save(widget: QWidget, name: str) -> None:
    QTest.qWait(_SETTLE_MS)
    if not widget.grab().save(str(PICTURES / f"{name}.jpg"), quality=_QUALITY):
        raise OSError(f"{name}.jpg could not be written in {PICTURES}")


def first_fight() -> None:
    window = opened("first-fight", _FARMYARD)
    attack(window, 0, 3)
    save(window, "shot")
    window.workspace.session.roll("7")
    save(window, "result")
    window.commands.trigger("turn.end")
    window.workspace.session.commit(verbatim(""), window.workspace.scene.with_knowledge(fog="sight"))
    window.commands.trigger("players.window")
    attack(window, 1, 4)
    save(next(each for each in application().topLevelWidgets() if isinstance(each, PlayerWindow)), "players")


def other_demos() -> None:
    window = opened("spray")
    attack(window, 0, 3, 4, 5)
    save(window, "spray")
    window = opened("grenade")
    attack(window, 0, hexes=((24, -2),))
    save(window, "grenade")
    window = opened("sword-and-bow")
    attack(window, 0, 3)
    save(window, "melee")
    window = opened("house-assault")
    attack(window, 0, 3)
    save(window, "house")
    window = opened("night-raid")
    attack(window, 0, 3)
    save(window, "night")
    window = opened("first-fight", _FARMYARD, "zh_CN")
    attack(window, 0, 3)
    save(window, "shot-zh")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TACMAP_HOME=home, QT_QPA_PLATFORM="offscreen")
        application()
        first_fight()
        other_demos()
