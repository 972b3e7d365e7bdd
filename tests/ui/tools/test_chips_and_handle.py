"""The weapon chips and the facing handle keep clear of what would hide them."""

from PySide6.QtCore import QPointF, QRectF

from tacmap.ui.features.floors.switcher import FloorSwitcher
from tacmap.ui.tools.chips import chips_of, facing_handle, free_handle

ASH = {"name": "Ash", "side": "players", "sheet": {"weapons": [{"name": "Pistol", "damage": "2d pi"}]}}


def test_chips_stay_out_from_under_the_floor_list(gm):
    me = gm(tokens=[ASH], levels=[{"name": "loft", "height": 3, "floor": [[[5, 5], [9, 5], [9, 9]]]}])
    floors = QRectF(me.window.findChild(FloorSwitcher).geometry())
    me.view.look(me.view.camera.panned(QPointF(floors.right() + 70, floors.center().y()) - me.pixel("Ash")))
    me.click("Ash")
    me.view.grab()
    assert chips_of(me.scene, me.token("Ash"), me.view.camera)[0].rect.intersects(floors)
    (chip,) = me.window.select_tool.chips_shown(me.view.camera)
    assert not chip.rect.intersects(floors)
    me.drag(chip.rect.center(), (4, -4))
    assert me.session.action.hexes == ((4, -4),)


def test_the_handle_is_not_shown_on_a_foe_who_keeps_the_click(gm):
    me = gm(tokens=[ASH, {"name": "Guard", "hex": [0, -1]}])
    me.click("Ash")
    assert free_handle(me.scene, me.token("Ash"), me.view.camera, "ground") is None
    me.click(facing_handle(me.scene, me.token("Ash"), me.view.camera))
    assert me.workspace.token == me.token("Guard")
    assert free_handle(me.scene, me.token("Guard"), me.view.camera, "ground") is not None
