"""Scenes in the GM's window, and what the players learn of them."""

import pytest
from PySide6.QtCore import QModelIndex
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tacmap.scene import Knowledge
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.features.scenes.controls import SceneControls
from tacmap.ui.features.scenes.model import Scenes
from tacmap.ui.shell.language import words
from tacmap.views.players import player_frame
from tests.playing import log_of
from tests.ui.driver import CTRL, LEFT
from tests.ui.sketches import drop, hero, written

PISTOL = {"name": "Pistol", "skill": 14, "damage": "1d-4 pi", "range": "100/1000", "shots": "8(3)", "loaded": 5}
FARM = {
    "fog": "sight",
    "tokens": [
        {"name": "Ash", "side": "players", "sheet": {"injury": 2, "weapons": [PISTOL]}},
        {"name": "Guard", "hex": [0, -4], "facing": 3},
    ],
}


def titles(me):
    return [words(each.title) for each in me.session.campaign.scenes]


def click_scene(me, place):
    scenes = me.window.findChild(SceneControls).list
    QApplication.processEvents()
    QTest.mouseClick(scenes.viewport(), LEFT, pos=scenes.visualItemRect(scenes.item(place)).center())


def shoot(me):
    me.drag("Ash", "Guard")
    me.key("Ctrl+Return")


@pytest.fixture
def watched(gm):
    me = gm(**FARM)
    me.stage = me.workspace.part(Stage)
    me.stage.open()
    me.window.activateWindow()
    me.qtbot.waitUntil(me.window.isActiveWindow)
    yield me
    me.stage.close()


def test_scenes_are_added_renamed_reordered_and_deleted_and_all_of_it_is_undone(gm):
    me = gm(**FARM)
    farm, scenes = me.session.encounter, me.window.findChild(SceneControls).list
    me.push("New scene")
    me.command("Rename the scene")
    QTest.keyClicks(QApplication.focusWidget(), "Cellar")
    me.key("Return")
    assert (titles(me), me.scene.tokens) == (["Scene 1", "Cellar"], ())
    click_scene(me, 0)
    me.command("Copy the scene")
    scenes.model().moveRow(QModelIndex(), 0, QModelIndex(), 3)
    assert titles(me) == ["Scene 1 (copy)", "Cellar", "Scene 1"] == [scenes.item(n).text() for n in range(3)]
    me.command("Delete the scene")
    assert (titles(me), me.session.encounter) == (["Cellar", "Scene 1"], farm)
    me.push("Bring it back")
    assert len(titles(me)) == 3
    me.session.go_to(0)
    assert (titles(me), me.session.encounter) == (["Scene 1"], farm)


def test_nothing_of_a_prepared_scene_reaches_the_players(watched):
    me, stage = watched, watched.stage
    seen, controls = stage.window.showing, me.window.findChild(SceneControls)
    me.command("Copy the scene")
    assert controls.bar.isVisible()
    assert "The players are in “Scene 1”" in controls.whereabouts.text()
    me.drag("Ash", (3, 0))
    shoot(me)
    stage.ping((0, 0))
    assert me.log
    assert stage.window.showing == seen
    assert (log_of(me.session.encounter, public=True), me.scene.knowledge) == ("", Knowledge(fog="sight"))
    me.push("Back to the players")
    assert (stage.state, stage.window.showing.frame, controls.bar.isVisible()) == ("live", seen.frame, False)
    me.key("Ctrl+Z")
    assert me.session.preparing
    assert stage.window.showing.frame == seen.frame


@pytest.mark.parametrize("fog", ["sight", "off"])
def test_a_window_opened_while_preparing_shows_the_players_scene(gm, fog):
    me = gm(**FARM | {"fog": fog})
    theirs, stage = player_frame(me.session.encounter, live=True), me.workspace.part(Stage)
    me.command("Copy the scene")
    me.drag("Guard", (3, -4), keys=CTRL)
    stage.open()
    if fog == "off":
        assert stage.state == "curtain"
        me.push("Show them everything")
    assert stage.window.showing.frame == theirs
    me.drag("Ash", (2, 2), keys=CTRL)
    assert stage.window.showing.frame == theirs
    click_scene(me, 0)
    assert stage.state == "live"
    stage.close()


def test_the_party_arrives_behind_the_curtain_and_undo_takes_it_back(watched):
    me, stage = watched, watched.stage
    shoot(me)
    ash = me.token("Ash")
    me.key("Ctrl+Shift+N")
    me.push("Take the party here")
    me.click((2, 1))
    assert (me.token("Ash").hex, me.report("Ash")) == ((2, 1), me.session.system.report(ash))
    assert (stage.state, me.session.preparing, me.view.tool) == ("curtain", False, me.window.select_tool)
    me.push("Lift the curtain")
    assert (len(stage.window.showing.frame.map.tokens), stage.window.showing.frame.map.shapes) == (1, ())
    assert me.session.campaign.entry(1).packed.party == 0
    me.key("Ctrl+Z")
    assert (stage.state, me.scene.tokens, me.session.campaign.entry(1).packed.party) == ("curtain", (), 1)


def test_a_character_dropped_on_a_prepared_scene_is_a_foe(gm, tmp_path):
    me = gm(**FARM)
    me.push("New scene")
    drop(me, written(tmp_path, "bo.gcs", hero("Bo")))
    assert me.token("Bo").side == "foes"


def test_ending_the_fight_offers_care(gm):
    me = gm(**FARM)
    shoot(me)
    me.command("End the fight")
    me.push("Reload")
    me.push("First aid")
    assert (me.session.encounter.turn.round, me.token("Ash").sheets["gurps"].weapons[0].loaded) == (0, 8)
    assert "Ash dresses their own wounds" in me.log


def test_a_scene_is_brought_in_and_every_scene_outlasts_a_kill(start, duel, monkeypatch):
    me = start()
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(duel), ""))
    me.command("Bring in a scene")
    me.drag("Ash", "Guard")
    me.workspace.part(Scenes).add("Empty")
    me.wait_for_autosave()
    again = start()
    assert again.session.campaign == me.session.campaign
    click_scene(again, 1)
    assert (titles(again), again.session.action.kind) == (["Scene 1", "Duel", "Empty"], "shoot")
