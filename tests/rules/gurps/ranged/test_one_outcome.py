"""A shot does one thing to each figure, whatever its route."""

from tests.playing import injuries, log_of, played, run

RIFLE = {"name": "Rifle", "skill": 14, "damage": "7d pi", "range": "500/3000", "rof": "10", "shots": "30(3)"}
TOKENS = [
    {"name": "Gunner", "hex": [0, 0], "sheet": {"weapons": [RIFLE]}},
    {"name": "Near", "hex": [0, -4], "side": "players", "facing": 3},
    {"name": "Far", "hex": [0, -5], "side": "players", "facing": 3},
]


def test_a_stray_that_goes_through_a_bystander_does_not_hit_the_target_that_it_missed():
    rolls = {"attack": 15, "stray": 7, "dodge": 15, "location": 10, "damage": 30}
    shot = {"actor": "Gunner", "action": "shoot", "target": "Far", "shots": 1, "answers": rolls}
    (step,) = run(tokens=TOKENS, steps=[shot])["steps"]
    assert injuries(step, "Near")
    assert injuries(step, "Far") == []


def test_in_a_spray_nobody_is_said_to_be_both_missed_and_hit():
    for order, attacks in ((["Near", "Far"], [12, 15]), (["Far", "Near"], [15, 8])):
        rolls = {"attack": attacks, "stray": 16, "dodge": 15, "location": 10, "damage": 30}
        spray = {"actor": "Gunner", "action": "spray", "targets": order, "shots": [3, 3], "answers": rolls}
        told = log_of(played(tokens=TOKENS, steps=[spray])[0], public=True)
        assert "Far is hit" in told
        assert "Far is not hit" not in told


def test_dr_against_one_kind_of_damage_is_given_as_what_it_comes_to_and_only_if_it_counts():
    def log(damage):
        club = RIFLE | {"damage": damage}
        tokens = [
            TOKENS[0] | {"sheet": {"weapons": [club]}},
            TOKENS[1] | {"sheet": {"dr": 4, "dr_against": {"cr": {"torso": -2}}}},
        ]
        rolls = {"attack": 8, "dodge": 15, "location": 10}
        shot = {"actor": "Gunner", "action": "shoot", "target": "Near", "shots": 1, "answers": rolls}
        return log_of(played(tokens=tokens, steps=[shot])[0])

    assert "Against cr, the DR here is 2." in log("1d cr")
    assert "Against cr" not in log("1d(∞) cr")
