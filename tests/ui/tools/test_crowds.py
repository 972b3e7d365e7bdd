"""Dragging, copying and pasting many things at once."""

import pytest

from tacmap.geometry.sight.fields import field
from tacmap.ui.features.players.foresight import Foresight
from tacmap.ui.map import labels
from tests.ui.driver import ALT


def party(count):
    return [{"name": f"P{n}", "hex": [n % 6, n // 6], "side": "players"} for n in range(count)]


@pytest.mark.parametrize(("count", "followed"), [(3, True), (4, False)])
def test_the_fog_follows_a_few_dragged_watchers_and_waits_for_more(gm, monkeypatch, count, followed):
    me = gm(fog="sight", cover=[{"line": [[-9, -3.1], [count, -3.1]]}], tokens=party(count))
    traced, real = [], field.traced
    me.key("Ctrl+A")
    me.view.grab()
    monkeypatch.setattr(field, "traced", lambda *given: traced.append(given) or real(*given))
    me.press("P0")
    me.move((0, 2))
    me.workspace.part(Foresight).stop()
    me.view.grab()
    assert bool(traced) == followed
    me.release((0, 2))
    assert traced
    assert [each.hex for each in me.scene.tokens] == [(n, 2) for n in range(count)]


def test_many_walls_are_dragged_as_outlines_and_the_night_waits(gm):
    me = gm(darkness=8, cover=[{"line": [[n / 2, 0], [n / 2, 2]]} for n in range(21)])
    for count, followed in ((20, True), (21, False)):
        me.workspace.select(cover=[each.id for each in me.scene.cover[:count]])
        drawn = me.workspace.frame.backdrop.cover
        me.press((0.0, 1.0))
        me.move((1.0, 2.0))
        assert me.workspace.preview.scene
        assert bool(me.workspace.followed_draft) == (me.workspace.frame.backdrop.cover != drawn) == followed
        me.key("Esc")


def test_a_crowd_is_copied_by_a_drag_as_one_step(gm):
    me = gm(tokens=party(6))
    me.key("Ctrl+A")
    me.drag("P0", (0, 1), (0, 2), keys=ALT)
    assert [(each.name, each.hex) for each in me.workspace.tokens] == [(f"P{n} 2", (n, 2)) for n in range(6)]
    me.key("Ctrl+Z")
    assert len(me.scene.tokens) == 6


@pytest.mark.parametrize(("count", "named"), [(20, True), (21, False)])
def test_from_afar_a_selected_crowd_is_not_named(gm, monkeypatch, count, named):
    me, added = gm(tokens=party(count)), []
    me.view.look(me.view.camera._replace(scale=5))
    me.key("Ctrl+A")
    monkeypatch.setattr(labels.Labels, "add", lambda _, label: added.append(label))
    me.view.grab()
    assert bool(added) == named
