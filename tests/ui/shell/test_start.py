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
    "tacmap.files.importers.gurps.gca",
    "tacmap.files.importers.gurps.gcs",
    "tacmap.files.importers.text.pasted",
    "tacmap.rules.fudge",
    "tacmap.rules.inquisitor",
    "tacmap.rules.gurps.action_table",
    "tacmap.rules.gurps.actions",
    "tacmap.rules.gurps.area",
    "tacmap.rules.gurps.ranged",
    "tacmap.ui.features.figures.panel",
    "tacmap.ui.features.help.manual",
    "tacmap.ui.features.library.card",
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
