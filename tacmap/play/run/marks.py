"""The marks that an action leaves on the map: the way that each figure went, and what became of each victim."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tacmap.play.knowledge.audience import seen_along, seen_ids
from tacmap.play.knowledge.public_shapes import shapes_for_players
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.shapes import Line, Marker, OutcomeIcon, Shape, Tone
from tacmap.rules.engine.resolution import Fate, Resolution
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

STOPPED_BY_COVER = t("mark.covered", "Stopped by cover")
_MARKS: dict[Fate, tuple[OutcomeIcon, Tone, Text]] = {
    "hit": ("hit", "danger", t("mark.hit", "Hit")),
    "parried": ("blocked", "safe", t("mark.parried", "Parried")),
    "blocked": ("blocked", "safe", t("mark.blocked", "Blocked")),
    "dodged": ("dodged", "safe", t("mark.dodged", "Dodged")),
    "covered": ("blocked", "info", STOPPED_BY_COVER),
    "missed": ("missed", "info", t("mark.missed", "Miss")),
}
"""The mark for each fate. Of several that befall one figure, the first here is shown."""


def with_marks(before: Scene, resolution: Resolution) -> list[Shape]:
    """Returns the shapes that a rule drew, with trails and one outcome for each victim.

    What the players may see of them is fixed now, so that unhiding a figure later shows nothing of what it did.
    """
    after = resolution.scene
    outcomes = list(_outcomes(before, after, resolution.fates))
    marked = {mark.betrays for mark in outcomes}
    drawn = (
        shape if not shape.public or shapes_for_players([shape], after) else replace(shape, public=False)
        for shape in resolution.shapes
        if not (isinstance(shape, Marker) and shape.icon == "cross" and shape.betrays in marked)
    )
    trails = (
        trail for mover, path in resolution.paths.items() if after.find(mover) for trail in _trails(after, mover, path)
    )
    gone = t("mark.out_of_sight", "Out of sight")
    last_seen = (
        Marker(
            before.grid.centre(each.hex), "eye", tone="info", label=gone, public=True, witnessed=True, level=each.level
        )
        for each in vanished(before, resolution)
    )
    return [*trails, *drawn, *outcomes, *last_seen]


def vanished(before: Scene, resolution: Resolution) -> list[Token]:
    """Returns, as they were, the victims that the players saw as the action began and see no longer."""
    victims = {victim for victim, _ in resolution.fates} | resolution.caught_falling.keys()
    gone = (before.token(each) for each in sorted(seen_ids(before) - seen_ids(resolution.scene)))
    return [
        was
        for was in gone
        if (now := resolution.scene.find(was.id)) and (was.id in victims or now.posture == "prone" != was.posture)
    ]


def _outcomes(before: Scene, after: Scene, fates: Sequence[tuple[int, Fate]]) -> Iterator[Marker]:
    were, status = {token.id: token for token in before.tokens}, system_of(after).status
    victims = {victim for victim, _ in fates}
    for token in after.tokens:
        if (was := were.get(token.id, token)) is token and token.id not in victims:
            continue
        own = {fate for victim, fate in fates if victim == token.id}
        mark = next((mark for fate, mark in _MARKS.items() if fate in own), None)
        if was is not token and (now := status(after, token)).out and not status(before, was).out:
            mark = ("out", "danger", now.health_word)
        if mark:
            icon, tone, label = mark
            at, seen = after.grid.centre(token.hex), token.id in seen_ids(after)
            yield Marker(at, icon, tone=tone, label=label, public=seen, betrays=(token.id,))


def _trails(scene: Scene, mover: int, path: Sequence[Position]) -> Iterator[Line]:
    """Yields the whole way for the GM, and each stretch that was in the players' sight for them."""
    token = scene.token(mover)
    in_sight = seen_along(scene, token, path)

    def trail(places: Sequence[Position], public: bool) -> Line:
        ends_in_sight = public and places[-1] == token.position
        points = tuple(scene.grid.centre(place.hex) for place in places)
        return Line(
            points, trail=True, tone="info", public=public, witnessed=True, betrays=(mover,) if ends_in_sight else ()
        )

    if not all(in_sight):
        yield trail(path, public=False)
    for seen, steps in groupby(zip(path, in_sight, strict=True), key=lambda step: step[1]):
        if seen and len(stretch := [at for at, _ in steps]) > 1:
            yield trail(stretch, public=True)
