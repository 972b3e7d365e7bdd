"""What the GM's window is working on. Every panel and tool reads it, and hears from it when anything changes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from tacmap.files.pictures.store import Pictures
from tacmap.files.store.settings import Settings, save_settings
from tacmap.play.odds.maps import finished
from tacmap.play.run.session import Session
from tacmap.play.state.campaign import ONE_SCENE, Campaign
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan
from tacmap.rules.api.shapes import Hexes, Shape
from tacmap.rules.engine.dispatch import with_default_options
from tacmap.scene import GROUND, Cover, Scene, Token
from tacmap.scene.edits import edit_token
from tacmap.schema import InputError, replace
from tacmap.text import Text
from tacmap.ui.map.images import Images
from tacmap.views.ahead import every_status, sight_and_light
from tacmap.views.floors import set_apart
from tacmap.views.frame import Frame
from tacmap.views.gm import gm_frame, is_followed
from tacmap.views.smoke import smoke_above
from tacmap.views.telling.reach import walk_outline

P = TypeVar("P")


class Notice(NamedTuple):
    """A message over the map. It blocks nothing."""

    text: Text
    details: tuple[Text, ...] = ()
    error: bool = False
    buttons: tuple[tuple[Text, Callable[[], object]], ...] = ()
    stays: bool = False
    """Whether it stays until the next step, even if it is a plain remark."""
    holds: Callable[[], bool] | None = None
    """Whether it is still true, for one that can stop being so without an undo step."""


class Preview(NamedTuple):
    """What a drag would do if it were dropped now. Only the GM sees it."""

    scene: Scene | None = None
    action: Action | None = None
    plan: Plan | None = None
    shapes: tuple[Shape, ...] = ()
    stays: bool = False
    """It is left on the map when the drag ends, as the ruler is."""
    outlined: bool = False
    """The map is drawn as it was, and the tool outlines the cover that is dragged."""


class Workspace(QObject):
    """The state that the GM's window shares: session, selection, drag preview, settings and pictures."""

    changed = Signal()
    """Emitted when the encounter, the action in hand, the selection or the mode changes."""
    previewed = Signal()
    noticed = Signal(Notice)
    circumstances_changed = Signal()
    """Something that a notice may speak of has changed outside the encounter, such as the players' window."""
    fog_taken_off = Signal()
    """The GM is turning the open scene's fog off by hand."""
    pick_abandoned = Signal()
    """The GM no longer wants to point at an offer's target."""
    pick_dropped = Signal()
    """The map has stopped waiting for an offer's target, if it was."""
    settings_changed = Signal()
    reframed = Signal()
    """A new map or encounter has arrived, and cameras should take it all in."""

    def __init__(self, session: Session, settings: Settings, pictures: Pictures | None = None) -> None:
        super().__init__()
        self.session, self.settings = session, settings
        self.pictures: Pictures = {} if pictures is None else pictures
        self.images = Images(self.pictures)
        self.token_ids: tuple[int, ...] = ()
        self.cover_ids: tuple[int, ...] = ()
        self.lamp: int | None = None
        """The index of the selected light on the map."""
        self._lamp_among: object = None
        self.level = GROUND
        """The floor shown."""
        self._followed: tuple[int, str] | None = None
        """The one selected figure and its floor, when the map last went there."""
        self.setting_up = False
        self.ground_shaded = False
        """Its colour means something, so the reach of a move is outlined and not tinted."""
        self.lettered = False
        """Whether figures bear the letters that the players call them by."""
        self.preview = Preview()
        self._active = session.encounter.turn.active
        self._scene_id = session.campaign.open_id
        self._parts: dict[object, Any] = {}
        session.listeners.append(self._refresh)
        session.look_ahead = lambda scene: self._look_ahead(scene, self.level)

    def part(self, kind: Callable[["Workspace"], P]) -> P:
        """Returns a feature's model, such as the players' stage, made on first use.

        It lives as long as the workspace, so it outlasts a window that is rebuilt for another language or theme.
        """
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        part: P = self._parts[kind]
        return part

    @property
    def scene(self) -> Scene:
        return self.session.scene

    @property
    def tokens(self) -> list[Token]:
        """The selected tokens."""
        return [self.scene.token(each) for each in self.token_ids]

    @property
    def token(self) -> Token | None:
        """The selected token, if there is just one."""
        return self.scene.find(self.token_ids[0]) if len(self.token_ids) == 1 else None

    @property
    def cover(self) -> list[Cover]:
        """The selected pieces of cover."""
        return [each for each in self.scene.cover if each.id in self.cover_ids] if self.cover_ids else []

    @property
    def in_hand(self) -> tuple[Action, Plan] | None:
        """The action being dragged, or else the one that waits for Enter, with its plan."""
        if self.preview.action and self.preview.plan:
            return self.preview.action, self.preview.plan
        return (self.session.action, self.session.plan) if self.session.action and self.session.plan else None

    @property
    def followed_draft(self) -> Scene | None:
        """The scene that a drag would make, if the fog and the night are to follow it."""
        draft = self.preview.scene
        return draft if draft and is_followed(draft, self.scene) else None

    @property
    def frame(self) -> Frame:
        """What the GM's map should draw now, including any drag preview."""
        preview, in_hand = self.preview, self.in_hand
        base = (
            gm_frame(
                replace(preview.scene, map=self.scene.map) if preview.outlined else preview.scene,
                self._active,
                self.token_ids,
                settled=self.scene,
                level=self.level,
                lettered=self.lettered,
            )
            if preview.scene
            else self._committed_frame
        )
        shapes = in_hand[1].shapes if in_hand else () if preview.scene else self._idle_shapes
        here = (set_apart(shape, self.level) for shape in shapes)
        fresh = (shape for shape in here if shape not in base.shapes)
        return replace(base, shapes=(*base.shapes, *fresh, *preview.shapes))

    @cached_property
    def _committed_frame(self) -> Frame:
        above = smoke_above(self.scene, self.level)
        return gm_frame(self.scene, self._active, self.token_ids, above, level=self.level, lettered=self.lettered)

    @cached_property
    def _idle_shapes(self) -> tuple[Shape, ...]:
        """Where the figure whose turn it is can go, and what the last action did."""
        resolved, token = self.session.history.present.resolved, self.token
        shapes = resolved.shapes if resolved else ()
        if token and token.id == self._active and token.level == self.level and not self.setting_up:
            reach, shaded = self.session.system.reach(self.scene, token), self.ground_shaded
            walk = () if shaded else walk_outline(self.session.system.walking_reach(self.scene, token))
            return (Hexes(reach, filled=not shaded, bordered=shaded, tone="safe"), *walk, *shapes)
        return shapes

    def tag_with_letters(self, on: bool) -> None:
        """Sets whether figures bear the letters that the players call them by, in place of their initials."""
        self.lettered = on
        self.__dict__.pop("_committed_frame", None)
        self.circumstances_changed.emit()

    def shade_ground(self, on: bool) -> None:
        """Notes whether an odds map colours the ground, so that a move's reach is outlined and not tinted."""
        self.ground_shaded = on
        self.__dict__.pop("_idle_shapes", None)

    def _refresh(self) -> None:
        active = self.session.encounter.turn.active
        if self.session.campaign.open_id != self._scene_id:  # Ids and floors mean nothing in another scene.
            self._scene_id, self.token_ids, self.cover_ids, self.level = self.session.campaign.open_id, (), (), GROUND
            self._active = active
        if active != self._active and active is not None:
            self.token_ids, self.cover_ids = (active,), ()
        self._active = active
        self.token_ids = tuple(each for each in self.token_ids if self.scene.find(each))
        self.cover_ids = tuple(each.id for each in self.cover)
        self._follow_the_selection()
        if self.lamp is not None and (self.token_ids or self._lamp_among != self._lamps_at_hand):
            self.lamp = None
        self.preview = Preview()
        for cached in ("_committed_frame", "_idle_shapes"):
            self.__dict__.pop(cached, None)
        self.changed.emit()

    @property
    def _lamps_at_hand(self) -> object:
        """While this stays the same, an index names the same light, and its floor is shown."""
        return self._scene_id, self.level, len(self.scene.map.lights)

    def _look_ahead(self, scene: Scene, level: str) -> None:
        if len(self.token_ids) > 1:
            every_status(scene)
        finished(sight_and_light(scene, level if level in scene.map.level_names else GROUND))

    def _follow_the_selection(self) -> None:
        """Goes to the floor of a figure that has just been selected or has changed floors."""
        followed = (token.id, token.level) if (token := self.token) else None
        if followed and followed != self._followed:
            self.level = followed[1]
        self._followed = followed
        if self.level not in self.scene.map.level_names:
            self.level = GROUND

    def show_level(self, level: str) -> None:
        """Shows a floor. Selected figures stay selected, so that they can be sent or can aim there."""
        if level != self.level:
            self.session.worked_out(partial(self._look_ahead, self.scene, level))
            self.level, self.cover_ids = level, ()
            self._refresh()

    def open(self, encounter: Encounter, campaign: Campaign = ONE_SCENE) -> None:
        self.token_ids, self.cover_ids, self._active, self.lamp = (), (), None, None
        self.level = GROUND
        self.session.open(encounter, campaign)
        self.reframed.emit()

    def select(self, tokens: Iterable[int] = (), cover: Iterable[int] = (), lamp: int | None = None) -> None:
        """Replaces the selection with these ids, or with one light. With no arguments, clears it."""
        selection = tuple(dict.fromkeys(tokens)), tuple(dict.fromkeys(cover)), lamp
        if selection != (self.token_ids, self.cover_ids, self.lamp):
            (self.token_ids, self.cover_ids, self.lamp), self._lamp_among = selection, self._lamps_at_hand
            self._refresh()

    def set_up(self, on: bool) -> None:
        """Turns Set-up mode on or off, and cancels the action in hand."""
        self.setting_up = on
        self.session.cancel()

    def show(self, preview: Preview) -> None:
        """Replaces the preview on the GM's map. An empty `Preview` clears it."""
        if preview.action:
            preview = preview._replace(action=with_default_options(self.session.system.actions, preview.action))
        self.preview = preview
        self.previewed.emit()

    def configure(self, **changes: object) -> None:
        """Changes settings and saves them to disk."""
        self.settings = replace(self.settings, **changes)
        save_settings(self.settings)
        self.settings_changed.emit()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Catches InputError, shows it as a notice, and resets the panels to what the encounter holds."""
        try:
            yield
        except InputError as error:
            self._refresh()
            self.noticed.emit(Notice(error.text, error=True))

    def edit(self, label: Text, change: Callable[[Scene], Scene | Encounter]) -> None:
        """Commits a change to the scene as one undo step. Bad input becomes a notice."""
        with self.reporting():
            self.session.commit(label, change(self.scene))

    def edit_tokens(self, label: Text, change: Callable[[Token], Token]) -> None:
        """Changes every selected token, as one step."""

        def changed(scene: Scene) -> Scene:
            for token_id in self.token_ids:
                scene = edit_token(scene, change(scene.token(token_id)))
            return scene

        self.edit(label, changed)
