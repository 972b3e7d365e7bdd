"""What the GM can do to the scenes of a file. Each change is one undo step."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from tacmap.files.pictures.store import Pictures
from tacmap.files.store.saves import load_whole
from tacmap.files.store.scenes import pack, unpack
from tacmap.play.knowledge.audience import without_players_log
from tacmap.play.knowledge.memory import learning
from tacmap.play.odds.maps import Work
from tacmap.play.run.steps import play_steps
from tacmap.play.run.travel import take_party
from tacmap.play.state.campaign import Campaign, Packed, SceneEntry
from tacmap.play.state.encounter import Encounter
from tacmap.play.state.limits import check_limits
from tacmap.scene import Knowledge, Position, Scene
from tacmap.schema import InputError, replace, within
from tacmap.text import Text, t, verbatim
from tacmap.ui.features.documents.opener import Opener, first_sight
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.features.scenes.thumbnails import Thumbnails
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Notice, Workspace

ADD = t("scenes.add", "New scene")
COPY = t("scenes.copy", "Copy the scene")
RENAME = t("scenes.rename", "Rename the scene")
DELETE = t("scenes.delete", "Delete the scene")
BRING_IN = t("scenes.bring_in", "Bring in a scene from a file…")
SHOW = t("scenes.show", "Show it to the players")
TAKE_PARTY = t("scenes.take_party", "Take the party here")


def blank_like(scene: Scene) -> Scene:
    """Returns an empty scene with the same rules, table switches and kind of fog."""
    return Scene(scene.system, switches=scene.switches, knowledge=Knowledge(fog=scene.knowledge.fog))


class Scenes(QObject):
    """Opens, adds and removes scenes, and draws the curtain whenever the players change scene.

    A large scene is read in a thread, so it opens after its method has returned. An InputError changes nothing.
    """

    changed = Signal()
    """The list of scenes has changed."""
    opened = Signal(int, int)
    """Another scene of the same file is open. It gives the ids of the old one and the new."""
    party_arrived = Signal(object)
    """It gives the `Position` that they gathered round."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._session, self._stage = workspace, workspace.session, workspace.part(Stage)
        self.thumbnails, self._opener = Thumbnails(workspace), workspace.part(Opener)
        self._seen = self._session.history, self._session.campaign
        self._left: tuple[Packed, Encounter] | None = None
        """The scene that was last closed, so that going back to it needs no unpacking."""
        workspace.changed.connect(self._follow)

    @property
    def campaign(self) -> Campaign:
        return self._session.campaign

    def _follow(self) -> None:
        """Notices a change of scene, however it came about: undo and redo make them too."""
        (history, old), new = self._seen, self.campaign
        same_file = history is self._session.history
        if same_file and new is old:
            return
        self._seen = self._session.history, new
        if self._stage.is_open and (new.shown_id != old.shown_id if same_file else new.preparing):
            self._stage.presenter.curtain, self._stage.presenter.frozen = True, False
            self._stage.presenter.forget_picture()
            self._stage.refresh()
        if same_file and new.open_id != old.open_id:
            self.opened.emit(old.open_id, new.open_id)
        self.changed.emit()

    def _unpacked(self, entry: SceneEntry) -> Encounter:
        if entry.packed is None:
            return self._session.encounter
        if self._left and self._left[0] is entry.packed:
            return self._left[1]
        with within(words(entry.title)):
            return unpack(entry.packed, self._workspace.pictures)

    def _fetch(self, entry: SceneEntry, then: Callable[[Encounter], object], afresh: bool = False) -> None:
        """Unpacks a scene and packs the open one in a thread, and then gives the first to `then`.

        With `afresh` it comes as a new scene starts from it: with no action in hand, and nothing in the players' log.
        If the GM has meanwhile changed the list of scenes, as undo can, `then` is not called and a notice says so.
        """
        left, campaign = self._session.encounter, self.campaign

        def work() -> Work[tuple[Packed, Encounter]]:
            encounter = self._unpacked(entry) if entry.packed else left
            if afresh:
                encounter = without_players_log(replace(encounter, pending=None))
            yield from first_sight(encounter)
            return pack(left), encounter

        def arrive(found: tuple[Packed, Encounter]) -> None:
            if self.campaign != campaign:
                raise InputError(
                    t("scenes.overtaken", "“{name}” was not opened: the scenes changed meanwhile.", name=entry.title)
                )
            self._left = found[0], left
            then(found[1])

        self._opener.start(words(entry.title), work(), arrive)

    def _open(self, label: Text, campaign: Campaign, scene_id: int, encounter: Encounter) -> None:
        left = self._session.encounter
        if not (self._left and self._left[1] == left):
            self._left = self._session.worked_out(partial(pack, left)), left
        campaign = campaign.opening(scene_id, self._left[0], self.thumbnails.kept(left.scene))
        self._session.commit_scenes(label, campaign, encounter)

    def open(self, scene_id: int, then: Callable[[], object] = lambda: None) -> None:
        """Opens a scene for the GM, and calls `then` once it is open. The players stay where they are."""
        entry = self.campaign.entry(scene_id)

        def arrive(encounter: Encounter) -> None:
            self._open(t("scenes.opened", "Open “{name}”", name=entry.title), self.campaign, scene_id, encounter)
            then()

        if scene_id == self.campaign.open_id:
            then()
        else:
            self._fetch(entry, arrive)

    def add(self, name: str = "") -> None:
        """Adds an empty scene and opens it."""
        self._opener.cancel()
        campaign = self.campaign.added(name)
        self._open(ADD, campaign, campaign.scenes[-1].id, Encounter(blank_like(self._session.scene)))

    def copy(self, scene_id: int) -> None:
        """Opens a copy of a scene, listed just after it."""
        entry = self.campaign.entry(scene_id)
        campaign = self.campaign.added(tr("scenes.copy_of", "{name} (copy)", name=entry.title))
        new_id = campaign.scenes[-1].id
        placed = campaign.moved(new_id, campaign.place_of(scene_id) + 1)
        self._fetch(entry, partial(self._open, COPY, placed, new_id), afresh=True)

    def rename(self, scene_id: int, name: str) -> None:
        if name != words(self.campaign.entry(scene_id).title):
            self._session.commit_scenes(RENAME, self.campaign.renamed(scene_id, name))

    def move(self, scene_id: int, place: int) -> None:
        self._session.commit_scenes(t("scenes.reorder", "Reorder the scenes"), self.campaign.moved(scene_id, place))

    def delete(self, scene_id: int) -> None:
        """Deletes one of several scenes. If it was open, the players' scene or a neighbour opens."""
        campaign, entry = self.campaign, self.campaign.entry(scene_id)
        if scene_id == campaign.open_id:
            place = campaign.place_of(scene_id)
            heir = campaign.entry(campaign.shown_id) if campaign.preparing else campaign.scenes[abs(place - 1)]
            campaign = campaign.with_entry(SceneEntry(heir.id, heir.name))._replace(open_id=heir.id)
            self._fetch(heir, partial(self._delete, entry, campaign))
        else:
            self._delete(entry, campaign)

    def _delete(self, entry: SceneEntry, campaign: Campaign, heir: Encounter | None = None) -> None:
        self._session.commit_scenes(DELETE, campaign.without(entry.id), heir)
        index = self._session.history.index
        back = t("scenes.bring_back", "Bring it back"), lambda: self._session.go_to(index - 1)
        self._workspace.noticed.emit(
            Notice(t("scenes.deleted", "Deleted “{name}”.", name=entry.title), buttons=(back,))
        )

    def read(self, path: Path, then: Callable[[list[SceneEntry]], object]) -> None:
        """Gives `then` the scenes of another file, packed, and adds their pictures to the store."""
        pictures: Pictures = {}

        def arrive(entries: list[SceneEntry]) -> None:
            self._workspace.pictures |= pictures
            then(entries)

        self._opener.start(path.name, self._scenes_in(path, pictures), arrive)

    def _scenes_in(self, path: Path, pictures: Pictures) -> Work[list[SceneEntry]]:
        encounter, steps, campaign = load_whole(path, pictures)
        yield 0.7
        with within(file=str(path)):
            encounter = play_steps(encounter, steps, self._session.random)[0]
        alone = len(campaign.scenes) == 1
        opened = campaign.entry(campaign.open_id)._replace(packed=pack(encounter))
        return [
            each._replace(name=each.name or (path.stem if alone else f"{path.stem}: {words(each.title)}"))
            for each in campaign.with_entry(opened).scenes
        ]

    def bring_in(self, entry: SceneEntry) -> None:
        """Adds a scene that `read` gave, and opens it."""
        campaign = self.campaign.added(entry.name)
        label = t("scenes.brought_in", "Bring in “{name}”", name=verbatim(entry.name))
        self._fetch(entry, partial(self._open, label, campaign, campaign.scenes[-1].id), afresh=True)

    def show(self) -> None:
        """Makes the open scene the players', behind the curtain. Their figures stay where they are."""
        self._session.commit_scenes(SHOW, self.campaign._replace(shown_id=self.campaign.open_id))
        self._tell_of_arrival()

    def parties(self) -> list[SceneEntry]:
        """Returns the scenes that the party could come from: the players' own, or else all that hold any of them."""
        holding = [each for each in self.campaign.scenes if each.packed and each.packed.party]
        return [each for each in holding if each.id == self.campaign.shown_id] or holding

    def take_party(self, source_id: int, to: Position) -> None:
        """Brings the party of another scene to a place in the open one, which becomes the players' scene."""
        source, before = self.campaign.entry(source_id), self._session.history.present.encounter

        def travelled() -> tuple[Packed, Encounter]:
            left, arrived = take_party(self._unpacked(source), before, to)
            if not self._workspace.setting_up:
                arrived = replace(arrived, scene=learning(before.scene, arrived.scene))
            check_limits(before, arrived)
            return pack(left), arrived

        packed, arrived = self._session.worked_out(travelled)
        campaign = self.campaign.with_entry(source._replace(packed=packed))
        self._session.commit_scenes(TAKE_PARTY, campaign._replace(shown_id=campaign.open_id), arrived)
        self.party_arrived.emit(to)
        self._tell_of_arrival()

    def _tell_of_arrival(self) -> None:
        text = t(
            "scenes.arrived", "The players are now in “{name}”.", name=self.campaign.entry(self.campaign.open_id).title
        )
        if self._stage.is_open and self._stage.presenter.curtain:
            self._stage.offer_to_lift(text)
        else:
            self._workspace.noticed.emit(Notice(text))
