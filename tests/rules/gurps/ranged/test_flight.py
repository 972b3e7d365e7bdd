"""How far a missile has to fly, and to what."""

import pytest

from tacmap.rules.gurps.model.effects import Missile
from tests.playing import needs, run
from tests.rules.gurps.range_day import fight, figure, scene_after, shooter, shot, step

GUIDED = {"guidance": "guided", "acc": "3", "range": "200/1000", "rof": "1"}
BUNKER = {"name": "Door", "line": [[-0.5, -300.4], [0.5, -300.4]], "material": "wooden_door"}


def turn_of_attack(tokens, *steps, **more):
    return [bool(needs(each, "attack")) for each in run(tokens=tokens, steps=steps, **more)["steps"]].index(True) + 1


@pytest.mark.parametrize(("on_map", "typed", "turn"), [(11, 400, 2), (11, 401, 3), (10, 1000, 5), (1500, 300, 2)])
def test_a_range_that_the_gm_types_is_the_distance_flown(on_map, typed, turn):
    tokens = [shooter(**GUIDED), figure(at=(0, -on_map))]
    assert turn_of_attack(tokens, shot(range=typed), *[step("guide")] * 4) == turn


def test_height_lengthens_the_flight():
    tokens = [shooter(**GUIDED), figure(at=(0, -390), token={"altitude": 30})]
    assert turn_of_attack(tokens, shot(), step("guide"), step("guide")) == 3


@pytest.mark.parametrize("mark", [{"at": [0, -300]}, {"target": "Door"}])
@pytest.mark.parametrize("guidance", ["guided", "homing", "semi_active"])
def test_a_missile_takes_as_long_to_reach_a_place(guidance, mark):
    tokens = [shooter(**GUIDED | {"guidance": guidance})]
    steps = step("aim", **mark), shot(**mark), step("guide" if guidance == "guided" else "pass")
    assert [each.at for each in scene_after(tokens, *steps[:2], cover=[BUNKER]).effects_of(Missile)] == [
        (0, pytest.approx(-200, abs=1))
    ]
    assert turn_of_attack(tokens, *steps, cover=[BUNKER]) == 3
    assert bool(scene_after(tokens, *steps, cover=[BUNKER]).cover[0].injury) == ("target" in mark)


def test_a_launcher_can_misfire_but_a_missile_in_flight_is_only_a_dud():
    answers = {"attack": 17, "malfunction": 7}
    assert fight([shooter(**GUIDED), figure()], shot(answers))[1]["A"]["ammo"] == {"Gun": 30}
    result, _ = fight([shooter(**GUIDED), figure(at=(0, -300))], shot(), step("guide", answers=answers))
    assert [roll["for"] for roll in result["rolls"]] == ["attack"]
