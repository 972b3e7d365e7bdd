"""Venoms, enhancements and size, as files give them."""

import pytest

from tacmap.files.importers.arrivals import arrive
from tacmap.files.importers.text.templates import read_template, template_line
from tacmap.rules.gurps.model.melee_modes import listed_modes
from tacmap.scene import Scene
from tacmap.schema import replace
from tests.files.importers.samples import gcs, imported, mode, said, sheet


def teeth(reach="C"):
    bite = {"id": "w1", "usage": "Bite", "reach": reach, "calc": {"level": 12, "damage": "1d cut"}}
    return {"name": "Fangs", "weapons": [bite]}


@pytest.mark.parametrize(
    ("trait", "follow_up"),
    [
        ({"name": "Venom", "notes": "Bite follow-up; HT-2 or Paralyzed"}, "HT-2 aff (paralysis) (poison)"),
        ({"name": "Affliction", "levels": 3, "modifiers": [{"name": "Follow-Up", "notes": "Teeth"}, {"name": "Sleep"}]},
         "HT-2 aff (unconscious)"),
        ({"name": "Toxic Attack", "levels": 2, "modifiers": [
            {"name": "Follow-Up", "notes": "Fangs"}, {"name": "Resistible", "notes": "HT-4"},
            {"name": "Cyclic", "notes": "1 hour, 4 cycles"}]},
         "2d tox (resistible ht-4) (cyclic 4 x 1 hour)"),
    ],
)  # fmt: skip
def test_a_follow_up_joins_its_carrier(trait, follow_up):
    result = imported(gcs(traits=[teeth(), trait]))
    assert result.tokens[0].sheets["gurps"].melee[0].follow_up == follow_up
    assert "by hand" not in said(result.skipped)


def test_a_venom_with_no_carrier_is_reported():
    assert "Venom" in said(imported(gcs(traits=[{"name": "Venom", "notes": "Sting follow-up; HT-2"}])).skipped)


@pytest.mark.parametrize(
    ("modifier", "enhancements"),
    [
        ({"name": "Side Effect", "notes": "Blindness (permanent)"}, "side effect blind, permanent"),
        ({"name": "Surge"}, "surge"),
        ({"name": "Resistible", "levels": 2}, "resistible ht-4"),
        ({"name": "Cyclic (1 second, 5 cycles)"}, "cyclic 5 x 1 sec"),
        ({"name": "Symptoms", "notes": "Blindness at 1/2 HP"}, "symptoms blind at 1/2"),
        ({"name": "Side Effect", "notes": "Hiccups"}, ""),
    ],
)
def test_an_enhancement_is_applied_or_else_reported(modifier, enhancements):
    result = imported(gcs(traits=[{"name": "Bolt", "weapons": [mode("2d burn")], "modifiers": [modifier]}]))
    assert result.tokens[0].sheets["gurps"].weapons[0].enhancements == enhancements
    assert ("by hand" in said(result.skipped)) == (not enhancements)


def test_a_binding_and_a_dragons_traits_need_no_hand():
    web = {"name": "Binding", "levels": 9, "weapons": [{"id": "w1", "reach": "C", "calc": {"level": 12}}]}
    levels = {"Bad Grip": 2, "Nictitating Membrane": 9, "Enhanced Move (Air)": 1, "Magic Resistance": 3}
    result = imported(gcs(traits=[web, *({"name": name, "levels": n} for name, n in levels.items())]))
    got = result.tokens[0].sheets["gurps"]
    assert (got.melee[0].binding, got.bad_grip, got.nictitating, got.enhanced_flight, got.magic_resistance) == (
        9,
        2,
        9,
        1,
        3,
    )
    assert "by hand" not in said(result.skipped)


@pytest.mark.parametrize(("reach", "longest"), [("C", 2), ("C,1", 1)])
def test_reach_grows_with_size_unless_the_author_has_seen_to_it(reach, longest):
    assert listed_modes(sheet(gcs(profile={"name": "Giant", "SM": 3}, traits=[teeth(reach)])))[0].longest == longest


def test_a_giant_fills_more_hexes_and_arrives_as_a_foe():
    giant = imported(gcs(id="a", profile={"name": "Giant", "SM": 5}))
    tokens = arrive(Scene("gurps"), [giant, imported(gcs(id="b"))], None).scene.tokens
    assert [(each.radius, each.side) for each in tokens] == [(3, "foes"), (0, "players")]


def test_a_stat_block_and_a_template_follow_sm_too():
    block = "Ogre\nST: 20 HP: 20 Speed: 6\nDX: 10 Will: 10 Move: 6\nIQ: 8 Per: 10\nHT: 12 FP: 12 SM: +4\nDodge: 9"
    assert imported(block, "ogre.txt").tokens[0].radius == 2
    ogre = read_template("Ogre: SM 4", "gurps")
    assert ogre.radius == 2
    assert read_template(template_line(replace(ogre, radius=0), "gurps"), "gurps").radius == 0


def test_a_giant_is_not_put_on_top_of_its_friends():
    giants = [imported(gcs(id=name, profile={"name": name, "SM": sm})) for name, sm in (("a", 2), ("b", 5))]
    small, big = arrive(Scene("gurps"), giants, None).scene.tokens
    assert not set(small.hexes) & set(big.hexes)
