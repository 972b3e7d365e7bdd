"""Copies of tokens and cover on the clipboard."""

import json
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from tacmap.files.format.decode import decode
from tacmap.files.format.encode import encode
from tacmap.files.io.reading import decode_json
from tacmap.geometry.hexes import Hex
from tacmap.play.setup.editing import placed
from tacmap.play.state.encounter import Encounter
from tacmap.rules.common.space import comes_down
from tacmap.scene import GROUND, Map, Position, Scene
from tacmap.scene.edits import add_cover, moved
from tacmap.schema import replace
from tacmap.text import t
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.arranging import select_new
from tacmap.views.ahead import every_status

COPIES = "application/x-tacmap"


def copy_selection(workspace: Workspace) -> None:
    tokens = tuple(replace(token, vehicle=None, level=GROUND) for token in workspace.tokens)
    cover = tuple(replace(each, level=GROUND) for each in workspace.cover)
    copied = Encounter(Scene(workspace.scene.system, map=Map(cover=cover), tokens=tokens))
    data = QMimeData()
    data.setData(COPIES, json.dumps(encode(copied)).encode())
    QGuiApplication.clipboard().setMimeData(data)


def paste_copies(workspace: Workspace, data: QMimeData, at: Hex) -> None:
    """Pastes copied tokens and cover at a hex of the floor shown, and selects them. Raises InputError."""
    before, copied = workspace.scene, bytes(data.data(COPIES).data())
    scene = workspace.session.worked_out(partial(_pasted, workspace, copied, at))
    workspace.session.commit(t("edit.paste", "Paste"), scene)
    select_new(workspace, before)


def _pasted(workspace: Workspace, text: bytes, at: Hex) -> Scene:
    scene, copied = workspace.scene, decode(decode_json(text), Path(), workspace.pictures)[0].scene
    anchors = [*(token.hex for token in copied.tokens), *(scene.grid.hex_at(c.points[0]) for c in copied.cover), at]
    dq, dr = at[0] - anchors[0][0], at[1] - anchors[0][1]
    for token in copied.tokens:
        place = comes_down(scene, Position((token.hex[0] + dq, token.hex[1] + dr), workspace.level)).position
        scene = placed(scene, replace(token, source="", level=place.level), place.hex)
    if copied.cover:
        by = scene.grid.centre((dq, dr))
        scene = add_cover(scene, [replace(moved(each, by), level=workspace.level) for each in copied.cover])
    every_status(scene)
    return scene
