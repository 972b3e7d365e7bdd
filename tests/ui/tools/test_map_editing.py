import math

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication

from tacmap.ui.shell.language import words
from tacmap.ui.tools.chips import facing_handle
from tests.ui.driver import ALT, CTRL, MIDDLE, RIGHT, SHIFT

PAIR = [{"name": "Ash", "hex": [0, 0], "side": "players"}, {"name": "Guard 1", "hex": [0, -6], "facing": 3}]
WALL = {"line": [[3, -5], [3, -1]], "material": "low_brick_wall"}


@pytest.fixture
def me(gm):
    return gm(tokens=PAIR, cover=[WALL])


@pytest.mark.parametrize("button", [RIGHT, MIDDLE])
def test_dragging_pans(me, button):
    before = me.pixel("Ash")
    me.drag(QPointF(100, 100), QPointF(160, 130), button=button)
    assert me.pixel("Ash") - before == QPointF(60, 30)


def test_the_wheel_and_a_pinch_zoom_about_the_pointer_and_two_fingers_pan(me):
    before, scale = me.pixel("Ash"), me.view.camera.scale
    me.wheel("Ash", 2)
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(me.view, QNativeGestureEvent(kind, device, 2, before, before, before, 0.5, QPointF()))
    assert me.view.camera.scale == pytest.approx(scale * 1.44 * 1.5)
    assert (me.pixel("Ash") - before).manhattanLength() <= 3
    before = me.pixel("Ash")
    me.wheel("Ash", 1, pixels=QPoint(7, 20))
    assert me.pixel("Ash") - before == QPointF(7, 20)


def test_stamped_tokens_are_numbered_armed_and_face_the_enemy(me):
    me.key("T")
    me.click((4, 0))
    me.click((-4, 0))
    assert [(t.name, t.hex, t.facing) for t in me.scene.tokens[2:]] == [("Foe 1", (4, 0), 5), ("Foe 2", (-4, 0), 2)]
    assert me.session.system.status(me.scene, me.token("Foe 1")).weapons


def test_a_band_selects_several_which_move_change_and_go_together(me):
    me.drag((-2.0, -8.0), (2.0, 2.0))
    me.drag("Ash", (-2, 1))
    me.key("P")
    assert [(t.hex, t.posture) for t in me.scene.tokens] == [((-2, 1), "kneeling"), ((-2, -5), "kneeling")]
    me.key("Del")
    assert not me.scene.tokens
    me.key("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert [(t.hex, t.posture) for t in me.scene.tokens] == [((0, 0), "standing"), ((0, -6), "standing")]


def test_turning_by_keys_wheel_and_handle(me):
    me.click("Ash")
    me.key("E", "E", "Q")
    me.wheel("Ash", -1, SHIFT)
    assert me.token("Ash").facing == 2
    me.drag(facing_handle(me.scene, me.token("Ash"), me.view.camera), (-3, 0))
    assert me.token("Ash").facing == 5


def test_copies_get_their_own_number(me):
    me.drag("Guard 1", (-3, -4), keys=ALT)
    me.key("Ctrl+C")
    me.move((-5, 0))
    me.key("Ctrl+V")
    assert {t.name: t.hex for t in me.scene.tokens[1:]} == {"Guard 1": (0, -6), "Guard 2": (-3, -4), "Guard 3": (-5, 0)}


def test_in_set_up_or_with_ctrl_a_drag_only_places(me):
    me.drag("Ash", (-9, 0), keys=CTRL)
    me.key("U")
    me.drag("Guard 1", "Ash")
    assert [t.hex for t in me.scene.tokens] == [(-9, 0), (-9, 0)]
    assert (me.session.action, me.log) == (None, "")


def test_the_brush_raises_lowers_sets_and_smooths(me):
    me.key("G")
    me.drag((0, 0), (0, -2), (0, 0))
    assert (me.scene.height_of(me.token("Ash")), len(me.scene.ground)) == (1, 13)
    me.click((0, -2), SHIFT)
    assert me.scene.ground.at((0, -2)) == 0
    me.choose("Brush", "Set to")
    me.fill("Height", "7")
    me.fill("Size", "1")
    me.click((-5, 0))
    assert me.scene.ground.at((-5, 0)) == 7
    me.choose("Brush", "Smooth")
    me.click((-5, 0))
    assert me.scene.ground.at((-5, 0)) == 1
    assert me.session.history.index == 4


def test_drawing_a_wall_a_rectangle_and_a_polygon(me):
    me.key("C")
    me.drag((-6.0, -5.0), (-6.2, -1.0), keys=SHIFT)
    me.choose("Material", "Crate")
    me.drag((-4.0, -4.0), (-3.0, -3.0))
    me.choose("Material", "Smoke")
    me.choose("Shape", "Polygon")
    for corner in ((5.0, -5.0), (8.0, -5.0), (8.0, -2.0)):
        me.click(corner)
    me.key("Return")
    _, wall, crate, smoke = me.scene.cover
    assert (wall.top, wall.line[0][0], wall.protection_in("gurps")) == (1, wall.line[1][0], 16)
    assert (crate.material, crate.shape.area) == ("crate", pytest.approx(1))
    assert (smoke.material, len(smoke.polygon)) == ("smoke", 3)


def test_a_self_crossing_outline_is_repaired_and_a_flat_one_refused(me):
    me.key("C")
    me.choose("Shape", "Polygon")
    for corner in ((5.0, -5.0), (8.0, -2.0), (8.0, -5.0), (5.0, -2.0)):
        me.click(corner)
    me.key("Return")
    assert (len(me.scene.cover), "crossed itself" in me.notice) == (3, True)
    me.click((-5.0, -5.0))
    me.double_click((-5.0, -2.0))
    assert (len(me.scene.cover), "three different points" in me.notice) == (3, True)


def test_cover_is_moved_reshaped_rotated_and_edited(me):
    me.click((3.0, -2.0))
    me.drag((3.0, -2.0), (5.0, -2.0))
    me.drag((5.0, -1.0), (5.0, 1.0))
    assert me.scene.cover[0].line == ((5, -5), (5, 1))
    me.drag(me.pixel((5.0, -5.0)) - QPointF(0, 24), (9.0, -2.0), keys=SHIFT)
    assert me.scene.cover[0].line == ((8, -2), (2, -2))
    me.double_click((4.0, -2.0))
    assert len(me.scene.cover[0].line) == 3
    me.fill("Height", "1.5")
    me.fill(words(me.session.system.protection_label), "30")
    assert (me.scene.cover[0].top, me.scene.cover[0].protection) == (1.5, 30)


def test_a_door_opens_with_a_click(gm):
    me = gm(tokens=PAIR, cover=[{**WALL, "material": "wooden_door"}])
    me.click((3.0, -3.0))
    assert not me.scene.terrain.obstacles
    me.click((3.0, -3.0))
    assert me.scene.terrain.obstacles


def test_the_ruler_shows_the_range_modifier(me):
    me.key("M")
    me.drag((0, 0), (5, -8))
    reading = words(me.workspace.preview.shapes[-1].label)
    assert reading.startswith("8 yd")
    assert "-4" in reading.replace("−", "-")


def test_a_bad_value_names_its_cause_and_changes_nothing(me):
    me.click("Ash")
    me.push("Sheet")
    me.fill("ST", "strong")
    assert "not a number" in me.notice
    me.fill("Name", "Guard 1")
    assert "already called" in me.notice
    assert (me.session.history.index, me.field("Name").text()) == (0, "Ash")


def test_edited_tiles_look_like_fresh_ones(gm):
    me = gm(tokens=PAIR, cover=[WALL])
    before = me.sharp_picture()
    me.key("G")
    me.drag((-4, 0), (4, -3))
    me.key("C")
    me.drag((-6.0, -5.0), (6.0, math.pi))
    me.key("Esc", "Esc")
    edited = me.sharp_picture()
    fresh = gm()
    fresh.session.open(me.session.encounter)
    fresh.view.look(me.view.camera)
    assert fresh.sharp_picture() == edited != before
