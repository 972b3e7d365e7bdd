import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tacmap.rules.gurps.model.notation import statistics as n
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.notation.muscle import muscle_dice
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.schema import InputError, read

TIDIED = {
    n.parse_accuracy: {"4": "4", "6+3": "6+3", "jet": "Jet", "+0": "0", "1 (HR 0)": "1", "?": "0", "": "0"},
    n.parse_range: {
        "60/650": "60/650", "1,700/6,500": "1700/6500", "300/3,000,000": "300/3000000", "2": "2", "×2": "x2",
        "x0.5/x1": "x0.5/x1", "5.5/17 mi": "9680/29920", "200/600 mi.": "352000/1056000", "10-200": "10-200",
        "25 /40": "25/40", "STx2.5": "x2.5", "C/1": "1", "Sight": "", "–": "",
    },
    n.parse_rate_of_fire: {
        "3": "3", "1×7": "1x7", "x100": "1x100", "2.9": "2x9", "9/13!": "9/13!", "25x2!": "25x2!", "9#/10": "9#/10",
        "Jet": "Jet", "1(5)": "1", "?": "1", "2x8/3x8": "2x8/3x8",
    },
    n.parse_shots: {
        "1(20)": "1(20)", "5+1(2i)": "5+1(2i)", "T": "T", "t(1)": "T(1)", "T(spec)": "T", "40": "40", "-": "",
        "25+1x3s": "25+1x3s", "1,800(30)": "1800(30)", "30+1 (3)": "30+1(3)", "1(-)": "1(-)",
    },
    n.parse_strength: {"7†": "7†", "13B†": "13B†", "M": "M", "7†[8]": "7†", "7*": "7†", "11‡": "11‡", "–": ""},
    n.parse_bulk: {"-7*": "-7*", "−12/−15": "-12/-15", "0": "0", "?": "0", "3": "-3"},
    n.parse_recoil: {"2": "2", "1/7": "1/7", "0": "1", "-": "1"},
    parse_damage: {
        "2d6 + 2 Pi": "2d+2 pi", "2d−1 (2) CUT": "2d-1(2) cut", "3d pi++": "3d pi++", "thr+2 imp": "thr+2 imp",
        "sw+1": "sw+1", "thr+1d-1 imp": "thr+1d-1 imp", "6dx10(10) cr ex": "6d×10(10) cr ex", "1 tox": "1 tox",
        "4(100) cr": "4(100) cr", "5dx2 cr ex [2d ]": "5d×2 cr ex [2d cut]", "2d burn (cold)": "2d burn (cold)",
        "1d-2 burn ex [1d(0.2) cut]": "1d-2 burn ex [1d(0.2) cut]", "4d cor (1yd)": "4d cor (1 yd)",
        "1d(5) (-1 per die) burn": "1d(5) (-1 per die) burn", "6dx6 (∞) cor": "6d×6(∞) cor",
        "HT-5 aff (10 yd)": "HT-5 aff (10 yd)", "(3) HT-10 aff": "HT-10(3) aff", "Will-2 aff.": "WILL-2 aff",
        "R-HT-2 or KO": "HT-2 aff (unconscious)", "Smoke (7 yd.)": "Smoke (7 yd)", "1d burn/point": "1d burn/point",
        "1d cr ex/2 points": "1d cr ex/2 points", "1d-3(5) burn/sec (30 sec)": "1d-3(5) burn (30 sec)",
        "1d burn and linked 1 pi-": "1d burn and linked 1 pi-", "2d tox + fat": "2d tox and linked 2d fat",
        "1d+1(10) cr ex, 4d-1 cr ex": "1d+1(10) cr ex and linked 4d-1 cr ex", "12d corr ex": "12d cor ex",
        "4dx200 burn ex* rad sur": "4d×200 burn ex sur rad", "2d(10) imp in": "2d(10) imp inc",
        "3d burn, sur": "3d burn sur",
        "thr-1 cr (see B411)": "thr-1 cr (see b411)", "-": "",
    },
}  # fmt: skip


@pytest.mark.parametrize(
    ("parse", "typed", "tidy"), [(p, *pair) for p, rows in TIDIED.items() for pair in rows.items()]
)
def test_reads_and_prints(parse, typed, tidy):
    assert str(parse(typed)) == tidy
    assert parse(tidy) == parse(typed)


@pytest.mark.parametrize(
    ("field", "typed"),
    [("damage", each) for each in ("spec.", "cr ex", "(5)", "2d pj", "4d inj, 2d on HT roll", "2d10 pi", "1001d pi")]
    + [("range", "ST + Skill/5"), ("range", "1 2"), ("shots", "2D/24hrs."), ("rof", "fast"), ("linked", "lots")],
)
def test_nonsense_is_refused_by_field(field, typed):
    with pytest.raises(InputError, match=field):
        read({field: typed}, Weapon)


def test_asking_excuses_unreadable_damage_but_not_too_many_dice():
    assert read({"damage": "per weapon", "ask_damage": True}, Weapon).damage == "per weapon"
    with pytest.raises(InputError, match="damage"):
        read({"damage": "1000000000d pi", "ask_damage": True}, Weapon)


@settings(max_examples=200, derandomize=True)
@given(st.sampled_from(list(TIDIED)), st.text("0123456789dx+-/()[]., !pithrcu", max_size=12))
def test_any_text_is_read_or_refused(parse, typed):
    try:
        value = parse(typed)
    except InputError:
        return
    assert str(parse(str(value))) == str(value)


def test_strength_table():
    rows = {
        1: ((1, -6), (1, -5)), 9: ((1, -2), (1, -1)), 10: ((1, -2), (1, 0)), 13: ((1, 0), (2, -1)),
        19: ((2, -1), (3, 1)), 26: ((2, 2), (5, 0)), 28: ((3, -1), (5, 1)), 39: ((4, 1), (7, -1)),
        49: ((5, 0), (7, 1)), 75: ((8, 2), (10, 2)), 100: ((11, 0), (13, 0)), 125: ((13, 0), (15, 0)),
    }  # fmt: skip
    assert {each: (muscle_dice(each, False), muscle_dice(each, True)) for each in rows} == rows


def test_strength_and_energy_settle_into_dice():
    assert str(parse_damage("thr+2 imp").settled(13)) == "1d+2 imp"
    assert str(parse_damage("1d-1 cr ex/2 points").settled(10, 6)) == "3d-3 cr ex"
    assert str(parse_damage("3d (+1 per die) cr").settled(10)) == "3d+3 cr"
    assert n.parse_range("x15/x20").for_st(11) == (165, 220, 0, False)
    assert n.parse_range("").most == math.inf
