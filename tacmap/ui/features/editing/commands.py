"""Undo, selection, and the map tools."""

from tacmap.play.run.turns import without_tokens
from tacmap.scene import GROUND, Picture
from tacmap.scene.edits import remove_cover
from tacmap.scene.levels import edit_level
from tacmap.scene.lights_edits import with_light
from tacmap.schema import replace
from tacmap.text import t
from tacmap.ui.features.floors import commands as floors
from tacmap.ui.features.navigation import key_pointer as pointing
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.cover import CoverTool
from tacmap.ui.tools.ground import GroundTool
from tacmap.ui.tools.ruler import RulerTool
from tacmap.ui.tools.token import TokenTool


def delete_selection(workspace: Workspace) -> None:
    if workspace.lamp is not None:
        workspace.session.commit(t("edit.delete", "Delete"), with_light(workspace.scene, workspace.lamp, None))
        return
    encounter = without_tokens(workspace.session.encounter, set(workspace.token_ids))
    workspace.session.commit(
        t("edit.delete", "Delete"), replace(encounter, scene=remove_cover(encounter.scene, workspace.cover_ids))
    )


def _picture_shown(workspace: Workspace) -> Picture | None:
    scene, level = workspace.scene, workspace.level
    return scene.picture if level == GROUND else scene.map.level(level).picture


def remove_picture(workspace: Workspace) -> None:
    """Removes the picture of the floor shown."""
    scene, level = workspace.scene, workspace.level
    bare = scene.with_map(picture=None) if level == GROUND else edit_level(scene, level, picture=None)
    workspace.session.commit(t("map.no_picture", "Remove the picture"), bare)


def install(window: MainWindow) -> None:
    workspace, session = window.workspace, window.workspace.session

    def undo() -> None:
        if not window.view.abort_drag():
            left = session.history.present
            session.undo()
            if session.history.present is not left:
                window.hint.setText(tr("edit.undone", "Undone: {step}", step=left.label))

    def redo() -> None:
        left = session.history.present
        session.redo()
        if session.history.present is not left:
            window.hint.setText(tr("edit.redone", "Redone: {step}", step=session.history.present.label))

    window.commands.add(
        [
            Command("edit", t("edit.undo", "Undo"), undo, ("Ctrl+Z",), enabled=lambda: session.can_undo),
            Command("edit", t("edit.redo", "Redo"), redo, ("Ctrl+Shift+Z", "Ctrl+Y"), enabled=lambda: session.can_redo),
        ]
    )
    window.commands.add(
        [
            Command(
                "edit",
                t("edit.delete", "Delete"),
                lambda: delete_selection(workspace),
                ("Del", "Backspace"),
                enabled=lambda: workspace.token_ids or workspace.cover_ids or workspace.lamp is not None,
            ),
            Command(
                "edit",
                t("edit.select_all", "Select all tokens"),
                lambda: workspace.select(each.id for each in workspace.scene.tokens),
                ("Ctrl+A",),
            ),
            Command("edit", t("edit.encounter", "Encounter settings"), workspace.select, ("Ctrl+,",)),
        ]
    )
    window.add_tools(
        window.select_tool, TokenTool(workspace), GroundTool(workspace), CoverTool(workspace), RulerTool(workspace)
    )
    floors.install(window)
    window.commands.add(
        [
            Command(
                "map",
                t("map.no_picture", "Remove the picture"),
                lambda: remove_picture(workspace),
                enabled=lambda: _picture_shown(workspace),
            ),
        ]
    )
    window.rail.wire("undo", tr("edit.undo", "Undo"), undo)
    window.rail.wire("redo", tr("edit.redo", "Redo"), redo)
    pointing.install(window)
