import pytest

from tacmap.files.importers.maps.foundry import is_scene, read_scene
from tacmap.files.importers.node import Node
from tacmap.schema import InputError
from tacmap.text import render
from tests.files.importers.samples import png

NEW = {"grid": {"type": 1, "size": 100, "distance": 6, "units": "ft"}, "background": {"src": "maps/old%20inn.png"}}
OLD = {"grid": 100, "gridType": 1, "gridDistance": 2, "gridUnits": "yd", "img": "maps/old%20inn.png"}
LINE = {"c": [300, 200, 400, 200]}


def imported(folder, *walls, spelling=NEW, **more):
    root = Node({"width": 1000, "height": 800, "padding": 0.25, "walls": list(walls), **spelling, **more})
    assert is_scene(root)
    return read_scene(root, folder, {}, 1.5)


@pytest.mark.parametrize("spelling", [NEW, OLD])
def test_walls_lie_on_the_picture_at_the_scene_s_own_scale(tmp_path, spelling):
    (tmp_path / "old inn.png").write_bytes(png(50, 40))
    scene = imported(tmp_path, LINE, spelling=spelling)
    assert (scene.cover[0].line, scene.picture.yards, scene.skipped) == (((0, 0), (2, 0)), (20, 16), ())


def test_doors_and_windows_keep_their_kind_and_state(tmp_path):
    kinds = [{"door": 1, "ds": 1}, {"door": 1, "ds": 2}, {"door": 2}, {"sight": 0}, {"sense": 0}, {"sight": 30}]
    opened, locked, secret, *windows = imported(tmp_path, *({**LINE, **kind} for kind in kinds)).cover
    assert (opened.open, locked.locked, locked.open, secret.secret) == (True, True, False, True)
    assert [each.material for each in windows] == ["window"] * 3


def test_what_is_left_out_or_guessed_is_reported(tmp_path):
    scene = imported(tmp_path, {**LINE, "move": 0, "sight": 0}, {**LINE, "dir": 1}, tokens=[{}], grid={"size": 100})
    report = " ".join(map(render, (*scene.skipped, *scene.guessed)))
    assert all(words in report for words in ("neither sight", "One-way", "Tokens left out: 1", "picture", "1.5 yd"))


def test_a_damaged_wall_is_named(tmp_path):
    with pytest.raises(InputError, match=r"walls\[0\].c"):
        imported(tmp_path, {"c": [1, 2]})
