"""The players learn nothing from a new map, or from what happened while their window was not live."""

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from tacmap.files.store.saves import load, save
from tacmap.play.knowledge.fog import fog_of
from tacmap.rules.api.shapes import Marker
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.rules.inquisitor.model.effects import DroppedWeapon
from tacmap.scene.edits import remove_tokens
from tacmap.schema import replace, to_json
from tacmap.text import render, t
from tacmap.ui.features.players.stage import Stage
from tacmap.views.gm import gm_frame
from tacmap.views.players import player_frame, public_log
from tests.playing import encounter_of, played
from tests.ui.driver import CTRL
from tests.ui.sketches import drop, encoded, hall, noise, written

ARMED = {"weapons": [to_json(generic_weapons("fudge")[0])]}
ASH = {"name": "Ash", "hex": [0, 0], "side": "players", "sheet": ARMED}
DUKE = {"name": "Duke", "hex": [0, -6], "facing": 3, "sheet": ARMED}
BEHIND_THE_WALL = [(1.0, 6.0)]
HOLDS = ["Ctrl+P", "Z", "U", "B"]


@pytest.fixture
def table(gm):
    """The GM's window with the players' window live beside it."""

    def sit_down(**document):
        me = gm(**{"system": "fudge", "tokens": [ASH, DUKE], **document})
        press(me, "Ctrl+P")
        if me.scene.knowledge.fog == "off":
            me.push("Show them everything")
        return me, me.workspace.part(Stage)

    return sit_down


@pytest.fixture
def hall_file(tmp_path, qapp):
    return written(tmp_path, "hall.dd2vtt", hall())


def press(me, *keys):
    for key in keys:
        me.key(key)
        with me.qtbot.waitActive(me.window):
            me.window.activateWindow()
        me.view.setFocus()


def shoot(me, who="Duke", whom="Ash"):
    me.workspace.select([me.token(who).id])
    me.move(whom)
    logged = len(me.session.encounter.log)
    me.key("Shift+F", "Ctrl+Return")
    assert len(me.session.encounter.log) > logged


def change(me, name, **fields):
    me.workspace.edit(t("test.edit", "Edit"), lambda scene: scene.with_token(replace(scene.named(name), **fields)))


def read(stage):
    return " ".join(render(told.text) for told in stage.window.showing.frame.log)


def knows_only_what_is_in_sight(me):
    fog = fog_of(me.scene)
    return bool(fog.lit) and fog.known == fog.lit


def test_importing_and_rescaling_explore_nothing_and_nor_does_undoing_them(gm, hall_file):
    me = gm(system="fudge", fog="sight", tokens=[{**ASH, "hex": [-4, 0]}])
    drop(me, hall_file)
    assert knows_only_what_is_in_sight(me) and not fog_of(me.scene).knows(BEHIND_THE_WALL).any()
    for square in ("10 ft", "1 yd"):
        width = me.scene.picture.yards[0]
        me.push(square)
        assert me.scene.picture.yards[0] != width and knows_only_what_is_in_sight(me)
    for key in ["Ctrl+Z"] * 3 + ["Ctrl+Shift+Z"] * 3:
        me.key(key)
        assert knows_only_what_is_in_sight(me)


@pytest.mark.parametrize("kind", ["walls", "picture"])
def test_a_new_map_forgets_what_was_explored_of_the_old(gm, hall_file, tmp_path, kind):
    me = gm(system="fudge", fog="sight", tokens=[{**ASH, "hex": [-4, 0]}])
    me.drag("Ash", (-4, 1), keys=CTRL)
    assert me.scene.knowledge.explored
    drop(me, hall_file if kind == "walls" else written(tmp_path, "map.png", encoded(noise(300, 200))))
    assert me.scene.picture and not me.scene.knowledge.explored


def test_an_action_in_set_up_explores_nothing(table):
    me, _ = table(fog="sight")
    me.key("U")
    me.workspace.select([me.token("Ash").id])
    me.key("P")
    assert me.token("Ash").posture != "standing" and not me.scene.knowledge.explored


@pytest.mark.parametrize("key", ["U", "Z"])
def test_a_map_dropped_behind_a_frozen_picture_comes_behind_the_curtain(table, hall_file, key):
    me, stage = table()
    press(me, key)
    frozen = stage.picture()
    drop(me, hall_file)
    stage.window.redraw()
    assert (stage.state, stage.picture()) == ("frozen", frozen)
    press(me, key)
    assert stage.state == "curtain"
    press(me, "B")
    me.push("Show them everything")
    assert stage.window.showing.frame.map.backdrop.picture == me.scene.picture


def test_undo_and_redo_onto_another_map_draw_the_curtain(table, hall_file):
    me, stage = table()
    drop(me, hall_file)
    for key in ("Ctrl+Z", "Ctrl+Shift+Z"):
        press(me, "B")
        me.push("Show them everything")
        assert stage.state == "live"
        press(me, key)
        assert stage.state == "curtain"


def test_lifting_the_curtain_in_set_up_does_not_show_the_map_as_it_was_before_its_fog(table, hall_file):
    me, stage = table()
    drop(me, hall_file)
    press(me, "U", "B")
    me.push("Show them everything")
    assert stage.window.showing.frame is None


@pytest.mark.parametrize("secret", [{"hidden": True}, {"alias": "Stranger"}])
@pytest.mark.parametrize("key", HOLDS)
def test_they_read_nothing_of_what_they_missed(table, tmp_path, key, secret):
    me, stage = table()
    press(me, key)
    shoot(me)
    change(me, "Duke", **secret)
    press(me, key)
    assert (stage.state, read(stage), stage.presenter.frame.map.shapes) == ("live", "", ())
    save(path := tmp_path / "fight.tacmap", me.session.encounter, {})
    saved = load(path, {})[0]
    assert saved == me.session.encounter
    assert "Duke" not in " ".join(render(told.text) for told in public_log(saved))


@pytest.mark.parametrize("key", HOLDS)
def test_they_keep_what_they_read_before_and_miss_only_the_time_between(table, key):
    me, stage = table()
    shoot(me)
    before = read(stage)
    press(me, key)
    me.workspace.select([me.token("Duke").id])
    me.key("P")
    assert me.token("Duke").posture != "standing"
    press(me, key)
    assert "Duke" in before and (read(stage), stage.state) == (before, "live")


def test_a_copy_leaves_out_a_missed_action_once_its_figure_is_secret(gm):
    me = gm(system="fudge", tokens=[ASH, DUKE])
    shoot(me)
    me.key("Ctrl+Shift+L")
    assert "Duke" in QGuiApplication.clipboard().text()
    change(me, "Duke", alias="Stranger")
    me.key("Ctrl+Shift+L")
    assert "Duke" not in QGuiApplication.clipboard().text()


def test_a_figure_hidden_before_they_look_leaves_no_gap_in_the_letters(gm):
    me = gm(system="fudge", tokens=[ASH, *({**DUKE, "name": f"Guard {n}", "hex": [n, -6]} for n in (1, 2))])
    shoot(me, "Guard 1")
    change(me, "Guard 1", hidden=True)
    press(me, "Ctrl+P")
    me.push("Show them everything")
    assert {view.name for view in me.workspace.part(Stage).presenter.frame.map.tokens} == {"Ash", "Guard A"}


def test_the_gm_clears_their_log(table, tmp_path):
    me, stage = table()
    shoot(me)
    theirs, mine = read(stage), me.log
    me.command("Clear the players' log")
    assert theirs and (read(stage), me.log) == ("", mine)
    save(path := tmp_path / "fight.tacmap", me.session.encounter, {})
    assert public_log(load(path, {})[0]) == ()
    me.key("Ctrl+Z")
    assert read(stage) == theirs


@pytest.mark.parametrize(
    ("duke", "document", "ping"),
    [
        ({}, {}, (0, -6)),
        ({"hidden": True}, {}, None),
        ({}, {"fog": "sight", "cover": [{"line": [[-30, -3], [30, -3]]}]}, None),
    ],
)
def test_with_the_pointer_off_the_map_only_a_figure_in_sight_is_pinged(table, duke, document, ping):
    me, stage = table(tokens=[ASH, {**DUKE, **duke}], **document)
    me.click("Duke")
    QApplication.sendEvent(me.view, QEvent(QEvent.Type.Leave))
    me.key("X")
    assert stage.window.showing.ping == ping
    assert ("No ping" in me.notice) == (ping is None)


@pytest.mark.parametrize("key", ["Z", "U", "B"])
def test_a_ping_that_they_missed_does_not_come_late(table, key):
    me, stage = table()
    me.move((2, -2))
    press(me, key, "X", key)
    assert (stage.state, stage.window.showing.ping) == ("live", None)


def labels(frame):
    return [shape.label and render(shape.label) for shape in frame.shapes if isinstance(shape, Marker)]


@pytest.mark.parametrize(("owner", "deleted", "named"), [(1, False, True), (2, False, False), (2, True, False)])
def test_only_their_own_weapon_on_the_ground_is_named(owner, deleted, named):
    weapons = generic_weapons("inquisitor")[:2]
    tokens = [{**each, "sheet": {"weapons": [to_json(held)]}} for each, held in zip((ASH, DUKE), weapons, strict=True)]
    encounter, weapon = encounter_of(system="inquisitor", tokens=tokens), weapons[owner - 1]
    scene = replace(encounter.scene, effects=(DroppedWeapon(owner, (2, -2), weapon),))
    scene = remove_tokens(scene, [owner]) if deleted else scene
    assert labels(player_frame(replace(encounter, scene=scene)).map) == [weapon.name if named else None]
    assert weapon.name in labels(gm_frame(scene, None))


def test_the_count_on_a_foes_grenade_stays_secret_when_he_is_deleted():
    grenade = next(each for each in generic_weapons("gurps") if each.fuse)
    foes = [{**DUKE, "sheet": {"weapons": [to_json(grenade)]}}, {"name": "Guard", "hex": [9, -9]}]
    steps = [{"actor": "Duke", "action": "shoot", "at": [3, -3]}]
    encounter, _ = played(tokens=[{**ASH, "sheet": {}}, *foes], steps=steps)
    assert labels(player_frame(encounter).map) == [None]
    assert labels(player_frame(replace(encounter, scene=remove_tokens(encounter.scene, [2]))).map) == [None]
