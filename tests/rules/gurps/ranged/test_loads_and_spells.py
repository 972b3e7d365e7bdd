"""Loads of ammunition, missile spells, flasks and timed grenades."""

import pytest

from tacmap.rules.gurps.actions.ready import other_loads
from tacmap.rules.gurps.model.ammunition import Spare
from tacmap.rules.gurps.model.in_hand import in_hand
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import wield
from tacmap.schema import InputError
from tacmap.schema.forms import with_value
from tacmap.text import render
from tests.playing import injuries, log_of, needs, played, rolls
from tests.rules.gurps.range_day import BOMB, fight, figure, planned, scene_after, shooter, shot, step

FIREBALL = {"kind": "innate", "damage": "1d burn/point", "rof": "1", "shots": "", "missile_spell": True}
SPARES = [{"load": "standard", "rounds": 5}, {"load": "hollow_point", "rounds": 12}]


@pytest.mark.parametrize(
    ("fields", "damage"),
    [
        ({"damage": "2d+2 pi", "load": "hollow_point"}, "2d+2(0.5) pi+"),
        ({"damage": "3d pi++", "load": "hollow_point"}, "3d pi++"),
        ({"damage": "7d pi", "load": "armour_piercing"}, "7d(2) pi-"),
        ({"damage": "4d pi-", "load": "armour_piercing"}, "4d(2) pi-"),
        ({"damage": "6d pi++", "load": "armour_piercing", "cannon": True}, "6d(2) pi++"),
        ({"damage": "5d pi", "load": "sabot"}, "5d+5(2) pi-"),
        ({"damage": "1d+2 imp", "kind": "bow", "load": "bodkin"}, "1d+2(2) pi"),
        ({"damage": "3d burn", "kind": "beam", "load": "sabot"}, "3d burn"),
    ],
)
def test_a_load_changes_the_damage_of_a_weapon_that_it_fits(fields, damage):
    assert str(wield(Weapon(**fields), 10).damage) == damage


def test_a_sabot_flies_half_as_far_again():
    assert wield(Weapon(damage="5d pi", range="100/1000", load="sabot"), 10).range[:2] == (150, 1500)


def test_the_load_shows_in_the_odds_and_the_log():
    tokens = [shooter(load="hollow_point"), figure()]
    note = "Hollow-point: 2d+2(0.5) pi+."
    assert note in map(render, planned(tokens).notes)
    assert note in log_of(played(tokens=tokens, steps=[shot()])[0])
    assert injuries(fight(tokens, shot({"damage": 9}))[0], "B") == [12]


def weapon_after(tokens, *steps):
    return sheet_of(scene_after(tokens, *steps).named("A")).weapons[0]


def test_changing_loads_takes_a_whole_reload_and_counts_each_load_apart():
    tokens, begun = [shooter(loaded=20, spares=SPARES)], step("ready", load="hollow_point")
    assert weapon_after(tokens, begun, step("ready")).load == "standard"
    gun = weapon_after(tokens, begun, step("ready"), step("ready"))
    assert (gun.load, gun.loaded, gun.spares) == ("hollow_point", 12, (Spare("standard", 25), Spare("hollow_point", 0)))


def test_an_empty_gun_goes_on_to_the_next_load_and_then_has_none():
    spares = [{"load": "standard", "rounds": 0}, {"load": "armour_piercing", "rounds": 1}]
    tokens, reload = [shooter(loaded=0, spares=spares), figure()], [step("ready")] * 3
    assert weapon_after(tokens, *reload).load == "armour_piercing"
    assert "no spare rounds" in fight(tokens, *reload, shot(), step("ready"))[0]["refused"]


def test_only_loads_that_fit_and_are_carried_are_offered():
    def offered(**weapon):
        token = scene_after([shooter(**weapon)]).named("A")
        return [load for load, _ in other_loads(token, in_hand(token))]

    assert (offered(tl=5), offered(tl=9)) == ([], ["hollow_point", "armour_piercing", "sabot"])
    assert offered(spares=SPARES) == ["hollow_point"]
    assert "not made for" in fight([shooter()], step("ready", load="bodkin"))[0]["refused"]


def test_spare_rounds_are_typed_in_words():
    spares = with_value(Weapon(), "spares", "30, 15 hollow points; APDS 3").spares
    assert spares == (Spare("standard", 30), Spare("hollow_point", 15), Spare("sabot", 3))
    with pytest.raises(InputError, match="silver"):
        with_value(Weapon(), "spares", "6 silver")


def test_a_fireball_can_be_blocked_and_does_not_pass_through():
    tokens = [shooter(**FIREBALL), figure(hp=5, shield=2, block=9), figure("C", (0, -11))]
    assert needs(fight(tokens, shot({"defense": "block", "block": 8}))[0], "block") == [11]
    assert injuries(fight(tokens, shot({"damage": 18}, points=3))[0], "C") == []


@pytest.mark.parametrize(("weapon", "options", "fp"), [({}, {}, 3), ({"cost_reduction": 1}, {}, 2), ({}, {"fp": 0}, 0)])
def test_a_missile_spell_costs_its_energy_unless_the_gm_says_otherwise(weapon, options, fp):
    tokens = [shooter(**FIREBALL, **weapon), figure()]
    assert sheet_of(scene_after(tokens, shot(points=3, **options)).named("A")).fatigue == fp
    assert {each.key: each.value for each in planned(tokens, options={"points": 3, **options}).controls}["fp"] == fp


def test_a_flask_breaks_on_impact_whatever_its_fuse():
    flask = shooter(**BOMB | {"damage": "1d cor", "flask": True, "fuse": 4, "armed": False})
    assert injuries(fight([flask, figure(), figure("C", (1, -10))], shot({"damage": 4}))[0], "B") == [4]


def test_a_timed_grenade_without_ex_explodes():
    tokens = [shooter(**BOMB | {"damage": "5d cr", "fuse": 2}), figure(), figure("C", (1, -10))]
    last, _ = fight(tokens, shot(), step("pass", answers={"damage": 18}))
    assert (injuries(last, "B"), injuries(last, "C")) == ([18], [6])


def test_a_timed_grenade_with_unreadable_damage_asks_for_it():
    tokens = [shooter(**BOMB | {"damage": "see p. 9", "ask_damage": True, "fuse": 2}), figure()]
    assert injuries(fight(tokens, shot(), step("pass", answers={"damage": 7}))[0], "B") == [7]


def test_a_linked_affliction_comes_with_an_area_and_with_a_blast():
    for damage in ("1d burn (3 yd)", "2d cr ex"):
        tokens = [shooter(**BOMB | {"damage": damage, "linked": "HT-2 aff"}), figure(), figure("C", (1, -10))]
        assert needs(fight(tokens, shot())[0], "resist:C") == [8]


def test_a_bullets_linked_cloud_is_resisted_once_by_each():
    last, _ = fight([shooter(linked="HT-2 aff (3 yd)"), figure(), figure("C", (1, -10))], shot())
    assert [roll["on"] for roll in rolls(last, "resist")] == ["B", "C"]


def test_a_minimum_range_refuses_a_nearer_target():
    assert "least range is 60" in fight([shooter(min_range=60), figure()], shot())[0]["refused"]
