"""What the first picture of the demo does without, since every import at start keeps the GM waiting."""

import json
import os
import subprocess
import sys

import pytest

from tacmap.rules.api.registry import SYSTEMS, load_in_full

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
