"""What onlookers call an attack, and how a monster is shown to the GM."""

import pytest

from tacmap.rules.gurps.display.body_parts import diagram_parts
from tacmap.rules.gurps.harm.afflictions import in_plain_words
from tacmap.rules.gurps.model.body import locations_of
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.rules.gurps.rolls import roll_needed
from tacmap.schema import read
from tacmap.text import render
from tests.playing import log_of, played


def told(sheet, do, **dice):
    tokens = [
        {"name": "Beast", "hex": [0, 0], "facing": 3, "side": "foes", "sheet": sheet},
        {"name": "Ash", "hex": [0, 1], "facing": 0, "side": "players", "sheet": {"hp": 40}},
    ]
    steps = [{"actor": "Beast", "action": do, "target": "Ash", "answers": {"attack": 9, "defense": "none", **dice}}]
    return log_of(played(tokens=tokens, steps=steps)[0], public=True).splitlines()[1:]


@pytest.mark.parametrize(
    ("weapon", "seen"),
    [
        ({"name": "Widow's Web", "damage": "-", "binding": 12}, "a web"),
        ({"name": "Gift of the Lich", "damage": "1d cor"}, "acid"),
        ({"name": "Chain Lightning", "damage": "1d burn"}, "lightning"),
        ({"name": "Breath", "damage": "1d burn"}, "fire"),
        ({"name": "Fire in the Blood", "damage": "1d tox"}, "a strange power"),
    ],
)
def test_a_power_is_called_what_it_looks_like(weapon, seen):
    power = {"kind": "innate", "skill": 14, "range": "20", **weapon}
    assert told({"weapons": [power]}, "shoot")[0] == f"Beast attacks Ash with {seen}."


@pytest.mark.parametrize(
    ("name", "limb", "seen"),
    [
        ("Striker (Tail)", "body", "its tail"),
        ("Venomous Claws", "hand", "its claws"),
        ("Swing", "body", "its body"),
        ("Cursed Greataxe", None, "an axe"),
        ("Soulreaver", None, "a weapon"),
    ],
)
def test_a_blow_is_called_what_it_looks_like(name, limb, seen):
    weapon = {"name": name, "skill": 14, "damage": "1d cr", "reach": "1", "unarmed": limb}
    assert told({"melee": [weapon]}, "strike")[0] == f"Beast strikes at Ash with {seen}."


def test_a_side_effect_is_told_in_a_whole_sentence():
    power = {"name": "Spit", "kind": "innate", "skill": 14, "range": "9", "damage": "1d cor"}
    log = told({"weapons": [{**power, "enhancements": "side effect blind, permanent"}]}, "shoot", side_effect=16)
    assert any(line.startswith("Ash is blinded.") for line in log)


def test_a_limb_listed_once_is_drawn_as_a_pair():
    likes = {"torso": "torso", "wing": "arm", "foreleg": "leg", "left_hindleg": "left_leg", "tail": "leg"}
    sheet = read({"locations": [{"key": key, "label": key, "like": like} for key, like in likes.items()]}, Sheet)
    assert list(diagram_parts(locations_of(sheet)).values()) == [
        ("torso",), ("right_wing", "left_wing"), ("right_foreleg", "left_foreleg"), ("left_hindleg",), ("tail",),
    ]  # fmt: skip


def test_a_persons_locations_each_have_their_own_part():
    assert all(parts == (key,) for key, parts in diagram_parts(locations_of(Sheet())).items())


def test_no_roll_is_said_to_succeed_on_17():
    assert [render(roll_needed(need)) for need in (16, 17)] == ["Roll ≤ 16", "Roll ≤ 16, at skill 17"]


def test_an_affliction_is_put_in_plain_words():
    assert (
        render(in_plain_words(parse_damage("HT-3 aff (paralysis)"))) == "a roll against HT-3 to avoid being Paralysed"
    )
