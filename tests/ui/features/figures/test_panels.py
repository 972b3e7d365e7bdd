"""The panels show what matters, whole and without scrolling."""

import json

import pytest
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QScrollArea, QToolButton

from tacmap.assets import resource
from tacmap.ui.features.odds.compare_panel import ComparePanel
from tacmap.ui.features.turns.roll_list import TOTAL
from tacmap.ui.features.turns.strip import TurnStrip
from tacmap.ui.map.labels import pill
from tacmap.ui.shell.theme import DARK
from tacmap.ui.tools.chips import chips_of
from tests.ui.features.turns.rolls import retype_roll


def demo(gm, name):
    return gm(**json.loads(resource("demos", f"{name}.json").read_bytes()))


def scroll_of(panel):
    QApplication.processEvents()
    return panel.findChild(QScrollArea).verticalScrollBar()


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("first-fight", "Skill 15 · Damage 4d+2 pi"),
        ("fudge", "Skill Great · Damage factor 3"),
        ("inquisitor", "Damage 2D10+4 · Type Pistol"),
    ],
)
def test_a_weapon_shows_its_chief_figures(gm, name, line):
    me = demo(gm, name)
    me.key("N")
    me.push("Sheet")
    assert me.side.figure.sheet.weapons.stat_lines[0].text() == line


def test_a_long_name_leaves_room_for_the_figures(gm):
    weapon = {"name": "Long " * 12, "skill": 12, "damage": "2d+1 pi+"}
    me = gm(tokens=[{"name": "Ash", "hex": [0, 0], "sheet": {"weapons": [weapon]}}])
    me.key("]")
    me.push("Sheet")
    assert me.side.figure.sheet.weapons.stat_lines[0].fitted == "12 · 2d+1 pi+"


def test_long_names_that_begin_alike_stay_apart(gm):
    weapons = [{"name": f"Shoulder-fired recoilless launcher ({shell})"} for shell in ("smoke", "flare")]
    me = gm(tokens=[{"name": "Ash", "hex": [0, 0], "sheet": {"weapons": weapons}}])
    me.key("]")
    me.push("Sheet")
    assert "flare" in me.side.figure.sheet.weapons.folds[1][0].heading.text()
    assert "flare" in chips_of(me.scene, me.token("Ash"), me.view.camera)[1].text


def test_chips_keep_still_through_a_small_turn(gm):
    me = demo(gm, "first-fight")
    me.key("N")
    before = me.chip()
    me.key("Q")
    assert me.chip() == before


def test_the_next_figure_starts_at_the_top_with_room_for_its_armour(gm):
    armoured = {"dr": {"skull": 5, "torso": 12, "legs": 3}}
    me = gm(tokens=[{"name": "Ash", "hex": [0, 0]}, {"name": "Bo", "hex": [0, 3], "sheet": armoured}])
    me.side.setSizes([250, 350])
    me.click("Ash")
    me.push("Sheet")
    narrow, bar = me.field("DR").width(), scroll_of(me.side.figure.sheet)
    bar.setValue(40)
    me.key("E")
    assert bar.value() == 40
    me.click("Bo")
    assert (bar.value(), me.field("DR").width() > 2 * narrow) == (0, True)


def test_an_open_comparison_does_not_scroll_the_next_attack(gm, qtbot):
    me = demo(gm, "first-fight")
    compare, bar = me.window.findChild(ComparePanel), scroll_of(me.attack)
    me.key("N", "F")
    me.push("Compare options")
    qtbot.waitUntil(lambda: bar.value() > 0)
    me.key("Esc", "F")
    qtbot.waitUntil(lambda: bool(compare.options))
    assert scroll_of(me.attack).value() == 0


def test_the_button_says_that_a_typed_total_will_be_used(gm):
    me = demo(gm, "first-fight")
    me.key("N", "F")
    button = me.attack.roll_bar.roll_button
    untyped = button.text()
    me.key("9")
    assert button.text() == "Use 9 (Enter)"
    me.key("Backspace")
    assert button.text() == untyped


def test_a_roll_brings_the_log_forward_but_going_back_does_not(gm):
    me = demo(gm, "first-fight")
    record = me.side.record
    record.setCurrentWidget(record.history)
    me.key("N", "F", "Ctrl+Return")
    assert record.currentWidget() is record.log
    record.setCurrentWidget(record.history)
    me.key("Ctrl+Z", "Ctrl+Y")
    assert record.currentWidget() is record.history


def test_the_last_rolls_stay_open_only_for_a_correction(gm):
    me = demo(gm, "first-fight")
    record = me.side.record
    me.key("N", "F", "Ctrl+Return")
    record.setCurrentWidget(record.rolls)
    retype_roll(me, 0, TOTAL, "15")
    assert (record.currentWidget(), "rolls 15" in me.log) == (record.rolls, True)
    me.key("N", "F", "Ctrl+Return")
    assert record.currentWidget() is record.log


def test_a_long_order_counts_the_figures_out_of_view(gm):
    me = gm(tokens=[{"name": f"Guard {n}", "hex": [n, 0]} for n in range(24)])
    strip = me.window.findChild(TurnStrip)
    before, after = strip.out_of_view()
    assert (before, after > 0) == (0, True)
    me.click(QPointF(strip.width() - 9, 9), on=strip)
    before, after = strip.out_of_view()
    assert (before > 0, after, me.workspace.token_ids) == (True, 0, ())


def test_a_demo_says_what_to_try(gm):
    me = gm()
    me.command("demo spraying")
    assert "Shift" in me.notice


def test_the_view_zooms_to_the_figures(gm):
    me = gm(tokens=[{"name": "Ash", "hex": [0, 0]}, {"name": "Bo", "hex": [9, 0]}])
    me.view.look(me.view.camera._replace(centre=(300.0, 0.0), scale=2.0))
    me.key(".")
    assert me.view.camera.scale > 30
    assert all(me.view.camera.shows(me.scene.grid.centre(token.hex), margin=100) for token in me.scene.tokens)


def test_the_file_dialog_is_in_the_windows_language(gm):
    me, seen = gm(language="zh_CN"), []

    def read_and_close():
        dialog = me.window.findChild(QFileDialog)
        seen.extend(dialog.labelText(each) for each in QFileDialog.DialogLabel)
        dialog.reject()

    QTimer.singleShot(0, read_and_close)
    QFileDialog.getOpenFileName(me.window, options=QFileDialog.Option.DontUseNativeDialog)
    assert [text.isascii() for text in seen] == [False] * len(QFileDialog.DialogLabel)


def test_a_long_list_of_conditions_takes_a_second_line(qapp):
    def height(conditions):
        return pill((("Ash", "text"), (conditions, "danger")), False, 11, DARK, 1.0).height()

    assert height("Stunned · Shock -4 · Right leg out · Reeling · Burning") > height("Stunned · Shock -4")


def test_a_weapon_is_removed_from_every_selected_figure_in_one_step(gm):
    kits = {"Ash": ("Rifle", "Pistol"), "Bo": ("Pistol", "Rifle"), "Cy": ("Pistol",)}
    sheets = {who: {"weapons": [{"name": name} for name in names]} for who, names in kits.items()}
    me = gm(tokens=[{"name": who, "hex": [2 * n, 0], "sheet": sheets[who]} for n, who in enumerate(kits)])
    before = me.scene
    me.workspace.select(token.id for token in before.tokens)
    me.push("Sheet")
    buttons = me.side.figure.sheet.weapons.folds[0][0].findChildren(QToolButton)
    next(each for each in buttons if each.accessibleName() == "Remove weapon").click()
    assert [[each.name for each in token.sheets["gurps"].weapons] for token in me.scene.tokens] == [["Pistol"]] * 3
    me.key("Ctrl+Z")
    assert me.scene == before
