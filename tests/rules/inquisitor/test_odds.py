"""The panel's figures against icepool, and against every way that the resolution itself can go."""

from collections import Counter

import icepool
import pytest

from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.engine.dispatch import resolve_action
from tacmap.rules.engine.resolution import Resolution, Unanswered
from tacmap.rules.inquisitor.model.injuries import out_of_action_condition
from tacmap.rules.inquisitor.model.options import AttackOptions
from tacmap.rules.inquisitor.system import SYSTEM
from tests.rules.inquisitor.fights import FLAMER, GRENADE, LAUNCHER, RIFLE, ash, bo, plan, scene_of, wall

LIMBS = [(1, 0.15), (16, 0.15), (31, 0.05), (36, 0.15), (51, 0.15), (66, 0.15), (81, 0.15), (96, 0.05)]


def assert_injury(odds, die):
    assert odds.injury == pytest.approx([float(die.probability(n)) for n in range(len(odds.injury))], abs=1e-12)
    assert odds.expected == pytest.approx(float(die.mean()))


def sometimes(chance, die):
    return (icepool.d100 <= chance).if_else(die, 0)


@pytest.mark.parametrize(("options", "shots", "need"), [({}, 1, 50), ({"shots": 3}, 3, 20), ({"mode": "full"}, 10, 12)])
def test_injury_behind_a_wall(options, shots, need):
    scene = scene_of([ash(), bo((0, -10), armour={"chest": 4})], cover=[wall(-9.4)])
    armour = icepool.Die({8: 35, 4: 15, 0: 50})
    odds = plan(scene, **options).odds
    assert_injury(odds, shots @ sometimes(need, (2 @ icepool.d6 + 2 - armour).clip(0)))
    assert odds.hit == pytest.approx(1 - (1 - need / 100) ** shots)


def test_injury_from_flame_through_heatproof_armour():
    scene = scene_of([ash(FLAMER), bo(armour=1, heatproof=True)])
    assert_injury(plan(scene).odds, sometimes(15, (icepool.d6 + 2) @ (2 @ icepool.d6 - 1 - icepool.d6).clip(0)))


def test_injury_from_a_blast_that_scatters_one_yard():
    odds = plan(scene_of([ash(LAUNCHER), bo()])).odds
    assert_injury(odds, icepool.Die({4: 60, 3: 40}) @ icepool.d10)
    assert odds.hit == pytest.approx(1)


def branches(question, every):
    """Rolls that mean the same are taken together, and those that cannot matter are not varied."""
    if question.choices:
        return [(question.default, 1)]
    if question.purpose in every:
        return every[question.purpose]
    if question.purpose in ("attack", "shock"):
        return [(question.need, question.need / 100), (100, 1 - question.need / 100)]
    return (
        question.dice.outcomes()
        if question.purpose in ("damage", "field", "extra_injury", "scatter_distance")
        else [(1, 1)]
    )


def endings(scene, action, **every):
    open_ends = [({}, 1)]
    while open_ends:
        answers, chance = open_ends.pop()
        resolution = Resolution(scene, answers, lambda q: ways[0][0] if len(ways := branches(q, every)) == 1 else None)
        try:
            resolve_action(SYSTEM.actions, resolution, action)
            yield resolution, chance
        except Unanswered as stop:
            open_ends += [({**answers, stop.question.key: n}, chance * p) for n, p in branches(stop.question, every)]


def test_the_chance_of_a_drop_over_two_shots():
    gun = {**RIFLE, "damage": "1D2x2"}
    scene = scene_of([ash(gun), bo(t=20, injury_total=2, injuries={"left_leg": 3, "chest": 2}, armour={"arms": 3})])
    action = Action(1, "shoot", AttackOptions(shots=2), targets=(2,))
    assert_as_played(scene, action)


def assert_as_played(scene, action, **every):
    injuries, dropped = Counter(), 0
    for resolution, chance in endings(scene, action, **{"location": LIMBS, **every}):
        injuries[sum(hit.injury for hit in resolution.hits)] += chance
        dropped += chance * bool(out_of_action_condition(resolution.token(2)))
    odds = plan_of(scene, action).odds
    assert odds.injury == pytest.approx([injuries[n] for n in range(len(odds.injury))], abs=1e-12)
    assert sum(odds.injury) == pytest.approx(1)
    assert odds.expected == pytest.approx(sum(n * chance for n, chance in injuries.items()))
    assert odds.drop == pytest.approx(dropped)


def test_a_force_field_and_ablative_armour_over_two_shots():
    target = bo(t=100, injury_total=49, force_field="1D2x4", ablative={"legs": 1, "chest": 5})
    scene = scene_of([ash({**RIFLE, "damage": "6"}), target])
    assert_as_played(scene, Action(1, "shoot", AttackOptions(shots=2), targets=(2,)), extra_injury=[(1, 1)])


def test_an_aimed_burst_whose_first_shot_alone_is_placed():
    target = bo(t=100, injury_total=46, ablative={"head": 2}, armour={"legs": 4})
    aim = {"weapon": 0, "hex": [0, -5], "target": 2}
    scene = scene_of([ash({**RIFLE, "damage": "5"}, bs=22, aim=aim), target])
    action = Action(1, "shoot", AttackOptions(shots=2, location="head"), targets=(2,))
    rolls = [(1, 0.05), (6, 0.12), (18, 0.05), (99, 0.78)]  # Needs 22, placed on 17; then only 01-05 hits.
    places = [(1, 0.3), (31, 0.05), (36, 0.3), (66, 0.1), (76, 0.05), (81, 0.15), (96, 0.05)]
    assert_as_played(scene, action, attack=rolls, location=places, extra_injury=[(1, 1)])


def test_a_blast_that_may_land_on_either_side_of_a_wall():
    tokens = [ash({**LAUNCHER, "damage": "9", "blast": 2}), bo(t=100, injury_total=45)]
    scene = scene_of(tokens, cover=[wall(-4.7)], switches={"optional": ["hex_scatter"]})
    sides = [(n, 1 / 6) for n in range(1, 7)]
    action = Action(1, "shoot", AttackOptions(), targets=(2,))
    assert_as_played(scene, action, scatter_side=sides, scatter_distance=[(1, 1)])


def test_injury_from_two_blasts():
    odds = plan(scene_of([ash({**LAUNCHER, "mode": "semi(2)"}), bo()]), shots=2).odds
    assert_injury(odds, 2 @ (icepool.Die({4: 40, 3: 60}) @ icepool.d10))


def test_the_chance_of_a_drop_in_a_long_burst():
    """Any hit that is not on the armour puts him out."""
    target = bo(t=100, injury_total=50, armour={"all": 99, "chest": 0})
    odds = plan(scene_of([ash({**RIFLE, "mode": "full(60)", "shots": 60}), target])).odds
    assert odds.drop == pytest.approx(1 - (1 - 0.12 * 0.15) ** 60)


def test_placed_shots_move_the_chances_on_the_diagram():
    chances = {each.key: each.chance for each in plan(scene_of([ash(), bo()]), location="head").locations}
    assert chances["head"] == pytest.approx(0.06 * 0.25 + 0.54 * 0.05)
    assert sum(chances.values()) == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("weapon", "indirect"), [(LAUNCHER, False), (LAUNCHER, True), ({**GRENADE, "weight": 0}, False)]
)
def test_the_scatter_preview_is_what_the_dice_do(weapon, indirect):
    scene = scene_of([ash(weapon)], switches={"optional": ["hex_scatter"]})
    action = Action(1, "shoot", AttackOptions(indirect=indirect), hexes=((0, -30),))
    landed = Counter()
    every = {"scatter_side": [(n, 1 / 6) for n in range(1, 7)]}
    every["attack"] = [(n + 1, 0.1) for n in range(40, 100, 10)] + [
        (40, 0.01),
        (30, 0.1),
        (20, 0.1),
        (10, 0.1),
        (1, 0.09),
    ]
    for resolution, chance in endings(scene, action, **every):
        landed[resolution.landed] += chance
    shown = plan_of(scene, action)
    scatter = shown.shapes[0]
    assert set(scatter.hexes) == set(landed)
    strongest = max(landed[at] for at in scatter.hexes[1:])
    assert scatter.strengths == pytest.approx([min(1, landed[at] / strongest) for at in scatter.hexes])
    assert shown.odds.hit == pytest.approx(landed[0, -30])


def test_the_chance_of_being_caught_counts_every_bearing():
    scene = scene_of([ash({**LAUNCHER, "blast": 0, "area": 1}), bo((0, -8)), bo((3, -9), "Cy")])
    action = Action(1, "shoot", AttackOptions(), targets=(2,))
    every = {"scatter": [(n, 1 / 360) for n in range(360)], "scatter_distance": [(1, 1)]}
    caught = sum(p for resolution, p in endings(scene, action, **every) if resolution.token(3).has("pinned"))
    rows = {row[0].params["value"].name: row[1].params["value"] for row in plan_of(scene, action).table.rows}
    assert rows == {"Bo": "50%", "Cy": f"{caught:.0%}"}
