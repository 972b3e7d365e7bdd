import json

import pytest

from tacmap.assets import resource
from tacmap.play.run.perform import plan_of
from tacmap.play.run.turns import turn_order
from tacmap.rules.api.action import Gesture
from tacmap.rules.gurps.system import SYSTEM
from tests.playing import encounter_of


@pytest.mark.parametrize(
    ("demo", "names", "hexes", "kind", "rows"),
    [
        ("spray", ("Gunman 1", "Gunman 2", "Gunman 3"), (), "spray", 3),
        ("suppressed-street", (), ((21, -3),), "suppress", 1),
        ("grenade", (), ((23, -2),), "shoot", 8),
    ],
)
def test_the_first_to_act_can_show_the_demo_with_one_drag(demo, names, hexes, kind, rows):
    encounter = encounter_of(**json.loads(resource("demos", f"{demo}.json").read_bytes()))
    scene, targets = encounter.scene, tuple(encounter.scene.named(name).id for name in names)
    drag = Gesture(turn_order(scene, encounter.turn)[0].id, None, targets, hexes)
    action = SYSTEM.draft(scene, drag)
    plan = plan_of(scene, action)
    assert (action.kind, plan.refusals) == (kind, ())
    assert len(plan.table.rows) >= rows
