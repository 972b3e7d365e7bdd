"""One undo history for everything. States share their unchanged parts, so no edit needs an inverse."""

from typing import NamedTuple

from tacmap.play.state.campaign import ONE_SCENE, Campaign
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import TextTable
from tacmap.rules.api.shapes import Shape
from tacmap.rules.engine.resolution import Answer, Question
from tacmap.text import Text

MOST_MOMENTS = 1000


class Resolved(NamedTuple):
    """How an action came out, kept so that one of its rolls can be corrected."""

    before: Encounter
    action: Action
    asked: tuple[tuple[Question, Answer], ...]
    shapes: tuple[Shape, ...]
    summary: TextTable | None
    missed: bool = False
    """Whether it happened while the players' window was not live."""
    attack: bool = False


class Moment(NamedTuple):
    """One step of the undo history: its label, the state after it, and any action that led there."""

    label: Text
    encounter: Encounter
    resolved: Resolved | None = None
    earlier: tuple[Resolved, ...] = ()
    """The actions that the same step carried out before `resolved`."""

    @property
    def actions(self) -> tuple[Resolved, ...]:
        return (*self.earlier, self.resolved) if self.resolved else ()


class _Setting(NamedTuple):
    """What surrounds a moment's encounter: the file's other scenes, and an object to identify each scene's map."""

    campaign: Campaign
    maps: dict[int, object]


class History:
    def __init__(self, first: Moment, campaign: Campaign = ONE_SCENE) -> None:
        self.moments = [first]
        self.index = 0
        self._settings = [_Setting(campaign, {each.id: object() for each in campaign.scenes})]

    @property
    def present(self) -> Moment:
        return self.moments[self.index]

    @property
    def campaign(self) -> Campaign:
        return self._settings[self.index].campaign

    @property
    def first_in_scene(self) -> int:
        """The index of the moment at which the open scene was last opened or shown to the players."""
        now = self.campaign
        for n in range(self.index, 0, -1):
            then = self._settings[n - 1].campaign
            if then is not now and (then.open_id, then.shown_id) != (now.open_id, now.shown_id):
                return n
        return 0

    @property
    def map_key(self) -> object:
        """An object that identifies the players' map, so that an undo or redo onto another can be detected."""
        return self._settings[self.index].maps[self.campaign.shown_id]

    def mark_new_map(self) -> None:
        """Notes that the present moment replaced or rescaled the open scene's map."""
        new = {self.campaign.open_id: object()}
        self._settings[self.index :] = [each._replace(maps=each.maps | new) for each in self._settings[self.index :]]

    def add(self, moment: Moment, campaign: Campaign | None = None) -> None:
        """Appends a step and makes it the present, discarding whatever could have been redone."""
        setting = self._settings[self.index]
        if campaign is not None and campaign is not setting.campaign:
            setting = _Setting(campaign, {each.id: setting.maps.get(each.id, object()) for each in campaign.scenes})
        self._settings = [*self._settings[: self.index + 1], setting][-MOST_MOMENTS:]
        self.moments = [*self.moments[: self.index + 1], moment][-MOST_MOMENTS:]
        self.index = len(self.moments) - 1

    def join(self, label: Text) -> None:
        """Makes the present step and the one before it a single step."""
        last, previous, campaign = self.present, self.moments[self.index - 1], self.campaign
        self.go_to(self.index - 2)
        self.add(last._replace(label=label, earlier=(*previous.actions, *last.earlier)), campaign)

    def go_to(self, index: int) -> None:
        self.index = max(0, min(len(self.moments) - 1, index))
