"""The players' window, fog and pings."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication

from tacmap.geometry.hexes import Hex
from tacmap.play.knowledge.audience import cast_of, is_seen, without_players_log
from tacmap.play.knowledge.fog_edits import covered_again
from tacmap.rules.api.shapes import Hexes
from tacmap.scene.knowledge import FogMode
from tacmap.text import LANGUAGES, Text, isolated, t, verbatim
from tacmap.ui.features.navigation.commands import setting
from tacmap.ui.features.players.called import take_a_call
from tacmap.ui.features.players.foresight import Foresight
from tacmap.ui.features.players.memory_notice import MemoryNotice
from tacmap.ui.features.players.monitor import Monitor
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Notice, Preview, Workspace
from tacmap.ui.tools.fog import FOG_MODES, FogTool, set_fog
from tacmap.ui.widgets.search import Found
from tacmap.views.places import hex_names
from tacmap.views.players import public_log
from tacmap.views.presenter import Follow
from tacmap.views.telling.outcomes import by_action, in_words

_SIZES = ((1280, 720), (1920, 1080))
_CLEAR_LOG = t("players.clear_log", "Clear the players' log")
_FOLLOWS: dict[Follow, Text] = {
    "figures": t("players.follow_figures", "Frame the figures in sight"),
    "all": t("players.follow_all", "Show all that they know"),
    "gm": t("players.follow_gm", "Follow my view"),
    "active": t("players.follow_active", "Follow the active figure"),
    "stay": t("players.follow_stay", "Stay where it is"),
}


def _toggle_window(window: MainWindow, stage: Stage) -> None:
    if stage.is_open and stage.state != "stalled":
        stage.close()
    else:
        stage.open()
        window.raise_()


def _resize(window: MainWindow, stage: Stage, size: QSize) -> None:
    stage.open(size)
    window.raise_()


def _full_screen(window: MainWindow, stage: Stage) -> None:
    """Asks which display the players' window should fill.

    Displays come and go, so they are listed only when asked for.
    """
    displays = sorted(QGuiApplication.screens(), key=lambda each: each is window.screen())

    def fill(name: str) -> None:
        stage.open(display=next((each for each in QGuiApplication.screens() if each.name() == name), None))
        window.raise_()

    found = [
        Found(f"{each.name()}  {each.size().width()}×{each.size().height()}", partial(fill, each.name()))
        for each in displays
    ]
    window.search.open(tr("players.which_display", "Which display?"), found)


def _ping(window: MainWindow, stage: Stage) -> None:
    """Pings the pointer, or else the selected figure or the middle of the view, unless that betrays a figure."""
    workspace, view, scene = window.workspace, window.view, window.workspace.scene
    pointed = view.pointer or workspace.token
    at = pointed.hex if pointed else scene.grid.hex_at(view.camera.centre)
    if view.pointer or all(is_seen(scene, token) for token in workspace.tokens or scene.tokens_at(at)):
        stage.ping(at)
    else:
        text = t("players.no_ping", "No ping: the players cannot see that figure. Point at a hex to ping it.")
        workspace.noticed.emit(Notice(text))


def _go_to(window: MainWindow) -> None:
    workspace, view = window.workspace, window.view
    scene, grid, names = workspace.scene, workspace.scene.grid, hex_names(workspace.scene.map)

    def jump(at: Hex) -> None:
        view.look(view.camera.at(grid.centre(at)))
        workspace.select(token.id for token in workspace.scene.tokens_at(at)[-1:])
        workspace.show(Preview(shapes=(Hexes((at,), tone="safe", label=verbatim(names.of(at))),), stays=True))

    def read(typed: str) -> list[Found]:
        at = names.hex_called(typed, grid.hex_at(view.camera.centre))
        return [Found(tr("players.go_to_hex", "Hex {at}", at=names.of(at)), partial(jump, at))] if at else []

    letters = {token_id: f"{known.letter} · " for token_id, known in cast_of(scene).items() if known.letter}
    figures = [
        Found(f"{letters.get(each.id, '')}{isolated(each.name)} · {names.of(each.hex)}", partial(jump, each.hex))
        for each in scene.tokens
    ]
    window.search.open(tr("players.go_to_prompt", "Type a coordinate such as F12, a letter or a name"), figures, read)


def _copy_picture(workspace: Workspace, stage: Stage) -> None:
    QGuiApplication.clipboard().setImage(stage.picture())
    workspace.noticed.emit(Notice(t("players.picture_copied", "The players' picture is on the clipboard.")))


def _copy_log(workspace: Workspace, stage: Stage) -> None:
    stage.presenter.note_a_copy()
    lines = (
        ("" if weight == "heading" else "  ") + " ".join(words.split())
        for action in by_action(public_log(workspace.session.encounter, live=stage.is_open))
        for words, weight in in_words(action, stage.language)
    )
    QGuiApplication.clipboard().setText("\n".join(lines))
    workspace.noticed.emit(Notice(t("players.log_copied", "The players' log is on the clipboard.")))


def _clear_log(workspace: Workspace) -> None:
    workspace.session.commit(_CLEAR_LOG, without_players_log(workspace.session.encounter))
    workspace.noticed.emit(Notice(t("players.log_cleared", "The players' log is cleared. Yours is kept.")))


def _window_commands(window: MainWindow, stage: Stage) -> list[Command]:
    size = t("players.size", "Size")
    return [
        Command(
            "players",
            t("players.window", "Players' window"),
            partial(_toggle_window, window, stage),
            ("Ctrl+P",),
            checked=lambda: stage.is_open,
        ),
        Command(
            "players",
            t("players.freeze", "Freeze"),
            stage.toggle_freeze,
            ("Z",),
            checked=lambda: stage.presenter.frozen,
        ),
        Command(
            "players", t("players.curtain", "Curtain"), stage.toggle_curtain, ("B",), lambda: stage.presenter.curtain
        ),
        *(
            Command("players", verbatim(f"{w}×{h}"), partial(_resize, window, stage, QSize(w, h)), submenu=size)
            for w, h in _SIZES
        ),
        Command("players", t("players.full", "Full screen on…"), partial(_full_screen, window, stage), submenu=size),
    ]


def _view_commands(workspace: Workspace, stage: Stage, monitor: Monitor) -> list[Command]:
    def follow(mode: Follow) -> None:
        stage.set_follow(mode)
        monitor.camera_moved()

    def camera(mode: Follow) -> Command:
        title = t("players.camera", "Players' camera")
        return Command(
            "players", _FOLLOWS[mode], partial(follow, mode), (), lambda: stage.presenter.follow == mode, None, title
        )

    languages = {"same": t("players.same_language", "Same as mine"), **{k: verbatim(v) for k, v in LANGUAGES.items()}}
    return [
        *map(camera, _FOLLOWS),
        *setting(workspace, "players", t("players.language", "Players' language"), "player_language", languages),
        Command(
            "players",
            t("players.thumbnail", "Thumbnail of the players' view"),
            monitor.toggle_thumbnail,
            checked=lambda: monitor.wants_thumbnail,
        ),
    ]


def _fog_commands(workspace: Workspace) -> list[Command]:
    title, again = t("fog.name", "Fog"), t("fog.again", "Cover everything again")

    def choice(mode: FogMode) -> Command:
        choose = partial(set_fog, workspace, mode)
        return Command(
            "players", FOG_MODES[mode], choose, checked=lambda: workspace.scene.knowledge.fog == mode, submenu=title
        )

    cover = partial(workspace.edit, again, covered_again)
    return [
        *map(choice, FOG_MODES),
        Command("players", again, cover, enabled=lambda: workspace.scene.knowledge.fog != "off", submenu=title),
    ]


def install(window: MainWindow) -> None:
    workspace = window.workspace
    stage = workspace.part(Stage)
    monitor = window.part(Monitor)
    workspace.part(Foresight)
    workspace.part(MemoryNotice)
    stage.follow_the_language()
    window.add_tools(FogTool(workspace))
    window.commands.add([*_window_commands(window, stage), *_view_commands(workspace, stage, monitor)])
    window.commands.add(
        [
            *_fog_commands(workspace),
            Command("players", t("players.ping", "Ping at the pointer"), partial(_ping, window, stage), ("X",)),
            Command("players", t("players.go_to", "Go to a coordinate…"), partial(_go_to, window), ("Ctrl+G",)),
            Command(
                "players",
                t("players.called", "Type a called move or target…"),
                partial(take_a_call, window),
                ("/",),
            ),
        ]
    )
    picture, log = (
        t("players.copy_picture", "Copy the players' picture"),
        t("players.copy_log", "Copy the players' log"),
    )
    window.commands.add(
        [
            Command("players", picture, partial(_copy_picture, workspace, stage), ("Ctrl+Shift+C",)),
            Command(
                "players",
                log,
                partial(_copy_log, workspace, stage),
                ("Ctrl+Shift+L",),
                enabled=lambda: not workspace.session.preparing,
            ),
            Command("players", _CLEAR_LOG, partial(_clear_log, workspace)),
        ]
    )
    stage.refresh()
