import pytest

from tacmap.files.importers.text.statlines import read_weapons
from tacmap.files.io.reading import decode_legacy_text
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.schema import InputError
from tacmap.text import render
from tests.files.importers.samples import imported, said

PISTOL = ("Pistol, 9mm", "2d+2 pi", "2", "150/1850", "3", "15+1(3)", "9†", "-2", "2")
HEADER = ("Weapon", "Damage", "Acc", "Range", "RoF", "Shots", "ST", "Bulk", "Rcl")


def statistics(weapon):
    return tuple(
        getattr(weapon, key) for key in ("name", "damage", "acc", "range", "rof", "shots", "st", "bulk", "rcl")
    )


def table(separator, *rows):
    return "".join(separator.join(f'"{cell}"' if separator in cell else cell for cell in row) + "\r\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        "7 Pistol, 9mm 2d+2 pi 2 150/1,850 2.6/0.6 3 15+1(3) 9† –2 2 $600 3 [1]",
        "TL Weapon Damage Acc Range Weight RoF Shots ST Bulk Rcl\nPistol, 9mm 2d+2 pi 2 150/1,850 3 3 15+1(3) 9† -2 2",
        "Pistol, 9mm  2d+2 pi  2  150/1850  3  15+1 (3)  9†  -2  2",
        "Pistol, 9mm (14): 2d+2 pi, Acc 2, Range 150/1,850, RoF 3, Shots 15+1(3), ST 9†, Bulk -2, Rcl 2.",
        "Pistol, 9mm TL:7 Damage:2d+2 pi Acc:2 Range:150/1850 RoF:3 Shots:15+1(3) ST:9† Bulk:-2 Rcl:2",
        "Pistol, 9mm\nDamage: 2d+2 pi\nAcc: 2\nRange: 150/1850\nRoF: 3\nShots: 15+1(3)\nST: 9†\nBulk: -2\nRcl: 2",
        "Pistol, 9mm：伤害 2d+2 pi，精度２，射程 150/1850，射速 3，弹数 15+1(3)，力量 9†，笨重 -2，后坐 2",
        table("\t", PISTOL),
        table(",", PISTOL),
        table(",", ("My guns",), (), HEADER, PISTOL, ("", "")),
        table(";", [each.upper() for each in reversed(HEADER)], PISTOL[::-1]),
        "sep=;\n"
        + table(";", HEADER, ("Pistol, 9mm", "2d+2 pi", "2,0", "150/1.850", "3.0", "15+1(3)", "9†", "(2)", "'2")),
        "".join(f"| {' | '.join(row)} |\n" for row in (HEADER, ["---"] * 9, PISTOL)),
    ],
)
def test_the_same_pistol_however_it_is_written(text):
    result = read_weapons(text)
    assert [statistics(each) for each in result.weapons] == [PISTOL]
    assert not result.skipped and not result.guessed


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1252", "Épée-gun"), ("cp1252", "BMG"), ("gbk", "五四式手枪"), ("utf-16", "手枪"), ("utf-8-sig", "Ü")],
)
def test_files_in_the_encodings_that_spreadsheets_save(encoding, name):
    row = (name, *PISTOL[1:6], "9" if encoding == "gbk" else "9†", *PISTOL[7:])
    for rows in ((HEADER, row), (row,)):
        assert statistics(imported(table(";", *rows).encode(encoding), "guns.csv").weapons[0]) == row


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("name", ["Épée", "弩"])
def test_unicode_is_not_taken_for_an_older_encoding(encoding, name):
    row = (name, *PISTOL[1:])
    assert statistics(imported(table(";", HEADER, row).encode(encoding), "guns.csv").weapons[0]) == row


def test_a_muscle_powered_table_has_its_cost_in_the_middle():
    (bow,) = read_weapons("0 Longbow thr+2 imp 3 x15/x20 3/0.1 1 1(2) $200 11† -8 [3]").weapons
    assert (bow.kind, bow.tl, bow.range, bow.st, bow.bulk) == ("bow", 0, "x15/x20", "11†", "-8")


def test_a_grenade_table_and_a_linked_line():
    text = "7 M67 9d cr ex [2d] 0.9 4 $30 2\n7 Rocket 6dx2(10) cr ex 3 100/650 1 1(4) 10† -6 1\nlinked 3d cr ex"
    grenade, rocket = read_weapons(text).weapons
    assert (grenade.kind, grenade.damage, grenade.fuse) == ("grenade", "9d cr ex [2d]", 4)
    assert (rocket.damage, rocket.linked) == ("6dx2(10) cr ex", "3d cr ex")


def test_a_skill_column_and_separate_range_columns():
    (gun,) = read_weapons("Name,Skill,Dmg,Type,1/2D,Max\nRifle,14,5d,pi,500,3500").weapons
    assert (gun.skill, gun.damage, gun.range) == (14, "5d pi", "500/3500")


def test_a_column_with_an_unknown_heading_is_reported():
    assert "Rcoil" in said(read_weapons(table(",", (*HEADER[:-1], "Rcoil"), PISTOL)).skipped)


def test_damage_types_may_be_spelt_out():
    assert read_weapons("Bow 1d+2 impaling 2 150/200 1 1(2)").weapons[0].damage == "1d+2 impaling"


def test_shifted_cells_and_cells_turned_into_dates_are_reported():
    shifted = "Rifle,5d pi,5,500/3,500,12,30(3),9,-4,2\n"
    result = read_weapons(table(",", HEADER, (*PISTOL[:-1], "7-Jan")) + shifted)
    assert len(result.weapons) == 1
    assert "Rifle" in said(result.skipped) and "7-Jan" in said(result.guessed)


def test_a_stray_nul_does_no_harm_and_a_missing_name_is_reported():
    result = imported(table(",", HEADER[1:], PISTOL[1:]).replace("pi", "pi\0"), "guns.csv")
    assert result.weapons[0].damage == "2d+2 pi"
    assert "no weapon name" in said(result.guessed)


@pytest.mark.parametrize("text", ["", "Roll 3d against HT or fall over.", table(",", HEADER)])
def test_text_without_a_weapon_is_refused(text):
    with pytest.raises(InputError, match="holds no weapon"):
        read_weapons(text)


@pytest.mark.parametrize("name", ["**Knife**", "[b]Knife[/b]", "<b>Knife</b>"])
def test_a_forum_line_may_have_emphasis_and_only_a_range(name):
    (knife,) = read_weapons(f"{name} (12): 1d-1 impaling, Range 8/15.").weapons
    assert (knife.name, knife.skill, knife.damage, knife.range) == ("Knife", 12, "1d-1 impaling", "8/15")


@pytest.mark.parametrize("name", ["Épée", "ÀÉÎ"])
def test_utf_8_that_is_full_of_accents_is_still_utf_8(name):
    rows = [(name, *PISTOL[1:])] * 300
    assert decode_legacy_text(table(";", *rows).encode()) == table(";", *rows)


@pytest.mark.parametrize(
    ("heading", "cell", "pounds"),
    [
        ("Weight", "3,5", 3.5),
        ("Weight", "0,125", 0.125),
        ("Weight", "1,200 lb", 1200),
        ("Weight", "5E-01", 0.5),
        ("Weight", "1.5 kg", 3),
        ("Weight (kg)", "1,5", 3),
        ("Weight", "-", None),
    ],
)
def test_a_weight_however_it_is_written(heading, cell, pounds):
    result = read_weapons(f"Weapon;Damage;Reach;{heading}\nSword;sw+1 cut;1;{cell}")
    assert (result.melee[0].weight, result.skipped) == (pounds, ())


def test_a_weight_that_cannot_be_read_is_reported():
    result = read_weapons("Weapon;Damage;Reach;Weight\nSword;sw+1 cut;1;about 3")
    assert [*map(render, result.skipped)] == ["Sword: “about 3” is not a weight."]


@pytest.mark.parametrize(
    "text", ["武器,伤害,伤害类型,射程\n手枪,2d,大型贯通,175/1700", "手枪 2d 大型贯通 2 175/1700 3 7+1(3) 10 -2 3"]
)
def test_a_damage_type_in_chinese(text):
    [weapon] = read_weapons(text).weapons
    assert (parse_damage(weapon.damage).type, weapon.range) == ("pi+", "175/1700")
