"""Light in shots and blows, and the Vision roll."""

import pytest

from tacmap.text import render
from tests.playing import needs, rolls
from tests.rules.gurps.range_day import fight, figure, planned, scene_after, shooter, shot, step

LAMP = {"kind": "street_lamp", "at": [0, -10], "radius": 3, "darkness": 3}


def test_the_line_for_darkness_names_the_lamp():
    lines = planned([shooter(), figure()], darkness=9, lights=[LAMP]).modifiers
    sight = next(each for each in lines if each.key == "sight")
    assert sight.value == -3 and "lamp" in render(sight.reason).lower()


def test_a_lamp_is_shot_out_at_minus_4():
    tokens, attack = [shooter(skill=20)], shot(at=[0, -10])
    assert needs(fight(tokens, attack, darkness=9, lights=[LAMP])[0], "attack") == [20 - 4 - 4]
    assert scene_after(tokens, attack, darkness=9, lights=[LAMP]).map.lights[0].broken


@pytest.mark.parametrize(("silencer", "flashes"), [(0, True), (2, False)])
def test_a_gun_flashes_in_the_dark_unless_it_is_silenced(silencer, flashes):
    scene = scene_after([shooter(skill=25, silencer=silencer), figure()], shot(), darkness=8)
    assert scene.named("A").flash == flashes


def test_spotting_is_a_contest_of_vision_and_stealth():
    tokens = [shooter({"per": 14, "acute_vision": 2}), figure(skills={"Stealth": 13}, encumbrance=1)]
    last, _ = fight(tokens, step("spot", target="B", stealth=True), darkness=3)
    assert [roll["need"] for purpose in ("spot", "stealth") for roll in rolls(last, purpose)] == [16 - 4 - 3, 12]
