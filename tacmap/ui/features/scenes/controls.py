"""The scenes' place in the GM's window: their list, the bar that shows while one is prepared, and their menus."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QBoxLayout, QFileDialog, QMenu

from tacmap.play.run.aftermath import END_THE_FIGHT
from tacmap.play.state.campaign import SceneEntry
from tacmap.scene import Position
from tacmap.text import Text, t
from tacmap.ui.features.scenes.aftermath import end_the_fight
from tacmap.ui.features.scenes.cameras import SceneCameras
from tacmap.ui.features.scenes.model import ADD, BRING_IN, COPY, DELETE, RENAME, SHOW, TAKE_PARTY, Scenes
from tacmap.ui.features.scenes.party_tool import CLICK_THE_PLACE, PartyTool
from tacmap.ui.features.scenes.scene_list import SceneList
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Notice
from tacmap.ui.widgets.basic import MARGIN, Elided, button, column, holding, icon_button, label, literal, row, tip
from tacmap.ui.widgets.search import Found

_TITLE = t("scenes.title", "Scenes")
_PLAYING_SCALE = 32.0
"""In pixels per yard."""


class SceneControls(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._scenes = self._workspace.part(Scenes)
        self.list = SceneList(self._workspace)
        self.list.menu_wanted.connect(self._pop_up)
        self.end = button(words(END_THE_FIGHT), partial(end_the_fight, self._workspace))
        more = icon_button("ellipsis", tr("scenes.more", "Copy, rename, delete or bring in a scene"), self._pop_up)
        head = row(label(words(_TITLE), "title"), None, self.end, button(words(ADD), self._guarded(self._add)), more)
        window.side.encounter.page.insertLayout(0, column(head, self.list))
        self._build_bar()
        self.open_scene = button("", self._show_the_list, "tag")
        tip(self.open_scene, tr("scenes.list_tip", "Show the list of scenes. Ctrl+J goes to one by name."))
        window.status_bar.addWidget(self.open_scene)
        self._scenes.changed.connect(self._present)
        window.part(SceneCameras)
        self._scenes.party_arrived.connect(self._look_at_the_party)
        self._workspace.changed.connect(self._offer_the_end)
        self._present()
        self._offer_the_end()

    def _build_bar(self) -> None:
        self.whereabouts = Elided("strong")
        self._take = button(words(TAKE_PARTY), self._guarded(self._take_party))
        self._back = button(tr("scenes.back", "Back to the players"), self._guarded(self._go_back))
        line = row(self.whereabouts, self._take, button(words(SHOW), self._scenes.show), self._back)
        line.setContentsMargins(MARGIN, 4, MARGIN, 4)
        self.bar = holding(line, "preparing")
        tint = theme().colour("warning", 0.22)
        self.bar.setStyleSheet(f"#preparing {{ background: {tint.name(tint.NameFormat.HexArgb)}; }}")
        central = self._window.centralWidget()
        layout = central.layout() if central else None
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(layout.count() - 1, self.bar)  # Below, so that the list does not move under the pointer.

    def _present(self) -> None:
        campaign = self._scenes.campaign
        self.whereabouts.setText(
            tr(
                "scenes.preparing",
                "You are preparing “{open}”. The players are in “{shown}”, and see nothing of this.",
                open=campaign.entry(campaign.open_id).title,
                shown=campaign.entry(campaign.shown_id).title,
            )
        )
        self._take.setVisible(bool(self._scenes.parties()))
        self.bar.setVisible(campaign.preparing)
        place, count = campaign.place_of(campaign.open_id) + 1, len(campaign.scenes)
        self.open_scene.setText(tr("scenes.place_in_list", "Scene {place} of {count}", place=place, count=count))
        self.open_scene.setVisible(count > 1)

    def _show_the_list(self) -> None:
        """Clears the side panel of the selection and any action that is not half rolled."""
        if not self._workspace.session.under_way:
            self._workspace.session.cancel()
        self._workspace.select()

    def _offer_the_end(self) -> None:
        self.end.setVisible(self._workspace.session.history.present.encounter.turn.round > 0)

    def _look_at_the_party(self, place: Position) -> None:
        """Zooms in on where the party has arrived, if figures are too small to play with."""
        view = self._window.view
        if view.camera.scale < _PLAYING_SCALE:
            view.look(view.camera._replace(scale=_PLAYING_SCALE).at(self._workspace.scene.grid.centre(place.hex)))

    def _guarded(self, change: Callable[[], object]) -> Callable[[], None]:
        """Wraps a change so that what is being typed is entered first, and bad input becomes a notice."""

        def run() -> None:
            self._window.finish_typing()
            with self._workspace.reporting():
                change()

        return run

    def _add(self) -> None:
        self._scenes.add()

    def _go_back(self) -> None:
        self._scenes.open(self._scenes.campaign.shown_id)

    def _pick(self, prompt: str, entries: list[SceneEntry], take: Callable[[SceneEntry], object]) -> None:
        """Takes the only entry, or asks which."""
        if len(entries) == 1:
            take(entries[0])
        else:
            found = [Found(words(each.title), self._guarded(partial(take, each))) for each in entries]
            self._window.search.open(prompt, found)

    def _go_to(self) -> None:
        others = [each for each in self._scenes.campaign.scenes if each.packed]
        self._pick(tr("scenes.which", "Which scene?"), others, lambda entry: self._scenes.open(entry.id))

    def _neighbour(self, step: int) -> SceneEntry | None:
        campaign = self._scenes.campaign
        place = campaign.place_of(campaign.open_id) + step
        return campaign.scenes[place] if 0 <= place < len(campaign.scenes) else None

    def _step(self, step: int) -> None:
        if entry := self._neighbour(step):
            self._scenes.open(entry.id)

    def _take_party(self, scene_id: int | None = None) -> None:
        self._scenes.open(scene_id or self._scenes.campaign.open_id, self._ask_which_party)

    def _ask_which_party(self) -> None:
        self._pick(tr("scenes.which_party", "From which scene?"), self._scenes.parties(), self._ask_where)

    def _ask_where(self, source: SceneEntry) -> None:
        view = self._window.view
        view.use(PartyTool(self._workspace, source.id, partial(view.use, self._window.select_tool)))
        self._workspace.noticed.emit(Notice(CLICK_THE_PLACE, holds=lambda: isinstance(view.tool, PartyTool)))

    def _show(self, scene_id: int) -> None:
        self._scenes.open(scene_id, self._scenes.show)

    def _rename(self, scene_id: int) -> None:
        self._workspace.session.cancel()
        self._workspace.select()
        self.list.rename(scene_id)

    def _bring_in(self) -> None:
        kinds, folder = tr("file.kinds", "Encounters (*.tacmap *.json);;All files (*)"), self._window.document.folder
        name, _ = QFileDialog.getOpenFileName(self._window, words(BRING_IN), str(folder), kinds)
        if name:
            which = partial(self._pick, tr("scenes.which", "Which scene?"), take=self._scenes.bring_in)
            self._scenes.read(Path(name), which)

    def _choices(self, scene_id: int) -> dict[Text, tuple[Callable[[], object], bool]]:
        """What can be done to a scene, each with whether it can be done now."""
        scenes, campaign = self._scenes, self._scenes.campaign
        place, last = campaign.place_of(scene_id), len(campaign.scenes) - 1
        party_here = any(token.side == "players" for token in self._workspace.scene.tokens)
        elsewhere = any(each.packed and each.packed.party and each.id != scene_id for each in campaign.scenes)
        has_party = elsewhere or (party_here and scene_id != campaign.open_id)
        return {
            TAKE_PARTY: (partial(self._take_party, scene_id), has_party),
            SHOW: (partial(self._show, scene_id), scene_id != campaign.shown_id),
            RENAME: (partial(self._rename, scene_id), True),
            COPY: (partial(scenes.copy, scene_id), True),
            t("scenes.up", "Move it up the list"): (partial(scenes.move, scene_id, place - 1), place > 0),
            t("scenes.down", "Move it down the list"): (partial(scenes.move, scene_id, place + 1), place < last),
            DELETE: (partial(scenes.delete, scene_id), last > 0),
            BRING_IN: (self._bring_in, True),
        }

    def _pop_up(self, scene_id: int | None = None) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, (run, possible) in self._choices(scene_id or self._scenes.campaign.open_id).items():
            menu.addAction(literal(words(text)), self._guarded(run)).setEnabled(possible)
        menu.popup(QCursor.pos())

    def commands(self) -> list[Command]:
        """The menu entries, which act on the open scene."""

        def now(text: Text) -> tuple[Callable[[], object], bool]:
            return self._choices(self._scenes.campaign.open_id)[text]

        def command(text: Text) -> Command:
            run = self._guarded(lambda: now(text)[0]())
            return Command("file", text, run, enabled=lambda: now(text)[1], submenu=_TITLE)

        def step(text: Text, by: int, key: str) -> Command:
            run = self._guarded(partial(self._step, by))
            return Command("file", text, run, (key,), enabled=partial(self._neighbour, by), submenu=_TITLE)

        go_to, others = t("scenes.go_to", "Go to a scene…"), lambda: self._scenes.campaign.packed
        return [
            Command("file", ADD, self._guarded(self._add), ("Ctrl+Shift+N",), submenu=_TITLE),
            Command("file", go_to, self._guarded(self._go_to), ("Ctrl+J",), enabled=others, submenu=_TITLE),
            step(t("scenes.next", "Next scene"), 1, "Ctrl+PgDown"),
            step(t("scenes.previous", "Previous scene"), -1, "Ctrl+PgUp"),
            *map(command, self._choices(self._scenes.campaign.open_id)),
        ]
