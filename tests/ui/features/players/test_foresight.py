import pytest
from PySide6.QtCore import Qt

from tacmap.geometry.sight import figures
from tacmap.geometry.sight.fields import field
from tacmap.play.knowledge.fog import fog_of
from tacmap.ui.features.players.foresight import Foresight

TOKENS = [{"name": "Ash", "hex": [0, 0], "side": "players"}, {"name": "Guard", "hex": [9, -7]}]
WALLS = [{"line": [[1, -40], [1, -2.3]]}, {"line": [[1, -1.7], [1, 40]]}]
PLAIN, CTRL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier


def resting(me, at, keys):
    foresight = me.workspace.part(Foresight)
    me.press((0, 0), keys)
    me.move(at, keys)
    assert foresight.busy
    me.qtbot.waitUntil(lambda: not foresight.busy)


@pytest.mark.parametrize("keys", [PLAIN, CTRL])
def test_a_drop_after_a_rest_traces_nothing(gm, monkeypatch, keys):
    me, traced = gm(fog="sight", cover=WALLS, tokens=TOKENS), []
    me.key("N")
    resting(me, (0, -4), keys)
    for module, name in ((field, "traced"), (figures, "judged")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, real=real: traced.append(given) or real(*given))
    me.release((0, -4), keys)
    assert me.token("Ash").hex == (0, -4)
    assert fog_of(me.scene).known.holds([(9, -2)])[0] == (keys == PLAIN)
    assert traced == []


def test_a_drag_that_is_given_up_teaches_the_players_nothing(gm):
    me = gm(fog="sight", cover=WALLS, tokens=TOKENS)
    me.key("N")
    before, fog = me.workspace.session.history.present, fog_of(me.scene)
    resting(me, (0, -2), PLAIN)
    me.move((0, -3))
    me.key("Esc")
    assert not me.workspace.part(Foresight).busy
    assert me.workspace.session.history.present is before and fog_of(me.scene) == fog
