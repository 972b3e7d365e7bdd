"""The camera, the GM's preferences, and finding one's way round the program."""

from functools import partial

from PySide6.QtCore import QPointF

from tacmap import __version__
from tacmap.text import LANGUAGES, Text, t, verbatim
from tacmap.ui.features.navigation.framing import frame_figures
from tacmap.ui.features.navigation.hex_notes import HexNotes
from tacmap.ui.features.navigation.welcome import WELCOME
from tacmap.ui.map.view import ZOOM_STEP
from tacmap.ui.shell.commands import Command, MenuName
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Notice, Workspace

_PAN_PIXELS = 120
_PANS = (
    (t("pan.up", "Up"), "Ctrl+Up", QPointF(0, _PAN_PIXELS)),
    (t("pan.down", "Down"), "Ctrl+Down", QPointF(0, -_PAN_PIXELS)),
    (t("pan.left", "Left"), "Ctrl+Left", QPointF(_PAN_PIXELS, 0)),
    (t("pan.right", "Right"), "Ctrl+Right", QPointF(-_PAN_PIXELS, 0)),
)


def setting(workspace: Workspace, menu: MenuName, title: Text, key: str, choices: dict[str, Text]) -> list[Command]:
    """Returns the commands of a submenu that picks one value of a preference."""

    def command(value: str, label: Text) -> Command:
        choose = partial(workspace.configure, **{key: value})
        return Command(menu, label, choose, checked=lambda: getattr(workspace.settings, key) == value, submenu=title)

    return [command(*each) for each in choices.items()]


def _search(window: MainWindow) -> None:
    from tacmap.ui.features.help.finder import everything_to_find

    window.search.open(tr("search.commands", "Type to find a command"), everything_to_find(window), picks_first=False)


def _about(workspace: Workspace) -> None:
    details = (
        t("about.licence", "Free software under the MIT licence, built with Qt."),
        t(
            "about.owners",
            "An unofficial aid. GURPS belongs to Steve Jackson Games, Fudge to Grey Ghost Press and Inquisitor to "
            "Games Workshop. You need their books to play.",
        ),
    )
    workspace.noticed.emit(Notice(verbatim(f"TacMap {__version__}"), details))


def install(window: MainWindow) -> None:
    workspace, view = window.workspace, window.view

    def pan(by: QPointF) -> None:
        view.look(view.camera.panned(by))

    figures = t("view.figures", "Zoom to the figures")
    window.commands.add(
        [
            Command("view", t("view.zoom_in", "Zoom in"), lambda: view.zoom(ZOOM_STEP), ("+", "=")),
            Command("view", t("view.zoom_out", "Zoom out"), lambda: view.zoom(1 / ZOOM_STEP), ("-",)),
            Command("view", t("view.fit", "Show the whole map"), view.frame_all, ("0",)),
            Command("view", figures, partial(frame_figures, view), (".",), enabled=lambda: workspace.scene.tokens),
            *(Command("view", name, partial(pan, by), (key,), submenu=t("view.pan", "Pan")) for name, key, by in _PANS),
        ]
    )
    scrolling = {
        "auto": t("scrolling.auto", "Trackpad pans, wheel zooms"),
        "pans": t("scrolling.pans", "Always pans"),
        "zooms": t("scrolling.zooms", "Always zooms"),
    }
    languages = {"system": t("language.system", "Same as the system"), **{k: verbatim(v) for k, v in LANGUAGES.items()}}
    window.commands.add(
        [
            *setting(workspace, "view", t("view.scrolling", "Scrolling"), "scrolling", scrolling),
            *setting(
                workspace,
                "view",
                t("view.theme", "Theme"),
                "theme",
                {"dark": t("theme.dark", "Dark"), "light": t("theme.light", "Light")},
            ),
            *setting(workspace, "view", t("view.language", "Language"), "language", languages),
        ]
    )
    HexNotes(view)
    window.commands.add(
        [
            Command("help", t("help.search", "Find a command…"), partial(_search, window), ("Ctrl+K",)),
            Command("help", t("help.welcome", "First steps"), lambda: workspace.noticed.emit(WELCOME), ("F1",)),
            Command("help", t("help.about", "About TacMap"), partial(_about, workspace)),
        ]
    )
    window.rail.wire("fit", tr("view.fit", "Show the whole map"), view.frame_all)
