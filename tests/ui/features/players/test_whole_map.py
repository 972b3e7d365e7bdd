"""A map with no fog reaches the players only when the GM says so, and notices go when they stop being true."""

import pytest

from tacmap.ui.features.players.monitor import Monitor
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.features.scenes.model import Scenes
from tacmap.ui.shell.language import words
from tacmap.ui.tools.fog import set_fog
from tests.playing import encounter_of

TOMB = {
    "tokens": [{"name": "Ash", "side": "players"}, {"name": "Dragon", "hex": [0, -6]}],
    "cover": [{"line": [[-30, -3], [30, -3]]}],
}
CHOICES = ["Only what their figures see", "Show them everything"]


@pytest.fixture
def me(gm):
    """Two copies of the tomb with no fog. The players watch the first, by their figures' sight."""
    me = gm(**TOMB)
    me.workspace.configure(sharing_offered=True)
    me.command("Copy the scene")
    me.push("Back to the players")
    me.stage, me.scenes = me.workspace.part(Stage), me.workspace.part(Scenes)
    me.stage.open()
    me.window.activateWindow()
    me.qtbot.waitUntil(me.window.isActiveWindow)
    me.push(CHOICES[0])
    yield me
    me.stage.close()


def seen(me):
    frame = me.stage.window.showing.frame
    return frame and {each.name for each in frame.map.tokens}


def choices(me):
    return [words(text) for text, _ in me.window.notices.notice.buttons]


def take_the_party(me):
    me.key("Ctrl+PgDown")
    me.push("Take the party here")
    me.click((1, 1))


def show_the_scene(me):
    me.key("Ctrl+PgDown")
    me.push("Show it to the players")


def reopen_the_window_elsewhere(me):
    show_the_scene(me)
    me.stage.close()
    me.key("B", "B", "Ctrl+PgUp")
    me.stage.open()
    me.window.activateWindow()
    me.qtbot.waitUntil(me.window.isActiveWindow)


def undo_the_fog_while_frozen(me):
    me.key("Z", "Ctrl+Z", "Z")


WAYS = {
    "take the party": take_the_party,
    "show the scene": show_the_scene,
    "delete their scene": lambda me: me.scenes.delete(1),
    "open a file": lambda me: me.workspace.open(encounter_of(**TOMB)),
    "undo the fog": lambda me: me.key("Ctrl+Z"),
    "undo the fog while frozen": undo_the_fog_while_frozen,
    "reopen the window elsewhere": reopen_the_window_elsewhere,
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("choice", "names"), [(0, {"Ash"}), (1, {"Ash", "Dragon"})])
def test_only_an_answer_lifts_the_curtain_on_a_map_with_no_fog(me, way, choice, names):
    WAYS[way](me)
    for _ in range(3):
        assert seen(me) is None
        me.key("B")
    assert (seen(me), choices(me)) == (None, CHOICES)
    me.push(CHOICES[choice])
    assert (seen(me), me.notice) == (names, "")


def test_turning_fog_off_as_they_watch_is_an_answer_but_not_behind_the_curtain(me):
    set_fog(me.workspace, "off")
    me.qtbot.waitUntil(lambda: seen(me) == {"Ash", "Dragon"})
    me.key("Ctrl+Z", "B")
    set_fog(me.workspace, "off")
    me.key("B")
    assert (seen(me), choices(me)) == (None, CHOICES)


@pytest.mark.parametrize("end", [lambda me: me.key("B"), lambda me: me.stage.close()])
def test_the_notice_of_the_curtain_goes_with_the_curtain(me, end):
    me.key("Ctrl+Shift+N")
    me.push("Show it to the players")
    assert choices(me) == ["Lift the curtain"]
    end(me)
    assert me.notice == ""


def test_the_notice_of_where_to_click_goes_with_the_tool(me):
    me.key("Ctrl+PgDown")
    me.push("Take the party here")
    assert "Click where" in me.notice
    me.key("Esc")
    assert me.notice == ""


def test_a_curtain_lifted_in_set_up_says_what_they_wait_for(me):
    me.key("U")
    take_the_party(me)
    me.push(CHOICES[0])
    assert seen(me) is None and "Set-up" in me.notice
    me.key("U")
    assert (seen(me), me.notice) == ({"Ash"}, "")


@pytest.mark.parametrize(("away", "back"), [("Ctrl+PgDown", "Ctrl+PgUp"), ("U", "U"), ("B", "B")])
def test_a_freeze_that_changed_nothing_at_the_time_is_told_of(me, away, back):
    button = me.window.findChild(Monitor).button
    me.key(away)
    assert "frozen" not in button.text()
    me.key("Z")
    assert "stay frozen" in me.notice
    me.key(back)
    assert (button.text(), "still frozen" in me.notice) == ("Players: frozen", True)
    me.push("Unfreeze")
    assert (me.stage.state, me.notice) == ("live", "")


def test_a_freeze_does_not_follow_the_party(me):
    me.key("Z")
    take_the_party(me)
    me.push(CHOICES[0])
    assert me.stage.state == "live"


def test_the_gm_sees_the_party_arrive_from_close_by(me):
    me.key("Ctrl+PgDown")
    me.view.look(me.view.camera._replace(scale=8))
    me.push("Take the party here")
    me.click((9, 4))
    assert (me.view.camera.scale, me.view.camera.centre) == (32, me.scene.grid.centre((9, 4)))


def test_a_scene_is_not_dimmed_for_the_gm_until_there_is_somebody_to_see_it(me):
    def dimmed():
        return any(True for _ in me.window.findChild(Monitor)._coats())

    me.key("Ctrl+Shift+N")
    assert (me.scene.knowledge.fog, dimmed()) == ("sight", False)
    me.push("Take the party here")
    me.click((0, 0))
    assert dimmed()
