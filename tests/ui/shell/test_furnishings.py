"""The menus, the status line and the notices: where things are, and what they say."""

import pytest

from tacmap.text import verbatim
from tacmap.ui.features.players.monitor import Monitor
from tacmap.ui.shell.language import words
from tacmap.ui.shell.workspace import Notice

PAIR = [{"name": "Ash", "side": "players"}, {"name": "Orc", "hex": [0, -4]}]


def groups(me, menu):
    entries = "|".join(each.text() for each in me.window.commands.menus[menu].actions())
    return [group.split("|") for group in entries.strip("|").split("||")]


def test_like_commands_stand_together(gm):
    me = gm()
    assert groups(me, "map")[0] == [words(tool.name) for tool in me.window.tools]
    assert groups(me, "players")[0][0] == "Players' window"
    assert groups(me, "edit")[1][:3] == ["Delete", "Copy", "Paste"]


def test_undo_and_redo_say_what_they_did(gm):
    me = gm(tokens=PAIR)
    me.drag("Ash", (3, 0))
    me.key("Ctrl+Z")
    assert me.window.hint.text() == "Undone: Place"
    me.push("Redo")
    assert (me.window.hint.text(), me.token("Ash").hex) == ("Redone: Place", (3, 0))


@pytest.mark.parametrize("width", [900, 1024, 1280, 1920])
def test_a_notice_keeps_off_the_players_thumbnail(gm, width):
    me = gm(tokens=PAIR, fog="sight")
    me.workspace.configure(sharing_offered=True)
    me.window.resize(width, 720)
    me.workspace.noticed.emit(Notice(verbatim("Something happened. " * 9), stays=True))
    me.key("Ctrl+P")
    card, thumbnail = me.window.notices, me.window.part(Monitor).thumbnail
    assert card.isVisible()
    assert thumbnail.isVisible()
    assert not card.geometry().intersects(thumbnail.geometry())
    assert me.view.rect().contains(card.geometry())
