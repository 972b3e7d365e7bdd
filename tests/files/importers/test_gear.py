import json

import pytest

from tacmap.files.format.decode import read_token
from tacmap.files.format.encode import imported_json
from tacmap.rules.api.registry import system_named
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.weapons import unnumbered
from tacmap.scene import Scene
from tests.files.importers.samples import GCA, bonus, gcs, gear, imported, mode, said, sheet

BASH = {"id": "w1", "block": "0", "calc": {"block": "9"}}
LASER = gear("Laser Sight", notes="+1 to skill")


@pytest.mark.parametrize(
    ("fields", "listed", "played"),
    [
        ({"equipment": [gear("Shield", BASH, features=[bonus("dodge", 3)], weight="50 lb")]}, [12, 11, 10, 9, 8], 7),
        ({"hp_now": 2, "equipment": [gear("Pack", weight="50 lb")]}, [5, 4, 3, 2, 1], 7),
    ],
)
def test_import_prints_the_files_dodge_and_reading_it_back_counts_nothing_twice(fields, listed, played):
    result = imported(gcs(calc={"basic_lift": "24 lb", "dodge": listed, "move": [6, 4, 3, 2, 1]}, **fields))
    (token,) = json.loads(json.dumps(imported_json(result)))["tokens"]
    assert (token["sheet"]["dodge"], result.tokens[0].sheets["gurps"].dodge) == (listed[2], played)
    assert read_token(token, "gurps").sheets == result.tokens[0].sheets


def test_a_shield_whose_bonus_is_only_a_reminder_has_its_db():
    reminder = {"type": "conditional_modifier", "situation": "to Dodge, Parry & Block from the front", "amount": 2}
    got = sheet(gcs(equipment=[gear("Shield", BASH, features=[reminder])]))
    assert (got.shield, got.dodge, got.block) == (2, 9, 9)


@pytest.mark.parametrize(
    ("fields", "wanted"),
    [
        ({"children": [LASER]}, {"laser": "visible"}),
        ({"children": [LASER | {"equipped": False}]}, {"laser": None}),
        ({"children": [LASER | {"features": [{"type": "skill_bonus", "amount": 1}]}]}, {"laser": None}),
        ({"modifiers": [{"name": "IR Targeting Laser"}]}, {"laser": "infrared"}),
        ({"notes": "Integral laser sight."}, {"laser": "visible"}),
        ({"children": [gear("Scope, 8x")]}, {"scope": 3, "fixed_scope": False}),
        ({"children": [gear("Fixed-Power Scope", notes="+2 Acc")]}, {"scope": 2, "fixed_scope": True}),
        ({"children": [gear("Scope, 4x")], "weapons": [mode(accuracy="5+2")]}, {"scope": 0}),
        ({"children": [gear("Night Sight", notes="Night Vision 4. +2 Acc.")]}, {"scope": 2, "night_scope": 4}),
        ({"children": [gear("Suppressor", notes="-2 Hearing")]}, {"silencer": -2}),
    ],
)
def test_what_is_on_a_gun_is_fitted_to_it_alone(fields, wanted):
    rifle, pistol = sheet(gcs(equipment=[gear("Rifle", mode(), **fields), gear("Pistol", mode())])).weapons
    assert {key: getattr(rifle, key) for key in wanted} == wanted
    assert [unnumbered(pistol)] == list(map(unnumbered, sheet(gcs()).weapons))


def test_a_loose_sight_goes_on_the_only_gun_or_is_reported():
    knife = gear("Knife", mode(skill="Thrown Weapon"))
    assert [each.laser for each in sheet(gcs(equipment=[gear("Pistol", mode()), knife, LASER])).weapons] == [
        "visible",
        None,
    ]
    two = imported(gcs(equipment=[gear("Pistol", mode()), gear("Rifle", mode()), LASER]))
    assert "Laser Sight is on no weapon" in said(two.skipped)
    assert sheet(GCA.replace("</equipment>", "<trait><name>Silencer</name></trait></equipment>")).weapons[1].silencer


@pytest.mark.parametrize(("name", "notes"), [("Helmet", "Gives Night Vision 7."), ("Goggles", "Night Vision 7-9.")])
def test_gear_that_is_worn_gives_its_sense(name, notes):
    goggles = gear(name, notes=notes)
    (worn,), (packed,) = (imported(gcs(**{key: [goggles]})).tokens for key in ("equipment", "other_equipment"))
    assert (worn.goggles, worn.goggles_on, worn.sheets["gurps"].night_vision, packed.goggles) == (7, True, 0, 0)


def test_thermal_goggles_come_off():
    (token,) = imported(gcs(equipment=[gear("Thermal Goggles", notes="Infravision.")])).tokens
    assert token.thermal and "infravision" not in token.sheets["gurps"].traits


@pytest.mark.parametrize(("own", "best"), [((2,), 5), ((7,), 7), ((3, 3), 6)])
def test_goggles_do_not_add_to_night_vision(own, best):
    traits = [{"name": "Night Vision", "levels": levels} for levels in own]
    goggles = [gear("Goggles", notes="Night Vision 5."), gear("Visor", notes="Night Vision 3.")]
    (token,) = imported(gcs(traits=traits, equipment=goggles)).tokens
    assert system_named("gurps").senses(token).night_vision == sum(own)
    assert Perception(Scene(tokens=(token,))).senses(token).night_vision == best


def test_what_play_does_not_apply_is_named():
    limits = [
        {"name": "Resistible", "notes": "HT-2"},
        {"name": "Cyclic"},
        {"name": "Magical"},
        {"id": "M1", "name": "X"},
    ]
    traits = [
        {"name": "Venom", "modifiers": [{"disabled": True, "children": limits}], "weapons": [mode("1d tox")]},
        {"name": "Injury Tolerance (Damage Reduction)", "levels": 2},
        {"name": "Damage Resistance", "modifiers": [{"name": "Limited", "notes": "Acid"}]},
        {"name": "Chameleon", "levels": 3},
        {"name": "Vulnerability", "disabled": True},
    ]
    pistol = gear("Pistol", mode(), modifiers=[{"name": "Hollow-Point"}, {"name": "Styling"}, {"name": "Tracer"}])
    assert said(imported(gcs(traits=traits, equipment=[pistol])).skipped).splitlines() == [
        "Cyclic on Venom must be applied by hand.",
        "Tracer on Pistol must be applied by hand.",
        "Chameleon 3 must be applied by hand.",
    ]


def test_odd_spaces_and_control_characters_do_no_harm():
    assert sheet(GCA.replace("Hit Points", "Hit\N{NO-BREAK SPACE}Points")).hp == 13
    assert "no Hit Points" in said(imported(GCA.replace("Hit Points", "Other")).guessed)
    assert imported(gcs(profile={"name": "Scout\0"})).tokens[0].name == "Scout"
    assert imported("\x1b[32mRifle: 7d pi, Acc 5, Rcl 3\x1b[0m") == imported("Rifle: 7d pi, Acc 5, Rcl 3")


def test_a_library_may_hold_no_ranged_weapon_or_only_spells():
    assert imported_json(imported({"rows": [gear("Rope")]}))["weapons"] == []
    assert imported({"rows": [{"name": "Spark", "weapons": [mode(skill="")]}]}).weapons[0].kind == "innate"
