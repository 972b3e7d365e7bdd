"""Several maps in one drop."""

from tests.ui.sketches import drop, encoded, noise


def test_each_map_of_a_drop_becomes_a_scene(gm, tmp_path):
    me, paths = gm(), [tmp_path / f"{name}.png" for name in ("cellar", "hall", "yard")]
    for n, path in enumerate(paths, 1):
        path.write_bytes(encoded(noise(40 * n, 30)))
    drop(me, *paths)
    assert "3 maps" in me.notice
    assert [each.name for each in me.session.campaign.scenes] == ["cellar", "hall", "yard"]
    assert me.scene.picture.pixels == (120, 30)
