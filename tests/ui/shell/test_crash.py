import json
import re
import threading
from pathlib import Path

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from tacmap import cli, headless, ui
from tacmap.files.io.reports import MOST_REPORTS, report_folder, write_report
from tacmap.schema import replace
from tacmap.text import t
from tacmap.ui.map.map_painter import MapPainter
from tacmap.ui.shell.commands import Command


def broken(*_arguments, **_options):
    raise ZeroDivisionError("a fault of ours")


def reports():
    return [file.read_text(encoding="utf-8") for file in report_folder().glob("error-*.log")]


def test_an_error_keeps_the_fight_tells_the_gm_and_writes_a_report(start, duel):
    gm = start(duel)
    gm.window.commands.add([Command("help", t("test.break", "Break"), broken, ("F9",))])
    gm.nudge()
    before = gm.session.encounter
    with gm.program.mishaps.catching():
        gm.key("F9")
        gm.qtbot.waitUntil(lambda: "still here" in gm.notice)
    assert gm.session.encounter == before and gm.autosaver.idle
    (report,) = reports()
    assert all(word in report for word in ("TacMap 0.", "Qt 6", "gurps, 2 tokens", "in broken", "a fault of ours"))
    assert "Guard" not in report
    gm.push("Copy the bug report")
    assert QGuiApplication.clipboard().text() == report
    assert start().session.encounter == before


@pytest.mark.parametrize("step", ["check_action", "describe_action"])
def test_an_attack_that_cannot_be_planned_does_not_block_what_follows(start, duel, monkeypatch, step):
    gm = start(duel)
    gm.drag("Ash", "Guard")
    monkeypatch.setattr(f"tacmap.play.run.perform.{step}", broken)
    with gm.program.mishaps.catching():
        gm.program.mishaps.attempt(lambda: gm.session.amend(replace(gm.session.action, force=True)))
    gm.qtbot.waitUntil(lambda: "still here" in gm.notice)
    gm.nudge()
    assert (gm.session.action, gm.token("Guard").facing) == (None, 4)


def test_a_fault_in_every_repaint_is_told_once(start, duel, monkeypatch):
    gm, told = start(duel), []
    gm.workspace.noticed.connect(told.append)
    with gm.program.mishaps.catching(), monkeypatch.context() as patch:
        patch.setattr(MapPainter, "paint", broken)
        for _ in range(5):
            gm.view.update()
            QApplication.processEvents()
    assert len(told) == len(reports()) == 1


def test_a_fault_in_painting_leaves_the_rest_of_the_window_to_be_painted(start, duel, monkeypatch):
    gm = start(duel)
    with gm.program.mishaps.catching(), monkeypatch.context() as patch:
        patch.setattr(MapPainter, "paint", broken)
        for _ in range(20):
            gm.view.update()  # It is opaque, so the window's own repaint leaves it out.
            gm.window.repaint()
    gm.qtbot.waitUntil(lambda: "still here" in gm.notice)
    assert len(reports()) == 1


def test_all_painting_is_guarded():
    sources = (path.read_text(encoding="utf-8") for path in Path(ui.__file__).parent.rglob("*.py"))
    before = [line.strip() for text in sources for line in re.findall(r"(.*)\n *def paintEvent", text)]
    assert set(before) == {"@guarded"}


def test_an_error_in_a_thread_reaches_the_window(start, duel):
    gm = start(duel)
    with gm.program.mishaps.catching():
        (thread := threading.Thread(target=broken)).start()
        thread.join()
    gm.qtbot.waitUntil(lambda: "still here" in gm.notice)
    assert len(reports()) == 1


def test_reports_do_not_pile_up_and_one_that_cannot_be_written_is_still_returned(tmp_path, monkeypatch):
    for number in range(MOST_REPORTS + 2):
        write_report(ValueError(number))
    assert len(reports()) == MOST_REPORTS
    (tmp_path / "file").touch()
    monkeypatch.setenv("TACMAP_HOME", str(tmp_path / "file"))
    report = write_report(ValueError("lost?"))
    assert report.file is None and "lost?" in report.text


@pytest.mark.parametrize("failing", ["load", "play_steps"])
def test_on_the_command_line_the_other_files_still_run(duel, monkeypatch, capsys, failing):
    calls = iter((broken, getattr(headless, failing)))
    monkeypatch.setattr(headless, failing, lambda *given: next(calls)(*given))
    assert cli.main(["run", "--json", str(duel), str(duel)]) == headless.OUR_FAULT
    printed = capsys.readouterr()
    assert [list(json.loads(line))[-1] for line in printed.out.splitlines()] == ["error", "tokens"]
    assert "Traceback" not in printed.err and str(report_folder()) in printed.err
    assert "Traceback" in reports()[0]
