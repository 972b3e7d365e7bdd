"""Every kind of import lands with a report and is undone, on an empty map and in the middle of a fight."""

import pytest

from tacmap.ui.features.importing.commands import Importing
from tests.files.importers.samples import gear, mode
from tests.ui.sketches import drop, encoded, hall, hero, noise, report, written

FOUNDRY = {"width": 1000, "height": 800, "grid": {"size": 100, "distance": 5, "units": "ft"}, "walls": []}
WALLS = {**FOUNDRY, "walls": [{"c": [300, 200, 900, 200]}]}
KINDS = {
    "walls.json": (WALLS, "1 piece of cover"),
    "painted.json": ({**WALLS, "background": {"src": "floor.png"}}, "1 piece of cover"),
    "no-unit.json": ({**WALLS, "grid": {"size": 100}}, "1 piece of cover"),
    "bare.json": (FOUNDRY, "0 pieces of cover"),
    "hall.dd2vtt": (hall, "1 piece of cover"),
    "floor.png": (lambda: encoded(noise(100, 80)), "100 × 80 pixels"),
    "bo.gcs": (hero("Bo"), "Bo"),
    "guns.eqp": ({"version": 5, "rows": [gear("Pistol", mode())]}, "1 weapon"),
    "guns.csv": (
        b"Weapon,Damage,Acc,Range,RoF,Shots,ST,Bulk,Rcl\nNeedler,1d+2 pi-,1,50/150,3,20(3),7,-2,2\n",
        "1 weapon",
    ),
    "thug.txt": (
        b"Thug\nST 11; DX 10; IQ 9; HT 11.\nHP 11; Will 9; Per 9; FP 11.\nBasic Speed 5.25; Basic Move 5; Dodge 8.\n",
        "Thug",
    ),
}
FIGHT = {
    "tokens": [{"name": "Ash", "hex": [2, 6], "side": "players"}, {"name": "Guard", "hex": [4, 1]}],
    "cover": [{"line": [[0, 0], [3, 0]]}],
    "turn": {"round": 2, "active": 1},
}


@pytest.mark.parametrize("document", [{}, FIGHT], ids=["empty", "fight"])
def test_every_kind_of_file_is_reported(gm, tmp_path, document):
    me = gm(**document)
    paths = {name: written(tmp_path, name, made() if callable(made) else made) for name, (made, _) in KINDS.items()}
    before = me.scene
    for name, (_, said) in KINDS.items():
        drop(me, paths[name], at=(8, 8))
        assert said in report(me), name
        if "of cover" in said:
            assert len(me.scene.cover) >= int(said[0]) and (not before.cover or me.scene.cover != before.cover), name
        me.session.go_to(0)
        assert me.scene == before


def test_a_foundry_scene_in_its_own_units_brings_its_wall_and_door(gm, tmp_path):
    me, door = gm(), {"c": [300, 200, 300, 300], "door": 1}
    drop(me, written(tmp_path, "scene.json", {**WALLS, "walls": [*WALLS["walls"], door]}), at=(8, 8))
    assert sorted((each.door, round(each.shape.length, 2)) for each in me.scene.cover) == [(False, 10), (True, 1.67)]


def test_a_figure_that_lands_out_of_view_is_shown_without_the_whole_map(gm, tmp_path):
    me = gm(cover=[{"line": [[-200, -200], [-200, 200]]}, {"line": [[200, -200], [200, 200]]}])
    me.view.look(me.view.camera.framing((100, 100, 120, 120)))
    me.window.part(Importing).bring_in([written(tmp_path, "bo.gcs", hero("Bo"))], None)
    me.qtbot.waitUntil(lambda: bool(me.scene.tokens))
    assert me.view.camera.shows(me.scene.grid.centre(me.token("Bo").hex)) and me.view.camera.scale > 16
