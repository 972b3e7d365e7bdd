"""What Ctrl+K puts first, and the manual's search."""

from tacmap.ui.features.help.finder import everything_to_find
from tacmap.ui.features.help.manual import Manual
from tacmap.ui.features.help.phrases import PHRASES, in_every_language
from tacmap.ui.widgets.search import best_first

ASH = {"name": "Ash", "hex": [0, 0]}
FIRST = {
    "modifier": "Add a modifier",
    "private note": "Dressing: Pinned note",
    "token art": "Choose a picture…",
    "portrait": "Choose a picture…",
    "make player": "Side: Players",
    "move the party": "Scenes: Take the party here",
    "next scene": "Scenes: Next scene",
    "change target": "Change the target",
    "hands": "Set what a figure holds",
    "chinese": "Language: Same as the system",
    "secret": "Hide from the players, or show",
    "side": "Side: Players",
    "heal": "Damage or heal a figure",
    "pen": "Dressing: Pen",
    "头像": "Choose a picture…",
    "换目标": "Change the target",
}


def test_what_a_gm_types_finds_the_right_thing_first(gm):
    found = everything_to_find(gm(tokens=[ASH]).window)
    assert {typed: best_first(found, typed)[0].text for typed in FIRST} == FIRST


def test_enter_with_nothing_typed_runs_nothing(gm):
    me = gm(tokens=[ASH])
    before = me.session.history.present
    me.command("")
    assert me.session.history.present is before


def test_every_phrase_finds_its_command_first(gm):
    window = gm(tokens=[ASH]).window
    found = everything_to_find(window)
    assert {*PHRASES} <= {command.label.id for command, _ in window.commands.actions}
    phrases = [each for listed in PHRASES.values() for each in in_every_language(listed)]
    assert len(phrases) == len({*phrases})
    assert [each for each in phrases if each not in best_first(found, each)[0].phrases] == []


def test_a_command_that_needs_a_figure_says_so_and_a_tip_goes_to_its_field(gm):
    me = gm(tokens=[ASH])
    me.command("make player")
    assert me.window.notices.notice.details[0].english == "Select a figure first."
    me.click("Ash")
    me.command("hit points")
    assert me.field("Damage or healing").hasFocus()


def test_the_manual_finds_separate_words_says_when_it_finds_nothing_and_lists_no_programmers_page(gm):
    me = gm()
    me.window.commands.trigger("help.manual")
    manual = me.window.findChild(Manual)

    def listed():
        items = map(manual.contents.item, range(manual.contents.count()))
        return [each.text() for each in items if not each.isHidden()]

    assert "Architecture" not in listed()
    manual.search.setText("forgot modifier")
    assert listed()
    assert manual.nothing.isHidden()
    manual.search.setText("qqq")
    assert (listed(), manual.nothing.isVisible()) == ([], True)


def test_turning_left_is_not_about_initiative(gm):
    found = [each.text for each in best_first(everything_to_find(gm(tokens=[ASH]).window), "initiative")]
    assert found and not [each for each in found if each.startswith(("Turn left", "Turn the picture"))]


def test_an_action_sought_with_nobody_selected_says_what_to_do(gm):
    me = gm(tokens=[ASH])
    me.command("grapple")
    assert me.notice == "Take another action"
