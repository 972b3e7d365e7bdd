"""Everything has a name that a screen reader can say, and a way by keyboard."""

import json
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QTextEdit

from tacmap.assets import resource
from tests.ui.features.attack.test_fire import BOMB, armed


def controls(me):
    kinds = (QAbstractButton, QLineEdit, QComboBox, QAbstractItemView, QTextEdit)
    return [each for kind in kinds for each in me.window.findChildren(kind) if each.isVisible()]


@pytest.mark.parametrize("demo", ["first-fight", "fudge", "inquisitor"])
def test_every_control_has_a_name_and_takes_the_tab_key(gm, demo):
    me = gm(**json.loads(resource("demos", f"{demo}.json").read_bytes()))
    for keys in ([], ["N"], ["F"], ["Esc", "T"], ["G"], ["C"], ["S"], ["O"], ["V", "L"]):
        me.key(*keys)
        for each in controls(me):
            assert each.accessibleName() or each.text(), (keys, each)
            assert each.focusPolicy() & Qt.FocusPolicy.TabFocus or isinstance(each, QAbstractItemView), (keys, each)


def test_no_key_does_two_things_and_the_manual_lists_each(gm):
    keys = Counter(key for command, _ in gm().window.commands.actions for key in command.keys)
    assert [key for key, count in keys.items() if count > 1] == []
    manual = (Path(__file__).parents[3] / "docs" / "keys.md").read_text(encoding="utf-8")
    assert [key for key in keys if f"`{key}`" not in manual and key not in "2345678"] == []


@pytest.mark.parametrize("pointy", [False, True])
def test_a_wall_is_drawn_and_a_grenade_thrown_without_a_mouse(gm, pointy):
    me = gm(tokens=[armed(BOMB)], pointy=pointy)
    me.key("]", "C", "Alt+Up", "Alt+Up", "K", *["Alt+Right"] * 4, "K", "Esc")
    (x0, y0), (x1, y1) = me.scene.cover[0].line
    assert (x1 - x0 > 3, y1) == (True, pytest.approx(y0))
    me.key("]", "Alt+Up", "Alt+Up", "Shift+F")
    assert me.session.action.hexes == (me.view.pointer.hex,)
    me.key("Ctrl+Return")
    assert "Bomb" in me.log


def test_arrows_step_the_figure_only_from_the_map(gm):
    me = gm(tokens=[armed(BOMB)])
    me.key("]", "Ctrl+K", "Down", "Down")
    assert (me.window.search.list.currentRow(), me.token("Ash").hex) == (1, (0, 0))
    me.key("Esc", "Up")
    assert me.token("Ash").hex == (0, -1)
