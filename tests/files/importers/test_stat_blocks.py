import re
import textwrap

import pytest

from tacmap.files.importers.arrivals import arrive, in_series
from tacmap.files.importers.gurps.attacks.melee import parry_score
from tacmap.files.importers.text.pasted import read_text
from tacmap.rules.gurps.model.body import armour, is_flexible, location_named
from tacmap.scene import Scene, Token
from tacmap.scene.edits import add_token
from tacmap.schema import InputError
from tests.files.importers.samples import imported, said

SENTRY = """Gate Sentry
ST: 12\tHP: 13\tSpeed: 5.75
DX: 11\tWill: 10\tMove: 4
IQ: 10\tPer: 12
HT: 12\tFP: 12\tSM: 0
Dodge: 7\tParry: 9\tDR: 10/4* (torso only)
Rifle (13): 5d pi, Acc 5, Range 500/3,500, RoF 12, Shots 30+1(3), ST 9†, Bulk -4, Rcl 2.
Long Knife (11): 1d cutting or 1d-1 impaling. Reach C, 1.
Traits: High Pain Threshold; Duty (12 or less); Hard to Kill 2.
Skills: Guns (Rifle)-13; Fast-Draw (Ammo)-12; Knife-11.
"""
MONSTER = """Marsh Lurker
ST: 19 HP: 22 Speed: 6.50
DX: 13 Will: 11 Move: 7 (Water Move 9)
IQ: 4 Per: 13
HT: 13 FP: N/A SM: +1
Dodge: 10 Parry: N/A DR: 4 (Tough Skin)
Bite (15): 2d+1 impaling + follow-up 1d toxic. Reach C.
Tail Swipe (13): 2d+2 crushing. Knocks over boats. Reach C-2.
Acid Spit (14): 1d+2 corrosion. Ranged, with Acc 2, 1/2D 5, Max 20. Costs 2 FP per use.
Traits: Combat Reflexes; DR 6 vs. heat/fire only; Immunity to Poison; \
Injury Tolerance (No Neck; No Vitals); Night Vision 6; Vulnerability (Silver x3).
Skills: Brawling-15; Innate Attack (Breath)-14; Stealth-12 (14 in water).
Class: Dire Animal.
Notes: Old ones have ST 24, DX 12 and HT 14.
"""
FORUM = """[b]Mara Voss[/b] (125 points)
ST 11 [10]; DX 13 [60]; IQ 12 [40]; HT 11 [10].
Damage 1d-1/1d+1; BL 24 lbs.; HP 12 [2]; Will 12 [0]; Per 13 [5]; FP 11 [0].
Basic Speed 6.00 [0]; Basic Move 6 [0]; Dodge 10; Parry 10 (Knife).
[b]Advantages[/b]
Combat Reflexes [15]; Damage Resistance 3 (Hardened 1, +20%) [18]; Very Fit [15].
[b]Disadvantages[/b]
Overconfidence (12) [-5].
[b]Skills[/b]
Guns/TL8 (Pistol) (E) DX+2 [4]-15; Knife (E) DX+1 [2]-14; First Aid/TL8 (E) IQ [1]-12.
[b]Attacks:[/b]
Auto Pistol, .40 (15): 2d+2 pi+, Acc 2, Range 160/1,800, RoF 3, Shots 15+1(3), ST 9, Bulk -2, Rcl 2
Large Knife: 1d-1 cut, Reach C,1; 1d-1 imp, Reach C
Kick (11): 1d-1 cr, Reach C,1
"""
EXPORT = """Name: Old Tom
Attributes [30]
ST 11 [10]
DX 11 [20]
IQ 10
HT 10
HP 11
Basic Speed 5,25
Basic Move 5
Advantages [10]
High Pain Threshold [10]
Night Vision 3 [3]
Skills [6]
Brawling DX/E - DX+1 12 [2]
Guns/TL5 (Rifle) DX/E - DX+2 13 [4]
"""
WEAPONS = """Carbine (13): 4d+2 pi, Acc 4, Range 400/3,000, RoF 15, Shots 30+1(3), Bulk -4, Rcl 2.
Spear (12): 1d+1 impaling. Reach 1*. Acc 2, Range 11/16, RoF 1.
"""


def figure(text):
    (token,) = read_text(text).tokens
    return token.sheets["gurps"]


def dr(sheet, location, kind="pi"):
    return armour(sheet, location_named(sheet, location), kind)


def test_a_book_block():
    result = read_text(SENTRY)
    sheet = result.tokens[0].sheets["gurps"]
    assert (result.tokens[0].name, result.guessed) == ("Gate Sentry", ())
    assert said(result.skipped) == "Duty: kept only in the figure's notes."
    assert (sheet.st, sheet.hp, sheet.speed, sheet.move, sheet.dodge, sheet.per) == (12, 13, 5.75, 4, 7, 12)
    assert (dr(sheet, "torso"), dr(sheet, "torso", "cr"), dr(sheet, "left_arm")) == (10, 4, 0)
    assert is_flexible(sheet, location_named(sheet, "torso"))
    assert (sheet.traits, sheet.hard_to_kill) == (("high_pain_threshold", "fast_draw_ammo"), 2)
    assert sheet.skills == {"Guns (Rifle)": 13, "Fast-Draw (Ammo)": 12, "Knife": 11}
    assert [(w.name, w.skill, w.range, w.shots, w.st) for w in sheet.weapons] == [
        ("Rifle", 13, "500/3500", "30+1(3)", "9†")
    ]
    assert [(m.damage, m.reach, parry_score(m)) for m in sheet.melee] == [
        ("1d cutting", "C,1", 9),
        ("1d-1 impaling", "C,1", 9),
    ]


def test_a_monster():
    result = read_text(MONSTER)
    sheet = result.tokens[0].sheets["gurps"]
    assert (sheet.st, sheet.sm, sheet.move, sheet.night_vision, sheet.immunities) == (19, 1, 7, 6, ("poison",))
    assert (dr(sheet, "torso"), dr(sheet, "torso", "burn"), sheet.vulnerabilities) == (4, 10, {"silver": 3})
    assert [(m.name, m.unarmed, m.follow_up, m.reach, m.parry) for m in sheet.melee] == [
        ("Bite", "mouth", "1d toxic", "C", "No"),
        ("Tail Swipe", "body", "", "C-2", "No"),
    ]
    assert [(w.kind, w.range, w.fp_cost) for w in sheet.weapons] == [("innate", "5/20", 2)]
    assert "Knocks over boats" in said(result.by_hand)
    assert "Old ones" in result.tokens[0].notes


def test_a_forum_block_with_point_costs():
    result = read_text(FORUM)
    sheet = result.tokens[0].sheets["gurps"]
    assert (result.tokens[0].name, len(result.skipped)) == ("Mara Voss", 1)
    assert "Overconfidence" in result.tokens[0].notes
    assert (sheet.dx, sheet.hp, sheet.dodge, sheet.dr, sheet.hardened) == (13, 12, 10, 3, 1)
    assert sheet.traits == ("combat_reflexes", "very_fit")
    assert sheet.skills == {"Guns (Pistol)": 15, "Knife": 14, "First Aid": 12}
    assert [(w.name, w.damage, w.rcl) for w in sheet.weapons] == [("Auto Pistol, .40", "2d+2 pi+", "2")]
    assert [(m.name, m.skill, m.reach) for m in sheet.melee] == [
        ("Large Knife (cut)", 14, "C,1"),
        ("Large Knife (imp)", 14, "C"),
        ("Kick", 11, "C,1"),
    ]


def test_a_text_export_with_one_thing_on_each_line():
    result = read_text(EXPORT)
    sheet = result.tokens[0].sheets["gurps"]
    assert (result.tokens[0].name, sheet.speed, sheet.night_vision) == ("Old Tom", 5.25, 3)
    assert sheet.skills == {"Brawling": 12, "Guns (Rifle)": 13}
    assert "lists no attacks" in said(result.guessed)


@pytest.mark.parametrize("text", [SENTRY, MONSTER, FORUM, WEAPONS], ids=["book", "monster", "forum", "weapons"])
def test_text_reads_the_same_at_every_width(text):
    whole = read_text(text)
    for width in range(8, 130):
        by_line = "\n".join(textwrap.fill(line, width, break_long_words=False) for line in text.splitlines())
        assert read_text(by_line) == whole, by_line
        reflowed = textwrap.fill(text, width, break_long_words=False)
        assert read_text(reflowed) == whole, reflowed


@pytest.mark.parametrize(
    ("whole", "broken"),
    [
        ("500/3,500", "500/\n3,500"),
        ("500/3,500", "500/3,\n500"),
        ("Threshold", "Thresh-\nold"),
        ("Threshold", "Thresh\xad\nold"),
        ("impaling", "impal-\ning"),
        ("1d-1", "1d–\n1"),
        ("Knife-11", "Knife-\n11"),
        ("Fast-Draw", "Fast-\nDraw"),
        ("Bulk -4", "Bulk −\n4"),
        ("30+1(3)", "30+\n1 (3)"),
        ("Rifle", "Riﬂe"),
        (" ", "\xa0 "),
        (": ", " : "),
        (": ", ":"),
        ("\n", "\r\n\r\n"),
        ("\t", " | "),
        ("Traits:", "**TRAITS:**"),
    ],
)
def test_hyphenation_and_spacing_make_no_difference(whole, broken):
    assert read_text(SENTRY.replace(whole, broken)) == read_text(SENTRY)


def test_a_word_may_be_hyphenated_anywhere():
    whole = read_text(FORUM)
    for syllable in re.finditer(r"(?<=[A-Za-z]{2})(?=[a-z]{2})", FORUM):
        broken = f"{FORUM[: syllable.start()]}-\n{FORUM[syllable.start() :]}"
        assert read_text(broken) == whole, broken


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_in_any_encoding(encoding):
    assert imported(SENTRY.encode(encoding), "sentry.txt") == read_text(SENTRY)


def test_several_blocks_make_several_figures():
    tokens = read_text(f"{SENTRY}\n{MONSTER}\n{FORUM}").tokens
    assert list(tokens) == [read_text(each).tokens[0] for each in (SENTRY, MONSTER, FORUM)]


def test_a_block_arrives_as_a_foe_and_never_updates_another():
    scene = arrive(Scene("gurps"), [read_text(SENTRY), read_text(SENTRY)], (0, 0)).scene
    assert [(each.name, each.side) for each in scene.tokens] == [("Gate Sentry", "foes"), ("Gate Sentry 2", "foes")]


def test_a_lone_figure_is_numbered_only_when_a_second_comes():
    scene, names = Scene("gurps"), []
    for _ in range(3):
        scene = add_token(*in_series(scene, Token("Anna")))
        names.append([each.name for each in scene.tokens])
    assert names == [["Anna"], ["Anna 1", "Anna 2"], ["Anna 1", "Anna 2", "Anna 3"]]


def test_a_description_above_the_scores_is_no_part_of_the_name():
    result = read_text(MONSTER.replace("Lurker\n", "Lurker\nThese beasts wait under the reeds for days. Few escape.\n"))
    assert result.tokens[0].name == "Marsh Lurker"
    assert "name was taken" in said(result.guessed)


@pytest.mark.parametrize(
    ("text", "torso", "arm", "crushing"),
    [
        ("4 (torso), 2 (limbs)", 4, 2, 4),
        ("torso 6, arms 1", 6, 1, 6),
        ("2 (5 on torso)", 5, 2, 5),
        ("3* on torso (1 vs. crushing)", 3, 0, 1),
        ("4/2*", 4, 4, 2),
        ("5 (except arms)", 5, 0, 5),
    ],
)
def test_dr_by_location_and_kind(text, torso, arm, crushing):
    sheet = figure(SENTRY.replace("10/4* (torso only)", text))
    assert (dr(sheet, "torso"), dr(sheet, "left_arm"), dr(sheet, "torso", "cr")) == (torso, arm, crushing)
    assert sheet.weapons[0].name == "Rifle"


def test_scores_under_a_row_of_labels():
    sheet = figure("Ogre\nST DX IQ HT\n20 11 7 13\nClub (13): 3d+3 crushing. Reach 1, 2.")
    assert (sheet.st, sheet.ht, sheet.melee[0].reach) == (20, 13, "1,2")


def test_what_is_not_understood_is_reported():
    result = read_text(SENTRY.replace("Knife-11", "Knife-11; Juggling").replace("SM: 0", "SM: 0 Sanity: 40"))
    assert "Juggling" in said(result.skipped) and "Sanity" in said(result.skipped)


def test_a_score_that_cannot_be_read_is_refused():
    with pytest.raises(InputError, match="HT"):
        read_text(SENTRY.replace("HT: 12", "HT: l2"))
