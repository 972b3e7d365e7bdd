"""The players' frame. It is built from an allow-list, so whatever is added to a token or a scene stays private."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from tacmap.cache import by_identity
from tacmap.geometry.coordinates import coordinate
from tacmap.geometry.hexes import Box
from tacmap.play.knowledge.audience import cast_of, is_seen, shapes_for_players
from tacmap.play.knowledge.fog import Fog, fog_of
from tacmap.play.run.turns import opens_a_round, turn_order
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.play.state.history import History
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.shapes import Hexes, Shape
from tacmap.rules.engine.resolution import Weight
from tacmap.scene import Scene, Side, Token
from tacmap.schema import Record, replace
from tacmap.text import Text
from tacmap.views.declared import Declared, declared
from tacmap.views.frame import Frame, TokenView, extent, initials
from tacmap.views.gm import place_badges
from tacmap.views.known_map import known_backdrop

_LOG_LINES = 24
_MOST_UNNOTICED = 20


class TurnEntry(Record, frozen=True):
    """A figure in the turn order."""

    name: str
    initials: str
    side: Side
    health: Text
    coordinate: str
    out: bool
    active: bool


class PublicLine(Record, frozen=True):
    text: Text
    weight: Weight


class PlayerFrame(Record, frozen=True):
    """Everything that the players' window may draw. It holds no ids, since a gap would reveal a hidden figure."""

    map: Frame
    fog: Fog | None
    round: int
    order: tuple[TurnEntry, ...]
    declared: Declared | None
    log: tuple[PublicLine, ...]


def player_frame(encounter: Encounter, result: Iterable[Shape] = (), live: bool = False) -> PlayerFrame:
    """Builds the players' frame.

    `result` is what the last action drew. A frame for the `live` window has no line that the players missed.
    """
    scene, turn = encounter.scene, encounter.turn
    fog, (round_number, active) = fog_of(scene), apparent_turn(encounter)
    figures = [_figure(scene, each, each.id == active) for each in turn_order(scene, turn) if is_seen(scene, each)]
    if turn.free or not turn.round:  # An order that has not been played would tell of the foes' speed.
        figures.sort(key=lambda each: (each[1].side != "players", each[1].initials, each[1].name))
    attack, aim = declared(scene, encounter.pending.action) if encounter.pending else (None, ())
    lasting = shapes_for_players(_lasting(scene), scene)
    tokens = sorted((view for view, _ in figures), key=lambda view: (-view.radius_yd, not view.out, view.at, view.name))
    return PlayerFrame(
        Frame(
            known_backdrop(scene, fog.known if fog else None),
            tuple(tokens),
            (*lasting, *(aim if attack else map(_without_figures, shapes_for_players(result, scene)))),
        ),
        fog,
        round_number,
        tuple(place for _, place in figures),
        attack,
        tuple(islice(_told_latest_first(encounter, live), _LOG_LINES))[::-1],
    )


def _without_figures(shape: Shape) -> Shape:
    return replace(shape, notes=()) if isinstance(shape, Hexes) else shape


def _lasting(scene: Scene) -> Iterator[Shape]:
    """Yields the overlays of lasting effects. A label on a foe's, such as the shots left in a zone, is removed."""
    own = {token.id for token in scene.tokens if token.side == "players"}
    for shape in system_of(scene).overlays(scene, None):
        yield shape if own.issuperset(shape.betrays) else replace(shape, label=None)


def last_shapes(history: History, live: bool = False) -> tuple[Shape, ...]:
    """Returns the shapes of the last action that the players noticed.

    Clearing them on an unseen move would reveal it.
    """
    moments = history.moments[: history.index + 1][-_MOST_UNNOTICED:]
    for earlier, moment in reversed(list(pairwise(moments))):
        resolved, encounter = moment.resolved, moment.encounter
        if resolved and shapes_for_players(resolved.shapes, moments[-1].encounter.scene):
            return () if live and resolved.missed else resolved.shapes
        told = any(_told(encounter.log[len(earlier.encounter.log) :]))
        if told or (resolved and apparent_turn(encounter) != apparent_turn(earlier.encounter)):
            break
    return ()


def _told(lines: Iterable[LogLine]) -> Iterator[PublicLine]:
    """Yields the public log lines.

    The line that opens a round is left out, since it would come late after an unseen figure's turn.
    """
    return (PublicLine(line.public, line.weight) for line in lines if line.public and not opens_a_round(line.public))


def _told_latest_first(encounter: Encounter, live: bool) -> Iterator[PublicLine]:
    """Yields the players' log, newest first.

    Unless `live`, it includes missed actions, except where a figure in one has since gone from sight or changed its
    name.
    """
    cast = cast_of(encounter.scene)
    missed: list[LogLine] = []

    def copied() -> Iterator[PublicLine]:
        called = (name for line in missed for name in line.called)
        if all(name.token in cast and cast[name.token].name == name.name for name in called):
            yield from _told(missed)
        missed.clear()

    for line in reversed(encounter.log):
        if line.missed and not live:
            missed.append(line)
        if missed and (line.weight == "heading" or (line.public and not line.missed)):
            yield from copied()
        if line.public and not line.missed:
            yield from _told((line,))
    yield from copied()


def public_log(encounter: Encounter, live: bool = False) -> tuple[PublicLine, ...]:
    return tuple(_told_latest_first(encounter, live))[::-1]


def apparent_turn(encounter: Encounter) -> tuple[int, int | None]:
    """Returns the round and the active figure's id as the players are shown them.

    An unseen figure's turn passes for that of the next one in sight.
    """
    scene, turn = encounter.scene, encounter.turn
    active = scene.find(turn.active)
    if turn.free:  # With no order, losing the highlight would tell that someone unseen had acted.
        return turn.round, None
    if active is None or is_seen(scene, active):
        return turn.round, turn.active
    order = turn_order(scene, turn)
    place = order.index(active)
    for n in range(place, place + len(order)):
        token = order[n % len(order)]
        if is_seen(scene, token) and not system_of(scene).status(scene, token).out:
            return turn.round + n // len(order), token.id
    return turn.round, None


def _figure(scene: Scene, token: Token, active: bool) -> tuple[TokenView, TurnEntry]:
    status, known, own = system_of(scene).status(scene, token), cast_of(scene)[token.id], token.side == "players"
    view = TokenView(
        at=scene.grid.centre(token.hex),
        name=known.name,
        initials=known.letter or initials(known.name),
        side=token.side,
        bearing=scene.grid.bearing(token.facing),
        posture=token.posture,
        radius_yd=token.radius + 0.46,
        health=status.health if own else None,
        out=status.out,
        active=active,
        badges=(*(badge for badge in status.badges if badge.public or own), *place_badges(token, status.out)),
        portrait="" if token.alias and not own else token.portrait,
    )
    health = status.health_figure if own else status.health_word
    return view, TurnEntry(
        view.name, view.initials, view.side, health, coordinate(scene.grid, token.hex), view.out, active
    )


@by_identity()
def known_extent(frame: PlayerFrame) -> Box:
    """Returns the bounding box of all that the players know. Of a picture, only the part out of the fog counts."""
    backdrop, fog = frame.map.backdrop, frame.fog
    if fog is None or not fog.known:
        return extent(frame.map)
    left, top, right, bottom = fog.known.bounds
    if picture := backdrop.picture:
        (x, y), (width, height) = picture.origin, picture.yards
        left, top, right, bottom = max(left, x), max(top, y), min(right, x + width), min(bottom, y + height)
        inside = left < right and top < bottom
        picture = replace(picture, origin=(left, top), yards=(right - left, bottom - top)) if inside else None
    return extent(replace(frame.map, backdrop=replace(backdrop, picture=picture)))
