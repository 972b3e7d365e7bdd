"""Keys for the selected figures, and the menu under a right click."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from tacmap.geometry.hexes import DIRECTIONS, neighbour
from tacmap.play.knowledge.targets import likely_targets
from tacmap.rules.api.action import Gesture
from tacmap.rules.api.protocol import Offer
from tacmap.scene import Scene
from tacmap.scene.edits import edit_cover, moved, shift_tokens
from tacmap.scene.token import POSTURES, SIDES, STANCES
from tacmap.schema import replace
from tacmap.text import Text, t
from tacmap.ui.features.figures.more_actions import fill_more_actions
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools import doors
from tacmap.ui.tools.aiming import drafted, send_to, take_weapon
from tacmap.ui.tools.arranging import pivot_of
from tacmap.ui.tools.lamps import lamp_under
from tacmap.ui.tools.picking import cover_under, token_under
from tacmap.ui.widgets.basic import literal

T = TypeVar("T")
_COVER_TURN_DEGREES = 15
_STEPS = (
    (t("step.north", "North"), "Up"),
    (t("step.north_east", "North-east"), "Right"),
    (t("step.south_east", "South-east"), "Shift+Right"),
    (t("step.south", "South"), "Down"),
    (t("step.south_west", "South-west"), "Left"),
    (t("step.north_west", "North-west"), "Shift+Left"),
)
_ON_A_FIGURE = (
    ("figure.shoot", "figure.left", "figure.right"),
    ("token.posture", "figure.next_stance", "token.side", "figure.hide", "gear.menu", "portrait.choose"),
    ("history.copy", "library.keep", "edit.delete"),
)
_ON_COVER = (("figure.left", "figure.right"), ("history.copy", "library.keep", "edit.delete"))
_ON_A_LAMP = (("light.switch", "tool.light"), ("edit.delete",))
_ON_THE_GROUND = (
    ("edit.undo", "edit.redo"),
    ("edit.paste", "stamp.type", "edit.select_all"),
    ("view.fit", "view.figures", "edit.encounter"),
)
"""The right-click menus, as groups of commands' ids."""


def _after(present: T | None, cycle: Sequence[T]) -> T:
    return cycle[(cycle.index(present) + 1) % len(cycle)] if present is not None and present in cycle else cycle[0]


def turn(workspace: Workspace, sides: int) -> None:
    """Turns the selection: tokens by hex sides, and cover by 15 degrees for each side."""

    def turned(scene: Scene) -> Scene:
        for token in workspace.tokens:
            scene = scene.with_token(replace(token, facing=(token.facing + sides) % 6))
        for cover in workspace.cover:
            scene = edit_cover(scene, moved(cover, degrees=sides * _COVER_TURN_DEGREES, about=pivot_of(cover)))
        return scene

    workspace.edit(t("history.turn", "Turn"), turned)


def _set(workspace: Workspace, label: Text, key: str, value: object) -> None:
    workspace.edit_tokens(
        label, lambda token: replace(token, **{key: value}, **({"firing": False} if key == "stance" else {}))
    )


def _cycle(workspace: Workspace, label: Text, key: str, cycle: Sequence[object]) -> None:
    _set(workspace, label, key, _after(getattr(workspace.tokens[0], key), cycle))


def offers_now(workspace: Workspace) -> tuple[Offer, ...]:
    """Returns the actions that the rules offer the one selected figure."""
    return workspace.session.offers(workspace.token.id) if workspace.token else ()


def _take_offer(window: MainWindow, key: str) -> None:
    """Starts the offered action that has this shortcut key. With an attack in hand, its target is the one aimed at."""
    session = window.workspace.session
    if offer := next((each for each in offers_now(window.workspace) if each.key == key), None):
        action = session.action
        if action and action.targets and "figure" in offer.picks and not session.under_way:
            session.declare(replace(offer.action, targets=action.targets[:1], weapon=action.weapon, turn_to_face=True))
        else:
            window.take(offer)


def _next_target(workspace: Workspace) -> None:
    """Declares a shot at the next target, cycling from the nearest enemy in sight. It is the keyboard's attack."""
    actor, session = workspace.token, workspace.session
    if actor is None or session.under_way:
        return
    action, others = session.action, likely_targets(workspace.scene, actor)
    if others:
        target = _after(action.targets[0] if action and action.targets else None, [each.id for each in others])
        session.declare(drafted(workspace, Gesture(actor.id, targets=(target,))))


def _step(workspace: Workspace, direction: int) -> None:
    if workspace.token and not workspace.setting_up and not workspace.session.under_way:
        send_to(workspace, workspace.token, neighbour(workspace.token.hex, direction))
    elif workspace.setting_up or not workspace.token:
        workspace.edit(
            t("history.place", "Place"), lambda scene: shift_tokens(scene, workspace.token_ids, DIRECTIONS[direction])
        )


def _show_menu(window: MainWindow) -> None:
    workspace, pointer = window.workspace, window.view.pointer
    if (
        pointer is None
        or workspace.session.action
        or window.view.tool is not window.select_tool
        or window.select_tool.offer
    ):
        if not workspace.session.under_way:
            window.cancel()
        return
    token, cover = token_under(workspace.scene, pointer), cover_under(workspace.scene, pointer)
    groups: Sequence[Sequence[str]] = _ON_A_FIGURE if token else _ON_COVER if cover else _ON_THE_GROUND
    if not token and (lamp := lamp_under(workspace.scene, pointer)) is not None:
        workspace.select(lamp=lamp)
        cover, groups = None, _ON_A_LAMP
    elif token and token.id not in workspace.token_ids:
        workspace.select([token.id])
    elif not token and cover and cover.id not in workspace.cover_ids:
        workspace.select(cover=[cover.id])
    menu = QMenu(window)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if token and not workspace.setting_up:
        _add_offers(window, menu)
    if not token and cover and doors.can_be_worked(cover):
        swing, lock = doors.CLOSE if doors.is_open(cover) else doors.OPEN, doors.UNLOCK if cover.locked else doors.LOCK
        menu.addAction(words(swing), partial(doors.work_door, workspace, cover))
        menu.addAction(words(lock), partial(doors.toggle_lock, workspace, cover))
    for group in groups:
        menu.addSeparator()
        menu.addActions([window.commands.entry(each) for each in group])
    menu.popup(QCursor.pos())


def _add_offers(window: MainWindow, menu: QMenu) -> None:
    offers = offers_now(window.workspace)
    for offer in (each for each in offers if not each.folded):
        menu.addAction(f"{literal(words(offer.label))}\t{offer.key}", partial(window.take, offer))
    if folded := [each for each in offers if each.folded]:
        more = menu.addMenu(tr("figure.more_actions", "More actions…"))
        fill_more_actions(more, folded, window.workspace.session.system.actions, window.take)


def _fold_chips(window: MainWindow) -> None:
    if window.view.tool is window.select_tool and window.select_tool.chips_are_stale:
        window.view.update()


def install(window: MainWindow) -> None:
    workspace = window.workspace

    def command(label: Text, run: Callable[[], object], *keys: str, submenu: Text | None = None) -> Command:
        return Command("figure", label, run, keys, enabled=lambda: workspace.token_ids, submenu=submenu)

    def selected() -> bool:
        return bool(workspace.token_ids or workspace.cover_ids)

    posture, stance, side = t("token.posture", "Posture"), t("token.stance", "At cover"), t("token.side", "Side")
    weapon, hide = t("attack.weapon", "Weapon"), t("figure.hide", "Hide from the players, or show")
    window.commands.add(
        [
            command(t("figure.shoot", "Shoot at the next target"), partial(_next_target, workspace), "F"),
            command(t("figure.aim", "Aim"), partial(_take_offer, window, "A"), "A"),
            command(t("figure.ready", "Ready or reload"), partial(_take_offer, window, "R"), "R"),
            *(
                command(
                    t("figure.weapon", "Weapon {n}", n=n + 1),
                    partial(take_weapon, workspace, n),
                    str(n + 1),
                    submenu=weapon,
                )
                for n in range(9)
            ),
            *(
                command(name, partial(_step, workspace, n), key, submenu=t("figure.step", "Step"))
                for n, (name, key) in enumerate(_STEPS)
            ),
        ]
    )
    window.commands.add(
        [
            Command("figure", t("figure.left", "Turn left"), partial(turn, workspace, -1), ("Q",), enabled=selected),
            Command("figure", t("figure.right", "Turn right"), partial(turn, workspace, 1), ("E",), enabled=selected),
            command(
                t("figure.next_posture", "Stand, kneel or lie"),
                partial(_cycle, workspace, posture, "posture", ("standing", "kneeling", "prone")),
                "P",
                submenu=posture,
            ),
            *(
                command(name, partial(_set, workspace, posture, "posture", key), submenu=posture)
                for key, name in POSTURES.items()
            ),
            command(
                t("figure.next_stance", "Hide, watch or fire at cover"),
                partial(_cycle, workspace, stance, "stance", (None, *STANCES)),
                "H",
            ),
            *(command(name, partial(_set, workspace, side, "side", key), submenu=side) for key, name in SIDES.items()),
            command(hide, partial(_cycle, workspace, hide, "hidden", (False, True)), "I"),
        ]
    )
    window.view.pointed.connect(partial(_fold_chips, window))
    window.view.turn_wanted.connect(partial(turn, workspace))
    window.view.menu_wanted.connect(partial(_show_menu, window))
