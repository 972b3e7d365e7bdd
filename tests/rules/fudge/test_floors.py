"""Shots, blows and moves among walls, floors and stairs."""

import pytest

from tacmap.play.run.session import Session
from tacmap.rules.api.action import Gesture
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.schema import to_json
from tests.playing import encounter_of, injuries, rolls
from tests.rules.fudge.fights import document, fight, last, plan, shooter, shot, step, target

CORNERS = [[-3, -9.5], [3, -9.5], [3, -3.5], [-3, -3.5]]
ROOF = {"levels": [{"name": "Roof", "height": 3, "floor": [CORNERS], "protection": 30}]}
STAIRS = {**ROOF, "stairs": [{"hex": [0, -5], "from": "ground", "to": "Roof"}]}
WALLS = [{"line": [*CORNERS, CORNERS[0]], "height": 3, "protection": 30}]


@pytest.mark.parametrize("place", [{}, {"hex": [0, -7], "level": "Roof"}, {"altitude": 8}])
def test_no_weapon_harms_a_figure_sealed_in_a_strong_room(place):
    for weapon in generic_weapons("fudge"):
        a = {**shooter(sheet={"weapons": [to_json(weapon)]}), **place}
        result = last(shot({"attack": 4}, force=True), a=a, b=target(6), cover=WALLS, **ROOF)
        assert rolls(result, "attack") and not result["hits"], weapon.name


def test_a_blind_shot_goes_through_a_thin_wall_but_not_through_a_hill():
    thin = [{"line": [[-5, -10.5], [5, -10.5]], "height": 3, "protection": 1}]
    assert injuries(last(shot({"attack": 4}), cover=thin), "B")
    hill = [{"hex": [q, r], "height": 5} for q in range(-3, 4) for r in range(-12, -8)]
    assert not last(shot({"attack": 4}), a=shooter({"odf": 20}), ground=hill)["hits"]
    assert plan(a=shooter({"odf": 20}), ground=hill).odds.landed == 0


def test_height_counts_as_range_when_it_is_the_greater():
    assert [plan(a=shooter(altitude=height), b=target(5)).range_yd for height in (3, 30)] == [5, 30]


def test_fire_at_a_hex_is_at_whoever_is_on_that_level():
    at_the_hex = {"at": [0, -4], "answers": {"attack": 4}}
    sniper = target(4, level="Roof")
    assert not last(step("shoot", **at_the_hex), b=sniper, **ROOF)["hits"]
    assert injuries(last(step("shoot", level="Roof", **at_the_hex), b=sniper, **ROOF), "B")


def test_a_move_takes_the_stairs_and_pays_for_them():
    assert fight(step("move", to=[0, -6], level="Roof"), **STAIRS)["tokens"]["A"]["level"] == "Roof"
    assert (
        "takes 10 yd" in last(step("move", to=[0, -6], level="Roof"), a=shooter(sheet={"run": 9}), **STAIRS)["refused"]
    )


def test_walking_off_an_edge_is_refused_and_a_fall_if_forced():
    a = shooter(hex=[0, -4], level="Roof")
    assert last(step("move", to=[0, -3]), a=a, **ROOF)["refused"]
    after = fight(step("move", to=[0, -3], force=True), a=a, **ROOF)["tokens"]["A"]
    assert (after["level"], after["posture"], after["wounds"]) == ("ground", "prone", ["Hurt"])


def test_a_blow_does_not_pass_a_floor_but_a_drag_climbs_the_stairs():
    a, b = shooter(sheet={"weapons": [], "melee": [{}]}, hex=[0, -7]), target(8, level="Roof")
    assert last(step("strike", target="B"), a=a, b=b, **STAIRS)["refused"]
    session = Session(encounter_of(**document(a=a, b=b, **STAIRS)))
    session.declare(session.system.draft(session.scene, Gesture(1, targets=(2,))))
    session.roll()
    assert session.pending is None and session.scene.token(1).position == ((0, -7), "Roof")
