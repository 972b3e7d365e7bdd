"""Injury levels, shock, stun, bleeding, fire and recovery."""

import pytest

from tacmap.rules.inquisitor.model.injuries import speed
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of
from tacmap.rules.inquisitor.system import SYSTEM
from tests.playing import injuries, needs, rolls
from tests.rules.inquisitor.fights import FLAMER, RIFLE, after, ash, bo, fight, scene_of, step, then

STEADY = {"shock": 1, "toughness": 1, "grip": 100, "extra_injury": 1, "stun": 2}


def hurt(location, amount, **answers):
    return step("damage", {**STEADY, **answers}, location=location, amount=amount)


def test_derived_values():
    sheet = Sheet(i=70, t=62)
    assert (speed(sheet), sheet.base_injury, sheet.shock_value, sheet.consciousness) == (5, 6, 12, 31)
    assert speed(Sheet(i=20, injuries={"left_leg": 2, "chest": 2})) == 1


EFFECTS = {
    "head": ["stunned", "stunned extra slow", "out_of_action", "dead"],
    "chest": ["prone", "prone slow", "prone stunned extra slow", "prone stunned extra slow Bleeding", "out_of_action"],
    "abdomen": ["extra", "extra prone slow", "extra prone slow Bleeding", *["extra prone slow Bleeding stunned"] * 2],
    "groin": ["prone", "prone stunned slow", "prone stunned slow extra Bleeding", "out_of_action"],
    "right_arm": ["", "dropped", "dropped extra", "dropped Bleeding", "dropped Bleeding"],
    "left_leg": ["", "slow", "slow prone extra", "slow prone Bleeding", "slow prone Bleeding"],
}


@pytest.mark.parametrize(("location", "level"), [(key, n) for key, rows in EFFECTS.items() for n in range(len(rows))])
def test_the_injury_table(location, level):
    scene = after([ash(injuries={location: level})], hurt(location, 1)).scene
    token = scene.token(1)
    sheet, status = sheet_of(token), SYSTEM.status(scene, token)
    signs = {
        "prone": token.posture == "prone" and not status.out,
        "extra": sheet.injury_total > 1,
        "slow": speed(sheet) < 4,
        "dropped": sheet.weapons[0].dropped,
        "Bleeding": any(badge.label.english == "Bleeding" for badge in status.badges),
    }
    assert {*token.conditions, *(sign for sign, shown in signs.items() if shown)} == set(
        EFFECTS[location][level].split()
    )
    assert sum(track.marked for track in status.tracks) == level + 1


@pytest.mark.parametrize(("amount", "level"), [(5, 1), (6, 2), (11, 3)])
def test_levels_come_in_base_injury_values(amount, level):
    assert fight([ash()], hurt("left_leg", amount))["Ash"]["injuries"] == {"left_leg": level}


@pytest.mark.parametrize(("amount", "roll", "conditions"), [(9, 100, []), (10, 50, []), (10, 51, ["out_of_action"])])
def test_system_shock(amount, roll, conditions):
    assert fight([ash()], hurt("left_leg", amount, shock=roll))["Ash"]["conditions"] == conditions


def test_a_crippled_limb_tests_for_shock():
    assert needs(fight([ash(injuries={"left_leg": 4})], hurt("left_leg", 1)), "shock") == [50]


@pytest.mark.parametrize(
    ("before", "conditions"), [(24, []), (25, ["unconscious"]), (49, ["unconscious"]), (50, ["dead"])]
)
def test_the_injury_total(before, conditions):
    assert fight([ash(injury_total=before)], hurt("left_leg", 1))["Ash"]["conditions"] == conditions


def test_any_head_hit_can_stun():
    assert fight([ash(armour=9)], hurt("head", 3, toughness=51))["Ash"]["conditions"] == ["stunned"]


def test_a_stun_costs_that_many_turns():
    shot = step(answers={**STEADY, "attack": 50, "location": 100})
    lost = [step("pass", actor="Bo"), then("pause", actor="Bo")]
    result = fight([ash(), bo()], shot, *lost * 3)
    assert [bool(each["refused"]) for each in result["steps"][2::2]] == [True, True, False]


def test_arm_wounds_spoil_shooting():
    assert needs(fight([ash({**RIFLE, "weight": 40}, injuries={"right_arm": 3}), bo()], step()), "attack") == [28]
    useless = [ash(injuries={"right_arm": 4}), bo()]
    assert fight(useless, step())["refused"]
    assert needs(fight(useless, step(off_hand=True)), "attack") == [40]


def test_leg_wounds_slow_a_figure():
    def refused(level, pace, yards):
        shot = step(moving={"pace": pace, "to": [0, -yards]})
        return bool(fight([ash(injuries={"left_leg": level}), bo()], shot)["refused"])

    assert [refused(3, "walk", 2), refused(3, "walk", 3), refused(4, "walk", 1), refused(4, "crawl", 1)] == [
        False,
        True,
        True,
        False,
    ]


def test_each_wound_bleeds_at_the_end_of_the_turn():
    tokens = [ash(injuries={"abdomen": 3, "left_arm": 4})]
    assert fight(tokens, step("pass"), step("pass", {"bleeding": [1, 3]}))["Ash"]["injury_total"] == 4


def test_recovery_at_the_end_of_a_turn_is_optional():
    tokens, steps = [ash(t=75, injury_total=9)], (step("pass"), step("pass", {"recovery": 75, "recovered": 1}))
    assert fight(tokens, *steps)["Ash"]["injury_total"] == 9
    assert fight(tokens, *steps, optional=["recovery"])["Ash"]["injury_total"] == 6


def test_tending_heals_at_most_two_levels():
    tend = step("treat", {"recovery": 1, "recovered": 2})
    result = fight([ash(injury_total=12, injuries={"left_leg": 3})], tend, tend, tend)["Ash"]
    assert (result["injuries"], result["injury_total"]) == ({"left_leg": 1}, 6)


def test_the_gm_heals():
    result = fight([ash()], hurt("left_leg", 30), then("heal", amount=20, levels=5))["Ash"]
    assert (result["injury_total"], result["injuries"], result["conditions"]) == (10, {}, [])


def test_heatproof_armour_adds_a_die():
    shot = step(answers={"attack": 50, "damage": 10, "armour": 4})
    for kind, injury in ("plasma", 3), ("laser", 7):
        assert injuries(fight([ash({**RIFLE, "kind": kind}), bo(armour=3, heatproof=True)], shot), "Bo") == [injury]


@pytest.mark.parametrize(("damage", "end", "posture"), [(5, -5, "standing"), (6, -7, "standing"), (11, -7, "prone")])
def test_knockback_is_optional(damage, end, posture):
    result = fight([ash(), bo(armour=20)], step(answers={"attack": 50, "damage": damage}), optional=["knockback"])["Bo"]
    assert (result["hex"], result["posture"]) == ([0, end], posture)


def flamed(ignite):
    return step(answers={"attack": 1, "hits": 1, "damage": 2, "ignite": ignite})


ALIGHT = [ash(FLAMER), bo((0, -6), armour=2)]


def test_a_burning_figure_can_only_fight_the_fire():
    assert not fight(ALIGHT, flamed(51), step("pause", actor="Bo"))["refused"]
    assert "burning" in fight(ALIGHT, flamed(50), step("pause", actor="Bo"))["refused"]
    for roll in 25, 26:
        steps = flamed(50), step("extinguish", {"extinguish": roll}, "Bo"), then("pause", actor="Bo")
        assert bool(fight(ALIGHT, *steps)["refused"]) == (roll > 25)
    assert "within 1 yd" in fight(ALIGHT, flamed(50), then("extinguish", target="Bo"))["refused"]


def test_fire_burns_on_spreads_or_goes_out():
    burns = {"fire_out": 26, "fire_damage": 7, "fire_spread": 25, "fire_location": 90}
    result = fight(ALIGHT, flamed(50), step("pass", burns), step("pass", {"fire_out": 25}), step("pass"))
    assert result["Bo"]["injury_total"] == 5
    assert [len(rolls(each, "fire_out")) for each in result["steps"]] == [0, 1, 2, 0]


def test_a_token_with_no_sheet_has_a_status():
    scene = scene_of([{"name": "Nobody"}])
    assert SYSTEM.status(scene, scene.token(1)).health == 1
