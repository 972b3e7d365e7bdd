"""Names in sentences: right-to-left ones, and the spaces round them in Chinese."""

import pytest

from tacmap.text import Name, Text, render


def said(template, name, language="en"):
    return render(Text("test.untranslated", template, {"who": Name(1, name)}), language)


@pytest.mark.parametrize(
    ("name", "kept"), [("דוד", "דוד"), ("علي 2", "علي 2"), ("Bo\u202e", "Bo"), ("\u2069\u202eBo", "Bo")]
)
def test_a_name_cannot_reorder_its_sentence(name, kept):
    assert said("{who} loses 12 HP.", name) == f"\u2068{kept}\u2069 loses 12 HP."


def test_other_names_are_left_as_they_are():
    assert said("{who} dodges.", "Zoë 侦察兵") == "Zoë 侦察兵 dodges."


@pytest.mark.parametrize("template", ["对{who}射击。", "对 {who}射击。", "对{who} 射击。", "对 {who} 射击。"])
def test_chinese_spaces_a_name_alike_on_both_sides(template):
    assert said(template, "守卫", "zh_CN") == "对守卫射击。"
    assert said(template, "Ash", "zh_CN") == "对 Ash 射击。"
    assert said(template, "守卫 A", "zh_CN") == "对 守卫 A 射击。"
