"""Slow work in a running window. The work ends when a test lets it, so nothing here depends on the clock."""

from functools import partial
from threading import Event, current_thread, main_thread

import pytest
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication

from tacmap.play.run import session as session_module
from tacmap.rules.api.action import Action
from tacmap.schema import InputError
from tacmap.text import verbatim
from tacmap.ui.features.figures.running import Runner
from tacmap.ui.shell import waiting
from tacmap.ui.shell.waiting import Waiting
from tacmap.ui.tasks import call_soon

GUN = {"weapons": [{"name": "Gun", "skill": 14, "damage": "1d pi", "range": "100"}]}


@pytest.fixture
def table(gm):
    return gm(tokens=[{"name": "A", "sheet": GUN}, {"name": "B", "hex": [0, -3], "facing": 3}])


def in_the_event_loop(steps):
    """Calls `steps` as a running program would, from an event. Returns its result."""
    loop, results = QEventLoop(), []

    def run():
        try:
            results.append(steps())
        finally:
            loop.quit()

    QTimer.singleShot(0, run)
    loop.exec()
    return results[0]


def slowly(table, monkeypatch, meanwhile, work=lambda: None):
    """Has the session wait for work that ends after three frames. `meanwhile` is called in each."""
    monkeypatch.setattr(waiting, "QUIET_SECONDS", 0)
    frames, enough = [], Event()

    def frame(share):
        frames.append(share)
        if len(frames) > 3:
            enough.set()
        else:
            meanwhile()

    table.workspace.part(Waiting).progressed.connect(frame)
    return table.session.worked_out(lambda: enough.wait() and work())


class Noting(QObject):
    def __init__(self, widget, kind, notes):
        super().__init__(widget)
        self._kind, self._notes = kind, notes
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == self._kind:
            self._notes.append(self._kind)
        return False


def test_slow_work_leaves_the_thread_while_the_window_paints_and_shows_progress(table, monkeypatch):
    card, shown, painted = table.window.waiting, [], []
    Noting(table.view, QEvent.Type.Paint, painted)

    def meanwhile():
        shown.append((card.isVisible(), card.bar.value()))
        table.view.update()

    thread, paints = in_the_event_loop(lambda: (slowly(table, monkeypatch, meanwhile, current_thread), len(painted)))
    assert thread is not main_thread()
    assert paints >= 3
    assert [visible for visible, _ in shown] == [True] * 3
    assert shown[0][1] < shown[1][1] < shown[2][1]
    assert not card.isVisible()


def test_input_timers_and_calls_wait_for_the_result_and_none_is_lost(table, monkeypatch, qtbot):
    happened, timer, sent = [], QTimer(table.view, singleShot=True), []
    timer.timeout.connect(partial(happened.append, "timer"))
    Noting(table.window.windowHandle(), QEvent.Type.MouseMove, happened)
    Noting(timer, QEvent.Type.User, happened)

    def meanwhile():
        if not sent:
            sent.append(True)
            QCursor.setPos(table.view.mapToGlobal(QPoint(123, 77)))  # This goes by the platform's queue of input.
            QApplication.postEvent(timer, QEvent(QEvent.Type.User))
            call_soon(table.view, partial(happened.append, "call"))
            timer.start(0)

    assert in_the_event_loop(lambda: slowly(table, monkeypatch, meanwhile, happened.copy)) == []
    qtbot.waitUntil(lambda: set(happened) == {QEvent.Type.MouseMove, QEvent.Type.User, "call", "timer"})


def test_closing_the_window_waits_for_the_result(table, monkeypatch, qtbot):
    table.window.may_close.clear()
    assert in_the_event_loop(lambda: slowly(table, monkeypatch, table.window.close) or table.window.isVisible())
    qtbot.waitUntil(table.window.isHidden)


def test_an_error_in_slow_work_reaches_the_caller_and_hides_the_card(table, monkeypatch):
    def refuse():
        raise InputError(verbatim("No."))

    def steps():
        with table.workspace.reporting():
            slowly(table, monkeypatch, lambda: None, refuse)

    in_the_event_loop(steps)
    assert (table.notice, table.window.waiting.isVisible()) == ("No.", False)


def test_a_quick_shot_is_one_drag_and_one_key_with_no_card_and_its_rules_run_off_the_thread(table, monkeypatch):
    monkeypatch.setattr(waiting, "QUIET_SECONDS", 600)
    threads, shares, perform = set(), [], session_module.perform
    monkeypatch.setattr(session_module, "perform", lambda *given: threads.add(current_thread()) or perform(*given))
    table.workspace.part(Waiting).progressed.connect(shares.append)

    def steps():
        table.drag("A", "B")
        table.key("Return")
        return table.session.history.present.resolved

    assert in_the_event_loop(steps).action.kind == "shoot"
    assert (shares, main_thread() in threads, len(threads)) == ([], False, 1)


def test_a_roll_for_many_figures_is_one_step_that_the_panels_hear_of_once(gm):
    table, changes = gm(tokens=[{"name": f"Guard {n}", "hex": [n, 0]} for n in range(12)]), []
    table.workspace.changed.connect(partial(changes.append, True))
    options = table.session.system.actions["check"].options(against="HT")
    actions = [Action(token.id, "check", options) for token in table.scene.tokens]
    in_the_event_loop(lambda: table.workspace.part(Runner).run(actions))
    assert (len(changes), table.session.history.index, len(table.session.history.present.actions)) == (1, 1, 12)
