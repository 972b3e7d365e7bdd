"""The players' window after a crash."""

import subprocess
import sys

import pytest
from PySide6.QtWidgets import QApplication

from tacmap.files.store.settings import home
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.features.players.window import PlayerWindow
from tacmap.ui.features.sharing.reopening import MARK, OpenMark
from tacmap.ui.shell.language import words

DIES = "import os, sys; from PySide6.QtCore import QLockFile; lock = QLockFile(sys.argv[1]); os._exit(not lock.lock())"


def die_with_the_window_open():
    subprocess.run([sys.executable, "-c", DIES, home() / MARK], check=True)


def stage_of(me):
    QApplication.processEvents()
    return me.workspace.part(Stage)


def played(start, duel, fog="sight"):
    me = start(duel)
    me.workspace.edit(me.session.history.present.label, lambda scene: scene.with_knowledge(fog=fog))
    me.nudge()
    me.wait_for_autosave()
    return me


@pytest.mark.parametrize(("fog", "lift"), [("sight", "Lift the curtain"), ("off", "Show them everything")])
def test_it_comes_back_with_nothing_but_the_curtain(start, duel, monkeypatch, fog, lift):
    played(start, duel, fog)
    die_with_the_window_open()
    frames, present = [], PlayerWindow.present
    monkeypatch.setattr(PlayerWindow, "present", lambda self, new: (frames.append(new.frame), present(self, new)))
    me = start()
    assert (stage_of(me).state, set(frames)) == ("curtain", {None})
    notice = me.window.notices.notice
    assert any("open again" in words(each) for each in (notice.text, *notice.details))
    me.push(lift)
    assert stage_of(me).state == "live"


def test_a_question_about_lost_changes_keeps_its_place(start, duel):
    played(start, duel)
    die_with_the_window_open()
    me = start(duel)
    assert stage_of(me).state == "curtain"
    assert [words(text) for text, _ in me.window.notices.notice.buttons] == ["Bring them back"]


def test_another_running_copys_window_is_not_taken_for_a_crash(start, duel):
    first = played(start, duel)
    first.key("Ctrl+P")
    assert (home() / MARK).exists()
    assert stage_of(start()).state == "closed"


def test_closing_it_or_quitting_leaves_no_mark(start, duel):
    me = played(start, duel)
    for leave in (stage_of(me).close, me.workspace.part(OpenMark).let_go):
        stage_of(me).open()
        assert (home() / MARK).exists()
        leave()
        assert not (home() / MARK).exists()
