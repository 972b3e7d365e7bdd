"""Damage and DR as people write them."""

import pytest

from tacmap.rules.gurps.model.body import HUMANOID, armour, cover_dr, is_flexible
from tacmap.rules.gurps.model.notation.damage import not_understood, parse_damage
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.schema import InputError, controls_of, read, with_value
from tacmap.schema.record import without_wear

AT = {location.key: location for location in HUMANOID}
TIDIED = {
    "3d(0,5) pi": "3d(0.5) pi",
    "3d (1/2) pi": "3d(0.5) pi",
    "3d(ignores DR) burn": "3d(∞) burn",
    "2d large piercing": "2d pi+",
    "2d Huge Piercing damage": "2d pi++",
    "2d small piercing": "2d pi-",
    "swing+2 cutting": "sw+2 cut",
    "thr + 2 imp": "thr+2 imp",
    "2d+1 贯通": "2d+1 pi",
    "3d tbb": "3d burn tbb",
    "3d tight-beam burning": "3d burn tbb",
    "3d kb": "3d cr nw",
    "4dx3+12 cr": "4d×3+12 cr",
    "6d x 2 - 3 crushing explosion [2d]": "6d×2-3 cr ex [2d cut]",
    "HT-3 aff. 5yd radius": "HT-3 aff (5 yd)",
    "2d burn (3-yard radius)": "2d burn (3 yd)",
    "2d pi with a follow-up 2d tox": "2d pi follow-up 2d tox",
    "2d pi+ (follow-up 1d cr ex)": "2d pi+ follow-up 1d cr ex",
    "1d imp + 1d tox follow-up": "1d imp follow-up 1d tox",
    "1d pi++ + 1 tox": "1d pi++ and linked 1 tox",
    "1d burn, linked HT-6(2) aff": "1d burn and linked HT-6(2) aff",
    "2d cr, 1d burn, follow-up 1 tox": "2d cr and linked 1d burn follow-up 1 tox",
    "~1d cr dkb ex/2": "1d cr ex dkb/2 points",
    "1 point burn/point": "1 burn/point",
    "sw cut (silver)": "sw cut (silver)",
}


@pytest.mark.parametrize(("typed", "tidy"), TIDIED.items())
def test_reads_all_of_it_and_prints_it_back(typed, tidy):
    assert str(parse_damage(typed)) == tidy
    assert parse_damage(tidy) == parse_damage(typed)
    assert not not_understood(typed)


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("sw+4 imp (may glow)", ("may glow",)),
        ("HT-2 or retch", ("or retch",)),
        ("per weapon", ("per weapon",)),
        ("2d(0) pi", ("0",)),
        ("2d(2)(3) pi", ("3",)),
        ("1d burn/sec", ("each second",)),
        ("2d pi, 1d tox rad", ("rad",)),
    ],
)
def test_what_format_1_let_through_is_read_and_reported(typed, left):
    parse_damage(typed)
    assert not_understood(typed) == left


@pytest.mark.parametrize(("typed", "cause"), [("2d pi zap", "“zap”"), ("1,5d cr", "5d"), ("2d pi, 1d woo", "“woo”")])
def test_an_unknown_word_is_refused_by_name(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_damage(typed)


@pytest.mark.parametrize(
    ("dr", "stops"),
    [("12/5*", (12, 12, 5, 5)), ("4/2*", (4, 4, 4, 2)), ("4/2 pi", (4, 4, 2, 2)), ("6/2 cr", (6, 6, 6, 2))],
)
def test_split_dr(dr, stops):
    sheet = read({"dr": {"torso": dr}}, Sheet)
    assert tuple(armour(sheet, AT["vitals"], each) for each in ("pi+", "cut", "imp", "cr")) == stops
    assert is_flexible(sheet, AT["vitals"]) == ("*" in dr)
    assert not is_flexible(sheet, AT["skull"])


def test_dr_is_typed_in_chinese():
    sheet = with_value(Sheet(), "dr", "１，躯干 12/5*、头部：4")
    assert [armour(sheet, AT[key], "pi") for key in ("torso", "skull", "left_leg", "eye")] == [12, 6, 1, 0]


def test_skull_and_cover_dr():
    assert armour(Sheet(skull_dr=1), AT["skull"], "pi") == 1
    assert [cover_dr(Sheet(hp=20, dr=4, body=body), "pi") for body in ("living", "unliving")] == [28, 14]


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("dr", "torso 12/5*, 2", {"torso": "12/5*", "all": 2}),
        ("dr_against", "Fire 8, cold 2", {"fire": {"all": 8}, "cold": {"all": 2}}),
        ("dr_against", "crushing: torso -2, arms -1; 火: 3", {"cr": {"torso": -2, "arms": -1}, "fire": {"all": 3}}),
        ("vulnerabilities", "fire x2, Silver ×3", {"fire": 2, "silver": 3}),
        ("skills", "Stealth 13, Guns/TL8 (a, b)-14, 潜行12", {"Stealth": 13, "Guns/TL8 (a, b)": 14, "潜行": 12}),
        ("damage_reduction", "2", {"all": 2}),
        ("immunities", "Poison, metabolic hazards", ("poison", "metabolic_hazards")),
        ("traits", "Very Fit, Fragile (Brittle), Doesn't Breathe", ("very_fit", "fragile_brittle", "doesnt_breathe")),
    ],
)
def test_the_form_reads_what_it_shows(key, typed, value):
    sheet = with_value(Sheet(), key, typed)
    assert getattr(sheet, key) == value
    shown = next(control.value for control in controls_of(sheet) if control.key == key)
    assert with_value(sheet, key, shown) == sheet


@pytest.mark.parametrize(
    ("key", "typed"), [("dr", "12//5"), ("dr", "-3"), ("immunities", "fyre"), ("vulnerabilities", "fire")]
)
def test_the_form_refuses_nonsense(key, typed):
    with pytest.raises(InputError, match=key):
        with_value(Sheet(), key, typed)


def test_the_library_keeps_no_wear():
    worn = read({"ablative": 5, "dr_lost": 3, "shield_injury": 4, "recovery": {"bleeding": True}}, Sheet)
    assert without_wear(worn) == Sheet(ablative=5)
