"""What a click on a door or a window does in play."""

from functools import partial

from tacmap.rules.api.action import Action
from tacmap.rules.engine.dispatch import with_default_options
from tacmap.scene import Cover
from tacmap.schema import replace
from tacmap.text import t
from tacmap.ui.shell.workspace import Notice, Workspace

_FORCE = "force_door"
_UNLOCK_AND_OPEN = t("door.unlock", "Unlock and open")
OPEN, CLOSE = t("door.menu.open", "Open"), t("door.menu.close", "Close")
LOCK, UNLOCK = t("door.menu.lock", "Lock"), t("door.menu.unlock", "Unlock")


def can_be_worked(cover: Cover) -> bool:
    """Whether it is a door or a window that can still be opened and shut."""
    return not cover.destroyed and (cover.door or (cover.is_window and cover.standing and cover.pane != "broken"))


def is_open(cover: Cover) -> bool:
    return cover.pane == "open" if cover.is_window else cover.open


def toggle_lock(workspace: Workspace, cover: Cover) -> None:
    """Unlocks a door or a window, or shuts and locks it."""
    if cover.locked:
        label, changed = UNLOCK, replace(cover, locked=False)
    else:
        label, changed = LOCK, replace(cover, locked=True, open=False, pane="shut")
    workspace.edit(label, lambda scene: scene.with_cover(changed))


def _work_window(workspace: Workspace, window: Cover) -> None:
    if window.pane == "open":
        label, changed = t("history.close_window", "Close window"), replace(window, pane="shut")
    elif window.locked:
        unlock = _UNLOCK_AND_OPEN, partial(_work_window, workspace, replace(window, locked=False))
        workspace.noticed.emit(Notice(t("window.locked", "The window is locked."), buttons=(unlock,)))
        return
    else:
        label, changed = t("history.open_window", "Open window"), replace(window, pane="open")
    workspace.edit(label, lambda scene: scene.with_cover(changed))


def work_door(workspace: Workspace, door: Cover) -> None:
    """Opens or shuts a door or a window. Of a locked one it tells the GM, and offers to unlock it or to force it."""
    if door.is_window:
        _work_window(workspace, door)
        return
    if door.open or not door.locked:
        label = t("history.close", "Close door") if door.open else t("history.open", "Open door")
        workspace.edit(label, lambda scene: scene.with_cover(replace(door, open=not door.open)))
        return
    buttons = [(_UNLOCK_AND_OPEN, partial(work_door, workspace, replace(door, locked=False)))]
    if figure := workspace.token or workspace.scene.find(workspace.session.encounter.turn.active):
        force = t("door.force", "{name} forces it", name=figure.name)
        buttons.append((force, partial(_force, workspace, figure.id, door)))
    workspace.noticed.emit(Notice(t("door.locked", "The door is locked."), buttons=tuple(buttons)))


def _force(workspace: Workspace, actor: int, door: Cover) -> None:
    session, action = workspace.session, Action(actor, _FORCE, cover=door.id, turn_to_face=True, level=door.level)
    session.declare(with_default_options(session.system.actions, action))
