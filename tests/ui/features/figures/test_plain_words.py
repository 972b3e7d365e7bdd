"""The card and the roll bar say what will happen, and say it once."""

import pytest
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton

from tacmap.text import render
from tacmap.ui.shell.app import application
from tacmap.ui.shell.theme import font
from tacmap.ui.widgets.basic import abridged

CLUB = {"melee": [{"name": "Club", "skill": 12, "damage": "1d cr"}]}


def pair(gm, system="gurps", switches=None, **ash):
    tokens = [
        {"name": "Ash", "hex": [0, 1], "side": "players", "facing": 0, **ash},
        {"name": "Bo", "hex": [0, 0], "facing": 3, **({"sheet": CLUB} if system == "gurps" else {})},
    ]
    return gm(system=system, tokens=tokens, switches=switches or {})


@pytest.mark.parametrize("system", ["gurps", "fudge", "inquisitor"])
def test_contest_then_the_opponent_needs_no_skill_first(gm, system):
    me = pair(gm, system)
    me.click("Ash")
    me.push("Contest")
    assert me.side.figure.card.scores.advice.isVisible()
    me.click("Bo")
    assert (me.session.action.kind, me.session.action.targets) == ("check", (me.token("Bo").id,))


@pytest.mark.parametrize("way", ["Escape", "Contest"])
def test_a_contest_can_be_called_off(gm, way):
    me = pair(gm)
    me.click("Ash")
    me.push("Contest")
    (me.key if way == "Escape" else me.push)(way)
    assert not me.side.figure.card.scores.advice.isVisible()
    me.click("Bo")
    assert (me.session.action, me.workspace.token.name) == (None, "Bo")


def test_a_modifier_shows_in_the_need_while_it_is_typed(gm):
    me = pair(gm, switches={"own_dice": ["players", "foes"]}, sheet={"dodge": 9})
    me.drag("Bo", "Ash")
    me.type_total(9)
    bar = me.side.attack.roll_bar
    bar.roll("dodge")
    QTest.keyClicks(bar.modifier, "+2")
    assert "≤ 11" in bar.prompt.text() and "≤ 11" in bar.roll_button.text()


def test_a_timed_condition_is_one_tag(gm):
    me = pair(gm, conditions=["immobile"], sheet={"state": {"lasting": {"immobile": 240}}})
    me.click("Ash")
    tags = me.side.figure.card.conditions
    shown = [each.text() for kind in (QPushButton, QLabel) for each in tags.findChildren(kind) if each.isVisible()]
    assert [each for each in shown if "240" in each or "Paralysed" in each or "Immobile" in each] == [
        "Paralysed · 240 s left ×"
    ]


def test_a_grappled_figure_is_offered_no_feint_or_wait(gm):
    me = pair(gm, conditions=["grappled"], sheet=CLUB)
    labels = {render(each.label) for each in me.session.offers(me.token("Ash").id)}
    assert "Break free" in labels and not labels & {"Feint", "Wait to strike"}


def test_a_feint_has_a_chance_to_win_and_not_to_hit(gm):
    me = pair(gm, sheet=CLUB)
    me.click("Ash")
    me.push("Feint")
    me.click("Bo")
    assert me.side.attack.roll_bar.captions[0].text() == "to win"


def test_the_card_shows_the_notes(gm):
    me = pair(gm, notes="Summons bats.\nFears bells.")
    me.click("Ash")
    assert me.side.figure.card.notes.text() == "Summons bats. Fears bells."


def test_a_short_chip_keeps_the_ending_that_names_an_attack():
    application()
    metrics = QFontMetrics(font(11))
    room = metrics.horizontalAdvance(" (Acid Breath)") * 3 // 2
    assert abridged("Innate Attack (Corrosion) (Acid Breath)", metrics, room).endswith("… (Acid Breath)")
