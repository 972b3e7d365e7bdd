"""Handing out lights and goggles, and keeping the marks round a figure readable."""

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QPushButton

from tacmap.scene import GROUND
from tacmap.ui.features.documents.commands import Files
from tacmap.ui.features.light.eyes import view_of
from tacmap.ui.features.light.night_view import NightView
from tacmap.ui.map.annotation_painter import screen_box
from tacmap.ui.tools.chips import chips_of

PARTY = [{"name": "Ash", "hex": [0, 0], "side": "players"}, {"name": "Bo", "hex": [2, 0], "side": "players"}]


def test_the_search_gives_gear_to_all_who_are_selected(gm):
    me = gm(darkness=8, tokens=PARTY)
    me.command("goggles")
    assert "Select the figures" in me.notice
    me.workspace.select([1, 2])
    for kind in ("flashlight", "torch", "flare"):
        me.command(kind)
        assert [(each.light.kind, each.light.on) for each in me.scene.tokens] == [(kind, kind != "flare")] * 2
    me.command("goggles")
    assert [each.goggles for each in me.scene.tokens] == [7, 7]
    me.key("Ctrl+Z")
    assert [each.goggles for each in me.scene.tokens] == [0, 0]


def test_the_card_gives_gear(gm):
    me = gm(tokens=PARTY)
    me.click("Bo")
    [give] = (each for each in me.side.figure.card.findChildren(QPushButton) if each.text() == "Give gear…")
    assert give.isVisible()
    next(each for each in give.menu().actions() if each.text() == "Thermal goggles").trigger()
    assert [each.thermal for each in me.scene.tokens] == [False, True]


def test_a_light_that_replaces_another_says_so(gm):
    me = gm(darkness=8, tokens=PARTY)
    me.workspace.select([1])
    me.command("flashlight")
    assert "replaces" not in me.notice
    me.command("flare")
    assert "replaces that of Ash" in me.notice


def test_the_light_tool_swaps_a_light_of_another_kind(gm):
    me = gm(darkness=8, tokens=[PARTY[0] | {"light": {"kind": "flashlight"}}])
    me.key("Shift+L")
    me.choose("Light", "Flare")
    me.click((0, 0))
    assert me.token("Ash").light.kind == "flare"


def test_spotting_marks_stay_on_the_map_at_its_edge(gm):
    me = gm(darkness=7, fog="sight", switches={"spotting": True}, tokens=[PARTY[0], {"name": "Guard", "hex": [0, -8]}])
    camera = me.view.camera
    x, y = me.scene.grid.centre((0, -8))
    me.view.look(camera.at((x - (camera.width / 2 - 10) / camera.scale, y)))
    me.view.grab()
    boxes = [box for box, _ in me.window.findChild(NightView).marks.buttons]
    assert len(boxes) == 2 and all(map(QRectF(me.view.rect()).contains, boxes))


def test_of_many_weapons_a_few_have_chips_and_the_keys_stay(gm):
    me = gm(tokens=[PARTY[0] | {"sheet": {"weapons": [{"name": f"Gun {n}"} for n in range(9)]}}])
    me.click("Ash")
    me.key("8")
    chips = chips_of(me.scene, me.token("Ash"), me.view.camera)
    assert ([chip.text[0] for chip in chips], chips[-1].in_hand, chips[-1].folded) == (list("1238"), True, 5)


@pytest.mark.parametrize("system", ["gurps", "fudge", "inquisitor"])
def test_a_figures_eyes_see_the_way_that_it_faces(gm, system):
    foes = [{"name": "Ahead", "hex": [0, -4]}, {"name": "Behind", "hex": [0, 4]}]
    scene = gm(system=system, tokens=[PARTY[0] | {"facing": 0}, *foes]).scene
    _, sees = view_of(scene, scene.token(1), level=GROUND)
    assert sees == {2: True, 3: False}


def test_the_hint_on_a_lamp_says_how_to_shoot_it(gm):
    me = gm(darkness=8, tokens=PARTY, lights=[{"at": [0, -4]}])
    me.key("N")
    me.click("Ash")
    me.press("Ash")
    me.move((0.0, -4.0))
    assert me.window.select_tool.hint(me.view.pointer).id == "hint.lamp"
    me.release((0.0, -4.0))


def test_the_night_raids_tip_works_and_hides_nobody(gm):
    me = gm()
    me.window.findChild(Files).open_demo("night-raid")
    tip = QRectF(me.window.notices.geometry())
    assert me.window.notices.isVisible()
    assert all(me.pixel(each.name).y() < tip.top() - 20 for each in me.scene.tokens)
    me.drag("Scout", "Sentry")
    assert me.session.question.chance > 0.9


def test_the_night_raids_tip_leaves_its_label_whole(start, duel):
    me = start(duel)
    me.window.resize(1366, 740)
    me.nudge()
    me.command("night raid")
    assert me.window.notices.notice.buttons  # The offer to go back makes the tip taller.
    label = me.scene.map.dressing.annotations[0]
    assert QRectF(me.view.rect()).contains(screen_box(label, me.view.camera))


def test_a_column_of_chips_above_a_figure_starts_next_to_it(gm):
    guns = [{"name": f"Gun {n}", "skill": 12, "damage": "2d pi"} for n in range(4)]
    others = [{"name": f"Orc {n}", "hex": at} for n, at in enumerate([(-3, 1), (3, -2), (0, 3), (-3, 4), (3, 1)])]
    me = gm(tokens=[{"name": "Ash", "sheet": {"weapons": guns}}, *others])
    tops = [chip.rect.top() for chip in chips_of(me.scene, me.token("Ash"), me.view.camera)]
    assert me.pixel("Ash").y() > tops[0] > tops[1] > tops[3]
