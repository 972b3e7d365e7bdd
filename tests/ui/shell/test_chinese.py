"""The two windows in Chinese."""

import re

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QLocale, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QTextEdit

from tacmap.files.importers.text.templates import read_template
from tacmap.files.store.settings import Settings
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.schema import InputError, to_json
from tacmap.text import render
from tacmap.ui.features.library.entry_list import EntryList
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.features.turns.record import LogView
from tacmap.ui.shell.language import set_language

SYSTEMS = ["gurps", "fudge", "inquisitor"]
LEFT_IN_LATIN = {"Enter", "Esc", "Acc", "RoF", "Malf"}


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    set_language("en")


def shootout(gm, system, language="zh_CN", **document):
    """Every name is Chinese, so any English on show is the program's."""
    sheet = {"weapons": [{**to_json(generic_weapons(system)[0]), "name": "手枪"}]}
    tokens = [
        {"name": "斥候", "hex": [0, 0], "side": "players", "sheet": sheet},
        {"name": "守卫", "hex": [0, -3], "facing": 3, "sheet": sheet},
    ]
    return gm(language=language, system=system, tokens=tokens, **document)


def shown_in(panel):
    QApplication.processEvents()
    readers = {QLabel: QLabel.text, QAbstractButton: QAbstractButton.text, QComboBox: QComboBox.currentText}
    readers[QTextEdit] = QTextEdit.toPlainText
    texts = [read(each) for kind, read in readers.items() for each in panel.findChildren(kind) if each.isVisible()]
    return "\n".join(texts)


def english_in(text):
    """Words, that is: not capitals such as HP, or dice."""
    return set(re.findall(r"[A-Za-z]*[a-z]{2}[A-Za-z]*", text)) - LEFT_IN_LATIN


def first_menu(me):
    return me.window.menuBar().actions()[0].text()


def players_log(me):
    me.key("Ctrl+Shift+L")
    return QApplication.clipboard().text()


def type_full_width(me, digits):
    for digit in digits:
        event = QKeyEvent(QEvent.Type.KeyPress, ord(digit), Qt.KeyboardModifier.NoModifier, digit)
        QApplication.sendEvent(QApplication.focusWidget(), event)


@pytest.mark.parametrize(
    ("preferred", "menu"),
    [(["zh-Hans-CN", "en-US"], "文件(&F)"), (["zh-SG"], "文件(&F)"), (["en-GB", "zh-CN"], "&File"), (["de"], "&File")],
)
def test_the_system_language_is_followed(gm, monkeypatch, preferred, menu):
    monkeypatch.setattr(QLocale, "uiLanguages", lambda *_: preferred)
    assert first_menu(gm(language=Settings().language)) == menu


def test_each_window_is_set_on_its_own(start, duel, qtbot):
    me = start(duel)
    me.key("Ctrl+P")
    players = me.workspace.part(Stage).window
    qtbot.waitExposed(players)
    me.window.activateWindow()
    qtbot.waitUntil(me.window.isActiveWindow)
    me.push("Show them everything")
    me.drag("Ash", "Guard")
    me.key("Ctrl+Return")

    def choose(command, menu, language):
        me.window.activateWindow()
        qtbot.waitUntil(me.window.isActiveWindow)
        me.command(command)
        qtbot.waitUntil(lambda: first_menu(me) == menu and players.showing.language == language)
        me.window.activateWindow()
        qtbot.waitUntil(me.window.isActiveWindow)

    choose("Players' language 简体中文", "&File", "zh_CN")
    assert "Ash 用 Pistol 射击 Guard。" in players_log(me)
    assert "Ash attacks Guard" in shown_in(me.side)

    choose("Players' language English", "&File", "en")
    choose("Language 简体中文", "文件(&F)", "en")
    assert "Ash shoots at Guard with Pistol." in players_log(me)
    assert "Ash 用 Pistol 攻击 Guard。" in shown_in(me.side)

    choose("与我相同", "文件(&F)", "zh_CN")


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_shot_shows_no_english(gm, system):
    me = shootout(gm, system)
    me.drag("斥候", "守卫")
    panel = shown_in(me.side)
    assert "斥候 → 守卫" in panel
    me.key("Ctrl+Return")
    log, told = shown_in(me.side), players_log(me)
    assert "掷出" in log and "守卫" in told
    assert not english_in("\n".join((panel, log, told)))


@pytest.mark.parametrize(
    ("system", "typed", "logged"),
    [("gurps", "１２", "掷出 12"), ("fudge", "－２", "掷出 -2"), ("inquisitor", "４７", "掷出 47")],
)
def test_full_width_digits_are_a_total(gm, system, typed, logged):
    me = shootout(gm, system, switches={"own_dice": ["players"]})
    me.drag("斥候", "守卫")
    type_full_width(me, typed)
    me.key("Return", "Ctrl+Return")
    assert logged in shown_in(me.side)


def test_full_width_dice_are_rolled(gm):
    me = shootout(gm, "gurps")
    me.fill("自由掷骰", "２ｄ＋１００")
    assert re.search(r"2d\+100 掷出 1[01]\d", shown_in(me.side))


def test_a_demo_and_qts_own_buttons_are_in_chinese(gm):
    me = gm(language="zh_CN")
    me.window.document.open_demo("first-fight")
    assert list(me.report("守卫 1")["ammo"]) == ["卡宾枪"]
    assert me.scene.map.dressing.annotations[0].text == "农舍"
    assert QCoreApplication.translate("QPlatformTheme", "Cancel") == "取消"


@pytest.mark.parametrize("line", ["守卫：手枪 12", "守卫: Pistol 12"])
def test_a_template_names_its_weapon_in_either_language(gm, line):
    gm(language="zh_CN")
    assert [(each.name, each.skill) for each in read_template(line, "gurps").sheets["gurps"].weapons] == [
        ("9mm 手枪", 12)
    ]


@pytest.mark.parametrize(
    ("system", "key", "armour", "line"),
    [
        (
            "gurps",
            "dr",
            {"torso": 8, "vitals": 8, "right_arm": 2, "left_leg": 1, "right_leg": 1},
            "躯干 8, 右臂 2, 双腿 1",
        ),
        ("inquisitor", "armour", {"chest": 6, "right_arm": 2}, "胸部 6, 右臂 2"),
    ],
)
def test_armour_is_shown_and_typed_by_chinese_locations(gm, system, key, armour, line):
    me = gm(language="zh_CN", system=system, tokens=[{"name": "Ash", "sheet": {key: armour}}])
    me.key("U")
    me.click("Ash")
    [field] = (each for each in me.window.findChildren(QLineEdit) if each.isVisible() and "右臂" in each.text())
    assert sorted(field.text().split(", ")) == sorted(line.split(", "))
    me.fill(field.accessibleName(), line.replace("2", "3"))
    assert getattr(me.token("Ash").sheets[system], key)["right_arm"] == 3


def test_a_demos_melee_weapons_are_in_chinese(gm):
    me = gm(language="zh_CN")
    me.window.document.open_demo("sword-and-bow")
    assert [each.name for each in me.token("骑士").sheets["gurps"].melee] == ["阔剑（挥击）", "阔剑（刺击）"]


@pytest.mark.parametrize(("keys", "name"), [((), "侦察兵"), (("N",), "Scout")])
def test_a_demo_follows_the_language_until_it_is_played(start, qtbot, keys, name):
    me = start(demo=True)
    me.key(*keys)
    me.command("Language 简体中文")
    qtbot.waitUntil(lambda: first_menu(me) == "文件(&F)")
    assert me.scene.tokens[0].name == name


def test_a_weapons_damage_is_shown_and_typed_with_its_chinese_type(gm):
    me = shootout(gm, "gurps")
    me.key("U")
    me.click("斥候")
    assert "2d+2 贯通" in shown_in(me.side)
    me.push("手枪")
    assert me.field("伤害").text() == "2d+2 贯通"
    me.fill("伤害", "3d 大型贯通")
    assert str(parse_damage(me.token("斥候").sheets["gurps"].weapons[0].damage)) == "3d pi+"


def test_a_template_takes_chinese_attributes_and_lists_its_fields_in_chinese(gm):
    gm(language="zh_CN")
    sheet = read_template("强盗：力量 12，敏捷 11，闪避 9，手雷 13", "gurps").sheets["gurps"]
    assert (sheet.st, sheet.dx, sheet.dodge, sheet.weapons[0].name) == (12, 11, 9, "破片手榴弹")
    with pytest.raises(InputError) as refused:
        read_template("强盗：魅力值高 12", "gurps")
    assert "闪避" in render(refused.value.text, "zh_CN")


@pytest.mark.parametrize(("language", "typed", "found"), [("zh_CN", "手雷", "手榴弹"), ("en", "smg", "Submachine gun")])
def test_the_library_knows_nicknames(gm, language, typed, found):
    me = gm(language=language)
    me.key("L")
    entries = me.window.findChild(EntryList)
    entries.narrow(typed)
    assert found in entries.entry.item.name


def test_the_empty_log_has_room_for_its_hint(gm):
    log = gm(language="zh_CN").window.findChild(LogView)
    page = log.document()
    assert page.size().height() - 2 * page.documentMargin() >= 1.4 * log.fontMetrics().height()
