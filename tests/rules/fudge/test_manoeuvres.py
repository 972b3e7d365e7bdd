"""Movement, evading, ducking and opportunity fire."""

import pytest

from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.fudge.system import SYSTEM
from tests.playing import needs, played, rolls
from tests.rules.fudge.fights import (
    PLAIN,
    document,
    fight,
    gun,
    last,
    need,
    scene_of,
    shooter,
    shot,
    step,
    target,
    wall,
)

WATCH = step("watch", at=[5, -22], radius=1)
ARMED = target(sheet={"weapons": [gun()]})


def dash(actor="B", **answers):
    return step("move", actor, to=[8, -24], answers={"attack": -4, **answers})


@pytest.mark.parametrize(("posture", "yards"), [("standing", 15), ("prone", 3), ("kneeling", 0), ("sitting", 0)])
def test_how_far_each_posture_moves(posture, yards):
    a = shooter(posture=posture)
    assert last(step("move", to=[0, yards + 1]), a=a)["refused"]
    assert fight(step("move", to=[0, yards]), a=a)["tokens"]["A"]["hex"] == [0, yards]
    scene = scene_of(a=a)
    assert len(SYSTEM.reach(scene, scene.token(1))) == 3 * yards * (yards + 1)


def test_moves_in_a_round_add_up_and_a_climb_costs_a_yard():
    assert last(step("move", to=[0, 10]), step("move", to=[0, 16], same_turn=True))["refused"]
    assert last(step("move", to=[0, -15]), cover=[wall(5, height=1)])["refused"]


@pytest.mark.parametrize("manoeuvre", ["evade", "duck"])
def test_evading_and_ducking_last_until_the_figures_next_turn(manoeuvre):
    assert need(step(manoeuvre, "B"), shot()) == PLAIN + 1
    assert need(step(manoeuvre, "B"), step("pass", "B"), shot()) == PLAIN


def test_a_condition_that_the_gm_sets_stays():
    assert need(step("pass", "B"), shot(), b=target(conditions=["evading"])) == PLAIN + 1


def test_a_ducking_figure_cannot_shoot_and_an_evading_one_shoots_wild():
    assert "ducking" in last(step("duck"), shot(same_turn=True))["refused"]
    assert need(step("evade"), shot(same_turn=True)) == PLAIN + 2
    assert last(step("evade"), a=shooter(posture="kneeling"))["refused"]


def test_opportunity_fire_is_not_wild_against_a_figure_that_breaks_cover():
    result = fight(WATCH, dash(), cover=[wall(height=3)])
    assert needs(result["steps"][1], "attack") == [PLAIN]
    assert result["tokens"]["B"]["hex"] == [8, -24]


def test_a_mover_who_is_dropped_stays_in_the_first_covered_hex():
    result = fight(WATCH, dash(attack=4))
    assert (result["tokens"]["B"]["hex"], result["tokens"]["B"]["wounds"]) == ([4, -22], ["Incapacitated"])


def test_the_watcher_may_hold_fire():
    assert not last(WATCH, dash(opportunity="hold"))["rolls"]


@pytest.mark.parametrize(
    ("between", "fields"),
    [
        ([step("pass")], {}),
        ([step("move", to=[0, 1], same_turn=True)], {}),
        ([step("wound", damage=7, same_turn=True)], {}),
        ([shot(shots=3, same_turn=True)], {}),
        ([], {"b": target(side="players")}),
        ([], {"cover": [wall(10, height=3, half_width=9)]}),
    ],
    ids=["lapsed", "moved", "dropped", "spent", "a friend", "unseen"],
)
def test_when_there_is_no_opportunity(between, fields):
    result = last(WATCH, *between, dash(), **fields)
    assert (result["refused"], result["rolls"]) == (None, [])


def test_opportunity_fire_is_never_wild_or_aimed():
    assert need(WATCH, dash(), a=shooter(conditions=["riding"])) == PLAIN
    assert need(WATCH, dash(), dash("C"), others=[target(name="C", hex=[1, -21])]) == PLAIN
    assert need(step("aim", target="B"), step("aim", target="B"), WATCH, dash()) == PLAIN


def test_a_watcher_shows_himself_and_cannot_duck():
    fields = {"a": shooter(stance="hiding"), "b": ARMED, "cover": [{"line": [[-2, -0.5], [2, -0.5]], "height": 1}]}
    back = shot(actor="B", target="A")
    assert last(back, **fields)["exposure"]["face"] == "covered"
    assert last(WATCH, back, **fields)["exposure"]["face"] == "exposed"
    assert last(WATCH, step("duck", same_turn=True))["refused"]


@pytest.mark.parametrize(("roll", "shooters"), [(-4, ["A", "B"]), (4, ["A"])])
def test_a_watcher_fires_first_on_a_pop_up_attack(roll, shooters):
    pop_up = shot({"attack": roll}, actor="B", target="A", pop_up=True)
    attacks = rolls(last(step("watch", at=[0, -20]), pop_up, b=ARMED), "attack")
    assert ([each["by"] for each in attacks], attacks[0]["need"]) == (shooters, PLAIN)


def test_only_a_move_into_a_covered_area_waits_for_the_gm():
    scene = played(**document(WATCH))[0].scene
    plans = [plan_of(scene, Action(2, "move", hexes=(to,))) for to in ((8, -24), (-4, -18))]
    assert [(plan.waits, len(plan.warnings)) for plan in plans] == [(True, 1), (False, 0)]
