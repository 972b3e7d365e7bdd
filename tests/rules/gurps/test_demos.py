import json

import pytest

from tacmap.assets import resource
from tacmap.play.run.perform import plan_of
from tacmap.play.run.turns import turn_order
from tacmap.rules.api.action import Gesture
from tacmap.rules.api.registry import system_of
from tacmap.rules.gurps.system import SYSTEM
from tacmap.text import render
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


@pytest.mark.parametrize("path", sorted(resource("demos").glob("*.json")), ids=lambda path: path.stem)
def test_a_demos_figures_have_their_hands_set(path):
    scene = encounter_of(**json.loads(path.read_bytes())).scene
    hands = (hand for token in scene.tokens for hand in system_of(scene).status(scene, token).hands)
    assert "Not set" not in [render(each.holds) for each in hands]
