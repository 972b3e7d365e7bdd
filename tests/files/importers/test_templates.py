import pytest

from tacmap.files.importers.text.templates import read_template, template_line
from tacmap.rules.api.registry import SYSTEMS, system_named
from tacmap.rules.common.weapon_lists import generic_melee_weapons, generic_weapons
from tacmap.rules.common.weapons import numbered
from tacmap.rules.gurps.model.body import armour, locations_of
from tacmap.scene import Token
from tacmap.schema import InputError, replace
from tests.files.importers.samples import gcs, gear, humanoid, imported, mode, place


def worn(sheet):
    return {each.key: armour(sheet, each, "pi") for each in locations_of(sheet)}


def test_a_guard_in_one_line():
    token = read_template("Guard: ST 11, HP 12, DR 2, Dodge 9, Pistol 12, Grenade 11", "gurps")
    sheet = token.sheets["gurps"]
    assert (token.name, sheet.st, sheet.hp, sheet.dr, sheet.dodge) == ("Guard", 11, 12, 2, 9)
    assert [(each.kind, each.skill) for each in sheet.weapons] == [("firearm", 12), ("grenade", 11)]


def test_spelling_and_punctuation_are_forgiven():
    assert read_template("Guard：st１１；hp=12，pistol-12", "gurps") == read_template(
        "Guard: ST 11, HP 12, Pistol 12", "gurps"
    )


def test_a_weapon_takes_changes_in_brackets_and_a_flyer_its_altitude():
    token = read_template("Drone: Altitude 5, Minor foe, Pistol 12 (Damage 3d pi+, Range 200/1,900)", "gurps")
    (gun,) = token.sheets["gurps"].weapons
    assert (token.altitude, token.minor, gun.skill, gun.damage, gun.range) == (5, True, 12, "3d pi+", "200/1,900")


def test_fudge_uses_its_own_words():
    sheet = read_template("Thug: Dodge good, Defensive factor 1, Shotgun Great", "fudge").sheets["fudge"]
    assert (sheet.dodge, sheet.ddf, sheet.weapons[0].name, sheet.weapons[0].skill) == ("Good", "1", "Shotgun", "Great")


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_bare_name_carries_the_first_weapon_unless_unarmed(system):
    assert read_template("Guard", system).sheets[system].weapons == numbered(generic_weapons(system)[:1])
    assert read_template("Guard: unarmed", system).sheets[system].weapons == ()


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_line_reads_back_with_every_generic_weapon(system):
    token = Token("Guard: east", sheets={system: system_named(system).sheet_type(weapons=generic_weapons(system))})
    assert read_template(template_line(token, system), system) == token


def test_an_imported_character_reads_back_without_its_wounds():
    items = [gear("Pistol, 9mm", mode("spec.", usage="Dart"))]
    (token,) = imported(gcs(hp_now=5, equipment=items, locations=humanoid(torso={"all": 4}, arm={"all": 1}))).tokens
    before, after = token.sheets["gurps"], read_template(template_line(token, "gurps"), "gurps").sheets["gurps"]
    assert worn(after) == worn(before)
    assert (worn(after)["torso"], worn(after)["left_arm"]) == (4, 1)
    assert after == replace(before, injury=0, dr=after.dr)


def test_another_body_plan_reads_back_as_a_humanoid_in_the_same_armour():
    (token,) = imported(
        gcs(locations=[place("leg", "Foreleg", "3-8", -2, all=2), place("torso", "Torso", all=5)])
    ).tokens
    dr = worn(read_template(template_line(token, "gurps"), "gurps").sheets["gurps"])
    assert (dr["left_leg"], dr["torso"], dr["neck"]) == (2, 5, 5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Guard: Dogde 9", "did you mean “Dodge”"),
        ("Guard: Pistle 12", "did you mean “Pistol”"),
        ("Guard: HP lots", "HP lots: “lots” is not a number"),
        ("Guard: HP", "needs a value"),
        ("ST 11, HP 12", "start with a name"),
        (": ST 11", "needs a name"),
    ],
)
def test_a_slip_is_named(line, cause):
    with pytest.raises(InputError, match=cause):
        read_template(line, "gurps")


def test_a_posture_a_body_or_a_trait_needs_no_label():
    token = read_template("Golem: kneeling, Unliving, Combat Reflexes, no eyes, Bow 12", "gurps")
    sheet = token.sheets["gurps"]
    assert (token.posture, sheet.body, sheet.traits) == ("kneeling", "unliving", ("combat_reflexes", "no_eyes"))


def test_figures_with_no_colon_are_not_taken_for_a_name():
    with pytest.raises(InputError, match="a name and a colon"):
        read_template("Thug ST 12 HP 14", "gurps")
    assert read_template("Squad 2 leader", "gurps").name == "Squad 2 leader"


def test_a_thug_has_a_knife_and_his_fists():
    sheet = read_template("Thug: Knife 12, Brawling 13, Guns (Rifle)-11, Shield 12, Skill Cooking 9", "gurps").sheets[
        "gurps"
    ]
    assert {(each.name.partition(" (")[0], each.skill) for each in sheet.melee} == {("Knife", 12)}
    assert (sheet.weapons, sheet.skills) == ((), {"Brawling": 13, "Guns (Rifle)": 11, "Shield": 12, "Cooking": 9})
    assert read_template("Drunk: Brawling 12", "gurps").sheets["gurps"].weapons == ()


def test_melee_weapons_and_skills_in_the_other_systems():
    fudge = read_template("Thug: Knife Great, Stealth Superb +1", "fudge").sheets["fudge"]
    assert ([(each.name, each.skill) for each in fudge.melee], fudge.skills) == (
        [("Knife", "Great")],
        {"Stealth": "Superb +1"},
    )
    cultist = read_template("Cultist: Chainsword 65, Stealth 40", "inquisitor").sheets["inquisitor"]
    assert ([each.name for each in cultist.melee], cultist.ws, cultist.skills) == (["Chain sword"], 65, {"Stealth": 40})


@pytest.mark.parametrize("system", ["gurps", "inquisitor"])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Flamer", "Flamethrower"), ("Frag grenade", "Fragmentation grenade"), ("Throwing knife", "Throwing knife")],
)
def test_weapons_go_by_what_gms_call_them(system, typed, meant):
    assert [each.name for each in read_template(f"Trooper: {typed}", system).sheets[system].weapons] == [meant]


def test_a_weapon_of_ones_own_with_a_reach_is_for_melee():
    (claw,) = read_template('Beast: "Claw" 14 (Damage 1d+1 cut, Reach C)', "gurps").sheets["gurps"].melee
    assert (claw.name, claw.skill, claw.reach) == ("Claw", 14, "C")


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_line_reads_back_with_every_melee_weapon_and_any_skill(system):
    level = "Good" if system == "fudge" else 12
    skills = dict.fromkeys(("Stealth", "Knife", "Shield", "Guns (Pistol)", "Area Knowledge (Bay 9)"), level)
    sheet = system_named(system).sheet_type(melee=generic_melee_weapons(system), skills=skills)
    token = Token("Guard", sheets={system: sheet})
    assert read_template(template_line(token, system), system) == token


@pytest.mark.parametrize("knife", ['"Large Knife"', "Large Knife", '"Rusty old knife"', 'Melee "Large Knife"'])
def test_a_name_that_is_not_listed_is_the_nearest_generic_weapon(knife):
    sheet = read_template(f'Bob: "Pistol, 9mm" 14, {knife} 14', "gurps").sheets["gurps"]
    assert [each.name for each in sheet.weapons] == ["Pistol, 9mm"]
    assert [(each.name, each.skill) for each in sheet.melee] == [("Knife (Swung)", 14), ("Knife (Thrust)", 14)]


@pytest.mark.parametrize("system", ["gurps", "fudge", "inquisitor"])
def test_a_weapon_like_no_other_needs_its_statistics(system):
    with pytest.raises(InputError, match="no weapon like"):
        read_template('Bob: "Zorblat"', system)


@pytest.mark.parametrize("line", ["ST 12 DX 13, Speed 5.5, Pistol 14", "ST 12 DX 13 Speed 5.5 Pistol 14"])
def test_statistics_need_no_commas_between_them(line):
    with_commas = read_template("Sarge: ST 12, DX 13, Speed 5.5, Pistol 14", "gurps")
    assert read_template(f"Sarge: {line}", "gurps") == with_commas


def test_a_slip_among_statistics_without_commas_is_named():
    with pytest.raises(InputError, match="Pistl"):
        read_template("Sarge: ST 12 Pistl 14", "gurps")
