"""Runs in a process of its own, and prints what it saw as JSON. The first argument says what to start.

Nothing of TacMap is imported at the top, or the empty window would pay for it too.
"""

import json
import os
import sys
import time
from functools import partial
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
    """The real command, watched until its map is painted, any picture is there too, and its keys work."""
    from tacmap.cli import main
    from tacmap.ui.shell import launch

    load_qt = launch.load_qt
    launch.load_qt = lambda: (load_qt(), watch_the_map())
    main(arguments)


def watch_the_map():
    from PySide6.QtCore import QEvent, QObject, Qt, QTimer
    from PySide6.QtWidgets import QApplication

    class Watcher(QObject):
        shown = painted = None

        def eventFilter(self, view, event):
            if event.type() == QEvent.Type.Paint:
                self.view, self.was_decoding = view, view.workspace.images.busy
                QApplication.postEvent(self, QEvent(QEvent.Type.User), Qt.EventPriority.HighEventPriority.value)
            return False

        def customEvent(self, event):
            """It comes when the whole window has been painted, and before anything that was waiting for that."""
            view, now = self.view, time.time()
            self.shown = self.shown or now
            if not view.workspace.scene.tokens:  # A large file is still being read.
                return
            self.painted = self.painted or now
            if not (self.was_decoding or view.workspace.images.busy) and view.sharp:
                finish(view.window(), shown=self.shown, painted=self.painted, whole=now)

    def finish(window, **times):
        """Reports once the window has its commands."""
        if window.commands.actions:
            report(**times, ready=time.time())
        QTimer.singleShot(0, partial(finish, window, **times))

    def watch_and_run(app):
        window = next(each for each in app.topLevelWidgets() if hasattr(each, "view"))
        window.view.installEventFilter(Watcher(window))
        run()

    run, QApplication.exec = QApplication.exec, watch_and_run


def turns():
    """A shot and the end of the turn, a thousand times over in the demo's window, with everyone healed between."""
    from random import Random

    from PySide6.QtCore import QEvent

    from tacmap.files.store.settings import Settings
    from tacmap.play.run.perform import END_TURN
    from tacmap.play.run.session import Session
    from tacmap.play.state.encounter import Encounter
    from tacmap.rules.api.action import Action, Gesture
    from tacmap.text import verbatim
    from tacmap.ui.shell.app import FIRST_DEMO, Program, application
    from tacmap.ui.shell.workspace import Workspace
    from tacmap.ui.tools.aiming import drafted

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
        session.declare(drafted(workspace, Gesture(shooter.id, targets=(target.id,))))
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
