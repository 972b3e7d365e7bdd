"""The library, the map's scale and units."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit

from tacmap.files.store.library import Entry, cover_for
from tacmap.text import t
from tacmap.text.units import length_unit, show_lengths_in
from tacmap.ui.features.importing.elevation import use_as_elevation
from tacmap.ui.features.library.model import LibraryModel
from tacmap.ui.features.navigation.commands import setting
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.tools.cover import CoverTool
from tacmap.ui.tools.scale import ScaleTool
from tacmap.ui.tools.token import TokenTool
from tacmap.ui.tools.tool import Tool
from tacmap.ui.widgets.length_card import LengthCard

if TYPE_CHECKING:
    from tacmap.ui.features.library.card import LibraryCard

T = TypeVar("T", bound=Tool)
_UNITS = {"yd": t("unit.yards", "Yards"), "m": t("unit.metres", "Metres")}
_BESIDE_THE_LINE_PIXELS = 400
_LENGTH_PIXELS = 64


class Preparing(QObject):
    """Connects the library card, the token and scale tools, and the length unit to the window."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._length_card = window.findChildren(LengthCard)[0]
        self._workspace.settings_changed.connect(self._follow_unit)
        window.view.tool_changed.connect(self._tool_changed)
        self._workspace.part(LibraryModel).wanted.connect(self.open_library)
        self._follow_unit()

    @cached_property
    def library(self) -> "LibraryCard":
        from tacmap.ui.features.library.card import LibraryCard

        return LibraryCard(self._window.view, self._take_up)

    def _follow_unit(self) -> None:
        if self._workspace.settings.unit != length_unit():
            show_lengths_in(self._workspace.settings.unit)
            self._workspace.changed.emit()

    def _tool(self, kind: type[T]) -> T:
        return next(tool for tool in self._window.tools if isinstance(tool, kind))

    def _tool_changed(self) -> None:
        """Sizes the tool's option fields, and dismisses the length card for the scale tool.

        The options' row is made for short values, and a template is a sentence.
        """
        view, editors = self._window.view, self._window.tool_options.form.editors
        for key in editors.keys() & {"altitude", "height", "amount", "length"}:
            editors[key].setFixedWidth(_LENGTH_PIXELS)
        if isinstance(view.tool, TokenTool):
            editors["line"].setFixedWidth(max(150, min(700, view.width() - _BESIDE_THE_LINE_PIXELS)))
        elif isinstance(view.tool, ScaleTool):
            self._length_card.dismiss()  # Its answers would no longer be true.

    def ask_for(self, key: str | None) -> None:
        """Refreshes the tool's options, and focuses the text field with this key."""
        self._window.view.tool_changed.emit()
        if isinstance(editor := self._window.tool_options.form.editors.get(key or ""), QLineEdit):
            editor.setFocus()
            editor.selectAll()

    def type_a_template(self) -> None:
        self._window.view.use(self._tool(TokenTool))
        self.ask_for("line")

    def _take_up(self, entry: Entry) -> None:
        if entry.kind == "figure":
            self._workspace.pictures |= self._workspace.part(LibraryModel).library.portrait_of(entry)
            self._tool(TokenTool).stamp_like(entry.item)
        else:
            self._tool(CoverTool).draw_like(cover_for(entry, self._workspace.scene.system))
        self._window.view.use(self._tool(TokenTool) if entry.kind == "figure" else self._tool(CoverTool))

    def open_library(self) -> None:
        self.library.open()

    def toggle_library(self) -> None:
        if self.library.isVisible():
            self.library.dismiss()
        else:
            self.library.open()

    def picture_as_elevation(self) -> None:
        workspace = self._workspace
        if (picture := workspace.scene.picture) and (levels := workspace.images.levels(picture.hash)):
            use_as_elevation(workspace, self._length_card, levels, picture)


def install(window: MainWindow) -> None:
    preparing, workspace = Preparing(window), window.workspace
    window.add_tools(ScaleTool(workspace, preparing.ask_for))
    name = t("library.title", "Library")
    window.rail.wire("library", tr("tool.tip", "{tool} ({key})", tool=name, key="L"), preparing.toggle_library)
    window.commands.add(
        [
            Command("figure", t("stamp.type", "Type a quick opponent…"), preparing.type_a_template, ("Shift+T",)),
            Command("figure", name, preparing.open_library, ("L",)),
            Command(
                "figure",
                t("library.keep", "Save the selection to the library"),
                workspace.part(LibraryModel).keep_selection,
                ("Ctrl+L",),
                enabled=lambda: workspace.token_ids or workspace.cover_ids,
            ),
            Command(
                "map",
                t("elevation.command", "Turn the picture into elevation"),
                preparing.picture_as_elevation,
                enabled=lambda: workspace.scene.picture,
            ),
            *setting(workspace, "view", t("view.unit", "Lengths"), "unit", _UNITS),
        ]
    )
