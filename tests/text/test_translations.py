"""Each catalogue is whole, fits the source and is compiled."""

import re
import runpy
from collections import Counter
from pathlib import Path

import pytest

from tacmap.text import LANGUAGES, Name, render, t
from tacmap.text.catalogue import PLACEHOLDER
from tacmap.text.units import lengths_in, show_lengths_in, with_metres

ROOT = Path(__file__).parents[2]
SCRIPT = runpy.run_path(str(ROOT / "packaging" / "translations.py"))
RUN = "run `python packaging/translations.py`"


@pytest.fixture(scope="module")
def source():
    return SCRIPT["messages"]()


@pytest.fixture(scope="module", params=[each for each in LANGUAGES if each != "en"])
def path(request):
    return ROOT / "resources" / "locale" / request.param / "LC_MESSAGES" / "tacmap.po"


@pytest.fixture(scope="module")
def catalogue(path):
    return SCRIPT["catalogue_at"](path)


@pytest.fixture(scope="module")
def entries(catalogue):
    """The translation of each id and its English. A fuzzy one is not compiled, so it counts as none."""
    return {(each.context, each.id): "" if each.fuzzy else each.string for each in catalogue if each.id}


def faulty(entries, fits):
    return [key for (key, english), translated in entries.items() if translated and not fits(english, translated)]


def placeholders(template):
    return {(name, style) for name, style in PLACEHOLDER.findall(template) if "|" not in style}


def same_placeholders(english, translated):
    """A plural selector may be dropped, but not made up."""
    names = [{name for name, _ in PLACEHOLDER.findall(each)} for each in (english, translated)]
    braces = [re.findall("[{}]", PLACEHOLDER.sub("", each)) for each in (english, translated)]
    return placeholders(english) == placeholders(translated) and names[1] <= names[0] and braces[0] == braces[1]


def test_an_id_has_one_english_text(source):
    uses = Counter(key for key, _ in source)
    clashes = [f"{where}: {key}" for (key, _), where in source.items() if uses[key] > 1]
    assert not clashes, f"give the newer message an id of its own, then {RUN}: {clashes}"


def test_no_entry_is_missing(source, entries, path):
    missing = [key for key, english in source if not entries.get((key, english))]
    assert not missing, f"{RUN}, fill in the empty msgstr lines of {path}, and run it again: {missing}"


def test_no_entry_is_obsolete(source, entries):
    obsolete = [key for key, english in entries if (key, english) not in source]
    assert not obsolete, f"removed or reworded in the source; {RUN}: {obsolete}"


def test_the_compiled_catalogue_is_fresh(catalogue, path):
    fresh = path.with_suffix(".mo").read_bytes() == SCRIPT["compiled"](catalogue)
    assert fresh, f"tacmap.mo is stale; {RUN} and commit it"


def test_placeholders_match(entries):
    wrong = faulty(entries, same_placeholders)
    assert not wrong, f"give these the English's placeholders, each with its :+ style, then {RUN}: {wrong}"


@pytest.mark.parametrize(
    ("translated", "fits"),
    [
        ("{who}：{n:+}", True),
        ("{n:+}", False),
        ("{who}：{n}", False),
        ("{whom}：{n:+}", False),
        ("{who}：{n:+}}", False),
        ("{who}：{n:+} {m:发|发}", False),
    ],
)
def test_a_mismatched_placeholder_is_caught(translated, fits):
    assert same_placeholders("{who}: {n:+} {n:shot|shots}", translated) is fits


def test_lengths_convert_to_metres(entries):
    def converts(english, translated):
        lengths = lengths_in(english)
        metric = with_metres(translated, lengths)
        return not lengths or (metric != translated and not re.search(r"\} ?码", metric))

    wrong = faulty(entries, converts)
    assert not wrong, f"write each length as `{{name}} 码`, which is the form that converts: {wrong}"


def test_menu_keys_file_patterns_and_shortcuts_are_kept(entries):
    def marks(text):
        return sorted(re.findall(r"&\w|\*[.\w]*|;;|ctrl\+\w\b", text.lower()))

    wrong = faulty(entries, lambda english, translated: marks(english) == marks(translated))
    assert not wrong, f"keep the English's &-key, file patterns and Ctrl keys: {wrong}"


def test_a_message_reads_in_chinese_in_either_unit():
    text = t("gurps.knockback", "{who} takes {yards} yd of knockback.", who=Name(1, "守卫"), yards=10)
    assert render(text, "zh_CN") == "守卫被击退 10 码。"
    show_lengths_in("m")
    try:
        assert render(text, "zh_CN") == "守卫被击退 9.1 米。"
    finally:
        show_lengths_in("yd")


@pytest.mark.parametrize(("english", "term"), [("[Dd]esignat", "标定"), (r"^(Prime \S+|(not )?armed)$", "解除.*保险")])
def test_a_rules_term_is_always_the_same(entries, english, term):
    said = [translated for (_, text), translated in entries.items() if re.search(english, text)]
    assert said
    assert [each for each in said if not re.search(term, each)] == []


def test_terms_that_could_be_confused_are_kept_apart(entries):
    def ids_with(term):
        return {key for (key, _), translated in entries.items() if term in translated}

    assert ids_with("射数") == {"gurps.shots", "inq.weapon.shots"}  # What a weapon holds, never what it fires.
    assert ids_with("倒下") == set()
