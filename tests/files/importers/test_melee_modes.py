import pytest

from tacmap.files.importers.arrivals import armed_with
from tacmap.files.importers.gurps.attacks.melee import parry_score
from tacmap.files.importers.reimport import updated
from tacmap.files.importers.text.statlines import read_weapons
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon
from tacmap.schema import replace
from tests.files.importers.samples import GCA, bonus, gcs, gear, imported, mode, said, sheet


def blow(usage, dice, level=13, parry="9", **fields):
    calc = {"level": level, "damage": dice, "parry": parry}
    return {"id": "w1", "usage": usage, "reach": "1", "parry": "0", "calc": calc, **fields}


FISTS = {"name": "Natural Attacks", "weapons": [blow("Punch", "1d-2 cr", 12, reach="C")]}
AXE = gear(
    "Axe",
    blow("Swung", "2d cut", parry="10U", damage={"st": "sw"}) | {"parry": "0U"},
    mode("2d cut", skill="Thrown Weapon", usage="Thrown", shots="T"),
    base_weight="4 lb",
)
SKILLS = [{"name": "Guns", "specialization": "Pistol", "calc": {"level": 14}}, {"name": "Knife", "calc": {"level": 15}}]


def test_an_item_has_both_kinds_of_mode_and_comes_before_fists():
    got = sheet(gcs(traits=[FISTS], equipment=[AXE], skills=SKILLS))
    axe, punch = got.melee
    assert (axe.name, axe.skill, axe.damage, axe.motion, axe.weight) == ("Axe (Swung)", 13, "2d cut", "swing", 4)
    assert (axe.parry, parry_score(axe), punch.name, punch.unarmed) == ("0U", 10, "Punch", "hand")
    assert [each.name for each in got.weapons] == ["Axe (Thrown)"]
    assert got.skills == {"Guns (Pistol)": 14, "Knife": 15}


def test_a_parry_leaves_out_what_play_adds():
    shield = gear(
        "Shield", blow("Bash", "1d cr", parry="No", block="0") | {"parry": "No"}, features=[bonus("parry", 2)]
    )
    sword = gear("Sword", blow("Swung", "2d cut", parry="12"))
    got = sheet(gcs(traits=[{"name": "Combat Reflexes"}], equipment=[shield, sword]))
    assert [(each.name, parry_score(each)) for each in got.melee] == [("Sword (Swung)", 9), ("Shield (Bash)", None)]


def test_a_follow_up_joins_its_blow_and_stowed_gear_is_reported():
    fangs = {"name": "Fangs", "weapons": [blow("Bite", "1d imp"), blow("Follow-Up", "2d tox")]}
    result = imported(gcs(traits=[fangs], equipment=[AXE | {"equipped": False}]))
    assert result.tokens[0].sheets["gurps"].melee[0].follow_up == "2d tox"
    assert "Axe (Swung) was left out" in said(result.skipped)


def test_a_library_lists_flails_and_picks():
    flail = {"id": "w1", "reach": "1,2*", "damage": {"st": "sw", "base": "3", "type": "cr"}}
    pick = {"id": "w2", "reach": "1", "damage": {"st": "sw", "base": "1", "type": "imp (may stick)"}}
    rows = [gear("Ball and Chain", flail | {"defaults": [{"type": "skill", "name": "Flail"}]}), gear("Pick", pick)]
    first, second = imported({"version": 5, "rows": rows}).melee
    assert (first.damage, first.flail, first.parry, second.pick) == ("sw+3 cr", True, "", True)


def test_gca_falls_back_on_the_plain_reach_and_reads_a_scope():
    butt = "<chardamage>1d</chardamage><chardamtype>cr</chardamtype><reach>1</reach><charskillscore>11</charskillscore>"
    text = GCA.replace("<chardamage>1d</chardamage>", butt).replace(
        "<characc>", "<charscopeacc>2</charscopeacc><characc>"
    )
    got = sheet(text)
    assert [(each.name, each.skill, each.damage, each.reach) for each in got.melee] == [
        ("Rifle (Butt)", 11, "1d cr", "1")
    ]
    assert got.weapons[-1].acc == "4+2"


@pytest.mark.parametrize(
    "text",
    [
        "2 Sword sw+1 cut 1 0U $500 3 10\nor thr+1 imp 1, 2* 0U - - 10",
        "2 Sword sw+1\ncut 1 0U $500\n3 10\nor thr+1 imp 1, 2* 0U - - 10",
        "Weapon;Damage;Reach;Parry;Weight;ST\nSword;sw+1 cut;1;0U;3;10\n;thr+1 imp;1,2*;0U;;10",
        "Sword: sw+1 cut, Reach 1, Parry 0U, ST 10, Weight 3; thr+1 imp, Reach 1,2*, Parry 0U, ST 10",
    ],
)
def test_the_same_sword_however_it_is_written(text):
    result = read_weapons(text)
    assert [(each.name, each.damage, each.reach, each.parry, each.st, each.weight) for each in result.melee] == [
        ("Sword (cut)", "sw+1 cut", "1", "0U", "10", 3),
        ("Sword (imp)", "thr+1 imp", "1,2*", "0U", "10", 3),
    ]
    assert not (result.weapons or result.skipped or result.guessed)


def test_importing_again_keeps_wear_and_what_the_gm_gave():
    (old,) = imported(gcs(equipment=[AXE], skills=SKILLS)).tokens
    old = armed_with(old, "gurps", MeleeWeapon(name="Dagger"))
    played = old.sheets["gurps"]
    old = old.with_sheet("gurps", replace(played, melee=(replace(played.melee[0], broken=True), played.melee[1])))
    (new,) = imported(gcs(equipment=[gear("Axe", blow("Swung", "2d+1 cut", 14))])).tokens
    axe, dagger = updated(old, new).sheets["gurps"].melee
    assert (axe.skill, axe.broken, axe.id, dagger.name, dagger.skill) == (14, True, played.melee[0].id, "Dagger", 15)
