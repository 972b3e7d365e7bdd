"""The players' frame is built after the GM's window is painted, and that delay never shows them a secret."""

from itertools import count

import pytest
from PySide6.QtWidgets import QApplication

from tacmap.scene import GROUND
from tacmap.schema import replace
from tacmap.text import verbatim
from tacmap.ui.features.players.screen import Screen
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.map.backdrop.tiles import Tiles
from tacmap.ui.map.map_painter import MapPainter
from tacmap.views import presenter

TOKENS = [{"name": "Ash", "hex": [0, 0], "side": "players"}, {"name": "Duke", "hex": [0, -4]}]


@pytest.fixture
def table(gm):
    me = gm(system="fudge", tokens=TOKENS, fog="sight")
    stage = me.workspace.part(Stage)
    stage.open()
    QApplication.processEvents()
    assert names_shown(stage) == {"Ash", "Duke"}
    return me, stage


def names_shown(stage):
    return {each.name for each in stage.window.showing.frame.map.tokens}


def change(me, name, **fields):
    """Commits a change, and handles no event after it."""
    me.session.commit(verbatim("Change"), me.scene.with_token(replace(me.token(name), **fields)))


def test_the_gms_map_is_painted_first_and_two_quick_steps_cost_one_frame(table, monkeypatch):
    (me, stage), order = table, []
    build, paint = presenter.watched_frame, MapPainter.paint
    monkeypatch.setattr(presenter, "watched_frame", lambda *given: order.append("frame") or build(*given))
    monkeypatch.setattr(MapPainter, "paint", lambda *given, **more: order.append("map") or paint(*given, **more))
    change(me, "Ash", facing=2)
    change(me, "Duke", hidden=True)
    QApplication.processEvents()
    assert (order[:2], order.count("frame")) == (["map", "frame"], 1)
    assert (names_shown(stage), stage.is_behind) == ({"Ash"}, False)


def test_the_curtain_falls_at_once(table):
    me, stage = table
    change(me, "Ash", facing=2)
    stage.toggle_curtain()
    assert stage.window.showing.frame is None
    QApplication.processEvents()
    assert stage.window.showing.frame is None


def test_a_figure_hidden_behind_the_curtain_is_gone_as_it_lifts(table):
    me, stage = table
    stage.toggle_curtain()
    change(me, "Duke", hidden=True)
    stage.toggle_curtain()
    assert names_shown(stage) == {"Ash"}


@pytest.mark.parametrize("steps", [["freeze"], ["set up"], ["curtain", "freeze", "curtain"]])
def test_a_held_picture_has_the_last_live_step_and_none_after(table, steps):
    me, stage = table
    change(me, "Duke", hidden=True)
    keys = {"freeze": stage.toggle_freeze, "curtain": stage.toggle_curtain, "set up": lambda: me.workspace.set_up(True)}
    for step in steps:
        keys[step]()
    assert names_shown(stage) == {"Ash"}
    change(me, "Duke", hidden=False)
    QApplication.processEvents()
    assert (stage.state, names_shown(stage)) == ("frozen", {"Ash"})


def test_a_copy_does_not_wait(table):
    me, stage = table
    change(me, "Duke", hidden=True)
    stage.picture()
    assert names_shown(stage) == {"Ash"}


def test_a_picture_with_many_new_tiles_is_drawn_between_events_and_shown_whole(table, monkeypatch):
    (me, stage), shown = table, []
    fill = Tiles.fill

    def a_tile_at_a_time(tiles, *view):
        """The clock ticks once a tile, and a slice lasts for one."""
        if len(view) == 5 and tiles is stage.window._screen._map._ground(GROUND).tiles:
            shown.append(stage.window.showing.frame)
            return fill(tiles, *view[:4], 1.5)
        return fill(tiles, *view)

    monkeypatch.setattr("tacmap.ui.map.backdrop.tiles.perf_counter", count().__next__)
    monkeypatch.setattr(Tiles, "fill", a_tile_at_a_time)
    old = stage.window.showing.frame
    change(me, "Ash", hex=(40, 0))
    me.qtbot.waitUntil(lambda: not stage.is_behind)
    assert len(shown) > 3 and all(each is old for each in shown)
    assert stage.window.showing.frame is stage.presenter.frame is not old
    assert stage.window.picture() == Screen(me.workspace.images).picture(stage.window.showing, 1280, 720)
