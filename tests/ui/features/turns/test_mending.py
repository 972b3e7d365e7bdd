"""Mending a mistake, and the dice box."""

import pytest
from PySide6.QtWidgets import QApplication, QLineEdit

from tacmap.ui.features.turns.roll_list import AGAIN, MODIFIER, TOTAL
from tacmap.ui.shell.language import words
from tests.ui.features.turns.rolls import click_cell, retype_roll

GUN = {"name": "Gun", "skill": 12, "damage": "1d pi", "range": "150/1850", "shots": "30(3)"}
ASH = {"name": "Ash", "side": "players", "sheet": {"speed": 7, "weapons": [GUN]}}
GUARDS = [{"name": "Guard", "hex": [0, -2]}, {"name": "Other", "hex": [2, -2]}]


@pytest.fixture
def me(gm):
    me = gm(tokens=[ASH, *GUARDS])
    me.key("N")
    return me


def test_a_click_on_another_target_retargets_and_keeps_the_modifier(me):
    me.drag("Ash", "Guard")
    me.fill("Add a modifier", "-1 smoke")
    me.click("Other")
    action = me.session.action
    assert (action.targets, action.modifiers[0].reason) == ((me.token("Other").id,), "smoke")
    me.drag("Other", (4, -2))
    assert (me.session.action, me.token("Other").hex) == (None, (4, -2))


def test_a_modifier_is_added_after_the_turn_has_ended_and_the_dice_stay(me):
    me.drag("Ash", "Guard")
    me.type_total(13)
    me.key("N")
    ended = me.session.encounter
    retype_roll(me, 0, MODIFIER, "2")
    attack, *later = me.side.record.rolls.rolls
    assert (attack.answer, attack.question.need, bool(later)) == (13, 14, True)
    assert (me.session.encounter.turn, me.report("Ash")["ammo"]["Gun"]) == (ended.turn, 29)
    retype_roll(me, 0, MODIFIER, "0")
    assert [(roll.answer, roll.question.need) for roll in me.side.record.rolls.rolls] == [(13, 12)]
    me.key("Ctrl+Z", "Ctrl+Z")
    assert me.session.encounter == ended


def test_a_bad_total_keeps_the_keyboard_and_a_die_rolls_again(me):
    me.drag("Ash", "Guard")
    me.type_total(13)
    steps = me.session.history.index
    retype_roll(me, 0, TOTAL, "99")
    me.key("N")
    assert (me.session.history.index, isinstance(QApplication.focusWidget(), QLineEdit)) == (steps, True)
    me.key("Esc")
    click_cell(me, 0, AGAIN)
    assert me.session.history.index == steps + 1


def test_many_rolls_make_no_widgets(gm):
    me = gm(tokens=[{"name": f"Guard {n}", "hex": [n, 0]} for n in range(12)])
    me.key("Ctrl+A")
    me.fill("Find a skill", "dx")
    table = me.side.record.rolls
    me.side.record.setCurrentWidget(table)
    assert (len(table.rolls), table.findChildren(QLineEdit)) == (12, [])


@pytest.mark.parametrize(("answer", "at"), [("Move, then", (0, 9)), ("End the turn without", (0, 0))])
def test_ending_the_turn_asks_about_a_move_that_is_too_far(me, answer, at):
    me.drag("Ash", (0, 9))
    me.key("N")
    assert (me.workspace.token.name, "not made this move" in me.notice) == ("Ash", True)
    me.push(answer)
    assert (me.token("Ash").hex, me.workspace.token.name) == (at, "Guard")


def test_ending_the_turn_asks_about_a_roll_that_waits(gm):
    me = gm(tokens=[ASH, *GUARDS], switches={"own_dice": ["players"]})
    me.key("N")
    me.fill("Find a skill", "dx")
    me.key("N")
    assert (me.session.encounter.turn.active, "waits for its roll" in me.notice) == (me.token("Ash").id, True)
    me.push("End the turn without it")
    assert me.session.encounter.turn.active == me.token("Guard").id


def test_a_total_typed_before_overriding_is_kept(gm):
    me = gm(tokens=[{**ASH, "conditions": ["stunned"]}, *GUARDS])
    me.drag("Ash", "Guard")
    assert me.attack.roll_bar.roll_button.text().startswith("Do it anyway")
    me.type_total(13)
    assert me.session.history.present.resolved.asked[0][1] == 13


def test_typing_goes_on_in_the_dice_box_after_an_error(me):
    me.fill("Roll any dice", "3d vs many")
    assert "not a number" in me.notice
    me.key("N")
    assert (me.workspace.token.name, me.side.record.dice.text().lower()) == ("Ash", "n")


@pytest.mark.parametrize(
    ("system", "typed", "result"),
    [
        ("gurps", "3d vs 12", "The roll succeeds"),
        ("gurps", "3d6 VS 3", "The roll fails"),
        ("gurps", "2d1+1 vs 5", "Rolled 3: 2 under 5"),
        ("fudge", "4dF+6 vs Good", "The roll succeeds"),
        ("fudge", "4dF vs 5", "The roll fails"),
        ("inquisitor", "d100 vs 55%", "The roll succeeds by"),
    ],
)
def test_the_dice_box_rolls_against_a_number(gm, system, typed, result):
    me = gm(system=system)
    me.fill("Roll any dice", typed)
    assert result in me.log
    assert not any(line.public for line in me.session.encounter.log)


@pytest.mark.parametrize("typed", ["+3 aimed", "aimed +3", "3"])
def test_a_late_modifier_is_typed_as_on_the_attack_card(me, typed):
    me.drag("Ash", "Guard")
    me.type_total(13)
    click_cell(me, 0, MODIFIER)
    QApplication.focusWidget().insert(typed)
    me.key("Return")
    assert me.session.history.present.resolved.asked[0][0].need == 15
    assert ("+3 aimed" in words(me.session.history.present.label)) == ("aimed" in typed)
