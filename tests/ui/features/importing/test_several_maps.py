"""Several maps in one drop, and a map dropped where there are figures."""

import pytest

from tacmap.ui.features.scenes.model import Scenes
from tests.ui.sketches import drop, encoded, hall, noise, written


def test_each_map_of_a_drop_becomes_a_scene(gm, tmp_path):
    me, paths = gm(), [tmp_path / f"{name}.png" for name in ("cellar", "hall", "yard")]
    for n, path in enumerate(paths, 1):
        path.write_bytes(encoded(noise(40 * n, 30)))
    drop(me, *paths)
    assert "3 maps" in me.notice
    assert [each.name for each in me.session.campaign.scenes] == ["cellar", "hall", "yard"]
    assert me.scene.picture.pixels == (120, 30)
    for name in ("cellar", "hall"):
        me.push(f"Next map: {name}")
        assert "only a guess" in me.notice
    me.push("Set the scale")
    assert me.view.tool.key == "S"


def test_the_square_of_each_map_is_asked_for(gm, tmp_path):
    me, widths = gm(), []
    drop(me, *(written(tmp_path, f"{name}.dd2vtt", hall()) for name in ("cellar", "hall", "yard")))
    me.push("1 yd")
    me.push("Next map: cellar")
    me.push("10 ft")
    me.workspace.part(Scenes).open(2)
    me.push("2 m")
    for scene_id in (1, 2, 3):
        me.workspace.part(Scenes).open(scene_id)
        widths.append(me.scene.picture.yards[0])
    assert widths == pytest.approx([33.33, 21.87, 10], abs=0.01)


def test_figures_that_a_map_moves_are_named_and_can_be_left(gm, tmp_path):
    me = gm(tokens=[{"name": "Ash", "hex": [-9, 0]}])
    drop(me, written(tmp_path, "hall.dd2vtt", hall()))
    assert "clear of its walls: Ash." in me.window.notices.details.text()
    me.push("Leave them where they were")
    assert (me.token("Ash").hex, bool(me.scene.picture), me.session.history.index) == ((-9, 0), True, 1)


def test_a_map_dropped_in_mid_fight_is_a_new_scene(gm, tmp_path):
    me = gm(tokens=[{"name": "Ash", "hex": [-9, 0]}])
    me.key("N")
    fight = me.session.encounter
    drop(me, written(tmp_path, "hall.dd2vtt", hall()))
    me.workspace.part(Scenes).open(1)
    assert me.session.encounter == fight
