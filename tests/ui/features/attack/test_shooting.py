import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from tacmap.ui.features.turns.roll_list import TOTAL
from tacmap.ui.shell.language import words
from tests.ui.driver import LEFT, RIGHT, SHIFT
from tests.ui.features.turns.rolls import retype_roll

GUN = {
    "name": "Gun",
    "skill": 14,
    "damage": "2d+2 pi",
    "acc": "2",
    "range": "150/1850",
    "rof": "3",
    "shots": "30(3)",
    "rcl": "2",
}
ASH = {
    "name": "Ash",
    "hex": [0, 0],
    "side": "players",
    "sheet": {"speed": 7, "weapons": [GUN, {**GUN, "name": "Spare", "skill": 12}]},
}
GUARD = {"name": "Guard", "hex": [0, -10], "facing": 3, "sheet": {"hp": 50, "dodge": 9, "dr": 2, "weapons": [GUN]}}
LOW_WALL = {"line": [[-2, -9.4], [2, -9.4]], "material": "low_brick_wall"}
ALL_TYPED = {"own_dice": ["players", "foes"]}


@pytest.fixture
def me(gm):
    return gm(tokens=[ASH, GUARD], cover=[LOW_WALL])


def need(me):
    return me.session.question.need


def test_a_shot_is_one_drag_and_one_key_and_one_undo(me):
    before = me.session.encounter
    me.drag("Ash", (0, -4), "Guard")
    assert [line.modifier.value for line in me.attack.modifiers.lines if line.isVisible()] == [14, -4]
    assert me.attack.roll_bar.figures[0].text() == "50%"
    exposure = {each.key: each.exposure for each in me.session.plan.locations}
    assert (exposure["left_leg"], exposure["torso"]) == ("covered", "exposed")
    me.key("Return")
    assert (me.token("Ash").hex, me.report("Ash")["ammo"]["Gun"], me.session.action) == ((0, 0), 29, None)
    assert "Ash" in me.side.record.log.toPlainText()
    me.key("Ctrl+Z")
    assert me.session.encounter == before


def test_the_odds_follow_the_pointer_and_nothing_is_spent_on_cancel(me):
    for cancel in (lambda: me.key("Esc"), lambda: me.press("Guard", button=RIGHT)):
        me.press("Ash")
        me.move(me.pixel("Guard") + QPointF(13, 13))
        assert (me.attack.isVisible(), me.session.action) == (True, None)
        assert words(me.workspace.preview.plan.caption).startswith("50%")
        cancel()
        me.release("Guard")
        assert (me.workspace.in_hand, me.session.history.index) == (None, 0)


def test_typed_dice_all_the_way(gm):
    me = gm(tokens=[ASH, GUARD], switches=ALL_TYPED)
    me.drag("Ash", "Guard")
    me.type_total(19)
    assert "cannot show 19" in me.notice
    me.type_total(10)
    assert me.session.question.purpose == "defense"
    me.key("Return")
    assert (me.session.question.purpose, need(me)) == ("dodge", 9)
    me.type_total(12)
    me.type_total(9)
    assert (me.report("Guard")["hp"], me.session.history.index) == (43, 1)


def test_ctrl_enter_rolls_for_everyone(gm):
    me = gm(tokens=[ASH, GUARD], switches=ALL_TYPED)
    me.drag("Ash", "Guard")
    me.key("7", "Ctrl+Return")
    assert (me.session.action, me.session.history.present.resolved.asked[0][1]) == (None, 7)


def test_a_roll_can_be_corrected_and_the_others_stay(gm):
    me = gm(tokens=[ASH, {**GUARD, "facing": 0}], switches=ALL_TYPED)
    me.drag("Ash", "Guard")
    me.type_total(10)
    me.type_total(9)
    me.command("Correct a roll")
    retype_roll(me, 1, TOTAL, "12")
    assert [answer for _, answer in me.session.history.present.resolved.asked] == [10, 12]
    assert (me.report("Guard")["hp"], me.report("Ash")["ammo"]["Gun"]) == (40, 29)


def test_the_gm_changes_modifiers_range_location_and_cover(me):
    me.drag("Ash", "Guard")
    me.fill("Add a modifier", "-1 smoke")
    assert need(me) == 9
    me.fill("Effective range", "3")
    assert need(me) == 12
    me.push("smoke")
    assert need(me) == 13
    body = me.attack.body
    me.click(body.centre_of("skull"), on=body)
    assert need(me) == 6
    me.click(body.centre_of("skull"), button=RIGHT, on=body)
    assert need(me) == 4
    me.key("Ctrl+Return")
    assert "The GM sets the range to 3 yd" in me.log


def test_the_three_ways_past_cover_stand_side_by_side(me):
    me.drag("Ash", "Guard")
    ways = [way for way in me.attack.ways if way.isVisible()]
    assert [way.isChecked() for way in ways] == [True, False, False]
    ways[1].click()
    assert me.session.action.options.location == "random"
    assert all("to hit" in way.text() for way in ways)


def test_a_covered_torso_is_not_preselected(gm):
    me = gm(tokens=[ASH, {**GUARD, "posture": "kneeling"}], cover=[{**LOW_WALL, "material": "wall", "height": 1.05}])
    me.drag("Ash", "Guard")
    assert not me.session.plan.refusals
    assert me.session.action.options.location != "torso"


def test_a_refusal_names_its_reason_and_can_be_overridden(gm):
    me = gm(tokens=[{**ASH, "sheet": {"weapons": [{**GUN, "range": "4/9"}]}}, GUARD])
    me.drag("Ash", "Guard")
    assert "9" in me.attack.roll_bar.refusal.text()
    me.push("Do it anyway")
    me.key("Ctrl+Return")
    assert "The GM overrides" in me.log


def test_weapons_by_key_and_by_chip(me):
    me.click("Ash")
    me.drag(me.chip(1), "Guard")
    assert need(me) == 8
    me.key("Esc", "2")
    me.drag("Ash", "Guard")
    assert need(me) == 8
    me.choose("Weapon", "Gun")
    assert need(me) == 10


def test_aiming_and_shooting_by_keyboard_alone(me):
    me.key("N", "F", "A")
    if me.session.action:
        me.key("Return")
    me.key("N", "N", "F")
    assert (me.session.encounter.turn.round, need(me)) == (2, 12)


def test_a_shooter_turns_to_his_target(gm):
    me = gm(tokens=[{**ASH, "facing": 3}, GUARD])
    me.drag("Ash", "Guard")
    me.key("Return")
    assert me.token("Ash").facing == 0


def test_a_short_move_is_made_at_once_and_a_long_one_waits(me):
    me.key("N")
    me.drag("Ash", (0, -2))
    assert me.token("Ash").hex == (0, -2)
    me.drag("Ash", (7, -8))
    assert (me.token("Ash").hex, me.attack.roll_bar.refusal.isVisible()) == ((0, -2), True)
    me.key("Return")
    assert me.token("Ash").hex == (7, -8)


def test_shift_drop_enters_an_occupied_hex(gm):
    me = gm(tokens=[ASH, {**GUARD, "hex": [0, -2]}])
    me.press("Ash")
    me.move("Guard", SHIFT)
    me.release("Guard", SHIFT)
    assert me.token("Ash").hex == (0, -2)


def test_names_stay_text(gm):
    name = "<b>R&D</b>"
    me = gm(tokens=[ASH, {**GUARD, "name": name}])
    me.drag("Ash", name)
    assert name in me.attack.title.text()
    me.key("Return")
    assert name in me.side.record.log.toPlainText()


@pytest.mark.parametrize(("system", "total"), [("Fudge", "-1"), ("Inquisitor", "96")])
def test_the_other_systems_use_the_same_panel_and_switching_loses_no_sheet(me, system, total):
    sheet = me.token("Ash").sheets["gurps"]
    me.choose("Rules", system)
    me.drag("Ash", "Guard")
    assert me.attack.body.isVisible()
    me.type_total(total)
    assert me.session.history.present.resolved.asked[0][1] == int(total)
    me.key("Esc")
    me.choose("Rules", "GURPS")
    assert (me.scene.system, me.token("Ash").sheets["gurps"]) == ("gurps", sheet)


def test_a_number_typed_over_another_counts_when_a_button_is_clicked(me):
    me.drag("Ash", "Guard")
    QTest.mouseClick(me.field("Shots"), LEFT)
    me.key("3")
    me.push("Roll")
    assert me.report("Ash")["ammo"]["Gun"] == 27


def test_the_right_click_menu_leads_to_damage_and_healing_ready_to_be_typed(me):
    for action, amount, hp in (("Take damage", "9", 43), ("Heal", "5", 48)):
        me.click("Guard", button=RIGHT)
        menu = QApplication.activePopupWidget()
        more = next(each for each in menu.findChildren(QMenu) if each.title().startswith("More actions"))
        menu.hide()
        next(each for each in more.actions() if each.text() == action).trigger()
        me.key(amount, "Return")
        assert me.report("Guard")["hp"] == hp
    assert next(line.weight for line in me.session.history.moments[1].encounter.log if line.public) == "heading"


def test_the_log_grows_to_show_a_whole_result_and_gives_way_to_the_next_attack(gm):
    me = gm(tokens=[ASH, GUARD], switches=ALL_TYPED)
    record, usual = me.side.record, me.side.record.height()
    me.drag("Ash", "Guard")
    me.fill("Shots", "3")
    for total in (5, 16, 9, 9, 9):
        me.type_total(total)
    QApplication.processEvents()
    assert usual < record.log.result_height <= record.log.height()
    me.drag("Ash", "Guard")
    QApplication.processEvents()
    assert record.height() == record.minimumHeight() < usual
