"""The wound track and the optional damage rules."""

import pytest

from tacmap.rules.fudge.system import SYSTEM
from tacmap.text import render
from tests.playing import injuries
from tests.rules.fudge.fights import PLAIN, fight, last, scene_of, shooter, shot, step, target


def wounds_after(*damages, **fields):
    return fight(*(step("wound", "B", damage=each) for each in damages), **fields)["tokens"]["B"]["wounds"]


def test_every_two_points_are_a_worse_wound():
    levels = ["Scratch", "Hurt", "Very Hurt", "Incapacitated", "Near Death"]
    assert [wounds_after(damage) for damage in range(11)] == [[], *([level] for level in levels for _ in range(2))]
    assert wounds_after(40) == ["Near Death"]


def test_a_full_level_moves_the_wound_up():
    assert wounds_after(1, 1, 1, 1, 1) == ["Scratch"] * 3 + ["Hurt", "Very Hurt"]
    assert wounds_after(5, 3, 3) == ["Very Hurt", "Hurt", "Incapacitated"]


def test_the_other_tracks():
    assert wounds_after(3, 3, switches={"optional": ["cinematic"]}) == ["Hurt", "Hurt"]
    assert wounds_after(3, 3, b=target(minor=True), switches={"minor_foes_drop": True}) == ["Hurt", "Incapacitated"]


def test_an_incapacitated_figure_falls_and_cannot_act():
    result = fight(step("wound", damage=7), shot())
    assert result["tokens"]["A"]["posture"] == "prone"
    assert "out of the fight" in result["steps"][1]["refused"]


def test_healing_rubs_out_one_box_or_all():
    b = target(sheet={"wounds": ["Hurt", "Near Death"]}, conditions=["dead"])
    assert fight(step("heal", "B", wound="hurt"), b=b)["tokens"]["B"]["wounds"] == ["Near Death"]
    healed = fight(step("heal", "B"), b=b)["tokens"]["B"]
    assert (healed["wounds"], healed["conditions"]) == ([], [])
    assert last(step("heal", "B", wound="Scratch"), b=b)["refused"]


def test_the_track_is_drawn_on_the_sheet():
    scene = scene_of(b=target(sheet={"wounds": ["Scratch", "Scratch", "Very Hurt"]}))
    status = SYSTEM.status(scene, scene.token(2))
    assert [(row.boxes, row.marked) for row in status.tracks] == [(3, 2), (1, 0), (1, 1), (1, 0), (1, 0)]
    assert (render(status.health_word), status.out) == ("Very Hurt", False)


def test_armour_and_scale_come_off_every_round():
    result = last(
        shot({"attack": 1, "rounds": 0}), a=shooter({"mode": "burst"}), b=target(sheet={"ddf": 2, "scale": 1})
    )
    assert injuries(result, "B") == [2, 2]


@pytest.mark.parametrize(("odf", "degree", "damage"), [(-1, 1, []), (0, 0, [1]), (4, 1, [2]), (5, 0, [4]), (5, 2, [7])])
def test_a_narrow_hit_can_be_a_graze(odf, degree, damage):
    result = last(shot({"attack": PLAIN + degree}), a=shooter({"odf": odf}), switches={"optional": ["graze"]})
    assert injuries(result, "B") == damage


def test_each_round_can_roll_its_own_location():
    fire = shot({"attack": PLAIN, "rounds": 1, "location": [1, 2, 3, 4, 5, 6]})
    a = shooter({"odf": 7, "mode": "continuous", "cyclic": 6})
    hits = last(fire, a=a, switches={"optional": ["hit_locations"]})["hits"]
    assert [hit["location"] for hit in hits] == ["extremity", "leg", "torso", "torso", "arm", "head"]
    assert [hit["injury"] for hit in hits] == [6, 6, 7, 7, 6, 8]
