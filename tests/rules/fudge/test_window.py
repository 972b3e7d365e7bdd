"""What Fudge hands to the window: drafts, plans, rings and the players' log."""

import pytest
import shapely

from tacmap.geometry.hexes import ring
from tacmap.rules.api.action import Gesture
from tacmap.rules.api.shapes import Outline
from tacmap.rules.fudge.model.options import AttackOptions
from tacmap.rules.fudge.system import SYSTEM
from tacmap.text import render
from tests.playing import log_of, played
from tests.rules.fudge.fights import document, plan, scene_of, shooter, shot, step, target, wall


def drafted(*steps, targets=(2,), hexes=(), **fields):
    scene = played(**document(*steps, **fields))[0].scene
    return SYSTEM.draft(scene, Gesture(1, targets=targets, hexes=hexes))


@pytest.mark.parametrize("pointy", [False, True])
def test_each_ring_encloses_exactly_its_band(pointy):
    scene = scene_of(pointy=pointy)
    rings = SYSTEM.overlays(scene, scene.token(1))
    assert render(rings[1].label) == "Short · Mediocre · 10 yd"
    for outline, limit in zip(rings, (3, 10, 25, 50, 100), strict=True):
        shape = shapely.Polygon(outline.points)
        assert shapely.contains_xy(shape, scene.grid.centres(ring((0, 0), limit))).all()
        assert not shapely.contains_xy(shape, scene.grid.centres(ring((0, 0), limit + 1))).any()


def test_the_plan_speaks_the_ladder_and_picks_out_the_targets_ring():
    shown = plan(b=target(60, posture="prone"))
    assert render(shown.need) == "Roll ≥ +3 for Superb +1"
    assert [render(line.reason) for line in shown.modifiers] == [
        "Skill (Good)",
        "Extreme range (Great)",
        "Target prone",
    ]
    assert [shape.dashed for shape in shown.shapes if isinstance(shape, Outline)] == [True] * 4 + [False]


def test_the_ruler_names_the_band():
    scene = scene_of()
    notes = [render(SYSTEM.range_note(scene, scene.token(1), yards)) for yards in (26, 101)]
    assert notes == ["Long range (Good)", "Out of range"]


def test_the_plan_warns_of_a_friend_in_the_line():
    assert [render(each) for each in plan(others=[target(5, "C", side="players")]).warnings] == [
        "C is in the line of fire."
    ]


def test_a_drag_fires_as_before_as_far_as_the_weapon_can():
    a = shooter({"mode": "burst", "shots": 30})
    assert drafted(shot(mode="single", shots=2), step("pass"), a=a).options == AttackOptions(shots=2, mode="single")
    assert drafted(shot(shots=2), a=a).options.shots == 1
    assert drafted(shot(shots=3), step("pass"), a=shooter({"shots": 5})).options.shots == 2


def test_a_sweep_sprays_and_a_drop_on_the_ground_covers_it():
    assert drafted(targets=(2, 3), others=[target(19, "C")]).kind == "spray"
    assert drafted(targets=(), hexes=((0, -9),)).kind == "watch"


def test_the_players_log_does_not_depend_on_secrets():
    def logs(weapon, ddf, cover):
        fields = {"a": shooter(weapon), "b": target(sheet={"ddf": ddf}), "cover": cover}
        encounter = played(**document(shot({"attack": 2}), **fields))[0]
        return log_of(encounter), log_of(encounter, public=True)

    one, other = logs({"skill": "Poor"}, 2, []), logs({"shots": 9, "odf": 1}, 4, [wall(hidden=True)])
    assert one[0] != other[0]
    assert one[1] == other[1] == "Round 1\nA shoots at B with Gun.\nB is hit."


@pytest.mark.parametrize(("side", "public"), [("players", True), ("foes", False)])
def test_an_ambush_by_foes_is_secret(side, public):
    scene = played(**document(step("watch", at=[0, -9]), a=shooter(side=side)))[0].scene
    assert [(len(zone.hexes), zone.public) for zone in SYSTEM.overlays(scene, None)] == [(7, public)]
