"""Commands that give the selected figures a light or goggles."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tacmap.scene import Token
from tacmap.scene.light import KINDS, PRESETS, CarriedLight, Light
from tacmap.schema import replace
from tacmap.text import Text, t
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.workspace import Notice, Workspace

if TYPE_CHECKING:  # The window holds the card, which gives gear too.
    from tacmap.ui.shell.main_window import MainWindow

_GIVE = t("gear.menu", "Give gear")
_CARRIED = ("flashlight", "torch", "lantern", "flare")
_NIGHT_VISION = 7
_NO_LIGHT, _NO_GOGGLES = t("gear.no_light", "No light"), t("gear.no_goggles", "No goggles")
_GOGGLES = (
    (t("gear.night_goggles", "Night-vision goggles"), _NIGHT_VISION, False),
    (t("token.thermal", "Thermal goggles"), 0, True),
    (_NO_GOGGLES, 0, False),
)


def carrying(token: Token, light: Light | None) -> Token:
    """Returns a figure with this light in place of its own. One that burns down is not yet lit."""
    return replace(token, light=light and CarriedLight(**replace(light, on=light.rounds is None).make))


def _swaps_light(before: Token, after: Token) -> bool:
    return bool(before.light and after.light and before.light != after.light)


def _give(workspace: Workspace, gear: Text, change: Callable[[Token], Token]) -> None:
    if not workspace.token_ids:
        workspace.noticed.emit(Notice(t("gear.select_first", "Select the figures that are to have it first.")))
        return
    said = t("gear.given", "{who}: {gear}", who=tuple(each.ref for each in workspace.tokens), gear=gear)
    swapped = tuple(each.ref for each in workspace.tokens if _swaps_light(each, change(each)))
    if swapped:
        said = t(
            "gear.replaces",
            "{given}. A figure carries one light, so this replaces that of {who}.",
            given=said,
            who=swapped,
        )
    workspace.edit_tokens(_GIVE, change)
    workspace.noticed.emit(Notice(said))


def gifts(workspace: Workspace) -> list[tuple[Text, Callable[[], None]]]:
    """Returns the name of each piece of gear, with a function that gives it to the selected figures."""
    changes: list[tuple[Text, Callable[[Token], Token]]] = [
        *((KINDS[kind], partial(carrying, light=PRESETS[kind])) for kind in _CARRIED),
        (_NO_LIGHT, partial(carrying, light=None)),
        *((name, partial(replace, goggles=level, thermal=heat, goggles_on=True)) for name, level, heat in _GOGGLES),
    ]
    changes.sort(key=lambda each: each[0] in (_NO_LIGHT, _NO_GOGGLES))
    return [(name, partial(_give, workspace, name, change)) for name, change in changes]


def install(window: "MainWindow") -> None:
    window.commands.add(Command("figure", name, give, submenu=_GIVE) for name, give in gifts(window.workspace))
