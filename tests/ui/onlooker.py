"""Keeps its own account of what the players could have seen, and checks that they know no more."""

from tacmap.geometry.mask import Mask
from tacmap.play.knowledge.audience import cast_of, is_seen
from tacmap.play.knowledge.fog import fog_of
from tacmap.text import Text
from tacmap.ui.features.players.stage import Stage

_BY_HAND = "history.reveal"


def _words(value):
    """The names and other plain words that were put into a message."""
    if isinstance(value, Text):
        value = tuple(value.params.values())
    return {word for each in value for word in _words(each)} if isinstance(value, tuple) else {value}


def _lit(scene):
    return fog_of(scene).lit if scene.knowledge.fog == "sight" else Mask()


class Onlooker:
    def __init__(self, gm):
        self.gm, self.stage, self.history = gm, gm.workspace.part(Stage), gm.session.history
        self.states, self.faults = set(), []
        self._met = {id(self.history.present): self.history.present}
        self._witnessed = {line.public for line in gm.session.encounter.log}
        self._frozen, self._open_id = None, gm.session.campaign.open_id
        gm.session.listeners.insert(0, self._heard)

    def _heard(self):
        """Faults are kept for later, since the window would turn a failed assertion into a notice."""
        moment, was_open = self.history.present, self._open_id
        self._open_id = self.gm.session.campaign.open_id
        if self._open_id != was_open:  # Opening another scene changes nothing in either.
            self._met[id(moment)] = moment
        if self.gm.session.history is self.history and id(moment) not in self._met:
            self._met[id(moment)] = moment
            before = (
                moment.resolved.before if moment.resolved else self.history.moments[self.history.index - 1].encounter
            )
            self.faults += self._wrongly_explored(before.scene, moment)
            self.faults += self._wrongly_told(before, moment.encounter)

    def _wrongly_explored(self, old, moment):
        new, label = moment.encounter.scene, moment.label.id
        grown = new.knowledge.explored - old.knowledge.explored
        if label == _BY_HAND:
            return
        if label == "history.import":
            if (grown if new.cover == old.cover else new.knowledge.explored) - _lit(new):
                yield "a new map is explored beyond what is in sight"
        elif label == "history.scale":
            if new.knowledge.explored and not old.knowledge.explored:
                yield "rescaling explored ground"
        elif self.gm.workspace.setting_up and grown:
            yield f"{label} explored ground in Set-up"
        elif grown - _lit(old) - _lit(new) and not (moment.resolved and self._party(old) != self._party(new)):
            yield f"{label} explored ground out of sight"  # Only a walk has glimpses on the way.

    @staticmethod
    def _party(scene):
        return [token.hex for token in scene.tokens if token.side == "players"]

    def _wrongly_told(self, before, after):
        lines = {line.public for line in after.log[len(before.log) :] if line.public}
        if self.stage.state == "live":
            self._witnessed |= lines
        known = {each.name for scene in (before.scene, after.scene) for each in cast_of(scene).values()}
        secret = {token.name for token in after.scene.tokens if token.hidden or token.alias} - known
        return [f"{line.id} names {names}" for line in lines if (names := _words(line) & secret)]

    def check_the_window(self):
        assert not self.faults, self.faults
        state, scene = self.stage.state, self.gm.scene
        self.states.add(state)
        assert not (self.gm.session.preparing and state == "live")
        frozen = self.stage.window.showing._replace(ping=None, progress=1, language="") if state == "frozen" else None
        assert not (frozen and self._frozen) or frozen == self._frozen
        self._frozen = frozen
        if state in ("live", "frozen"):
            assert {told.text for told in self.stage.window.showing.frame.log} <= self._witnessed
        if state == "live":
            frame = self.stage.window.showing.frame
            seen = [token for token in scene.tokens if is_seen(scene, token) and not token.hidden]
            assert sorted(view.at for view in frame.map.tokens) == sorted(scene.grid.centre(t.hex) for t in seen)
            true_names = {token.name for token in scene.tokens if token.alias} - {token.alias for token in seen}
            assert not true_names & {each.name for each in (*frame.map.tokens, *frame.order)}
            assert not any(cover.hidden for cover in frame.map.backdrop.cover)
