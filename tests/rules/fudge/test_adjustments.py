"""Range, difficulty adjustments, trait modifiers, wild and blind shots, and careful aim."""

import pytest

from tests.playing import injuries, needs
from tests.rules.fudge.fights import PLAIN, gun, last, need, plan, shooter, shot, step, target, wall

AIM = step("aim", target="B")
SMOKE = {"polygon": [[-3, -12], [3, -12], [3, -8], [-3, -8]], "material": "smoke"}


@pytest.mark.parametrize(
    ("yards", "difficulty"), [(3, -2), (4, -1), (10, -1), (11, 0), (25, 0), (26, 1), (50, 1), (51, 2), (100, 2)]
)
def test_each_band_includes_its_limit(yards, difficulty):
    assert need(b=target(yards)) == PLAIN + difficulty


def test_beyond_extreme_range_takes_the_gms_word():
    assert "Extreme" in last(shot(), b=target(101))["refused"]
    assert need(shot(force=True), b=target(101)) == PLAIN + 2
    assert need(shot(range=3), b=target(101)) == PLAIN - 2


@pytest.mark.parametrize(
    ("fields", "harder"),
    [
        ({"sheet": {"size": "very_large"}}, -1),
        ({"sheet": {"scale": 4}}, -1),
        ({"sheet": {"scale": 3}}, 0),
        ({"sheet": {"scale": 4, "size": "normal"}}, 0),
        ({"radius": 1}, -1),
        ({"sheet": {"size": "very_small"}}, 1),
        ({"sheet": {"scale": -4}}, 1),
        ({"conditions": ["ducking"]}, 1),
        ({"conditions": ["evading"]}, 1),
        ({"posture": "kneeling"}, 1),
        ({"posture": "crouching"}, 1),
        ({"posture": "prone"}, 2),
        ({"posture": "crawling"}, 2),
        ({"posture": "prone", "conditions": ["ducking"]}, 2),
        ({"posture": "kneeling", "sheet": {"scale": -4}}, 2),
    ],
)
def test_the_target_adjusts_the_difficulty(fields, harder):
    assert need(b=target(**fields)) == PLAIN + harder


@pytest.mark.parametrize(
    ("options", "darkness", "harder"),
    [({"glare": True}, 0, 2), ({"dark": True}, 0, 3), ({}, 3, 0), ({}, 4, 3), ({"glare": True}, 9, 3)],
)
def test_only_the_worst_visibility_counts(options, darkness, harder):
    assert need(shot(**options), darkness=darkness) == PLAIN + harder


def test_smoke_blinds_unless_the_gm_says_that_the_target_shows_through_it():
    assert {line.key for line in plan(cover=[SMOKE]).modifiers} == {"skill", "range", "cover", "blind"}
    assert need(shot(off=["blind", "cover"]), cover=[SMOKE]) == PLAIN + 2


@pytest.mark.parametrize(
    ("fields", "height", "harder"),
    [({}, 1.2, 1), ({"conditions": ["ducking"]}, 1.2, 2), ({"posture": "kneeling"}, 0.8, 2), ({}, 0.12, 0)],
)
def test_cover_above_the_feet_counts_and_combines_with_posture(fields, height, harder):
    assert need(b=target(**fields), cover=[wall(height=height)]) == PLAIN + harder


def test_cover_adds_its_factor_to_the_targets_own():
    covered = {"b": target(sheet={"ddf": 1}), "cover": [wall(protection=2)]}
    assert injuries(last(shot({"attack": 3}), **covered), "B") == [3 + 3 - 1 - 2]
    assert injuries(last(shot({"attack": 3}, off=["cover"]), **covered), "B") == [4 + 3 - 1]


def test_glass_protects_without_being_cover():
    result = last(shot({"attack": PLAIN}), cover=[wall(height=3, material="glass", protection=1)])
    assert injuries(result, "B") == [2]


def test_a_bank_of_earth_is_cover_with_a_finite_factor():
    bank = [{"hex": [q, -19], "height": 1} for q in (-1, 0, 1)]
    assert injuries(last(shot({"attack": 4}), ground=bank), "B") == [4 + 3 - 5]


def test_the_gm_can_set_the_cover():
    result = last(shot(exposure={"left leg": "covered"}))
    assert (needs(result, "attack"), result["exposure"]["left_leg"]) == ([PLAIN + 1], "covered")


@pytest.mark.parametrize(
    ("a", "options", "modifier"),
    [
        (shooter(sheet={"wounds": ["Scratch"]}), {}, 0),
        (shooter(sheet={"wounds": ["Hurt"]}), {}, -1),
        (shooter(sheet={"wounds": ["Hurt", "Very Hurt"]}), {}, -2),
        (shooter(sheet={"wounds": ["Very Hurt"], "pain": "high"}), {}, -1),
        (shooter(sheet={"wounds": ["Hurt"], "pain": "low"}), {}, -2),
        (shooter(conditions=["exhausted"]), {}, -1),
        (shooter(conditions=["hungry", "exhausted"]), {}, -2),
        (shooter(conditions=["unsteady"]), {}, -1),
        (shooter(), {"unsteady": True}, -1),
        (shooter(), {"off_hand": True}, -2),
        (shooter(sheet={"ambidextrous": True}), {"off_hand": True}, 0),
        *((shooter(), {reason: True}, -2) for reason in ("running", "pop_up", "several", "fleeting")),
        (shooter(conditions=["evading"]), {"running": True, "several": True}, -2),
        (shooter(), {"blind": True}, -3),
        (shooter({"scope": True, "laser": True, "rest": True}), {"blind": True, "running": True, "dark": True}, -5),
        *((shooter({aid: True}), {}, 1) for aid in ("scope", "laser", "rest")),
        (shooter({"scope": True, "laser": True}), {"rest": True, "aimed": True}, 4),
        (shooter(conditions=["riding"]), {}, -2),
        (shooter(conditions=["riding"]), {"unsteady": True}, -2),
        (shooter(sheet={"rider": True}, conditions=["riding"]), {}, -1),
    ],
)
def test_trait_modifiers(a, options, modifier):
    assert need(shot(**options), a=a) == PLAIN - modifier


def test_rubble_is_unstable_footing():
    assert need(cover=[{"polygon": [[-1, -1], [1, -1], [1, 1], [-1, 1]], "material": "rubble"}]) == PLAIN + 1


def test_a_vehicle_counts_only_once_it_has_moved():
    aboard = {"a": shooter(inside="Cart"), "others": [{"name": "Cart", "hex": [0, 0]}]}
    assert need(**aboard) == PLAIN
    assert need(step("move", "Cart", to=[0, -2]), shot(), **aboard) == PLAIN + 2


@pytest.mark.parametrize(("wild", "penalties"), [(False, [0, 2]), (True, [2, 4])])
def test_two_pistols(wild, penalties):
    a = shooter(sheet={"weapons": [gun(), gun(name="Left", off_hand=True)]})
    assert [need(shot(weapon=name, running=wild), a=a) - PLAIN for name in ("Gun", "Left")] == penalties


def test_running_is_wild_and_any_move_gives_up_the_rest():
    a = shooter({"rest": True})
    assert need(step("move", to=[0, -5]), shot(same_turn=True), a=a) == PLAIN
    assert need(step("move", to=[0, -6]), shot(same_turn=True), a=a) == PLAIN + 2
    assert need(step("move", to=[0, -6]), shot(), a=a) == PLAIN - 1


def test_a_second_target_in_a_round_is_wild():
    others = [target(19, "C")]
    assert need(shot(), shot(same_turn=True), others=others) == PLAIN
    assert need(shot(), shot(target="C", same_turn=True), others=others) == PLAIN + 2
    assert need(shot(), shot(target="C"), others=others) == PLAIN


def test_a_target_that_pops_up_is_fleeting_until_its_next_turn():
    b, pop_up = target(sheet={"weapons": [gun()]}), shot(actor="B", target="A", pop_up=True)
    assert need(pop_up, shot(), b=b) == PLAIN + 2
    assert need(pop_up, step("pass", "B"), shot(), b=b) == PLAIN


def test_a_target_that_comes_into_view_is_fleeting():
    out = step("move", "B", to=[4, -22])
    assert need(out, shot()) == PLAIN
    assert need(out, shot(), cover=[wall(height=3)]) == PLAIN + 2


@pytest.mark.parametrize(("to", "harder"), [([4, -22], 1), ([6, -23], 3)])
def test_a_target_that_runs_from_cover_to_cover_is_fleeting(to, harder):
    assert need(step("move", "B", to=to), shot(), cover=[wall(half_width=9)]) == PLAIN + harder


def test_a_target_that_cannot_be_seen_is_shot_at_blind():
    assert need(cover=[wall(height=3)]) == PLAIN + 3 + 1
    assert need(darkness=10) == PLAIN + 3
    assert need(b=target(hidden=True)) == PLAIN + 3


def test_fire_at_a_hex_is_fire_at_whoever_is_there():
    assert injuries(last(step("shoot", at=[0, -20], answers={"attack": PLAIN})), "B") == [3]
    empty = last(step("shoot", at=[0, -5], answers={"attack": 4}))
    assert (needs(empty, "attack"), empty["hits"]) == ([PLAIN - 1], [])


@pytest.mark.parametrize(("yards", "rounds"), [(3, 1), (10, 1), (25, 2), (50, 3), (100, 4)])
def test_careful_aim_takes_longer_at_range(yards, rounds):
    b = target(yards)
    assert need(*[AIM] * (rounds - 1), shot(), b=b) == need(b=b)
    assert need(*[AIM] * rounds, shot(), b=b) == need(b=b) - 1


def test_aim_helps_one_roll_in_the_next_round():
    assert needs(last(AIM, AIM, shot(shots=2)), "attack") == [PLAIN - 1, PLAIN]
    assert need(AIM, AIM, shot(same_turn=True)) == PLAIN
    assert need(AIM, AIM, shot(), shot(same_turn=True)) == PLAIN
    assert need(AIM, AIM, shot(running=True)) == PLAIN + 2


@pytest.mark.parametrize(
    "distraction",
    [
        step("pass"),
        step("move", to=[0, -1], same_turn=True),
        step("aim", target="C"),
        step("wound", damage=1, same_turn=True),
        shot({"attack": -4, "defense": "dodge"}, actor="B", target="A"),
    ],
)
def test_a_distraction_spoils_the_aim(distraction):
    b = target(sheet={"weapons": [gun(thrown=True)]})
    assert need(AIM, AIM, distraction, shot(), b=b, others=[target(19, "C")]) == PLAIN


def test_losing_sight_spoils_the_aim():
    away, back = step("move", "B", to=[4, -22]), step("move", "B", to=[0, -20], same_turn=True)
    screen = {"line": [[2, -19], [6, -19]], "height": 3}
    assert need(AIM, AIM, away, back, shot()) == PLAIN - 1
    assert need(AIM, AIM, away, back, shot(), cover=[screen]) == PLAIN
    assert last(AIM, cover=[wall(height=3)])["refused"]
