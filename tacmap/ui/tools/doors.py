"""What a click on a door does in play."""

from functools import partial

from tacmap.rules.api.action import Action
from tacmap.rules.engine.dispatch import with_default_options
from tacmap.scene import Cover
from tacmap.schema import replace
from tacmap.text import t
from tacmap.ui.shell.workspace import Notice, Workspace

_FORCE = "force_door"


def work_door(workspace: Workspace, door: Cover) -> None:
    """Opens or shuts a door. Of a locked one it tells the GM, and offers to unlock it or to force it."""
    if door.open or not door.locked:
        label = t("history.close", "Close door") if door.open else t("history.open", "Open door")
        workspace.edit(label, lambda scene: scene.with_cover(replace(door, open=not door.open)))
        return
    buttons = [(t("door.unlock", "Unlock and open"), partial(work_door, workspace, replace(door, locked=False)))]
    if figure := workspace.token or workspace.scene.find(workspace.session.encounter.turn.active):
        force = t("door.force", "{name} forces it", name=figure.name)
        buttons.append((force, partial(_force, workspace, figure.id, door)))
    workspace.noticed.emit(Notice(t("door.locked", "The door is locked."), buttons=tuple(buttons)))


def _force(workspace: Workspace, actor: int, door: Cover) -> None:
    session, action = workspace.session, Action(actor, _FORCE, cover=door.id, turn_to_face=True, level=door.level)
    session.declare(with_default_options(session.system.actions, action))
