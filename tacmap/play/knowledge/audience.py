"""Whom the players can see, what they call them, and what they may therefore read."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from tacmap.cache import EachByIdentity, by_identity
from tacmap.geometry.coordinates import letters
from tacmap.play.knowledge.fog import watchers
from tacmap.play.knowledge.noticing import noticed
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.rules.engine.blows import unseen_opening
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import Name, Param, Text, t

_SERIAL = re.compile(r"(?<=\D)[\s#]*\d+$")


class Known(NamedTuple):
    """A figure as the players know it."""

    name: str
    letter: str
    """Empty for their own figures."""


@by_identity()
def seen_ids(scene: Scene) -> frozenset[int]:
    """Returns the ids of the figures that the players can see, their own included."""
    hidden = {token.id for token in scene.tokens if token.hidden}
    shown = [token for token in scene.tokens if not token.hidden and token.vehicle not in hidden]
    others = [token for token in shown if token.side != "players"]
    if scene.knowledge.fog == "manual":
        others = [token for token in others if _is_uncovered(scene, token)]
    elif scene.knowledge.fog == "sight":
        others = list(compress(others, noticed(scene, watchers(scene), others)))
    return frozenset(token.id for token in (*others, *(each for each in shown if each.side == "players")))


def _is_uncovered(scene: Scene, token: Token) -> bool:
    return bool(scene.knowledge.on(token.level).revealed.holds(scene.grid.centres(token.hexes)).any())


def is_seen(scene: Scene, token: Token) -> bool:
    return token.id in seen_ids(scene)


def seen_along(scene: Scene, token: Token, path: Sequence[Position]) -> list[bool]:
    """For each place on a path, whether the players would see the figure in it."""
    vehicle = scene.find(token.vehicle)
    if token.hidden or (vehicle and vehicle.hidden):
        return [False] * len(path)
    if token.side == "players" or scene.knowledge.fog == "off":
        return [True] * len(path)
    passing = [replace(token, hex=place.hex, level=place.level) for place in path]
    if scene.knowledge.fog == "manual":
        return [_is_uncovered(scene, each) for each in passing]
    return noticed(scene, watchers(scene), passing)


class _Called(NamedTuple):
    """All of a figure that the players' name for it depends on."""

    id: int
    name: str
    alias: str
    own: bool


_called_of = EachByIdentity[Token, _Called](
    lambda each: _Called(each.id, each.name, each.alias, each.side == "players")
)


def _met(scene: Scene) -> tuple[int, ...]:
    return _met_with(scene.knowledge.met, seen_ids(scene), tuple(_called_of(scene.tokens)))


@lru_cache(maxsize=8)
def _met_with(met: tuple[int, ...], seen: frozenset[int], figures: tuple[_Called, ...]) -> tuple[int, ...]:
    return tuple(dict.fromkeys((*met, *(each.id for each in figures if each.id in seen and not each.own))))


def meeting(scene: Scene) -> Scene:
    """Makes the letters of the figures now in sight permanent."""
    met = _met(scene)
    return scene if met == scene.knowledge.met else scene.with_knowledge(met=met)


@by_identity()
def cast_of(scene: Scene) -> dict[int, Known]:
    """Returns the players' name and letter for each figure in sight, by id.

    Letters go by the order of meeting, since "Guard 3" would reveal a Guard 2.
    """
    return _cast(scene.knowledge.met, seen_ids(scene), tuple(_called_of(scene.tokens)))


@lru_cache(maxsize=8)
def _cast(met: tuple[int, ...], seen: frozenset[int], figures: tuple[_Called, ...]) -> dict[int, Known]:
    place = dict(zip(_met_with(met, seen, figures), count()))
    aliases = Counter([each.alias for each in figures if each.alias and each.id in place])
    shared = {alias for alias, bearers in aliases.items() if bearers > 1}
    return {
        each.id: _known(each.name, each.alias, None if each.own else place[each.id], each.alias in shared)
        for each in figures
        if each.id in seen
    }


@lru_cache(maxsize=4096)
def _known(name: str, alias: str, place: int | None, shared: bool) -> Known:
    """`place` is the figure's in the order of meeting, or None if it is theirs. `shared` says that its alias is."""
    if place is None:
        return Known(alias or name, "")
    stem, letter = alias or _SERIAL.sub("", name).strip(), letters(place)
    one_of_several = shared if alias else stem != name
    return Known(f"{stem} {letter}" if one_of_several else stem, letter)


def for_players(text: Text, scene: Scene) -> Text | None:
    """The sentence with unseen figures masked or left out of its lists, or None if it is about those alone."""
    names = list(text.names())
    cast = cast_of(scene) if names else {}
    if names and not any(name.token in cast for name in names):
        return None
    return masked(text, cast)


def masked(text: Text, cast: Mapping[int, Known]) -> Text:
    """The sentence with the players' names for the figures in `cast`, and the others masked or left out of lists."""

    def unseen(word: Param) -> bool:
        named = [word] if isinstance(word, Name) else list(word.names()) if isinstance(word, Text) else []
        return bool(named) and not any(name.token in cast for name in named)

    def thinned(value: Param) -> Param:
        return (tuple(w for w in value if not unseen(w)) or value[:1]) if isinstance(value, tuple) else value

    def called(name: Name) -> str | Text:
        return cast[name.token].name if name.token in cast else t("audience.someone", "Someone")

    return replace(text, params={key: thinned(value) for key, value in text.params.items()}).with_names(called)


def heading_for_players(text: Text, scene: Scene, attack: bool) -> Text | None:
    """Returns a log heading as the players may read it, or None.

    Of what an unseen figure does, they learn only that it attacks a figure in sight.
    """
    names = list(text.names())
    if not names or names[0].token in seen_ids(scene):
        return for_players(text, scene)
    victims = tuple(dict.fromkeys(cast_of(scene)[name.token].name for name in names if name.token in seen_ids(scene)))
    return t("audience.attacked", "Someone attacks {whom}.", whom=victims) if attack and victims else None


def blow_for_players(opening: Text, scene: Scene) -> Text | None:
    """Returns the line that begins a blow as the players may read it. An unseen attacker's weapon is not named."""
    attacker, target = (name.token in seen_ids(scene) for name in opening.names())
    if attacker:
        return for_players(opening, scene)
    return unseen_opening(opening) if target else None


def with_new_lines_missed(before: Encounter, after: Encounter) -> Encounter:
    """Marks the lines that an action wrote while the players were not watching."""
    cast = cast_of(before.scene) | cast_of(after.scene)

    def missed(line: LogLine) -> LogLine:
        named = dict.fromkeys(name.token for name in line.text.names() if name.token in cast)
        return replace(line, missed=True, called=tuple(Name(each, cast[each].name) for each in named))

    lines = after.log[len(before.log) :]
    return replace(after, log=before.log + (missed(line) if line.public else line for line in lines))


def without_players_log(encounter: Encounter) -> Encounter:
    """Clears what the players read. The GM's log stays whole."""
    log = encounter.log.mapped(lambda line: LogLine(line.text, line.weight, round=line.round) if line.public else line)
    return replace(encounter, log=log)
