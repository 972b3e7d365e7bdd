"""Forcing doors, blows after the first, and a second weapon."""

import pytest

from tacmap.play.run.perform import plan_of
from tacmap.rules.gurps.model.notation.damage import not_understood
from tacmap.rules.gurps.system import SYSTEM
from tests.playing import encounter_of, injuries, log_of, needs, played
from tests.rules.gurps.range_day import fight, figure, scene_after, step

DOOR = {"name": "Door", "line": [[-1, -2.5], [1, -2.5]], "material": "wooden_door", "locked": True}
BITE = {"name": "Bite", "skill": 14, "damage": "1d cr", "reach": "1", "unarmed": "mouth"}
CLAW = {**BITE, "name": "Claw", "skill": 12, "unarmed": "hand"}


def actor(at=(0, 0), **sheet):
    return {"name": "A", "hex": list(at), "side": "players", "sheet": sheet}


@pytest.mark.parametrize(("roll", "opens"), [(10, True), (11, False)])
def test_a_door_is_forced_on_st_less_its_dr(roll, opens):
    scene = scene_after(
        [actor((0, -2), st=12)], step("force_door", answers={"force": roll}, target="Door"), cover=[DOOR]
    )
    assert (scene.cover[0].open, scene.cover[0].locked) == (opens, not opens)


def test_the_offers_by_a_locked_door_walk_up_to_it():
    scene = encounter_of(tokens=[actor()], cover=[DOOR]).scene
    offers = [each for each in SYSTEM.offers(scene, scene.tokens[0]) if each.action.cover]
    assert [each.action.kind for each in offers] == ["force_door", "smash"]
    assert not any(plan_of(scene, each.action).refusals for each in offers)


def test_a_door_is_not_struck_through_another_wall():
    screen = {"line": [[-3, -1.4], [3, -1.4]]}
    pike = {**BITE, "unarmed": None, "reach": "1,2,3"}
    assert (
        "out of reach" in fight([actor(melee=[pike])], step("smash", target="Door"), cover=[DOOR, screen])[0]["refused"]
    )


def test_a_dragon_bites_one_foe_and_claws_another():
    tokens = [actor(melee=[BITE, CLAW], extra_attacks=1), figure(at=(0, -1)), figure("C", (1, -1))]
    last, _ = fight(tokens, step("strike", answers={"damage": 4}, target="B", then_weapon="Claw", then_target="C"))
    assert (needs(last, "attack:B"), needs(last, "attack:C")) == ([14], [12])
    assert injuries(last, "B") == injuries(last, "C") == [4]


def test_a_second_foe_must_be_in_reach():
    tokens = [actor(melee=[BITE], extra_attacks=1), figure(at=(0, -1)), figure("C", (0, -4))]
    assert "4 yd away" in fight(tokens, step("strike", target="B", then_target="C"))[0]["refused"]


def test_may_stick_is_understood():
    assert not_understood("sw+4 imp (may stick)") == ()


@pytest.mark.parametrize(("damage", "lost"), [(4, False), (20, True)])
def test_blows_lost_to_knockback_are_logged(damage, lost):
    tokens = [actor(melee=[{**BITE, "damage": "4d cr"}], extra_attacks=3), figure(at=(0, -1), st=10)]
    log = log_of(played(tokens=tokens, steps=[step("strike", answers={"damage": damage}, target="B")])[0])
    assert ("Blows lost: 3. B is out of reach." in log) == lost, log
