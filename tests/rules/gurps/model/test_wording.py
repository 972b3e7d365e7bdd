"""Damage as each language shows it."""

import pytest

from tacmap.rules.gurps.model.notation.damage import TYPES, parse_damage
from tacmap.rules.gurps.model.notation.sources import SOURCES, source_named
from tacmap.rules.gurps.model.notation.wording import SOURCE_TERMS, damage_text
from tacmap.text import LANGUAGES, render


@pytest.mark.parametrize(
    ("typed", "chinese"),
    [
        ("2d+1 cut", "2d+1 切割"),
        ("2d(2) pi+", "2d(2) 大型贯通"),
        ("6d cr ex [2d]", "6d 钝击 爆炸 [2d 切割]"),
        ("1d burn (may burn)", "1d 灼烧 (may burn)"),
        ("HT-3 aff", "HT-3 折磨"),
    ],
)
def test_types_are_translated_and_remarks_are_not(typed, chinese):
    damage = parse_damage(typed)
    assert (render(damage_text(damage)), render(damage_text(damage), "zh_CN")) == (str(damage), chinese)
    assert parse_damage(chinese) == damage


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_type_and_source_reads_back_as_it_is_shown(language):
    assert [source_named(render(SOURCE_TERMS[key], language)) for key in (*TYPES, *SOURCES)] == [*TYPES, *SOURCES]
    for kind in TYPES:
        assert parse_damage(render(damage_text(parse_damage(f"2d {kind}")), language)).type == kind
