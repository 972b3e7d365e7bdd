"""Turns what a rule wrote into log lines, each with what the players may read of it."""

from collections.abc import Iterator
from itertools import pairwise

from tacmap.play.knowledge.audience import for_players, heading_for_players, shapes_for_players
from tacmap.play.state.encounter import LogLine, Turn
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.shapes import Line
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
    unheaded: int | None = None
    in_the_open, just_before = True, resolution.lines[0].scene if resolution.lines else resolution.scene
    fired = attack or any(isinstance(shape, Line) and shape.tracer for shape in resolution.shapes)
    for said in resolution.lines:
        public = said.public
        if public and said.weight == "heading":
            public = heading_for_players(public, said.scene, fired)
            in_the_open = public is not None
        elif public and (in_the_open or any(public.names()) or shapes_for_players(resolution.shapes, resolution.scene)):
            # A figure that dives or falls out of sight is seen to do so.
            public = for_players(public, said.scene) or for_players(public, just_before)
        else:
            public = None
        if said.weight == "heading":
            unheaded = len(lines) if attack and said.public and not public else None
        elif public and unheaded is not None:  # It would read as the result of the action before.
            lines[unheaded] = replace(lines[unheaded], public=t("audience.attacks", "Someone attacks."))
        lines.append(LogLine(said.text, said.weight, public, turn.round))
        just_before = said.scene
    return tuple(lines)


def with_own_harm(lines: tuple[LogLine, ...], resolution: Resolution, before: Scene) -> tuple[LogLine, ...]:
    """Tells the players how their own figures' health changed, once under each heading.

    `lines` are those that `logged` made of the resolution. The news follows the last line about that figure.
    """
    told, written = list(lines), resolution.lines
    starts = [n for n, line in enumerate(lines) if n == 0 or line.weight == "heading"]
    scenes = [before, *(written[n].scene for n in starts[1:]), resolution.scene]
    for (start, stop), (old, new) in zip(pairwise((*starts, len(lines))), pairwise(scenes), strict=False):
        for token, news in _health_news(old, new):
            about = [n for n in range(start, stop) if any(name.token == token.id for name in written[n].text.names())]
            results = [n for n in about if told[n].public and told[n].weight != "heading"]
            place = (results or [stop - 1])[-1]
            first = told[place].public
            public = t("audience.and_then", "{first} {then}", first=first, then=news) if first else news
            told[place] = replace(told[place], public=public)
    return tuple(told)


def _health_news(before: Scene, after: Scene) -> Iterator[tuple[Token, Text]]:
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
            yield token, public
