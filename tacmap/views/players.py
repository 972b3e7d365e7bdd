"""The players' frame. It is built from an allow-list, so whatever is added to a token or a scene stays private."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from tacmap.cache import by_identity, per_object
from tacmap.geometry.coordinates import HexNames
from tacmap.geometry.hexes import Box, Hex
from tacmap.play.knowledge.audience import Known, cast_of, is_seen
from tacmap.play.knowledge.fog import Fog, fog_from_above, fog_of
from tacmap.play.knowledge.public_shapes import shapes_for_players
from tacmap.play.run.aftermath import FIGHT_OVER
from tacmap.play.run.turns import turn_order
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.play.state.history import History
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.shapes import Hexes, Line, Shape
from tacmap.rules.api.status import Status
from tacmap.scene import GROUND, Scene, Side, Token
from tacmap.scene.edits import MOST_TOKENS
from tacmap.scene.token import POSTURES
from tacmap.schema import Record, replace
from tacmap.text import Text, t, verbatim
from tacmap.views.floors import seen_from, set_apart
from tacmap.views.frame import Frame, TokenView, extent, initials, storeys_from
from tacmap.views.gm import place_badges
from tacmap.views.known_map import known_backdrop
from tacmap.views.light import Night, players_night
from tacmap.views.places import hex_names
from tacmap.views.smoke import smoke_seen_above
from tacmap.views.telling.action_in_hand import PublicLine, cards_of, last_noticed, told, told_so_far
from tacmap.views.telling.apparent_turn import apparent_turn
from tacmap.views.telling.declared import declared
from tacmap.views.telling.headline import Headline, headline_of
from tacmap.views.telling.reach import known_reach
from tacmap.views.telling.roll_cards import RollCard

_LOG_LINES, _LINES_SEARCHED = 80, 2000


class TurnEntry(Record, frozen=True):
    """A figure in the turn order."""

    name: str
    initials: str
    side: Side
    health: Text
    coordinate: str
    out: bool
    active: bool
    supplies: tuple[Text, ...] = ()
    """For their own figure: what runs down besides health, such as FP, actions and the ammunition in hand."""
    conditions: tuple[Text, ...] = ()
    numbers: tuple[Text, ...] = ()
    """For their own figure: its defences and Move."""


class PlayerFrame(Record, frozen=True):
    """Everything that the players' window may draw. It holds no ids, since a gap would reveal a hidden figure."""

    map: Frame
    fog: Fog | None
    round: int
    order: tuple[TurnEntry, ...]
    declared: Text | None
    """The title of an attack that waits for its dice."""
    log: tuple[PublicLine, ...]
    names: HexNames
    cards: tuple[RollCard, ...] = ()
    """Their rolls in the action in hand, or else in the last one. Only the last card can be waiting."""
    unfolding: tuple[PublicLine, ...] = ()
    """What has happened so far in the action in hand."""
    reach: tuple[Hex, ...] = ()
    night: Night | None = None
    walk: tuple[Hex, ...] = ()
    """The part of `reach` that needs no run."""
    headline: Headline | None = None
    """The blow that mattered most, after an attack of several."""


def watched_frame(encounter: Encounter, history: History, live: bool = False) -> PlayerFrame:
    """Builds the players' frame with the marks and rolls of the last action that they noticed."""
    moment = last_noticed(history)
    if moment is None or moment.resolved is None or (live and moment.resolved.missed):
        return player_frame(encounter, live=live)
    shapes, missed = moment.resolved.shapes, moment.resolved.missed
    result = (shape for shape in shapes if not (missed and isinstance(shape, Line) and shape.trail))
    frame = player_frame(encounter, result, live)
    if frame.declared or frame.cards or frame.unfolding:
        return frame
    return replace(frame, cards=cards_of(moment), headline=headline_of(moment))


def player_frame(encounter: Encounter, result: Iterable[Shape] = (), live: bool = False) -> PlayerFrame:
    """Builds the players' frame.

    `result` is what the last action drew. A frame for the `live` window has no line that the players missed.
    """
    scene, turn = encounter.scene, encounter.turn
    level, ground_fog, (round_number, active) = floor_shown(encounter), fog_of(scene), apparent_turn(encounter)
    cast, names, status = cast_of(scene), hex_names(scene.map), system_of(scene).status
    storeys = storeys_from(scene.map, level)
    figures = [
        _figure(each, status(scene, each), cast[each.id], each.id == active, names, level, storeys[each.level])
        for each in turn_order(scene, turn)
        if each.id in cast
    ]
    if turn.free or not turn.round:  # An order that has not been played would tell of the foes' speed.
        figures.sort(key=lambda each: (each[1].side != "players", each[1].initials, each[1].name))
    attack, aim = declared(scene, encounter.pending.action) if encounter.pending else (None, ())
    cards, unfolding, landed = told_so_far(encounter)
    lasting = shapes_for_players((each for each in _lasting(scene) if each.level in (None, level)), scene)
    smoke = smoke_seen_above(scene, level=level)  # Sight needs no known ground under it, but the GM's own fog hides it.
    lasting += smoke if scene.knowledge.fog == "sight" else shapes_for_players(smoke, scene)
    passing = aim if attack else map(_without_figures, shapes_for_players(result, scene))
    if landed is not None:
        passing = map(_without_figures, landed)
    log: Iterable[PublicLine] = islice(_told_latest_first(encounter, live, _LINES_SEARCHED), _LOG_LINES)
    if round_number:  # A new fight starts with a clean page.
        log = takewhile(lambda line: line.text != FIGHT_OVER, log)
    tokens = sorted((view for view, _ in figures), key=lambda view: (-view.radius_yd, not view.out, view.at, view.name))
    return PlayerFrame(
        Frame(
            known_backdrop(scene, ground_fog.known if ground_fog else None, level),
            tuple(tokens),
            (*lasting, *(set_apart(each, level) for each in passing)),
        ),
        fog_from_above(scene, level),
        round_number,
        tuple(place for _, place in figures),
        attack,
        tuple(log)[::-1],
        names,
        cards,
        unfolding,
        () if attack else known_reach(encounter, active),
        night=players_night(scene, level=level),
        walk=() if attack else known_reach(encounter, active, walking=True),
    )


def floor_shown(encounter: Encounter) -> str:
    """The floor of the players' active figure. In another's turn it stays that of the last of theirs to act."""
    scene, turn = encounter.scene, encounter.turn
    if not scene.map.levels:
        return GROUND
    order = [*turn_order(scene, turn)]
    after = next((n + 1 for n, each in enumerate(order) if each.id == turn.active), None)
    latest_first = order if after is None else (order[after:] + order[:after])[::-1]
    return next((each.level for each in latest_first if each.side == "players" and is_seen(scene, each)), GROUND)


def _without_figures(shape: Shape) -> Shape:
    return replace(shape, notes=()) if isinstance(shape, Hexes) else shape


def _lasting(scene: Scene) -> Iterator[Shape]:
    """Yields the overlays of lasting effects. A label on a foe's, such as the shots left in a zone, is removed."""
    own = {token.id for token in scene.tokens if token.side == "players"}
    for shape in system_of(scene).overlays(scene, None):
        yield shape if own.issuperset(shape.betrays) else replace(shape, label=None)


def _told_latest_first(encounter: Encounter, live: bool, most: int | None = None) -> Iterator[PublicLine]:
    """Yields the players' log, newest first.

    Unless `live`, it includes missed actions, except where a figure in one has since gone from sight or changed its
    name. It looks back through no more than `most` of the GM's lines.
    """
    cast = cast_of(encounter.scene)
    missed: list[LogLine] = []

    def copied() -> Iterator[PublicLine]:
        called = (name for line in missed for name in line.called)
        if all(name.token in cast and cast[name.token].name == name.name for name in called):
            yield from told(missed)
        missed.clear()

    for line in islice(reversed(encounter.log), most):
        if line.missed and not live:
            missed.append(line)
        if missed and (line.weight == "heading" or (line.public and not line.missed)):
            yield from copied()
        if line.public and not line.missed:
            yield from told((line,))
    yield from copied()


def public_log(encounter: Encounter, live: bool = False) -> tuple[PublicLine, ...]:
    return tuple(_told_latest_first(encounter, live))[::-1]


@per_object(4 * MOST_TOKENS)
def _figure(
    token: Token, status: Status, known: Known, active: bool, names: HexNames, level: str, storeys: int
) -> tuple[TokenView, TurnEntry]:
    own = token.side == "players"
    view = TokenView(
        at=names.grid.centre(token.hex),
        name=known.name,
        initials=known.letter or initials(known.name),
        side=token.side,
        bearing=names.grid.bearing(token.facing),
        posture=token.posture,
        radius_yd=token.radius + 0.46,
        health=status.health if own else None,
        out=status.out,
        active=active,
        badges=(*(badge for badge in status.badges if badge.public or own), *place_badges(token, status.out)),
        portrait="" if token.alias and not own else token.portrait,
        level=token.level,
        arms=status.arms,
        build=token.public_build(status.build),
    )
    health = status.health_figure if own else status.health_word
    entry = TurnEntry(view.name, view.initials, view.side, health, names.of(token.hex), view.out, active)
    return seen_from(view, storeys, level), _with_own_numbers(entry, status, token) if own else entry


def _with_own_numbers(entry: TurnEntry, status: Status, token: Token) -> TurnEntry:
    def named(name: Text | str, value: int | Text) -> Text:
        return t("players.named_value", "{name} {value}", name=name, value=value)

    posture = () if token.posture == "standing" or status.out else (POSTURES[token.posture],)
    held = status.weapon(status.held_instead) or status.weapon(status.in_hand)
    weapon = () if held is None else (named(held.name, held.state) if held.state else verbatim(held.name),)
    return replace(
        entry,
        supplies=(*status.reserves, *weapon),
        conditions=(*posture, *(badge.label for badge in status.badges)),
        numbers=tuple(named(*each) for each in status.numbers),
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
