"""Walls, floors, height and light. A house with a flat roof stands north of Ash."""

import pytest

from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.text import render
from tests.playing import armed, encounter_of, injuries, log_of, needs, played, rolls
from tests.rules.inquisitor.fights import (
    FLAMER,
    GRENADE,
    KNIFE,
    LAUNCHER,
    RIFLE,
    after,
    ash,
    bo,
    drag,
    fight,
    plan,
    scene_of,
    step,
    wall,
)

CORNERS = [[-3, -9.5], [3, -9.5], [3, -4.5], [-3, -4.5]]
ROOF = {"name": "Roof", "height": 3, "floor": [CORNERS], "protection": 99}
HOUSE = {"levels": [ROOF], "cover": [{"line": [*CORNERS, CORNERS[0]], "height": 3, "protection": 99}]}
STAIRS = [{"hex": [0, -7], "from": "ground", "to": "Roof"}]
UP = {"level": "Roof"}
SWORD = {"name": "Sword", "reach": 4, "damage": "3D10"}


@pytest.mark.parametrize("weapon", [RIFLE, FLAMER, LAUNCHER, GRENADE, KNIFE])
@pytest.mark.parametrize("place", [{}, {"hex": [0, -4]}, {"hex": [0, -6], **UP}])
def test_a_figure_sealed_in_a_strong_room_is_never_harmed(weapon, place):
    ways = [{"target": "Bo"}, {"at": [0, -5]}, {"at": [0, -5], **UP}, {"target": "Bo", "indirect": True}]
    shots = [{"actor": "Ash", "action": "shoot", "force": True, **way} for way in ways]
    blow = {"actor": "Ash", "action": "strike", "target": "Bo", "force": True, "answers": {"defense": "none"}}
    tokens = [ash(weapon, place, t=9999, melee=[SWORD]), bo(t=10)]
    for seed in range(2):
        state, _ = played(seed, system="inquisitor", tokens=tokens, steps=[*shots, blow], **HOUSE)
        victim = state.scene.token(2)
        assert (sheet_of(victim).injury_total, sheet_of(victim).fires, victim.has("stunned")) == (0, (), False)


def test_a_shell_bursts_at_the_wall_that_stops_it_and_the_preview_says_so():
    tokens, cover = [ash(LAUNCHER), bo((0, -15))], [wall(-5.5, 3)]
    result = fight(tokens, step(answers={"attack": 1}, force=True), cover=cover)
    assert (result["landed"], result["hits"]) == ([0, -5], [])
    assert plan(scene_of(tokens, cover=cover)).odds.hit == 0


def test_scatter_stops_at_a_high_wall_in_the_roll_and_the_preview():
    tokens, cover = [ash(LAUNCHER)], [wall(-21.5, 3)]
    miss = step(at=[0, -20], answers={"scatter": 0, "scatter_distance": 9})
    assert fight(tokens, miss, cover=cover)["landed"] == [0, -21]
    scene = scene_of(tokens, cover=cover)
    scatter = plan(scene, targets=(), hexes=((0, -20),)).shapes[0]
    assert min(scene.grid.centre(at)[1] for at in scatter.hexes) >= -21.5


def test_a_grenade_lobbed_on_to_a_roof_and_one_that_scatters_off_it():
    tokens = [ash(GRENADE), bo((0, -7), token=UP), bo((0, -3), "Cy", token={"altitude": 9})]
    hit = fight(tokens, step(at=[0, -5], answers={"attack": 1, "damage": 5}, **UP), **HOUSE)
    assert (injuries(hit, "Bo"), injuries(hit, "Cy")) == ([5, 5], [])
    miss = step(at=[0, -5], answers={"scatter": 180, "scatter_distance": 1, "damage": 5}, **UP)
    result = fight([tokens[0], bo((0, -4))], miss, **HOUSE)
    assert (result["landed"], injuries(result, "Bo")) == ([0, -4], [5] * 4)


def test_a_charge_takes_the_stairs():
    tokens = [ash(token={"hex": [0, -7]}, melee=[SWORD]), bo((2, -6), token=UP)]
    state = after(tokens, step("charge", target="Bo"), stairs=STAIRS, **HOUSE)
    assert state.scene.token(1).level == "Roof"
    assert "against 100%" in log_of(state)


def test_walking_off_a_roof_is_refused_and_if_forced_is_a_fall():
    tokens = [ash(token={"hex": [0, -5], **UP}, t=200)]
    assert fight(tokens, step("move", to=[0, -4]), **HOUSE)["refused"]
    result = fight(tokens, step("move", {"fall": 7}, to=[0, -4], force=True), **HOUSE)
    assert (result["Ash"]["level"], result["Ash"]["posture"], injuries(result, "Ash")) == ("ground", "prone", [7])


def test_knockback_goes_over_an_edge_and_a_dodge_does_not():
    tokens = [ash(token={"hex": [0, -6], **UP}, melee=[SWORD]), bo(token=UP)]
    dice = {"attack": 50, "damage": 6, "fall": 3, "parry": 1}
    pushed = fight(tokens, step("strike", {**dice, "defense": "none"}, target="Bo"), optional=["knockback"], **HOUSE)
    assert (pushed["Bo"]["level"], injuries(pushed, "Bo")) == ("ground", [6, 3])
    assert fight(tokens, step("strike", dice, target="Bo"), **HOUSE)["Bo"]["level"] == "Roof"


def test_overwatch_covers_one_level():
    tokens = [ash(), bo((0, -8))]
    steps = step("overwatch", at=[0, -5], **UP), step("move", actor="Bo", to=[0, -5])
    assert not rolls(fight(tokens, *steps, levels=[ROOF]), "attack")


def test_a_flame_does_not_reach_a_flyer_beyond_its_range():
    assert "reaches 25 yd" in fight([ash(FLAMER), bo(token={"altitude": 30})], step())["refused"]


@pytest.mark.parametrize(("sheet", "need"), [({}, 30), ({"night_vision": 4}, 50), ({"dark_vision": True}, 60)])
def test_darkness_counts_under_the_optional_rule(sheet, need):
    assert needs(fight([ash(**sheet), bo()], step(), optional=["darkness"], darkness=6), "attack") == [need]


def test_by_the_book_darkness_is_named_and_costs_nothing():
    scene = scene_of([ash(), bo()], darkness=6)
    (line,) = [each for each in plan_of(scene, drag(scene, (2,))).modifiers if each.key == "darkness"]
    assert line.value == 0
    assert "6" in render(line.reason)


def test_spare_shots_go_to_figures_before_a_nearer_space():
    result = fight([ash(), bo((-2, -10)), bo((2, -13), "Cy")], step("spray", targets=["Bo", [0, -11], "Cy"]))
    assert (len(rolls(result, "attack:Bo")), len(rolls(result, "attack:Cy"))) == (4, 3)
    short = scene_of([ash({**RIFLE, "loaded": 1}), bo((0, -7))])
    assert plan(short, "spray", hexes=((0, -5),)).odds.hit == pytest.approx(0.12)


def test_the_summary_adds_up_to_the_injury_total():
    state = after([ash(), bo()], step(answers={"attack": 50, "location": 70, "damage": 13, "extra_injury": 2}))
    assert "for 15 injury (13 + 2 further)" in log_of(state)
    assert sheet_of(state.scene.token(2)).injury_total == 15


def test_a_shot_at_a_roof_is_titled_with_its_name():
    roof = {"name": "Roof", "height": 3, "floor": [[[-4, -14], [4, -14], [4, -6], [-4, -6]]]}
    scene = armed(encounter_of(system="inquisitor", levels=[roof], tokens=[{"name": "A", "hex": [0, 0]}]).scene)
    assert render(plan_of(scene, Action(1, "shoot", hexes=((0, -7),), level="Roof")).title) == "A → Roof"
