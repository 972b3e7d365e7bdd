"""What the first picture of the demo does without, since every import at start keeps the GM waiting."""

import json
import os
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QApplication

from tacmap.files.store.settings import Settings
from tacmap.play.run.perform import END_TURN
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.action import Action
from tacmap.rules.api.registry import SYSTEMS, load_in_full
from tacmap.ui.features.documents.document import OpenFile
from tacmap.ui.features.menus import install_commands
from tacmap.ui.shell.app import window_to_show
from tacmap.ui.shell.workspace import Workspace

NOT_AT_START = (
    "charset_normalizer",
    "defusedxml",
    "filelock",
    "tacmap.headless",
    "tacmap.files.importers.arrivals",
    "tacmap.files.importers.detect",
    "tacmap.files.importers.gurps",
    "tacmap.files.importers.maps",
    "tacmap.files.importers.text",
    "tacmap.rules.fudge",
    "tacmap.rules.inquisitor",
    "tacmap.rules.gurps.action_table",
    "tacmap.rules.gurps.actions",
    "tacmap.rules.gurps.area",
    "tacmap.rules.gurps.ranged",
    "tacmap.ui.features.figures.panel",
    "tacmap.ui.features.help.finder",
    "tacmap.ui.features.help.manual",
    "tacmap.ui.features.importing.placing",
    "tacmap.ui.features.library.card",
    "tacmap.ui.features.players.screen",
)
_START = """
import builtins, json, sys
from tacmap.cli import main
plain_import = builtins.__import__
status = main(["--demo", "--screenshot", sys.argv[1]])
print(json.dumps([status, builtins.__import__ is plain_import, list(sys.modules)]))
"""


def test_the_demo_is_painted_without_what_it_does_not_need(tmp_path):
    command = [sys.executable, "-c", _START, str(tmp_path / "demo.png")]
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    status, unhooked, modules = json.loads(done.stdout)
    assert (status, unhooked) == (0, True) and "tacmap.rules.gurps.system" in modules
    assert [name for name in NOT_AT_START if name in modules] == []


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize("demo", ["first-fight", "house-assault", "night-raid", "fudge"])
def test_the_first_picture_is_whole_before_the_commands_are_installed(qtbot, demo, begun):
    def picture():
        QApplication.processEvents()
        window.grab()
        qtbot.waitUntil(lambda: window.view.sharp)
        return window.grab().toImage()

    workspace = Workspace(Session(Encounter()), Settings(language="en"))
    qtbot.addWidget(window := window_to_show(workspace, OpenFile(workspace)))
    window.document.open_demo(demo)
    if begun:
        workspace.session.declare(Action(0, END_TURN))
        workspace.session.roll(everything=True)
    with qtbot.waitActive(window):
        window.show()
    first = picture()
    assert not window.commands.actions
    install_commands(window)
    window.may_close.clear()
    assert picture() == first
    assert all(each.accessibleName() for each in window.rail.buttons.values())


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_rest_of_a_system_can_be_loaded_ahead(system):
    load_in_full(system)
    assert f"tacmap.rules.{system}.display.offers" in sys.modules


def test_the_tables_switches_are_built_on_unfolding_and_are_up_to_date(gm):
    me = gm()
    panel = me.side.encounter
    assert not panel.switches.editors
    panel.table.heading.click()
    me.qtbot.waitUntil(panel.switches.editors["free"].isVisible)
    assert not panel.switches.editors["free"].isChecked()
    panel.table.heading.click()
    panel.flip(next(each for each in panel.table_switches() if each.key == "free"))
    panel.table.heading.click()
    assert panel.switches.editors["free"].isChecked()
