"""Running a figure from its card: weapons, rolls, conditions, damage and healing."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea, QToolButton

from tacmap.assets import resource
from tacmap.files.store.library import Library
from tacmap.files.store.settings import home
from tacmap.ui.features.odds.compare_panel import ComparePanel
from tacmap.ui.features.turns.strip import TurnStrip
from tacmap.ui.shell.language import words
from tests.ui.driver import CTRL, LEFT

SYSTEMS = ["gurps", "fudge", "inquisitor"]
TRIO = [{"name": name, "hex": [3 * n, 0]} for n, name in enumerate(("Ash", "Bo", "Cy"))]


def click_score(me, key):
    scores = me.side.figure.card.scores
    QApplication.processEvents()
    item = scores.chips.item([score.key for score in scores.shown].index(key))
    QTest.mouseClick(scores.chips.viewport(), LEFT, pos=scores.chips.visualItemRect(item).center())
    QApplication.processEvents()


def rollers(me):
    actions = me.session.history.present.actions
    return [me.scene.token(question.by).name for done in actions for question, _ in done.asked]


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_a_laden_figure_and_an_order_of_sixteen_fit_a_laptop(gm, language):
    sheet = {
        "weapons": [{"name": f"Gun {n}", "shots": "30(3)"} for n in range(6)],
        "melee": [{"name": f"Blade {n}"} for n in range(6)],
        "skills": {f"Skill {n}": 12 for n in range(60)},
    }
    hero = {"name": "Ash", "hex": [0, 3], "sheet": sheet, "conditions": ["Cursed", "Hungry"]}
    me = gm(language=language, tokens=[hero, *({"name": f"Guard {n}", "hex": [n, 0]} for n in range(15))])
    me.window.resize(1366, 700)
    me.key("N")
    me.click("Ash")
    me.side.figure.card.harm.amount.entered.emit("9")
    QApplication.processEvents()
    assert me.side.figure.card.findChild(QScrollArea).verticalScrollBar().maximum() == 0
    assert me.window.findChild(TurnStrip).out_of_view() == (0, 0)


def test_the_strip_shows_health_and_the_action_and_the_ways_are_whole(gm):
    me = gm(**json.loads(resource("demos", "first-fight.json").read_bytes()))
    me.key("N", "F")
    for way in me.attack.ways:
        assert max(map(way.fontMetrics().horizontalAdvance, way.text().splitlines())) < way.width()
    actor = me.workspace.token
    me.key("Ctrl+Return")
    assert me.window.findChild(TurnStrip).lines_of(actor.id) == (actor.name, "12/12 HP", "Attack")


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_melee_weapon_is_added_edited_kept_and_removed(gm, system):
    me = gm(system=system, tokens=TRIO)
    me.click("Ash")
    me.push("Sheet")
    weapons = me.side.figure.sheet.weapons
    weapons.menu.aboutToShow.emit()
    melee_menu = weapons.menu.actions()[-1]
    melee_menu.menu().actions()[0].trigger()
    (mode,) = me.token("Ash").sheets[system].melee
    assert me.session.system.status(me.scene, me.token("Ash")).in_hand == mode.id
    weapons.folds[-1][1].edited.emit("name", "Old faithful")
    buttons = {each.accessibleName(): each for each in weapons.folds[-1][0].findChildren(QToolButton)}
    buttons["Save weapon to the library"].click()
    buttons["Remove weapon"].click()
    assert me.token("Ash").sheets[system].melee == ()
    library = Library(home())
    library.load()
    assert [(type(each.item), each.item.name) for each in library.entries] == [(type(mode), "Old faithful")]
    me.key("L")
    me.fill("Search the library", "faithful")
    me.key("N")
    assert [each.name for each in me.token("Ash").sheets[system].melee] == ["Old faithful"]
    assert (me.session.encounter.turn.round, me.field("Search the library").text().lower()) == (0, "n")


def test_a_number_key_or_a_click_takes_a_melee_weapon_in_hand(gm):
    sheet = {"weapons": [{"name": "Gun"}], "melee": [{"name": "Knife"}]}
    me = gm(tokens=[{"name": "Ash", "sheet": sheet}, {"name": "Bo", "hex": [0, -1], "side": "players"}])
    me.click("Ash")
    me.key("2", "F")
    assert me.session.action.kind == "strike"
    me.key("Esc")
    me.push("Gun")
    me.key("F")
    assert me.session.action.kind == "shoot"


def test_compare_ranks_the_options_of_a_blow(gm, qtbot):
    me = gm(**json.loads(resource("demos", "sword-and-bow.json").read_bytes()))
    me.drag("Knight", "Axeman")
    me.push("Compare options")
    compare = me.window.findChild(ComparePanel)
    qtbot.waitUntil(lambda: bool(compare.options), timeout=20_000)
    assert any("Deceptive" in words(option.label) for option in compare.options)


@pytest.mark.parametrize("system", SYSTEMS)
def test_one_click_rolls_for_all_as_one_step(gm, system):
    me = gm(system=system, tokens=TRIO)
    me.key("N", "Ctrl+A")
    before = me.session.encounter
    click_score(me, me.side.figure.card.scores.shown[0].key)
    assert (rollers(me), len(me.session.history.moments)) == (["Ash", "Bo", "Cy"], 3)
    me.key("Ctrl+Z")
    assert me.session.encounter == before


def test_a_group_roll_waits_for_a_player_and_names_who_lacks_the_skill(gm):
    sneak = {"sheet": {"skills": {"Stealth": 12}}}
    tokens = [{**TRIO[0], **sneak, "side": "players"}, {**TRIO[1], **sneak}, TRIO[2]]
    me = gm(tokens=tokens, switches={"own_dice": ["players"]})
    me.key("N", "Ctrl+A")
    me.fill("Find a skill", "ste")
    assert "Cy" in me.notice
    me.type_total(9)
    QApplication.processEvents()
    assert (rollers(me), len(me.session.history.moments)) == (["Ash", "Bo"], 3)
    assert me.session.history.present.actions[0].asked[0][1] == 9


@pytest.mark.parametrize(("system", "level"), [("gurps", 13), ("fudge", "Good"), ("inquisitor", 60)])
def test_a_contest_against_a_figure_that_lacks_the_skill(gm, system, level):
    me = gm(system=system, tokens=[{**TRIO[0], "sheet": {"skills": {"Stealth": level}}}, TRIO[1]])
    me.click("Ash")
    me.push("Contest")
    click_score(me, next(each.key for each in me.side.figure.card.scores.shown if each.key.lower() == "stealth"))
    me.click("Bo")
    me.key("Return")
    assert rollers(me) == ["Ash", "Bo"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_typed_damage_takes_one_enter(gm, system):
    me = gm(system=system, tokens=TRIO)
    me.click("Ash")
    me.fill("Damage or healing", "4")
    assert me.session.system.status(me.scene, me.token("Ash")).health < 1
    assert (me.session.action, me.view.hasFocus()) == (None, True)


def test_a_plus_heals_and_leaving_the_field_does_nothing(gm):
    me = gm(tokens=[{"name": "Ash", "sheet": {"injury": 5}}])
    me.click("Ash")
    me.fill("Damage or healing", "+3")
    me.field("Damage or healing").setFocus()
    me.key("7")
    me.click("Ash")
    assert me.report("Ash")["hp"] == 8


def test_the_gm_names_a_condition_and_a_click_removes_it(gm, qtbot):
    me = gm(tokens=TRIO)
    me.click("Ash")
    conditions = me.side.figure.card.conditions
    for name in ("Cursed <b>", "STUNNED"):
        conditions.menu.popup(me.window.pos())
        QTest.keyClicks(conditions.menu.focusWidget(), name)
        QTest.keyClick(conditions.own, Qt.Key.Key_Return)
        assert not conditions.menu.isVisible()
    assert me.token("Ash").conditions == ("Cursed <b>", "stunned")
    me.push("Cursed <b>")
    assert me.token("Ash").conditions == ("stunned",)


def test_figures_that_differ_show_mixed(gm):
    me = gm(tokens=[{**TRIO[0], "sheet": {"st": 14, "dodge": 11}, "hidden": True}, TRIO[1]])
    me.key("Ctrl+A")
    assert ("Dodge", "Mixed") in me.side.figure.card.numbers.shown
    me.push("Sheet")
    assert (me.field("ST").text(), me.field("ST").placeholderText(), me.field("DX").text()) == ("", "Mixed", "10")
    me.fill("ST", "14")
    assert [token.sheets["gurps"].st for token in me.scene.tokens] == [14, 14]
    assert me.field("ST").placeholderText() == ""


def test_a_drag_onto_a_vehicle_gets_in(gm):
    truck = {"name": "Truck", "hex": [5, 0], "radius": 1, "sheet": {"traits": ["vehicle"]}}
    me = gm(tokens=[TRIO[0], truck])
    for keys in ({}, {"keys": CTRL}):
        me.drag("Ash", (4, 0), **keys)
        assert (me.token("Ash").hex, me.token("Ash").vehicle) == ((4, 0), me.token("Truck").id)
        me.key("Ctrl+Z")
        assert (me.token("Ash").hex, me.token("Ash").vehicle) == ((0, 0), None)
    me.key("Ctrl+Y")
    me.drag("Ash", (0, 0), keys=CTRL)
    assert me.token("Ash").vehicle is None


@pytest.mark.parametrize(
    ("system", "typed", "said"),
    [
        ("gurps", "3 cut left arm", "Ash is hit (Left arm) for 4"),
        ("gurps", "3 切割 左臂", "Ash is hit (Left arm) for 4"),
        ("gurps", "3, Skull", "Ash is hit (Skull) for 4"),
        ("inquisitor", "3 left leg", "Left leg"),
    ],
)
def test_typed_damage_may_end_in_a_location(gm, system, typed, said):
    me = gm(system=system, tokens=TRIO)
    me.click("Ash")
    me.fill("Damage or healing", typed)
    assert said in me.log


def test_damage_that_cannot_be_read_is_refused_in_plain_words(gm):
    me = gm(tokens=TRIO)
    me.click("Ash")
    me.fill("Damage or healing", "3 cut elbow")
    assert me.notice == "“elbow” in “3 cut elbow” is not understood"


def test_the_damage_field_says_whether_armour_counts(gm):
    me = gm(tokens=TRIO)
    me.click("Ash")
    assert me.field("Damage or healing").placeholderText().startswith("Damage before armour")
    me.window.document.open_demo("fudge")
    me.workspace.select([me.scene.tokens[0].id])
    assert me.field("Damage or healing").placeholderText() == "Damage after armour"


def test_one_escape_closes_the_list_of_conditions(gm):
    me = gm(tokens=TRIO)
    me.click("Ash")
    conditions = me.side.figure.card.conditions
    conditions.menu.popup(me.window.pos())
    QTest.keyClicks(conditions.own, "Cur")
    QTest.keyClick(conditions.own, Qt.Key.Key_Escape)
    assert (conditions.menu.isVisible(), me.token("Ash").conditions) == (False, ())
