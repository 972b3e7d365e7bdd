"""Units, examples and tips suit the language, the rules and the figure."""

import pytest

from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.notation.wording import damage_text
from tacmap.text import render
from tacmap.ui.shell.language import set_language, words
from tacmap.ui.widgets.form import length_words


@pytest.mark.parametrize(("language", "field", "unit"), [("en", "Height", "yd"), ("zh_CN", "高度", "码")])
def test_a_height_shows_its_unit_and_takes_it_back(gm, language, field, unit):
    me = gm(language=language, cover=[{"line": [[0, 0], [3, 0]], "height": 1.5}])
    me.workspace.select(cover=[me.scene.cover[0].id])
    assert me.field(field).text() == f"1.5 {unit}"
    me.fill(field, f"2 {unit}")
    me.fill(field, "2.5")
    assert (me.scene.cover[0].height, me.session.history.index, me.field(field).text()) == (2.5, 2, f"2.5 {unit}")


def test_lengths_are_worded_in_chinese(gm):
    set_language("zh_CN")
    assert [*map(length_words, ("5 ft", "1 yd", "2 m", "10, 50", ""))] == ["5 英尺", "1 码", "2 米", "10, 50 码", ""]


@pytest.mark.parametrize(
    ("damage", "chinese"),
    [
        ("Smoke (4 yd)", "烟雾 (4 码)"),
        ("HT-5 aff (10 yd)", "HT-5 折磨 (10 码)"),
        ("1d burn (30 sec)", "1d 灼烧 (30 秒)"),
    ],
)
def test_damage_is_worded_in_chinese_and_read_back(damage, chinese):
    text = damage_text(parse_damage(damage))
    assert (render(text), render(text, "zh_CN")) == (damage, chinese)
    assert parse_damage(chinese) == parse_damage(damage)


@pytest.mark.parametrize(("system", "dice"), [("gurps", "3d"), ("fudge", "4dF"), ("inquisitor", "d100")])
def test_the_dice_box_gives_an_example_that_the_rules_judge(gm, system, dice):
    me = gm(system=system)
    example = me.field("Roll any dice").placeholderText()
    me.fill("Roll any dice", example)
    assert example.startswith(dice) and "The roll" in me.log


@pytest.mark.parametrize(("kind", "advice"), [("grenade", "Pick it on the card"), ("bow", "Ash has none. Press L")])
def test_the_grenade_tip_says_where_to_get_one(gm, kind, advice):
    me = gm(tokens=[{"name": "Ash", "sheet": {"weapons": [{"name": "Thing", "kind": kind, "damage": "2d cr"}]}}])
    me.click("Ash")
    me.command("Throw a grenade")
    assert words(me.window.notices.notice.details[0]).startswith(advice)
