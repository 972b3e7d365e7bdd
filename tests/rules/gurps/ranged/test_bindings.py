"""Webs and other Bindings, and weapons that do no damage."""

import pytest

from tacmap.rules.gurps.model.effects import Snare
from tacmap.rules.gurps.system import SYSTEM
from tests.files.importers.samples import gcs, imported
from tests.playing import needs, rolls
from tests.rules.gurps.duel import blow, fighter, foe, sword
from tests.rules.gurps.range_day import fight, figure, planned, scene_after, shooter, shot, step

WEB = {"kind": "innate", "damage": "-", "range": "20", "rof": "1", "shots": "", "skill": 18, "binding": 14}
TOKENS = [shooter(**WEB), figure(at=(0, -3), st=12)]


def webs(scene):
    return [(each.hp, each.dr) for each in scene.effects_of(Snare)]


def test_a_binding_holds_and_layers():
    scene = scene_after(TOKENS, shot())
    assert webs(scene) == [(14, 4)]
    assert scene.tokens[1].has("grappled") and scene.tokens[1].has("entangled")
    kinds = {each.action.kind for each in SYSTEM.offers(scene, scene.tokens[1])}
    assert {"escape", "cut"} <= kinds and "break_free" not in kinds
    assert webs(scene_after(TOKENS, shot(), shot())) == [(15, 4)]
    assert not planned(TOKENS).refusals


def test_an_area_binding_holds_all_in_it():
    tokens = [shooter(**WEB, area=2), figure(at=(0, -5)), figure("C", (0, -6))]
    assert webs(scene_after(tokens, shot({"dive": "no"}))) == [(14, 4)] * 2


@pytest.mark.parametrize(
    "attempt", [step("move", "B", to=[0, -4]), step("posture", "B", posture="prone"), step("break_free", "B")]
)
def test_a_bound_figure_is_rooted(attempt):
    assert fight(TOKENS, shot(), attempt)[0]["refused"]


@pytest.mark.parametrize(("roll", "free"), [(7, True), (8, False)])
def test_breaking_out_is_a_contest_that_tires_unless_won(roll, free):
    struggle = step("ready", "B", {"escape": roll, "binding": 10})
    assert needs(fight(TOKENS, shot(), struggle)[0], "escape") == [12]
    victim = scene_after(TOKENS, shot(), struggle).tokens[1]
    assert (victim.has("grappled", "entangled"), victim.sheets["gurps"].fatigue) == ((False, 0) if free else (True, 1))


def test_cutting_wears_down_its_st():
    assert webs(scene_after(TOKENS, shot(), step("cut", "B", damage="10 cut"))) == [(8, 4)]
    assert not scene_after(TOKENS, shot(), step("cut", "B", damage="18 cut")).tokens[1].has("grappled", "entangled")


def test_a_dash_never_asks_for_damage():
    for last, _ in (
        fight([shooter(damage="-", ask_damage=True, rof="1"), figure(at=(0, -2))], shot()),
        fight([fighter(sword(damage="-", ask_damage=True)), foe()], blow()),
    ):
        assert not last["refused"] and rolls(last, "attack") and not rolls(last, "damage")


def test_a_binding_is_imported_with_its_level():
    mode = {"id": "W1", "damage": {"type": ""}, "range": "20", "calc": {"level": 16}}
    trait = {"name": "Silk", "reference": "B40", "levels": 9, "weapons": [mode]}
    weapon = imported(gcs(traits=[trait])).tokens[0].sheets["gurps"].weapons[0]
    assert (weapon.binding, weapon.damage, weapon.ask_damage) == (9, "-", False)
