"""Decides what the players' window shows, and when: freeze, curtain, camera, pings and the ruler. It needs no Qt."""

import logging
from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from typing import Literal, NamedTuple

from tacmap.geometry.hexes import Box, Hex
from tacmap.play.knowledge.audience import is_seen
from tacmap.play.run.session import Session
from tacmap.play.run.witnesses import Witnesses
from tacmap.play.state.campaign import Packed
from tacmap.play.state.encounter import Encounter
from tacmap.play.state.history import History
from tacmap.scene import Token
from tacmap.schema import InputError
from tacmap.views.framing import round_the_figures
from tacmap.views.players import PlayerFrame, known_extent, player_frame, watched_frame
from tacmap.views.shading import Shading
from tacmap.views.telling.action_in_hand import last_noticed

Follow = Literal["figures", "all", "gm", "active", "stay"]
_ROUND_ACTIVE_YD = (14, 10)
_ANIMATION_STEPS = 30
"""A call carries no more frames than this, and each one takes time from the GM's window."""


class Showing(NamedTuple):
    """All that the players' window is ever told."""

    frame: PlayerFrame | None = None
    """What the players may see, or None for the curtain."""
    language: str = "en"
    box: Box | None = None
    """The part of the map to show. None takes in all that the players know."""
    ping: Hex | None = None
    ruler: tuple[Hex, Hex] | None = None
    progress: float = 1.0
    shading: Shading | None = None


class _Owed(NamedTuple):
    """A state of play that the players are due to see, and whose frame has not been built yet."""

    encounter: Encounter
    history: History
    """A copy, which later steps leave as it is."""
    live: bool


class Presenter:
    """The gate between the GM's session and the players. All that they see passes through `showing`."""

    def __init__(
        self,
        session: Session,
        report_failure: Callable[[Exception], None],
        unpack: Callable[[Packed], Encounter] | None = None,
    ) -> None:
        """`unpack` reads the players' scene while the GM is in another. Without it they wait behind the curtain."""
        self._session, self._report_failure, self._unpack = session, report_failure, unpack
        self.is_open = False
        """Whether the players' window is open."""
        self.frozen = self.curtain = self.setting_up = False
        self.follow: Follow = "figures"
        self.pinged: Hex | None = None
        self._picture = Showing()
        self._built_from: tuple[object, object] = (None, None)
        self._owed: _Owed | None = None
        self._gm_box: Box | None = None
        self._map_key = session.history.map_key
        self._copied_from: History | None = None
        self._ping_is_public = False
        self._shown_whole: object = None
        """The key of the map that the GM has let the players see without fog."""

    @property
    def held(self) -> bool:
        """Whether the picture is frozen, by the GM, by Set-up mode, or while another scene is prepared."""
        return self.frozen or self.setting_up or self._session.preparing

    @property
    def follows_play(self) -> bool:
        """Whether the picture keeps up with play, being neither frozen nor curtained.

        Behind the curtain the last picture is kept, since lifting it while frozen must show nothing new.
        """
        return not (self.held or self.curtain)

    @property
    def _lacks_their_scene(self) -> bool:
        """Whether the GM is in another scene, and nothing else keeps the players from a first picture of theirs."""
        return self._session.preparing and self.frame is None and not (self.frozen or self.setting_up)

    def _their_encounter(self) -> Encounter | None:
        """Returns the players' scene, open or not, or None if it cannot be read."""
        campaign = self._session.campaign
        if not (packed := campaign.entry(campaign.shown_id).packed):
            return self._session.encounter
        try:
            return self._unpack(packed) if self._unpack else None
        except InputError as error:
            self._report_failure(error)
            return None

    def _has_no_fog(self) -> bool:
        theirs = self._their_encounter()
        return theirs is not None and theirs.scene.knowledge.fog == "off"

    @property
    def is_live(self) -> bool:
        """Whether the window is open and showing play as it happens."""
        return self.is_open and self.follows_play and self.frame is not None

    @property
    def frame(self) -> PlayerFrame | None:
        return self._picture.frame

    def showing(self) -> Showing:
        """Moves the camera and the ping if the picture follows play, and returns what to draw."""
        if self.follows_play:
            self._picture = self._picture._replace(box=self._box(), ping=self._public_ping)
        return Showing() if self.curtain else self._picture

    def forget_picture(self) -> None:
        self._picture, self._built_from, self._owed = Showing(), (None, None), None

    def note_a_copy(self) -> None:
        """Records that a picture or log was copied with the window closed, so that figures' letters stay fixed.

        Players who are sent copies in place of the window rely on the letters in them.
        """
        if not self.is_open:
            self._copied_from = self._session.history
            self.tell_the_session()

    def tell_the_session(self) -> None:
        """Tells the session whether the players are watching, which decides what they come to know."""
        session = self._session
        by_copies = self._copied_from is session.history and not self.is_open and self.follows_play
        session.witnesses = Witnesses(not self.setting_up, self.is_live, self.is_live or by_copies)

    def curtain_new_map(self) -> None:
        """Draws the curtain when the map changes, since a new map may not have its fog yet.

        A frozen picture stays, and the curtain falls when it is let go.
        """
        key = self._session.history.map_key
        if key is not self._map_key and (not self.held or self._lacks_their_scene):
            self._map_key = key
            if self.is_open:
                self.curtain, self._ping_is_public = True, False
                self.forget_picture()

    def needs_consent(self) -> bool:
        """Whether the players' map has no fog, and the GM has not chosen to show all of it."""
        return self._shown_whole is not self._session.history.map_key and self._has_no_fog()

    def allow_whole_map(self) -> None:
        """Records that the GM chooses to show the players' map without fog, until it gets fog or they leave it."""
        self._shown_whole = self._session.history.map_key

    def curtain_unfogged_map(self) -> bool:
        """Draws the curtain if the next picture would show a whole map unasked. Returns whether it did.

        It looks at the state and not at what led there, so it also catches an undo that takes the fog away.
        """
        session = self._session
        fogged = not session.preparing and session.scene.knowledge.fog != "off"
        if fogged or self._shown_whole is not session.history.map_key:
            self._shown_whole = None
        due = self.is_open and not self.curtain and (not self.held or self._lacks_their_scene)
        if unasked := due and self.needs_consent():
            self.curtain, self._ping_is_public = True, False
            self.forget_picture()
        return unasked

    def lift_curtain(self) -> bool:
        """Lifts the curtain, unless that needs the GM's consent. Returns whether it is up."""
        self.curtain = self.is_open and self.needs_consent()
        if self.frame is None:  # No old picture is held, so the curtain need not fall again for this map.
            self._map_key = self._session.history.map_key
        return not self.curtain

    def note_play(self, live: bool) -> bool:
        """Notes the state that the next `catch_up` must show, even if the picture is frozen by then.

        It uses only the committed encounter and the declared action, never a drag in progress. Returns whether the
        picture is behind.
        """
        session, (moment, pending) = self._session, self._built_from
        if self.follows_play:
            shown = session.history.present is moment and session.pending is pending
            self._owed = None if shown else _Owed(session.encounter, copy(session.history), live)
        return self._owed is not None

    def catch_up(self, live: bool) -> bool:
        """Rebuilds the players' frame if play has moved on. Returns whether it has a result to animate."""
        if self._lacks_their_scene and not self.curtain:
            self._show_their_scene(live)
        self.note_play(live)
        if self._owed is None or self.curtain:
            return False
        owed, before, self._owed = self._owed, self._built_from[0], None
        moment = owed.history.present
        self._built_from = (moment, owed.encounter.pending)
        frame, old = self._built_frame(partial(watched_frame, *owed)), self.frame
        self._picture = self._picture._replace(frame=frame, ruler=None)
        fresh = frame and old and moment is not before and moment.resolved and not moment.resolved.missed
        return bool(fresh and frame and frame.map.shapes and last_noticed(owed.history) is moment)

    def _show_their_scene(self, live: bool) -> None:
        """Makes a still picture of the players' scene as the GM left it."""
        theirs, self._built_from = self._their_encounter(), (None, None)
        self._picture = Showing(self._built_frame(partial(player_frame, theirs, live=live)) if theirs else None)
        self._picture, self.curtain = self._picture._replace(box=self._box()), self.frame is None

    def _built_frame(self, build: Callable[[], PlayerFrame]) -> PlayerFrame | None:
        try:
            return self._session.worked_out(build)
        except Exception as error:  # Whatever went wrong, the curtain gives nothing away.
            logging.getLogger(__name__).exception("The players' frame could not be built")
            self._report_failure(error)
            return None

    def _box(self) -> Box | None:
        frame, box = self.frame, self._picture.box
        if self.follow == "all" or frame is None:
            return None
        if self.follow == "gm":
            return self._gm_box or box
        if self.follow == "figures":
            pointed = (*(self._picture.ruler or ()), *([self._public_ping] if self._public_ping else ()))
            return round_the_figures(frame, box, map(frame.map.backdrop.grid.centre, pointed))
        active = next((token.at for token in frame.map.tokens if token.active), None)
        if self.follow == "active" and active:
            (x, y), (across, down) = active, _ROUND_ACTIVE_YD
            return x - across, y - down, x + across, y + down
        return box or known_extent(frame)

    def gm_looks_at(self, box: Box, selected: Iterable[Token]) -> bool:
        """Points the players' camera at the GM's view, if it is set to follow that. Returns whether it did.

        It does not while the GM is busy with an unseen figure, since the camera would point it out.
        """
        scene = self._session.scene
        busy_with = (*selected, scene.find(self._session.encounter.turn.active))
        if (
            self._session.preparing
            or self.follow != "gm"
            or not all(is_seen(scene, token) for token in busy_with if token)
        ):
            return False
        self._gm_box = box
        return True

    def animate(self, progress: float) -> bool:
        """Sets how far the last result's animation has got, from 0 to 1. Returns whether that is another step."""
        step, last = round(progress * _ANIMATION_STEPS) / _ANIMATION_STEPS, self._picture.progress
        self._picture = self._picture._replace(progress=step)
        return step != last

    @property
    def _public_ping(self) -> Hex | None:
        return self.pinged if self._ping_is_public else None

    def ping(self, at: Hex) -> None:
        """Marks a hex. A ping made behind the curtain or a frozen picture stays with the GM."""
        self.pinged, self._ping_is_public = at, self.follows_play

    def end_ping(self) -> None:
        self.pinged, self._picture = None, self._picture._replace(ping=None)

    def shade(self, shading: Shading | None) -> bool:
        """Sets or clears the players' odds map, made from their own frame. Returns whether the picture changed."""
        if shading is self._picture.shading or not self.follows_play:
            return False
        self._picture = self._picture._replace(shading=shading)
        return True

    def measure(self, span: tuple[Hex, Hex] | None) -> bool:
        """Sets or clears the players' ruler, and returns whether the picture changed.

        One that ends in the fog or on an unseen figure stays with the GM.
        """
        scene, frame = self._session.scene, self.frame
        if span and frame:
            ends = [scene.grid.centre(at) for at in span]
            on_unseen = any(not is_seen(scene, token) for at in span for token in scene.tokens_at(at))
            span = None if on_unseen or (frame.fog and not frame.fog.knows(ends).all()) else span
        if span == self._picture.ruler or not self.follows_play:
            return False
        self._picture = self._picture._replace(ruler=span)
        return True
