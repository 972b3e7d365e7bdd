"""The fire map and the danger map, against the rules' own plans."""

from random import Random

import pytest

from tacmap.geometry.hexes import distance, neighbour, ring
from tacmap.play.odds.chances import chances_over
from tacmap.play.odds.maps import Query, exact_at, finished, odds_map
from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Gesture
from tacmap.rules.api.registry import SYSTEMS, system_of
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.scene import Scene
from tacmap.scene.light import FixedLight
from tacmap.schema import replace
from tests.playing import armed, encounter_of

every_system = pytest.mark.parametrize("system", SYSTEMS)
WALL = {"material": "wall", "line": [[8.2, -3], [8.2, 3]]}


def fight(system, **more):
    tokens = [
        {"name": "Scout", "side": "players", "hex": [10, -1]},
        {"name": "Guard 1", "hex": [0, 0]},
        {"name": "Guard 2", "hex": [0, 2]},
        {"name": "Farmer", "side": "neutral", "hex": [-5, 9]},
    ]
    return armed(encounter_of(system=system, tokens=tokens, **more).scene)


def mapped(kind, scene, name, **more):
    return finished(odds_map(Query(kind, scene, scene.named(name), **more)))


def planned(scene, shooter, target):
    system = system_of(scene)
    gesture = Gesture(shooter.id, targets=(target.id,))
    return plan_of(scene, system.draft(scene, gesture))


@every_system
@pytest.mark.parametrize("posture", ["standing", "kneeling", "prone"])
def test_in_the_open_a_hex_has_the_chance_that_the_attack_panel_gives(system, posture):
    scene = fight(system, darkness=1)
    found = mapped("fire", scene, "Guard 1", posture=posture)
    for at in ((3, -3), (6, 0), (14, -7), (0, -19)):
        target = replace(scene.named("Scout"), hex=at, posture=posture)
        expected = planned(scene.with_token(target), scene.named("Guard 1"), target).odds.hit
        assert found.estimate(at) == pytest.approx(expected, abs=1e-6)
        assert finished(exact_at(found, at)) == pytest.approx(expected)


@every_system
def test_every_generic_weapon_has_a_map_that_agrees_with_the_exact_figure(system):
    for weapon in generic_weapons(system):
        scene = fight(system)
        shooter = scene.named("Guard 1").with_sheet(system, system_of(scene).sheet_type(weapons=(weapon,)))
        found = mapped("fire", scene.with_token(shooter), "Guard 1")
        for at in ((4, -2), (30, -15)):
            assert found.estimate(at) == pytest.approx(finished(exact_at(found, at)), abs=1e-6), weapon.name


@every_system
def test_a_wall_leaves_no_chance_and_a_low_one_lessens_it(system):
    behind = (10, -5)
    clear = mapped("fire", fight(system), "Guard 1", posture="kneeling").estimate(behind)
    low = mapped("fire", fight(system, cover=[{**WALL, "height": 1.1}]), "Guard 1", posture="kneeling")
    assert 0 < low.estimate(behind) < clear
    assert mapped("fire", fight(system, cover=[WALL]), "Guard 1").estimate(behind) == 0


@every_system
def test_danger_is_the_chance_that_anyone_of_the_other_side_hits(system):
    scene, at = fight(system), (10, -1)
    one, other = (mapped("fire", scene, name).estimate(at) for name in ("Guard 1", "Guard 2"))
    assert mapped("danger", scene, "Scout").estimate(at) == pytest.approx(1 - (1 - one) * (1 - other))


@every_system
def test_the_best_cover_is_behind_the_wall_and_within_the_move(system):
    scene = fight(system, cover=[WALL])
    found = mapped("danger", scene, "Scout")
    assert found.best_cover in system_of(scene).reach(scene, scene.named("Scout"))
    assert found.estimate((10, -1)) > 0 == finished(exact_at(found, found.best_cover))


def test_moving_one_foe_works_out_only_that_foe_again():
    scene = fight("gurps")
    before = mapped("danger", scene, "Scout")
    kept = [chances_over(scene, before.area, threat) for threat in before.threats]
    scene = scene.with_token(replace(scene.named("Guard 2"), hex=(1, 2)))
    scene = scene.with_token(replace(scene.named("Scout"), hex=(9, -1), facing=2))
    after = mapped("danger", scene, "Scout")
    again = [chances_over(scene, after.area, threat) for threat in after.threats]
    assert [one is other for one, other in zip(kept, again, strict=True)] == [True, False]


@every_system
def test_the_unarmed_threaten_nobody(system):
    scene = encounter_of(system=system, tokens=[{"name": "A", "side": "players"}, {"name": "B", "hex": [3, 0]}]).scene
    assert not mapped("fire", scene, "A").chances.any()
    assert not mapped("danger", scene, "A").chances.any()


def test_on_a_huge_map_the_area_stays_round_the_figure():
    scene = fight("gurps")
    far = replace(scene.named("Scout"), hex=(50_000, 0))
    found = mapped("danger", Scene(tokens=(far, *scene.tokens[1:])), "Scout")
    assert len(found.area) < 100_000
    assert distance(found.best_cover, far.hex) == 0


@every_system
@pytest.mark.parametrize("darkness", [7, 10])
def test_among_lamps_each_hex_has_the_exact_chance_for_its_own_darkness(system, darkness):
    random, switches = Random(darkness), {"optional": ["darkness"]} if system == "inquisitor" else {}
    lamps = [FixedLight(at=(random.uniform(-20, 20), random.uniform(-20, 20)), radius=9, darkness=n) for n in (0, 2, 5)]
    scene = fight(system, darkness=darkness, switches=switches).with_map(lights=tuple(lamps))
    for weapon in random.sample(generic_weapons(system), 5):
        alone = armed(replace(scene, tokens=(scene.named("Guard 1"),)), weapon)
        found = mapped("fire", alone, "Guard 1", posture=random.choice(("standing", "prone")))
        for at in [(4, -2), *(scene.grid.hex_at(lamp.at) for lamp in lamps), *random.sample([*ring((0, 0), 22)], 4)]:
            at = neighbour(at, 0, 2)
            assert found.estimate(at) == pytest.approx(finished(exact_at(found, at)), abs=1e-6), (weapon.name, at)
