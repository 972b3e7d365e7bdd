"""Force fields, ablative armour, and cover that is shot to pieces."""

import pytest

from tacmap.schema import InputError
from tests.playing import injuries, log_of, rolls
from tests.rules.inquisitor.fights import FLAMER, LAUNCHER, QUIET, RIFLE, after, ash, bo, fight, step, wall

DOOR = {"name": "Vault", "line": [[-1, -4.7], [1, -4.7]], "material": "wooden_door", "protection": 3, "hp": 10}


def test_a_force_field_is_rolled_for_each_hit():
    burst = step(answers={"attack": 20, "damage": 10, "field": [3, 8, 12]}, shots=3)
    result = fight([ash(), bo(force_field="2D6", armour=2)], burst)
    assert [hit["injury"] for hit in result["hits"]] == [5, 0, 0]


def test_a_hit_that_the_field_stops_neither_ignites_nor_stuns():
    def tests(field):
        answers = {"attack": 1, "hits": 3, "location": 99, "damage": 6, "field": field, "ignite": 99}
        result = fight([ash(FLAMER), bo(force_field="2D6", armour=9)], step(answers=answers))
        return len(rolls(result, "ignite")), len(rolls(result, "toughness"))

    assert (tests(5), tests(6)) == ((1, 3), (0, 0))


def test_ablative_armour_serves_once_at_each_location():
    burst = step(answers={"attack": 20, "damage": 10, "location": [10, 10, 20]}, shots=3)
    assert injuries(fight([ash(), bo(ablative=3, armour=1)], burst), "Bo") == [6, 9, 6]


def test_ablative_armour_outlasts_a_hit_that_cover_stops():
    burst = step(answers={"attack": 20, "damage": [8, 14, 14]}, shots=3)
    assert injuries(fight([ash(), bo(ablative={"legs": 2})], burst, cover=[wall(-4.4)]), "Bo") == [4, 6]


def test_damage_by_hand_meets_them_too():
    blow = step("damage", {"field": 2}, actor="Bo", amount=10)
    assert injuries(fight([ash(), bo(force_field="D6", ablative=3)], blow), "Bo") == [5]


@pytest.mark.parametrize("typed", ["strong", "500D6"])
def test_a_force_field_is_a_few_dice(typed):
    with pytest.raises(InputError):
        after([bo(force_field=typed)])


def test_the_blasts_of_one_action_go_off_before_anyone_drops():
    salvo = step(answers={"attack": 20, "damage": 1}, shots=2)
    assert injuries(fight([ash({**LAUNCHER, "mode": "semi(2)"}), bo()], salvo), "Bo") == [1] * 8


def at_the_door(weapon, answers, **fields):
    shot = {"actor": "Ash", "action": "shoot", "target": "Vault", "answers": {**QUIET, **answers}, **fields}
    return after([ash(weapon), bo((0, -5), token={"hidden": True})], shot, cover=[DOOR])


@pytest.mark.parametrize(
    ("weapon", "answers", "fields", "taken"),
    [
        (RIFLE, {"attack": 99}, {}, 0),
        (RIFLE, {"attack": 50, "damage": 7}, {}, 4),
        (RIFLE, {"attack": [12, 12, 13, *[99] * 7], "damage": 7}, {"mode": "full"}, 8),
        (FLAMER, {"attack": 15, "hits": 3, "damage": 4}, {}, 3),
        (LAUNCHER, {"attack": 50, "damage": 5}, {}, 8),
        (LAUNCHER, {"attack": 99, "scatter": 180, "damage": 5}, {}, 6),
    ],
)
def test_cover_that_is_the_target_takes_each_hit_less_its_armour(weapon, answers, fields, taken):
    [door] = at_the_door(weapon, answers, **fields).scene.cover
    assert (door.injury, door.destroyed) == (taken, False)


def test_a_door_behind_a_wall_cannot_be_shot():
    assert fight([ash()], step(target="Vault"), cover=[DOOR, wall(-2.5, height=3)])["refused"]


def test_a_door_is_destroyed_and_the_players_do_not_learn_its_name():
    encounter = at_the_door(RIFLE, {"attack": 20, "damage": 14}, shots=2)
    assert encounter.scene.cover[0].destroyed
    assert "Bo" not in log_of(encounter)
    assert log_of(encounter, public=True).splitlines()[-1] == "Ash destroys it: Wooden door."
