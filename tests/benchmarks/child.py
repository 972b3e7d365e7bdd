"""Runs in a process of its own, and prints what it saw as JSON. The first argument says what to start."""

import json
import os
import sys
import time
from pathlib import Path


def megabytes():
    """The most that the process has held at once. Linux only: elsewhere the figure includes the parent's."""
    status = Path("/proc/self/status")
    return round(int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024) if status.exists() else None


def report(**found):
    print(json.dumps({**found, "mb": megabytes()}), flush=True)
    os._exit(0)


def empty_window():
    from PySide6.QtWidgets import QApplication, QWidget

    class Empty(QWidget):
        def paintEvent(self, event):
            report(painted=time.time())

    app, window = QApplication([]), Empty()
    window.resize(1366, 740)
    window.show()
    app.exec()


def tacmap(*arguments):
    """The real command, watched until its map is painted, and then until any picture is there too."""
    from tacmap.cli import main
    from tacmap.ui.map.view import MapView

    paint, painted = MapView.paintEvent, []

    def watched(view, event):
        decoding = view.workspace.images.busy
        paint(view, event)
        if view.workspace.scene.tokens:
            painted.append(time.time())
            if not (decoding or view.workspace.images.busy) and view.sharp:
                report(painted=painted[0], whole=painted[-1])

    MapView.paintEvent = watched
    main(arguments)


def turns():
    """A shot and the end of the turn, a thousand times over in the demo's window, with everyone healed between."""
    from random import Random

    from PySide6.QtCore import QEvent

    from tacmap.files.settings import Settings
    from tacmap.play.encounter import Encounter
    from tacmap.play.perform import END_TURN
    from tacmap.play.session import Session
    from tacmap.rules.action import Action
    from tacmap.text import verbatim
    from tacmap.ui.app import FIRST_DEMO, Program, application
    from tacmap.ui.tools.aiming import drafted, gesture
    from tacmap.ui.workspace import Workspace

    app, workspace = application(), Workspace(Session(Encounter(), Random(1)), Settings())
    program, session, held = Program(workspace), workspace.session, {}
    program.document.open_demo(FIRST_DEMO)
    program.window.show()
    fresh = session.scene
    for turn in range(1, 1001):
        session.declare(Action(0, END_TURN))
        session.roll(everything=True)
        shooter = session.scene.token(session.encounter.turn.active)
        target = next(each for each in session.scene.tokens if each.side != shooter.side)
        session.declare(drafted(workspace, gesture(workspace, shooter.id, targets=(target.id,))))
        app.processEvents()
        session.roll(everything=True)
        session.cancel()
        app.processEvents()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if turn % 20 == 0:
            session.commit(verbatim("Heal"), fresh)
        held[turn] = megabytes()
    report(after_100=held[100], after_500=held[500])


if __name__ == "__main__":
    {"empty": empty_window, "tacmap": tacmap, "turns": turns}[sys.argv[1]](*sys.argv[2:])
