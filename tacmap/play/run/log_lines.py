"""Turns what a rule wrote into log lines, each with what the players may read of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tacmap.play.knowledge.audience import (
    blow_for_players,
    cast_of,
    for_players,
    heading_for_players,
    masked,
    seen_ids,
)
from tacmap.play.knowledge.public_shapes import can_see, shapes_for_players
from tacmap.play.run.marks import vanished
from tacmap.play.state.encounter import LogLine, Turn
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.shapes import Hexes, Line
from tacmap.rules.engine.blows import opens_a_blow
from tacmap.rules.engine.resolution import Resolution
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t


def logged(resolution: Resolution, turn: Turn, attack: bool = False) -> tuple[LogLine, ...]:
    """Turns a resolution's lines into log lines, each with what the players may read of it.

    Under a heading that they may not read, a line that names nobody is public only if the action drew something that
    they can see.
    """
    lines: list[LogLine] = []
    withheld: tuple[int, Text] | None = None  # The place of a heading, and what they read there if anything follows.
    in_the_open, just_before = True, resolution.lines[0].scene if resolution.lines else resolution.scene
    fired = attack or any(isinstance(shape, Line) and shape.tracer for shape in resolution.shapes)
    falling = dict(resolution.caught_falling)
    for number, said in enumerate(resolution.lines):
        public = said.public
        if public and said.weight == "heading":
            out_of_sight = said.seen_at and not can_see(said.scene, said.seen_at)
            public = None if out_of_sight else heading_for_players(public, said.scene, fired)
            in_the_open = public is not None
        elif public and opens_a_blow(public):
            public = blow_for_players(public, said.scene)
        elif public and (in_the_open or any(public.names()) or shapes_for_players(resolution.shapes, resolution.scene)):
            # A figure that dives or falls out of sight is seen to do so.
            scenes = (said.scene, just_before, *_as_it_stood(falling, public, number))
            public = next(filter(None, (for_players(public, scene) for scene in scenes)), None)
        else:
            public = None
        if said.weight == "heading":
            stand_in = said.public if said.seen_at else t("audience.attacks", "Someone attacks.") if attack else None
            withheld = (len(lines), stand_in) if stand_in and said.public and not public else None
        elif public and withheld:  # It would read as the result of the action before.
            lines[withheld[0]] = replace(lines[withheld[0]], public=withheld[1])
        lines.append(LogLine(said.text, said.weight, public, turn.round))
        just_before = said.scene
    return tuple(lines)


def _as_it_stood(falling: dict[int, tuple[int, Scene]], text: Text, number: int) -> list[Scene]:
    """For the first line about a figure caught on its way down, returns the scene in which it still stood."""
    named = dict.fromkeys(name.token for name in text.names())
    return [falling.pop(each)[1] for each in named if each in falling and number >= falling[each][0]]


def log_lines(resolution: Resolution, before: Scene, turn: Turn, attack: bool) -> tuple[LogLine, ...]:
    """Returns an action's log lines. Of each heading or blow, the players read no line twice, and their own harm."""
    lines, written = logged(resolution, turn, attack), resolution.lines
    starts = [n for n, line in enumerate(lines) if n == 0 or line.weight == "heading" or opens_a_blow(line.public)]
    scenes = [before, *(written[n].scene for n in starts[1:]), resolution.scene]
    told: list[LogLine] = []
    for (start, stop), (old, new) in zip(pairwise((*starts, len(lines))), pairwise(scenes), strict=False):
        told += _with_own_harm(_without_repeats(lines[start:stop]), old, new)
    for token, news in (*_unshaken(before, resolution), *_lost_from_sight(before, resolution)):
        if results := _results_about(told, token):
            told[results[-1]] = _followed_by(told[results[-1]], news)
        elif told and token.id not in seen_ids(resolution.scene):
            told[-1] = _followed_by(told[-1], news)
    return tuple(told)


def _results_about(lines: Sequence[LogLine], token: Token) -> list[int]:
    """Returns the places of the results that the players read of a figure."""
    return [
        n
        for n, line in enumerate(lines)
        if line.public and line.weight != "heading" and any(name.token == token.id for name in line.text.names())
    ]


def _followed_by(line: LogLine, news: Text) -> LogLine:
    first = line.public
    return replace(line, public=t("audience.and_then", "{first} {then}", first=first, then=news) if first else news)


def _unshaken(before: Scene, resolution: Resolution) -> Iterator[tuple[Token, Text]]:
    """Yields each figure in sight that a blast or an area hit to no visible effect, with a sentence that says so.

    It goes by the health that the players are shown, so a scratch reads the same as armour that held.
    """
    after, status = resolution.scene, system_of(resolution.scene).status
    if not any(isinstance(shape, Hexes) and shape.burst for shape in resolution.shapes):
        return
    for token in after.tokens:
        was = before.find(token.id) if (token.id, "hit") in resolution.fates else None
        if was is None or was.conditions != token.conditions:
            continue
        old, new = status(before, was), status(after, token)
        same = old.health_figure == new.health_figure if token.side == "players" else old.health_word == new.health_word
        news = t("audience.no_worse", "{who} looks no worse.", who=token.ref)
        if same and not new.out and (public := for_players(news, after)):
            yield token, public


def _lost_from_sight(before: Scene, resolution: Resolution) -> Iterator[tuple[Token, Text]]:
    for token in vanished(before, resolution):
        if resolution.token(token.id).posture != token.posture:
            news = t("audience.drops_from_sight", "{who} drops out of sight.", who=token.ref)
        else:
            news = t("audience.lost_from_sight", "{who} is lost from sight.", who=token.ref)
        yield token, masked(news, cast_of(before))


def _without_repeats(lines: Sequence[LogLine]) -> list[LogLine]:
    """Tells a line that comes several times once, with its count, as for the hits of a burst."""
    counts, told = Counter(line.public for line in lines), []
    for line in lines:
        count, public = counts.pop(line.public, 0), line.public
        if public and count != 1:
            public = t("audience.times", "{line} ×{times}", line=public, times=count) if count else None
        told.append(replace(line, public=public))
    return told


def _with_own_harm(lines: list[LogLine], before: Scene, after: Scene) -> list[LogLine]:
    """Adds each change in the health of a players' figure to the last result that they read of it."""
    for token, now, news in _health_news(before, after):
        results = _results_about(lines, token)
        if not any(public and now in public.params.values() for public in (lines[n].public for n in results)):
            place = results[-1] if results else -1
            lines[place] = _followed_by(lines[place], news)
    return lines


def _health_news(before: Scene, after: Scene) -> Iterator[tuple[Token, Text, Text]]:
    """Yields each of their figures whose health changed, with its health now and a sentence that tells of it."""
    status = system_of(after).status
    for token in after.tokens:
        if token.side != "players" or (was := before.find(token.id)) is None or was is token:
            continue
        old, new = status(before, was), status(after, token)
        if old.health_figure == new.health_figure:
            continue
        who, now = token.ref, new.health_figure
        if old.hit_points is None or new.hit_points is None or old.hit_points == new.hit_points:
            news = t("audience.health_now", "{who} is now: {now}.", who=who, now=now)
        elif (lost := old.hit_points - new.hit_points) > 0:
            news = t("audience.hp_lost", "{who} loses {hp} HP ({now}).", who=who, hp=lost, now=now)
        else:
            news = t("audience.hp_gained", "{who} regains {hp} HP ({now}).", who=who, hp=-lost, now=now)
        if public := for_players(news, after):
            yield token, now, public
