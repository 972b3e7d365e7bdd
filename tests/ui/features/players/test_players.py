import gc
import json

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from tacmap.cli import main
from tacmap.play.knowledge.fog import fog_of
from tacmap.play.run.session import Session
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.scene import Cover, Scene, Token
from tacmap.schema import to_json
from tacmap.ui.features.players.monitor import Monitor
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.shell.app import build_window
from tacmap.ui.shell.workspace import Workspace
from tacmap.views.players import PlayerFrame
from tests.playing import encounter_of
from tests.ui.driver import ALT, SHIFT

ARMED = {"weapons": [to_json(generic_weapons("fudge")[0])]}
TOKENS = [
    {"name": "Ash", "hex": [0, 0], "side": "players", "sheet": ARMED},
    {"name": "<b>Guard</b>", "hex": [0, -6], "facing": 3, "sheet": ARMED},
    {"name": "Sniper", "hex": [5, -5], "hidden": True, "sheet": ARMED},
]
GUARD = TOKENS[1]["name"]


@pytest.fixture
def table(gm, qtbot):
    """The GM's window with the players' window open beside it."""

    def sit_down(**document):
        driver = gm(**{"system": "fudge", "tokens": TOKENS, **document})
        driver.key("Ctrl+P")
        stage = driver.workspace.part(Stage)
        if driver.scene.knowledge.fog == "off":
            driver.push("Show them everything")
        qtbot.waitExposed(stage.window)
        with qtbot.waitActive(driver.window):
            driver.window.activateWindow()
        return driver, stage

    return sit_down


def grabbed(stage):
    QApplication.processEvents()
    return stage.window.grab().toImage()


@pytest.mark.parametrize("fog", ["off", "sight"])
@pytest.mark.parametrize("to", [(3, -2), "Ash"])
def test_dragging_a_hidden_token_changes_nothing(table, fog, to):
    gm, stage = table(fog=fog)
    gm.key("N")
    before = grabbed(stage)
    gm.press("Sniper")
    for place in ((4, -3), to):
        gm.move(place)
        assert gm.workspace.preview.action
        assert grabbed(stage) == before
    gm.release(to)
    assert stage.window.showing.frame.declared is None
    assert len(stage.window.showing.frame.map.tokens) == 2
    assert not stage.window.showing.frame.map.shapes


def test_an_attack_shows_once_it_is_dropped_with_odds_only_for_the_players(table):
    gm, stage = table()
    before = grabbed(stage)
    gm.press("Ash")
    gm.move(GUARD)
    assert grabbed(stage) == before
    gm.release(GUARD)
    assert stage.window.showing.frame.cards[0].chance == pytest.approx(gm.session.question.chance)
    assert grabbed(stage) != before
    gm.key("Esc")
    gm.drag(GUARD, "Ash")
    assert all(card.whom != "Ash" for card in stage.window.showing.frame.cards)


def test_the_window_has_no_furniture_and_holds_no_secret(table):
    _, stage = table(fog="sight", cover=[{"line": [[2, -9], [2, 9]]}])
    assert stage.window.windowFlags() & Qt.WindowType.WindowDoesNotAcceptFocus
    assert stage.window.parent() is None and not stage.window.findChildren(QWidget)
    grabbed(stage)
    reached, queue = set(), [vars(stage.window)]
    while queue:
        each = queue.pop()
        assert not isinstance(each, Workspace | Session | Scene | Token | Cover)
        if id(each) not in reached and not callable(each) and not hasattr(each, "metaObject"):
            reached.add(id(each))
            queue += gc.get_referents(each)
    assert id(stage.window.showing.frame) in reached


@pytest.mark.parametrize(("key", "state"), [("Z", "frozen"), ("U", "frozen"), ("B", "curtain")])
def test_freeze_set_up_and_curtain_hold_back_a_move(table, key, state):
    gm, stage = table()
    gm.key(key)
    held = grabbed(stage)
    gm.drag("Ash", (1, 0))
    gm.key("X")
    assert (stage.state, grabbed(stage)) == (state, held)
    assert ("waiting" if key == "U" else state) in gm.window.findChild(Monitor).button.text()
    gm.key(key)
    assert stage.state == "live"
    assert gm.scene.grid.centre((1, 0)) in [token.at for token in stage.window.showing.frame.map.tokens]


def test_placing_a_figure_in_set_up_explores_nothing(table):
    gm, _ = table(fog="sight", cover=[{"line": [[2, -200], [2, 200]]}])
    gm.key("U")
    gm.drag("Ash", (4, -2))
    gm.drag("Ash", (0, 0))
    assert not gm.scene.knowledge.explored


@pytest.mark.parametrize("broken", ["views.presenter.watched_frame", "ui.features.players.screen.paint_hex_names"])
def test_a_failure_shows_the_curtain(table, monkeypatch, broken):
    gm, stage = table()
    gm.key("B")
    curtain = grabbed(stage)
    gm.key("B")
    monkeypatch.setattr(f"tacmap.{broken}", lambda *_: 1 / 0)
    gm.drag("Ash", (1, 0))
    assert grabbed(stage) == curtain
    assert stage.state == "curtain"


def test_another_encounter_opens_behind_the_curtain(table):
    gm, stage = table()
    gm.workspace.open(encounter_of(tokens=[{"name": "Ambusher"}]))
    assert stage.window.showing.frame is None


def test_the_window_outlives_the_gms(table):
    gm, stage = table()
    rebuilt = build_window(gm.workspace, gm.window.document)
    assert "live" in rebuilt.findChild(Monitor).button.text()
    assert isinstance(stage.window.showing.frame, PlayerFrame)
    rebuilt.deleteLater()


def test_the_gm_is_warned_when_it_is_minimised(table):
    gm, stage = table()
    stage.window.setWindowState(Qt.WindowState.WindowMinimized)
    assert stage.state == "stalled"
    assert "stopped drawing" in gm.notice


def test_cameras(table):
    gm, stage = table()
    gm.command("Follow my view")
    assert stage.window.showing.box == gm.view.camera.box
    followed = gm.view.camera.box
    gm.click("Sniper")
    gm.key("Ctrl+Right")
    assert stage.window.showing.box == followed
    gm.command("Follow the active")
    gm.key("N")
    left, top, right, bottom = box = stage.window.showing.box
    assert (left + right, top + bottom) == (0, 0)
    gm.command("Stay where")
    gm.key("N")
    assert stage.window.showing.box == box
    gm.command("1920")
    assert stage.window.size() == QSize(1920, 1080)


def test_pings_and_the_ruler(table):
    gm, stage = table()
    gm.move((2, -2))
    gm.key("X", "M")
    assert stage.window.showing.ping == (2, -2)
    gm.drag("Ash", GUARD)
    assert stage.window.showing.ruler == ((0, 0), (0, -6))
    gm.drag("Ash", GUARD, keys=ALT)
    assert stage.window.showing.ruler is None
    gm.drag("Sniper", "Ash")
    assert stage.window.showing.ruler is None


def test_a_coordinate_is_shown_and_can_be_typed(gm):
    gm = gm(system="fudge", tokens=TOKENS)
    gm.move((2, -2))
    assert gm.window.findChild(Monitor).place.text().startswith("C-1")
    gm.key("Ctrl+G", "F", "4", "2", "Return")
    assert gm.scene.grid.hex_at(gm.view.camera.centre) == (5, 40)


def test_the_clipboard_gets_only_what_is_public(gm):
    gm = gm(system="fudge", tokens=TOKENS)
    for shooter in (GUARD, "Sniper"):
        gm.drag(shooter, "Ash")
        gm.key("Ctrl+Return")
    gm.key("Ctrl+Shift+L")
    copied = QGuiApplication.clipboard().mimeData()
    assert GUARD in copied.text() and "Someone" in copied.text() and "Sniper" not in copied.text()
    assert not copied.hasHtml()
    gm.key("Ctrl+Shift+C")
    assert QGuiApplication.clipboard().image().size() == QSize(1280, 720)


def test_fog_by_hand(table):
    gm, stage = table(fog="manual")

    def figures():
        return len(stage.window.showing.frame.map.tokens)

    gm.key("O")
    gm.press((-1.0, -6.0))
    gm.move((1.0, -6.0))
    assert figures() == 1
    gm.release((1.0, -6.0))
    assert figures() == 2
    gm.choose("With", "Outline")
    gm.drag((-1.0, -7.0), (1.0, -5.0), keys=SHIFT)
    assert figures() == 1
    for corner in ((-2.0, -7.0), (2.0, -7.0), (0.0, -3.0)):
        gm.click(corner)
    gm.key("Return")
    assert figures() == 2
    gm.key("Ctrl+Z")
    assert figures() == 1
    gm.command("Cover everything")
    assert not fog_of(gm.scene).known


def test_render_gives_the_same_bytes_whatever_is_hidden(qapp, tmp_path):
    def drawn(tokens):
        (tmp_path / "in.json").write_text(json.dumps({"system": "fudge", "fog": "sight", "tokens": tokens}))
        assert main(["render", str(tmp_path / "in.json"), str(tmp_path / "out.png"), "--player"]) == 0
        return (tmp_path / "out.png").read_bytes()

    assert drawn(TOKENS) == drawn(TOKENS[:2]) != drawn(TOKENS[:1])
