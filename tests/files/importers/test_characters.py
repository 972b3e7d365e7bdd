import base64
import json

import pytest

from tacmap.files.importers.rating import rated_for
from tacmap.files.importers.reimport import updated
from tacmap.rules.common.weapons import unnumbered
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.schema import InputError, replace
from tests.files.importers.samples import (
    GCA,
    bonus,
    first_version,
    gcs,
    gear,
    humanoid,
    imported,
    mode,
    place,
    png,
    said,
    sheet,
)


def weapon(*modes, name="Thing", **fields):
    return sheet(gcs(equipment=[gear(name, *modes, **fields)])).weapons[0]


def test_a_character_brings_its_numbers_portrait_and_source():
    pictures, profile = {}, {"name": "Scout", "portrait": base64.b64encode(png(4, 4)).decode()}
    (token,) = imported(gcs(hp_now=9, profile=profile), pictures=pictures).tokens
    got = token.sheets["gurps"]
    assert (token.name, token.source, token.side, pictures[token.portrait]) == ("Scout", "A1", "foes", png(4, 4))
    assert (got.st, got.dx, got.hp, got.injury, got.speed, got.dodge, got.move) == (11, 12, 12, 3, 6, 9, 6)
    (gun,) = got.weapons
    assert (gun.skill, gun.st_in_skill, gun.damage, gun.range, gun.rof) == (13, True, "2d+2 pi", "150/1,850", "3")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_the_encoding_makes_no_difference(encoding):
    assert imported(json.dumps(gcs(), indent=1).replace("\n", "\r\n").encode(encoding)) == imported(gcs())


@pytest.mark.parametrize(("weight", "dodge", "move"), [("24 lb", 9, 6), ("12.5 kg", 8, 4), ("1,000 lb", 5, 1)])
def test_dodge_and_move_are_those_under_the_carried_load(weight, dodge, move):
    pack = [gear("Pack", calc={"extended_weight": weight})]
    got = sheet(gcs(equipment=pack, other_equipment=[gear("Anvil", weight="300 lb")]))
    assert (got.dodge, got.move) == (dodge, move)


def test_the_halving_for_low_hp_is_left_to_play():
    got = sheet(gcs(hp_now=2, calc={"basic_lift": "24 lb", "dodge": [5, 4, 3, 2, 1], "move": [3, 2, 1, 1, 1]}))
    assert (got.injury, got.dodge, got.move) == (10, 9, 6)


def test_a_shield_is_not_counted_twice():
    bash = {"id": "w1", "block": "0", "calc": {"block": "11"}}
    shield = gear(
        "Shield", bash, features=[bonus(name, 2) for name in ("dodge", "parry", "block")], notes="DR 7, HP 40"
    )
    sword = gear("Sword", {"id": "w2", "parry": "0", "damage": {"type": "cut"}, "calc": {"parry": "12U"}})
    got = sheet(gcs(equipment=[shield, sword], calc={"dodge": [11, 10, 9, 8, 7], "move": [6, 4, 3, 2, 1]}))
    assert (got.shield, got.dodge, got.block, got.parry) == (2, 9, 9, 10)
    assert (got.shield_dr, got.shield_hp, got.blade) == (7, 40, True)


def test_traits_count_unless_they_or_their_container_are_off():
    traits = [
        {"name": "Large", "levels": 2, "features": [bonus("sm", per_level=True)]},
        {"name": "Night Vision", "levels": 5},
        {"name": "Telescopic Vision 2"},
        {"name": "Injury Tolerance", "modifiers": [{"name": "No Brain"}, {"name": "Diffuse", "disabled": True}]},
        {"name": "Injury Tolerance (Homogenous)"},
        {"name": "Other form", "disabled": True, "children": [{"name": "Combat Reflexes", "features": [bonus("sm")]}]},
    ]
    got = sheet(gcs(traits=traits, profile={"SM": 1}))
    assert (got.sm, got.night_vision, got.body, got.traits) == (3, 5, "homogenous", ("no_brain",))
    assert got.telescopic == 2


def test_dr_is_by_location_and_damage_type_without_the_skulls_own():
    body = humanoid(skull={"all": 6}, hand={"all": 1}, torso={"all": 4, "crushing": -2, "cold": 5, "ghosts": 1})
    mail = gear("Mail", local_notes="Flexible", features=[{"type": "dr_bonus", "locations": ["torso"], "amount": 4}])
    result = imported(gcs(locations=body, equipment=[mail]))
    got = result.tokens[0].sheets["gurps"]
    assert {key: dr for key, dr in got.dr.items() if dr} == {"skull": 4, "torso": 4, "right_hand": 1, "left_hand": 1}
    assert (got.dr_against, got.flexible, got.locations) == (
        {"cr": {"torso": -2, "vitals": 0}, "cold": {"torso": 5, "vitals": 0}},
        ("torso", "vitals"),
        (),
    )
    assert "ghosts" in said(result.skipped)


def test_another_body_plan_always_has_a_torso_and_a_part_for_every_roll():
    body = [place("wing", "Wing", "3-6", -2, all=1), place("body", "Body", "7-14", all=3), place("wing", "Wing", "15")]
    got = sheet(gcs(locations=body))
    assert got.dr == {"wing": 1, "torso": 3, "wing_2": 0}
    assert [(part.label, part.like) for part in got.locations[:2]] == [("Wing", "right_arm"), ("Body", "torso")]
    assert sorted(total for part in got.locations for total in part.rolls) == list(range(3, 19))


def test_a_file_that_works_nothing_out_is_worked_out():
    (token,) = imported(first_version(), "Archer.gcs").tokens
    got = token.sheets["gurps"]
    assert (token.name, token.source, got.hp, got.per, got.speed) == ("Archer", "Archer", 12, 10, 6)
    assert (got.dodge, got.move) == (9, 4)
    assert (got.dr["vitals"], got.dr["left_arm"], got.dr["skull"], got.dr_against["cut"]["torso"]) == (2, 2, 0, 3)
    bolt, bow = got.weapons
    assert (bow.skill, bow.st_in_skill, bow.damage, bow.kind) == (17, False, "thr+1 imp", "bow")
    assert (bolt.skill, bolt.damage, bolt.kind) == (9, "3d(2) burn", "innate")


def test_every_mode_that_is_left_out_or_merged_has_a_sentence():
    rocket = gear("Rocket", mode(), mode("2d cr ex", usage="Linked", range=""), mode("1d burn", usage="Backblast"))
    bag = gear("Bag", equipped=False, children=[gear("Derringer", mode())])
    items = [rocket, bag, gear("Dart", mode(), mode("1d tox", usage="Follow up"), mode(hide=True)), rocket]
    result = imported(gcs(equipment=items, other_equipment=[gear("Spare", mode())]))
    rocket, dart, *extras = result.tokens[0].sheets["gurps"].weapons
    assert [each.name for each in extras] == ["Rocket (Linked)", "Rocket (Backblast)", "Dart (Follow up)"]
    assert extras[0].range == rocket.range
    assert (rocket.linked, dart.follow_up, len(result.skipped)) == ("2d cr ex", "1d tox", 9)
    assert "Derringer was left out: it is not equipped" in said(result.skipped)


def test_a_mode_with_no_usable_level_falls_back_on_its_defaults():
    assert weapon(mode(level=-(2**31))).skill == weapon(mode(level=None)).skill == 8


def test_weapon_names_are_filled_in_and_unique():
    items = [gear("@Make@ gun", mode(level=n, usage="Slug"), replacements={"Make": "Old"}) for n in (11, 12)]
    assert [each.name for each in sheet(gcs(equipment=items)).weapons] == ["Old gun (Slug)", "Old gun (Slug) (2)"]


def test_what_cannot_be_read_is_said_and_the_weapon_still_fires():
    result = imported(gcs(equipment=[gear("Odd", mode("per weapon", range="PBAoE 2", shots="2/day"))]))
    (odd,) = result.tokens[0].sheets["gurps"].weapons
    assert (odd.damage, odd.ask_damage, odd.range, odd.shots) == ("per weapon", True, "100", "")
    assert all(word in said(result.guessed) for word in ("per weapon", "PBAoE 2", "2/day"))


@pytest.mark.parametrize(
    ("name", "fields", "wanted"),
    [
        ("Snub Revolver", {}, {"kind": "revolver", "tl": 7}),
        ("Stunner", {"skill": "Beam Weapons"}, {"kind": "beam"}),
        ("Flamethrower", {"skill": "Liquid Projector (Flamethrower)"}, {"kind": "firearm"}),
        ("Grenade Launcher", {"damage": "4d cr ex"}, {"kind": "firearm", "fuse": None}),
        ("Pistol Crossbow (ST 9)", {"skill": "Crossbow"}, {"kind": "crossbow", "rated_st": 9}),
        ("Frag", {"skill": "Throwing", "usage_notes": "Fuse 3-5", "shots": "1"}, {"kind": "grenade", "fuse": 3}),
        ("Molotov Cocktail", {"skill": "Throwing"}, {"kind": "molotov", "quantity": 1}),
        ("Rope", {"skill": "Lasso"}, {"kind": "lariat"}),
        ("Cheap LMG", {"strength": "13B†"}, {"mount": "bipod", "quality": "cheap"}),
        ("HMG", {"strength": "20M", "usage_notes": "Malf. 16"}, {"mount": "tripod", "malf": 16}),
        ("Missile", {"usage_notes": "Homing (Radar)"}, {"guidance": "homing", "seeker": "radar"}),
        ("Screamer", {"usage": "Cone, 5 yards"}, {"cone": 5}),
        ("Gas shell", {"damage": "spec. (3 yd)"}, {"area": 3}),
    ],
)
def test_special_rules_are_recognised(name, fields, wanted):
    got = weapon(mode(**fields), name=name)
    assert {key: getattr(got, key) for key in wanted} == wanted


def test_a_library_offers_nested_and_hidden_modes():
    plain = {
        "id": "W1",
        "damage": {"type": "cr ex", "base": "6dx2", "fragmentation": "2d"},
        "range": "500",
        "hide": True,
    }
    (shell,) = imported({"version": 5, "rows": [{"description": "Box", "children": [gear("Shell", plain)]}]}).weapons
    assert (shell.name, shell.damage, shell.quantity) == ("Shell", "6dx2 cr ex [2d]", None)


def test_a_gca_character_wears_its_current_loadout():
    got = sheet(GCA.encode("utf-8-sig"))
    assert (got.hp, got.speed, got.dodge, got.move, got.night_vision) == (13, 5.75, 8, 4, 4)
    assert (got.dr["skull"], got.dr["torso"], got.dr_against, got.flexible) == (
        4,
        4,
        {"cr": {"torso": -2, "vitals": 0}},
        ("torso",),
    )
    spark, rifle = got.weapons
    assert (spark.damage, spark.kind) == ("1d burn/point", "innate")
    assert (rifle.skill, rifle.damage, rifle.range, rifle.malf) == (14, "5d(2) pi", "500/3000", 16)


def test_xml_with_entities_is_refused():
    with pytest.raises(InputError, match="not XML that can be read"):
        imported('<!DOCTYPE gca5 [<!ENTITY a "aaaa">]><gca5><character><name>&a;</name></character></gca5>')


def test_importing_again_keeps_place_wounds_and_ammunition():
    (old,) = imported(gcs(equipment=[gear("Sold", mode()), gear("Pistol", mode())])).tokens
    sold, pistol = old.sheets["gurps"].weapons
    arms = (sold, replace(pistol, loaded=12, fault="stoppage", scope=2), Weapon("Looted"))
    old = replace(old, name="Scout 2", hex=(3, 4), side="players", conditions=("stunned",))
    old = old.with_sheet("gurps", replace(old.sheets["gurps"], injury=5, weapons=arms))
    items = [gear("New", mode()), gear("Pistol", mode(level=15, shots="8(3)"))]
    token = updated(old, imported(gcs(equipment=items, profile={"SM": 1})).tokens[0])
    got = token.sheets["gurps"]
    assert replace(token, sheets={}) == replace(old, sheets={})
    assert (got.injury, got.sm, [each.name for each in got.weapons]) == (5, 1, ["Pistol", "Looted", "New"])
    assert (got.weapons[0].skill, got.weapons[0].loaded, got.weapons[0].fault, got.weapons[0].scope) == (
        15,
        8,
        "stoppage",
        2,
    )


@pytest.mark.parametrize(("fields", "skill"), [({"kind": "revolver"}, 14), ({"st": "9†"}, 12), ({"kind": "bow"}, 7)])
def test_a_library_weapon_takes_the_skill_of_a_like_one_or_the_default(fields, skill):
    (token,) = imported(gcs(equipment=[gear("Heavy pistol", mode(level=13, strength="12"))])).tokens
    assert rated_for(Weapon(**fields), token).skill == skill


def breath(*modifiers, name="Breath", damage="3d burn", **statistics):
    stock = {"accuracy": "3", "range": "10/100", "rate_of_fire": "1", "shots": "", "strength": ""}
    trait = {"name": name, "levels": 3, "modifiers": list(modifiers), "weapons": [mode(damage, **stock | statistics)]}
    return gcs(traits=[trait], equipment=[])


@pytest.mark.parametrize(
    ("modifier", "field", "value"),
    [
        ({"name": "Rapid Fire 15"}, "rof", "15"),
        ({"name": "Rapid Fire", "notes": "RoF 3"}, "rof", "3"),
        ({"name": "Extra Recoil", "local_notes": "Rcl 2"}, "rcl", "2"),
        ({"name": "Accurate", "levels": 4, "notes": "+1/level to Accuracy"}, "acc", "7"),
        ({"name": "Inaccurate 2"}, "acc", "1"),
        ({"name": "5x Increased Range"}, "range", "50/500"),
        ({"name": "Increased Range", "levels": 3}, "range", "100/1000"),
        ({"name": "10x Increased 1/2 D Range"}, "range", "100/100"),
        ({"name": "Reduced Range", "notes": "5 Range Divisor"}, "range", "2/20"),
        ({"name": "Armor Divisor (2)"}, "damage", "3d(2) burn"),
        ({"name": "Explosion (exp)", "levels": 1}, "damage", "3d burn ex"),
    ],
)
def test_an_innate_attack_is_offered_with_its_modifiers_and_as_the_file_has_it(modifier, field, value):
    enhanced, listed = sheet(breath(modifier)).weapons
    assert (enhanced.name, getattr(enhanced, field)) == ("Breath (+)", value)
    assert [unnumbered(listed)] == list(map(unnumbered, sheet(breath()).weapons))


def test_a_modifier_is_not_counted_twice_or_guessed_at():
    assert [each.acc for each in sheet(breath({"name": "Accurate 2"}, accuracy="5")).weapons] == ["5"]
    blank = breath({"name": "Rapid Fire", "notes": "RoF @4-7@"})
    assert [each.rof for each in sheet(blank).weapons] == ["1"]
    assert "may not count Rapid Fire" in said(imported(blank).guessed)


def test_an_affliction_with_no_damage_text_is_resisted_by_its_level():
    assert sheet(breath(name="Affliction", damage="")).weapons[0].resist == -2


def test_of_two_torsos_the_first_is_the_torso():
    centaur = sheet(gcs(locations=[*humanoid(torso={"all": 3}), place("torso", "Barrel", all=9)]))
    assert centaur.dr["torso"] == 3
    assert 9 in centaur.dr.values()


def test_a_figure_out_of_bounds_becomes_the_nearest_that_fits():
    mite = imported(gcs(profile={"name": "Mite", "SM": -25}))
    assert mite.tokens[0].sheets["gurps"].sm == -20
    assert "taken as -20" in said(mite.guessed)


def test_a_follow_up_with_no_carrier_can_still_be_rolled():
    venom = {"name": "Venom", "weapons": [mode("1d tox", usage="Follow-Up", range="")]}
    weapons = sheet(gcs(traits=[venom])).weapons
    assert [(each.name, each.damage) for each in weapons] == [("Pistol", "2d+2 pi"), ("Venom (Follow-Up)", "1d tox")]


def test_a_file_that_was_cut_short_is_called_so():
    with pytest.raises(InputError, match="ends too soon"):
        imported('{"version": 5, "profile": {"name": "Sco')


def test_a_body_with_no_torso_gets_the_dr_of_its_traits():
    hide = {"type": "dr_bonus", "locations": ["torso"], "amount": 1, "per_level": True}
    traits = [{"name": "Damage Resistance", "levels": 2, "features": [hide]}, {"name": "Hyperspectral Vision"}]
    ooze = sheet(gcs(locations=[place("body", "Body", all=0)], traits=traits))
    assert (ooze.dr, ooze.traits) == ({"torso": 2}, ("infravision", "ultravision"))
