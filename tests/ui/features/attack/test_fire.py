"""The gestures of automatic fire, areas and grenades."""

import pytest
from PySide6.QtCore import Qt

from tacmap.geometry.hexes import ring
from tacmap.rules.api.shapes import Hexes, Line, Marker, Outline
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.language import words
from tests.ui.driver import CTRL, SHIFT

RIFLE = {
    "name": "Rifle",
    "skill": 18,
    "damage": "5d pi",
    "range": "400/3000",
    "rof": "15",
    "shots": "30(3)",
    "rcl": "2",
}
BOMB = {"name": "Bomb", "kind": "grenade", "skill": 14, "damage": "5d cr ex [2d]", "range": "40"}


def armed(*weapons):
    return {"name": "Ash", "hex": [0, 0], "side": "players", "sheet": {"speed": 9, "weapons": list(weapons)}}


def foes(*hexes):
    return [{"name": f"Foe {n}", "hex": at, "facing": 3, "sheet": {"hp": 99}} for n, at in enumerate(hexes, 1)]


@pytest.fixture
def ash(gm):
    def with_weapon(weapon, *hexes, **more):
        me = gm(tokens=[armed(weapon), *foes(*hexes)], **more)
        me.click("Ash")
        return me

    return with_weapon


def shapes(me, kind):
    return [shape for shape in me.workspace.frame.shapes if isinstance(shape, kind)]


def labels(me):
    return " | ".join(words(shape.label) for shape in me.workspace.frame.shapes if shape.label)


def test_a_shift_sweep_sprays_in_its_order_with_a_split_that_the_gm_can_change(ash):
    me = ash(RIFLE, (-2, -11), (0, -12), (2, -13))
    me.drag(me.chip(), "Foe 3", "Foe 2", "Foe 1", keys=SHIFT)
    action = me.session.action
    assert (action.kind, [me.scene.token(each).name for each in action.targets]) == (
        "spray",
        ["Foe 3", "Foe 2", "Foe 1"],
    )
    assert sum(action.options.shots) == 13
    assert shapes(me, Outline)
    assert all(text in labels(me) for text in ("30°", "1 wasted", "Rcl 4"))
    me.push("Less: Foe 1")
    me.key("Return")
    assert (me.report("Ash")["ammo"]["Rifle"], me.session.history.index) == (16, 1)


def test_shift_click_turns_a_shot_into_a_spray(ash):
    me = ash(RIFLE, (0, -12), (2, -13))
    me.drag("Ash", "Foe 1")
    me.click("Foe 2", SHIFT)
    assert (me.session.action.kind, len(me.session.action.targets)) == ("spray", 2)


def test_zones_stay_until_the_gunners_turn_and_a_move_into_one_waits(ash):
    me = ash(RIFLE, (3, -7))
    me.drag(me.chip(), (0, -10))
    me.click((-2, -9), SHIFT)
    assert (me.session.action.kind, me.session.action.hexes) == ("suppress", ((0, -10), (-2, -9)))
    me.key("Return", "N")
    assert any((1, -6) in shape.hexes for shape in shapes(me, Hexes) if shape.tone != "safe")
    me.drag("Foe 1", (1, -6))
    assert (me.token("Foe 1").hex, "suppression" in me.attack.roll_bar.warning.text()) == ((3, -7), True)
    me.type_total(16)
    assert (me.token("Foe 1").hex, "comes under suppression fire" in me.log) == ((1, -6), True)
    me.key("N")
    assert not me.scene.effects


def test_a_door_is_shot_to_pieces(ash):
    me = ash({**RIFLE, "damage": "8d pi++"}, cover=[{"line": [[-1, -3.5], [1, -3.5]], "material": "wooden_door"}])
    me.drag(me.chip(), (0.0, -3.5))
    me.fill("Shots", "15")
    me.type_total(8)
    assert (me.scene.cover[0].destroyed, me.scene.terrain.obstacles) == (True, ())


def test_ctrl_makes_other_cover_the_target(ash):
    me = ash(RIFLE, cover=[{"line": [[-1, -3.5], [1, -3.5]], "material": "low_brick_wall"}])
    me.drag(me.chip(), (0.0, -3.5), keys=CTRL)
    assert me.session.action.cover == me.scene.cover[0].id


def test_the_panel_warns_of_who_is_in_the_line_and_the_path_is_drawn_after(gm):
    me = gm(tokens=[armed(RIFLE), {"name": "Friend", "hex": [0, -4], "side": "players"}, *foes((0, -9))])
    me.drag("Ash", "Foe 1")
    assert "Friend" in me.attack.roll_bar.warning.text()
    me.key("Return")
    assert any(shape.tracer for shape in shapes(me, Line))


def test_one_grenade_among_twelve_is_one_drag_one_enter_and_one_undo(ash):
    me = ash(BOMB, *((q, r) for q in (-3, -1, 1, 3) for r in (-12, -14, -16)))
    before = me.session.encounter
    me.press(me.chip())
    me.move((0, -14))
    assert len(me.workspace.preview.plan.table.rows) >= 12
    assert all(text in labels(me) for text in ("Blast 10 yd", "Fragments 10 yd", "Chance to land"))
    me.release((0, -14))
    me.key("Return")
    assert (me.session.action, me.session.history.index) == (None, 1)
    assert sum(me.report(f"Foe {n}")["hp"] < 99 for n in range(1, 13)) > 6
    me.key("Ctrl+Z")
    assert me.session.encounter == before


def test_a_miss_draws_the_scatter_arrow(ash):
    me = ash(BOMB)
    me.drag(me.chip(), (0, -8))
    me.type_total(16)
    assert any(shape.arrow and words(shape.label) == "2 yd" for shape in shapes(me, Line))


def test_a_cone_follows_the_pointer(ash):
    me = ash({"name": "Breath", "kind": "innate", "skill": 16, "damage": "3d burn", "range": "10", "cone": 4})
    me.press(me.chip())
    for at in ((0, -6), (5, -5)):
        me.move(at)
        assert any(at in shape.hexes for shape in shapes(me, Hexes) if shape.bordered)
        assert shapes(me, Outline)
    me.key("Esc")


def test_a_grenade_is_readied_thrown_counted_down_and_moved_by_the_gm(ash):
    me = ash({**BOMB, "damage": "2d cr ex", "fuse": 4, "ready": False}, (0, -13))
    for _ in range(2):
        me.key("R", "N", "N")
    me.drag(me.chip(), (0, -10))
    me.type_total(9)
    assert [shape.at for shape in shapes(me, Marker) if shape.icon == "fuse"] == [(0, -10)]
    me.command("Move Bomb")
    me.click((0, -12))
    if me.session.action:
        me.key("Return")
    assert [shape.at for shape in shapes(me, Marker) if shape.icon == "fuse"] == [(0, -12)]
    me.key(*"NNNNN")
    assert me.scene.effects
    me.key("N")
    assert not me.scene.effects


def test_a_molotov_leaves_flames_on_the_map(ash):
    me = ash({"name": "Bottle", "kind": "molotov", "skill": 16, "range": "25"})
    me.drag(me.chip(), (0, -6))
    me.type_total(9)
    me.key("N")
    assert any(shape.tone == "fire" for shape in me.workspace.frame.shapes)


def test_opportunity_fire_is_painted_on_the_map_and_interrupts_a_mover(ash):
    me = ash(RIFLE, (3, -7))
    me.command(
        next(words(o.label) for o in me.session.system.offers(me.scene, me.token("Ash")) if o.action.kind == "wait")
    )
    me.drag((1, -6), (1, -7))
    me.key("Return", "N")
    me.drag("Foe 1", (1, -6))
    me.key("Ctrl+Return")
    assert me.report("Ash")["ammo"]["Rifle"] < 30


def test_an_area_table_keeps_names_as_text(gm):
    me = gm(tokens=[armed(BOMB), {"name": "<i>x</i>", "hex": [0, -12]}])
    me.click("Ash")
    me.drag(me.chip(), (2, -12))
    assert me.attack.table.textFormat() == Qt.TextFormat.RichText
    assert "&lt;i&gt;x&lt;/i&gt;" in me.attack.table.text()


def test_shift_sweeping_the_token_itself_sprays_too(ash):
    me = ash(RIFLE, (0, -12), (2, -13))
    me.drag("Ash", "Foe 1", "Foe 2", keys=SHIFT)
    assert (me.session.action.kind, len(me.session.action.targets)) == ("spray", 2)


def test_in_a_crowd_every_figure_can_still_be_clicked(gm):
    weapons = [{**RIFLE, "name": f"A rifle with a long name {n}"} for n in range(8)]
    me = gm(tokens=[armed(*weapons), *foes(*ring((0, 0), 3))])
    for foe in me.scene.tokens[1:]:
        me.click("Ash")
        me.click(foe.name)
        assert me.workspace.token == foe


def test_the_chance_to_land_is_named_only_in_the_legend_and_beside_another_hex(ash, monkeypatch):
    me, written = ash(BOMB, (3, -12)), []
    me.drag(me.chip(), (0, -14))
    me.view.look(me.view.camera._replace(scale=16))
    monkeypatch.setattr(Labels, "add", lambda _, label: written.append(label.lines[0][0]))
    for at, count in (((0, -14), 0), ((0, -15), 1)):
        me.move(at)
        written.clear()
        me.view.grab()
        assert sum("Chance to land" in each for each in written) == count
