"""Stamps numbered figures, from a one-line template or from the library."""

from typing import Annotated

from tacmap.play.setup.deploying import facing_their_enemies, unopposed
from tacmap.play.setup.editing import new_token, placed
from tacmap.rules.api.shapes import Hexes
from tacmap.scene import Side, Token
from tacmap.scene.edits import free_hex
from tacmap.scene.token import SIDES
from tacmap.schema import Control, Field, Record, controls_of, replace
from tacmap.text import Text, t
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.ui.tools.picking import place_under
from tacmap.ui.tools.tool import Pointer, Tool

_FLYING = "flying"


class Stamp(Record, frozen=True):
    """The token tool's options."""

    line: Annotated[str, Field(t("stamp.line", "Template"), longest=20_000)] = ""
    side: Annotated[Side, Field(t("token.side", "Side"), words=SIDES)] = "foes"
    altitude: Annotated[float, Field(t("token.altitude", "Altitude"), 0, 10_000, length=True)] = 0.0


class TokenTool(Tool):
    name = t("tool.token", "Place tokens")
    icon = "token"
    key = "T"
    options: Stamp = Stamp()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._figure: Token | None = None
        """From the library. It holds what a line cannot, such as a portrait or another body plan."""
        self._batch: tuple[Token | None, tuple[int, ...]] = (None, ())
        self._lines = dict(workspace.settings.templates)

    @property
    def _line(self) -> str:
        return self._lines.get(self.workspace.scene.system, "")

    def stamp_like(self, figure: Token) -> None:
        """Makes the tool place copies of a figure from the library."""
        self._figure, self.options = figure, Stamp("", figure.side, figure.altitude)
        self._lines.pop(self.workspace.scene.system, None)

    def controls(self) -> tuple[Control, ...]:
        """Returns the options, showing the default figure's template as an example until the GM types one."""
        from tacmap.files.importers.text.templates import template_line

        line = self._line or template_line(replace(self._usual(), altitude=0.0), self.workspace.scene.system)
        return controls_of(replace(self.options, line=line))

    def set_option(self, key: str, value: object) -> None:
        """Sets an option, and saves a readable template line for the next run.

        A line that cannot be read stays in the field, to be put right.
        """
        super().set_option(key, value)
        if key != "line":
            return
        system = self.workspace.scene.system
        self._lines[system] = self.options.line
        if not self._line:
            self._figure = None
        elif altitude := self._template().altitude:
            self.options = replace(self.options, altitude=altitude)
        self.workspace.configure(templates={**self.workspace.settings.templates, system: self._line})

    def _usual(self) -> Token:
        names = {
            "foes": tr("stamp.foe", "Foe"),
            "players": tr("stamp.hero", "Hero"),
            "neutral": tr("stamp.bystander", "Bystander"),
        }
        return self._figure or new_token(names[self.options.side], self.options.side, self.workspace.scene.system)

    def _template(self) -> Token:
        """Returns the figure that the typed line describes, or else the default one. Raises InputError."""
        from tacmap.files.importers.text.templates import read_template, template_line

        system, figure = self.workspace.scene.system, self._usual()
        if not self._line:
            return figure
        typed = read_template(self._line, system)
        if template_line(replace(typed, name=figure.name), system) == template_line(figure, system):
            return replace(figure, name=typed.name)
        return replace(typed, portrait=figure.portrait) if typed.name == figure.name else typed

    def _next(self) -> Token:
        token = replace(self._template(), side=self.options.side, altitude=self.options.altitude)
        flies = token.altitude and _FLYING in self.workspace.session.system.conditions
        return token.with_conditions(_FLYING) if flies else token

    def hint(self, pointer: Pointer | None) -> Text:
        return t(
            "hint.stamp", "Click to place a numbered figure. Edit its line above: a name, a colon, statistics, weapons."
        )

    def hover(self, pointer: Pointer | None) -> None:
        shapes = (
            (Hexes((free_hex(self.workspace.scene, *place_under(self.workspace.scene, pointer)),), filled=False),)
            if pointer
            else ()
        )
        if shapes != self.workspace.preview.shapes:
            self.workspace.show(Preview(shapes=shapes))

    def press(self, pointer: Pointer) -> None:
        """Places a figure. A run of like figures stays selected, so that one edit or one weapon goes to them all."""
        from tacmap.files.importers.arrivals import in_series

        workspace = self.workspace
        with workspace.reporting():
            token = replace(self._next(), level=place_under(workspace.scene, pointer).level)
            earlier = workspace.token_ids if self._batch == (token, workspace.token_ids) else ()
            scene = placed(*in_series(workspace.scene, token), pointer.hex)
            if not workspace.session.encounter.turn.round:
                scene = facing_their_enemies(scene, unopposed(workspace.scene))
            workspace.session.commit(t("history.add", "Add {name}", name=scene.tokens[-1].name), scene)
            workspace.select((*earlier, scene.tokens[-1].id))
            self._batch = token, workspace.token_ids
